"""The compiled linear models against scikit-learn's refits and against NumPy: five folds, one core, no cache of scores.

python -m benchmarks.models                       # every model
python -m benchmarks.models logistic --only sonar # one model, on the tables whose names hold "sonar"

Times are microseconds for each subset, metric included: with one subset in each call, and with a batch of 16.
scikit-learn runs with its default tolerance. The three sides' scores are checked against each other.
"""

import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from threadpoolctl import threadpool_limits

from benchmarks.numpy_models import NumpyLda, NumpyLogistic, NumpyNaiveBayes, NumpyRidge
from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean, use_best_blas
from fsbench.data.named.records import load_named
from fsbench.evaluation.linear import LdaEvaluator, LogisticEvaluator, NaiveBayesEvaluator, RidgeEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

BATCH, SIZES, SHRINKAGE = 16, (5, 30), 0.1
# A synthetic table is given as its rows, columns and classes.
TWO_CLASSES = ((100, 50, 2), "sonar", "ionosphere", "wdbc", (1200, 56, 2), "madelon", "krvskp", (8000, 80, 2))
TWO_CLASSES += ((20_000, 50, 2),)
MORE_CLASSES = ("movement_libras", (600, 40, 3), (2000, 50, 5), "waveform")
QUICK = ("sonar", (1200, 56, 2), (600, 40, 3))


class Model(NamedTuple):
    ours: Callable[..., Any]
    numpy: Callable[..., Any]
    scikit_learn: Callable[[], Any]
    metric: str
    tables: tuple[Any, ...] = TWO_CLASSES


_LOGISTIC = LogisticEvaluator, NumpyLogistic, partial(LogisticRegression, max_iter=1000)
MODELS = {
    "logistic": Model(*_LOGISTIC, "neg_log_loss"),
    "logistic_auc": Model(*_LOGISTIC, "roc_auc"),
    "multinomial": Model(*_LOGISTIC, "neg_log_loss", MORE_CLASSES),
    "ridge": Model(RidgeEvaluator, NumpyRidge, Ridge, "r2"),
    "lda": Model(
        partial(LdaEvaluator, shrinkage=SHRINKAGE),
        partial(NumpyLda, shrinkage=SHRINKAGE),
        partial(LinearDiscriminantAnalysis, "lsqr", SHRINKAGE),
        "roc_auc",
    ),
    "naive_bayes": Model(NaiveBayesEvaluator, NumpyNaiveBayes, GaussianNB, "roc_auc"),
}


@cache
def load(table):
    """Columns in [0, 1], and class codes. Synthetic columns are correlated, and a third of them are skewed."""
    if isinstance(table, str):
        X, y = (named := load_named(table)).X, named.y
    else:
        (rows, columns, classes), rng = table, np.random.default_rng(table)
        X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 4)) @ rng.normal(size=(4, columns)) / 2
        y = (X[:, ::4] @ rng.normal(size=(len(X.T[::4]), classes)) / 2 + rng.gumbel(size=(rows, classes))).argmax(1)
        X[:, ::3] = np.exp(X[:, ::3] / 2)
    return np.ascontiguousarray((X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1e-300)), y


def refit(model, X, y, splits, columns):
    scores, X = [], X[:, columns]
    for train, test in splits:
        fitted = model.scikit_learn().fit(X[train], y[train])
        if model.metric == "r2":
            scores.append(metrics.r2_score(y[test], fitted.predict(X[test])))
        elif model.metric == "neg_log_loss":
            scores.append(-metrics.log_loss(y[test], fitted.predict_proba(X[test])))
        elif hasattr(fitted, "decision_function"):
            scores.append(metrics.roc_auc_score(y[test], fitted.decision_function(X[test])))
        else:
            scores.append(metrics.roc_auc_score(y[test], np.diff(fitted.predict_joint_log_proba(X[test]))[:, 0]))
    return np.mean(scores)


def measure(model, table, size, budget):
    """Seconds for each subset: scikit-learn's, then NumPy's and ours one at a time, then both in a batch."""
    X, y = load(table)
    rng, n_classes = np.random.default_rng(size), 0 if model.metric == "r2" else int(y.max()) + 1
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
    y = y if n_classes else y + rng.normal(size=len(y)) / 2
    subsets = np.array([np.sort(rng.choice(X.shape[1], size, replace=False)) for _ in range(BATCH)])
    masks = np.array([np.isin(np.arange(X.shape[1]), columns) for columns in subsets])
    scorer = Scorer(model.metric, y, splits, n_classes=n_classes)
    ours = model.ours(Rows(X, y, np.zeros(X.shape[1], dtype=bool)), splits, scorer).scores
    theirs = model.numpy(X, y, splits, model.metric).scores
    # A slow rival scores fewer subsets, and both sides are then timed on those.
    count = BATCH if best_seconds(lambda: theirs(subsets[:1]), 0) < 2e-3 else 4
    subsets, masks = subsets[:count], masks[:count]
    np.testing.assert_allclose(
        ours(masks), theirs(subsets), atol=2e-3
    )  # BLAS can round equal rows apart, which moves AUC.
    np.testing.assert_allclose(ours(masks[:1]), refit(model, X, y, splits, subsets[0]), atol=1e-2)
    seconds = [best_seconds(lambda: [refit(model, X, y, splits, columns) for columns in subsets[:2]], budget) / 2]
    for batches in count, 1:
        for score, given in (theirs, subsets), (ours, masks):
            seconds.append(best_seconds(partial(_each, score, np.split(given, batches)), budget) / count)
    return seconds


def _each(score, batches):
    for batch in batches:
        score(batch)


def main() -> None:
    options = parse(__doc__, MODELS, only="only the tables whose names hold this text")
    use_best_blas()
    print(describe_machine())
    warnings.simplefilter("ignore")
    for name in options.parts:
        model, ratios = MODELS[name], []
        print(f"\n{name + ', ' + model.metric:<42}{'refits':>8}", end="")
        print("".join(f"{title:>8}" for title in ["NumPy", "ours", "×refits", "×NumPy"] * 2), " (single, batch)")
        for table in model.tables:
            label = "{} {} × {}".format(table if isinstance(table, str) else "synthetic", *load(table)[0].shape)
            if (options.quick and table not in QUICK) or (options.only or "") not in label:
                continue
            for size in SIZES:
                with threadpool_limits(1):
                    refits, *times = measure(model, table, size, 0.005 if options.quick else 0.03)
                line = f"{f'{label}, {size} columns':<42}{refits * 1e6:>8.0f}"
                for theirs, ours in times[:2], times[2:]:
                    ratios.append((refits / ours, theirs / ours))
                    line += f"{theirs * 1e6:>8.1f}{ours * 1e6:>8.1f}{refits / ours:>8.0f}{theirs / ours:>8.1f}"
                print(line, flush=True)
        for title, summary in [("geometric mean", geometric_mean), ("lowest", min)] if ratios else []:
            figures = [summary(column) for column in np.reshape(ratios, (-1, 4)).T]
            print(f"{title:<50}" + ("{:>24.0f}{:>8.1f}" * 2).format(*figures))


if __name__ == "__main__":
    main()

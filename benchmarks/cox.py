"""Survival times: the Cox backend's speed, and the default's lists against those of four other methods.

python -m benchmarks.cox speed           # milliseconds for a subset on five folds, against scikit-survival's refits
python -m benchmarks.cox lists           # held-out concordance of 5 and 10 columns
python -m benchmarks.cox --tables FOLDER # each parquet file there, with columns `time` and `event`

It needs scikit-survival, which fsbench does not install. Without a folder, the tables are generated.
"""

import sys
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean, use_best_blas
from fsbench import CoxRegression, WrapperSelector
from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.cox import CoxEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows


def tables(folder: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    if folder:
        yield from ((path.stem, pd.read_parquet(path)) for path in sorted(Path(folder).glob("*.parquet")))
        return
    random = np.random.default_rng(0)
    for n in 200, 1000, 5000:
        X = random.normal(size=(n, 20))
        times = np.ceil(random.exponential(100 * np.exp(X[:, 0] / 2)))
        yield "generated", pd.DataFrame(X).add_prefix("x").assign(time=times, event=random.random(n) < 0.6)


def refits(X: Floats, y: Array, splits: list[Split], found: list[tuple[Floats, float]]) -> None:
    from sksurv.linear_model import CoxPHSurvivalAnalysis

    models = [CoxPHSurvivalAnalysis(alpha=1, ties="efron").fit(X[train], y[train]) for train, _ in splits]
    score = np.mean([model.score(X[test], y[test]) for model, (_, test) in zip(models, splits, strict=True)])
    found.append((models[0].coef_, score))


def taken_target(frame: pd.DataFrame) -> Array:
    return np.array([*zip(frame.pop("event"), frame.pop("time"), strict=True)], SURVIVAL)


def speed(folder: str | None, quick: bool) -> None:
    ratios = []
    print(
        f"{describe_machine()}\n{'table':16}  rows columns    ours  theirs  ratio  coefficients, concordance differ by"
    )
    for name, frame in tables(folder):
        y = taken_target(frame)
        whole = pd.get_dummies(frame).astype(float)
        whole = ((whole.fillna(whole.median()) - whole.min()) / (whole.max() - whole.min()).replace(0, 1)).to_numpy()
        splits = list(StratifiedKFold(5).split(whole, y["event"]))
        rows = Rows(whole, y, np.zeros(whole.shape[1], bool))
        evaluator = CoxEvaluator(rows, splits, Scorer("concordance", y, splits, n_classes=0))
        for size in (5,) if quick else (5, 10):
            mask = np.random.default_rng(0).permutation(whole.shape[1]) < size
            X, train, found = whole[:, mask], splits[0][0], []
            score = evaluator.scores(mask[None])[0]
            ours = best_seconds(partial(evaluator.scores, mask[None]), 0.1)
            theirs = best_seconds(partial(refits, X, y, splits, found))
            gaps = np.abs(CoxRegression().fit(X[train], y[train]).coef_ - found[0][0]).max(), abs(score - found[0][1])
            ratios.append(theirs / ours)
            print(f"{name:16}{len(y):6}{size:8}{ours * 1e3:8.2f}{theirs * 1e3:8.0f}{ratios[-1]:7.0f}", end="")
            print(f"  {gaps[0]:.0e}, {gaps[1]:.0e}")
    print(f"geometric mean {geometric_mean(ratios):.0f}, lowest {min(ratios):.0f}")


class Encoded(NamedTuple):
    """Indicators and numbers, median-filled and standardised by the train rows. `owners` are their columns."""

    X: Floats
    owners: Ints
    variances: Floats

    @classmethod
    def of(cls, frame: pd.DataFrame, train: Ints) -> "Encoded":
        blocks = [pd.get_dummies(frame[[name]], drop_first=True).to_numpy(float, na_value=np.nan) for name in frame]
        X, owners = np.hstack(blocks), np.arange(len(blocks)).repeat([block.shape[1] for block in blocks])
        X = np.where(np.isnan(X), np.nanmedian(X[train], axis=0), X)
        variances = X[train].var(axis=0)
        varies = variances > 0
        scaled = (X - X[train].mean(axis=0))[:, varies] / np.sqrt(variances[varies])
        return cls(scaled.clip(-6, 6), owners[varies], variances[varies])

    def best(self, merits: Floats, size: int) -> Ints:
        """The columns, each by the best of its indicators."""
        return pd.unique(self.owners[np.argsort(-merits, kind="stable")])[:size]


def by_lasso(table: Encoded, y: Array, size: int) -> Ints:
    """The largest coefficients, at the first point of the path that has enough columns."""
    from sksurv.linear_model import CoxnetSurvivalAnalysis

    path = CoxnetSurvivalAnalysis(l1_ratio=1, alpha_min_ratio=0.01).fit(table.X, y).coef_.T
    enough = (point for point in path if len(set(table.owners[point != 0])) >= size)
    return table.best(np.abs(next(enough, path[-1])), size)


def by_abess(table: Encoded, y: Array, size: int) -> Ints:
    from abess.linear import CoxPHSurvivalAnalysis

    columns, groups = np.unique(table.owners, return_inverse=True)
    model = CoxPHSurvivalAnalysis(support_size=[min(size, len(columns))], group=groups, thread=1)
    return table.best(np.abs(model.fit(table.X, np.c_[y["time"], y["event"]]).coef_), size)


def by_score_test(table: Encoded, y: Array, size: int) -> Ints:
    """The score test of a Cox model with one column, with Breslow's rule for ties."""
    order = np.argsort(-y["time"])
    at_risk = np.searchsorted(-y["time"][order], -y["time"][y["event"]], side="right")
    means, squares = ((table.X[order] ** power).cumsum(axis=0)[at_risk - 1] / at_risk[:, None] for power in (1, 2))
    scores = (table.X[y["event"]] - means).sum(axis=0)
    return table.best(scores**2 / (squares - means**2).sum(axis=0).clip(1e-12), size)


def by_variance(table: Encoded, y: Array, size: int) -> Ints:
    return table.best(table.variances, size)


RIVALS = {"lasso": by_lasso, "abess": by_abess, "univariate": by_score_test, "variance": by_variance}


def lists(folder: str | None, quick: bool) -> None:
    """Each method chooses on 70% of the rows. scikit-survival's Cox model is fitted there, and scored on the rest."""
    from sksurv.linear_model import CoxPHSurvivalAnalysis

    results = []
    for name, frame in tables(folder):
        y, label = taken_target(frame), f"{name} {frame.shape}"
        n_train = min(int(0.7 * len(y)), 1000)  # On many more rows, abess takes minutes.
        n_test = min(len(y) - n_train, 3000)
        splitter = StratifiedShuffleSplit(1 if quick else 3, train_size=n_train, test_size=n_test, random_state=0)
        for repeat, (train, test) in enumerate(splitter.split(frame, y["event"])):
            table = Encoded.of(frame, train)
            for size in (size for size in (5, 10) if size < frame.shape[1]):
                selector = WrapperSelector(n_features_to_select=size, random_state=repeat)
                chosen = {"default": selector.fit(frame.iloc[train], y[train]).get_support(indices=True)}
                chosen |= {key: how(table._replace(X=table.X[train]), y[train], size) for key, how in RIVALS.items()}
                for method, columns in chosen.items():
                    X = table.X[:, np.isin(table.owners, columns)]
                    judge = CoxPHSurvivalAnalysis(alpha=1, ties="efron").fit(X[train], y[train])
                    results.append((size, label, repeat, method, judge.score(X[test], y[test])))
                    print(*results[-1], sep="\t", file=sys.stderr)
    scores = pd.DataFrame(results, columns=["size", "table", "repeat", "method", "score"])
    for size, part in scores.groupby("size"):
        means = part.pivot_table("score", "table", "method")[["default", *RIVALS]]
        lead = means.rsub(means["default"], axis=0)
        summary = pd.DataFrame({"mean": means.mean(), "default's lead": lead.mean(), "its s.e.": lead.sem()})
        print(f"{size} columns\n{pd.concat([means, summary.T]).round(4).to_string()}")


def main() -> None:
    parts = {"speed": speed, "lists": lists}
    options = parse(__doc__, parts, tables="a folder of parquet files")
    with warnings.catch_warnings(action="ignore"):
        for part in options.parts:
            parts[part](options.tables, options.quick)


if __name__ == "__main__":
    use_best_blas()
    with threadpool_limits(1):
        main()

"""Boosted trees against LightGBM, on one core.

python -m benchmarks.gbdt speed                   # milliseconds for five folds of one subset
python -m benchmarks.gbdt quality --tables FOLDER # both at their defaults, on parquet files with a column `target`

For speed, both grow 100 trees of depth 4 on 32 bins, and neither side's binning is timed. Ours also predicts and scores
the test rows, while `lightgbm.train` only trains. `boosting` is the refitted estimator of that name against `gbdt`,
each at its own defaults. Without a folder, quality is measured on named data sets.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean
from fsbench import GBDTClassifier, GBDTRegressor
from fsbench.data.named.records import load_named
from fsbench.evaluation.gbdt import GbdtEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.refit import RefitEvaluator

QUIET = {"n_jobs": 1, "verbose": -1}
SAME_TREES = {"max_depth": 4, "num_leaves": 16, "max_bin": 32, "min_data_in_leaf": 10, "lambda_l2": 1} | QUIET
BOOSTING = {"num_leaves": 8, "min_child_samples": 10} | QUIET


def train(settings: dict[str, Any], folds: list[lightgbm.Dataset]) -> list[lightgbm.Booster]:
    return [lightgbm.train(settings, fold, 100, keep_training_booster=True) for fold in folds]


def speed(quick: bool) -> None:
    print("target    rows columns     ours    train  ratio  scores       to boosting")
    random, ratios = np.random.default_rng(0), []
    for n_classes, n, size in product((2, 0), (200, 1000) if quick else (200, 1000, 5000, 20_000), (5, 30)):
        X = random.normal(size=(n, size))
        y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3::2].sum(axis=1) / (size / 2) ** 0.5 + random.normal(size=n)
        y, splits, mask = (y > 0) * 1 if n_classes else y, list(KFold(5).split(X)), np.ones((1, size), bool)
        scorer = Scorer("roc_auc" if n_classes else "r2", y, splits, n_classes=n_classes)
        problem = Rows(X, y, ~mask[0]), splits, scorer
        same, default = GbdtEvaluator(*problem, max_depth=4, min_samples_leaf=10), GbdtEvaluator(*problem)
        estimator = (lightgbm.LGBMClassifier if n_classes else lightgbm.LGBMRegressor)(**BOOSTING)
        refit = RefitEvaluator(*problem, estimator=estimator)
        settings = SAME_TREES | {"objective": "binary" if n_classes else "l2"}
        folds = [lightgbm.Dataset(X[rows], y[rows], params=settings).construct() for rows, _ in splits]
        predicted = [model.predict(X[test]) for model, (_, test) in zip(train(settings, folds), splits, strict=True)]
        scores = same.scores(mask)[0], scorer.scores(np.concatenate(predicted)[None, None])[0]
        default.scores(mask)
        ours, as_default, boosting = (best_seconds(partial(each.scores, mask), 0.3) for each in (same, default, refit))
        # LightGBM's faster way to build histograms, without the time that it would take to find that out.
        ways = [settings | {way: True} for way in ("force_col_wise", "force_row_wise")]
        theirs = min(best_seconds(partial(train, way, folds), 0.3) for way in ways)
        ratios.append((theirs / ours, boosting / as_default))
        print(
            f"{'labels' if n_classes else 'numbers':8}{n:6}{size:8}{ours * 1e3:9.2f}{theirs * 1e3:9.1f}"
            f"{ratios[-1][0]:7.1f}  {scores[0]:.3f} {scores[1]:.3f}{ratios[-1][1]:13.1f}"
        )
    for name, own in zip(("lightgbm.train", "boosting"), zip(*ratios, strict=True), strict=True):
        print(f"against {name}: geometric mean {geometric_mean(own):.1f}, lowest {min(own):.1f}")


def tables(folder: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    if folder:
        yield from ((path.stem, pd.read_parquet(path)) for path in sorted(Path(folder).glob("*.parquet")))
        return
    for name in "sonar", "ionosphere", "wdbc", "glass":
        table = load_named(name)
        yield name, pd.DataFrame(table.X).assign(target=table.y.astype(str))


def held_out(model: Any, X: Any, y: Any, seed: int, **fitting: Any) -> float:
    """ROC AUC, as the mean over classes, or R² from 0. It trains on 70% of the rows, and at most 2,000."""
    train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [int(0.7 * len(y))])
    train, test = train[:2000], test[:3000]
    model.fit(X[train], y[train], **fitting)
    if y.dtype == float:
        return max(r2_score(y[test], model.predict(X[test])), 0)
    shares = zip(model.classes_, model.predict_proba(X[test]).T, strict=True)
    return float(np.mean([roc_auc_score(y[test] == label, own) for label, own in shares if label in y[test]]))


def quality(folder: str | None) -> None:
    print(f"{'table':28}  ours LightGBM")
    gaps = []
    for name, frame in tables(folder):
        target = frame.pop("target")
        labels = not pd.api.types.is_numeric_dtype(target)
        y = pd.factorize(target, sort=True)[0] if labels else target.to_numpy(float)
        text = [j for j, kind in enumerate(frame.dtypes) if not pd.api.types.is_numeric_dtype(kind)]
        for j in text:
            frame.isetitem(j, pd.Series(pd.factorize(frame.iloc[:, j])[0]).replace(-1, np.nan))
        X = frame.to_numpy(float, na_value=np.nan)
        ours = (GBDTClassifier if labels else GBDTRegressor)(categorical_features=text)
        theirs = (lightgbm.LGBMClassifier if labels else lightgbm.LGBMRegressor)(**QUIET)
        scores = np.mean(
            [[held_out(ours, X, y, i), held_out(theirs, X, y, i, categorical_feature=text)] for i in (0, 1)], 0
        )
        gaps.append(scores[0] - scores[1])
        print(f"{name:28}{scores[0]:6.3f}{scores[1]:9.3f}", flush=True)
    print(f"ours less LightGBM's: mean {np.mean(gaps):+.4f}, median {np.median(gaps):+.4f}, lowest {min(gaps):+.4f}")


if __name__ == "__main__":
    options = parse(__doc__, ("speed", "quality"), tables="a folder of parquet files")
    print(describe_machine())
    with threadpool_limits(1):
        if "speed" in options.parts:
            speed(options.quick)
        if "quality" in options.parts:
            quality(options.tables)

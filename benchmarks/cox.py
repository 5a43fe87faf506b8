"""The Cox backend against scikit-survival's refits: five folds, one core, concordance included.

python -m benchmarks.cox                 # generated tables
python -m benchmarks.cox --tables FOLDER # each parquet file there, with columns `time` and `event`

It needs scikit-survival, which fsbench does not install. Times are milliseconds for each subset.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean, use_best_blas
from fsbench import CoxRegression
from fsbench.basics.arrays import Array, Floats, Split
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
        X = random.normal(size=(n, 10))
        times = np.ceil(random.exponential(100 * np.exp(X[:, 0] / 2)))
        yield "generated", pd.DataFrame(X).assign(time=times, event=random.random(n) < 0.6)


def refits(X: Floats, y: Array, splits: list[Split], found: list[tuple[Floats, float]]) -> None:
    from sksurv.linear_model import CoxPHSurvivalAnalysis

    models = [CoxPHSurvivalAnalysis(alpha=1, ties="efron").fit(X[train], y[train]) for train, _ in splits]
    score = np.mean([model.score(X[test], y[test]) for model, (_, test) in zip(models, splits, strict=True)])
    found.append((models[0].coef_, score))


def main() -> None:
    options, ratios = parse(__doc__, tables="a folder of parquet files"), []
    print(
        f"{describe_machine()}\n{'table':16}  rows columns    ours  theirs  ratio  coefficients, concordance differ by"
    )
    for name, frame in tables(options.tables):
        y = np.array([*zip(frame.pop("event"), frame.pop("time"), strict=True)], SURVIVAL)
        whole = pd.get_dummies(frame).astype(float)
        whole = ((whole.fillna(whole.median()) - whole.min()) / (whole.max() - whole.min()).replace(0, 1)).to_numpy()
        splits = list(StratifiedKFold(5).split(whole, y["event"]))
        rows = Rows(whole, y, np.zeros(whole.shape[1], bool))
        evaluator = CoxEvaluator(rows, splits, Scorer("concordance", y, splits, n_classes=0))
        for size in (5,) if options.quick else (5, 10):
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


if __name__ == "__main__":
    use_best_blas()
    with threadpool_limits(1):
        main()

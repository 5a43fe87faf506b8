"""The k-NN evaluator against SciPy's cKDTree on tall tables and few columns: five folds, one core.

Both sides start from the table and the splits, and end with the error, so building is timed too.

python -m benchmarks.tall 30000 100000 --only normal    # these numbers of rows, and one kind of column
"""

from collections.abc import Callable
from time import perf_counter

import numpy as np
from scipy.spatial import cKDTree
from sklearn.model_selection import KFold

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean
from fsbench.basics.arrays import Floats, Ints, Split
from fsbench.evaluation.knn import KnnEvaluator

K = 5
ROWS = ("30000", "100000", "300000", "1000000")
COLUMNS = (1, 2, 3, 4, 6, 8)
QUICK_QUERIES = 4000

KINDS: dict[str, Callable[[np.random.Generator, tuple[int, int]], Floats]] = {
    "uniform": lambda rng, shape: rng.random(shape),
    "normal": lambda rng, shape: rng.normal(size=shape),
    "heavy tails": lambda rng, shape: rng.lognormal(sigma=2, size=shape),
    "ten levels": lambda rng, shape: rng.integers(10, size=shape) / 9,
    "every other a flag": lambda rng, shape: np.where(
        np.arange(shape[1]) % 2, rng.random(shape) < 0.3, rng.random(shape)
    ),
    "each row 20 times": lambda rng, shape: rng.random(shape)[rng.integers(shape[0] // 20, size=shape[0])],
}


def scipy_seconds(X: Floats, y: Ints, splits: list[Split], quick: bool) -> float:
    """If `quick`, the time is scaled up from one fold and some of its test rows."""
    seconds = 0.0
    for train, test in splits[:1] if quick else splits:
        asked = test[:QUICK_QUERIES] if quick else test
        start = perf_counter()
        tree, labels = cKDTree(X[train]), y[train]
        built = perf_counter()
        np.mean((labels[tree.query(X[asked], K)[1]].sum(axis=1) > K // 2) != y[asked])
        seconds += built - start + (perf_counter() - built) * len(test) / len(asked)
    return seconds * len(splits) if quick else seconds


def measure(kind: str, n_rows: int, n_columns: int, quick: bool) -> tuple[float, float]:
    """SciPy's seconds, and ours."""
    rng = np.random.default_rng(0)
    X, y = KINDS[kind](rng, (n_rows, n_columns)), rng.integers(2, size=n_rows)
    splits, masks = list(KFold(5, shuffle=True, random_state=0).split(X)), np.ones((1, n_columns), bool)
    ours = best_seconds(lambda: KnnEvaluator(X, y, splits, K).errors(masks), 0.02 if quick else 0.5)
    return scipy_seconds(X, y, splits, quick), ours


def main() -> None:
    options = parse(__doc__, ROWS, only="run only the kinds of column whose names hold this text")
    for n_rows in 100, 30_000:  # Each of the two searches is compiled.
        measure("uniform", n_rows, 1, quick=True)
    print(describe_machine())
    print(f"\n{'fsbench ms (ratio), by columns':<32}" + "".join(f"{n_columns:>15}" for n_columns in COLUMNS))
    ratios = []
    for kind in (kind for kind in KINDS if (options.only or "") in kind):
        for n_rows in map(int, options.parts):
            print(f"{kind:<20}{n_rows:>12,}", end="")
            for n_columns in COLUMNS:
                theirs, ours = measure(kind, n_rows, n_columns, options.quick)
                ratios.append(theirs / ours)
                print(f"{f'{ours * 1e3:,.0f} ({ratios[-1]:.1f})':>15}", end="", flush=True)
            print()
    print(f"geometric mean {geometric_mean(ratios):.1f}, lowest {min(ratios):.1f}")


if __name__ == "__main__":
    main()

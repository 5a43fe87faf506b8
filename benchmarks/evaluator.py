"""The k-NN evaluator against float32 NumPy, on one core.

python -m benchmarks.evaluator                          # every suite
python -m benchmarks.evaluator holdouts --only sonar    # one suite, and only the cases whose names hold "sonar"
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import KFold, ShuffleSplit
from threadpoolctl import threadpool_limits

from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, geometric_mean, sgemm_rate, use_best_blas
from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.data.named.records import load_named
from fsbench.evaluation.knn import KnnEvaluator, warm_up

K = 5
SIX = ("penglung", "sonar", "wdbc", "krvskp", "waveform", "madelon")
OTHERS = ("zoo", "vote", "breastcancer", "tic_tac_toe", "m_of_n", "vowel", "hillvalley", "arrhythmia")
# Rows, columns, levels (0 for continuous) and classes.
SYNTHETIC = {
    "binary": (1600, 256, 2, 10),
    "thirds": (2000, 30, 4, 3),
    "letters": (4000, 16, 16, 26),
    "categorical": (1500, 20, 6, 4),
    "tall": (12_000, 40, 0, 2),
    "large": (6000, 500, 0, 2),
    "wide": (200, 20_000, 0, 4),
}


@dataclass(frozen=True)
class Case:
    table: str
    folds: bool  # 5-fold cross-validation on columns scaled to [0, 1], or else ten 10% hold-outs on raw columns.
    size: str = "half"

    @property
    def name(self) -> str:
        return f"{self.table}, {self.size}"


SUITES = {
    "holdouts": [Case(table, folds=False) for table in SIX],
    "folds": [Case(table, folds=True) for table in SIX],
    "sizes": [Case(table, True, size) for table in SIX for size in ("three", "all")],
    "tables": [Case(table, True, size) for table in OTHERS for size in ("three", "half", "all")],
    "synthetic": [Case(table, True, size) for table in SYNTHETIC for size in ("three", "half", "all")],
}


class NumpyBaseline:
    """One matrix product and one `argpartition` per split. Categories are one-hot, scaled so that a mismatch adds 1."""

    def __init__(self, X: Floats, y: Ints, splits: list[Split], categorical: bool) -> None:
        self.width = int(X.max()) + 1 if categorical else 1
        if categorical:
            X = np.eye(self.width)[X.astype(int)].reshape(len(X), -1) / np.sqrt(2)
        self.X, self.y, self.splits = (X - X.mean(axis=0)).astype(np.float32), y, splits
        self.one_hot = np.eye(y.max() + 1, dtype=np.int16)[y]

    def error(self, mask: Bools) -> float:
        rows = self.X.compress(mask.repeat(self.width), axis=1)
        half_norms = np.einsum("ij,ij->i", rows, rows) / 2
        total = 0.0
        for train, test in self.splits:
            distances = rows[test] @ rows[train].T
            np.subtract(half_norms[train], distances, out=distances)
            nearest = train[distances.argpartition(K - 1, axis=1)[:, :K]]
            total += np.count_nonzero(self.one_hot[nearest].sum(axis=1).argmax(axis=1) != self.y[test]) / len(test)
        return total / len(self.splits)


def make_table(name: str) -> tuple[Floats, Ints]:
    if name not in SYNTHETIC:
        table = load_named(name)
        return np.where(np.isnan(table.X), np.nanmedian(table.X, axis=0), table.X), table.y
    n_rows, n_columns, n_levels, n_classes = SYNTHETIC[name]
    rng = np.random.default_rng(0)
    y = rng.integers(n_classes, size=n_rows)
    X = rng.normal(size=(n_rows, n_columns)) + rng.normal(size=(n_classes, n_columns))[y] * 2 / np.sqrt(n_columns)
    return (np.clip(np.floor((X / 4 + 0.5) * n_levels), 0, n_levels - 1) if n_levels else X), y


def scaled(X: Floats) -> Floats:
    return (X - X.min(axis=0)) / np.where(np.ptp(X, axis=0), np.ptp(X, axis=0), 1)


def check_agreement(evaluator: KnnEvaluator, X: Floats, y: Ints, split: Split, mask: Bools, categorical: bool) -> None:
    """Compare with float64 on a sample of the first split: the baseline rounds, and breaks ties its own way."""
    train, test = np.sort(split[0]), split[1][:50]
    distances = np.zeros((len(test), len(train)))
    for column in X.T[mask]:
        differences = column[test, None] - column[train]
        distances += differences != 0 if categorical else differences**2
    expected = [np.bincount(y[train[line]]).argmax() for line in distances.argsort(axis=1, kind="stable")[:, :K]]
    np.testing.assert_array_equal(evaluator.predict(mask)[0][: len(test)], expected)


def pairs_needed(splits: list[Split], n_rows: int) -> int:
    """How many pairs of rows meet in some split, one to test and one to train."""
    tested = np.column_stack([np.isin(np.arange(n_rows), test) for _, test in splits])
    kinds, counts = np.unique(tested, axis=0, return_counts=True)
    meet = kinds @ ~kinds.T
    return int(counts @ (meet | meet.T) @ counts) // 2


@dataclass(frozen=True)
class Result:
    """Seconds are per mask."""

    baseline: float
    single: float
    population: float
    multiply_adds: int
    error_gap: float


def measure(case: Case, budget: float) -> Result:
    X, y = make_table(case.table)
    n_rows, n_columns = X.shape
    categorical = case.table == "categorical"
    if case.folds and not categorical:
        X = scaled(X)
    splitter = KFold(5, shuffle=True, random_state=0) if case.folds else ShuffleSplit(10, test_size=0.1, random_state=0)
    splits = list(splitter.split(X))
    size = {"three": 3, "half": n_columns // 2, "all": n_columns}[case.size]
    rng = np.random.default_rng(0)
    n_masks = 30 if n_rows <= 1000 and n_columns <= 1000 else 3
    masks = np.array([rng.permutation(n_columns) < size for _ in range(n_masks)])

    evaluator = KnnEvaluator(X, y, splits, K, categorical=np.full(n_columns, categorical))
    baseline = NumpyBaseline(X, y, splits, categorical)
    check_agreement(evaluator, X, y, splits[0], masks[0], categorical)
    singles = list(masks[:, None])
    return Result(
        baseline=best_seconds(lambda: [baseline.error(mask) for mask in masks], budget) / n_masks,
        single=best_seconds(lambda: [evaluator.errors(mask) for mask in singles], budget) / n_masks,
        population=best_seconds(lambda: evaluator.errors(masks), budget) / n_masks,
        multiply_adds=pairs_needed(splits, n_rows) * size,
        error_gap=abs(baseline.error(masks[0]) - evaluator.errors(masks[:1])[0]),
    )


def report(suite: str, cases: list[Case], budget: float, sgemm: float) -> Iterator[str]:
    yield f"\n{suite:<22}   NumPy µs   one mask  ratio       many  ratio  of sgemm  error gap"
    ratios = []
    for case in cases:
        result = measure(case, budget)
        ratios.append((result.baseline / result.single, result.baseline / result.population))
        yield (
            f"{case.name:<22}{result.baseline * 1e6:>11,.0f}{result.single * 1e6:>11,.1f}{ratios[-1][0]:>7.1f}"
            f"{result.population * 1e6:>11,.1f}{ratios[-1][1]:>7.1f}"
            f"{result.multiply_adds / result.population / sgemm:>10.0%}{result.error_gap:>11.4f}"
        )
    for title, summary in (("geometric mean", geometric_mean), ("lowest", min)):
        single, population = map(summary, zip(*ratios, strict=True))
        yield f"{title:<44}{single:>7.1f}{population:>18.1f}"


def main() -> None:
    options = parse(__doc__, SUITES, only="run only the cases whose names hold this text")
    use_best_blas()
    warm_up()
    sgemm = sgemm_rate()
    print(f"{describe_machine()}, sgemm {sgemm / 1e9:.0f} billion multiply-adds a second")
    with threadpool_limits(1):
        for suite in options.parts:
            if cases := [case for case in SUITES[suite] if (options.only or "") in case.name]:
                for line in report(suite, cases, 0.03 if options.quick else 0.3, sgemm):
                    print(line, flush=True)


if __name__ == "__main__":
    main()

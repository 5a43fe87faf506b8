"""Whole CBDA searches with k-NN accuracy, on one core.

refits    on sonar, against the same search with scikit-learn's classifier refitted for each split
wide      on 200 rows, with 20,000 columns against 2,000
"""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from benchmarks.evaluator import scaled
from benchmarks.options import parse
from benchmarks.timing import best_seconds, describe_machine, use_best_blas
from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.configs import catalog
from fsbench.data.named.records import load_named
from fsbench.evaluation.knn import KnnEvaluator, warm_up
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.subsets import ErrorSource, SubsetProblem
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers.registry import make_optimizer


class Refits:
    """`repeated` is the time spent on subsets met before, which a cache would have saved."""

    def __init__(self, X: Floats, y: np.ndarray, splits: list[Split]) -> None:
        self._X, self._y, self._splits = X, y, splits
        self.seen: set[bytes] = set()
        self.repeated = 0.0

    def errors(self, masks: Bools) -> Floats:
        return np.array([self._error(mask) for mask in masks])

    def _error(self, mask: Bools) -> float:
        start, X, y = perf_counter(), self._X[:, mask], self._y
        wrong = [
            KNeighborsClassifier().fit(X[train], y[train]).predict(X[test]) != y[test] for train, test in self._splits
        ]
        self.repeated += (perf_counter() - start) * (mask.tobytes() in self.seen)
        self.seen.add(mask.tobytes())
        return float(np.mean(wrong))


class Search(NamedTuple):
    seconds: float
    subset: list[int]
    evaluations: int


def search(make: Callable[..., ErrorSource], budget: int | None, *, cache: bool) -> tuple[Search, ErrorSource]:
    """The clock covers building the evaluator, CBDA's own work and every evaluation."""
    rng = np.random.default_rng(0)
    layout = Protocol(**catalog.values("protocol", "cbda_as_run")).lay_out(load_named("sonar"), rng)
    optimizer = make_optimizer("cbda")
    start = perf_counter()
    evaluator = make(layout.X, layout.y, layout.splits)
    problem = SubsetProblem(evaluator, layout.search_rows, Fitness(), rng, budget=budget, noisy=not cache)
    optimizer.run(problem, rng)
    seconds = perf_counter() - start
    return Search(seconds, np.flatnonzero(problem.result()[0]).tolist(), problem.evaluations), evaluator


def against_refits(quick: bool) -> None:
    budget = 120 if quick else None
    with threadpool_limits(1):
        theirs, refits = search(Refits, budget, cache=False)
        ours = {cache: min(search(KnnEvaluator, budget, cache=cache)[0] for _ in range(5)) for cache in (False, True)}
    assert isinstance(refits, Refits)
    if any(run.subset != theirs.subset for run in ours.values()):
        raise SystemExit(f"the searches ended on different subsets: {ours} and {theirs}")
    print(f"{theirs.evaluations:,} evaluations of {len(refits.seen):,} subsets; both end on columns {theirs.subset}")
    print(f"{'cache':<16}{'refits s':>10}{'fsbench s':>11}{'ratio':>8}")
    for title, refit, cache in (
        ("neither side", theirs.seconds, False),
        ("both sides", theirs.seconds - refits.repeated, True),
        ("fsbench only", theirs.seconds, True),
    ):
        print(f"{title:<16}{refit:>10.2f}{ours[cache].seconds:>11.4f}{refit / ours[cache].seconds:>8.0f}")


def wide_search_seconds(n_columns: int, budget: int) -> float:
    """As in `search`, the clock covers building the evaluator. Five columns tell the two classes apart."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=200)
    X = scaled(rng.normal(size=(200, n_columns)) + y[:, None] * (np.arange(n_columns) < 5))
    splits, optimizer = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)), make_optimizer("cbda")
    rows = Rows(X, y, np.zeros(n_columns, bool))

    def run() -> None:
        rng = np.random.default_rng(0)
        optimizer.run(SubsetProblem(KnnEvaluator(X, y, splits), rows, Fitness(), rng, budget=budget), rng)

    return best_seconds(run, 1.5)


def ten_times_the_columns(quick: bool) -> None:
    print(f"{'budget':<8}{'200 × 2,000 s':>15}{'200 × 20,000 s':>16}{'ratio':>8}")
    for budget in (240,) if quick else (240, 2400):
        narrow, wide = (wide_search_seconds(n_columns, budget) for n_columns in (2000, 20_000))
        print(f"{budget:<8}{narrow:>15.3f}{wide:>16.3f}{wide / narrow:>8.1f}", flush=True)


def main() -> None:
    parts = {"refits": against_refits, "wide": ten_times_the_columns}
    options = parse(__doc__, parts)
    use_best_blas()
    warm_up()
    print(describe_machine())
    for name in options.parts:
        parts[name](options.quick)


if __name__ == "__main__":
    main()

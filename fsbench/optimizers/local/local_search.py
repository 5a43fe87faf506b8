"""Searches that change one column at a time.

SFFS: Pudil, Novovičová and Kittler, "Floating search methods in feature selection", Pattern Recognit. Lett. 15, 1994.
"""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np

from fsbench.basics.arrays import Bools
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.batches import in_batches
from fsbench.optimizers.operators.steps import coin_bits


class HillClimbing(Optimizer):
    """Keeps each bit flip that improves the fitness, and starts afresh where none does."""

    iterations: int = setting(2400, low=1)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        evaluations = self.climb(problem, rng)
        for _ in problem.schedule(self.iterations, 1):
            next(evaluations)

    def climb(self, problem: SubsetProblem, rng: np.random.Generator) -> Iterator[None]:
        """Pauses after each evaluation."""
        while True:
            x = coin_bits(problem, 1, rng)[0]
            f, failures = problem.evaluate_one(x), 0
            yield
            columns = cycle(rng.permutation(problem.dim).tolist())
            while failures < problem.dim:
                y, column = x.copy(), next(columns)
                y[column] = not y[column]
                failures += 1
                if (fy := problem.evaluate_one(y)) < f:
                    x, f, failures = y, fy, 0
                yield


class FloatingForward(Optimizer):
    """Adds the best column, then drops columns for as long as that beats the best subset known of the smaller size."""

    spends_budget = False
    # The original is told the size to reach. Ours stops this many columns past the size of its best subset.
    patience: int = setting(20, low=1)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        x, size = np.zeros(problem.dim, dtype=bool), 0
        record: dict[int, float] = {}
        while size < min(problem.max_features, int(np.count_nonzero(problem.best)) + self.patience):
            grown, f = best_flip(problem, x, ~x, rng)
            droppable, x, size = x, grown, size + 1  # Dropping the column just added could set no record.
            record[size] = min(f, record.get(size, math.inf))
            while size > 2:
                shrunk, f = best_flip(problem, x, droppable, rng)
                if f >= record[size - 1]:
                    break
                droppable, x, size = shrunk, shrunk, size - 1
                record[size] = f


def best_flip(problem: SubsetProblem, x: Bools, allowed: Bools, rng: np.random.Generator) -> tuple[Bools, float]:
    """Columns are tried in random order, so that neither ties nor the budget's end favour the first ones."""
    winners = []
    for columns in in_batches(rng.permutation(np.flatnonzero(allowed)).tolist()):
        candidates = x ^ (np.arange(len(x)) == np.array(columns)[:, None])
        f = problem.evaluate(candidates)
        winners.append((candidates[f.argmin()].copy(), f.min()))
    return min(winners, key=lambda winner: winner[1])

"""Two ways from a ranking of the columns to a subset: keep a fixed share, or let the fitness choose how many."""

import math

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.batches import affordable, in_batches


class Filter(Optimizer):
    """Chooses columns from the rows alone, and scores that one subset."""

    spends_budget = False

    def choose(self, rows: Rows, rng: np.random.Generator) -> Ints:
        """At least one column, the most valued first."""
        raise NotImplementedError

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        mask = np.zeros(problem.dim, dtype=bool)
        mask[self.choose(problem.rows, rng)[: problem.max_features]] = True
        problem.evaluate_one(mask)


class TopShare(Filter):
    """Scores each column, and keeps the best share of them."""

    keep: float = setting(0.5, above=0, high=1)  # The CBDA paper does not say how many columns its rankers keep.

    def scores(self, rows: Rows, rng: np.random.Generator) -> Floats:
        """Higher is better."""
        raise NotImplementedError

    def choose(self, rows: Rows, rng: np.random.Generator) -> Ints:
        order = best_first(self.scores(rows, rng))
        return order[: max(1, math.ceil(round(self.keep * len(order), 9)))]

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if problem.exact_size:
            problem.evaluate_one(best_first(self.scores(problem.rows, rng)).argsort() < problem.exact_size)
        else:
            super().search(problem, rng)


class BestPrefix(Optimizer):
    """Ranks the columns from the rows alone, and scores at most `prefixes` subsets of its first columns."""

    spends_budget = False
    prefixes: int = setting(500, low=1)

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        """Every column, the most valued first."""
        raise NotImplementedError

    def rank_for(self, problem: SubsetProblem, rng: np.random.Generator) -> Ints:
        """Override this to spare the work on places that cannot matter at the problem's size."""
        return self.rank(problem.rows, rng)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        place = self.rank_for(problem, rng).argsort()
        lengths = prefix_sizes(problem.max_features, affordable(problem, self.prefixes))
        for sizes in in_batches([problem.exact_size] if problem.exact_size else lengths):
            problem.evaluate(place < np.array(sizes)[:, None])


def best_first(scores: Floats) -> Ints:
    """Ties go to the lower index."""
    return (-scores).argsort(kind="stable")


def prefix_sizes(longest: int, count: int) -> list[int]:
    """At most `count` sizes from 1 to `longest`: consecutive at first, then growing by a constant factor."""
    sizes = [1]
    for left in range(min(count, longest) - 1, 0, -1):
        last = sizes[-1]
        sizes.append(max(last + 1, round(last * (longest / last) ** (1 / left))))
    return sizes

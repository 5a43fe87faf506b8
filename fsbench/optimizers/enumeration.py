"""Two yardsticks that do not search: all the columns, and all the subsets."""

import math
from itertools import accumulate, chain, combinations

import numpy as np

from fsbench.errors import InputError
from fsbench.evaluation.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.batches import in_batches

_WIDEST = 20


class AllFeatures(Optimizer):
    spends_budget = False

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        problem.evaluate_one(np.ones(problem.dim, dtype=bool))


class Exhaustive(Optimizer):
    """Smaller subsets come first. The extra `complete` is false if a budget ended the search before the last one."""

    spends_budget = False

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        dim, sizes = problem.dim, range(1, problem.max_features + 1)
        for size, count in zip(sizes, accumulate(math.comb(dim, size) for size in sizes), strict=True):
            if count >= 2**_WIDEST:
                raise InputError(
                    f"exhaustive scores at most {2**_WIDEST - 1:,} subsets (those of {_WIDEST} columns); "
                    f"with {dim:,} columns set max_features={size - 1} or less, or choose another optimizer"
                )
        problem.extras["complete"] = False
        for batch in in_batches(chain.from_iterable(combinations(range(dim), size) for size in sizes)):
            masks = np.zeros((len(batch), dim), dtype=bool)
            masks[np.arange(len(batch)).repeat([len(subset) for subset in batch]), list(chain(*batch))] = True
            problem.evaluate(masks)
        problem.extras["complete"] = True

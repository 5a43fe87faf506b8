"""Two baselines that do not search: all the columns, and all the subsets."""

import math
from itertools import chain, combinations

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.batches import in_batches

_WIDEST = 20


class AllFeatures(Optimizer):
    spends_budget = False

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        problem.evaluate_one(np.ones(problem.dim, dtype=bool))


class Exhaustive(Optimizer):
    """Smaller subsets come first."""

    spends_budget = False

    def require_fit(self, dim: int, max_features: int, budget: int | None) -> None:
        count = 0
        for size in range(1, max_features + 1):
            count += math.comb(dim, size)
            if count >= 2**_WIDEST:
                raise InputError(
                    f"exhaustive scores at most {2**_WIDEST - 1:,} subsets (those of {_WIDEST} columns); "
                    f"with {dim:,} columns set max_features={size - 1} or less, or choose another optimizer"
                )
        if budget is not None and budget < count:
            raise InputError(f"exhaustive must score {count:,} subsets, so budget cannot be {budget:,}; unset it")

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        dim, sizes = problem.dim, range(1, problem.max_features + 1)
        for batch in in_batches(chain.from_iterable(combinations(range(dim), size) for size in sizes)):
            masks = np.zeros((len(batch), dim), dtype=bool)
            masks[np.arange(len(batch)).repeat([len(subset) for subset in batch]), list(chain(*batch))] = True
            problem.evaluate(masks)

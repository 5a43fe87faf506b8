"""Ring-theory harmony search.

Ahmed, Ghosh, Singh, Geem and Sarkar, "Hybrid of harmony search algorithm and ring theory-based evolutionary algorithm
for feature selection", IEEE Access 8, 2020.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import try_move


class RingHarmony(Optimizer):
    """Alternates between mixing the bits of all members and adding members to each other modulo 2."""

    population: int = setting(20, low=1)
    iterations: int = setting(100, low=1)
    mutation: float = setting(0.2, low=0, high=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = self.start(problem.dim, rng)
        f = problem.evaluate(x)
        for _ in problem.schedule(self.iterations, 2 * self.population):
            self.improvise(problem, x, f, rng)
            self.combine(problem, x, f, rng)

    def start(self, dim: int, rng: np.random.Generator) -> Bools:
        """Each member has between 1 and d/2 ones."""
        ones = rng.integers(1, max(dim // 2, 1) + 1, (self.population, 1))
        return rng.permuted(np.arange(dim) < ones, axis=1)

    def improvise(self, problem: Problem, x: Bools, f: Floats, rng: np.random.Generator) -> None:
        """In place, N times: a string with each bit from a random member replaces the worst member if it is better."""
        n, dim = x.shape
        for cells in rng.integers(0, n, x.shape) * dim + np.arange(dim):
            try_move(problem, x, f, int(f.argmax()), x.take(cells))

    def combine(self, problem: Problem, x: Bools, f: Floats, rng: np.random.Generator) -> None:
        """In place and greedily, each member tries a + g(b + c) or a + b + c, modulo 2, with some bits flipped."""
        n = len(x)
        picks, gated = rng.integers(0, n, (n, 4)).tolist(), (rng.random(n) < 0.5).tolist()
        flips = rng.random(x.shape) < self.mutation
        for i, (a, b, c, g) in enumerate(picks):
            difference = x[b] ^ x[c]
            try_move(problem, x, f, i, x[a] ^ (difference & x[g] if gated[i] else difference) ^ flips[i])

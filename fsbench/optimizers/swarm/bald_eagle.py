"""Bald eagle search on bit strings.

Alsattar, Zaidan and Zaidan, "Novel meta-heuristic bald eagle search optimisation algorithm", Artif. Intell. Rev. 53,
2020.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import coin_bits, others, try_move
from fsbench.optimizers.transfer import Transfer

# Agents move one after another, and agent i aims at own[i] + pull[i] · anchor, where the anchor is another agent or the
# best so far. Only the anchor can change during a pass, so (own, pull) is computed for all agents at once.
Aim = tuple[Floats, Floats]


class BaldEagle(Optimizer):
    """Three greedy passes an iteration: around the best, on a spiral past a partner, and in a swoop on the best."""

    population: int = setting(24, low=2)
    iterations: int = setting(100, low=1)
    transfer: Transfer
    a: float = setting(10.0, above=0, high=50)
    r: float = setting(1.5, low=0, high=10)
    alpha: float = setting(2.0, low=0, high=10)
    c1: float = setting(2.0, low=0, high=10)
    c2: float = setting(2.0, low=0, high=10)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        n = self.population
        x = coin_bits(problem, n, rng)
        f = problem.evaluate(x)
        for tick in problem.schedule(self.iterations, 3 * n):
            self.sweep(problem, x, f, self.select(x, rng), None, tick.p, rng)
            # Every agent takes this stage; the authors' program skips one.
            self.sweep(problem, x, f, self.spiral(x, rng), others(np.arange(n), n, rng), tick.p, rng)
            self.sweep(problem, x, f, self.swoop(x, rng), None, tick.p, rng)

    def sweep(
        self,
        problem: Problem,
        x: Bools,
        f: Floats,
        aim: Aim,
        partners: Ints | None,
        progress: float,
        rng: np.random.Generator,
    ) -> None:
        """One greedy pass, in place. The anchor is the agent's partner, or else the best so far."""
        own, pull = aim
        drift = own - x  # The CBDA paper names only the transfer function. We apply it to the unclipped move.
        for i in range(len(x)):
            anchor = problem.best if partners is None else x[partners[i]]
            try_move(problem, x, f, i, self.transfer.apply(x[i], drift[i] + pull[i] * anchor, rng, progress))

    def select(self, x: Bools, rng: np.random.Generator) -> Aim:
        return self.alpha * rng.random(x.shape) * (x.mean(axis=0) - x), np.ones(x.shape)

    def spiral(self, x: Bools, rng: np.random.Generator) -> Aim:
        theta = self.a * np.pi * rng.random((len(x), 1))
        rho = theta + self.r * rng.random((len(x), 1))
        along, across = _relative(rho * np.cos(theta)), _relative(rho * np.sin(theta))
        return x + along * x + across * (x - x.mean(axis=0)), -along

    def swoop(self, x: Bools, rng: np.random.Generator) -> Aim:
        theta = self.a * np.pi * np.exp(rng.random((len(x), 1)))
        sinh, cosh = _relative(theta * np.sinh(theta)), _relative(theta * np.cosh(theta))
        return sinh * (x - self.c1 * x.mean(axis=0)) + cosh * x, rng.random(x.shape) - self.c2 * cosh


def _relative(values: Floats) -> Floats:
    return values / np.abs(values).max()

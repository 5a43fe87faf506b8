"""The competitive swarm optimizer.

Cheng and Jin, IEEE Trans. Cybern. 45, 2015. For feature selection: Gu, Cheng and Jin, Soft Comput. 22, 2018.
"""

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import clipped, uniform_positions


class CompetitiveSwarm(Optimizer):
    """Agents meet in random pairs. The fitter one stays; the other moves towards it and towards the swarm's mean."""

    continuous = True
    population: int = setting(100, low=2)
    iterations: int = setting(200, low=1)
    phi: float = setting(0.1, low=0, high=10)  # The pull of the swarm's mean.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f, velocity = problem.evaluate(x), np.zeros_like(x)
        for _ in problem.schedule(self.iterations, self.population // 2):
            winners, losers = self.compete(f, rng)
            velocity[losers] = self.accelerate(x, velocity, winners, losers, rng)
            y = clipped(problem, x[losers] + velocity[losers])
            f[losers] = problem.evaluate(y)
            x[losers] = y

    def compete(self, f: Floats, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Each pair's winner and loser. Of an odd number of agents, one sits out."""
        a, b = rng.permutation(len(f))[: len(f) // 2 * 2].reshape(2, -1)
        return np.where(f[a] <= f[b], a, b), np.where(f[a] <= f[b], b, a)

    def accelerate(self, x: Floats, velocity: Floats, winners: Ints, losers: Ints, rng: np.random.Generator) -> Floats:
        own = x[losers]
        u1, u2, u3 = rng.random((3, *own.shape))
        return u1 * velocity[losers] + u2 * (x[winners] - own) + self.phi * u3 * (x.mean(axis=0) - own)

"""The equilibrium optimizer (Faramarzi, Heidarinejad, Stephens and Mirjalili, Knowl.-Based Syst. 191, 2020)."""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import Leaders, accept_better, clipped, uniform_positions


class Equilibrium(Optimizer):
    """Each agent decays towards one of the four best positions so far, or towards their mean."""

    continuous = True
    population: int = setting(20, low=4)
    iterations: int = setting(100, low=1)
    demote: bool = True  # A beaten leader moves down a place; the authors' code overwrites it.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        leaders = Leaders(x, f, 4, demote=self.demote)
        for tick in problem.schedule(self.iterations, self.population):
            y = clipped(problem, self.move(x, leaders.x, tick.q, rng))
            fy = problem.evaluate(y)
            leaders.update(y, fy)
            accept_better(x, f, y, fy, ties=True)

    def move(self, x: Floats, leaders: Floats, progress: float, rng: np.random.Generator) -> Floats:
        pool = np.concatenate([leaders, leaders.mean(axis=0, keepdims=True)])
        guides = pool[rng.integers(len(pool), size=len(x))]
        u_rate, u_sign = rng.random((2, *x.shape))
        u_size, coin = rng.random((2, len(x), 1))
        rate = 1 - u_rate  # λ is a divisor, so it lies in (0, 1].
        decay = 2 * np.sign(u_sign - 0.5) * np.expm1(-rate * (1 - progress) ** progress)
        generation = 0.5 * u_size * (coin >= 0.5) * (guides - rate * x) * decay
        return guides + (x - guides) * decay + generation / rate * (1 - decay)

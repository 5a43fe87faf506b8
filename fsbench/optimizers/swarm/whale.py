"""The whale optimization algorithm (Mirjalili and Lewis, Adv. Eng. Softw. 95, 2016)."""

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import clipped, spiral, uniform_positions


def whale_move(x: Array, best: Array, progress: float, rng: np.random.Generator) -> Floats:
    """All whales move at once, so a random guide is one that has not moved yet."""
    n, dim = x.shape
    u_a, u_c, u_turn, coin = rng.random((4, n, 1))
    a = 2 * (1 - progress) * (2 * u_a - 1)
    guides = best if progress > 0.5 else np.where(np.abs(a) < 1, best, x[rng.integers(n, size=x.shape), np.arange(dim)])
    circling = guides - a * np.abs(2 * u_c * guides - x)
    return np.where(
        coin < 0.5, circling, spiral(x, best, 1 - (2 + progress) * u_turn)
    )  # The paper's turn is in [−1, 1].


class Whale(Optimizer):
    """Each agent encircles the best position or a random agent, or spirals in on the best."""

    continuous = True
    population: int = setting(20, low=1)
    iterations: int = setting(100, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        problem.evaluate(x)
        for tick in problem.schedule(self.iterations, self.population):
            x = clipped(problem, whale_move(x, problem.best, tick.q, rng))
            problem.evaluate(x)

"""The sine cosine algorithm, and a stand-in for ARSCA built from that paper's title alone.

Mirjalili, Knowl.-Based Syst. 96, 2016.
Yang et al., Expert Syst. Appl. 213, 2023.
"""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import accept_better, clipped, others, uniform_positions


def sine_or_cosine(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    u, coin = rng.random((2, *shape))
    return np.sin(2 * np.pi * (u + 0.25 * (coin >= 0.5)))  # A quarter turn makes the sine a cosine.


class SineCosine(Optimizer):
    """Each coordinate oscillates by its distance from the best position, with a shrinking amplitude."""

    continuous = True
    population: int = setting(30, low=2)
    iterations: int = setting(1000, low=1)
    refine: bool = False  # ARSCA's greedy trial after each move

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        problem.evaluate(x)
        for tick in problem.schedule(self.iterations, (2 if self.refine else 1) * self.population):
            x = clipped(problem, self.move(x, problem.best, tick.p, rng))
            f = problem.evaluate(x)
            if self.refine:
                y = clipped(problem, self.trials(x, f, problem.best, problem.best_fitness, tick.p, rng))
                accept_better(x, f, y, problem.evaluate(y))

    def move(self, x: Floats, best: Floats, progress: float, rng: np.random.Generator) -> Floats:
        return x + 2 * (1 - progress) * sine_or_cosine(x.shape, rng) * np.abs(2 * rng.random(x.shape) * best - x)

    def trials(
        self, x: Floats, f: Floats, best: Floats, f_best: float, progress: float, rng: np.random.Generator
    ) -> Floats:
        """With the chance `progress`, the vertex of a parabola through the best, the agent and another.

        Otherwise, the agent with one coordinate rounded.
        """
        n, dim = x.shape
        partners = others(np.arange(n), n, rng)
        own, rise = x - best, (f - f_best)[:, None]
        other = own[partners]
        left, right = own * rise[partners], other * rise
        curved = (left != right) & (own != 0) & (other != 0) & (own != other)
        vertex = best + np.divide(own * left - other * right, 2 * (left - right), out=np.zeros(x.shape), where=curved)
        rounding = np.arange(dim) == rng.integers(dim, size=(n, 1))
        return np.where(rng.random((n, 1)) < progress, vertex, np.where(rounding, x.round(), x))

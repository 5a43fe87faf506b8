"""The satin bowerbird optimizer (Moosavi and Bardsiri, Eng. Appl. Artif. Intell. 60, 2017)."""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import clipped, quality, roulette, survivors, uniform_positions


class Bowerbird(Optimizer):
    """Each coordinate moves towards the midpoint of the best agent and one drawn by fitness, or mutates."""

    continuous = True
    population: int = setting(30, low=1)
    iterations: int = setting(1000, low=1)
    step: float = setting(0.94, above=0, high=100)
    mutation: float = setting(0.05, low=0, high=1)
    spread: float = setting(0.02, low=0, high=1)  # A mutation's standard deviation, as a share of the box's width

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        for _ in problem.schedule(self.iterations, self.population):
            y = clipped(problem, self.move(problem, x, f, problem.best, rng))
            x, f = survivors(x, f, y, problem.evaluate(y), self.population)

    def move(self, problem: Problem, x: Floats, f: Floats, best: Floats, rng: np.random.Generator) -> Floats:
        weights = quality(f)
        k = roulette(weights, x.shape, rng)
        step = self.step / (1 + weights / weights.sum())
        y = x + step[k] * ((x[k, np.arange(problem.dim)] + best) / 2 - x)
        mutated = rng.random(x.shape) < self.mutation
        noise = rng.standard_normal(np.count_nonzero(mutated))
        y[mutated] = x[mutated] + self.spread * (problem.upper - problem.lower) * noise
        return y

"""Uniform random search: the baseline that any method should beat."""

import numpy as np

from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import uniform_positions


class RandomSearch(Optimizer):
    continuous = True
    population: int = setting(24, low=1)
    iterations: int = setting(100, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        for _ in problem.schedule(self.iterations, self.population):
            problem.evaluate(uniform_positions(problem, self.population, rng))

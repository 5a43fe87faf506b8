"""The crow search algorithm (Askarzadeh, Comput. Struct. 169, 2016)."""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import accept_better, uniform_positions


class Crow(Optimizer):
    """Each crow flies towards the best position of another or, with the chance `awareness`, to a random place."""

    continuous = True
    population: int = setting(30, low=1)
    iterations: int = setting(1000, low=1)
    awareness: float = setting(0.1, low=0, high=1)
    flight: float = setting(2.0, above=0, high=100)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        memory = x.copy()
        for _ in problem.schedule(self.iterations, self.population):
            x = self.move(problem, x, memory, rng)
            accept_better(memory, f, x, problem.evaluate(x))

    def move(self, problem: Problem, x: Floats, memory: Floats, rng: np.random.Generator) -> Floats:
        n = len(x)
        coin, u = rng.random((2, n, 1))
        following = x + self.flight * u * (memory[rng.integers(n, size=n)] - x)
        y = np.where(coin < self.awareness, uniform_positions(problem, n, rng), following)
        # There is no clipping: a crow that would leave the box stays where it is.
        return np.where(((y >= problem.lower) & (y <= problem.upper)).all(axis=1, keepdims=True), y, x)

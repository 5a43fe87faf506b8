"""The artificial hummingbird algorithm (Zhao, Wang and Mirjalili, Comput. Methods Appl. Mech. Eng. 388, 2022)."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import random_coordinates, redrawn, try_move, uniform_positions


class VisitTable:
    """How long each bird (row) has stayed away from each other bird's source (column)."""

    def __init__(self, n: int) -> None:
        self.waits = np.zeros((n, n))
        np.fill_diagonal(self.waits, -np.inf)

    def target(self, i: int, f: Floats) -> int:
        """The source that bird `i` has left longest; of several, the fittest."""
        return int(np.lexsort((f, -self.waits[i]))[0])

    def flew(self, i: int, target: int | None = None) -> None:
        self.waits[i] += 1
        if target is not None:
            self.waits[i, target] = 0

    def moved(self, i: int) -> None:
        self.waits[:, i] = self.waits.max(axis=1) + 1
        self.waits[i, i] = -np.inf


class Hummingbird(Optimizer):
    """Each bird tries a point near its own position (source), or near the one that it has not visited for longest."""

    continuous = True
    population: int = setting(30, low=2)
    iterations: int = setting(1000, low=1)

    def array_size(self, dim: int) -> int:
        return self.population * max(dim, self.population)  # The visit table is square.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        n = self.population
        x = uniform_positions(problem, n, rng)
        f = problem.evaluate(x)
        visits = VisitTable(n)
        for tick in problem.schedule(self.iterations, n):
            self.forage(problem, x, f, visits, self.directions(n, problem.dim, rng), rng)
            if tick.t % (2 * n) == 0:
                self.migrate(problem, x, f, visits, rng)

    def directions(self, n: int, dim: int, rng: np.random.Generator) -> Bools:
        """Axial, omnidirectional or diagonal flight, with equal chances."""
        kinds = rng.integers(3, size=n)
        diagonal = rng.integers(2, dim, n) if dim > 2 else dim
        return random_coordinates(np.where(kinds == 0, 1, np.where(kinds == 1, dim, diagonal)), dim, rng)

    def forage(
        self, problem: Problem, x: Floats, f: Floats, visits: VisitTable, directions: Bools, rng: np.random.Generator
    ) -> None:
        """A guided or a territorial flight for each bird in turn, in place."""
        steps = rng.standard_normal((len(x), 1)) * directions
        territorial = x + steps * x
        for i, guided in enumerate((rng.random(len(x)) < 0.5).tolist()):
            k = visits.target(i, f) if guided else None
            y = territorial[i] if k is None else x[k] + steps[i] * (x[i] - x[k])
            visits.flew(i, k)
            if try_move(problem, x, f, i, redrawn(problem, y, rng)):
                visits.moved(i)

    def migrate(self, problem: Problem, x: Floats, f: Floats, visits: VisitTable, rng: np.random.Generator) -> None:
        worst = int(f.argmax())
        x[worst] = uniform_positions(problem, 1, rng)[0]
        f[worst] = problem.evaluate_one(x[worst])
        visits.flew(worst)
        visits.moved(worst)

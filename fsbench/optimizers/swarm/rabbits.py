"""Artificial rabbits optimization (Wang, Cao, Zhang, Mirjalili and Zhao, Eng. Appl. Artif. Intell. 114, 2022)."""

import math

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import others, random_coordinates, redrawn, try_move, uniform_positions


class Rabbits(Optimizer):
    """Each agent moves relative to a partner (a detour) or, more often late in the run, near itself (a burrow)."""

    continuous = True
    population: int = setting(20, low=2)
    iterations: int = setting(100, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        n = self.population
        x = uniform_positions(problem, n, rng)
        f = problem.evaluate(x)
        for tick in problem.schedule(self.iterations, n):
            own, pull = self.moves(x, tick, rng)
            for i, r in enumerate(others(np.arange(n), n, rng).tolist()):
                try_move(problem, x, f, i, redrawn(problem, own[i] + pull[i] * x[r], rng))

    def moves(self, x: Floats, tick: Tick, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Each move as own + pull · partner, since the partner may move before this rabbit's turn."""
        n, dim = x.shape
        u_run, u_energy, u_noise, u_hide = rng.random((4, n, 1))
        noise = rng.standard_normal((n, 1))
        # ⌈u·d⌉ coordinates, as in the paper; its Python program rounds down.
        chosen = random_coordinates(rng.integers(1, dim + 1, n), dim, rng)
        run = (math.e - math.exp(tick.q**2)) * np.sin(2 * np.pi * u_run) * chosen
        detour = -4 * (1 - tick.p) * np.log1p(-u_energy) > 1
        burrow = x.copy()
        burrow[np.arange(n), rng.integers(dim, size=n)] *= 1 + (1 - tick.q) * noise[:, 0]
        foraging = run * x + (u_noise >= 0.95) * noise  # round(0.5(0.05 + u)) is 1 from u = 0.95
        return np.where(detour, foraging, x + run * (u_hide * burrow - x)), detour * (1 - run)

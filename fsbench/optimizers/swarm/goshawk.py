"""Northern goshawk optimization (Dehghani, Hubálovský and Trojovský, IEEE Access 9, 2021)."""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import clipped, try_move, uniform_positions


class Goshawk(Optimizer):
    """Each agent moves towards a better agent or away from a worse one, and then tries a small random step."""

    continuous = True
    population: int = setting(30, low=1)
    iterations: int = setting(1000, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        for tick in problem.schedule(self.iterations, 2 * self.population):
            self.hunt(problem, x, f, tick.p, rng)

    def hunt(self, problem: Problem, x: Floats, f: Floats, progress: float, rng: np.random.Generator) -> None:
        """An attack and then a chase for each goshawk in turn, in place. The prey may be any agent, itself too."""
        n = len(x)
        prey, scaled = rng.integers(n, size=n), rng.integers(1, 3, (n, 1)) * x
        attack, u_chase = rng.random((2, *x.shape))
        chase = 1 + 0.02 * (1 - progress) * (2 * u_chase - 1)
        for i, k in enumerate(prey.tolist()):
            own = x[i]  # A view, so the chase starts from where the attack ended.
            step = x[k] - scaled[i] if f[k] < f[i] else own - x[k]
            try_move(problem, x, f, i, clipped(problem, own + attack[i] * step))
            try_move(problem, x, f, i, clipped(problem, own * chase[i]))

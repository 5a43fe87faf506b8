"""Harris hawks optimization (Heidari et al., Future Gener. Comput. Syst. 97, 2019)."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import clipped, levy, others, uniform_positions


class HarrisHawks(Optimizer):
    """A random energy, which falls over the run, decides whether a hawk explores or closes in on the best position."""

    continuous = True
    population: int = setting(20, low=2)
    iterations: int = setting(100, low=1)
    levy_scale: float = setting(1.0, above=0, high=100)  # As in the authors' code; the paper has 0.01.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        for tick in problem.schedule(self.iterations, 3 * self.population // 2):
            y, diving = self.moves(problem, x, problem.best, tick.q, rng)
            y = clipped(problem, y)
            x[~diving] = y[~diving]
            self.dive(problem, x, f, np.flatnonzero(diving), y[diving], rng)
            f = problem.evaluate(x)

    def moves(
        self, problem: Problem, x: Floats, best: Floats, progress: float, rng: np.random.Generator
    ) -> tuple[Floats, Bools]:
        """Each hawk's move, and whether it is a dive. All move at once, from one mean and one best."""
        n = len(x)
        u_energy, u_jump, coin, u1, u2 = rng.random((5, n, 1))
        energy, jump, heads = 2 * (1 - progress) * (2 * u_energy - 1), 2 * u_jump, coin < 0.5
        exploring, soft = np.abs(energy) >= 1, np.abs(energy) >= 0.5
        mean = x.sum(axis=0) / n
        # The paper's four rules for closing in, as one: they differ in the jump, the distance's origin and a term − x.
        distance = np.abs(np.where(soft | ~heads, jump, 1.0) * best - np.where(soft | heads, x, mean))
        y = best - (soft & heads) * x - energy * distance
        if exploring.any():
            partner = x[others(np.arange(n), n, rng)]
            perched = partner - u1 * np.abs(partner - 2 * u2 * x)
            roaming = best - mean - u1 * (problem.lower + u2 * (problem.upper - problem.lower))
            y = np.where(exploring, np.where(heads, perched, roaming), y)
        return y, ~(exploring | heads)[:, 0]

    def dive(self, problem: Problem, x: Floats, f: Floats, hawks: Ints, y: Floats, rng: np.random.Generator) -> None:
        """In place, each of `hawks` takes its `y` if that is better, or else a Lévy flight from there if that is."""
        better = problem.evaluate(y) < f[hawks]
        x[hawks[better]] = y[better]
        hawks, y = hawks[~better], y[~better]
        y = clipped(problem, y + self.levy_scale * rng.random(y.shape) * levy(y.shape, rng))
        better = problem.evaluate(y) < f[hawks]
        x[hawks[better]] = y[better]

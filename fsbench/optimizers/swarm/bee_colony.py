"""The artificial bee colony, and with a chaotic map our reconstruction of ECABC.

Karaboga and Basturk, J. Glob. Optim. 39, 2007.
Probably Saxena et al., J. Interdiscip. Math. 23, 2020.
"""

from collections.abc import Iterator

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import others, quality, roulette, try_move, uniform_positions


class BeeColony(Optimizer):
    """Positions (food sources) are changed one coordinate at a time, good ones more often, and redrawn when stuck."""

    continuous = True
    population: int = setting(10, low=4)  # Two bees to a food source
    iterations: int = setting(100, low=1)
    chaotic_map: ChaoticMap | None = None

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        m = self.population // 2
        x = uniform_positions(problem, m, rng)
        f = problem.evaluate(x)
        failures = [0] * m
        chaos = self.chaotic_map.stream(rng, problem.extras) if self.chaotic_map else None
        for _ in problem.schedule(self.iterations, 2 * m):
            self.visit(problem, x, f, failures, np.arange(m), chaos, rng)
            self.visit(problem, x, f, failures, roulette(quality(f), m, rng), chaos, rng)
            self.scout(problem, x, f, failures, rng)

    def visit(
        self,
        problem: Problem,
        x: Floats,
        f: Floats,
        failures: list[int],
        sources: Ints,
        chaos: Iterator[float] | None,
        rng: np.random.Generator,
    ) -> None:
        """A trial on one coordinate of each of `sources` in turn, in place."""
        partners, columns = others(sources, len(x), rng), rng.integers(problem.dim, size=len(sources))
        draws = chaos or iter(rng.random(len(sources)).tolist())  # That chaos sets the step length is our inference.
        for i, r, j in zip(sources.tolist(), partners.tolist(), columns.tolist(), strict=True):
            y, own = x[i].copy(), x.item(i, j)
            y[j] = min(max(own + (2 * next(draws) - 1) * (own - x.item(r, j)), problem.lower), problem.upper)
            failures[i] = 0 if try_move(problem, x, f, i, y) else failures[i] + 1

    def scout(self, problem: Problem, x: Floats, f: Floats, failures: list[int], rng: np.random.Generator) -> None:
        """Redraw, in place, the source that has failed most, if it is past the limit."""
        if (most := max(failures)) > x.size:
            i = failures.index(most)
            x[i], failures[i] = uniform_positions(problem, 1, rng)[0], 0
            f[i] = problem.evaluate_one(x[i])

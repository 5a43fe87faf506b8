"""The ant lion optimizer (Mirjalili, Adv. Eng. Softw. 83, 2015), native or chaotic."""

from bisect import bisect_left

import numpy as np

from fsbench.arrays import Floats
from fsbench.errors import InputError
from fsbench.evaluation.problem import Problem
from fsbench.optimizers.operators.chaotic_schedule import ChaoticSchedule
from fsbench.optimizers.operators.steps import clipped, roulette, survivors, uniform_positions

_STAGES = (0.1, 0.5, 0.75, 0.9, 0.95)  # The shares of the run at which the walks shrink tenfold.
_LONGEST_WALK = 250_000  # The table of a walk's outcomes takes about 700 bytes for each step.


class AntLion(ChaoticSchedule):
    """Each new position is the mean of two random walks, around good positions, that shrink over the run."""

    def require_fit(self, dim: int, max_features: int, budget: int | None) -> None:
        super().require_fit(dim, max_features, budget)
        if (steps := budget // self.population if budget else self.iterations) > _LONGEST_WALK:
            raise InputError(
                f"the ant lion's walks have a step for each iteration, and at most {_LONGEST_WALK:,}, not {steps:,}; "
                f"lower {'budget' if budget else 'optimizer.iterations'}"
            )

    def prepare(self) -> None:
        import fsbench.optimizers.operators.random_walks  # noqa: F401

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        from fsbench.optimizers.operators.random_walks import walk_readings

        n = self.population
        x = uniform_positions(problem, n, rng)
        x, f = survivors(x[:0], np.empty(0), x, problem.evaluate(x), n)
        chaos = self.chaotic_values(problem, rng)
        for tick in problem.schedule(self.iterations, n):
            radius = max(next(chaos), 1e-6) if chaos else self.radius(tick.p)
            readings = walk_readings(tick.t, tick.total, rng.random(2 * x.size)).reshape(2, *x.shape)
            ants = clipped(problem, self.ants(problem, x, f, readings, radius, rng))
            x, f = survivors(x, f, ants, problem.evaluate(ants), n)  # The paper describes replacement pair by pair.

    def radius(self, progress: float) -> float:
        """A walk's width as a share of the box: the paper's 1 / I, with a "1 +" that only the authors' code has."""
        stage = bisect_left(_STAGES, progress)
        return 1 / (1 + 10 ** (stage + 1) * progress) if stage else 1.0

    def ants(
        self, problem: Problem, x: Floats, f: Floats, readings: Floats, radius: float, rng: np.random.Generator
    ) -> Floats:
        """The mean of a walk around the best position and one around another drawn by fitness.

        `x` is sorted, best first. `readings` says where each walk stands between its lowest point and its highest.
        """
        drawn = x[roulette(1 / (f - min(f[0], 0) + 1e-12), len(x), rng)]
        first, second = np.where(rng.random((2, 2, len(x), 1)) < 0.5, radius, -radius)  # A sign per end of each walk
        first, second = first * problem.lower, second * problem.upper
        return (x[0] + drawn + (first + readings * (second - first)).sum(axis=0)) / 2

"""The ant lion optimizer (Mirjalili, Adv. Eng. Softw. 83, 2015), native or chaotic."""

from bisect import bisect_left
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.optimizers.operators.chaotic_schedule import ChaoticSchedule
from fsbench.optimizers.operators.steps import clipped, roulette, survivors, uniform_positions

_STAGES = (0.1, 0.5, 0.75, 0.9, 0.95)  # The shares of the run at which the walks shrink tenfold.
_LONGEST_WALK = 250_000  # The table of a walk's outcomes takes about 700 bytes for each step.


class AntLion(ChaoticSchedule):
    """Each new position is the mean of two random walks, around good positions, that shrink over the run."""

    # The papers let an ant replace the ant lion that it walked around, if it is fitter. The program keeps the best of
    # all ants and ant lions.
    replacement: Literal["program", "printed"] = "program"
    shrinking: Literal["program", "printed"] = "program"  # The papers' ratio I lacks the program's "1 +".

    def ignored(self) -> dict[str, str]:
        return super().ignored() | ({"shrinking": "a chaotic map gives the walks' width"} if self.chaotic_map else {})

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
        chaos = self.chaotic_values(problem.extras, rng)
        for tick in problem.schedule(self.iterations, n):
            radius = self.exploration(next(chaos) if chaos else None, tick)
            readings = walk_readings(tick.t, tick.total, rng.random(2 * x.size)).reshape(2, *x.shape)
            drawn = roulette(1 / (f - min(f[0], 0) + 1e-12), n, rng)
            ants = clipped(problem, self.ants(problem, x, drawn, readings, radius, rng))
            x, f = self.catch(x, f, drawn, ants, problem.evaluate(ants))

    def catch(self, x: Floats, f: Floats, drawn: Ints, ants: Floats, fitness: Floats) -> tuple[Floats, Floats]:
        """The next ant lions, best first. Each ant walked around the one that `drawn` names."""
        if self.replacement == "program":
            return survivors(x, f, ants, fitness, len(x))
        for lion, ant, value in zip(drawn, ants, fitness, strict=True):
            if value < f[lion]:
                x[lion], f[lion] = ant, value
        return survivors(x[:0], f[:0], x, f, len(x))

    def exploration(self, z: float | None, tick: Tick) -> float:
        return self.radius(tick.p) if z is None else max(z, 1e-6)

    def radius(self, progress: float) -> float:
        """A walk's width as a share of the box: the paper's 1 / I."""
        stage = bisect_left(_STAGES, progress)
        return 1 / ((self.shrinking == "program") + 10 ** (stage + 1) * progress) if stage else 1.0

    def ants(
        self, problem: Problem, x: Floats, drawn: Ints, readings: Floats, radius: float, rng: np.random.Generator
    ) -> Floats:
        """The mean of a walk around the best position and one around the one that `drawn` names.

        `x` is sorted, best first. `readings` says where each walk stands between its lowest point and its highest.
        """
        first, second = np.where(rng.random((2, 2, len(x), 1)) < 0.5, radius, -radius)  # A sign per end of each walk
        first, second = first * problem.lower, second * problem.upper
        return (x[0] + x[drawn] + (first + readings * (second - first)).sum(axis=0)) / 2

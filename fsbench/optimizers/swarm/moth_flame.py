"""Moth-flame optimization (Mirjalili, Knowl.-Based Syst. 89, 2015), native or chaotic."""

from typing import Literal

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.optimizers.operators.chaotic_schedule import ChaoticSchedule
from fsbench.optimizers.operators.steps import clipped, spiral, survivors, uniform_positions


class MothFlame(ChaoticSchedule):
    """Each agent spirals around one of the best positions so far (flames), of which ever fewer are used."""

    # The program measures a moth's distance to its flame in each coordinate; Emary and Zawbaa call it Euclidean.
    distance: Literal["program", "printed"] = "program"

    def exploration(self, z: float | None, tick: Tick) -> float:
        return -1 - tick.p if z is None else z - 2

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        flames, f = survivors(x[:0], np.empty(0), x, problem.evaluate(x), self.population)
        chaos = self.chaotic_values(problem.extras, rng)
        for tick in problem.schedule(self.iterations, self.population):
            r = self.exploration(next(chaos) if chaos else None, tick)
            x = clipped(problem, self.move(x, flames, r, tick.p, rng))
            flames, f = survivors(flames, f, x, problem.evaluate(x), self.population)

    def move(self, x: Floats, flames: Floats, r: float, progress: float, rng: np.random.Generator) -> Floats:
        n = len(x)
        active = int(n - progress * (n - 1) + 0.5)  # Halves round up, as in MATLAB. Chaos leaves this schedule alone.
        # The distance is to the flame that the moth circles, as printed; the authors' code measures it to the moth's
        # own flame even when that is out of use.
        circled = flames[np.minimum(np.arange(n), active - 1)]
        if self.distance == "printed":
            x = circled + np.linalg.norm(circled - x, axis=1, keepdims=True)
        return spiral(x, circled, (r - 1) * rng.random(x.shape) + 1)

"""The grey wolf optimizer (Mirjalili, Mirjalili and Lewis, Adv. Eng. Softw. 69, 2014), native or chaotic."""

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.optimizers.operators.chaotic_schedule import ChaoticSchedule
from fsbench.optimizers.operators.steps import Leaders, clipped, uniform_positions


def wolf_move(x: Array, leaders: Array, a: float, rng: np.random.Generator) -> Floats:
    """New positions. The pack explores if a > 1 and closes in otherwise (Emary and Zawbaa once say the reverse)."""
    guides = leaders[:, None]
    spread, reach = 2 * rng.random((2, len(leaders), *x.shape))
    return (guides - a * (spread - 1) * np.abs(reach * guides - x)).sum(axis=0) / len(leaders)


class GreyWolf(ChaoticSchedule):
    """Each agent moves to the mean of three random points, one around each of the three best positions so far."""

    population: int = setting(8, low=3)
    demote: bool = True  # The paper implies that a beaten leader moves down; its program overwrites it.

    def exploration(self, z: float | None, tick: Tick) -> float:
        return 2 * (1 - tick.q if z is None else z)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        leaders = Leaders(x, problem.evaluate(x), 3, demote=self.demote)
        chaos = self.chaotic_values(problem.extras, rng)
        for tick in problem.schedule(self.iterations, self.population):
            a = self.exploration(next(chaos) if chaos else None, tick)
            x = clipped(problem, wolf_move(x, leaders.x, a, rng))
            leaders.update(x, problem.evaluate(x))

"""The grasshopper optimisation algorithm, and its chaotic forms ECGOA and SFECGOA.

Saremi, Mirjalili and Lewis, Adv. Eng. Softw. 105, 2017.
Saxena, Shekhawat and Kumar, Model. Simul. Eng., 2018.
"""

import math
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import clipped, uniform_positions

_LAST_C = 4e-5  # The scale c, which the paper calls the comfort zone, at the end of the run.


class Grasshopper(Optimizer):
    """Agents are placed around the best by their mutual attraction and repulsion, at a shrinking scale."""

    continuous = True
    population: int = setting(10, low=2)
    iterations: int = setting(100, low=1)
    chaotic_map: ChaoticMap | None = None
    # How c falls over the run. Of SFECGOA we know only that this is sinusoidal; the squared cosine is our reading.
    bridging: Literal["linear", "sinusoidal"] = "linear"

    def array_size(self, dim: int) -> int:
        return self.population**2 * dim  # The difference between each pair of agents.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        problem.evaluate(x)
        chaos = self.chaotic_map.stream(rng, problem.extras) if self.chaotic_map else None
        half_width = (problem.upper - problem.lower) / 2
        for tick in problem.schedule(self.iterations, self.population):
            c = self.comfort(tick.p, next(chaos) if chaos else 0.0)
            x = clipped(problem, problem.best + c * c * half_width * self.social_force(x))
            problem.evaluate(x)

    def comfort(self, progress: float, z: float) -> float:
        left = 1 - progress if self.bridging == "linear" else math.cos(math.pi * progress / 2) ** 2
        return _LAST_C + (1 - _LAST_C) * left + z * (0.2 - progress * (0.2 - 1e-10))  # The chaotic term is from memory.

    def social_force(self, x: Floats) -> Floats:
        """A sum of differences between agents: short of clipping, the swarm never leaves the span of its start."""
        towards = x - x[:, None]
        # Over all coordinates; the authors' code takes two at a time.
        distance = np.sqrt(np.einsum("ijk,ijk->ij", towards, towards))
        r = 2 + distance % 2
        return np.einsum("ij,ijk->ik", (0.5 * np.exp(-r / 1.5) - np.exp(-r)) / (distance + 2e-16), towards)

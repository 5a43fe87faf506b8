"""The marine predators algorithm, and with a chaotic map CMPA.

Faramarzi, Heidarinejad, Mirjalili and Gandomi, Expert Syst. Appl. 152, 2020.
Alrasheedi, Alnowibet, Saxena, Sallam and Mohamed, Mathematics 10:1411, 2022.
"""

from typing import Literal

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import accept_better, clipped, levy, step_factor, uniform_positions


class MarinePredators(Optimizer):
    """Normal steps in the first third of the run, Lévy steps around the best in the last, and both in between."""

    continuous = True
    population: int = setting(10, low=2)
    iterations: int = setting(100, low=1)
    chaotic_map: ChaoticMap | None = None
    step: float = setting(0.5, above=0, high=100)  # The papers' P, which scales every step.
    fad: float = setting(0.2, low=0, high=1)  # The chance of a random jump: see `drift`.
    # Three rules that CMPA prints otherwise than MPA's program has them. Its start, U + u(U − L), is outside the box.
    start: Literal["program", "printed"] = "program"
    middle_phase: Literal["program", "printed"] = "program"  # Its eq. 9 steps from the agent, not from the best.
    jump_mask: Literal["program", "printed"] = "program"  # Its eq. 13 moves a coordinate with probability 1 − FAD.

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        y = uniform_positions(problem, self.population, rng)
        if self.start == "printed":
            y += problem.upper - problem.lower
        x, f = y.copy(), np.full(self.population, np.inf)
        chaos = self.chaotic_map.stream(rng, problem.extras) if self.chaotic_map else None
        for tick in problem.schedule(self.iterations, 2 * self.population):
            self.settle(problem, x, f, y)
            # CMPA writes its chaotic value z as a vector but describes one number per iteration, which we draw.
            z = next(chaos) if chaos else None
            self.settle(problem, x, f, self.hunt(x, problem.best, z, tick.q, rng))
            y = self.drift(problem, x, tick.q, rng)

    def settle(self, problem: Problem, x: Floats, f: Floats, moved: Floats) -> None:
        """Store, in place, each move that is no worse."""
        y = clipped(problem, moved)
        accept_better(x, f, y, problem.evaluate(y), ties=True)

    def hunt(self, x: Floats, best: Floats, z: float | None, progress: float, rng: np.random.Generator) -> Floats:
        if progress < 1 / 3:
            return self.as_prey(x, best, rng.standard_normal(x.shape), rng.random(x.shape))
        if progress >= 2 / 3:  # MPA's program also comes here at exactly 1/3.
            return self.as_predator(x, best, 0.05 * levy(x.shape, rng), progress)
        prey, rest = x[: len(x) // 2], x[len(x) // 2 :]
        share = rng.random(prey.shape) if z is None else z  # The only change that CMPA makes.
        first = self.as_prey(prey, best, 0.05 * levy(prey.shape, rng), share)
        second = self.as_predator(rest, best, rng.standard_normal(rest.shape), progress)
        return np.concatenate([first, second if self.middle_phase == "program" else second - best + rest])

    def as_prey(self, x: Floats, best: Floats, noise: Floats, share: Floats | float) -> Floats:
        return x + self.step * share * noise * (best - noise * x)

    def as_predator(self, x: Floats, best: Floats, noise: Floats, progress: float) -> Floats:
        return best + self.step * step_factor(progress) * noise * (noise * best - x)

    def drift(self, problem: Problem, x: Floats, progress: float, rng: np.random.Generator) -> Floats:
        """The effect of fish aggregating devices. One draw picks the rule for the whole swarm."""
        n = len(x)
        if rng.random() < self.fad:
            jump, rare = step_factor(progress) * uniform_positions(problem, n, rng), rng.random(x.shape) < self.fad
            return x + jump * (rare if self.jump_mask == "program" else ~rare)
        u = rng.random()
        return x + (self.fad * (1 - u) + u) * (x[rng.permutation(n)] - x[rng.permutation(n)])

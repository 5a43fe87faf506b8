"""Dwarf mongoose optimization, and with a chaotic map CDMO.

Agushaka, Ezugwu and Abualigah, Comput. Methods Appl. Mech. Eng. 391, 2022.
Abdelrazek, Abd Elaziz and El-Baz, Sci. Rep. 14:701, 2024.
"""

import math
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import accept_better, clipped, others, roulette, step_factor, uniform_positions


class DwarfMongoose(Optimizer):
    """Agents try steps relative to a partner, good agents more often, and then a move scaled by their last change."""

    continuous = True
    population: int = setting(20, low=2)  # Of these, `babysitters` hold no position and are never scored.
    iterations: int = setting(100, low=1)
    chaotic_map: ChaoticMap | None = None
    babysitters: int = setting(3, low=0)
    peep: float = setting(2.0, above=0, high=100)  # The width of a step's random factor.
    # What becomes of the last move of an iteration, the paper's "sleeping mound". DMO's code discards it, which would
    # leave CDMO's map without effect.
    mound: Literal["greedy", "discard"] = "greedy"
    # Three rules that CDMO prints otherwise than DMO's program has them. Its eq. 3, f / Σf, favours the worst agents.
    alpha_choice: Literal["program", "printed"] = "program"
    foraging: Literal["program", "printed"] = "program"  # Its eq. 4, x + φ·peep, has no partner.
    mound_vector: Literal["program", "printed"] = "program"  # Its M cancels to the sum of all agents' changes.

    def check(self) -> None:
        if self.population < self.babysitters + 2:
            raise InputError(
                f"optimizer.population must be at least optimizer.babysitters + 2 = {self.babysitters + 2}, "
                f"not {self.population}"
            )

    def ignored(self) -> dict[str, str]:
        return dict.fromkeys(["chaotic_map", "mound_vector"] * (self.mound == "discard"), "the mound move is discarded")

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        m = self.population - self.babysitters
        x = uniform_positions(problem, m, rng)
        f = problem.evaluate(x)
        failures = [0] * m
        chaos = self.chaotic_map.stream(rng, problem.extras) if self.chaotic_map else None
        last_mean = math.inf
        for tick in problem.schedule(self.iterations, (3 if self.mound == "greedy" else 2) * m):
            self.forage(problem, x, f, failures, roulette(self.alpha_weights(f), m, rng), rng)
            gains = self.forage(problem, x, f, failures, np.arange(m), rng)
            self.exchange(problem, x, f, failures, rng)
            if self.mound == "greedy":
                rho = np.fromiter(chaos, float, m) if chaos else rng.random(m)  # The only change that CDMO makes.
                mean = sum(gains) / m
                y = clipped(problem, self.mound_move(x, np.array(gains), rho, mean > last_mean, tick.p, rng))
                accept_better(x, f, y, problem.evaluate(y), ties=True)
                last_mean = mean

    def alpha_weights(self, f: Floats) -> Floats:
        if self.alpha_choice == "printed":
            return np.abs(f) + 1e-12  # Should every fitness be 0, all agents have the same chance.
        return np.exp(-f / (np.abs(f).mean() or 1.0))

    def phi(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        return self.peep * (rng.random(shape) - 0.5)

    def forage(
        self, problem: Problem, x: Floats, f: Floats, failures: list[int], agents: Ints, rng: np.random.Generator
    ) -> list[float]:
        """A trial on each of `agents` in turn, in place. Returns each trial's relative change of fitness."""
        partners, steps = others(agents, len(x), rng), self.phi((len(agents), problem.dim), rng)
        changes = []
        for i, r, phi in zip(agents.tolist(), partners.tolist(), steps, strict=True):
            own, old = x[i], f.item(i)
            y = clipped(problem, own + phi * (own - x[r] if self.foraging == "program" else 2))  # φ is ±peep / 2.
            new = problem.evaluate_one(y)
            changes.append((new - old) / (max(abs(new), abs(old)) or 1.0))
            if new <= old:
                x[i], f[i] = y, new  # Success does not clear the count of failures.
            else:
                failures[i] += 1
        return changes

    def exchange(self, problem: Problem, x: Floats, f: Floats, failures: list[int], rng: np.random.Generator) -> None:
        """Redraw, in place, those of the first `babysitters` agents that have failed too often."""
        limit = round(0.6 * problem.dim * self.babysitters)
        for i, count in enumerate(failures[: self.babysitters]):
            if count >= limit:
                x[i], failures[i] = uniform_positions(problem, 1, rng)[0], 0
                f[i] = problem.evaluate_one(x[i])

    def mound_move(
        self, x: Floats, gains: Floats, rho: Floats, rose: bool, progress: float, rng: np.random.Generator
    ) -> Floats:
        mound = gains[:, None] if self.mound_vector == "program" else gains.sum()
        # The step factor falls over the run, as in the paper's formula; DMO's program keeps it constant.
        step = step_factor(progress) * self.phi(x.shape, rng) * rho[:, None] * (x - mound)
        return x - step if rose else x + step

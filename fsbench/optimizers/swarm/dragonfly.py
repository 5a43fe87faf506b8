"""Binary dragonflies: CBDA and its ablations, IBDA and BDA, as settings of one rule.

Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection". Equation numbers are
that paper's.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np

from fsbench.arrays import Bools, Floats
from fsbench.evaluation.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import coin_bits, roulette
from fsbench.optimizers.transfer import Transfer
from fsbench.settings import setting


class Dragonfly(Optimizer):
    """A step is drawn to the best subset (food) and shaped by the worst (enemy) and the swarm, which τ weights."""

    population: int = setting(24, low=2)
    iterations: int = setting(100, low=1)
    transfer: Transfer
    chaotic_map: ChaoticMap | None = None
    # Without a map, τ falls from 0.1 to 0 at this share of the run.
    fade: float = setting(0.5, above=0, high=1)
    psi: float = setting(0.6, low=0, high=2)  # The inertia of a step at the start of the run.
    # Eq. 10 prints 2uτ. Only the original dragonfly's 2u reproduces the paper's ablation V2 and its BDA.
    food_weight: Literal["2u", "2u_tau"] = "2u"
    enemy_weight: Literal["tau", "rising"] = "tau"
    # Eq. 1 as printed draws agents together; in Mirjalili's program they repel.
    separation: Literal["printed", "repelling"] = "printed"
    first_step: Literal["zero", "bits"] = "zero"
    epd: bool = True  # Evolutionary population dynamics: see `rebuild`.
    ranking: Literal["exponential", "linear"] = "exponential"
    c: float = setting(0.9, above=0, high=1)  # Eq. 13 gives no value.
    crossover_growth: float = setting(0.0, low=0, high=0.5)

    def ignored(self) -> dict[str, str]:
        reasons = {}
        if self.chaotic_map:
            reasons["fade"] = "a chaotic map gives τ"
        if self.ranking == "linear":
            reasons["c"] = "the ranking is linear"
        if not self.epd:
            reasons |= dict.fromkeys(["ranking", "c", "crossover_growth"], "epd is off")
        return reasons

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, self.population, rng)
        step = coin_bits(problem, self.population, rng) * 1.0 if self.first_step == "bits" else np.zeros(x.shape)
        enemy, worst = x[0], -math.inf
        chaos = self.chaos(problem, rng)
        for tick in problem.schedule(self.iterations, self.population):
            fitness = problem.evaluate(x)
            order = fitness.argsort(kind="stable")
            x, step = x[order], step[order]
            if fitness[order[-1]] > worst:
                enemy, worst = x[-1].copy(), fitness[order[-1]]
            if self.epd:
                self.rebuild(x, tick.p, rng)
            tau = next(chaos) if chaos else max(0.0, 0.1 * (1 - tick.p / self.fade))
            # The paper refreshes food and enemy after each agent but never scores the move, so all move at once.
            step = self.next_step(x, step, problem.best, enemy, tau, tick.p, rng)
            x = self.transfer.apply(x, step, rng, tick.p)  # eq. 17, 18

    def chaos(self, problem: Problem, rng: np.random.Generator) -> Iterator[float] | None:
        """τ for each iteration (eq. 11), without the map's start.

        A map that sticks at one value is not restarted, because the paper's results depend on that.
        """
        if self.chaotic_map is None:
            return None
        return islice(self.chaotic_map.stream(rng, problem.extras, restart=False), 1, None)

    def rebuild(self, x: Bools, progress: float, rng: np.random.Generator) -> None:
        """Evolutionary population dynamics, in place: cross the worse half of sorted `x` with mutated guides."""
        half = len(x) // 2
        worse, ranks = x[-half:], np.arange(half)
        # Eq. 13 read literally favours the worst guide; we rank the best first.
        weights = self.c**ranks if self.ranking == "exponential" else (half - ranks) * 1.0
        guides = x[roulette(weights, half, rng)]
        eta = 0.8 - 0.79 / (1 + math.exp(5 - 10 * progress))  # eq. 14
        mutants = guides ^ (rng.random(worse.shape) < eta)  # eq. 15
        worse ^= (worse ^ mutants) & (rng.random(worse.shape) < 0.5 + self.crossover_growth * progress)  # eq. 16

    def next_step(
        self,
        bits: Bools,
        step: Floats,
        food: Bools,
        enemy: Bools,
        tau: float,
        progress: float,
        rng: np.random.Generator,
    ) -> Floats:
        x, n = bits.astype(float), len(bits)
        s, a, c, phi = 2 * rng.random((4, n, 1))  # eq. 10, before τ
        if self.food_weight == "2u_tau":
            phi = phi * tau
        moved = (self.psi - 0.5 * progress) * step + phi * (food - x)  # eq. 4, 6, 12
        if tau:
            pull = x.sum(axis=0) - n * x  # Σ (x_j − x), which gives eq. 1 and 3
            alignment = (step.sum(axis=0) - step) / (n - 1)  # eq. 2
            moved += tau * (((s if self.separation == "printed" else -s) + c / (n - 1)) * pull + a * alignment)
        if e := tau if self.enemy_weight == "tau" else 0.1 * progress:
            moved += e * (enemy + x)  # eq. 5
        return moved.clip(-6, 6, out=moved)  # The paper gives no limit.

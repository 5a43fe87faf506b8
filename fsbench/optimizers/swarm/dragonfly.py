"""Binary dragonflies: CBDA and its ablations, IBDA and BDA, as settings of one rule.

Liu et al., "CBDA: Chaos-based binary dragonfly algorithm for evolutionary feature selection". Equation numbers are
that paper's.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.chaos import ChaoticMap
from fsbench.optimizers.operators.steps import coin_bits, roulette
from fsbench.optimizers.transfer import Transfer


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
    # Eq. 13 as printed favours the worst guide, since agents are sorted best first; "exponential" reverses it.
    ranking: Literal["exponential", "linear", "printed"] = "exponential"
    c: float = setting(0.9, above=0, high=1)  # Eq. 13 gives no value.
    crossover_growth: float = setting(0.0, low=0, high=0.5)
    step_limit: float | None = setting(6.0, above=0)  # The paper gives none; this is that of Mirjalili's program.
    # Algorithm 1 refreshes food and enemy after each agent's move, but has no line that scores the move.
    # "in_turn" scores it, which doubles the evaluations.
    moves: Literal["together", "in_turn"] = "together"
    # Algorithm 1 draws the weights of eq. 10 for each agent, Mirjalili's program once in an iteration.
    weights: Literal["per_agent", "shared"] = "per_agent"
    # The paper does not say whether food and enemy are the extremes of the whole run or of the present swarm.
    memory: bool = True

    def ignored(self) -> dict[str, str]:
        reasons = {}
        if self.chaotic_map:
            reasons["fade"] = "a chaotic map gives τ"
        if self.ranking == "linear":
            reasons["c"] = "the ranking is linear"
        if self.moves == "in_turn":
            reasons["weights"] = "agents that move in turn draw their own"
        if not self.epd:
            reasons |= dict.fromkeys(["ranking", "c", "crossover_growth"], "epd is off")
        return reasons

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, self.population, rng)
        step = coin_bits(problem, self.population, rng) * 1.0 if self.first_step == "bits" else np.zeros(x.shape)
        enemy, worst = x[0], -math.inf
        chaos = self.chaos(problem, rng)
        for tick in problem.schedule(self.iterations, self.population * (2 if self.moves == "in_turn" else 1)):
            fitness = problem.evaluate(x)
            order = fitness.argsort(kind="stable")
            x, step = x[order], step[order]
            food, best = (problem.best, problem.best_fitness) if self.memory else (x[0].copy(), fitness[order[0]])
            if fitness[order[-1]] > worst or not self.memory:
                enemy, worst = x[-1].copy(), fitness[order[-1]]
            if self.epd:
                self.rebuild(x, tick.p, rng)
            tau = next(chaos) if chaos else max(0.0, 0.1 * (1 - tick.p / self.fade))
            if self.moves == "together":
                step = self.next_step(x, step, food, enemy, tau, tick.p, rng)
                x = self.transfer.apply(x, step, rng, tick.p)  # eq. 17, 18
                continue
            for i in range(len(x)):
                step[i] = self.next_step(x, step, food, enemy, tau, tick.p, rng)[i]
                x[i] = self.transfer.apply(x[i], step[i], rng, tick.p)
                if (new := problem.evaluate_one(x[i])) < best:
                    food, best = x[i].copy(), new
                elif new > worst:
                    enemy, worst = x[i].copy(), new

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
        weights = (half - ranks) * 1.0 if self.ranking == "linear" else self.c**ranks
        guides = x[roulette(weights[::-1] if self.ranking == "printed" else weights, half, rng)]
        eta = 0.8 - 0.79 / (1 + math.exp(5 - 10 * progress))  # eq. 15
        mutants = guides ^ (rng.random(worse.shape) < eta)  # eq. 14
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
        s, a, c, phi = 2 * rng.random((4, n if self.weights == "per_agent" else 1, 1))  # eq. 10, before τ
        if self.food_weight == "2u_tau":
            phi = phi * tau
        moved = (self.psi - 0.5 * progress) * step + phi * (food - x)  # eq. 4, 6, 12
        if tau:
            pull = x.sum(axis=0) - n * x  # Σ (x_j − x), which gives eq. 1 and 3
            alignment = (step.sum(axis=0) - step) / (n - 1)  # eq. 2
            moved += tau * (((s if self.separation == "printed" else -s) + c / (n - 1)) * pull + a * alignment)
        if e := tau if self.enemy_weight == "tau" else 0.1 * progress:
            moved += e * (enemy + x)  # eq. 5
        return moved.clip(-self.step_limit, self.step_limit, out=moved) if self.step_limit else moved

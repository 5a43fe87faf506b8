"""Beluga whale optimization on bit strings.

Zhong, Li and Meng, "Beluga whale optimization: a novel nature-inspired metaheuristic algorithm", Knowl.-Based Syst.
251, 2022.
"""

import math

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import accept_better, coin_bits, levy, others
from fsbench.optimizers.transfer import Transfer


class Beluga(Optimizer):
    """Each agent explores (swim) or nears the best (prey), and a few are also displaced (fall). Only gains are kept."""

    population: int = setting(24, low=2)
    iterations: int = setting(100, low=1)
    transfer: Transfer

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        n = self.population
        everyone = np.arange(n)
        bits = coin_bits(problem, n, rng)
        f = problem.evaluate(bits)
        for tick in problem.schedule(self.iterations, round(1.1 * n)):
            balance = rng.random(n) * (1 - tick.p / 2)
            # Partners are read at the start of a pass, so that it is scored as one batch.
            x = bits.astype(float)
            partners = x[others(everyone, n, rng)]
            y = np.where(
                balance[:, None] > 0.5, self.swim(x, partners, rng), self.prey(x, partners, problem.best, tick.p, rng)
            )
            self.try_moves(problem, bits, f, y, tick.p, rng)
            risk = 0.1 - 0.05 * tick.p
            if len(falling := np.flatnonzero(balance <= risk)):
                fallen, their_f = bits[falling], f[falling]
                y = self.fall(fallen, bits[others(falling, n, rng)], risk, tick.p, rng)
                self.try_moves(problem, fallen, their_f, y, tick.p, rng)
                bits[falling], f[falling] = fallen, their_f

    def try_moves(
        self, problem: Problem, bits: Bools, f: Floats, y: Floats, progress: float, rng: np.random.Generator
    ) -> None:
        # The CBDA paper names only the transfer function. We apply it to the unclipped move.
        candidates = self.transfer.apply(bits, y - bits, rng, progress)
        accept_better(bits, f, candidates, problem.evaluate(candidates))

    def swim(self, x: Floats, partners: Floats, rng: np.random.Generator) -> Floats:
        """Every coordinate moves, as in the paper; the authors' program moves fewer when d is odd or small."""
        order, rows = rng.random(x.shape).argsort(axis=1), np.arange(len(x))[:, None]
        u1, u2 = rng.random((2, len(x), 1))
        h = np.where(np.arange(x.shape[1]) % 2, np.cos(math.tau * u2), np.sin(math.tau * u2))
        shuffled = x[rows, order]
        return shuffled + (partners[rows, order[:, :1]] - shuffled) * (1 + u1) * h

    def prey(self, x: Floats, partners: Floats, best: Bools, progress: float, rng: np.random.Generator) -> Floats:
        u1, u2 = rng.random((2, len(x), 1))
        return u1 * best - u2 * x + 2 * u2 * (1 - progress) * 0.05 * levy(x.shape, rng) * (partners - x)

    def fall(self, x: Bools, partners: Bools, risk: float, progress: float, rng: np.random.Generator) -> Floats:
        u1, u2, u3 = rng.random((3, len(x), 1))
        return u1 * x - u2 * partners + u3 * math.exp(-2 * self.population * risk * progress)

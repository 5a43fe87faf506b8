"""SCAOA: the Archimedes optimization algorithm with sine and cosine steps, reconstructed from its abstract.

Neggaz, Neggaz and Fizazi, Neural Comput. Appl. 35, 2023.
Hashim, Hussain, Houssein, Mabrouk and Al-Atabany, Appl. Intell. 51, 2021.
"""

import math

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import accept_better, clipped, others, uniform_positions
from fsbench.optimizers.swarm.sine_cosine import sine_or_cosine


class SineCosineArchimedes(Optimizer):
    """Agents move by an acceleration of their own: at first relative to each other, later around the best."""

    continuous = True
    population: int = setting(30, low=2)
    iterations: int = setting(1000, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        n = self.population
        x = uniform_positions(problem, n, rng)
        # Density, volume and acceleration. The first two are divisors, so they lie in (0, 1].
        bodies = np.stack([*(1 - rng.random((2, *x.shape))), uniform_positions(problem, n, rng)])
        f = problem.evaluate(x)
        best_body = bodies[:, f.argmin(), None].copy()
        for tick in problem.schedule(self.iterations, n):
            self.accelerate(bodies, best_body, tick.p, rng)
            y = clipped(problem, self.move(x, problem.best, bodies[2], tick.p, rng))
            record, fy = problem.best_fitness, problem.evaluate(y)
            accept_better(x, f, y, fy)
            if problem.best_fitness < record:
                best_body = bodies[:, fy.argmin(), None].copy()

    def accelerate(self, bodies: Floats, best_body: Floats, progress: float, rng: np.random.Generator) -> None:
        """Update `bodies` in place."""
        n = bodies.shape[1]
        bodies[:2] += rng.random() * (best_body[:2] - bodies[:2])
        density, volume, acceleration = (
            bodies[:, rng.integers(n, size=n)] if math.exp(progress - 1) < 0.45 else best_body
        )
        raw = (density + volume * acceleration) / ((1 - rng.random((n, 1))) * bodies[0] * bodies[1])
        raw -= raw.min()
        bodies[2] = 0.1 + 0.9 * raw / (raw.max() or 1.0)

    def move(self, x: Floats, best: Floats, acceleration: Floats, progress: float, rng: np.random.Generator) -> Floats:
        n, dim = x.shape
        transfer = math.exp(progress - 1)
        step = (math.exp(1 - progress) - progress) * rng.random(x.shape) * acceleration
        if transfer < 0.4:
            partners = others(np.broadcast_to(np.arange(n)[:, None], x.shape), n, rng)
            return x + 2 * step * (x[partners, np.arange(dim)] - x)
        # The base method has a random sign where we put the sine or cosine. We recall the 2 from its CEC settings.
        return best + 6 * step * sine_or_cosine(x.shape, rng) * (min(1.0, 2 * transfer) * best - x)

"""Particle swarms: real, binary, and crossed with the salp swarm.

Kennedy and Eberhart, ICNN 1995 and IEEE SMC 1997. SSAPSO: Ibrahim, Ewees, Oliva, Abd Elaziz and Lu, J. Ambient Intell.
Humaniz. Comput. 10, 2019.
"""

import math
from dataclasses import dataclass

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.niching import Agents, Niche, Niching
from fsbench.optimizers.operators.steps import accept_better, clipped, uniform_positions
from fsbench.optimizers.transfer import Transfer


class ParticleRule(Optimizer):
    """A velocity that keeps its `inertia` and is drawn to the agent's own best (`c1`) and to the swarm's (`c2`)."""

    inertia: float = setting(0.9, low=0, high=2)
    c1: float = setting(2.0, low=0, high=10)
    c2: float = setting(2.0, low=0, high=10)

    def accelerate(
        self, x: Floats, velocity: Floats, own_best: Array, leader: Array, limit: float, rng: np.random.Generator
    ) -> Floats:
        u1, u2 = rng.random((2, *x.shape))
        velocity = self.inertia * velocity + self.c1 * u1 * (own_best - x) + self.c2 * u2 * (leader - x)
        return velocity.clip(-limit, limit)


class ParticleSwarm(ParticleRule):
    continuous = True
    population: int = setting(20, low=1)
    iterations: int = setting(100, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        f = problem.evaluate(x)
        velocity, own_best, own_f = np.zeros_like(x), x.copy(), f.copy()
        for tick in problem.schedule(self.iterations, self.population):
            x, velocity = self.move(problem, x, f, velocity, own_best, tick.p, rng)
            x = clipped(problem, x)
            f = problem.evaluate(x)
            accept_better(own_best, own_f, x, f)

    def move(
        self,
        problem: Problem,
        x: Floats,
        f: Floats,
        v: Floats,
        own_best: Floats,
        progress: float,
        rng: np.random.Generator,
    ) -> tuple[Floats, Floats]:
        """New positions, not yet clipped, and new velocities."""
        v = self.accelerate(x, v, own_best, problem.best, (problem.upper - problem.lower) / 2, rng)
        return x + v, v


class SalpParticleSwarm(ParticleSwarm):
    """The worse particles move as salps instead: around the best position, or halfway to the agent before them."""

    def move(
        self,
        problem: Problem,
        x: Floats,
        f: Floats,
        v: Floats,
        own_best: Floats,
        progress: float,
        rng: np.random.Generator,
    ) -> tuple[Floats, Floats]:
        y, faster = super().move(problem, x, f, v, own_best, progress, rng)
        # As we recall it the test is f / Σf > 0.5, which would almost never choose the salp move.
        salps = np.flatnonzero(f > (f.min() + f.max()) / 2)
        leaders, followers = salps[salps < len(x) // 2], salps[salps >= len(x) // 2]
        reach = 2 * math.exp(-16 * progress * progress) * uniform_positions(problem, len(leaders), rng)
        y[leaders] = problem.best + np.where(rng.random(reach.shape) < 0.5, reach, -reach)
        for i in followers:
            y[i] = (x[i] + y[i - 1]) / 2
        faster[salps] = v[salps]  # A salp keeps its velocity for its next turn as a particle.
        return y, faster


@dataclass
class Particles(Agents):
    velocity: Floats
    own_best: Bools
    own_f: Floats


class BinarySwarm(Niching, ParticleRule):
    """A particle swarm whose velocities become bits through a transfer function."""

    transfer: Transfer
    speed_limit: float = setting(6.0, above=0)

    def make_agents(self, x: Bools, f: Floats) -> Particles:
        return Particles(x, f, np.zeros(x.shape), x.copy(), f.copy())

    def step(
        self, problem: SubsetProblem, agents: Particles, niche: Niche, tick: Tick, rng: np.random.Generator
    ) -> None:
        # Done first, so that it also takes in what an agent found before it joined the niche.
        accept_better(agents.own_best, agents.own_f, agents.x, agents.f)
        members = niche.members
        x = agents.x[members]
        agents.velocity[members] = velocity = self.accelerate(
            x * 1.0, agents.velocity[members], agents.own_best[members], niche.leader, self.speed_limit, rng
        )
        y = self.transfer.apply(x, velocity, rng, tick.p)
        agents.f[members] = problem.evaluate(y)
        agents.x[members] = y

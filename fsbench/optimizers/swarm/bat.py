"""The bat algorithm on bit strings, as the NBBA paper uses it.

Yang, "A new metaheuristic bat-inspired algorithm", NICSO 2010. The NBBA paper never says how a velocity or a walk
becomes bits: the transfer function and `bits.walk` are our choice.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Tick
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.operators.bits import walk
from fsbench.optimizers.operators.niching import Agents, Niche, Niching
from fsbench.optimizers.transfer import Transfer


@dataclass
class Bats(Agents):
    velocity: Floats
    loudness: Floats
    pulse_rate: Floats


class Bat(Niching):
    """A bat flips bits by its velocity, or tries a subset near the best. Its loudness is its chance to accept one."""

    transfer: Transfer
    loudness: float = setting(0.9, above=0, high=1)
    pulse_rate: float = setting(0.3, low=0, high=1)
    max_frequency: float = setting(2.0, low=0, high=100)
    # The decay of loudness, the growth of the pulse rate, and the largest velocity. The paper gives none of them.
    alpha: float = setting(0.9, above=0, high=1)
    gamma: float = setting(0.9, above=0)
    speed_limit: float = setting(6.0, above=0)
    # Three rules that the NBBA paper's Algorithm 1 prints otherwise than Yang's program has them.
    acceptance: Literal["program", "printed"] = "program"  # Line 12 accepts only a move that beats the best of all.
    # Line 14 raises the pulse rate. Yang's formula climbs from 0 to `pulse_rate`; "printed" climbs from there to 1.
    pulse: Literal["program", "printed"] = "program"
    second_walk: bool = False  # Line 11 ends every move with a random walk.

    def make_agents(self, x: Bools, f: Floats) -> Bats:
        return Bats(x, f, np.zeros(x.shape), np.full(len(x), self.loudness), np.full(len(x), self.pulse_rate))

    def step(self, problem: SubsetProblem, agents: Bats, niche: Niche, tick: Tick, rng: np.random.Generator) -> None:
        """Bats move in turn. Their moves are drawn together, and drawn again for the rest when the leader changes."""
        waiting = niche.members
        mean_loudness = agents.loudness[waiting].mean()
        while len(waiting):
            velocity, moves = self.propose(agents, waiting, niche.leader, mean_loudness, tick.p, rng)
            heard = rng.random(len(waiting)) < agents.loudness[waiting]
            done = 0
            for i, y, loud in zip(waiting.tolist(), moves, heard.tolist(), strict=True):
                fy = problem.evaluate_one(y)
                done += 1
                if loud and (fy <= agents.f[i] if self.acceptance == "program" else fy < niche.fitness):
                    agents.x[i], agents.f[i] = y, fy
                    agents.loudness[i] *= self.alpha
                    agents.pulse_rate[i] = self.pulse_at(tick.t)
                if fy < niche.fitness:
                    niche.leader, niche.fitness = y, fy
                    break
            agents.velocity[waiting[:done]] = velocity[:done]
            waiting = waiting[done:]

    def pulse_at(self, iteration: int) -> float:
        low, high = (0.0, self.pulse_rate) if self.pulse == "program" else (self.pulse_rate, 1.0)
        return low + (high - low) * (1 - math.exp(-self.gamma * iteration))

    def propose(
        self, bats: Bats, members: Ints, leader: Bools, mean_loudness: float, progress: float, rng: np.random.Generator
    ) -> tuple[Floats, Bools]:
        x = bats.x[members]
        frequency = self.max_frequency * rng.random((len(x), 1))
        # The velocity points away from the leader, as printed. Under the flip rule only its size counts.
        velocity = (bats.velocity[members] + frequency * (x * 1.0 - leader)).clip(-self.speed_limit, self.speed_limit)
        moves = self.transfer.apply(x, velocity, rng, progress)
        local = np.flatnonzero(rng.random(len(x)) > bats.pulse_rate[members])
        moves[local] = walk(leader[None].repeat(len(local), axis=0), mean_loudness, rng)
        return velocity, walk(moves, mean_loudness, rng) if self.second_walk else moves

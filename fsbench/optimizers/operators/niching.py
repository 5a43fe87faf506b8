"""Niching: a population splits into groups that each refine a subset of their own.

Agents roam in a main group until they stagnate and start a niche, or wander into one. This is the scheme of NBBA,
after the NichePSO of Brits, Engelbrecht and van den Bergh (2002).

Saleem, Zafar and Sabzwari, "Enhanced feature subset selection using niche based bat algorithm", Computation 7:49,
2019.
"""

from collections import deque
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Tick
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.bits import hamming, walk
from fsbench.optimizers.operators.steps import accept_better, coin_bits


@dataclass
class Agents:
    """A population: one row of `x` for each agent, and its fitness in `f`."""

    x: Bools
    f: Floats


@dataclass(eq=False)
class Niche:
    """Some agents, their best subset so far, and the greatest distance from it to any of them."""

    members: Ints
    leader: Bools
    fitness: float
    radius: int = 0

    @classmethod
    def of(cls, members: Ints, agents: Agents) -> "Niche":
        niche = cls(members, agents.x[members[0]].copy(), agents.f[members[0]])
        niche.refresh(agents)
        return niche

    def refresh(self, agents: Agents) -> None:
        best = self.members[agents.f[self.members].argmin()]
        if agents.f[best] < self.fitness:
            self.leader, self.fitness = agents.x[best].copy(), agents.f[best]
        self.radius = hamming(agents.x[self.members], self.leader).max()  # The paper's formula omits the maximum.

    def admit(self, newcomers: Ints, agents: Agents) -> None:
        self.members = np.union1d(self.members, newcomers)
        self.refresh(agents)


class Niching(Optimizer):
    """A method whose `step` moves one group: the whole population or, with `niches`, each niche in turn."""

    population: int = setting(30, low=2)
    iterations: int = setting(100, low=1)
    niches: bool = False
    patience: int = setting(5, low=1, high=1000)  # An agent that has not gained for so many iterations starts a niche.
    tolerance: float = setting(1e-4, above=0)  # The least change that counts as a gain. The paper gives none.
    roaming: float = setting(0.9, low=0)  # The size of the main group's random steps: see `bits.walk`.

    def ignored(self) -> dict[str, str]:
        return {} if self.niches else dict.fromkeys(["patience", "tolerance", "roaming"], "niches is off")

    def array_size(self, dim: int) -> int:
        # There may be a niche for every two agents, and each has its distance to the agents outside all niches.
        return self.population * max(dim, self.population // 2 if self.niches else 0)

    def make_agents(self, x: Bools, f: Floats) -> Agents:
        """The first population, with whatever else `step` keeps for each agent."""
        return Agents(x, f)

    def step(self, problem: SubsetProblem, agents: Any, niche: Niche, tick: Tick, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if self.niches:
            problem.extras |= {"niche_leaders": [], "niche_counts": []}
        x = coin_bits(problem, self.population, rng)
        agents = self.make_agents(x, problem.evaluate(x))
        if self.niches:
            self.search_niches(problem, agents, rng)
            return
        everyone = Niche.of(np.arange(self.population), agents)
        for tick in problem.schedule(self.iterations, self.population):
            self.step(problem, agents, everyone, tick, rng)
            everyone.refresh(agents)

    def search_niches(self, problem: SubsetProblem, agents: Agents, rng: np.random.Generator) -> None:
        # We read the paper's "one initial niche equal to the main group" as no niches yet.
        main = np.arange(self.population)
        niches: list[Niche] = []
        history = deque([agents.f.copy()], maxlen=self.patience + 1)
        try:
            for tick in problem.schedule(self.iterations, self.population):
                if len(main):
                    self.roam(problem, agents, main, rng)
                for niche in niches:
                    self.step(problem, agents, niche, tick, rng)
                    niche.refresh(agents)
                merge(niches, agents)
                main = absorb(niches, agents, main)
                history.append(agents.f.copy())
                if len(history) > self.patience:
                    main = start_niches(niches, agents, main, agents.f > history[0] - self.tolerance)
                problem.extras["niche_counts"].append(len(niches))
        finally:
            problem.extras["niche_leaders"] = [
                {"columns": np.flatnonzero(niche.leader).tolist(), "fitness": score.fitness, "error": score.error}
                for niche in sorted(niches, key=lambda niche: niche.fitness)
                if (score := problem.score_of(niche.leader))
            ]

    def roam(self, problem: SubsetProblem, agents: Agents, main: Ints, rng: np.random.Generator) -> None:
        """A random step for each agent in no niche. We keep only gains, since otherwise none would stagnate."""
        x, f = agents.x[main], agents.f[main]
        y = walk(x, self.roaming, rng)
        accept_better(x, f, y, problem.evaluate(y))
        agents.x[main], agents.f[main] = x, f


def merge(niches: list[Niche], agents: Agents) -> None:
    """In place, unite niches that overlap or share a leader, under the better leader. Ties go to the earlier niche."""
    while pair := next((pair for pair in combinations(niches, 2) if _overlap(*pair)), None):
        kept, gone = sorted(pair, key=lambda niche: niche.fitness)
        niches.remove(gone)
        kept.admit(gone.members, agents)


def _overlap(a: Niche, b: Niche) -> bool:
    return int(hamming(a.leader, b.leader)) < max(a.radius + b.radius, 1)


def absorb(niches: list[Niche], agents: Agents, main: Ints) -> Ints:
    """Each of `main` that lies inside a niche joins the nearest such. Returns the rest."""
    if not niches or not len(main):
        return main
    distance = np.array([hamming(agents.x[main], niche.leader) for niche in niches])
    inside = distance < [[niche.radius] for niche in niches]
    joins, nearest = inside.any(axis=0), np.where(inside, distance, np.inf).argmin(axis=0)
    for k in np.unique(nearest[joins]):
        niches[k].admit(main[joins & (nearest == k)], agents)
    return main[~joins]


def start_niches(niches: list[Niche], agents: Agents, main: Ints, stagnant: Bools) -> Ints:
    """Each stagnant agent of `main` starts a niche with its nearest fellow, if it has one. Returns the rest."""
    for founder in main[stagnant[main]]:
        if founder in main and len(main) > 1:
            rest = main[main != founder]
            partner = rest[hamming(agents.x[rest], agents.x[founder]).argmin()]
            niches.append(Niche.of(np.sort([founder, partner]), agents))
            main = rest[rest != partner]
    return main

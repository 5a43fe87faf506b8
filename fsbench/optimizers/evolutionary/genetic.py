"""Genetic algorithms (Holland, Adaptation in Natural and Artificial Systems, 1975), in the two forms compared here."""

import math

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.operators.bits import Breeding, couples_for, tournament
from fsbench.optimizers.operators.niching import Agents, Niche, Niching
from fsbench.optimizers.operators.steps import coin_bits, quality, roulette, survivors


class RouletteGenetic(Breeding):
    """Parents are drawn by roulette, and the best of parents and children survive."""

    population: int = setting(20, low=2)
    iterations: int = setting(100, low=1)
    mutation: float | None = setting(0.01, low=0, high=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, self.population, rng)
        f = problem.evaluate(x)
        for _ in problem.schedule(self.iterations, self.population):
            x, f = self.generation(problem, x, f, rng)

    def generation(self, problem: Problem, x: Bools, f: Floats, rng: np.random.Generator) -> tuple[Bools, Floats]:
        n = len(x)
        children = self.breed(x, roulette(quality(f), couples_for(n), rng), n, rng)
        return survivors(x, f, children, problem.evaluate(children), n)


class TournamentGenetic(Niching, Breeding):
    """The NBBA paper's form: an elite stays, and children of tournament winners replace the rest."""

    elitism: float = setting(0.3, low=0, below=1)
    entrants: int = setting(2, low=1, high=100)  # The paper gives neither this nor the rates of breeding.

    def step(self, problem: SubsetProblem, agents: Agents, niche: Niche, tick: Tick, rng: np.random.Generator) -> None:
        order = niche.members[agents.f[niche.members].argsort(kind="stable")]
        replaced = order[min(math.ceil(round(self.elitism * len(order), 9)), len(order) - 1) :]
        n = len(replaced)
        children = self.breed(agents.x, tournament(order, couples_for(n), self.entrants, rng), n, rng)
        agents.f[replaced] = problem.evaluate(children)
        agents.x[replaced] = children

"""NSGA-II, minimising error and subset size together.

Deb, Pratap, Agarwal and Meyarivan, "A fast and elitist multiobjective genetic algorithm: NSGA-II", IEEE Trans. Evol.
Comput. 6, 2002.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.operators.batches import affordable
from fsbench.optimizers.operators.bits import Breeding, couples_for, tournament
from fsbench.optimizers.operators.pareto import best_spread, publish_front
from fsbench.optimizers.operators.steps import coin_bits


class Nsga2(Breeding):
    """A genetic algorithm that ranks subsets by Pareto front, and within a front by how isolated they are."""

    population: int = setting(20, low=4)  # A front has up to four extremes, and all must survive.
    iterations: int = setting(100, low=1)
    crossover: float = setting(0.9, low=0, high=1)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        # Each batch is cut to the budget, so that the last one counts towards the front too.
        x = coin_bits(problem, affordable(problem, self.population), rng)
        x, points = self.select(x, np.array(problem.objectives(x)))
        for _ in problem.schedule(self.iterations, self.population):
            n = affordable(problem, self.population)
            children = self.breed(x, tournament(np.arange(len(x)), couples_for(n), 2, rng), n, rng)
            scored = np.array(problem.objectives(children))
            x, points = self.select(np.vstack([x, children]), np.hstack([points, scored]))
        publish_front(problem, x, points)  # The NBBA paper shows one point of the front without saying which.

    def select(self, x: Bools, points: Floats) -> tuple[Bools, Floats]:
        """The survivors, best first. `points` is 2 × agents: errors and sizes."""
        order = best_spread(points, self.population)
        return x[order], points[:, order]

"""NSGA-II, minimising error and subset size together.

Deb, Pratap, Agarwal and Meyarivan, "A fast and elitist multiobjective genetic algorithm: NSGA-II", IEEE Trans. Evol.
Comput. 6, 2002.
"""

import numpy as np

from fsbench.arrays import Bools, Floats, Ints
from fsbench.evaluation.subsets import SubsetProblem
from fsbench.optimizers.operators.batches import affordable
from fsbench.optimizers.operators.bits import Breeding, couples_for, tournament
from fsbench.optimizers.operators.steps import coin_bits
from fsbench.settings import setting


class Nsga2(Breeding):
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
        self.publish(problem, x, points)

    def select(self, x: Bools, points: Floats) -> tuple[Bools, Floats]:
        """The survivors, by front and then by falling crowding distance. `points` is 2 × agents: errors and sizes."""
        front = fronts(points)
        order = np.lexsort((-crowding(points, front), front))[: self.population]
        return x[order], points[:, order]

    def publish(self, problem: SubsetProblem, x: Bools, points: Floats) -> None:
        """The NBBA paper shows one point without saying which. Ours has the lowest error, then the fewest columns."""
        first = np.flatnonzero((fronts(points) == 0) & x.any(axis=1))
        first = first[points[0, first].argsort(kind="stable")]
        errors = {tuple(np.flatnonzero(x[i]).tolist()): float(points[0, i]) for i in first}
        problem.extras["front"] = [
            {"columns": list(columns), "error": error, "size": len(columns)} for columns, error in errors.items()
        ]
        if len(first):
            problem.nominate(x[first[0]])


def fronts(points: Floats) -> Ints:
    """Each point's front: 0 if no point dominates it, 1 if only those of front 0 do, and so on."""
    # In order of error, a point is dominated within a front exactly if that front's latest point dominates it.
    latest: list[tuple[float, float]] = []
    front = np.empty(points.shape[1], dtype=np.intp)
    for error, size, i in sorted(zip(*points.tolist(), range(len(front)), strict=True)):
        k = 0
        while k < len(latest) and latest[k] < (size, error):
            k += 1
        latest[k : k + 1] = [(size, error)]
        front[i] = k
    return front


def crowding(points: Floats, front: Ints) -> Floats:
    """Summed over objectives: the gap between a point's neighbours in its front, over the front's range."""
    distance = np.zeros(len(front))
    counts = np.bincount(front)
    last = counts.cumsum() - 1
    first = last - counts + 1
    for objective in points:
        order = np.lexsort((objective, front))
        values = objective[order]
        span = (values[last] - values[first]).repeat(counts)
        gap = np.zeros(len(front))
        np.divide(values[2:] - values[:-2], span[1:-1], out=gap[1:-1], where=span[1:-1] > 0)
        gap[first] = gap[last] = np.inf
        distance[order] += gap
    return distance

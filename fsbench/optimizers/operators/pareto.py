"""Ranking subsets by error and size together, as NSGA-II does. `points` is 2 × agents: errors and sizes."""

from bisect import bisect_left

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.evaluation.problems.subsets import SubsetProblem


def best_spread(points: Floats, n: int) -> Ints:
    """The best `n` agents, by front and then by falling crowding distance."""
    front = fronts(points)
    return np.lexsort((-crowding(points, front), front))[:n]


def publish_front(problem: SubsetProblem, x: Bools, points: Floats) -> None:
    """Store the first front in `extras`, and nominate its lowest error; of equal errors, the fewest columns."""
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
    front = [0] * points.shape[1]
    for error, size, i in sorted(zip(*points.tolist(), range(len(front)), strict=True)):
        k = bisect_left(latest, (size, error))
        latest[k : k + 1] = [(size, error)]
        front[i] = k
    return np.array(front, dtype=np.intp)


def crowding(points: Floats, front: Ints) -> Floats:
    """Summed over objectives: the distance between a point's neighbours in its front, over the front's range."""
    distance = np.zeros(len(front))
    counts = np.bincount(front)
    last = counts.cumsum() - 1
    first = last - counts + 1
    for objective in points:
        order = np.lexsort((objective, front))
        values = objective[order]
        span = (values[last] - values[first]).repeat(counts)
        share = np.zeros(len(front))
        np.divide(values[2:] - values[:-2], span[1:-1], out=share[1:-1], where=span[1:-1] > 0)
        share[first] = share[last] = np.inf
        distance[order] += share
    return distance

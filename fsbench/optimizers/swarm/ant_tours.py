"""The ant colony's compiled loops. Each move of an ant depends on the one before, so arrays cannot do this quickly."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.compiled.compiling import standalone


@standalone("(float64[:, ::1], int64[::1], float64[:, ::1])")
def tours(pheromone: Floats, sizes: Ints, draws: Floats) -> tuple[Ints, Bools]:
    """Each ant's columns in order, and as a mask. The first is uniform; `draws` holds a uniform number per move."""
    dim = len(pheromone)
    paths = np.zeros(draws.shape, dtype=np.int64)
    masks = np.zeros((len(sizes), dim), dtype=np.bool_)
    edges = np.empty(dim)
    for ant in range(len(sizes)):
        unvisited = np.arange(dim)
        place = int(draws[ant, 0] * dim)
        for move in range(sizes[ant]):
            left = dim - move
            if move:
                trail, total = pheromone[paths[ant, move - 1]], 0.0
                for k in range(left):
                    total += trail[unvisited[k]]
                    edges[k] = total
                target, place = draws[ant, move] * total, 0
                for k in range(left - 1):
                    place += edges[k] <= target
            paths[ant, move] = unvisited[place]
            masks[ant, unvisited[place]] = True
            unvisited[place] = unvisited[left - 1]
    return paths, masks


@standalone("(float64[:, ::1], int64[::1], float64)")
def lay(pheromone: Floats, path: Ints, amount: float) -> None:
    for move in range(len(path)):
        pheromone[path[move - 1], path[move]] += amount

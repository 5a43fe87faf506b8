"""ReliefF's compiled loop. It holds the distances from one row at a time."""

import numpy as np
from numba import njit

from fsbench.arrays import Array, Floats, Ints


@njit(inline="always")
def _gap(a: np.int16, b: np.int16) -> np.int16:
    # The casts keep the arithmetic narrow, so that one instruction takes many columns.
    return np.int16(max(a, b) - min(a, b))


@njit(inline="always")
def _distance(a: Array, b: Array) -> np.uint32:
    total = np.uint32(0)
    for j in range(len(a)):
        total = np.uint32(total + np.uint16(_gap(a[j], b[j])))
    return total


@njit("(int16[:, ::1], int64[::1], int64[::1], int64)", cache=True)
def contrasts(X: Array, starts: Ints, queries: Ints, k: int) -> Floats:
    """For each column, summed over `queries`: the mean gap to the k nearest misses, less that to the k nearest hits.

    Class c holds rows `starts[c]` up to `starts[c + 1]`, and its misses count by its share of the other classes' rows.
    """
    n, dim = X.shape
    scores = np.zeros(dim)
    nearest, distances = np.empty(k + 1, dtype=np.int64), np.empty(k + 1, dtype=np.uint32)
    for query in queries:
        here, own = X[query], 0
        while starts[own + 1] <= query:
            own += 1
        for c in range(len(starts) - 1):
            found = 0
            for row in range(starts[c], starts[c + 1]):
                distance = _distance(here, X[row])
                if row == query or (found == k and distance >= distances[k - 1]):
                    continue
                place, found = found, min(found + 1, k)
                while place and distances[place - 1] > distance:
                    nearest[place], distances[place] = nearest[place - 1], distances[place - 1]
                    place -= 1
                nearest[place], distances[place] = row, distance
            share = -1.0 if c == own else (starts[c + 1] - starts[c]) / (n - starts[own + 1] + starts[own])
            for place in range(found):
                there, weight = X[nearest[place]], share / found
                for j in range(dim):
                    scores[j] += weight * _gap(here[j], there[j])
    return scores

"""ReliefF's compiled loops. They hold the distances from one row at a time."""

from functools import cache
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.compiled.compiling import kernel, standalone


@kernel
def _difference(a: np.int16, b: np.int16) -> np.int16:
    # The casts keep the arithmetic narrow, so that one instruction takes many columns.
    return np.int16(max(a, b) - min(a, b))


@kernel
def _distance(a: Array, b: Array) -> np.uint32:
    total = np.uint32(0)
    for j in range(len(a)):
        total = np.uint32(total + np.uint16(_difference(a[j], b[j])))
    return total


@kernel
def _find_nearest(X: Array, query: int, start: int, stop: int, nearest: Ints, distances: Array) -> int:
    """Fill all but the last place of `nearest` from the rows `start` up to `stop`. Returns how many were found."""
    here, k, found = X[query], len(nearest) - 1, 0
    for row in range(start, stop):
        distance = _distance(here, X[row])
        if row == query or (found == k and distance >= distances[k - 1]):
            continue
        place, found = found, min(found + 1, k)
        while place and distances[place - 1] > distance:
            nearest[place], distances[place] = nearest[place - 1], distances[place - 1]
            place -= 1
        nearest[place], distances[place] = row, distance
    return found


@standalone("(int16[:, ::1], int64[::1], int64[::1], int64)")
def contrasts(X: Array, starts: Ints, queries: Ints, k: int) -> Floats:
    """For each column, summed over `queries`: the mean difference from the k nearest misses, less that from the hits.

    Hits are rows of the query's own class, and misses those of another.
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
            found = _find_nearest(X, query, starts[c], starts[c + 1], nearest, distances)
            share = -1.0 if c == own else (starts[c + 1] - starts[c]) / (n - starts[own + 1] + starts[own])
            for place in range(found):
                there, weight = X[nearest[place]], share / found
                for j in range(dim):
                    scores[j] += weight * _difference(here[j], there[j])
    return scores


@cache
def regression_kernel() -> Any:
    """Compiled on first use, since a table with class labels never needs it."""
    return standalone("(int16[:, ::1], float64[::1], int64[::1], int64)")(_regression_contrasts)


def _regression_contrasts(X: Array, y: Floats, queries: Ints, k: int) -> Floats:
    """For each column, its mean difference between near rows weighted by |Δy|, less that weighted by 1 − |Δy|."""
    n, dim = X.shape
    apart, together = np.zeros(dim), np.zeros(dim)
    apart_weight = together_weight = 0.0
    nearest, distances = np.empty(k + 1, dtype=np.int64), np.empty(k + 1, dtype=np.uint32)
    for query in queries:
        for place in range(_find_nearest(X, query, 0, n, nearest, distances)):
            here, there, weight = X[query], X[nearest[place]], abs(y[query] - y[nearest[place]])
            apart_weight += weight
            together_weight += 1 - weight
            for j in range(dim):
                difference = _difference(here[j], there[j])
                apart[j] += weight * difference
                together[j] += (1 - weight) * difference
    for j in range(dim):
        apart[j] = apart[j] / (apart_weight or 1.0) - together[j] / (together_weight or 1.0)
    return apart

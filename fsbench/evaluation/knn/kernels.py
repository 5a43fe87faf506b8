"""The float64 distance and tie rules."""

import numpy as np
from numba import njit

from fsbench.arrays import Bools, Floats, Ints


@njit(cache=True, nogil=True)
def classify(
    columns: Floats, categorical: Bools, codes: Ints, k: int, mask: Bools, train: Ints, test: Ints, out: Ints
) -> None:
    chosen = np.nonzero(mask)[0]
    rows = np.empty((len(chosen), len(train)))
    for j in range(len(chosen)):
        for i in range(len(train)):
            rows[j, i] = columns[chosen[j], train[i]]
    k = min(k, len(train))
    distances, best, labels = np.empty(len(train)), np.empty(k), np.empty(k, np.intp)
    votes = np.empty(codes.max() + 1, np.intp)
    for q in range(len(test)):
        distances[:] = 0.0
        for j in range(len(chosen)):
            value, column = columns[chosen[j], test[q]], rows[j]
            if categorical[chosen[j]]:
                for i in range(len(train)):
                    distances[i] += column[i] != value
            else:
                for i in range(len(train)):
                    distances[i] += (column[i] - value) * (column[i] - value)
        worst = np.inf
        for i in range(len(train)):
            if distances[i] < worst or i < k:
                at = min(i, k - 1)
                while at and best[at - 1] > distances[i]:
                    best[at], labels[at] = best[at - 1], labels[at - 1]
                    at -= 1
                best[at], labels[at] = distances[i], codes[train[i]]
                worst = best[k - 1]
        votes[:] = 0
        for label in labels:
            votes[label] += 1
        out[q] = votes.argmax()

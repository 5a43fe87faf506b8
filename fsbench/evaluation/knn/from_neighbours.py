"""From each test row's neighbours to its label, its share of each class, or its predicted value."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import types

from fsbench.basics.arrays import Array, Floats
from fsbench.compiled.compiling import entry_point, kernel, unsigned
from fsbench.compiled.vectors import bits, count_bits, load
from fsbench.evaluation.knn.instructions import LANES, SIXTEEN
from fsbench.evaluation.knn.knn_setup import NO_ROW
from fsbench.evaluation.knn.majority import winner


def room_for_neighbours(n_masks: int, n_queries: int, k: int) -> Array:
    """An array of that shape, with memory after its end: `average` reads it a whole vector at a time."""
    return np.empty(n_masks * n_queries * k + LANES, np.uint32)[:-LANES].reshape(n_masks, n_queries, k)


def average(neighbours: Array, targets: Array, outputs: Floats) -> None:
    """Fill `outputs`, (masks, outputs, test rows), which must hold zeros.

    `neighbours[i, j]` lists the neighbours of test row j under mask i, in any order, and then NO_ROW if there
    are fewer than k. `targets` holds floats to take the mean of, or else int32 class codes.
    """
    if targets.dtype == np.float64:
        _compiled(_means)(neighbours, targets, np.empty(neighbours.shape[2] + 1), outputs)
    else:
        _compiled(_shares)(neighbours, targets, outputs)


def winners(neighbours: Array, labels: Array, n_classes: int) -> Array:
    """The label that wins the vote of each line of `neighbours`, (queries, k)."""
    predicted = np.empty(len(neighbours), np.int32)
    _compiled(_winners)(neighbours, labels, np.zeros(n_classes, np.uint32), predicted)
    return predicted


def _winners(neighbours: Array, labels: Array, votes: Array, predicted: Array) -> None:
    for j in range(len(neighbours)):
        predicted[j] = winner(labels, neighbours[j], _count(neighbours[j]), votes)


def _means(neighbours: Array, targets: Floats, terms: Floats, outputs: Floats) -> None:
    """Targets are added in the order of their rows, so that rounding does not depend on how those were found."""
    for i in range(len(neighbours)):
        for j in range(neighbours.shape[1]):
            rows = neighbours[i, j]
            count = _count(rows)
            for n in range(count):
                rank = 0  # From 1. Counting is quicker than sorting, whose branches cannot be predicted.
                for at in range(0, count, LANES):
                    rank += count_bits(bits(load(rows, at, SIXTEEN) <= rows[n]) & (1 << min(count - at, LANES)) - 1)
                terms[unsigned(rank)] = targets[rows[n]]
            total = 0.0
            for rank in range(1, count + 1):
                total += terms[unsigned(rank)]
            outputs[i, 0, j] = total / count


def _shares(neighbours: Array, labels: Array, outputs: Floats) -> None:
    """With two classes there is one output, the share of class 1."""
    for i in range(len(neighbours)):
        for j in range(neighbours.shape[1]):
            rows = neighbours[i, j]
            count = _count(rows)
            if outputs.shape[1] == 1:
                ones = 0
                for n in range(count):
                    ones += labels[rows[n]]
                outputs[i, 0, j] = ones / count
            else:
                for n in range(count):
                    outputs[i, unsigned(labels[rows[n]]), j] += 1.0
                for label in range(outputs.shape[1]):
                    outputs[i, label, j] /= count


@kernel
def _count(rows: Array) -> int:
    count = len(rows)
    while rows[unsigned(count - 1)] == NO_ROW:
        count -= 1
    return count


@cache
def _compiled(function: Callable[..., None]) -> Callable[..., None]:
    neighbours, outputs = types.uint32[:, :, ::1], types.float64[:, :, ::1]
    floats, labels = types.float64[::1], types.int32[::1]
    signatures: dict[object, tuple[types.Type, ...]] = {
        _winners: (types.uint32[:, ::1], labels, types.uint32[::1], labels),
        _means: (neighbours, floats, floats, outputs),
        _shares: (neighbours, labels, outputs),
    }
    return entry_point(function, *signatures[function])

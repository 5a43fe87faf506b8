"""Least squares on a Gram matrix, with terms swept in and out (Goodnight, Am. Stat. 33, 1979).

The matrix has a line for each term, and then one for each target. A term belongs to one column or to two, its `owners`,
and is in the fit while both are `held`. `members[starts[j]:starts[j + 1]]` are the terms of column j. A move lists
columns that go in or out together, padded with -1.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.compiled.compiling import kernel, plain
from fsbench.compiled.vectors import Vector, full, load, store

_SHARED = "float64[:, ::1], intp[:, ::1], intp[::1], intp[::1], boolean[::1]"
_LANES = 8
_VECTOR = Vector(np.float64, _LANES, fused=True)


def gains(
    matrix: Floats, owners: Ints, starts: Ints, members: Ints, held: Bools, moves: Ints, term_cost: float
) -> Floats:
    """How much each move would lower the loss, less `term_cost` for each term. Leaving columns must be listed first."""
    most, found = moves.shape[1] * _widest(starts), np.empty(len(moves))
    block = np.zeros((most, most + len(matrix) - len(owners) + _LANES))
    _gains(matrix, owners, starts, members, held, moves, term_cost, np.empty((2, most), np.intp), block, found)
    return found


def make_move(matrix: Floats, owners: Ints, starts: Ints, members: Ints, held: Bools, move: Ints) -> None:
    changes = np.empty((2, len(move) * _widest(starts)), np.intp)
    _make_move(matrix, owners, starts, members, held, move, changes, np.empty(len(matrix)))


def _widest(starts: Ints) -> int:
    return int((starts[1:] - starts[:-1]).max(initial=0))


@kernel
def _changed(owners: Ints, starts: Ints, members: Ints, held: Bools, move: Ints, changes: Ints) -> int:
    """Make the move in `held`, one column at a time. Lists each term and whether it enters, and returns how many."""
    count = 0
    for column in move:
        if column >= 0:
            for place in range(starts[column], starts[column + 1]):
                term = members[place]
                partner = owners[term, 0] + owners[term, 1] - column
                if partner == column or held[partner]:
                    changes[0, count], changes[1, count] = term, not held[column]
                    count += 1
            held[column] = not held[column]
    return count


@plain(f"({_SHARED}, intp[:, ::1], float64, intp[:, ::1], float64[:, ::1], float64[::1])")
def _gains(
    matrix: Floats,
    owners: Ints,
    starts: Ints,
    members: Ints,
    held: Bools,
    moves: Ints,
    term_cost: float,
    changes: Ints,
    block: Floats,
    found: Floats,
) -> None:
    """A line of `block` has a term's products with the move's terms and then with the targets, padded with zeros."""
    n_terms, width = len(owners), block.shape[1]
    n_targets = len(matrix) - n_terms
    for m in range(len(moves)):
        count = _changed(owners, starts, members, held, moves[m], changes)
        for column in moves[m]:
            if column >= 0:
                held[column] = not held[column]
        end = count + n_targets
        for i in range(count):
            for j in range(i, count):
                block[i, j] = matrix[changes[0, i], changes[0, j]]
            for t in range(n_targets):
                block[i, count + t] = matrix[changes[0, i], n_terms + t]
            store(block, i * width + end, full(0.0, _VECTOR))
        gain = 0.0
        for i in range(count):
            inverse, squares = 1 / block[i, i], 0.0
            for t in range(count, end):
                squares += block[i, t] * block[i, t]
            gain += squares * inverse - (term_cost if changes[1, i] else -term_cost)
            for j in range(i + 1, count):
                factor = block[i, j] * inverse
                for k in range(j, end, _LANES):
                    own = load(block, j * width + k, _VECTOR)
                    store(block, j * width + k, own - load(block, i * width + k, _VECTOR) * factor)
        found[m] = gain


@plain(f"({_SHARED}, intp[::1], intp[:, ::1], float64[::1])")
def _make_move(
    matrix: Floats, owners: Ints, starts: Ints, members: Ints, held: Bools, move: Ints, changes: Ints, pivots: Floats
) -> None:
    size = len(matrix)
    for place in range(_changed(owners, starts, members, held, move, changes)):
        term = changes[0, place]
        for j in range(size):
            pivots[j] = matrix[term, j]
        inverse = 1 / pivots[term]
        for i in range(size):
            factor = pivots[i] * inverse
            for j in range(size):
                matrix[i, j] -= factor * pivots[j]
        for j in range(size):
            matrix[term, j] = matrix[j, term] = pivots[j] * (inverse if changes[1, place] else -inverse)
        matrix[term, term] = -inverse

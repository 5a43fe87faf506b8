"""Least squares on a Gram matrix, with terms swept in and out (Goodnight, Am. Stat. 33, 1979).

The matrix has a line for each term, and then one for each target. A term belongs to one column or to two, its `owners`,
and is in the fit while both are `held`. `members[starts[j]:starts[j + 1]]` are the terms of column j. A move lists
columns that go in or out together, padded with -1.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.compiled.compiling import kernel, standalone

_SHARED = "float64[:, ::1], intp[:, ::1], intp[::1], intp[::1], boolean[::1]"


@kernel
def _widest(starts: Ints) -> int:
    widest = 0
    for column in range(len(starts) - 1):
        widest = max(widest, starts[column + 1] - starts[column])
    return widest


@kernel
def _changed(owners: Ints, starts: Ints, members: Ints, held: Bools, move: Ints, terms: Ints, enters: Bools) -> int:
    """Make the move in `held`, one column at a time. Lists the terms that enter or leave, and returns how many."""
    count = 0
    for column in move:
        if column >= 0:
            for place in range(starts[column], starts[column + 1]):
                term = members[place]
                partner = owners[term, 0] + owners[term, 1] - column
                if partner == column or held[partner]:
                    terms[count], enters[count] = term, not held[column]
                    count += 1
            held[column] = not held[column]
    return count


@standalone(f"({_SHARED}, intp[:, ::1], float64)", fastmath=True, error_model="numpy", nogil=True)
def gains(
    matrix: Floats, owners: Ints, starts: Ints, members: Ints, held: Bools, moves: Ints, term_cost: float
) -> Floats:
    """How much each move would lower the loss, less `term_cost` for each term. Leaving columns must be listed first."""
    n_terms = len(owners)
    n_targets, most = len(matrix) - n_terms, moves.shape[1] * _widest(starts)
    terms, enters = np.empty(most, np.intp), np.empty(most, np.bool_)
    block, found = np.empty((most, most + n_targets)), np.empty(len(moves))
    for m in range(len(moves)):
        count = _changed(owners, starts, members, held, moves[m], terms, enters)
        for column in moves[m]:
            if column >= 0:
                held[column] = not held[column]
        for i in range(count):
            for j in range(i, count):
                block[i, j] = matrix[terms[i], terms[j]]
            for t in range(n_targets):
                block[i, count + t] = matrix[terms[i], n_terms + t]
        gain = 0.0
        for i in range(count):
            inverse = 1 / block[i, i]
            gain -= term_cost if enters[i] else -term_cost
            for t in range(count, count + n_targets):
                gain += block[i, t] * block[i, t] * inverse
            for j in range(i + 1, count):
                factor = block[i, j] * inverse
                for k in range(j, count + n_targets):
                    block[j, k] -= factor * block[i, k]
        found[m] = gain
    return found


@standalone(f"({_SHARED}, intp[::1])", fastmath=True, error_model="numpy", nogil=True)
def make_move(matrix: Floats, owners: Ints, starts: Ints, members: Ints, held: Bools, move: Ints) -> None:
    size, most = len(matrix), len(move) * _widest(starts)
    terms, enters, pivots = np.empty(most, np.intp), np.empty(most, np.bool_), np.empty(size)
    for place in range(_changed(owners, starts, members, held, move, terms, enters)):
        term = terms[place]
        for j in range(size):
            pivots[j] = matrix[term, j]
        inverse = 1 / pivots[term]
        for i in range(size):
            factor = pivots[i] * inverse
            for j in range(size):
                matrix[i, j] -= factor * pivots[j]
        for j in range(size):
            matrix[term, j] = matrix[j, term] = pivots[j] * (inverse if enters[place] else -inverse)
        matrix[term, term] = -inverse

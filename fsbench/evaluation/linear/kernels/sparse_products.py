"""Products of a sparse matrix, stored by rows, with a few dense columns. SciPy's take several times as long."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import float64, int64

from fsbench.basics.arrays import Floats, Ints
from fsbench.compiled.compiling import entry_point
from fsbench.compiled.vectors import full, load, store
from fsbench.evaluation.linear.kernels.lanes import LANES, SHORT


def _gather(starts: Ints, places: Ints, values: Floats, given: Floats, out: Floats) -> None:
    width = given.shape[1]
    for row in range(len(out)):
        for first in range(0, width, LANES):
            sums = full(0.0, SHORT)
            for at in range(starts[row], starts[row + 1]):
                sums += load(given, places[at] * width + first, SHORT) * values[at]
            store(out, row * width + first, sums)


def _scatter(starts: Ints, places: Ints, values: Floats, given: Floats, out: Floats) -> None:
    width = given.shape[1]
    for row in range(len(given)):
        for first in range(0, width, LANES):
            own = load(given, row * width + first, SHORT)
            for at in range(starts[row], starts[row + 1]):
                place = places[at] * width + first
                store(out, place, load(out, place, SHORT) + own * values[at])


@cache
def _compiled(transposed: bool) -> Callable[..., None]:
    table = float64[:, ::1]
    return entry_point(_scatter if transposed else _gather, int64[::1], int64[::1], float64[::1], table, table)


def product(matrix: Any, columns: Floats, *, transposed: bool) -> Floats:
    """`matrix @ columns`, or `matrix.T @ columns`, for one of SciPy's CSR arrays."""
    n_out, n_given = matrix.shape[::-1] if transposed else matrix.shape
    width = columns.shape[1]
    given, out = (np.zeros((lines, width + -width % LANES)) for lines in (n_given, n_out))
    given[:, :width] = columns
    parts = map(np.ascontiguousarray, (matrix.indptr, matrix.indices, matrix.data), (np.int64, np.int64, float))
    _compiled(transposed)(*parts, given, out)
    return out[:, :width]

"""The kernels' working memory."""

import threading

import numpy as np

from fsbench.arrays import Array
from fsbench.evaluation.knn.compiling import kernel
from fsbench.evaluation.knn.layout import BATCH, GROUP, TILE, Scratch, Table
from fsbench.evaluation.knn.vectors import LANES

MOST_SQUARE_ROWS = 4096  # Up to here there is room for the keys of all pairs of rows: 64 MB at most.


class _Kept(threading.local):
    memory = np.empty(0, np.uint32)


_kept = _Kept()


def memory(size: int) -> Array:
    """This thread's memory. It is kept between calls, as the system takes long to hand out fresh pages."""
    if len(_kept.memory) < size:
        _kept.memory = np.empty(size, np.uint32)
    return _kept.memory


def scratch_size(table: Table) -> int:
    return _starts(table)[-1] + LANES


@kernel
def _starts(table: Table) -> tuple[int, ...]:
    n_columns, n_rows = table.levels.shape
    keys = (1 + n_columns) * n_rows
    minima = keys + (n_rows if n_rows <= MOST_SQUARE_ROWS else TILE) * n_rows
    row_lists = minima + BATCH * (1 + n_rows // GROUP) * LANES
    batch_lists = row_lists + 8 * (n_rows + GROUP)  # Lists are written a little past their ends.
    column_lists = batch_lists + 6 * BATCH
    return keys, minima, row_lists, batch_lists, column_lists, column_lists + 3 * (n_columns + 1)


@kernel
def divide(whole: Array, table: Table) -> Scratch:
    aligned = whole[-np.intp(whole.ctypes.data) // 4 % LANES :]  # Vectors should not straddle cache lines.
    keys, minima, row_lists, batch_lists, column_lists, end = _starts(table)
    rows, columns = (batch_lists - row_lists) // 8, (end - column_lists) // 3
    scratch = Scratch(
        panel=aligned,
        keys=aligned[keys:],
        minima=aligned[minima:],
        groups=aligned[row_lists:],
        rows=aligned[row_lists + rows :],
        row_keys=aligned[row_lists + 2 * rows :],
        voters=aligned[row_lists + 3 * rows :],
        votes=aligned[row_lists + 4 * rows :],
        maybes=aligned[row_lists + 5 * rows :],
        distances=aligned[row_lists + 6 * rows : batch_lists].view(np.float64),
        places=aligned[batch_lists:],
        lines=aligned[batch_lists + BATCH :],
        bounds=aligned[batch_lists + 2 * BATCH :],
        limits=aligned[batch_lists + 3 * BATCH :],
        labels=aligned[batch_lists + 4 * BATCH :],
        undecided=aligned[batch_lists + 5 * BATCH :],
        columns=aligned[column_lists:],
        numeric=aligned[column_lists + columns :],
        coded=aligned[column_lists + 2 * columns :],
    )
    for label in range(table.n_classes):
        scratch.votes[label] = scratch.maybes[label] = 0
    return scratch

"""The kernels' working memory."""

import threading

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel
from fsbench.evaluation.knn.instructions import LANES, as_doubles
from fsbench.evaluation.knn.pairwise.structures import BATCH, GROUP, MAX_DEPTH, Scratch, StoredRows

PER_QUERY = 4  # A call needs this much for each query, beyond `scratch_size`.
WORK_PER_ROW = MAX_DEPTH + 7  # Shortlists need the most: a list, four more entries, and three arrays of ActiveRows.


class _Kept(threading.local):
    memory = np.empty(0, np.uint32)


_kept = _Kept()


def memory(size: int) -> Array:
    """This thread's memory. It is kept between calls, as the system takes long to hand out fresh pages."""
    if len(_kept.memory) < size:
        _kept.memory = np.empty(size, np.uint32)
    return _kept.memory


def scratch_size(stored: StoredRows) -> int:
    return _starts(stored)[-1] + LANES


@kernel
def _starts(stored: StoredRows) -> tuple[int, ...]:
    """Where each part of the memory begins, in words. The packed rows begin at 0."""
    n_columns, n_rows = stored.levels.shape
    room = n_rows + GROUP  # Lists are written a little past their ends.
    batch = 2 * (1 + n_columns) * n_rows
    work = batch + 4 * BATCH
    row_lists = work + WORK_PER_ROW * room
    column_lists = row_lists + 8 * room
    return batch, work, row_lists, column_lists, column_lists + 5 * (n_columns + 1) + GROUP


@kernel
def divide_scratch(whole: Array, stored: StoredRows) -> Scratch:
    """Cut `whole` into the arrays of Scratch, since kernels do not allocate."""
    aligned = whole[-np.intp(whole.ctypes.data) // 4 % LANES :]  # Vectors should not straddle cache lines.
    batch, work, row_lists, column_lists, pending = _starts(stored)
    rows, columns = (column_lists - row_lists) // 8, (pending - column_lists - GROUP) // 5
    scratch = Scratch(
        packed=aligned[:batch],
        work=aligned[work:],
        roles=aligned[row_lists:],
        rows=aligned[row_lists + rows :],
        row_keys=aligned[row_lists + 2 * rows :],
        voters=aligned[row_lists + 3 * rows :],
        votes=aligned[row_lists + 4 * rows :],
        doubtful_votes=aligned[row_lists + 5 * rows :],
        distances=as_doubles(aligned[row_lists + 6 * rows :]),
        columns=aligned[column_lists:],
        numeric=aligned[column_lists + columns :],
        categorical=aligned[column_lists + 2 * columns :],
        bytes_first=aligned[column_lists + 3 * columns :],
        flags=aligned[column_lists + 4 * columns :],
        batch=aligned[batch:],
        pending=aligned[pending:],
    )
    for label in range(stored.n_classes):
        scratch.votes[label] = scratch.doubtful_votes[label] = 0
    return scratch

"""The compiled entry point, which takes each mask's queries through three stages."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from numba import types

from fsbench.basics.arrays import Array, Bools
from fsbench.compiled.compiling import entry_point, kernel, unsigned
from fsbench.evaluation.knn import instructions, majority
from fsbench.evaluation.knn.instructions import align_stack
from fsbench.evaluation.knn.pairwise.identical_rows import identical_rows_likely, label_from_identical_rows
from fsbench.evaluation.knn.pairwise.packing import can_pack_floats, find_grid, pack_floats, pack_integers
from fsbench.evaluation.knn.pairwise.scanning import scan
from fsbench.evaluation.knn.pairwise.scratch import divide_scratch
from fsbench.evaluation.knn.pairwise.shortlist_votes import count_imprecise, read_lists
from fsbench.evaluation.knn.pairwise.shortlists import Shortlists, make_lists
from fsbench.evaluation.knn.pairwise.structures import (
    MAX_DEPTH,
    MOST_LISTED_ROWS,
    UNDECIDED,
    VOTER,
    MaskGrid,
    Packing,
    Pending,
    StoredRows,
    Workload,
)


def run_stages(
    stored: StoredRows,
    workload: Workload,
    k: int,
    masks: Bools,
    memory: Array,
    labels: Array,
    neighbours: Array,
    costs: Array,
) -> bool:
    """Write each mask's total weight of wrong labels to `costs`, and its `labels` unless that array is empty.

    If `neighbours` is not empty, fill that instead. The stages are identical rows, shortlists and the scan. Each
    answers the queries that it can be sure of, and leaves the rest to the next. Returns False at a mask with no column.
    """
    align_stack()
    scratch, n = divide_scratch(memory, stored), len(workload.places)
    test_rows, splits = scratch.pending, scratch.pending[n:]
    answers, places = scratch.pending[2 * n :], scratch.pending[3 * n :]
    for i in range(len(masks)):
        grid = find_grid(stored, masks[i], scratch)
        if not len(grid.columns):
            return False
        which = min(i, len(workload.test_rows) - 1)
        for j in range(n):
            test_rows[j], splits[j] = workload.test_rows[which, j], workload.splits[which, j]
        for j in range(n):
            answers[j], places[j] = UNDECIDED, workload.places[j]
        for row in range(len(stored.by_number)):
            scratch.roles[row] = VOTER
        costs[i] = 0
        pending = Pending(test_rows[:n], splits, answers, places, neighbours[i], workload.excluded, k)
        if identical_rows_likely(stored, grid):
            label_from_identical_rows(stored, grid, pending, scratch)
            pending = _record_labels(stored, workload, pending, i, labels, costs)
            if not len(pending.test_rows):
                continue
        packing = pack_integers(stored, grid, scratch)
        # This runs a second time, with float32 keys, if integer ones prove too imprecise.
        while workload.depth and len(stored.by_number) <= MOST_LISTED_ROWS:
            lists = make_lists(
                stored, packing, pending, workload.folds[which], _depth(workload, grid, packing), scratch
            )
            read_lists(stored, grid, packing, pending, lists, scratch)
            pending = _record_labels(stored, workload, pending, i, labels, costs)
            if not _floats_pay(grid, packing, pending, lists, n):
                break
            packing = pack_floats(stored, grid, scratch.packed)
        scan(stored, grid, packing, pending, scratch)
        _record_labels(stored, workload, pending, i, labels, costs)
    return True


@kernel
def _floats_pay(grid: MaskGrid, packing: Packing, pending: Pending, lists: Shortlists, n_queries: int) -> bool:
    """Whether integer keys left so many queries open that the shortlists are worth making again with float32 keys.

    That happens when outliers crowd most rows into a few levels. With few columns the cause is ties, which would
    remain.
    """
    if packing.float_keys or grid.spare_bits or packing.words <= 4 or not can_pack_floats(grid):
        return False
    return 4 * count_imprecise(grid, packing, pending, lists) > n_queries


@kernel
def _depth(workload: Workload, grid: MaskGrid, packing: Packing) -> int:
    """How many entries each shortlist gets.

    The list's cutoff serves as its last entry, which saves one. Rounded keys need two more for near ties. Many columns
    get more again, as a list that is too short sends its query to the scan, which is then slow.
    """
    return min(workload.depth - 1 + (0 if grid.spare_bits else 2) + min(packing.words // 32, 8), MAX_DEPTH)


@kernel
def _record_labels(
    stored: StoredRows, workload: Workload, pending: Pending, i: int, labels: Array, costs: Array
) -> Pending:
    """Record the labels that a stage has found under mask i, and return the queries that are still open."""
    places = pending.places
    left = cost = 0
    for j in range(len(pending.test_rows)):
        test_row, label, place = pending.test_rows[j], pending.labels[j], places[j]
        cost += workload.weights[place] * ((label != UNDECIDED) & (label != stored.labels[test_row]))
        if len(labels):
            labels[i, place] = label
        to = unsigned(left)
        pending.test_rows[to], pending.splits[to], places[to] = test_row, pending.splits[j], place
        left += label == UNDECIDED
    costs[i] += cost
    return Pending(
        pending.test_rows[:left],
        pending.splits,
        pending.labels,
        places,
        pending.neighbours,
        pending.excluded,
        pending.k,
    )


@cache
def compiled_stages() -> Callable[..., bool]:
    words, word_lines, int_lines = types.uint32[::1], types.uint32[:, ::1], types.int32[:, ::1]
    costs, count = types.int64[::1], types.intp
    table = [types.float64[:, ::1], words, int_lines, types.int16[:, ::1], word_lines, int_lines]
    stored = types.NamedTuple([*table, words, words, words, count], StoredRows)
    workload = types.NamedTuple([*[word_lines] * 3, types.int8[:, ::1], words, costs, count], Workload)
    arguments = stored, workload, count, types.bool_[:, :], words, int_lines, types.uint32[:, :, ::1], costs
    return entry_point(run_stages, *arguments, uses=[Path(instructions.__file__), Path(majority.__file__)])

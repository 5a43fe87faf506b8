"""The one compiled entry point: classify a plan's entries under each mask."""

from collections.abc import Callable
from functools import cache

from numba import types

from fsbench.arrays import Array, Bools
from fsbench.compiling import entry_point, kernel, unsigned
from fsbench.evaluation.knn.copies import classify_copies, copies_likely
from fsbench.evaluation.knn.layout import (
    MAX_DEPTH,
    MOST_LISTED_ROWS,
    UNDECIDED,
    VOTER,
    Entries,
    Packing,
    Plan,
    Subset,
    Table,
)
from fsbench.evaluation.knn.packing import can_pack_fine, choose, pack_coarse, pack_fine
from fsbench.evaluation.knn.reading import count_blurred, read_lists
from fsbench.evaluation.knn.scanning import scan
from fsbench.evaluation.knn.scratch import divide
from fsbench.evaluation.knn.shortlists import Lists, make_lists
from fsbench.evaluation.knn.vectors import align_stack


def score(
    table: Table, plan: Plan, k: int, masks: Bools, memory: Array, labels: Array, neighbours: Array, costs: Array
) -> bool:
    """Write each mask's predictions to `labels`, if it has room, and the weight of the wrong ones to `costs`.

    Each of three stages labels what it can be sure of, and leaves the rest. Returns False at an empty mask.
    """
    align_stack()
    scratch, n = divide(memory, table), len(plan.places)
    queries, splits = scratch.pending, scratch.pending[n:]
    answers, places = scratch.pending[2 * n :], scratch.pending[3 * n :]
    for i in range(len(masks)):
        subset = choose(table, masks[i], scratch)
        if not len(subset.columns):
            return False
        which = min(i, len(plan.queries) - 1)
        for j in range(n):
            queries[j], splits[j] = plan.queries[which, j], plan.splits[which, j]
        for j in range(n):
            answers[j], places[j] = UNDECIDED, plan.places[j]
        for row in range(len(table.by_number)):
            scratch.roles[row] = VOTER
        costs[i] = 0
        entries = Entries(queries[:n], splits, answers, places, neighbours[i], plan.excluded, k)
        if copies_likely(table, subset):
            classify_copies(table, subset, entries, scratch)
            entries = _settle(table, plan, entries, i, labels, costs)
            if not len(entries.queries):
                continue
        packing = pack_coarse(table, subset, scratch)
        while plan.depth and len(table.by_number) <= MOST_LISTED_ROWS:
            lists = make_lists(table, packing, entries, plan.folds[which], _depth(plan, subset, packing), scratch)
            read_lists(table, subset, packing, entries, lists, scratch)
            entries = _settle(table, plan, entries, i, labels, costs)
            if not _fine_pays(subset, packing, entries, lists, n):
                break
            packing = pack_fine(table, subset, scratch.panel)
        scan(table, subset, packing, entries, scratch)
        _settle(table, plan, entries, i, labels, costs)
    return True


@kernel
def _fine_pays(subset: Subset, packing: Packing, entries: Entries, lists: Lists, n_entries: int) -> bool:
    """Whether heavy tails blur so many lists that they are worth making again. With few columns, ties are to blame."""
    if packing.fine or subset.spare_bits or packing.words <= 4 or not can_pack_fine(subset):
        return False
    return 4 * count_blurred(subset, packing, entries, lists) > n_entries


@kernel
def _depth(plan: Plan, subset: Subset, packing: Packing) -> int:
    """The floor stands in for the last row. Rounded keys need room for near ties, the more so if a scan is slow."""
    return min(plan.depth - 1 + (0 if subset.spare_bits else 2) + min(packing.words // 32, 8), MAX_DEPTH)


@kernel
def _settle(table: Table, plan: Plan, entries: Entries, i: int, labels: Array, costs: Array) -> Entries:
    """Record the labels that a stage has found under mask i, and return the other entries."""
    places = entries.places
    left = cost = 0
    for j in range(len(entries.queries)):
        query, label, place = entries.queries[j], entries.labels[j], places[j]
        cost += plan.weights[place] * ((label != UNDECIDED) & (label != table.labels[query]))
        if len(labels):
            labels[i, place] = label
        to = unsigned(left)
        entries.queries[to], entries.splits[to], places[to] = query, entries.splits[j], place
        left += label == UNDECIDED
    costs[i] += cost
    return Entries(
        entries.queries[:left], entries.splits, entries.labels, places, entries.neighbours, entries.excluded, entries.k
    )


@cache
def compiled_score() -> Callable[..., bool]:
    ints, indices, row = types.int32[:, ::1], types.uint32[:, ::1], types.uint32[::1]
    table = types.NamedTuple([types.float64[:, ::1], row, ints, types.int16[:, ::1], indices, ints, row, row, row, types.intp], Table)
    plan = types.NamedTuple([indices, indices, indices, types.int8[:, ::1], row, types.int64[::1], types.intp], Plan)
    return entry_point(
        score, table, plan, types.intp, types.bool_[:, :], row, ints, types.uint32[:, :, ::1], types.int64[::1]
    )

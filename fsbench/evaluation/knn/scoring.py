"""The one compiled entry point: classify a plan's entries under each mask."""

from collections.abc import Callable
from functools import cache

from numba import types

from fsbench.arrays import Array, Bools
from fsbench.evaluation.knn.compiling import entry_point, kernel, signed
from fsbench.evaluation.knn.keys import place_of, write_keys, write_square
from fsbench.evaluation.knn.layout import BATCH, BLOCK, GROUP, MAX_KEY, TILE, Packing, Plan, Scratch, Subset, Table
from fsbench.evaluation.knn.packing import can_pack_fine, choose, margin, pack_coarse, pack_fine
from fsbench.evaluation.knn.scratch import MOST_SQUARE_ROWS, divide
from fsbench.evaluation.knn.search import Line, bound_of, write_minima
from fsbench.evaluation.knn.vectors import LANES
from fsbench.evaluation.knn.voting import UNDECIDED, clear_winner, vote

FLOAT64_COST = 32  # A float64 distance takes about as long as this many fine keys.


def score(table: Table, plan: Plan, k: int, masks: Bools, memory: Array, labels: Array, costs: Array) -> bool:
    """Write each mask's predictions to `labels`, if it has room, and the weight of the wrong ones to `costs`.

    Returns False at an empty mask.
    """
    scratch = divide(memory, table)
    for i in range(len(masks)):
        subset = choose(table, masks[i], scratch)
        if not len(subset.columns):
            return False
        which = min(i, len(plan.queries) - 1)
        queries, splits = plan.queries[which], plan.splits[which]
        packing = pack_coarse(table, subset, scratch.panel)
        square = _square_pays(table, packing, queries)
        cost = first = end = slot = blurred = 0  # There are keys for the entries up to `end`.
        while first < len(queries):
            if not packing.fine and _fine_pays(table, subset, first, blurred):
                packing, end = pack_fine(table, subset, scratch.panel), first
            if first == end:
                end, slot = _write_next_keys(table, packing, square, queries, first, scratch), 0
            batch = slice(first, min(first + BATCH, end))
            for entry in range(first, batch.stop):
                scratch.lines[entry - first] = (queries[entry] if square else slot) * table.levels.shape[1]
                slot += queries[entry] != queries[min(entry + 1, end - 1)]
            blurred += _classify(table, subset, packing, queries[batch], splits[batch], plan.excluded, k, scratch)
            for entry in range(first, batch.stop):
                cost += plan.weights[entry] * (scratch.labels[entry - first] != table.labels[queries[entry]])
                if len(labels):
                    labels[i, entry] = scratch.labels[entry - first]
            first = batch.stop
        costs[i] = cost
    return True


@kernel
def _square_pays(table: Table, packing: Packing, queries: Array) -> bool:
    """Whether it is quicker to work out half of all pairs' keys and mirror them."""
    n_rows = len(table.values)
    mirroring = 16 + n_rows // 128  # As long as this many words take. It grows as the square outgrows the caches.
    if table.levels.shape[1] > MOST_SQUARE_ROWS or packing.words <= mirroring:
        return False
    distinct = 1
    for i in range(1, len(queries)):
        distinct += queries[i] != queries[i - 1]
    return 2 * distinct * packing.words > (n_rows + BLOCK) * (packing.words + mirroring)


@kernel
def _fine_pays(table: Table, subset: Subset, done: int, blurred: int) -> bool:
    """Whether coarse keys leave so many rows to float64, as heavy tails do, that fine ones are quicker."""
    return blurred * FLOAT64_COST > (done + BATCH) * len(table.values) and can_pack_fine(subset)


@kernel
def _write_next_keys(table: Table, packing: Packing, square: bool, queries: Array, entry: int, scratch: Scratch) -> int:
    """Write the keys of the next TILE queries from `entry` on, or else of all, and return where their entries end."""
    if square:
        write_square(table, packing, scratch)
        return len(queries)
    for slot in range(TILE):
        query = queries[min(entry, len(queries) - 1)]
        scratch.places[slot] = place_of(query, packing)
        while entry < len(queries) and queries[entry] == query:
            entry += 1
    write_keys(table, packing, 0, 0, scratch)
    return entry


@kernel
def _classify(
    table: Table,
    subset: Subset,
    packing: Packing,
    queries: Array,
    splits: Array,
    excluded: Array,
    k: int,
    scratch: Scratch,
) -> int:
    """Fill `scratch.labels` for a batch, and return how many candidates finer keys might have ruled out.

    Each step runs for all entries before the next, so that the processor can overlap them.
    """
    for j in range(len(queries)):
        write_minima(_line(j, splits, excluded, scratch))
    for j in range(len(queries)):
        scratch.bounds[j] = bound_of(_line(j, splits, excluded, scratch), k)
    for j in range(len(queries)):
        scratch.limits[j] = min(scratch.bounds[j] + margin(scratch.bounds[j], packing), MAX_KEY)
    n_undecided = blurred = 0
    for j in range(len(queries)):
        line = _line(j, splits, excluded, scratch)
        # The true label is only the likeliest guess: it changes how soon the winner is known, never which it is.
        scratch.labels[j] = clear_winner(table, line, scratch.limits[j], signed(table.labels[queries[j]]), k, scratch)
        scratch.undecided[n_undecided] = j
        n_undecided += scratch.labels[j] == UNDECIDED
    for i in range(n_undecided):
        j = signed(scratch.undecided[i])
        bound, limit = signed(scratch.bounds[j]), signed(scratch.limits[j])
        line = _line(j, splits, excluded, scratch)
        scratch.labels[j], listed = vote(table, subset, packing, queries[j], line, limit, k, scratch)
        blurred += (limit - bound > bound >> 4) * max(listed - 2 * k, 0)
    return blurred


@kernel
def _line(j: int, splits: Array, excluded: Array, scratch: Scratch) -> Line:
    minima = j * (1 + excluded.shape[1] // GROUP) * LANES
    return Line(scratch.keys[scratch.lines[j] :], excluded[splits[j]], scratch.minima[minima:])


@cache
def compiled_score() -> Callable[..., bool]:
    ints, indices = types.int32[:, ::1], types.uint32[:, ::1]
    table = types.NamedTuple([types.float64[:, ::1], ints, ints, types.uint32[::1], types.intp], Table)
    plan = types.NamedTuple([indices, indices, types.int8[:, ::1], types.int64[::1]], Plan)
    return entry_point(score, table, plan, types.intp, types.bool_[:, :], types.uint32[::1], ints, types.int64[::1])

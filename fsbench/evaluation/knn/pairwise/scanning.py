"""The last stage, which can answer any query: it stores the keys from the test row to all rows, and searches them."""

from typing import NamedTuple

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.vectors import full, load, store
from fsbench.evaluation.knn.instructions import LANES, LINE, SIXTEEN, store_apart
from fsbench.evaluation.knn.pairwise.candidates import (
    QueryKeys,
    bound_of,
    count_candidates,
    cut_of,
    list_candidates,
    write_minima,
)
from fsbench.evaluation.knn.pairwise.packing import can_pack_floats, margin, pack_floats
from fsbench.evaluation.knn.pairwise.structures import (
    BATCH,
    EXCLUDED,
    GROUP,
    MAX_KEY,
    SIDE,
    UNDECIDED,
    MaskGrid,
    Packing,
    Pending,
    Scratch,
    StoredRows,
)
from fsbench.evaluation.knn.pairwise.tiles import copy_block, float_keys, negated_keys
from fsbench.evaluation.knn.pairwise.voting import clear_winner, conclude, vote

FLOAT64_COST = 32  # A float64 distance takes about as long as this many float32 keys.


class ScanBatch(NamedTuple):
    lines: Array  # (BATCH,) where each query's keys start,
    bounds: Array  # a key that k train rows do not exceed,
    limits: Array  # and the highest that a neighbour can have.
    keys: Array  # (SIDE, padded rows)
    groups: Array  # These two are as in QueryKeys.
    minima: Array  # (BATCH, 1 + groups, LANES)


@kernel
def scan(stored: StoredRows, grid: MaskGrid, packing: Packing, pending: Pending, scratch: Scratch) -> None:
    """Answer all pending queries. Consecutive queries with the same test row share its keys."""
    test_rows, work, stride = pending.test_rows, scratch.work, stored.levels.shape[1]
    keys = work[3 * BATCH :]
    batch = ScanBatch(work, work[BATCH:], work[2 * BATCH :], keys, keys[SIDE * stride :], keys[(SIDE + 1) * stride :])
    first = end = line = imprecise = 0  # There are keys for the queries up to `end`.
    while first < len(test_rows):
        # Heavy tails can leave so many rows to float64 that float32 keys are quicker.
        if not packing.float_keys and imprecise * FLOAT64_COST > (first + BATCH) * stride and can_pack_floats(grid):
            packing, end = pack_floats(stored, grid, scratch.packed), first
        if first == end:
            end, line = _write_keys(stored, packing, test_rows, first, keys, scratch), 0
        count = min(BATCH, end - first)
        for j in range(first, first + count):
            batch.lines[j - first] = line * stride
            line += test_rows[j] != test_rows[min(j + 1, end - 1)]
        imprecise += _classify(stored, grid, packing, pending, first, count, batch, scratch)
        first += count


@kernel
def _write_keys(
    stored: StoredRows, packing: Packing, test_rows: Array, query: int, keys: Array, scratch: Scratch
) -> int:
    """Write the keys of the next SIDE test rows from `query` on, and return the first query that they do not serve."""
    for line in range(SIDE):
        test_row = scratch.rows[line] = test_rows[min(query, len(test_rows) - 1)]
        while query < len(test_rows) and test_rows[query] == test_row:
            query += 1
    packed, down, stride = scratch.packed, len(scratch.packed) // 2, stored.levels.shape[1]
    copy_block(packed, packing, scratch.rows[:SIDE], down)
    for row in range(0, len(stored.by_number), SIDE):
        if packing.float_keys:
            store_apart(keys, row, stride, float_keys(packed, packing, down, row * packing.words))
        else:
            tie_breaks = load(stored.numbers, row, LINE) & (0 if packing.fixed_margin else -1)
            store_apart(keys, row, stride, tie_breaks - negated_keys(packed, packing, down, row * packing.words))
    return query


@kernel
def _classify(
    stored: StoredRows,
    grid: MaskGrid,
    packing: Packing,
    pending: Pending,
    first: int,
    count: int,
    batch: ScanBatch,
    scratch: Scratch,
) -> int:
    """Answer `count` queries, and return how many candidates more precise keys might have ruled out.

    Each step runs for all queries before the next, so that the processor can overlap them.
    """
    k, labels, imprecise = pending.k, pending.labels[first:], 0
    for j in range(count):
        labels[j] = UNDECIDED
        write_minima(_keys_of(pending, first, j, batch))
    for j in range(count):
        batch.bounds[j] = bound_of(_keys_of(pending, first, j, batch), k)
    for j in range(count):
        batch.limits[j] = min(batch.bounds[j] + margin(batch.bounds[j], packing), MAX_KEY)
    for j in range(0 if len(pending.neighbours) else count):  # Most labels show from two counts alone.
        guess = signed(stored.labels[pending.test_rows[first + j]])
        listed, alike = count_candidates(
            _keys_of(pending, first, j, batch), signed(batch.limits[j]), stored.labels, guess
        )
        voters = min(listed, k)
        labels[j] = clear_winner(stored, guess, voters - (listed - alike), voters - alike, voters)
    for j in range(count):
        if labels[j] == UNDECIDED:
            line, bound, limit = _keys_of(pending, first, j, batch), signed(batch.bounds[j]), signed(batch.limits[j])
            listed = list_candidates(line, limit, scratch.rows)
            if listed <= k:
                labels[j] = conclude(stored, pending, first + j, scratch.rows, listed, scratch.votes)
            else:
                sure, doubtful = _set_sure_apart(line, listed, k, packing, scratch)
                labels[j] = vote(stored, grid, pending, first + j, sure, doubtful, scratch)
            imprecise += (limit - bound > bound >> 4) * max(listed - 2 * k, 0)
    return imprecise


@kernel
def _keys_of(pending: Pending, first: int, j: int, batch: ScanBatch) -> QueryKeys:
    excluded = pending.excluded[pending.splits[first + j]]
    minima = batch.minima[j * (1 + len(excluded) // GROUP) * LANES :]
    return QueryKeys(batch.keys[batch.lines[j] :], excluded, minima, batch.groups)


@kernel
def _set_sure_apart(line: QueryKeys, count: int, k: int, packing: Packing, scratch: Scratch) -> tuple[int, int]:
    """Move sure neighbours to `scratch.voters`, keep the doubtful in `scratch.rows`, and return how many of each."""
    rows, keys = scratch.rows, scratch.row_keys
    store(keys, 0, full(EXCLUDED, SIXTEEN))
    store(keys, count & -LANES, full(EXCLUDED, SIXTEEN))
    for i in range(count):
        keys[i] = line.keys[rows[i]]
    cut = cut_of(keys, (count + LANES - 1) & -LANES, k)
    doubt = margin(cut, packing)
    sure = doubtful = 0
    for i in range(count):
        scratch.voters[unsigned(sure)] = rows[unsigned(doubtful)] = rows[i]
        sure += keys[i] < cut - doubt
        doubtful += abs(keys[i] - cut) <= doubt
    return sure, doubtful

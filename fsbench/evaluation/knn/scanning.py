"""The last stage, which can label any entry: it stores the keys from the query to all rows, and searches them."""

from typing import NamedTuple

from fsbench.arrays import Array
from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.keys import copy_block, fine_keys, negated_keys
from fsbench.evaluation.knn.layout import (
    BATCH,
    EXCLUDED,
    GROUP,
    MAX_KEY,
    SIDE,
    UNDECIDED,
    Entries,
    Packing,
    Scratch,
    Subset,
    Table,
)
from fsbench.evaluation.knn.packing import can_pack_fine, margin, pack_fine
from fsbench.evaluation.knn.search import Line, bound_of, count_candidates, cut_of, list_candidates, write_minima
from fsbench.evaluation.knn.vectors import LANES, full, load, store, store_apart
from fsbench.evaluation.knn.voting import conclude, majority, vote

FLOAT64_COST = 32  # A float64 distance takes about as long as this many fine keys.


class Batch(NamedTuple):
    lines: Array  # (BATCH,) where each entry's keys start,
    bounds: Array  # a key that k train rows reach,
    limits: Array  # and the highest that a neighbour can have.
    keys: Array  # (SIDE, padded rows)
    groups: Array
    minima: Array  # (BATCH, 1 + groups, LANES)


@kernel
def scan(table: Table, subset: Subset, packing: Packing, entries: Entries, scratch: Scratch) -> None:
    """Entries in a run with the same query share its keys."""
    queries, work, stride = entries.queries, scratch.work, table.levels.shape[1]
    keys = work[3 * BATCH :]
    batch = Batch(work, work[BATCH:], work[2 * BATCH :], keys, keys[SIDE * stride :], keys[(SIDE + 1) * stride :])
    first = end = line = blurred = 0  # There are keys for the entries up to `end`.
    while first < len(queries):
        # Heavy tails can leave so many rows to float64 that fine keys are quicker.
        if not packing.fine and blurred * FLOAT64_COST > (first + BATCH) * stride and can_pack_fine(subset):
            packing, end = pack_fine(table, subset, scratch.panel), first
        if first == end:
            end, line = _write_keys(table, packing, queries, first, keys, scratch), 0
        count = min(BATCH, end - first)
        for j in range(first, first + count):
            batch.lines[j - first] = line * stride
            line += queries[j] != queries[min(j + 1, end - 1)]
        blurred += _classify(table, subset, packing, entries, first, count, batch, scratch)
        first += count


@kernel
def _write_keys(table: Table, packing: Packing, queries: Array, entry: int, keys: Array, scratch: Scratch) -> int:
    """Write the keys of the next SIDE queries from `entry` on, and return where their entries end."""
    for line in range(SIDE):
        query = scratch.rows[line] = queries[min(entry, len(queries) - 1)]
        while entry < len(queries) and queries[entry] == query:
            entry += 1
    panel, down, stride = scratch.panel, len(scratch.panel) // 2, table.levels.shape[1]
    copy_block(panel, packing, scratch.rows[:SIDE], down)
    for row in range(0, len(table.by_number), SIDE):
        if packing.fine:
            store_apart(keys, row, stride, fine_keys(panel, packing, down, row * packing.words))
        else:
            tie_breaks = load(table.numbers, row, SIDE) & (0 if packing.slack else -1)
            store_apart(keys, row, stride, tie_breaks - negated_keys(panel, packing, down, row * packing.words))
    return entry


@kernel
def _classify(
    table: Table,
    subset: Subset,
    packing: Packing,
    entries: Entries,
    first: int,
    count: int,
    batch: Batch,
    scratch: Scratch,
) -> int:
    """Label `count` entries, and return how many candidates finer keys might have ruled out.

    Each step runs for all entries before the next, so that the processor can overlap them.
    """
    k, labels, blurred = entries.k, entries.labels[first:], 0
    for j in range(count):
        labels[j] = UNDECIDED
        write_minima(_line(entries, first, j, batch))
    for j in range(count):
        batch.bounds[j] = bound_of(_line(entries, first, j, batch), k)
    for j in range(count):
        batch.limits[j] = min(batch.bounds[j] + margin(batch.bounds[j], packing), MAX_KEY)
    for j in range(0 if len(entries.neighbours) else count):
        guess = signed(table.labels[entries.queries[first + j]])
        listed, alike = count_candidates(_line(entries, first, j, batch), signed(batch.limits[j]), table.labels, guess)
        voters = min(listed, k)
        labels[j] = majority(table, guess, voters - (listed - alike), voters - alike, voters)
    for j in range(count):
        if labels[j] == UNDECIDED:
            line, bound, limit = _line(entries, first, j, batch), signed(batch.bounds[j]), signed(batch.limits[j])
            listed = list_candidates(line, limit, scratch.rows)
            if listed <= k:
                labels[j] = conclude(table, entries, first + j, scratch.rows, listed, scratch.votes)
            else:
                seated, doubtful = _seat_sure(line, listed, k, packing, scratch)
                labels[j] = vote(table, subset, entries, first + j, seated, doubtful, scratch)
            blurred += (limit - bound > bound >> 4) * max(listed - 2 * k, 0)
    return blurred


@kernel
def _line(entries: Entries, first: int, j: int, batch: Batch) -> Line:
    excluded = entries.excluded[entries.splits[first + j]]
    minima = batch.minima[j * (1 + len(excluded) // GROUP) * LANES :]
    return Line(batch.keys[batch.lines[j] :], excluded, minima, batch.groups)


@kernel
def _seat_sure(line: Line, count: int, k: int, packing: Packing, scratch: Scratch) -> tuple[int, int]:
    """Move sure neighbours to `scratch.voters`, keep the doubtful in `scratch.rows`, and return how many of each."""
    rows, keys = scratch.rows, scratch.row_keys
    store(keys, 0, full(EXCLUDED, LANES))
    store(keys, count & -LANES, full(EXCLUDED, LANES))
    for i in range(count):
        keys[i] = line.keys[rows[i]]
    cut = cut_of(keys, (count + LANES - 1) & -LANES, k)
    doubt = margin(cut, packing)
    seated = doubtful = 0
    for i in range(count):
        scratch.voters[unsigned(seated)] = rows[unsigned(doubtful)] = rows[i]
        seated += keys[i] < cut - doubt
        doubtful += abs(keys[i] - cut) <= doubt
    return seated, doubtful

"""The first stage, for masks under which many rows are identical.

Rows at distance zero are the nearest, so a query with k identical train rows needs no keys. Identical rows are linked
into a *chain*, in the order of their numbers.
"""

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.lowering import Vector
from fsbench.compiled.vectors import bit_length, bits, full, load, store
from fsbench.evaluation.knn.knn_setup import NO_ROW
from fsbench.evaluation.knn.pairwise.structures import (
    GROUP,
    UNUSED,
    VARIETY,
    VARIETY_STEPS,
    WHOLE_GROUP,
    MaskGrid,
    Pending,
    Scratch,
    StoredRows,
)
from fsbench.evaluation.knn.pairwise.voting import conclude

MIXER = 0x9E3779B1  # 2**32 over the golden ratio, which spreads products evenly.
MOST_SPLITS = 32  # With more splits than a word has bits, no row is dropped.
SPLITS, _BY_SPLIT = np.arange(MOST_SPLITS, dtype=np.int32), Vector(np.uint32, MOST_SPLITS)


@kernel
def identical_rows_likely(stored: StoredRows, grid: MaskGrid) -> bool:
    """Whether a row would be identical to about one other if columns were independent. If not, there are more."""
    allowed = bit_length(len(stored.by_number)) * VARIETY_STEPS
    for i in range(len(grid.columns)):
        allowed -= stored.scales[grid.columns[i], VARIETY]
        if allowed < 0:
            return False
    return True


@kernel
def label_from_identical_rows(stored: StoredRows, grid: MaskGrid, pending: Pending, scratch: Scratch) -> None:
    """Answer the queries that have k identical train rows, and mark as UNUSED the rows that can never vote."""
    n_rows, stride = len(stored.by_number), stored.levels.shape[1]
    hashes, firsts, nexts = scratch.work, scratch.work[stride:], scratch.work[2 * stride :]
    sizes, latest, slots = scratch.work[3 * stride :], scratch.work[4 * stride :], scratch.work[5 * stride :]
    _hash_rows(stored, grid, hashes)
    _chain_identical(stored, grid, hashes, firsts, nexts, sizes, latest, slots)

    low = high = signed(pending.splits[0])
    for row in range(n_rows):
        latest[row] = NO_ROW  # From here on, the latest query whose test row is in the chain.
    for j in range(len(pending.test_rows)):
        first, split = firsts[pending.test_rows[j]], pending.splits[j]
        low, high = min(low, signed(split)), max(high, signed(split))
        if sizes[first] < pending.k:
            continue
        if latest[first] != NO_ROW and pending.splits[latest[first]] == split:
            pending.labels[j] = pending.labels[latest[first]]
            for i in range(pending.neighbours.shape[1]):
                pending.neighbours[pending.places[j], i] = pending.neighbours[pending.places[latest[first]], i]
        elif _list_train_rows(signed(first), nexts, pending.excluded[split], pending.k, scratch.rows) == pending.k:
            pending.labels[j] = conclude(stored, pending, j, scratch.rows, pending.k, scratch.votes)
        latest[first] = j

    if high - low < MOST_SPLITS:
        _drop_outranked(pending.excluded[low : high + 1], pending.k, nexts, sizes[:n_rows], hashes, scratch.roles)


@kernel
def _drop_outranked(excluded: Array, k: int, nexts: Array, sizes: Array, absences: Array, roles: Array) -> None:
    """Mark as UNUSED each row that comes after k train rows of its chain in every split."""
    for at in range(0, len(sizes), GROUP):
        absent = full(0, WHOLE_GROUP)  # A bit for each split that does not train on the row.
        for split in range(len(excluded)):
            absent = absent | load(excluded[split], at, WHOLE_GROUP) & 1 << split
        store(absences, at, absent)
    for first in range(len(sizes)):
        if sizes[first] > k:
            row, spare, missing = first, -k, full(0, _BY_SPLIT)
            while row != NO_ROW and (spare < 0 or bits(missing <= spare) != (1 << MOST_SPLITS) - 1):
                missing = missing + (full(absences[unsigned(row)], _BY_SPLIT) >> load(SPLITS, 0, _BY_SPLIT) & 1)
                row, spare = signed(nexts[unsigned(row)]), spare + 1
            while row != NO_ROW:
                roles[unsigned(row)], row = UNUSED, signed(nexts[unsigned(row)])


@kernel
def _hash_rows(stored: StoredRows, grid: MaskGrid, hashes: Array) -> None:
    stride = stored.levels.shape[1]
    for row in range(0, stride, GROUP):
        mixed = full(0, WHOLE_GROUP)
        for i in range(len(grid.columns)):
            mixed = (mixed + load(stored.levels, grid.columns[i] * stride + row, WHOLE_GROUP)) * MIXER
            mixed = mixed + (mixed >> 15)  # Levels differ in their high bits, which a product only moves up.
        store(hashes, row, mixed * MIXER)


@kernel
def _chain_identical(
    stored: StoredRows,
    grid: MaskGrid,
    hashes: Array,
    firsts: Array,
    nexts: Array,
    sizes: Array,
    lasts: Array,
    slots: Array,
) -> None:
    """Link each row to the first and next row of its chain. `sizes` has the length at the first, and 0 elsewhere."""
    n_bits = min(bit_length(len(stored.by_number)) + 2, 32)
    for slot in range(1 << n_bits):
        slots[slot] = NO_ROW
    for number in range(len(stored.by_number)):
        row = stored.by_number[number]
        slot = signed(hashes[row]) >> (32 - n_bits)
        while slots[unsigned(slot)] != NO_ROW and hashes[slots[unsigned(slot)]] != hashes[row]:
            slot = (slot + 1) & ((1 << n_bits) - 1)
        first = slots[unsigned(slot)]
        firsts[row], nexts[row], sizes[row] = row, NO_ROW, 0  # Rows that only share a chain's hash stay like this.
        if first == NO_ROW:
            slots[unsigned(slot)], lasts[row], sizes[row] = row, row, 1
        elif _same(stored, grid, row, first):
            firsts[row], nexts[lasts[first]], lasts[first] = first, row, row
            sizes[first] += 1


@kernel
def _same(stored: StoredRows, grid: MaskGrid, a: int, b: int) -> bool:
    a, b = stored.origins[a], stored.origins[b]
    for i in range(len(grid.columns)):  # noqa: SIM110 (Numba cannot compile a generator here)
        if stored.values[a, grid.columns[i]] != stored.values[b, grid.columns[i]]:
            return False
    return True


@kernel
def _list_train_rows(row: int, nexts: Array, excluded: Array, k: int, rows: Array) -> int:
    """List the first k train rows of the chain that starts at `row`, and return how many there are."""
    count = 0
    while row != NO_ROW and count < k:
        rows[unsigned(count)] = row
        count += not excluded[unsigned(row)]
        row = signed(nexts[unsigned(row)])
    return count

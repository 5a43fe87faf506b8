"""The first stage, for subsets under which many rows are the same. A query with k copies to train on needs no keys."""

import numpy as np

from fsbench.arrays import Array
from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.layout import (
    GROUP,
    UNUSED,
    VARIETY,
    VARIETY_STEPS,
    Entries,
    Scratch,
    Subset,
    Table,
)
from fsbench.evaluation.knn.vectors import at_most, bit_length, full, load, store
from fsbench.evaluation.knn.voting import conclude

END = 2**32 - 1  # In place of a row.
MIXER = 0x9E3779B1  # 2**32 over the golden ratio, which spreads products evenly.
MOST_SPLITS = 32  # With more, no row is dropped.
SPLITS = np.arange(MOST_SPLITS, dtype=np.int32)


@kernel
def copies_likely(table: Table, subset: Subset) -> bool:
    """Whether a row would have a copy or so if columns were independent. They seldom are, which makes more."""
    allowed = bit_length(len(table.by_number)) * VARIETY_STEPS
    for i in range(len(subset.columns)):
        allowed -= table.scales[subset.columns[i], VARIETY]
        if allowed < 0:
            return False
    return True


@kernel
def classify_copies(table: Table, subset: Subset, entries: Entries, scratch: Scratch) -> None:
    """Label the entries that have k copies, and mark as UNUSED each row that k earlier copies outrank in all splits."""
    n_rows, stride = len(table.by_number), table.levels.shape[1]
    hashes, firsts, nexts = scratch.work, scratch.work[stride:], scratch.work[2 * stride :]
    sizes, latest, slots = scratch.work[3 * stride :], scratch.work[4 * stride :], scratch.work[5 * stride :]
    _hash_rows(table, subset, hashes)
    _chain(table, subset, hashes, firsts, nexts, sizes, latest, slots)

    low = high = signed(entries.splits[0])
    for row in range(n_rows):
        latest[row] = END  # From here on, the latest entry among a chain's rows.
    for j in range(len(entries.queries)):
        first, split = firsts[entries.queries[j]], entries.splits[j]
        low, high = min(low, signed(split)), max(high, signed(split))
        if sizes[first] < entries.k:
            continue
        if latest[first] != END and entries.splits[latest[first]] == split:
            entries.labels[j] = entries.labels[latest[first]]
            for i in range(entries.neighbours.shape[1]):
                entries.neighbours[entries.places[j], i] = entries.neighbours[entries.places[latest[first]], i]
        elif _list_copies(signed(first), nexts, entries.excluded[split], entries.k, scratch.rows) == entries.k:
            entries.labels[j] = conclude(table, entries, j, scratch.rows, entries.k, scratch.votes)
        latest[first] = j

    if high - low < MOST_SPLITS:
        _drop_outranked(entries.excluded[low : high + 1], entries.k, nexts, sizes[:n_rows], hashes, scratch.roles)


@kernel
def _drop_outranked(excluded: Array, k: int, nexts: Array, sizes: Array, absences: Array, roles: Array) -> None:
    for at in range(0, len(sizes), GROUP):
        bits = full(0, GROUP)  # One for each split that does not train on the row.
        for split in range(len(excluded)):
            bits = bits | load(excluded[split], at, GROUP) & 1 << split
        store(absences, at, bits)
    for first in range(len(sizes)):
        if sizes[first] > k:
            row, spare, missing = first, -k, full(0, MOST_SPLITS)
            while row != END and (spare < 0 or at_most(missing, spare) != 2**MOST_SPLITS - 1):
                missing = missing + (full(absences[unsigned(row)], MOST_SPLITS) >> load(SPLITS, 0, MOST_SPLITS) & 1)
                row, spare = signed(nexts[unsigned(row)]), spare + 1
            while row != END:
                roles[unsigned(row)], row = UNUSED, signed(nexts[unsigned(row)])


@kernel
def _hash_rows(table: Table, subset: Subset, hashes: Array) -> None:
    stride = table.levels.shape[1]
    for row in range(0, stride, GROUP):
        mixed = full(0, GROUP)
        for i in range(len(subset.columns)):
            mixed = (mixed + load(table.levels, subset.columns[i] * stride + row, GROUP)) * MIXER
            mixed = mixed + (mixed >> 15)  # Levels differ in their high bits, which a product only moves up.
        store(hashes, row, mixed * MIXER)


@kernel
def _chain(
    table: Table, subset: Subset, hashes: Array, firsts: Array, nexts: Array, sizes: Array, lasts: Array, slots: Array
) -> None:
    """Link each row to its first copy and its next, by number. The first holds the size of the chain, and others 0."""
    bits = min(bit_length(len(table.by_number)) + 2, 32)
    for slot in range(1 << bits):
        slots[slot] = END
    for number in range(len(table.by_number)):
        row = table.by_number[number]
        slot = signed(hashes[row]) >> (32 - bits)
        while slots[unsigned(slot)] != END and hashes[slots[unsigned(slot)]] != hashes[row]:
            slot = (slot + 1) & ((1 << bits) - 1)
        first = slots[unsigned(slot)]
        firsts[row], nexts[row], sizes[row] = row, END, 0  # Rows that only share a hash with a chain stay like this.
        if first == END:
            slots[unsigned(slot)], lasts[row], sizes[row] = row, row, 1
        elif _same(table, subset, row, first):
            firsts[row], nexts[lasts[first]], lasts[first] = first, row, row
            sizes[first] += 1


@kernel
def _same(table: Table, subset: Subset, a: int, b: int) -> bool:
    a, b = table.origins[a], table.origins[b]
    for i in range(len(subset.columns)):
        if table.values[a, subset.columns[i]] != table.values[b, subset.columns[i]]:
            return False
    return True


@kernel
def _list_copies(row: int, nexts: Array, excluded: Array, k: int, rows: Array) -> int:
    """List the first k train rows of the chain that starts at `row`, and return how many there are."""
    count = 0
    while row != END and count < k:
        rows[unsigned(count)] = row
        count += not excluded[unsigned(row)]
        row = signed(nexts[unsigned(row)])
    return count

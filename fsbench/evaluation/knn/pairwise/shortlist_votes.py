"""Answer queries from their shortlists, which `shortlists.py` describes.

A shortlist serves all the splits that test its row, so it may hold rows that a query does not train on.
"""

import math

import numpy as np

from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.vectors import count_bits, first_bit
from fsbench.evaluation.knn.pairwise.shortlists import Shortlists, place_of
from fsbench.evaluation.knn.pairwise.structures import (
    BATCH,
    SIDE,
    UNDECIDED,
    MaskGrid,
    Packing,
    Pending,
    Scratch,
    StoredRows,
)
from fsbench.evaluation.knn.pairwise.voting import conclude, vote


@kernel
def read_lists(
    stored: StoredRows, grid: MaskGrid, packing: Packing, pending: Pending, lists: Shortlists, scratch: Scratch
) -> None:
    """Answer each query whose shortlist leaves no doubt.

    One comparison settles most: a *decisive* entry must be surely nearer than a *rival*. If the neighbours are wanted,
    those are the k-th train row and the next. If a label is wanted, they are the vote that gives a favourite label its
    majority, and the vote against it that would make a majority impossible.

    `train`, `alike` and `unlike` have a bit for each place of a list: a train row, one with the guessed label, one
    without.
    """
    k, needed = pending.k, pending.k // 2 + 1  # So many votes win. k + 1 − needed against prevent that.
    decisive, rivals = scratch.batch, scratch.batch[BATCH:]
    favourites, trains = scratch.batch[2 * BATCH :], scratch.batch[3 * BATCH :]
    for first in range(0, len(pending.test_rows), BATCH):
        # Each step runs for a whole batch before the next, so that the processor can overlap queries.
        size, labels = min(BATCH, len(pending.test_rows) - first), pending.labels[first:]
        if len(pending.neighbours):
            for j in range(size):
                start, split = (
                    _start_of(pending.test_rows[unsigned(first + j)], lists),
                    pending.splits[unsigned(first + j)],
                )
                neighbours, train = pending.neighbours[pending.places[unsigned(first + j)]], 0
                for place in range(lists.depth - 1, -1, -1):
                    row = _row_of(lists.entries[unsigned(start + place * SIDE)], stored, lists)
                    train = 2 * train + 1 + pending.excluded[split, row]
                favourites[j], trains[j], entry = 0, train, 0
                for i in range(k):
                    entry = _entry_at(start, first_bit(train), lists)
                    neighbours[i] = entry & (1 << lists.number_bits) - 1
                    train &= train - 1
                decisive[j], rivals[j] = entry, _entry_at(start, first_bit(train), lists)
        else:
            for j in range(size):
                # The true label makes the best guess. It changes how soon the winner is known, never which it is.
                test_row, split = pending.test_rows[unsigned(first + j)], pending.splits[unsigned(first + j)]
                start, guess, train, alike = _start_of(test_row, lists), stored.labels[test_row], 0, 0
                for place in range(lists.depth - 1, -1, -1):
                    row = _row_of(lists.entries[unsigned(start + place * SIDE)], stored, lists)
                    train = 2 * train + 1 + pending.excluded[split, row]
                    alike = 2 * alike + (stored.labels[row] == guess)
                alike, unlike = _drop_bits(train & alike, k - needed), _drop_bits(train & ~alike, k - needed)
                win, loss = first_bit(_drop_bits(alike, 1 - k % 2)), first_bit(_drop_bits(unlike, 1 - k % 2))
                lost = (loss < win) & (stored.n_classes == 2)
                decisive[j] = _entry_at(start, loss if lost else win, lists)
                rivals[j] = _entry_at(start, first_bit(alike if lost else unlike), lists)
                favourites[j], trains[j] = guess ^ lost, train
        for j in range(size):
            sure = decisive[j] < _surely_nearer(signed(rivals[j]), lists.number_bits, grid, packing)
            labels[j] = favourites[j] if sure else UNDECIDED
        for j in range(size):
            if labels[j] == UNDECIDED:
                labels[j] = _read_closely(stored, grid, packing, pending, first + j, signed(trains[j]), lists, scratch)


@kernel
def count_imprecise(grid: MaskGrid, packing: Packing, pending: Pending, lists: Shortlists) -> int:
    """How many queries' shortlists have keys so small that the margin is over half of them."""
    count = 0
    for j in range(len(pending.test_rows)):
        cutoff = signed(_entry_at(_start_of(pending.test_rows[j], lists), lists.depth, lists))
        count += _surely_nearer(cutoff, lists.number_bits, grid, packing) + (1 << 23) < cutoff
    return count


@kernel
def _read_closely(
    stored: StoredRows,
    grid: MaskGrid,
    packing: Packing,
    pending: Pending,
    j: int,
    train: int,
    lists: Shortlists,
    scratch: Scratch,
) -> int:
    """Answer query j if its list holds every row that may be among the k nearest, or else return UNDECIDED."""
    rows, entries, k = scratch.rows, scratch.row_keys, pending.k
    start, count = _start_of(pending.test_rows[j], lists), count_bits(train)
    for i in range(count + 1):
        entries[i] = _entry_at(start, first_bit(train), lists)
        rows[i] = _row_of(entries[i], stored, lists)
        train &= train - 1
    sure = 0
    for end in range(k, count + 1):
        cut = _surely_nearer(signed(entries[end]), lists.number_bits, grid, packing)
        if end == k:
            for i in range(k):
                sure += entries[i] < cut  # At most k − 1 others can be nearer than such a row.
        if sure == k:
            return conclude(stored, pending, j, rows, k, scratch.votes)
        if entries[k - 1] < cut:
            for i in range(end):
                scratch.voters[i] = rows[max(i - sure, 0)] = rows[i]
            return vote(stored, grid, pending, j, sure, end - sure, scratch)
    return UNDECIDED


@kernel
def _start_of(test_row: int, lists: Shortlists) -> int:
    """Where a test row's list begins in `lists.entries`."""
    position = signed(lists.position_of[test_row])
    return place_of(lists, position & -SIDE, 0) + (position & SIDE - 1)


@kernel
def _entry_at(start: int, place: int, lists: Shortlists) -> int:
    """The entry, or the list's cutoff if that is lower: a row that was left off the list may be as near as that."""
    cutoff = lists.entries[unsigned(start + lists.depth * SIDE)]
    return min(lists.entries[unsigned(start + min(place, lists.depth) * SIDE)], cutoff)


@kernel
def _row_of(entry: int, stored: StoredRows, lists: Shortlists) -> int:
    return stored.by_number[unsigned(min(entry & (1 << lists.number_bits) - 1, len(stored.by_number) - 1))]


@kernel
def _drop_bits(bits: int, count: int) -> int:
    """Clear the lowest `count` bits that are set."""
    for _ in range(count):
        bits &= bits - 1
    return bits


@kernel
def _surely_nearer(entry: int, number_bits: int, grid: MaskGrid, packing: Packing) -> int:
    """A row whose entry is below the result is surely nearer than every row with `entry` or a higher one."""
    # An exact key this small loses no bits to the row's number, which then breaks ties as the rule says.
    # Here and below, (127 + n) << 23 is 2**n as a float32.
    if grid.spare_bits and entry < (127 + 24 + grid.spare_bits - number_bits) << 23:
        return signed(entry)
    kept = -1 << number_bits
    key: float = np.uint32(min(signed(entry), (127 + 31) << 23) & kept).view(np.float32).item() * (1 - 2.0**-22)
    lower = max(key - packing.fixed_margin - packing.root_margin * math.sqrt(key) - packing.relative_margin * key, 0.0)
    return signed(np.float32(lower).view(np.uint32)) & kept

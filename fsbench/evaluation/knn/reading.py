"""From shortlists to labels."""

import math

import numpy as np

from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.layout import BATCH, SIDE, UNDECIDED, Entries, Packing, Scratch, Subset, Table
from fsbench.evaluation.knn.shortlists import Lists, place_of
from fsbench.evaluation.knn.vectors import count_bits, first_bit
from fsbench.evaluation.knn.voting import conclude, vote


@kernel
def read_lists(
    table: Table, subset: Subset, packing: Packing, entries: Entries, lists: Lists, scratch: Scratch
) -> None:
    """Label each entry whose list shows who wins.

    A label wins if its last needed vote, the *lead*, surely outranks the *threat*: the vote against it that would leave
    too few seats. That is tried for one label, or for either of two. `train` and `alike` have a bit for each place.
    """
    k, needed = entries.k, entries.k // 2 + 1  # So many votes win, and k + 1 − needed against them prevent it.
    leads, threats = scratch.batch, scratch.batch[BATCH:]
    sides, trains = scratch.batch[2 * BATCH :], scratch.batch[3 * BATCH :]
    for first in range(0, len(entries.queries), BATCH):
        # Each step runs for a whole batch before the next, so that the processor can overlap entries.
        size, labels = min(BATCH, len(entries.queries) - first), entries.labels[first:]
        for j in range(size if len(entries.neighbours) else 0):
            start, split = _start_of(entries.queries[unsigned(first + j)], lists), entries.splits[unsigned(first + j)]
            neighbours, train = entries.neighbours[entries.places[unsigned(first + j)]], 0
            for place in range(lists.depth - 1, -1, -1):
                row = _row_of(lists.marks[unsigned(start + place * SIDE)], table, lists)
                train = 2 * train + 1 + entries.excluded[split, row]
            sides[j], trains[j], mark = 0, train, 0
            for i in range(k):
                mark = _mark_at(start, first_bit(train), lists)
                neighbours[i] = mark & (1 << lists.number_bits) - 1
                train &= train - 1
            leads[j], threats[j] = mark, _mark_at(start, first_bit(train), lists)
        for j in range(0 if len(entries.neighbours) else size):
            # The true label makes the best guess. It changes how soon the winner is known, never which it is.
            query, split = entries.queries[unsigned(first + j)], entries.splits[unsigned(first + j)]
            start, guess, train, alike = _start_of(query, lists), table.labels[query], 0, 0
            for place in range(lists.depth - 1, -1, -1):
                row = _row_of(lists.marks[unsigned(start + place * SIDE)], table, lists)
                train = 2 * train + 1 + entries.excluded[split, row]
                alike = 2 * alike + (table.labels[row] == guess)
            alike, unlike = _drop_bits(train & alike, k - needed), _drop_bits(train & ~alike, k - needed)
            win, loss = first_bit(_drop_bits(alike, 1 - k % 2)), first_bit(_drop_bits(unlike, 1 - k % 2))
            lost = (loss < win) & (table.n_classes == 2)
            leads[j] = _mark_at(start, loss if lost else win, lists)
            threats[j] = _mark_at(start, first_bit(alike if lost else unlike), lists)
            sides[j], trains[j] = guess ^ lost, train
        for j in range(size):
            sure = leads[j] < _surely_nearer(signed(threats[j]), lists.number_bits, subset, packing)
            labels[j] = sides[j] if sure else UNDECIDED
        for j in range(size):
            if labels[j] == UNDECIDED:
                labels[j] = _read_closely(table, subset, packing, entries, first + j, signed(trains[j]), lists, scratch)


@kernel
def count_blurred(subset: Subset, packing: Packing, entries: Entries, lists: Lists) -> int:
    """How many entries' lists lie so near that rounding can halve their keys."""
    count = 0
    for j in range(len(entries.queries)):
        floor = signed(_mark_at(_start_of(entries.queries[j], lists), lists.depth, lists))
        count += _surely_nearer(floor, lists.number_bits, subset, packing) + (1 << 23) < floor
    return count


@kernel
def _read_closely(
    table: Table, subset: Subset, packing: Packing, entries: Entries, j: int, train: int, lists: Lists, scratch: Scratch
) -> int:
    """The label, if the list holds every row that may be among the k nearest."""
    rows, marks, k = scratch.rows, scratch.row_keys, entries.k
    start, count = _start_of(entries.queries[j], lists), count_bits(train)
    for i in range(count + 1):
        marks[i] = _mark_at(start, first_bit(train), lists)
        rows[i] = _row_of(marks[i], table, lists)
        train &= train - 1
    sure = 0
    for end in range(k, count + 1):
        cut = _surely_nearer(signed(marks[end]), lists.number_bits, subset, packing)
        if end == k:
            for i in range(k):
                sure += marks[i] < cut  # Only the k before the cut can outrank such a row.
        if sure == k:
            return conclude(table, entries, j, rows, k, scratch.votes)
        if marks[k - 1] < cut:
            for i in range(end):
                scratch.voters[i] = rows[max(i - sure, 0)] = rows[i]
            return vote(table, subset, entries, j, sure, end - sure, scratch)
    return UNDECIDED


@kernel
def _start_of(query: int, lists: Lists) -> int:
    seat = signed(lists.seat_of[query])
    return place_of(lists, seat & -SIDE, 0) + (seat & SIDE - 1)


@kernel
def _mark_at(start: int, place: int, lists: Lists) -> int:
    """From the floor on, a list may have gaps, so the floor stands in for whatever comes there."""
    floor = lists.marks[unsigned(start + lists.depth * SIDE)]
    return min(lists.marks[unsigned(start + min(place, lists.depth) * SIDE)], floor)


@kernel
def _row_of(mark: int, table: Table, lists: Lists) -> int:
    return table.by_number[unsigned(min(mark & (1 << lists.number_bits) - 1, len(table.by_number) - 1))]


@kernel
def _drop_bits(bits: int, count: int) -> int:
    for _ in range(count):
        bits &= bits - 1
    return bits


@kernel
def _surely_nearer(mark: int, number_bits: int, subset: Subset, packing: Packing) -> int:
    """Every row with a mark below the result outranks every row with `mark` or more."""
    # Up to here an exact key loses nothing to the number, which then breaks ties as the rule says.
    if subset.spare_bits and mark < (127 + 24 + subset.spare_bits - number_bits) << 23:
        return signed(mark)
    kept = -1 << number_bits
    key: float = np.uint32(min(signed(mark), (127 + 31) << 23) & kept).view(np.float32).item() * (1 - 2.0**-22)
    lower = max(key - packing.slack - packing.blur * math.sqrt(key) - packing.drift * key, 0.0)
    return signed(np.float32(lower).view(np.uint32)) & kept

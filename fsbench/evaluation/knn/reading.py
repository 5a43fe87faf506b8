"""From shortlists to labels."""

import math

import numpy as np

from fsbench.arrays import Array
from fsbench.evaluation.knn.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.layout import BATCH, SIDE, UNDECIDED, Entries, Packing, Scratch, Subset, Table
from fsbench.evaluation.knn.shortlists import Lists
from fsbench.evaluation.knn.voting import majority, vote, winner


@kernel
def read_lists(
    table: Table, subset: Subset, packing: Packing, entries: Entries, lists: Lists, scratch: Scratch
) -> None:
    """Label each entry whose list shows who wins."""
    k, width = entries.k, lists.depth + 1
    counts, cuts, marks = scratch.batch, scratch.batch[BATCH:], scratch.batch[2 * BATCH :]
    rows = marks[BATCH * width :]
    for first in range(0, len(entries.queries), BATCH):
        # Each step runs for a whole batch before the next, so that the processor can overlap entries.
        size, labels = min(BATCH, len(entries.queries) - first), entries.labels[first:]
        for j in range(size):
            count = counts[j] = _train_rows(table, entries, first + j, lists, marks, rows, j * width)
            cuts[j] = marks[unsigned(j * width + min(count, k))]
        for j in range(size):
            # Only the k before it can outrank a row that is surely nearer than the next.
            cuts[j] = _surely_nearer(signed(cuts[j]), lists.number_bits, subset, packing)
        for j in range(size):
            guess, sure, alike = signed(table.labels[entries.queries[unsigned(first + j)]]), 0, 0
            for i in range(min(signed(counts[j]), k)):
                at = unsigned(j * width + i)
                sure += marks[at] < cuts[j]
                alike += (marks[at] < cuts[j]) & (table.labels[rows[at]] == guess)
            labels[j], cuts[j] = majority(table, guess, alike, sure - alike, k), sure
        for j in range(size):
            if labels[j] != UNDECIDED or counts[j] < k:
                continue
            start, sure, end = j * width, signed(cuts[j]), k
            if sure == k:
                labels[j] = winner(table.labels, rows[start:], k, scratch.votes)
                continue
            last = marks[start + k - 1]
            while end <= counts[j] and last >= _surely_nearer(
                signed(marks[start + end]), lists.number_bits, subset, packing
            ):
                end += 1
            if end <= counts[j]:
                for i in range(end):
                    scratch.voters[i] = scratch.rows[max(i - sure, 0)] = rows[start + i]
                labels[j] = vote(table, subset, entries.queries[first + j], sure, end - sure, k, scratch)


@kernel
def _train_rows(table: Table, entries: Entries, j: int, lists: Lists, marks: Array, rows: Array, to: int) -> int:
    """Copy the train rows below the floor of an entry's list, then the floor, and return how many rows there are."""
    seat, excluded = signed(lists.seat_of[entries.queries[unsigned(j)]]), entries.excluded[entries.splits[unsigned(j)]]
    start = (seat & -SIDE) * (lists.depth + 1) + (seat & SIDE - 1)
    floor, end = lists.marks[unsigned(start + lists.depth * SIDE)], to
    for place in range(lists.depth):
        mark = marks[unsigned(end)] = lists.marks[unsigned(start + place * SIDE)]
        if mark >= floor:
            break
        row = rows[unsigned(end)] = table.by_number[unsigned(mark & (1 << lists.number_bits) - 1)]
        end += 1 + excluded[row]
    marks[unsigned(end)] = floor
    return end - to


@kernel
def _surely_nearer(mark: int, number_bits: int, subset: Subset, packing: Packing) -> int:
    """Every row with a mark below the result outranks every row with `mark` or more."""
    # Up to here an exact key loses nothing to the number, which then breaks ties as the rule says.
    if subset.spare_bits and mark < (127 + 24 + subset.spare_bits - number_bits) << 23:
        return signed(mark)
    kept = -1 << number_bits
    key: float = np.uint32(min(signed(mark), (127 + 31) << 23) & kept).view(np.float32).item() * (1 - 2.0**-22)
    lower = max(key - packing.slack - packing.blur * math.sqrt(key), 0.0)
    return signed(np.float32(lower).view(np.uint32)) & kept

"""The main stage: one pass over the pairs of rows keeps a sorted list of the nearest for each query.

A list holds *marks*: keys as float32, with the row's number in place of their last bits. It ends in a *floor*, which
the mark of every row that is not on it reaches. The lists of a block of queries lie side by side, one in each lane.
"""

from typing import Any, NamedTuple

from fsbench.arrays import Array
from fsbench.evaluation.knn.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.keys import copy_block, negated_keys
from fsbench.evaluation.knn.layout import (
    EXCLUDED,
    MAX_KEY,
    QUERY,
    SIDE,
    VOTER,
    Entries,
    Packing,
    Scratch,
    Table,
)
from fsbench.evaluation.knn.vectors import (
    bit_length,
    equal_to,
    full,
    load,
    maximum,
    minimum,
    spread,
    store,
    three_lowest,
    to_floats,
    transpose,
    where_below,
    where_equal,
)

ALL_LANES = 2**SIDE - 1
ONE = 127 << 23  # As a float32.


class Lists(NamedTuple):
    marks: Array  # (blocks of queries, depth + 1, SIDE)
    depth: int
    number_bits: int
    seat_of: Array  # (rows,) where a query stands among the rows that take part.


class Seats(NamedTuple):
    """The rows that take part, queries first, padded to whole blocks."""

    numbers: Array
    folds: Array
    n_queries: int
    start: int  # In the panel.


@kernel
def make_lists(table: Table, packing: Packing, entries: Entries, folds: Array, depth: int, scratch: Scratch) -> Lists:
    stride = table.levels.shape[1]
    seats = _seat(table, packing, entries, folds, scratch)
    lists = Lists(scratch.work[4 * stride :], depth, bit_length(len(table.values) - 1), scratch.work[3 * stride :])
    rounds = _rounds_needed(len(seats.numbers), entries.k, packing)
    key_bits = MAX_KEY & -1 << lists.number_bits  # Without the sign.
    for at in range(0, (seats.n_queries + SIDE - 1 & -SIDE) * (depth + 1), SIDE):
        store(lists.marks, at, full(EXCLUDED, SIDE))
    for across in range(0, seats.n_queries, SIDE):
        own_folds = load(seats.folds, across, SIDE)
        for down in range(across, len(seats.numbers), SIDE):
            fold = seats.folds[unsigned(down)]
            shared = equal_to(own_folds, fold)
            if shared == ALL_LANES and equal_to(load(seats.folds, down, SIDE), fold) == ALL_LANES:
                continue
            lines, lanes = seats.start + down * packing.words, seats.start + across * packing.words
            tile = negated_keys(scratch.panel, packing, lines, lanes)
            if shared:
                tile = where_equal(spread(seats.folds, down), own_folds, MAX_KEY, tile)
            marks = to_floats(tile, ONE) & key_bits | spread(seats.numbers, down)
            _admit(lists, across, marks, rounds)
            if across < down < seats.n_queries:
                _admit(lists, down, transpose(marks) & key_bits | spread(seats.numbers, across), rounds)
    return lists


@kernel
def _seat(table: Table, packing: Packing, entries: Entries, folds: Array, scratch: Scratch) -> Seats:
    stride = table.levels.shape[1]
    numbers, seat_folds = scratch.work, scratch.work[stride:]
    rows, seat_of = scratch.rows, scratch.work[3 * stride :]
    for j in range(len(entries.queries)):
        scratch.roles[entries.queries[j]] = QUERY
    count = n_queries = moved = 0
    for role in range(QUERY, VOTER - 1, -1):
        n_queries = count
        for row in range(len(table.values)):
            rows[unsigned(count)] = row
            count += scratch.roles[row] == role
    for seat in range(count):
        row = rows[seat]
        numbers[seat], seat_folds[seat], seat_of[row] = table.numbers[row], folds[row], seat
        moved |= signed(row) - seat
    padded = count + SIDE - 1 & -SIDE
    for seat in range(count, padded):
        rows[seat], numbers[seat], seat_folds[seat] = 0, EXCLUDED, seat_folds[count - 1]
    start = len(scratch.panel) // 2 if moved else 0
    for seat in range(0, padded if moved else 0, SIDE):
        copy_block(scratch.panel, packing, rows[seat:], start + seat * packing.words)
    return Seats(numbers[:padded], seat_folds, n_queries, start)


@kernel
def _rounds_needed(n_rows: int, k: int, packing: Packing) -> int:
    """A round admits two rows of a block. Have so many that a block seldom holds more of a query's k + 1 nearest."""
    rounds, crowded = 0, k + 1.0  # The expected number of sets of 2·rounds + 1 of those rows that share a block.
    while rounds == 0 or crowded * (packing.words + 16) > 4:
        rounds += 1
        for size in range(2 * rounds, 2 * rounds + 2):
            crowded *= (k + 2 - size) / size * (SIDE + 1 - size) / n_rows
    return rounds


@kernel
def _admit(lists: Lists, block: int, marks: Any, rounds: int) -> None:
    """Merge each lane's lowest marks into its list. The lowest that is left out lowers the floor."""
    start = block * (lists.depth + 1)
    end = start + lists.depth * SIDE
    while True:
        first, second, third = three_lowest(marks)
        one_up = two_up = full(0, SIDE)
        for at in range(start, end + SIDE, SIDE):
            old = load(lists.marks, at, SIDE)
            store(lists.marks, at, minimum(old, minimum(maximum(one_up, first), maximum(two_up, second))))
            one_up, two_up = old, one_up
        rounds -= 1
        if not rounds:
            break
        marks = where_below(marks, third, EXCLUDED, marks)
    store(lists.marks, end, minimum(load(lists.marks, end, SIDE), third))

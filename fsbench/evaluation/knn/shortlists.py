"""The main stage: one pass over the pairs of rows keeps a sorted list of the nearest for each query.

A list holds *marks*: keys as float32, with the row's number in place of their last bits. It ends in a *floor*, which
the mark of every row that is not on it reaches. The lists of a block of queries lie side by side, one in each lane.

Sorting every row in would take too long. Of each *span* of rows only the nearest two go on the list, and the third
lowers the floor. That can leave a list too short to settle the vote, but never wrong.
"""

from typing import Any, NamedTuple

from fsbench.arrays import Array
from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.keys import copy_block, fine_keys, negated_keys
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
LONGEST_SPAN = 256
ONE = 127 << 23  # As a float32.


class Lists(NamedTuple):
    marks: Array  # (blocks of queries, depth + 4, SIDE): the list, its floor, and the lowest three of the current span.
    depth: int
    span: int  # A power of two, and at least SIDE.
    rounds: int  # How often the next two are taken from a span. More than once only if that is a single block.
    number_bits: int
    seat_of: Array  # (rows,) where a query stands among the rows that take part.


class Seats(NamedTuple):
    """The rows that take part, queries first, padded to whole blocks."""

    numbers: Array
    folds: Array
    seat_of: Array
    n_queries: int
    start: int  # In the panel.


@kernel
def make_lists(table: Table, packing: Packing, entries: Entries, folds: Array, depth: int, scratch: Scratch) -> Lists:
    stride, number_bits = table.levels.shape[1], bit_length(len(table.by_number) - 1)
    seats = _seat(table, packing, entries, folds, scratch)
    span, rounds = _span_and_rounds(len(seats.numbers), entries.k, packing)
    lists = Lists(scratch.work[3 * stride :], depth, span, rounds, number_bits, seats.seat_of)
    key_bits = MAX_KEY & -1 << number_bits  # Without the sign.
    for at in range(0, place_of(lists, seats.n_queries + SIDE - 1 & -SIDE, 0), SIDE):
        store(lists.marks, at, full(EXCLUDED, SIDE))
    for across in range(0, seats.n_queries, SIDE):
        own_folds = load(seats.folds, across, SIDE)
        for down in range(across, len(seats.numbers), SIDE):
            fold = seats.folds[unsigned(down)]
            shared = equal_to(own_folds, fold)
            if shared == ALL_LANES and equal_to(load(seats.folds, down, SIDE), fold) == ALL_LANES:
                continue
            lines, lanes = seats.start + down * packing.words, seats.start + across * packing.words
            if packing.fine:
                tile = fine_keys(scratch.panel, packing, lines, lanes)
            else:
                tile = negated_keys(scratch.panel, packing, lines, lanes)
            if shared:
                tile = where_equal(spread(seats.folds, down), own_folds, MAX_KEY, tile)
            marks = to_floats(tile, ONE) & key_bits | spread(seats.numbers, down)
            _admit(lists, across, down, marks)
            if across < down < seats.n_queries:
                _admit(lists, down, across, transpose(marks) & key_bits | spread(seats.numbers, across))
        if span > SIDE:
            first, second, third = _held(lists, across)
            _insert(lists, across, first, second)
            _lower_floor(lists, across, third)
    return lists


@kernel
def _seat(table: Table, packing: Packing, entries: Entries, folds: Array, scratch: Scratch) -> Seats:
    """If the rows that take part are not the first of the table, they are copied to the panel's second half."""
    stride = table.levels.shape[1]
    numbers, seat_folds = scratch.work, scratch.work[stride:]
    rows, seat_of = scratch.rows, scratch.work[2 * stride :]
    for j in range(len(entries.queries)):
        scratch.roles[entries.queries[j]] = QUERY
    count = n_queries = moved = 0
    for role in range(QUERY, VOTER - 1, -1):
        n_queries = count
        for row in range(len(table.by_number)):
            rows[unsigned(count)] = row
            count += scratch.roles[row] == role
    for j in range(len(entries.queries)):
        scratch.roles[entries.queries[j]] = VOTER
    for seat in range(count):
        row = rows[seat]
        numbers[seat], seat_folds[seat], seat_of[row] = table.numbers[row], folds[row], seat
        moved |= signed(row) - seat
    padded = count + SIDE - 1 & -SIDE
    for seat in range(count, padded):
        rows[seat], numbers[seat], seat_folds[seat] = 0, EXCLUDED, seat_folds[count - 1]
    start = len(scratch.panel) // 2 if moved else 0
    for seat in range(0, padded if moved else 0, SIDE):
        copy_block(scratch.panel, packing, rows[seat : seat + SIDE], start + seat * packing.words)
    return Seats(numbers[:padded], seat_folds, seat_of, n_queries, start)


@kernel
def _span_and_rounds(n_rows: int, k: int, packing: Packing) -> tuple[int, int]:
    """The cheapest that seldom lose one of a query's k + 1 nearest. With more words, a loss costs more."""
    span, rounds, tolerance = SIDE, 1, 4 / (packing.words + 16)
    while _crowding(n_rows, k, span, rounds) > tolerance:
        rounds += 1
    while span < LONGEST_SPAN and _crowding(n_rows, k, 2 * span, 1) < tolerance / 8 and rounds == 1:
        span *= 2
    return span, rounds


@kernel
def _crowding(n_rows: int, k: int, span: int, rounds: int) -> float:
    """The expected number of sets of 2·rounds + 1 rows, among k + 1 taken at random, that share a span."""
    sets = k + 1.0
    for size in range(2, 2 * rounds + 2):
        sets *= (k + 2 - size) * (span + 1 - size) / (size * n_rows)
    return sets


@kernel
def _admit(lists: Lists, block: int, source: int, marks: Any) -> None:
    """Offer the lists of `block` the marks of the block `source`."""
    first, second, third = three_lowest(marks)
    if lists.span > SIDE:
        a, b, c = _held(lists, block)
        loser, rival = maximum(a, first), minimum(b, second)
        first, second = minimum(a, first), minimum(loser, rival)
        third = minimum(minimum(c, third), maximum(loser, rival))
        if source & lists.span - 1:
            _hold(lists, block, first, second, third)
            return
        _hold(lists, block, full(EXCLUDED, SIDE), full(EXCLUDED, SIDE), full(EXCLUDED, SIDE))
    for _ in range(lists.rounds - 1):
        _insert(lists, block, first, second)
        marks = where_below(marks, third, EXCLUDED, marks)
        first, second, third = three_lowest(marks)
    _insert(lists, block, first, second)
    _lower_floor(lists, block, third)


@kernel
def _insert(lists: Lists, block: int, first: Any, second: Any) -> None:
    """Merge two marks, in order, into each list. What they push off its end lowers the floor."""
    one_up = two_up = full(0, SIDE)
    for place in range(lists.depth + 1):
        at = place_of(lists, block, place)
        old = load(lists.marks, at, SIDE)
        store(lists.marks, at, minimum(old, minimum(maximum(one_up, first), maximum(two_up, second))))
        one_up, two_up = old, one_up


@kernel
def _lower_floor(lists: Lists, block: int, marks: Any) -> None:
    at = place_of(lists, block, lists.depth)
    store(lists.marks, at, minimum(load(lists.marks, at, SIDE), marks))


@kernel
def _held(lists: Lists, block: int) -> tuple[Any, Any, Any]:
    at = place_of(lists, block, lists.depth + 1)
    return load(lists.marks, at, SIDE), load(lists.marks, at + SIDE, SIDE), load(lists.marks, at + 2 * SIDE, SIDE)


@kernel
def _hold(lists: Lists, block: int, first: Any, second: Any, third: Any) -> None:
    at = place_of(lists, block, lists.depth + 1)
    store(lists.marks, at, first)
    store(lists.marks, at + SIDE, second)
    store(lists.marks, at + 2 * SIDE, third)


@kernel
def place_of(lists: Lists, block: int, place: int) -> int:
    return block * (lists.depth + 4) + place * SIDE

"""The main stage: one pass over the pairs of rows keeps a sorted *shortlist* of the nearest for each test row.

An *entry* of a list is a key as a float32, with the row's number in place of its last bits. After the entries comes the
list's *cutoff*: no row that was left off the list has an entry below it. The lists of a block of test rows lie side by
side, one in each vector lane.

Sorting every row into the lists would take too long. Of each *stretch* of consecutive rows, only the nearest two go on
a list, and the third lowers its cutoff. That can leave a list too short to settle the vote, but never wrong.
"""

from typing import Any, NamedTuple

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.vectors import bit_length, bits, full, load, maximum, minimum, store, where
from fsbench.evaluation.knn.instructions import LINE, broadcast_lines, three_lowest, to_floats, transpose
from fsbench.evaluation.knn.pairwise.structures import (
    EXCLUDED,
    MAX_KEY,
    SIDE,
    TESTED,
    VOTER,
    Packing,
    Pending,
    Scratch,
    StoredRows,
)
from fsbench.evaluation.knn.pairwise.tiles import copy_block, float_keys, negated_keys

ALL_LANES = 2**SIDE - 1
LONGEST_STRETCH = 256
ONE = 127 << 23  # The bits of 1.0 as a float32.


class Shortlists(NamedTuple):
    entries: Array  # (blocks, depth + 4, SIDE): the list, its cutoff, and the lowest three of the current stretch.
    depth: int
    stretch: int  # A power of two, and at least SIDE.
    rounds: int  # How often the next two are taken from a stretch. Over 1 only if that is a single block.
    number_bits: int  # So many bits at the end of an entry hold the row's number.
    position_of: Array  # (rows,) where a test row stands among the rows that take part.


class ActiveRows(NamedTuple):
    """The rows that take part, test rows first, padded to whole blocks."""

    numbers: Array
    folds: Array
    position_of: Array
    n_tested: int
    start: int  # Where they begin in `Scratch.packed`.


@kernel
def make_lists(
    stored: StoredRows, packing: Packing, pending: Pending, folds: Array, depth: int, scratch: Scratch
) -> Shortlists:
    """Make a shortlist for each pending test row.

    `across` is the block whose lists are being made, and `down` the block that it is compared with. Where both hold
    test rows, one tile of keys serves both.
    """
    stride, number_bits = stored.levels.shape[1], bit_length(len(stored.by_number) - 1)
    active = _list_active(stored, packing, pending, folds, scratch)
    stretch, rounds = _stretch_and_rounds(len(active.numbers), pending.k, packing)
    lists = Shortlists(scratch.work[3 * stride :], depth, stretch, rounds, number_bits, active.position_of)
    key_bits = MAX_KEY & -1 << number_bits  # Without the sign.
    for at in range(0, place_of(lists, active.n_tested + SIDE - 1 & -SIDE, 0), SIDE):
        store(lists.entries, at, full(EXCLUDED, LINE))
    for across in range(0, active.n_tested, SIDE):
        own_folds = load(active.folds, across, LINE)
        for down in range(across, len(active.numbers), SIDE):
            fold = active.folds[unsigned(down)]
            shared = bits(own_folds == fold)
            if shared == ALL_LANES and bits(load(active.folds, down, LINE) == fold) == ALL_LANES:
                continue
            lines, lanes = active.start + down * packing.words, active.start + across * packing.words
            if packing.float_keys:
                tile = float_keys(scratch.packed, packing, lines, lanes)
            else:
                tile = negated_keys(scratch.packed, packing, lines, lanes)
            if shared:
                tile = where(broadcast_lines(active.folds, down) == own_folds, MAX_KEY, tile)
            entries = to_floats(tile, ONE) & key_bits | broadcast_lines(active.numbers, down)
            _admit(lists, across, down, entries)
            if across < down < active.n_tested:
                _admit(lists, down, across, transpose(entries) & key_bits | broadcast_lines(active.numbers, across))
        if stretch > SIDE:
            first, second, third = _held(lists, across)
            _insert(lists, across, first, second)
            _lower_cutoff(lists, across, third)
    return lists


@kernel
def _list_active(stored: StoredRows, packing: Packing, pending: Pending, folds: Array, scratch: Scratch) -> ActiveRows:
    """List the rows that take part. Unless those are the first stored rows, copy them to the spare half of `packed`."""
    stride = stored.levels.shape[1]
    numbers, active_folds = scratch.work, scratch.work[stride:]
    rows, position_of = scratch.rows, scratch.work[2 * stride :]
    for j in range(len(pending.test_rows)):
        scratch.roles[pending.test_rows[j]] = TESTED
    count = n_tested = moved = 0
    for role in range(TESTED, VOTER - 1, -1):
        n_tested = count
        for row in range(len(stored.by_number)):
            rows[unsigned(count)] = row
            count += scratch.roles[row] == role
    for j in range(len(pending.test_rows)):
        scratch.roles[pending.test_rows[j]] = VOTER
    for position in range(count):
        row = rows[position]
        numbers[position], active_folds[position], position_of[row] = stored.numbers[row], folds[row], position
        moved |= signed(row) - position
    padded = count + SIDE - 1 & -SIDE
    for position in range(count, padded):
        rows[position], numbers[position], active_folds[position] = 0, EXCLUDED, active_folds[count - 1]
    start = len(scratch.packed) // 2 if moved else 0
    for position in range(0, padded if moved else 0, SIDE):
        copy_block(scratch.packed, packing, rows[position : position + SIDE], start + position * packing.words)
    return ActiveRows(numbers[:padded], active_folds, position_of, n_tested, start)


@kernel
def _stretch_and_rounds(n_rows: int, k: int, packing: Packing) -> tuple[int, int]:
    """The cheapest that seldom lose one of a row's k + 1 nearest. With more words to a row, a loss costs more."""
    stretch, rounds, tolerance = SIDE, 1, 4 / (packing.words + 16)
    while _crowding(n_rows, k, stretch, rounds) > tolerance:
        rounds += 1
    while stretch < LONGEST_STRETCH and _crowding(n_rows, k, 2 * stretch, 1) < tolerance / 8 and rounds == 1:
        stretch *= 2
    return stretch, rounds


@kernel
def _crowding(n_rows: int, k: int, stretch: int, rounds: int) -> float:
    """The expected number of sets of 2·rounds + 1 rows, among k + 1 taken at random, that share a stretch."""
    sets = k + 1.0
    for size in range(2, 2 * rounds + 2):
        sets *= (k + 2 - size) * (stretch + 1 - size) / (size * n_rows)
    return sets


@kernel
def _admit(lists: Shortlists, block: int, source: int, entries: Any) -> None:
    """Offer the lists of `block` the entries for the rows of the block `source`."""
    first, second, third = three_lowest(entries)
    if lists.stretch > SIDE:
        a, b, c = _held(lists, block)
        loser, rival = maximum(a, first), minimum(b, second)
        first, second = minimum(a, first), minimum(loser, rival)
        third = minimum(minimum(c, third), maximum(loser, rival))
        if source & lists.stretch - 1:
            _hold(lists, block, first, second, third)
            return
        _hold(lists, block, full(EXCLUDED, LINE), full(EXCLUDED, LINE), full(EXCLUDED, LINE))
    for _ in range(lists.rounds - 1):
        _insert(lists, block, first, second)
        entries = where(entries < third, EXCLUDED, entries)
        first, second, third = three_lowest(entries)
    _insert(lists, block, first, second)
    _lower_cutoff(lists, block, third)


@kernel
def _insert(lists: Shortlists, block: int, first: Any, second: Any) -> None:
    """Merge two entries, in order, into each list. What they push off its end lowers the cutoff."""
    one_up = two_up = full(0, LINE)
    for place in range(lists.depth + 1):
        at = place_of(lists, block, place)
        old = load(lists.entries, at, LINE)
        store(lists.entries, at, minimum(old, minimum(maximum(one_up, first), maximum(two_up, second))))
        one_up, two_up = old, one_up


@kernel
def _lower_cutoff(lists: Shortlists, block: int, entries: Any) -> None:
    at = place_of(lists, block, lists.depth)
    store(lists.entries, at, minimum(load(lists.entries, at, LINE), entries))


@kernel
def _held(lists: Shortlists, block: int) -> tuple[Any, Any, Any]:
    """The three lowest entries so far of the current stretch."""
    at = place_of(lists, block, lists.depth + 1)
    return load(lists.entries, at, LINE), load(lists.entries, at + SIDE, LINE), load(lists.entries, at + 2 * SIDE, LINE)


@kernel
def _hold(lists: Shortlists, block: int, first: Any, second: Any, third: Any) -> None:
    at = place_of(lists, block, lists.depth + 1)
    store(lists.entries, at, first)
    store(lists.entries, at + SIDE, second)
    store(lists.entries, at + 2 * SIDE, third)


@kernel
def place_of(lists: Shortlists, block: int, place: int) -> int:
    """Where one place of a block's lists begins in `lists.entries`."""
    return block * (lists.depth + 4) + place * SIDE

"""Find identical rows, and leave out of the tree those that can never be a neighbour."""

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.vectors import bit_length
from fsbench.evaluation.knn.knn_setup import NO_ROW

MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads products evenly.


def thin(
    values: Floats,
    row_of: Ints,
    columns: Ints,
    trains: Bools,
    k: int,
    points: Floats,
    links: Array,
    hashed: Array,
    kept: Array,
) -> int:
    """Copy the chosen columns to `points`, list in `kept` the rows that the tree needs, and return how many those are.

    Of a group of identical rows, the tree needs the first, and each split's first k train rows. `links[0]` receives
    the first row of each row's group. `hashed` is room for a hash table, whose length is a power of two.
    """
    firsts, nexts, needed = links[0], links[1], links[2]
    for row in range(len(points)):
        for j in range(len(columns)):
            points[row, j] = values[unsigned(row_of[row]), unsigned(columns[j])] + 0.0  # So −0.0 hashes as 0.0 does.
    _link_identical(points, firsts, nexts, kept, hashed)
    for row in range(len(points)):
        needed[row] = firsts[row] == row
    count = 0
    for first in range(len(points)):
        if firsts[first] == first and nexts[first] != NO_ROW:
            for split in range(len(trains)):
                row, trained = first, 0
                while row != NO_ROW and trained < k:
                    needed[unsigned(row)] |= trains[split, unsigned(row)]
                    trained += trains[split, unsigned(row)]
                    row = signed(nexts[unsigned(row)])
        kept[unsigned(count)] = first
        count += needed[first]
    return count


@kernel
def _link_identical(points: Floats, firsts: Array, nexts: Array, lasts: Array, hashed: Array) -> None:
    """An item of the hash table holds a group's first row, and above that as many bits of its hash as fit."""
    row_bits, last_place = (1 << bit_length(len(points))) - 1, len(hashed) - 1
    for place in range(len(hashed)):
        hashed[place] = NO_ROW
    for row in range(len(points)):
        mixed = np.uint64(0)
        for j in range(points.shape[1]):
            mixed += np.float64(points[row, j]).view(np.uint64)
            mixed = (mixed ^ mixed >> np.uint64(32)) * MIXER  # A product only carries differences upward.
        firsts[row] = (mixed ^ mixed >> np.uint64(32)) * MIXER >> np.uint64(32)
    for row in range(len(points)):
        place, tag = signed(firsts[row]) & last_place, signed(firsts[row]) & ~row_bits
        firsts[row], nexts[row] = row, NO_ROW
        while hashed[unsigned(place)] != NO_ROW:
            first = signed(hashed[unsigned(place)]) ^ tag
            if first <= row_bits and _same(points, row, first):
                firsts[row], nexts[lasts[unsigned(first)]], lasts[unsigned(first)] = first, row, row
                break
            place = place + 1 & last_place
        else:
            hashed[unsigned(place)], lasts[row] = tag | row, row


@kernel
def _same(points: Floats, a: int, b: int) -> bool:
    same = True
    for j in range(points.shape[1]):
        same &= points[a, j] == points[unsigned(b), j]
    return same

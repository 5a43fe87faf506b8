"""Keys: integer stand-ins for distances, a tile at a time.

A tile's lines are the rows of the block at `down` in the panel, and its lanes are those of the block at `across`.
"""

from typing import Any

from fsbench.arrays import Array
from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.layout import BYTE_SIGNS, CHUNK, SIDE, Packing
from fsbench.evaluation.knn.vectors import (
    HAS_BYTE_PRODUCTS,
    add_byte_products,
    add_squared_gap,
    full,
    load,
    pair_products,
    spread,
    where_equal,
    whole_root,
)

AREA = SIDE * SIDE


@kernel
def copy_block(panel: Array, packing: Packing, rows: Array, to: int) -> None:
    """Make a block of the first SIDE of `rows`."""
    for first in range(0, packing.words, 64):  # A stretch that stays in the cache.
        length = min(packing.words - first, 64) * SIDE
        for lane in range(len(rows)):
            row = signed(rows[lane])
            source = (row & -SIDE) * packing.words + (row & (SIDE - 1)) + first * SIDE
            for at in range(0, length, SIDE):
                panel[unsigned(to + first * SIDE + lane + at)] = panel[unsigned(source + at)]


@kernel
def negated_keys(panel: Array, packing: Packing, down: int, across: int) -> Any:
    """Coarse keys with a minus sign, which is how they add up: q·r − |q|²/2 − |r|²/2, and a mismatch per equal code."""
    if HAS_BYTE_PRODUCTS and packing.first_pair > 1:
        sums = full(0, AREA)
        for word in range(2, packing.first_pair):
            lines, lanes = _word(panel, down, across, word)
            sums = add_byte_products(sums, lanes ^ BYTE_SIGNS, lines)
        tile = (sums << packing.lift) + spread(panel, down + SIDE) + load(panel, across, SIDE)
    else:
        tile = spread(panel, down) + load(panel, across, SIDE)
    if packing.shift:
        for chunk in range(packing.first_pair, packing.first_code, CHUNK):
            end = min(chunk + CHUNK, packing.first_code)
            tile = tile + (_add_products(full(0, AREA), panel, down, across, chunk, end) >> packing.shift)
    else:
        tile = _add_products(tile, panel, down, across, packing.first_pair, packing.first_code)
    for word in range(packing.first_code, packing.words):
        lines, lanes = _word(panel, down, across, word)
        tile = where_equal(lines, lanes, tile + packing.mismatch, tile)
    return tile


@kernel
def _add_products(sums: Any, panel: Array, down: int, across: int, first: int, end: int) -> Any:
    for word in range(first, end):
        lines, lanes = _word(panel, down, across, word)
        sums = sums + pair_products(lanes, lines)
    return sums


@kernel
def fine_keys(panel: Array, packing: Packing, down: int, across: int) -> Any:
    sums = full(0, AREA)
    for word in range(packing.first_code):
        lines, lanes = _word(panel, down, across, word)
        sums = add_squared_gap(sums, lanes, lines)
    for word in range(packing.first_code, packing.words):
        lines, lanes = _word(panel, down, across, word)
        sums = where_equal(lines, lanes, sums, add_squared_gap(sums, packing.mismatch, 0))
    return whole_root(sums)


@kernel
def _word(panel: Array, down: int, across: int, word: int) -> tuple[Any, Any]:
    return spread(panel, down + word * SIDE), load(panel, across + word * SIDE, SIDE)

"""Compute keys, the integer approximations of distances, for a square *tile* of pairs of rows at a time.

A tile's lines are the rows of the block that begins at `down` in the packed rows, and its lanes are those of the block
at `across`. `packing.py` describes a row's words.
"""

from typing import Any

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.lowering import Vector
from fsbench.compiled.vectors import full, load, where
from fsbench.evaluation.knn.instructions import (
    HAS_BYTE_PRODUCTS,
    LINE,
    TILE,
    add_byte_products,
    add_squared_difference,
    broadcast_lines,
    pair_products,
    whole_root,
)
from fsbench.evaluation.knn.pairwise.structures import BYTE_SIGNS, CHUNK, SIDE, Packing

_SIGNED_TILE = Vector(np.int32, SIDE, lines=SIDE)


@kernel
def copy_block(packed: Array, packing: Packing, rows: Array, to: int) -> None:
    """Copy the SIDE packed `rows` into a new block at `to`."""
    for first in range(0, packing.words, 64):  # So many words stay in the cache.
        length = min(packing.words - first, 64) * SIDE
        for lane in range(len(rows)):
            row = signed(rows[lane])
            source = (row & -SIDE) * packing.words + (row & (SIDE - 1)) + first * SIDE
            for at in range(0, length, SIDE):
                packed[unsigned(to + first * SIDE + lane + at)] = packed[unsigned(source + at)]


@kernel
def negated_keys(packed: Array, packing: Packing, down: int, across: int) -> Any:
    """Integer keys with a minus sign, which saves a step: q·r − |q|²/2 − |r|²/2, plus `mismatch` per equal category."""
    if HAS_BYTE_PRODUCTS and packing.first_pair > 1:
        sums = full(0, TILE)
        for word in range(2, packing.first_pair):
            lines, lanes = _word(packed, down, across, word)
            sums = add_byte_products(sums, lanes ^ BYTE_SIGNS, lines)
        tile = (sums << packing.byte_shift) + broadcast_lines(packed, down + SIDE) + load(packed, across, LINE)
    else:
        tile = broadcast_lines(packed, down) + load(packed, across, LINE)
    if packing.shift:
        for chunk in range(packing.first_pair, packing.first_code, CHUNK):
            end = min(chunk + CHUNK, packing.first_code)
            products = _add_products(full(0, TILE), packed, down, across, chunk, end)
            tile = tile + (full(products, _SIGNED_TILE) >> packing.shift)
    else:
        tile = _add_products(tile, packed, down, across, packing.first_pair, packing.first_code)
    for word in range(packing.first_code, packing.words):
        lines, lanes = _word(packed, down, across, word)
        tile = where(lines == lanes, tile + packing.mismatch, tile)
    return tile


@kernel
def _add_products(sums: Any, packed: Array, down: int, across: int, first: int, end: int) -> Any:
    for word in range(first, end):
        lines, lanes = _word(packed, down, across, word)
        sums = sums + pair_products(lanes, lines)
    return sums


@kernel
def float_keys(packed: Array, packing: Packing, down: int, across: int) -> Any:
    """Keys from float32 words: the distance itself and not its square, rounded down."""
    sums = full(0, TILE)
    for word in range(packing.first_code):
        lines, lanes = _word(packed, down, across, word)
        sums = add_squared_difference(sums, lanes, lines)
    for word in range(packing.first_code, packing.words):
        lines, lanes = _word(packed, down, across, word)
        sums = where(lines == lanes, sums, add_squared_difference(sums, packing.mismatch, 0))
    return whole_root(sums)


@kernel
def _word(packed: Array, down: int, across: int, word: int) -> tuple[Any, Any]:
    return broadcast_lines(packed, down + word * SIDE), load(packed, across + word * SIDE, LINE)

"""Keys: integer stand-ins for the distances from some queries to all rows."""

from typing import Any

from fsbench.evaluation.knn.compiling import kernel
from fsbench.evaluation.knn.layout import BLOCK, CHUNK, TILE, Packing, Scratch, Table
from fsbench.evaluation.knn.vectors import (
    LANES,
    add_squared_gap,
    full,
    load,
    load_apart,
    pair_products,
    spread,
    store_apart,
    transpose,
    where_equal,
    whole_root,
)

AREA = TILE * BLOCK


@kernel
def place_of(row: int, packing: Packing) -> int:
    return (row & -BLOCK) * packing.words + (row & (BLOCK - 1))


@kernel
def write_keys(table: Table, packing: Packing, first_row: int, line: int, scratch: Scratch) -> None:
    """Write the keys of the queries at `scratch.places` to TILE lines of `scratch.keys`, from `line` on."""
    stride = table.levels.shape[1]
    for row in range(first_row, len(table.values), BLOCK):
        if packing.fine:
            _fine_tile(packing, row * packing.words, line * stride + row, stride, scratch)
        else:
            _coarse_tile(packing, row * packing.words, line * stride + row, stride, scratch)


@kernel
def write_square(table: Table, packing: Packing, scratch: Scratch) -> None:
    """Write the keys of all pairs of rows. Half are worked out, and the rest mirrored."""
    n_rows, stride = len(table.values), table.levels.shape[1]
    for line in range(0, n_rows, TILE):
        for slot in range(TILE):
            scratch.places[slot] = place_of(line + slot, packing)
        write_keys(table, packing, line & -BLOCK, line, scratch)
        if not (line + TILE) % LANES:
            top = line & -LANES
            for row in range((line & -BLOCK) + BLOCK, n_rows, LANES):
                square = load_apart(scratch.keys, top * stride + row, stride, LANES, LANES)
                store_apart(scratch.keys, row * stride + top, stride, transpose(square), LANES)


@kernel
def _coarse_tile(packing: Packing, block: int, at: int, stride: int, scratch: Scratch) -> None:
    """|q|²/2 + |r|²/2 − q·r, less a mismatch for each code that is equal."""
    panel, keys = scratch.panel, scratch.keys
    products = _products(packing, block, 1, scratch)
    norms = load(panel, block, BLOCK) + spread(panel, scratch.places, 0, TILE, BLOCK)
    store_apart(keys, at, stride, norms - products, BLOCK)
    # The sums fill the registers, so what there is of the keys waits in memory.
    for chunk in range(1 + CHUNK, packing.first_code, CHUNK):
        products = _products(packing, block, chunk, scratch)
        store_apart(keys, at, stride, load_apart(keys, at, stride, TILE, BLOCK) - products, BLOCK)
    if packing.first_code < packing.words:
        tile = load_apart(keys, at, stride, TILE, BLOCK)
        for word in range(packing.first_code, packing.words):
            rows, queries = _word(block, word, scratch)
            tile = where_equal(rows, queries, tile - packing.mismatch, tile)
        store_apart(keys, at, stride, tile, BLOCK)


@kernel
def _products(packing: Packing, block: int, chunk: int, scratch: Scratch) -> Any:
    sums = full(0, AREA)
    for word in range(chunk, min(chunk + CHUNK, packing.first_code)):
        rows, queries = _word(block, word, scratch)
        sums = sums + pair_products(rows, queries)
    return sums >> packing.shift


@kernel
def _fine_tile(packing: Packing, block: int, at: int, stride: int, scratch: Scratch) -> None:
    sums = full(0, AREA)
    for word in range(packing.first_code):
        rows, queries = _word(block, word, scratch)
        sums = add_squared_gap(sums, rows, queries)
    for word in range(packing.first_code, packing.words):
        rows, queries = _word(block, word, scratch)
        sums = where_equal(rows, queries, sums, add_squared_gap(sums, packing.mismatch, 0))
    store_apart(scratch.keys, at, stride, whole_root(sums), BLOCK)


@kernel
def _word(block: int, word: int, scratch: Scratch) -> tuple[Any, Any]:
    """One word of a block's rows, and the same of the queries, each across BLOCK lanes."""
    at = word * BLOCK
    return load(scratch.panel, block + at, BLOCK), spread(scratch.panel, scratch.places, at, TILE, BLOCK)

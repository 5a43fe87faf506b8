"""Keys: integer stand-ins for distances, from 16-bit dot products, with a bound on their error."""

import math

from fsbench.arrays import Array, Bools
from fsbench.evaluation.knn.compiling import kernel
from fsbench.evaluation.knn.layout import (
    BLOCK,
    CATEGORICAL,
    COARSE_BITS,
    FAR,
    FINE_BITS,
    GRAIN,
    MAGNITUDE,
    TILE,
    TOP,
    Scratch,
    Subset,
    Table,
)
from fsbench.evaluation.knn.vectors import full, load, pair_products, spread, store, store_apart, where_equal

CENTRE = 2 ** (COARSE_BITS - 1)
CHUNK = 15  # The most words whose products fit in 32 bits: 15 · 2 · CENTRE² < 2**31.
AREA = TILE * BLOCK
ROUNDING = 1.001  # How far off the difference of two coarse levels can be: each was rounded twice, once finely.
SAFE_MAGNITUDE = 400  # Beyond this either way, float64 distances may overflow or vanish, which keys cannot foresee.


@kernel
def pack(table: Table, mask: Bools, scratch: Scratch) -> Subset:
    """Put the mask's columns on one coarse grid, in `scratch.panel`."""
    columns, numeric, scales = scratch.columns, scratch.numeric, table.scales
    n_columns = n_numeric = 0
    for column in range(len(mask)):
        columns[n_columns] = column
        n_columns += mask[column]
    magnitude, grain = -FAR, FAR
    for i in range(n_columns):
        column = columns[i]
        magnitude, grain = max(magnitude, scales[column, MAGNITUDE]), min(grain, scales[column, GRAIN])
        numeric[n_numeric] = column
        n_numeric += 1 - scales[column, CATEGORICAL]
    if abs(magnitude) > SAFE_MAGNITUDE:
        magnitude, grain = 2 * FAR, -FAR  # Every level becomes 0, so every row is in doubt.
    unit = magnitude - COARSE_BITS  # One coarse level is 2**unit.
    n_pairs, n_codes = (n_numeric + 1) // 2, n_columns - n_numeric

    squared_step = 1 << min(max(-2 * unit, 0), 2 * COARSE_BITS)
    diameter, error = n_codes * squared_step, 0.0
    for i in range(n_numeric):
        column = numeric[i]
        drop = _bits_to_drop(scales, column, unit)
        top = (scales[column, TOP] + (1 << drop >> 1)) >> drop
        diameter += top * top
        # A column that is too small to reach level 1 is off by no more than its span.
        error += (scales[column, GRAIN] < unit) * (ROUNDING**2 if top else ROUNDING**2 / 4)
    shift = 0
    while diameter >> shift > 2**31:
        shift += 1
    mismatch = max(squared_step >> (shift + 1), 1)

    # Exact keys are multiples of 2**spare_bits. If a row's number fits below that, it breaks ties as the rule says.
    spare_bits = 2 * min(grain - unit, COARSE_BITS - 1) - shift - 1
    exact = spare_bits > 0 and 1 << spare_bits >= len(table.labels)
    n_chunks = (n_pairs + CHUNK - 1) // CHUNK
    slack = 0 if exact else 3 * n_chunks + n_codes + 2
    subset = Subset(columns[:n_columns], n_pairs, n_codes, shift, mismatch, slack, math.sqrt(error / (2 << shift)))
    _write_levels(table, subset, numeric[:n_numeric], unit, scratch.panel)
    _write_norms(len(table.labels), subset, n_chunks + (n_codes * mismatch + 1) // 2, scratch.panel)
    return subset


@kernel
def _bits_to_drop(scales: Array, column: int, unit: int) -> int:
    return min(unit + FINE_BITS - scales[column, MAGNITUDE], FINE_BITS + 2)


@kernel
def _words(subset: Subset) -> int:
    return 1 + subset.n_pairs + subset.n_codes


@kernel
def _write_levels(table: Table, subset: Subset, numeric: Array, unit: int, panel: Array) -> None:
    levels, n_rows, stride, words = table.levels, len(table.labels), table.levels.shape[1], _words(subset)
    for pair in range(subset.n_pairs):
        first, second = numeric[2 * pair], numeric[min(2 * pair + 1, len(numeric) - 1)]
        first_drop, second_drop = _bits_to_drop(table.scales, first, unit), _bits_to_drop(table.scales, second, unit)
        kept = -1 if 2 * pair + 1 < len(numeric) else 0xFFFF
        for row in range(0, n_rows, BLOCK):
            low = (load(levels, first * stride + row, BLOCK) + (1 << first_drop >> 1)) >> first_drop
            high = (load(levels, second * stride + row, BLOCK) + (1 << second_drop >> 1)) >> second_drop
            store(panel, row * words + (1 + pair) * BLOCK, ((low - CENTRE) & 0xFFFF | (high - CENTRE) << 16) & kept)
    word = 1 + subset.n_pairs
    for i in range(len(subset.columns) if subset.n_codes else 0):
        column = subset.columns[i]
        if table.scales[column, CATEGORICAL]:
            for row in range(0, n_rows, BLOCK):
                store(panel, row * words + word * BLOCK, load(levels, column * stride + row, BLOCK))
            word += 1


@kernel
def _write_norms(n_rows: int, subset: Subset, offset: int, panel: Array) -> None:
    """Each row's own share of its keys. `offset` makes up for rounding down, and counts every code as a mismatch."""
    for row in range(0, n_rows, BLOCK):
        start = row * _words(subset)
        norms = full(offset, BLOCK)
        if not subset.slack:
            for lane in range(BLOCK):
                panel[start + lane] = row + lane
            norms = norms + load(panel, start, BLOCK)
        for chunk in range(1, 1 + subset.n_pairs, CHUNK):
            sums = full(0, BLOCK)
            for word in range(chunk, min(chunk + CHUNK, 1 + subset.n_pairs)):
                pairs = load(panel, start + word * BLOCK, BLOCK)
                sums = sums + pair_products(pairs, pairs)
            norms = norms + (sums >> (subset.shift + 1))
        store(panel, start, norms)


@kernel
def place_of(row: int, subset: Subset) -> int:
    return (row & -BLOCK) * _words(subset) + (row & (BLOCK - 1))


@kernel
def write_keys(table: Table, subset: Subset, scratch: Scratch) -> None:
    """Fill `scratch.keys` for the queries at `scratch.places`, as |q|²/2 + |r|²/2 − q·r."""
    panel, places, words = scratch.panel, scratch.places, _words(subset)
    for row in range(0, len(table.labels), BLOCK):
        start = row * words
        keys = load(panel, start, BLOCK) + spread(panel, places, 0, TILE, BLOCK)
        for chunk in range(1, 1 + subset.n_pairs, CHUNK):
            sums = full(0, AREA)
            for word in range(chunk, min(chunk + CHUNK, 1 + subset.n_pairs)):
                at = word * BLOCK
                sums = sums + pair_products(load(panel, start + at, BLOCK), spread(panel, places, at, TILE, BLOCK))
            keys = keys - (sums >> subset.shift)
        for word in range(1 + subset.n_pairs, words):
            at = word * BLOCK
            codes = spread(panel, places, at, TILE, BLOCK)
            keys = where_equal(load(panel, start + at, BLOCK), codes, keys - subset.mismatch, keys)
        store_apart(scratch.keys, row, table.levels.shape[1], keys, BLOCK)


@kernel
def margin(key: int, subset: Subset) -> int:
    """If one key is at most `key`, and another exceeds it by more than this, the second row is surely the farther."""
    return subset.slack + int(4 * subset.blur * (math.sqrt(key) + subset.blur))

"""Lay a mask's columns out as the words from which `tiles.py` computes keys, and bound the error of those keys."""

import math
from typing import Any

from fsbench.basics.arrays import Array, Bools
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.vectors import bit_length, full, load, prefetch, store
from fsbench.evaluation.knn.instructions import HAS_BYTE_PRODUCTS, LINE, add_byte_products, pair_products, to_floats
from fsbench.evaluation.knn.pairwise.structures import (
    BEYOND_FLOATS,
    BYTE_SIGNS,
    CATEGORICAL,
    CHUNK,
    COARSE_BITS,
    FINE_BITS,
    MAGNITUDE,
    SAFE_MAGNITUDE,
    SHORT_CENTRE,
    SHORT_DROP,
    SIDE,
    STEP,
    TOP,
    MaskGrid,
    Packing,
    Scratch,
    StoredRows,
)

CENTRE = 2 ** (COARSE_BITS - 1)
COLUMNS_AHEAD = 9  # A wide table is not in the cache, so its columns are requested this far ahead of their use.
FEWEST_BYTES = 8  # Packing fewer columns as bytes saves less than it takes to scale their sum.
SPARED_BITS = 2  # How many of the COARSE_BITS may be given up so that sums need no shift.
LONGEST = 2**32 - 2**26  # Twice the highest key, with room for what rounding adds to it.
ROUNDING = 1.001  # How far off the difference of two coarse levels can be: half a level each, and a little.
FLOAT32_ROUNDING = 17  # The same for two fine levels as float32, which keeps 24 of their bits.


@kernel
def find_grid(stored: StoredRows, mask: Bools, scratch: Scratch) -> MaskGrid:
    """List the mask's columns, and find the grid on which the widest has COARSE_BITS, or a few less."""
    scales = stored.scales
    n_columns = n_numeric = n_categorical = 0
    for column in range(len(mask)):
        scratch.columns[n_columns] = column
        n_columns += mask[column]
        scratch.flags[column] = -signed(mask[column])
    magnitude, step = -BEYOND_FLOATS, BEYOND_FLOATS
    for i in range(n_columns):
        column = scratch.numeric[n_numeric] = scratch.categorical[n_categorical] = scratch.columns[i]
        magnitude, step = max(magnitude, scales[column, MAGNITUDE]), min(step, scales[column, STEP])
        n_categorical += scales[column, CATEGORICAL]
        n_numeric = i + 1 - n_categorical
    if abs(magnitude) > SAFE_MAGNITUDE:
        magnitude, step = 2 * BEYOND_FLOATS, -BEYOND_FLOATS  # Every level becomes 0, so every row is in doubt.
    columns, numeric, categorical = (
        scratch.columns[:n_columns],
        scratch.numeric[:n_numeric],
        scratch.categorical[:n_categorical],
    )
    unit = magnitude - COARSE_BITS
    while True:
        shift, quarters = _measure(stored, numeric, n_categorical, unit)
        if not 0 < shift <= 2 * SPARED_BITS:
            break
        unit += (shift + 1) // 2  # Sums that need no shift are quicker.
    # Exact keys are multiples of 2**spare_bits. If a row's number fits below that, it breaks ties as the rule says.
    spare_bits = 2 * min(step - unit, COARSE_BITS - 1) - shift - 1
    exact = spare_bits > 0 and 1 << spare_bits >= len(stored.by_number)
    spare_bits *= exact
    return MaskGrid(columns, numeric, categorical, step, unit, shift, spare_bits, quarters / 4 * ROUNDING * ROUNDING)


@kernel
def _measure(stored: StoredRows, numeric: Array, n_categorical: int, unit: int) -> tuple[int, int]:
    """`MaskGrid.shift` for this grid, and the squared length of its rounding error, in quarters of a squared level."""
    diameter, quarters = n_categorical * _squared_step(unit), 0
    for i in range(len(numeric)):
        column = numeric[i]
        drop = _bits_to_drop(stored, column, unit)
        top = (stored.scales[column, TOP] + (1 << drop >> 1)) >> drop
        diameter += top * top
        # A column that is too small to reach level 1 is off by at most half a level.
        quarters += (stored.scales[column, STEP] < unit) * (4 if top else 1)
    return bit_length(diameter // LONGEST), quarters


@kernel
def pack_integers(stored: StoredRows, grid: MaskGrid, scratch: Scratch) -> Packing:
    """Pack coarse levels, whose key is the squared distance >> (shift + 1).

    A row's first word is minus its squared norm, on that scale. If some columns fit in bytes, a second norm follows,
    and then those columns, four to a word. Then come the other numeric columns, two to a word, and the categorical
    ones.
    """
    packed, byte_shift = scratch.packed, 2 * (grid.step - grid.unit) - grid.shift
    small, others = grid.numeric[:0], grid.numeric
    if HAS_BYTE_PRODUCTS and byte_shift > 0:
        small, others = _part_by_size(stored, grid, scratch.bytes_first)
    first_pair = 2 + len(small) // 4 if len(small) else 1
    first_code = first_pair + (len(others) + 1) // 2
    words = first_code + len(grid.categorical)
    _pack_bytes(stored, small, grid.step, words, packed[2 * SIDE :])
    _pack_codes(stored, grid, words, packed)

    # A norm makes up for being rounded down in each chunk. The two norms of a pair also count every categorical column
    # as a mismatch, which the tile takes back where the categories are equal.
    n_chunks = (first_code - first_pair + CHUNK - 1) // CHUNK
    mismatch = max(_squared_step(grid.unit) >> (grid.shift + 1), 1)
    offset = n_chunks * (not grid.spare_bits) + (len(grid.categorical) * mismatch + 1) // 2
    for start in range(0, len(stored.by_number) * words, SIDE * words):
        store(packed, start, full(-offset, LINE))
    for chunk in range(first_pair, first_code, CHUNK):
        end = min(chunk + CHUNK, first_code)
        _pack_pairs(stored, others[2 * (chunk - first_pair) :], end - chunk, grid.unit, words, packed[chunk * SIDE :])
        for start in range(0, len(stored.by_number) * words, SIDE * words):  # While the chunk is in the cache.
            sums = full(0, LINE)
            for word in range(chunk, end):
                pairs = load(packed, start + word * SIDE, LINE)
                sums = sums + pair_products(pairs, pairs)
            store(packed, start, load(packed, start, LINE) - (sums >> (grid.shift + 1)))
    if HAS_BYTE_PRODUCTS and len(small):
        for start in range(0, len(stored.by_number) * words, SIDE * words):
            # A product of bytes is u·(v − 128). The first norm is for the row in u's place, and makes up for 128·u.
            norms, products, totals = load(packed, start, LINE), full(0, LINE), full(0, LINE)
            for word in range(2, first_pair):
                quads = load(packed, start + word * SIDE, LINE)
                products = add_byte_products(products, quads ^ BYTE_SIGNS, quads)
                totals = add_byte_products(totals, quads ^ BYTE_SIGNS, 0x01010101)
            store(packed, start + SIDE, norms - (products + totals * 128 << byte_shift - 1))
            store(packed, start, norms - (products - totals * 128 << byte_shift - 1))

    # Either row's distance may be off by `error`, so the second key is within (√K + 2·error)². Each chunk is rounded
    # down three times, and a fourth unit covers the rounding of float64 itself.
    error = math.sqrt(grid.rounding / (2 << grid.shift))
    fixed_margin = 0 if grid.spare_bits else 4 * n_chunks + len(grid.categorical) + 3 + int(4 * error * error)
    return Packing(False, words, first_pair, first_code, byte_shift, mismatch, grid.shift, fixed_margin, 4 * error, 0.0)


@kernel
def can_pack_floats(grid: MaskGrid) -> bool:
    """The margin of float32 keys holds only while rounding is a small share of their sums."""
    return grid.unit < SAFE_MAGNITUDE and len(grid.columns) < 2**20


@kernel
def pack_floats(stored: StoredRows, grid: MaskGrid, packed: Array) -> Packing:
    """Pack a float32 word for each column. The key is then the distance itself, scaled to stay under 2**30."""
    stride, words = stored.levels.shape[1], len(grid.columns)
    zoom = COARSE_BITS - (grid.shift + 1) // 2  # One coarse level is 2**zoom in a key.
    for word in range(len(grid.numeric)):
        column = grid.numeric[word]
        factor = _float_bits(zoom - (grid.unit + FINE_BITS - stored.scales[column, MAGNITUDE]))
        for row in range(0, len(stored.by_number), SIDE):
            store(
                packed, row * words + word * SIDE, to_floats(load(stored.levels, column * stride + row, LINE), factor)
            )
    _pack_codes(stored, grid, words, packed)
    # Each float32 operation is off by at most 2**-24 of its result, in either row's key.
    error = FLOAT32_ROUNDING * math.sqrt(words) * (1 << zoom) / (1 << FINE_BITS - COARSE_BITS)
    relative_margin = (words + 8) * 2.0**-23
    mismatch = _float_bits(zoom - grid.unit)
    return Packing(True, words, 0, len(grid.numeric), 0, mismatch, 0, int(3 * error) + 4, 0.0, relative_margin)


@kernel
def margin(key: int, packing: Packing) -> int:
    """If one key is at most `key`, and another exceeds it by more than this, the second row is surely the farther."""
    return packing.fixed_margin + int(packing.root_margin * math.sqrt(key) + packing.relative_margin * key)


@kernel
def _part_by_size(stored: StoredRows, grid: MaskGrid, room: Array) -> tuple[Array, Array]:
    """The numeric columns that have at most 256 values on the mask's exact grid, in whole fours, and the others."""
    count, n_small = len(grid.numeric), 0
    for i in range(count):
        column = room[unsigned(n_small)] = room[unsigned(count - 1 - i + n_small)] = grid.numeric[i]
        n_small += stored.scales[column, TOP] >> _bits_to_drop(stored, column, grid.step) < 256
    n_small = n_small & -4 if n_small >= FEWEST_BYTES else 0
    return room[:n_small], room[n_small:count]


@kernel
def _pack_bytes(stored: StoredRows, columns: Array, step: int, words: int, packed: Array) -> None:
    for word in range(len(columns) // 4):
        a, b, c, d = columns[4 * word], columns[4 * word + 1], columns[4 * word + 2], columns[4 * word + 3]
        drop_a, drop_b = _bits_to_drop(stored, a, step), _bits_to_drop(stored, b, step)
        drop_c, drop_d = _bits_to_drop(stored, c, step), _bits_to_drop(stored, d, step)
        for row in range(0, len(stored.by_number), SIDE):
            low = _levels(stored, a, row) >> drop_a | _levels(stored, b, row) >> drop_b << 8
            high = _levels(stored, c, row) >> drop_c | _levels(stored, d, row) >> drop_d << 8
            store(packed, row * words + word * SIDE, (low | high << 16) ^ BYTE_SIGNS)


@kernel
def _pack_pairs(stored: StoredRows, columns: Array, count: int, unit: int, words: int, packed: Array) -> None:
    """Write `count` words of each row, from the first of `columns` on."""
    stride = stored.levels.shape[1]
    for word in range(count):
        a, b = columns[2 * word], columns[min(2 * word + 1, len(columns) - 1)]
        drop_a, drop_b = _bits_to_drop(stored, a, unit) - SHORT_DROP, _bits_to_drop(stored, b, unit) - SHORT_DROP
        offset_a, offset_b = SHORT_CENTRE + (1 << drop_a >> 1), SHORT_CENTRE + (1 << drop_b >> 1)
        kept = -1 if 2 * word + 1 < len(columns) else 0xFFFF
        ahead = min(2 * word + COLUMNS_AHEAD, len(columns) - 1)
        next_a, next_b = columns[ahead] * stride, columns[max(ahead - 1, 0)] * stride
        for row in range(0, len(stored.by_number), SIDE):
            prefetch(stored.short_levels, next_a + row)
            prefetch(stored.short_levels, next_b + row)
            prefetch(packed, row * words + (word + 4) * SIDE)
            low = (load(stored.short_levels, a * stride + row, LINE) + offset_a) >> drop_a
            high = (load(stored.short_levels, b * stride + row, LINE) + offset_b) >> drop_b
            store(packed, row * words + word * SIDE, ((low - CENTRE) & 0xFFFF | (high - CENTRE) << 16) & kept)


@kernel
def _levels(stored: StoredRows, column: int, row: int) -> Any:
    return load(stored.levels, column * stored.levels.shape[1] + row, LINE)


@kernel
def _pack_codes(stored: StoredRows, grid: MaskGrid, words: int, packed: Array) -> None:
    for i in range(len(grid.categorical)):
        word, start = words - len(grid.categorical) + i, grid.categorical[i] * stored.levels.shape[1]
        for row in range(0, len(stored.by_number), SIDE):
            store(packed, row * words + word * SIDE, load(stored.levels, start + row, LINE))


@kernel
def _bits_to_drop(stored: StoredRows, column: int, unit: int) -> int:
    """The shift to the right that turns a column's fine levels into multiples of 2**unit."""
    return min(unit + FINE_BITS - stored.scales[column, MAGNITUDE], FINE_BITS + 2)


@kernel
def _squared_step(unit: int) -> int:
    """The square of 1 in coarse levels, rounded up."""
    return 1 << min(max(-2 * unit, 0), 2 * COARSE_BITS)


@kernel
def _float_bits(exponent: int) -> int:
    """2**exponent as a float32. Below 2**-60 nothing shows in a key, and squares would be slow subnormals."""
    return (127 + min(max(exponent, -60), 60)) << 23

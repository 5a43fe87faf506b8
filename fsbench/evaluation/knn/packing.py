"""Lay a mask's columns out for the key kernels, and bound the error that this brings."""

import math
from typing import Any

from fsbench.arrays import Array, Bools
from fsbench.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.layout import (
    BYTE_SIGNS,
    CATEGORICAL,
    CHUNK,
    COARSE_BITS,
    FAR,
    FINE_BITS,
    GRAIN,
    MAGNITUDE,
    SAFE_MAGNITUDE,
    SHORT_CENTRE,
    SHORT_DROP,
    SIDE,
    TOP,
    Packing,
    Scratch,
    Subset,
    Table,
)
from fsbench.evaluation.knn.vectors import (
    HAS_BYTE_PRODUCTS,
    add_byte_products,
    bit_length,
    full,
    load,
    pair_products,
    prefetch,
    store,
    to_floats,
)

CENTRE = 2 ** (COARSE_BITS - 1)
COLUMNS_AHEAD = 9
FEWEST_BYTES = 8  # Fewer save less than it takes to scale their sum.
SPARED_BITS = 2  # How many of the COARSE_BITS may be given up.
LONGEST = 2**32 - 2**26  # Twice the highest key, with room for what rounding adds to it.
ROUNDING = 1.001  # How far off the difference of two coarse levels can be: each was rounded twice, once finely.
FLOAT_ROUNDING = 17  # The same for two fine levels as float32, which keeps 24 of their bits.


@kernel
def choose(table: Table, mask: Bools, scratch: Scratch) -> Subset:
    """List the mask's columns, and find the grid on which the widest has COARSE_BITS, or a few less."""
    scales = table.scales
    n_columns = n_numeric = n_coded = 0
    for column in range(len(mask)):
        scratch.columns[n_columns] = column
        n_columns += mask[column]
        scratch.flags[column] = -signed(mask[column])
    magnitude, grain = -FAR, FAR
    for i in range(n_columns):
        column = scratch.numeric[n_numeric] = scratch.coded[n_coded] = scratch.columns[i]
        magnitude, grain = max(magnitude, scales[column, MAGNITUDE]), min(grain, scales[column, GRAIN])
        n_coded += scales[column, CATEGORICAL]
        n_numeric = i + 1 - n_coded
    if abs(magnitude) > SAFE_MAGNITUDE:
        magnitude, grain = 2 * FAR, -FAR  # Every level becomes 0, so every row is in doubt.
    columns, numeric, coded = scratch.columns[:n_columns], scratch.numeric[:n_numeric], scratch.coded[:n_coded]
    unit = magnitude - COARSE_BITS
    while True:
        shift, quarters = _measure(table, numeric, n_coded, unit)
        if not 0 < shift <= 2 * SPARED_BITS:
            break
        unit += (shift + 1) // 2  # Sums that need no shift are quicker.
    # Exact keys are multiples of 2**spare_bits. If a row's number fits below that, it breaks ties as the rule says.
    spare_bits = 2 * min(grain - unit, COARSE_BITS - 1) - shift - 1
    exact = spare_bits > 0 and 1 << spare_bits >= len(table.by_number)
    spare_bits *= exact
    return Subset(columns, numeric, coded, grain, unit, shift, spare_bits, quarters / 4 * ROUNDING**2)


@kernel
def _measure(table: Table, numeric: Array, n_coded: int, unit: int) -> tuple[int, int]:
    """The shift that keys need on this grid, and the squared length of its rounding in quarters."""
    diameter, quarters = n_coded * _squared_step(unit), 0
    for i in range(len(numeric)):
        column = numeric[i]
        drop = _bits_to_drop(table, column, unit)
        top = (table.scales[column, TOP] + (1 << drop >> 1)) >> drop
        diameter += top * top
        # A column that is too small to reach level 1 is off by at most half a level.
        quarters += (table.scales[column, GRAIN] < unit) * (4 if top else 1)
    return bit_length(diameter // LONGEST), quarters


@kernel
def pack_coarse(table: Table, subset: Subset, scratch: Scratch) -> Packing:
    """A key is the squared distance >> (shift + 1).

    A row's first word is minus its squared norm, on that scale. If some columns fit in bytes, a second norm follows,
    and then those, four to a word. Then come the other numeric columns, two to a word, and the codes.
    """
    panel, lift = scratch.panel, 2 * (subset.grain - subset.unit) - subset.shift
    small, others = subset.numeric[:0], subset.numeric
    if HAS_BYTE_PRODUCTS and lift > 0:
        small, others = _part_by_size(table, subset, scratch.by_size)
    first_pair = 2 + len(small) // 4 if len(small) else 1
    first_code = first_pair + (len(others) + 1) // 2
    words = first_code + len(subset.coded)
    _pack_bytes(table, small, subset.grain, words, panel[2 * SIDE :])
    _pack_pairs(table, others, subset.unit, words, panel[first_pair * SIDE :])
    _pack_codes(table, subset, words, panel)

    # A norm starts by making up for its rounding down, and with its half of a mismatch in every code.
    n_chunks = (first_code - first_pair + CHUNK - 1) // CHUNK
    mismatch = max(_squared_step(subset.unit) >> (subset.shift + 1), 1)
    offset = n_chunks * (not subset.spare_bits) + (len(subset.coded) * mismatch + 1) // 2
    for start in range(0, len(table.by_number) * words, SIDE * words):
        norms = full(-offset, SIDE)
        for chunk in range(first_pair, first_code, CHUNK):
            sums = full(0, SIDE)
            for word in range(chunk, min(chunk + CHUNK, first_code)):
                pairs = load(panel, start + word * SIDE, SIDE)
                sums = sums + pair_products(pairs, pairs)
            norms = norms - (sums >> (subset.shift + 1))
        if HAS_BYTE_PRODUCTS and len(small):
            # A product of bytes is u·(v − 128). The first norm is for the row in u's place, and makes up for 128·u.
            products = totals = full(0, SIDE)
            for word in range(2, first_pair):
                quads = load(panel, start + word * SIDE, SIDE)
                products = add_byte_products(products, quads ^ BYTE_SIGNS, quads)
                totals = add_byte_products(totals, quads ^ BYTE_SIGNS, 0x01010101)
            store(panel, start + SIDE, norms - (products + totals * 128 << lift - 1))
            norms = norms - (products - totals * 128 << lift - 1)
        store(panel, start, norms)

    # Either row's distance may be off by `error`, so the second key is within (√K + 2·error)². Each chunk is rounded
    # down three times, and a fourth unit covers the rounding of float64 itself.
    error = math.sqrt(subset.rounding / (2 << subset.shift))
    slack = 0 if subset.spare_bits else 4 * n_chunks + len(subset.coded) + 3 + int(4 * error * error)
    return Packing(False, words, first_pair, first_code, lift, mismatch, subset.shift, slack, 4 * error, 0.0)


@kernel
def can_pack_fine(subset: Subset) -> bool:
    """The bound on float32 sums holds while their rounding is a small share of them."""
    return subset.unit < SAFE_MAGNITUDE and len(subset.columns) < 2**20


@kernel
def pack_fine(table: Table, subset: Subset, panel: Array) -> Packing:
    """A float32 word for each column. A key is the distance itself, scaled to stay under 2**30."""
    stride, words = table.levels.shape[1], len(subset.columns)
    zoom = COARSE_BITS - (subset.shift + 1) // 2  # One coarse level is 2**zoom in a key.
    for word in range(len(subset.numeric)):
        column = subset.numeric[word]
        factor = _float_bits(zoom - (subset.unit + FINE_BITS - table.scales[column, MAGNITUDE]))
        for row in range(0, len(table.by_number), SIDE):
            store(panel, row * words + word * SIDE, to_floats(load(table.levels, column * stride + row, SIDE), factor))
    _pack_codes(table, subset, words, panel)
    # Each float32 operation is off by at most 2**-24 of its result, in either row's key.
    error = FLOAT_ROUNDING * math.sqrt(words) * (1 << zoom) / 2 ** (FINE_BITS - COARSE_BITS)
    drift = (words + 8) * 2.0**-23
    mismatch = _float_bits(zoom - subset.unit)
    return Packing(True, words, 0, len(subset.numeric), 0, mismatch, 0, int(3 * error) + 4, 0.0, drift)


@kernel
def margin(key: int, packing: Packing) -> int:
    """If one key is at most `key`, and another exceeds it by more than this, the second row is surely the farther."""
    return packing.slack + int(packing.blur * math.sqrt(key) + packing.drift * key)


@kernel
def _part_by_size(table: Table, subset: Subset, room: Array) -> tuple[Array, Array]:
    """Whole fours of the numeric columns whose steps of one grain fit in a byte, and the rest."""
    count, n_small = len(subset.numeric), 0
    for i in range(count):
        column = room[unsigned(n_small)] = room[unsigned(count - 1 - i + n_small)] = subset.numeric[i]
        n_small += table.scales[column, TOP] >> _bits_to_drop(table, column, subset.grain) < 256
    n_small = n_small & -4 if n_small >= FEWEST_BYTES else 0
    return room[:n_small], room[n_small:count]


@kernel
def _pack_bytes(table: Table, columns: Array, grain: int, words: int, panel: Array) -> None:
    for word in range(len(columns) // 4):
        a, b, c, d = columns[4 * word], columns[4 * word + 1], columns[4 * word + 2], columns[4 * word + 3]
        drop_a, drop_b = _bits_to_drop(table, a, grain), _bits_to_drop(table, b, grain)
        drop_c, drop_d = _bits_to_drop(table, c, grain), _bits_to_drop(table, d, grain)
        for row in range(0, len(table.by_number), SIDE):
            low = _levels(table, a, row) >> drop_a | _levels(table, b, row) >> drop_b << 8
            high = _levels(table, c, row) >> drop_c | _levels(table, d, row) >> drop_d << 8
            store(panel, row * words + word * SIDE, (low | high << 16) ^ BYTE_SIGNS)


@kernel
def _pack_pairs(table: Table, columns: Array, unit: int, words: int, panel: Array) -> None:
    stride = table.levels.shape[1]
    for word in range((len(columns) + 1) // 2):
        a, b = columns[2 * word], columns[min(2 * word + 1, len(columns) - 1)]
        drop_a, drop_b = _bits_to_drop(table, a, unit) - SHORT_DROP, _bits_to_drop(table, b, unit) - SHORT_DROP
        offset_a, offset_b = SHORT_CENTRE + (1 << drop_a >> 1), SHORT_CENTRE + (1 << drop_b >> 1)
        kept = -1 if 2 * word + 1 < len(columns) else 0xFFFF
        ahead = min(2 * word + COLUMNS_AHEAD, len(columns) - 1)
        next_a, next_b = columns[ahead] * stride, columns[max(ahead - 1, 0)] * stride
        for row in range(0, len(table.by_number), SIDE):
            prefetch(table.short_levels, next_a + row)
            prefetch(table.short_levels, next_b + row)
            low = (load(table.short_levels, a * stride + row, SIDE) + offset_a) >> drop_a
            high = (load(table.short_levels, b * stride + row, SIDE) + offset_b) >> drop_b
            store(panel, row * words + word * SIDE, ((low - CENTRE) & 0xFFFF | (high - CENTRE) << 16) & kept)


@kernel
def _levels(table: Table, column: int, row: int) -> Any:
    return load(table.levels, column * table.levels.shape[1] + row, SIDE)


@kernel
def _pack_codes(table: Table, subset: Subset, words: int, panel: Array) -> None:
    for i in range(len(subset.coded)):
        word, start = words - len(subset.coded) + i, subset.coded[i] * table.levels.shape[1]
        for row in range(0, len(table.by_number), SIDE):
            store(panel, row * words + word * SIDE, load(table.levels, start + row, SIDE))


@kernel
def _bits_to_drop(table: Table, column: int, unit: int) -> int:
    return min(unit + FINE_BITS - table.scales[column, MAGNITUDE], FINE_BITS + 2)


@kernel
def _squared_step(unit: int) -> int:
    """The square of 1 in coarse levels, rounded up."""
    return 1 << min(max(-2 * unit, 0), 2 * COARSE_BITS)


@kernel
def _float_bits(exponent: int) -> int:
    """2**exponent as a float32. Below 2**-60 nothing shows in a key, and squares would be slow subnormals."""
    return (127 + min(max(exponent, -60), 60)) << 23

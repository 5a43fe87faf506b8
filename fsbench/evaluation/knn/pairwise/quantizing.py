"""Round each column to its fine levels, once for all masks, and measure what the kernels need to know about it."""

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.compiled.structs import aligned_zeros
from fsbench.evaluation.knn.pairwise.structures import (
    BEYOND_FLOATS,
    CATEGORICAL,
    EXCLUDED,
    FINE_BITS,
    GROUP,
    MAGNITUDE,
    SAFE_MAGNITUDE,
    SHORT_CENTRE,
    SHORT_DROP,
    STEP,
    TOP,
    VARIETY,
    VARIETY_STEPS,
    StoredRows,
)

_CELLS_AT_ONCE = 2**16  # Few enough to stay in the processor's cache.
WIDE = 1024  # With so many columns, enough rows are doubtful to be worth a float32 copy of the table.


def store_rows(values: Floats, origins: Ints, labels: Ints, numbers: Ints, categorical: Bools) -> StoredRows:
    """Stored row i is row `origins[i]` of `values`, with the label `labels[i]` and the number `numbers[i]`."""
    n_rows, n_columns = len(origins), values.shape[1]
    levels = aligned_zeros((n_columns, n_rows + -n_rows % GROUP), np.int32)
    short_levels = aligned_zeros(levels.shape, np.int16)
    scales = np.zeros((n_columns, 5), np.int32)
    step = max(8, _CELLS_AT_ONCE // n_rows)
    for first in range(0, n_columns, step):
        part = slice(first, first + step)
        stored = values[origins, part]
        _quantize(stored, levels[part, :n_rows], scales[part])
        short_levels[part] = (levels[part] >> SHORT_DROP) - SHORT_CENTRE
        scales[part, VARIETY] = _variety(stored)
    for column in np.flatnonzero(categorical):
        levels[column, :n_rows] = np.unique(values[origins, column], return_inverse=True)[1]
        scales[column, [MAGNITUDE, TOP, STEP]] = 0  # A mismatch adds what a difference of 1 does.
    scales[:, CATEGORICAL] = categorical
    padded_labels, padded_numbers = np.full((2, levels.shape[1]), EXCLUDED).astype(np.uint32)
    padded_labels[:n_rows], padded_numbers[:n_rows] = labels, numbers
    by_number = np.argsort(numbers).astype(np.uint32)
    float_rows = _float_rows(values, int(scales[:, MAGNITUDE].max()))
    return StoredRows(
        values,
        origins.astype(np.uint32),
        levels,
        short_levels,
        float_rows,
        scales,
        padded_labels,
        padded_numbers,
        by_number,
        int(labels.max()) + 1,
    )


def _float_rows(values: Floats, magnitude: int) -> Array:
    """`StoredRows.float_rows`, where no numeric column's range exceeds 2**magnitude."""
    n_rows, n_columns = values.shape
    if n_columns < WIDE or abs(magnitude) > SAFE_MAGNITUDE:
        return np.empty((0, 0), np.uint32)
    float_rows, lowest = aligned_zeros((n_rows, n_columns + -n_columns % GROUP), np.float32), values.min(axis=0)
    with np.errstate(under="ignore", over="ignore"):  # Only category codes can overflow, and those are never read.
        for row in range(n_rows):
            float_rows[row, :n_columns] = (values[row] - lowest) * 2.0**-magnitude
    return float_rows.view(np.uint32)


def _variety(values: Floats) -> Floats:
    """The VARIETY of each column. Rows are stored in a random order, so adjacent ones are a fair sample of pairs."""
    agreeing = (np.count_nonzero(values[1:] == values[:-1], axis=0) + 1) / len(values)
    # Where the square of a difference can underflow, identical rows are not the only ones at distance zero.
    tiny = ((np.abs(values) < 2.0**-SAFE_MAGNITUDE) & (values != 0)).any(axis=0)
    return np.where(tiny, BEYOND_FLOATS, -np.log2(agreeing)) * VARIETY_STEPS


def _quantize(values: Floats, levels: Array, scales: Array) -> None:
    """Scale by powers of two only: that is exact, so whole numbers, halves and quarters stay exact."""
    with np.errstate(over="ignore", under="ignore"):
        ranges = np.minimum(np.ptp(values, axis=0), np.finfo(float).max)
        fraction, exponent = np.frexp(ranges)
        magnitude = exponent - (fraction == 0.5)
        zoom = np.where(ranges > 0, FINE_BITS - magnitude, 0)
        rounded = np.rint(np.ldexp(values, zoom))
        on_grid = (np.ldexp(rounded, -zoom) == values).all(axis=0)
    levels[:] = (rounded - rounded.min(axis=0)).T
    used_bits = np.bitwise_or.reduce(levels, axis=1)
    step = np.where(on_grid, np.bitwise_count((used_bits & -used_bits) - 1) - zoom, -BEYOND_FLOATS)
    scales[:, MAGNITUDE] = np.where(ranges > 0, magnitude, -BEYOND_FLOATS)
    scales[:, TOP] = levels.max(axis=1)
    scales[:, STEP] = np.where(ranges > 0, step, BEYOND_FLOATS)

"""Put each column on a grid of whole numbers, once for all masks."""

import numpy as np

from fsbench.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.knn.layout import (
    CATEGORICAL,
    EXCLUDED,
    FAR,
    FINE_BITS,
    GRAIN,
    GROUP,
    MAGNITUDE,
    SAFE_MAGNITUDE,
    SHORT_CENTRE,
    SHORT_DROP,
    TOP,
    VARIETY,
    VARIETY_STEPS,
    Table,
)

_CELLS_AT_ONCE = 2**20
WIDE = 1024


def build_table(values: Floats, origins: Ints, labels: Ints, numbers: Ints, categorical: Bools) -> Table:
    n_rows, n_columns = len(origins), values.shape[1]
    levels = np.zeros((n_columns, n_rows + -n_rows % GROUP), np.int32)
    scales = np.zeros((n_columns, 5), np.int32)
    step = max(8, _CELLS_AT_ONCE // n_rows)
    for first in range(0, n_columns, step):
        part = slice(first, first + step)
        stored = values[origins, part]
        _quantize(stored, levels[part, :n_rows], scales[part])
        scales[part, VARIETY] = _variety(stored)
    for column in np.flatnonzero(categorical):
        levels[column, :n_rows] = np.unique(values[origins, column], return_inverse=True)[1]
        scales[column, [MAGNITUDE, TOP, GRAIN]] = 0  # A mismatch adds what a step of 2**0 does.
    scales[:, CATEGORICAL] = categorical
    padded_labels, padded_numbers = np.full((2, levels.shape[1]), EXCLUDED).astype(np.uint32)
    padded_labels[:n_rows], padded_numbers[:n_rows] = labels, numbers
    by_number = np.argsort(numbers).astype(np.uint32)
    short_levels = np.empty(levels.shape, np.int16)
    for first in range(0, n_columns, step):
        short_levels[first : first + step] = (levels[first : first + step] >> SHORT_DROP) - SHORT_CENTRE
    singles = _singles(values, int(scales[:, MAGNITUDE].max()))
    return Table(values, origins.astype(np.uint32), levels, short_levels, singles,
        scales,
        padded_labels,
        padded_numbers,
        by_number,
        int(labels.max()) + 1,
    )


def _singles(values: Floats, magnitude: int) -> Array:
    n_rows, n_columns = values.shape
    if n_columns < WIDE or abs(magnitude) > SAFE_MAGNITUDE:
        return np.empty((0, 0), np.uint32)
    singles, lowest = np.zeros((n_rows, n_columns + -n_columns % GROUP), np.float32), values.min(axis=0)
    with np.errstate(under="ignore"):
        for row in range(n_rows):
            singles[row, :n_columns] = (values[row] - lowest) * 2.0**-magnitude
    return singles.view(np.uint32)


def _variety(values: Floats) -> Floats:
    """Rows are in a random order, so neighbours make a fair sample of pairs."""
    agreeing = (np.count_nonzero(values[1:] == values[:-1], axis=0) + 1) / len(values)
    # Where a difference can be so small that its square vanishes, copies are not the only rows at distance zero.
    tiny = ((np.abs(values) < 2.0**-SAFE_MAGNITUDE) & (values != 0)).any(axis=0)
    return np.where(tiny, FAR, -np.log2(agreeing)) * VARIETY_STEPS


def _quantize(values: Floats, levels: Array, scales: Array) -> None:
    """Scale by powers of two only: that is exact, so whole numbers, halves and quarters stay exact."""
    with np.errstate(over="ignore", under="ignore"):
        span = np.minimum(np.ptp(values, axis=0), np.finfo(float).max)
        fraction, exponent = np.frexp(span)
        magnitude = exponent - (fraction == 0.5)
        zoom = np.where(span > 0, FINE_BITS - magnitude, 0)
        rounded = np.rint(np.ldexp(values, zoom))
        on_grid = (np.ldexp(rounded, -zoom) == values).all(axis=0)
    levels[:] = (rounded - rounded.min(axis=0)).T
    used_bits = np.bitwise_or.reduce(levels, axis=1)
    grain = np.where(on_grid, np.bitwise_count((used_bits & -used_bits) - 1) - zoom, -FAR)
    scales[:, MAGNITUDE] = np.where(span > 0, magnitude, -FAR)
    scales[:, TOP] = levels.max(axis=1)
    scales[:, GRAIN] = np.where(span > 0, grain, FAR)

"""The edges of numeric columns' bins, and each value's bin, by the rules in `Bins`."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import boolean, float64, int64, uint8

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.compiled.compiling import entry_point
from fsbench.compiled.vectors import bits, count_bits, load
from fsbench.evaluation.gbdt.kernels.memory import DOUBLES, LANES


def find_edges(ordered: Floats, upto: Floats, max_bins: int, edges: Floats, medians: Floats) -> None:
    """A line of `ordered` ascends, with any NaN last. `upto` sums its rows' weights, and one line may serve all."""
    for column in range(len(ordered)):
        values, sums = ordered[column], upto[column % len(upto)]
        n = count = 0
        for row in range(len(values)):
            n += values[row] == values[row]
        for row in range(n):
            count += row == n - 1 or values[row] != values[row + 1]
        n_bins, rank, found, previous, below, low = max_bins - (n < len(values)), 0, 0, 0, 0.0, 0.0
        for row in range(n):
            if row == n - 1 or values[row] != values[row + 1]:
                high, total = values[row], sums[n - 1]
                middle = ((below + sums[row]) / total + (2 * rank + 1) / count) / 4
                own = rank if count <= n_bins else int(middle * n_bins)
                if rank and own != previous and found < max_bins - 1:
                    between = low / 2 + high / 2
                    edges[column, found] = between if between < high else low
                    found += 1
                if 2 * below < total and 2 * sums[row] >= total:
                    medians[column] = high
                rank, previous, below, low = rank + 1, own, sums[row], high


def find_bins(values: Floats, edges: Floats, counts: Ints, gaps: Bools, medians: Floats, out: Array) -> None:
    """`edges` are padded with infinity to whole vectors."""
    for column in range(len(values)):
        own, gap, last, median = edges[column], np.intp(gaps[column]), counts[column] - 1, medians[column]
        line, first, second = values[column], out[column, 0], out[column, 1]
        for row in range(len(line)):
            missing, place = line[row] != line[row], 0
            value = median if missing else line[row]
            for at in range(0, last - gap, LANES):
                place += count_bits(bits(load(own, at, DOUBLES) < value))
            first[row], second[row] = (0, last) if missing and gap else (place + gap, place)


_LINE, _TABLE = float64[::1], float64[:, ::1]
_ARGUMENTS: dict[Callable[..., None], tuple[object, ...]] = {
    find_edges: (_TABLE, _TABLE, int64, _TABLE, _LINE),
    find_bins: (_TABLE, _TABLE, int64[::1], boolean[::1], _LINE, uint8[:, :, ::1]),
}


@cache
def compiled(function: Callable[..., None]) -> Callable[..., None]:
    return entry_point(function, *_ARGUMENTS[function])

"""Rank the rows that keys leave in doubt by the distance that defines the answer.

That is Σ(a − b)² in float64, in column order, with nothing fused. On a wide table, float32 distances are tried first.
Their ranking stands if it cannot be due to rounding.
"""

import math

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.compiled.compiling import kernel
from fsbench.compiled.lowering import Vector
from fsbench.compiled.vectors import full, load, reinterpret, total
from fsbench.evaluation.knn.instructions import add_squared_difference
from fsbench.evaluation.knn.pairwise.structures import CATEGORICAL, GROUP, WHOLE_GROUP, MaskGrid, Scratch, StoredRows

FLOAT32_TERMS = 24  # A lane adds this many in float32 before they go into a float64 sum, which limits rounding.
FLOAT32_ROUNDINGS = FLOAT32_TERMS + 32  # Over the most that one term meets: its own, its lane's, and the lanes' sum.

_FLOATS = Vector(np.float32, GROUP)

Four = tuple[float, float, float, float]


@kernel
def rank_doubtful(
    stored: StoredRows, grid: MaskGrid, test_row: int, count: int, sure: int, k: int, scratch: Scratch
) -> None:
    """Fill `scratch.voters[sure:k]` with the nearest of the first `count` of `scratch.rows`."""
    rows, voters, nearest, origins = scratch.rows, scratch.voters, scratch.distances, stored.origins
    width, n_columns = stored.float_rows.shape[1], len(grid.columns)
    # A row in float32 is half the memory to read, unless the mask is so sparse that it skips most of it.
    in_float32 = 0 < width < 24 * n_columns and not len(grid.categorical)
    while True:
        for first in range(0, count, 4):
            # Four sums at once overlap, where one would wait for each addition and each read from memory.
            x, a, b = origins[test_row], origins[rows[first]], origins[rows[min(first + 1, count - 1)]]
            c, d = origins[rows[min(first + 2, count - 1)]], origins[rows[min(first + 3, count - 1)]]
            if in_float32:
                distances = _float32_distances(stored.float_rows, scratch.flags, x, a, b, c, d)
            else:
                distances = _float64_distances(stored.values, stored.scales, grid, x, a, b, c, d)
            for i in range(first, min(first + 4, count)):
                distance, number, position = distances[i - first], stored.numbers[rows[i]], min(sure + i, k + 1)
                while position > sure and nearest[position - 1] >= distance:
                    if nearest[position - 1] == distance and stored.numbers[voters[position - 1]] < number:
                        break
                    nearest[position], voters[position] = nearest[position - 1], voters[position - 1]
                    position -= 1
                nearest[position], voters[position] = distance, rows[i]
        if not in_float32 or sure + count <= k or sure == k:
            return
        # Rounding a value to float32, and each operation after that, is off by at most 2**-24 of the result.
        last, following = math.sqrt(nearest[k - 1]), math.sqrt(nearest[k])
        if following - last > (following * FLOAT32_ROUNDINGS + 4 * math.sqrt(n_columns)) * 2.0**-24:
            return
        in_float32 = False


@kernel
def _float64_distances(values: Floats, scales: Array, grid: MaskGrid, x: int, a: int, b: int, c: int, d: int) -> Four:
    """From row x of `values` to each of four others."""
    to_a = to_b = to_c = to_d = 0.0
    for i in range(len(grid.columns)):
        j = grid.columns[i]
        value, is_categorical = values[x, j], len(grid.categorical) > 0 and scales[j, CATEGORICAL] > 0
        to_a += _term(value, values[a, j], is_categorical)
        to_b += _term(value, values[b, j], is_categorical)
        to_c += _term(value, values[c, j], is_categorical)
        to_d += _term(value, values[d, j], is_categorical)
    return to_a, to_b, to_c, to_d


@kernel
def _term(a: float, b: float, is_categorical: bool) -> float:
    return 1.0 * (a != b) if is_categorical else (a - b) * (a - b)


@kernel
def _float32_distances(values: Array, flags: Array, x: int, a: int, b: int, c: int, d: int) -> Four:
    """The same, on the bits of float32 numbers, which `flags` clear in the columns that are not chosen."""
    width = values.shape[1]
    sum_a = sum_b = sum_c = sum_d = 0.0
    for first in range(0, width, FLOAT32_TERMS * GROUP):
        to_a = to_b = to_c = to_d = full(0, WHOLE_GROUP)
        for j in range(first, min(first + FLOAT32_TERMS * GROUP, width), GROUP):
            chosen = load(flags, j, WHOLE_GROUP)
            origin = load(values, x * width + j, WHOLE_GROUP) & chosen
            to_a = add_squared_difference(to_a, origin, load(values, a * width + j, WHOLE_GROUP) & chosen)
            to_b = add_squared_difference(to_b, origin, load(values, b * width + j, WHOLE_GROUP) & chosen)
            to_c = add_squared_difference(to_c, origin, load(values, c * width + j, WHOLE_GROUP) & chosen)
            to_d = add_squared_difference(to_d, origin, load(values, d * width + j, WHOLE_GROUP) & chosen)
        sum_a, sum_b = sum_a + total(reinterpret(to_a, _FLOATS)), sum_b + total(reinterpret(to_b, _FLOATS))
        sum_c, sum_d = sum_c + total(reinterpret(to_c, _FLOATS)), sum_d + total(reinterpret(to_d, _FLOATS))
    return sum_a, sum_b, sum_c, sum_d

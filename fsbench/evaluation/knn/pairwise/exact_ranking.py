"""Rank the rows that keys leave in doubt by the distance that defines the answer.

That is Σ(a − b)² in float64, in column order, with nothing fused. On a wide table, float32 distances are tried first.
Their ranking stands if it cannot be due to rounding.
"""

import math

from fsbench.compiling import kernel
from fsbench.evaluation.knn.pairwise.structures import CATEGORICAL, GROUP, MaskGrid, Scratch, StoredRows
from fsbench.evaluation.knn.vectors import add_squared_difference, float_total, full, load


@kernel
def rank_doubtful(
    stored: StoredRows, grid: MaskGrid, test_row: int, count: int, sure: int, k: int, scratch: Scratch
) -> None:
    """Fill `scratch.voters[sure:k]` with the nearest of the first `count` of `scratch.rows`."""
    rows, voters, nearest = scratch.rows, scratch.voters, scratch.distances
    width, n_columns = stored.float_rows.shape[1], len(grid.columns)
    # A row in float32 is half the memory to read, unless the mask is so sparse that it skips most of it.
    in_float32 = 0 < width < 24 * n_columns and not len(grid.categorical)
    while True:
        four = 0.0, 0.0, 0.0, 0.0
        for i in range(count):
            if in_float32:
                distance = _float32_distance(stored, test_row, rows[i], scratch)
            else:
                if i % 4 == 0:
                    four = _four_distances(stored, grid, test_row, i, count - 1, scratch)
                distance = four[i % 4]
            number, position = stored.numbers[rows[i]], min(sure + i, k + 1)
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
        if following - last > (following * (1.1 * width / GROUP + 32) + 4 * math.sqrt(n_columns)) * 2.0**-24:
            return
        in_float32 = False


@kernel
def _four_distances(
    stored: StoredRows, grid: MaskGrid, test_row: int, first: int, last: int, scratch: Scratch
) -> tuple[float, float, float, float]:
    """The distances to `scratch.rows[first : first + 4]`. Four sums overlap, where one would wait for each addition."""
    values, origins, rows = stored.values, stored.origins, scratch.rows
    a, b = values[origins[rows[first]]], values[origins[rows[min(first + 1, last)]]]
    c, d = values[origins[rows[min(first + 2, last)]]], values[origins[rows[min(first + 3, last)]]]
    x = values[origins[test_row]]
    to_a = to_b = to_c = to_d = 0.0
    for i in range(len(grid.columns)):
        j = grid.columns[i]
        is_categorical = len(grid.categorical) > 0 and stored.scales[j, CATEGORICAL] > 0
        to_a += _term(x[j], a[j], is_categorical)
        to_b += _term(x[j], b[j], is_categorical)
        to_c += _term(x[j], c[j], is_categorical)
        to_d += _term(x[j], d[j], is_categorical)
    return to_a, to_b, to_c, to_d


@kernel
def _term(a: float, b: float, is_categorical: bool) -> float:
    return 1.0 * (a != b) if is_categorical else (a - b) * (a - b)


@kernel
def _float32_distance(stored: StoredRows, test_row: int, row: int, scratch: Scratch) -> float:
    a, b, sums = stored.float_rows[stored.origins[test_row]], stored.float_rows[stored.origins[row]], full(0, GROUP)
    for at in range(0, len(a), GROUP):
        flags = load(scratch.flags, at, GROUP)
        sums = add_squared_difference(sums, load(a, at, GROUP) & flags, load(b, at, GROUP) & flags)
    return float_total(sums)

"""Rank a query's candidates by the distance that defines the answer.

That is Σ(a − b)² in float64, in column order, with nothing fused. Over many columns, the same terms are first added in
vector lanes, which is quicker but rounds differently. That ranking stands unless two candidates come very close.
"""

import math

from fsbench.compiling import kernel
from fsbench.evaluation.knn.layout import CATEGORICAL, GROUP, Scratch, Subset, Table
from fsbench.evaluation.knn.vectors import add_squared_gap, float_total, full, load


@kernel
def seat_nearest(table: Table, subset: Subset, query: int, count: int, seated: int, k: int, scratch: Scratch) -> None:
    """Fill `scratch.voters[seated:k]` from the first `count` candidates."""
    rows, voters, best = scratch.rows, scratch.voters, scratch.distances
    width, n_columns = table.singles.shape[1], len(subset.columns)
    rough = 0 < width < 24 * n_columns and not len(subset.coded)
    while True:
        four = 0.0, 0.0, 0.0, 0.0
        for i in range(count):
            if rough:
                distance = _float32_distance(table, query, rows[i], scratch)
            else:
                if i % 4 == 0:
                    four = _four_distances(table, subset, query, i, count - 1, scratch)
                distance = four[i % 4]
            number, seat = table.numbers[rows[i]], min(seated + i, k + 1)
            while seat > seated and best[seat - 1] >= distance:
                if best[seat - 1] == distance and table.numbers[voters[seat - 1]] < number:
                    break
                best[seat], voters[seat] = best[seat - 1], voters[seat - 1]
                seat -= 1
            best[seat], voters[seat] = distance, rows[i]
        if not rough or seated + count <= k or seated == k:
            return
        last, next_ = math.sqrt(best[k - 1]), math.sqrt(best[k])
        if next_ - last > (next_ * (width / GROUP + 32) + 4 * math.sqrt(n_columns)) * 2.0**-24:
            return
        rough = False


@kernel
def _four_distances(table: Table, subset: Subset, query: int, first: int, last: int, scratch: Scratch) -> tuple[float, float, float, float]:
    """Four sums at once, as each addition has to wait for the one before."""
    values, origins, rows = table.values, table.origins, scratch.rows
    a, b = values[origins[rows[first]]], values[origins[rows[min(first + 1, last)]]]
    c, d = values[origins[rows[min(first + 2, last)]]], values[origins[rows[min(first + 3, last)]]]
    x = values[origins[query]]
    to_a = to_b = to_c = to_d = 0.0
    for i in range(len(subset.columns)):
        j = subset.columns[i]
        coded = len(subset.coded) > 0 and table.scales[j, CATEGORICAL] > 0
        to_a += _term(x[j], a[j], coded)
        to_b += _term(x[j], b[j], coded)
        to_c += _term(x[j], c[j], coded)
        to_d += _term(x[j], d[j], coded)
    return to_a, to_b, to_c, to_d


@kernel
def _term(a: float, b: float, coded: bool) -> float:
    return 1.0 * (a != b) if coded else (a - b) * (a - b)


@kernel
def _float32_distance(table: Table, query: int, row: int, scratch: Scratch) -> float:
    a, b, sums = table.singles[table.origins[query]], table.singles[table.origins[row]], full(0, GROUP)
    for at in range(0, len(a), GROUP):
        flags = load(scratch.flags, at, GROUP)
        sums = add_squared_gap(sums, load(a, at, GROUP) & flags, load(b, at, GROUP) & flags)
    return float_total(sums)

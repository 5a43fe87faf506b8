"""The distance that defines the answer: Σ(a − b)² in float64, in column order, with nothing fused or reordered."""

from fsbench.compiling import kernel
from fsbench.evaluation.knn.layout import CATEGORICAL, Scratch, Subset, Table


@kernel
def seat_nearest(table: Table, subset: Subset, query: int, count: int, seated: int, k: int, scratch: Scratch) -> None:
    """Fill `scratch.voters[seated:k]` from the first `count` candidates."""
    rows, voters, best = scratch.rows, scratch.voters, scratch.distances
    values, origins, last = table.values, table.origins, count - 1
    for first in range(0, count, 4):
        # Four sums at once, as each addition has to wait for the one before.
        a, b = values[origins[rows[first]]], values[origins[rows[min(first + 1, last)]]]
        c, d = values[origins[rows[min(first + 2, last)]]], values[origins[rows[min(first + 3, last)]]]
        origin = values[origins[query]]
        to_a = to_b = to_c = to_d = 0.0
        for i in range(len(subset.columns)):
            column = subset.columns[i]
            x, coded = origin[column], len(subset.coded) > 0 and table.scales[column, CATEGORICAL] > 0
            to_a += _term(x, a[column], coded)
            to_b += _term(x, b[column], coded)
            to_c += _term(x, c[column], coded)
            to_d += _term(x, d[column], coded)
        distances = to_a, to_b, to_c, to_d
        for i in range(first, min(first + 4, count)):
            distance, number, seat = distances[i - first], table.numbers[rows[i]], min(seated + i, k)
            while seat > seated and best[seat - 1] >= distance:
                if best[seat - 1] == distance and table.numbers[voters[seat - 1]] < number:
                    break
                best[seat], voters[seat] = best[seat - 1], voters[seat - 1]
                seat -= 1
            best[seat], voters[seat] = distance, rows[i]


@kernel
def _term(a: float, b: float, coded: bool) -> float:
    return 1.0 * (a != b) if coded else (a - b) * (a - b)

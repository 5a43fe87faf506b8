"""Fronts of error against subset size, and their hypervolumes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fsbench.analysis import stats
from fsbench.basics.arrays import Floats, Ints

HELD_OUT_POINTS = 3  # Few enough that nearly every search's front has as many.


class Front(NamedTuple):
    """A run's best subset of each size that no smaller one beats on the search's rows, smallest first."""

    sizes: Ints
    search_errors: Floats
    test_errors: Floats | None
    n_features: int

    def held_out_points(self) -> Ints:
        return best_points(self.sizes / self.n_features, self.search_errors, HELD_OUT_POINTS)


def hypervolumes(
    sizes: ArrayLike, search_errors: ArrayLike, test_errors: ArrayLike | None, n_features: int
) -> tuple[float, float]:
    """The area that a front dominates in the unit square of (share of features, error): on search and held-out rows.

    A long front has more chances of a lucky held-out error. So the held-out area is that of `HELD_OUT_POINTS` points,
    chosen by their search errors alone. It is NaN without held-out errors.

    >>> round(hypervolumes([1, 2, 5], [0.3, 0.2, 0.1], None, n_features=10)[0], 6)
    0.76
    """
    import moocore

    shares, errors = np.asarray(sizes) / n_features, np.asarray(search_errors, dtype=float)
    search = float(moocore.hypervolume(np.column_stack([shares, errors]), ref=[1, 1]))
    if test_errors is None:
        return search, np.nan
    points = np.column_stack([shares, test_errors])[best_points(shares, errors, HELD_OUT_POINTS)]
    return search, float(moocore.hypervolume(points, ref=[1, 1]))


def best_points(shares: Floats, errors: Floats, count: int) -> Ints:
    """The indices of the `count` points of a front that together have the largest hypervolume; all, if it has fewer."""
    n = len(shares)
    if n <= count:
        return np.arange(n)
    widths, heights = 1 - shares, np.maximum(1 - errors, 0)
    # After point i, a larger point j adds a strip of its own width, from the height of i to its own.
    strips = np.where(np.tri(n, dtype=bool), -np.inf, widths * (heights - heights[:, None]))
    areas, predecessors = widths * heights, []  # The largest area of a choice that ends in each point.
    for _ in range(count - 1):
        extended = stats.settled(areas[:, None] + strips)
        predecessors.append(extended.argmax(axis=0))
        areas = extended.max(axis=0)
    chosen = [areas.argmax()]
    for before in reversed(predecessors):
        chosen.append(before[chosen[-1]])
    return np.array(chosen[::-1])

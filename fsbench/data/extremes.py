"""Values that are out of all proportion: to the rest of their column, or to what arithmetic can square."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats

_TAIL = 0.025
_WIDTHS = 10
_EXTREME_SIZE = 1e30  # Beyond any count, code or time stamp, and far from where double precision ends.


def wild(y: Floats) -> Bools:
    """Those more than ten times the width of the middle 95% beyond it."""
    low, high = np.quantile(y, _TAIL, method="higher"), np.quantile(y, 1 - _TAIL, method="lower")
    reach = _WIDTHS * (high - low) if high > low else np.inf
    return (y < low - reach) | (y > high + reach)


def plausible_range(values: Floats) -> tuple[float, float]:
    """From the median, ten times as far as the values reach without a tenfold jump near their end.

    However long a natural tail is, it has no such jump, and a slip of the keyboard or of the unit does.
    """
    ordered = np.sort(values)
    median = ordered[len(ordered) // 2]

    def reach(distances: Floats) -> float:
        outer = distances[-1 - max(1, int(2 * _TAIL * len(distances))) :]
        jumps = np.flatnonzero(outer[1:] / _WIDTHS > outer[:-1])
        return _WIDTHS * float(outer[jumps[0] if len(jumps) else -1]) if len(outer) else 0.0

    return median - reach(median - ordered[ordered < median][::-1]), median + reach(ordered[ordered > median] - median)


def units_of(X: Floats) -> dict[int, float]:
    """For each column of huge or tiny numbers, whose squares would overflow or vanish, a power of ten as its unit."""
    largest = np.maximum(-np.fmin.reduce(X), np.fmax.reduce(X))
    units = {}
    for j in np.flatnonzero((largest > _EXTREME_SIZE) | ((largest > 0) & (largest < 1 / _EXTREME_SIZE))).tolist():
        sizes = np.abs(X[:, j])
        # One wild value does not make a column huge.
        size = largest[j] if largest[j] < 1 else np.quantile(sizes[sizes > 0], 0.5, method="lower")
        if size > _EXTREME_SIZE or largest[j] < 1:
            units[j] = float(f"1e{np.floor(np.log10(size)):.0f}")
    return units

"""Finds the values of a continuous target that are out of all proportion, such as a code of −9999 for "unknown"."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats

_TAIL = 0.025
_WIDTHS = 10


def wild(y: Floats) -> Bools:
    """Those more than ten times the width of the middle 95% beyond it. A long natural tail stays within that."""
    low, high = np.quantile(y, _TAIL, method="higher"), np.quantile(y, 1 - _TAIL, method="lower")
    reach = _WIDTHS * (high - low) if high > low else np.inf
    return (y < low - reach) | (y > high + reach)

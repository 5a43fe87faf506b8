"""Tails of the χ² distribution, by Wilson and Hilferty's cube root, which saves importing SciPy."""

from statistics import NormalDist
from typing import Any

import numpy as np


def normal_score(statistic: Any, freedom: Any) -> Any:
    """The standard normal value that is as far out in its upper tail."""
    variance = 2 / (9 * freedom)
    return (np.cbrt(statistic / freedom) - 1 + variance) / np.sqrt(variance)


def critical_score(level: float) -> float:
    return -NormalDist().inv_cdf(level)


def critical_value(level: float, freedom: float) -> float:
    """The statistic that chance exceeds with probability `level`."""
    variance = 2 / (9 * freedom)
    return float(freedom * (1 - variance + critical_score(level) * variance**0.5) ** 3)


def tail(statistic: Any, freedom: Any) -> Any:
    """The exact chance of a larger statistic. It stays above 0, so that it can still be ordered."""
    from scipy.special import chdtrc

    return chdtrc(freedom, statistic) + 1e-300 / (1 + statistic)

"""Ranks, on which correlations withstand outliers and skew."""

import numpy as np

from fsbench.arrays import Floats


def ranks(values: Floats) -> Floats:
    """Mean ranks, standardised to mean 0 and variance 1; all 0 if the values are equal."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    centred = (np.cumsum(counts) - counts / 2 - len(values) / 2)[level]
    return centred / (centred.std() or 1)

"""Ranks, on which correlations withstand outliers and skew."""

import numpy as np

from fsbench.basics.arrays import Floats


def mid_ranks(values: Floats) -> Floats:
    """For each value, the number of smaller ones plus half the number of equal ones."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[level]


def ranks(values: Floats) -> Floats:
    """Mean ranks, standardised to mean 0 and variance 1; all 0 if the values are equal."""
    centred = mid_ranks(values) - len(values) / 2
    return centred / (centred.std() or 1)

"""Measures how far rows that are near in time share their target."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from fsbench.arrays import Array, Floats, Ints
from fsbench.data.cleaning.targets import ranks

_LAGS = 8  # Slow drift under much noise shows only in many pairs of neighbours.
_CRITICAL_Z = 5.0
_NOTABLE = 0.1  # A correlation below this could add less than 0.05 to an accuracy.
_MOST_ROWS = 20_000
_MOST_SERIES_COLUMNS = 3


class Dependence(NamedTuple):
    """`strength` is the correlation of neighbours, 0 unless far beyond chance; it lasts for `persistence` rows."""

    strength: float
    persistence: int


def dependence(time: Floats, y: Array, groups: Ints | None, keys: Sequence[Floats]) -> Dependence:
    """How the target depends on its own past, in the table as a whole or within each of several series.

    Parameters
    ----------
    time, y : ndarray of shape (rows,)
        A target of floats is continuous.
    groups : ndarray of shape (rows,) or None
        Units that splits keep whole. What their rows share among themselves does not count.
    keys : sequence of ndarray
        Columns that may tell series apart, such as the shop in a table of daily sales.
    """
    shuffle = np.random.default_rng(0).permutation(len(y))  # The file's order, perhaps by class, must not break ties.
    order = shuffle[np.argsort(time[shuffle], kind="stable")]
    target = ranks(y) if y.dtype.kind == "f" else y
    found = [_along(order, np.zeros(len(y), dtype=np.intp), target, groups)]
    for series in _series(time, keys):
        found.append(_along(order[np.argsort(series[order], kind="stable")], series, target, groups))
    return max(found)


def is_sorted_by_class(time: Floats, y: Ints) -> bool:
    """Whether each class has a period of its own, so that no model could be tested on a later one."""
    return int(np.count_nonzero(np.diff(y[np.lexsort((y, time))]))) <= y.max() or bool(
        np.count_nonzero(np.diff(y[np.lexsort((-y, time))])) <= y.max()
    )


def _series(time: Floats, keys: Sequence[Floats]) -> Iterator[Ints]:
    """The keys that have about one row at each time, where times repeat."""
    some = np.flatnonzero(time <= np.sort(time)[min(len(time) - 1, 2000)])
    moment = np.unique(time[some], return_inverse=True)[1]
    if 3 * (moment.max() + 1) > 2 * len(some):
        return
    left = _MOST_SERIES_COLUMNS
    for key in keys:
        level = np.unique(key[some], return_inverse=True)[1]
        if left and 2 * level.max() < len(some) and len(np.unique(level * len(some) + moment)) >= 0.95 * len(some):
            left -= 1
            yield np.unique(key, return_inverse=True)[1]


def _along(order: Ints, series: Ints, target: Array, groups: Ints | None) -> Dependence:
    """The dependence between rows that follow each other in `order` and belong to one series."""
    n, sizes = len(order), np.bincount(series)
    series, target = series[order], target[order]
    units = None if groups is None else groups[order]
    continuous = target.dtype.kind == "f"
    if continuous:
        target = target - (np.bincount(series, target) / sizes)[series]
    else:
        _, cell, counts = np.unique(series * (target.max() + 1) + target, return_inverse=True, return_counts=True)
        usual = counts[cell] / sizes[series]  # The share of each row's class in its series.
        agreement = (np.bincount(series, usual) / sizes)[series]

    def products(first: Ints, second: Ints) -> Floats:
        """For each pair, the product of its centred targets; for classes, summed over their indicators."""
        if continuous:
            return target[first] * target[second]
        return (target[first] == target[second]) - usual[first] - usual[second] + agreement[first]

    def pairs(lags: Sequence[int]) -> tuple[Ints, Ints]:
        starts = [np.arange(0, n - lag, 1 + n // _MOST_ROWS) for lag in lags]
        first = np.concatenate(starts)
        second = first + np.repeat(lags, [len(start) for start in starts])
        together = series[first] == series[second]
        if units is not None:
            together &= units[first] != units[second]
        return first[together], second[together]

    variance = products(np.arange(n), np.arange(n)).mean()
    strength = 0.0
    for lags in ([1], range(1, _LAGS + 1)):
        first, second = pairs(lags)
        if units is not None:  # Two groups that meet many times are still one piece of evidence.
            met = np.minimum(units[first], units[second]) * n + np.maximum(units[first], units[second])
            once = np.unique(met, return_index=True)[1]
            first, second = first[once], second[once]
        # Under independence the products have mean 0 and are uncorrelated. Scaling by their own squares keeps a few
        # neighbours of a rare class from passing for a pattern.
        terms = products(first, second)
        if terms.sum() > _CRITICAL_Z * np.sqrt(terms @ terms) > 0 and terms.mean() > _NOTABLE * variance:
            strength = max(strength, terms.mean() / variance)
    if not strength:
        return Dependence(0.0, 0)
    lag = 1
    while lag < sizes.max() // 2 and (terms := products(*pairs([lag]))).sum() > _NOTABLE * variance * len(terms):
        lag += 1 + lag // 4
    return Dependence(float(strength), (lag - 1) * len(sizes))

"""Measures how far rows that are near in time share their target."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.cleaning.ranks import ranks

_LAGS = 8  # Slow drift under much noise shows only in many pairs of neighbours.
_CRITICAL_Z = 5.0
_NOTABLE = 0.1  # A correlation below this could add less than 0.05 to an accuracy.
_MOST_ROWS = 20_000
_MOST_SERIES_COLUMNS = 3
_FEWEST_TRAINED = 30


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
        Units that splits keep whole. What their rows share among themselves does not count, unless they are series.
    keys : sequence of ndarray
        Columns that may tell series apart, such as the shop in a table of daily sales.
    """
    shuffle = np.random.default_rng(0).permutation(len(y))  # The file's order, perhaps by class, must not break ties.
    order = shuffle[np.argsort(time[shuffle], kind="stable")]
    target = ranks(y) if y.dtype.kind == "f" else y
    found = [_along(order, np.zeros(len(y), dtype=np.intp), target, groups)]
    for position in islice(panel_keys(time, keys), _MOST_SERIES_COLUMNS):
        series = np.unique(keys[position], return_inverse=True)[1]
        found.append(_along(order[np.argsort(series[order], kind="stable")], series, target, None))
    return max(found)


def possible_cuts(time: Array, y: Array) -> Ints:
    """The cut-offs, as numbers of earlier rows, that part no time and leave a target that varies on both sides."""
    order = np.argsort(time, kind="stable")
    cuts, y = np.flatnonzero(np.diff(time[order])) + 1, y[order]
    if not (changes := np.flatnonzero(np.diff(y)) + 1).size:
        return changes
    return cuts[(cuts > changes[0]) & (cuts < changes[-1]) & (cuts >= min(len(y) // 3, _FEWEST_TRAINED))]


def is_sorted_by_class(time: Floats, y: Ints) -> bool:
    """Whether each class has a period of its own. Two periods may share a day."""
    count = len(np.unique(y))
    first, last = np.full(y.max() + 1, np.inf), np.full(y.max() + 1, -np.inf)
    np.minimum.at(first, y, time)
    np.maximum.at(last, y, time)
    line = np.lexsort((last, first))[:count]
    return bool((last[line[:-1]] <= first[line[1:]]).all())


def drifts(time: Floats, X: Floats) -> bool:
    """Whether the features, in the main, lie close to those of the row before."""
    some = np.nan_to_num(X[np.argsort(time, kind="stable")[:2000], :100])
    spread = some.var(axis=0)
    return bool(2 * ((np.diff(some, axis=0) ** 2).mean(axis=0) < spread / 2).sum() > np.count_nonzero(spread))


def panel_keys(time: Floats, keys: Sequence[Floats]) -> Iterator[int]:
    """The positions of the keys that tell parallel series apart: each value has one row at many of the times."""
    some = np.flatnonzero(time <= np.sort(time)[min(int(np.sum(~np.isnan(time))) - 1, 2000)])
    moment = np.unique(time[some], return_inverse=True)[1]
    if not len(some) or 3 * (times := moment.max() + 1) > 2 * len(some):
        return
    for position, key in enumerate(keys):
        level = np.unique(key[some], return_inverse=True)[1]
        filled = len(np.unique(level * times + moment))
        if filled >= 0.95 * len(some) and 3 * filled >= (level.max() + 1) * times:
            yield position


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

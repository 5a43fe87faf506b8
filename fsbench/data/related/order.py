"""Do rows follow on from the ones before them, by a date or as they stand in the table?"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.related.likeness import CRITICAL_Z, MOST_ROWS, Clue, Likeness, spread_out

_LAGS = 8  # Slow drift under much noise shows only in many pairs of neighbours.
_NOTABLE = 0.1  # A correlation below this could add less than 0.05 to an accuracy.
_SMOOTH = 0.5
_FEWEST_TRAINED = 30
_CALENDAR = re.compile(r"(.*[\W_])?(hour|hr|(week)?day|week|month|quarter|year|time|period)s?([\W_].*)?", re.IGNORECASE)
_PERIOD = re.compile(r"(18|19|20)\d\d\W?([QMWHS]?\d\d?)?", re.IGNORECASE)
_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.IGNORECASE)  # Such a date is an age, not a row's time.


class Dependence(NamedTuple):
    """`strength` is the correlation of neighbours, 0 unless far beyond chance; it lasts for `persistence` rows."""

    strength: float
    persistence: int


def is_date(column: Clue) -> bool:
    """Whether it holds dates, Unix times, or periods that begin with a year (1995, 199501, 1995Q1) and are evenly filled."""
    if len(column.levels) < 3 or 2 * column.sizes.sum() < len(column.values) or _BIRTH.search(column.name):
        return False
    low, high = column.levels[[0, -1]]
    unix = any(8e8 * unit < low and high < 2.2e9 * unit for unit in (1, 1e3, 1e6, 1e9))
    return column.kind == "date" or unix or (_begins_with_a_year(column) and column.even and len(column.levels) >= _LAGS)


def is_calendar(column: Clue) -> bool:
    """Whether it counts periods. Months and hours are told by their number, and by coming round again and again."""
    count, turns = len(column.levels), column.values[np.diff(column.values, prepend=np.nan) != 0]
    cycle = count in (12, 24) and len(turns) > 2 * count and np.mean(turns[count:] == turns[:-count]) > 0.8
    spelt = column.labels and re.match(r"\d\d?:\d\d|apr(il)?$", column.labels[0], re.IGNORECASE)
    return bool(cycle or spelt or _begins_with_a_year(column) or _CALENDAR.fullmatch(column.name))


def _begins_with_a_year(column: Clue) -> bool:
    if column.kind == "text":
        return bool(column.labels) and all(_PERIOD.fullmatch(column.labels[end]) for end in (0, -1))
    low, high = column.levels[[0, -1]]
    return any(1700 * unit <= low and high < 2100 * unit for unit in (1, 10, 100))


def series_in(time: Floats, columns: Sequence[Clue]) -> Iterator[Ints]:
    """The ways to read the rows as series: all as one, then by each column whose values have a row at many times."""
    yield np.zeros(len(time), dtype=np.intp)
    some = np.flatnonzero(time <= np.sort(time)[min(len(time) - 1, MOST_ROWS)])
    moment = np.unique(time[some], return_inverse=True)[1]
    if 3 * (times := moment.max() + 1) > 2 * len(some):
        return
    for column in sorted(columns, key=lambda column: column.kind != "text"):
        level = np.unique(column.values[some], return_inverse=True)[1]
        filled = len(np.unique(level * times + moment))
        if filled >= 0.95 * len(some) and 3 * filled >= (level.max() + 1) * times:
            yield np.unique(column.values, return_inverse=True)[1]


def dependence(time: Floats, y: Array, groups: Ints | None, columns: Sequence[Clue]) -> Dependence:
    """How the target depends on its own past, in the table as a whole or within the series that `columns` may mark.

    What the rows of one of the `groups` share does not count, unless they are a series.
    """
    shuffle = np.random.default_rng(0).random(len(y))  # The file's order, perhaps by class, must not break ties.
    target = ranks(y) if y.dtype.kind == "f" else y
    return max(
        _along(np.lexsort((shuffle, time, series)), series, target, None if series.any() else groups)
        for series in islice(series_in(time, columns), 4)
    )


def wandering(order: Ints, likeness: Likeness) -> tuple[bool, float]:
    """Whether the target moves on from the row before as a series does, and what share of the features do.

    Each row is compared with the mean of the rows on either side. Sorting a table by some column puts a trend into
    others, but leaves their noise independent: a row then lies no nearer to adjacent rows than to those a few places
    off, or than it would if the rows that tie in the sorted column were shuffled.
    """
    order = order[:MOST_ROWS]
    values = np.nan_to_num(likeness.values[order])
    steps = np.diff(values, axis=0)
    # A column is sorted if it only rises or falls, or has each of its values in one run.
    runs, levels = np.count_nonzero(steps, axis=0), np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0), axis=0)
    keys = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0) | ((runs == levels) & (2 * runs < len(steps)))
    keys[0] |= likeness.categorical[0]
    tied = np.append(0, steps[:, keys & (3 * runs < len(steps))].any(axis=1).cumsum())

    def roughness(rows: Ints, lag: int) -> Floats:
        """The mean squared second difference, written in distances so that it holds for categories too."""
        before, at, after = rows[: -2 * lag], rows[lag:-lag], rows[2 * lag :]
        distance = likeness.distances
        return (2 * distance(before, at) + 2 * distance(at, after) - distance(before, after)).mean(axis=0)

    near, far = roughness(order, 1), roughness(order, min(_LAGS, max(3, len(order) // 16)))
    shuffled = roughness(order[np.lexsort((np.random.default_rng(0).random(len(order)), tied))], 1)
    bar = min(_SMOOTH, np.exp(-6 / np.sqrt(len(order))))
    measured: Bools = ~keys & ~likeness.categorical & (np.mean(np.diff(steps, axis=0) != 0, axis=0) > 0.5)
    measured[0] = False
    smooth = measured & (near < bar * np.minimum(far, shuffled))
    wandering.debug = (round(float(near[0]/max(far[0],1e-9)),2), round(float(near[0]/max(shuffled[0],1e-9)),2), int(measured.sum()), np.quantile((near/np.maximum(1e-9,np.minimum(far,shuffled)))[measured],[0,.25,.5]).round(2).tolist() if measured.any() else None)
    in_target = near[0] <= bar * (far[0] if keys[0] else min(far[0], shuffled[0])) or far[0] < 1e-3
    return bool(in_target), float(smooth.sum() / max(measured.sum(), 1))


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
        starts = [np.arange(0, n - lag, 1 + n // (5 * MOST_ROWS)) for lag in lags]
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
        if terms.sum() > (CRITICAL_Z + 0.5) * np.sqrt(terms @ terms) > 0 and terms.mean() > _NOTABLE * variance:
            strength = max(strength, terms.mean() / variance)
    if not strength:
        return Dependence(0.0, 0)
    lag = 1
    while lag < sizes.max() // 2 and (terms := products(*pairs([lag]))).sum() > _NOTABLE * variance * len(terms):
        lag += 1 + lag // 4
    return Dependence(float(strength), (lag - 1) * len(sizes))

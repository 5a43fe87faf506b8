"""Do rows follow on from the ones before them, by a date or as they stand in the table?"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.related.identifiers import is_named_code
from fsbench.data.related.likeness import MOST_ROWS, Clue, Likeness, codes_of, first_rows, spread_out

_LAGS = 8  # Slow drift under much noise shows only in many pairs of neighbours.
_NOTABLE = 0.1  # A correlation below this could add less than 0.05 to an accuracy.
_FEWEST_TRAINED = 30
_CALENDAR = re.compile(r"(.*[\W_])?(hour|hr|(week)?day|week|month|quarter|year|time|period)s?([\W_].*)?", re.IGNORECASE)
_PERIOD = re.compile(r"(1[6-9]|20)\d\d(\W?[QMWHS]?\d\d?|\.\d+)?", re.IGNORECASE)  # 1995, 199501, 1995Q1, 1995.25
_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.IGNORECASE)  # Such a date is an age, not a row's time.


def is_date(column: Clue) -> bool:
    """Whether it holds dates, Unix times, or evenly filled periods. Two times would leave the search only one."""
    if len(column.levels) < 3 or 2 * column.sizes.sum() < len(column.values) or _BIRTH.search(column.name):
        return False
    unix = any(8e8 * unit < column.levels[0] and column.levels[-1] < 2.2e9 * unit for unit in (1, 1e3, 1e6, 1e9))
    periods = _holds_periods(column) and column.even and len(column.levels) >= _LAGS
    return column.kind == "date" or ((unix or periods) and not is_named_code(column.name))


def is_calendar(column: Clue) -> bool:
    """Whether it counts periods. Months and hours are told by their number, and by coming round again and again."""
    count, turns = len(column.levels), column.values[np.diff(column.values, prepend=np.nan) != 0]
    cycle = count in (12, 24) and len(turns) > 2 * count and np.mean(turns[count:] == turns[:-count]) > 0.8
    spelt = column.labels and re.match(r"\d\d?:\d\d|apr(il)?\b", column.labels[0], re.IGNORECASE)
    return bool(cycle or spelt or _holds_periods(column) or _CALENDAR.fullmatch(column.name))


def _holds_periods(column: Clue) -> bool:
    ends = [column.labels[end] if column.labels else f"{column.levels[end]:.10g}" for end in (0, -1)]
    return all(map(_PERIOD.fullmatch, ends)) and column.levels[-1] < 2 * column.levels[0] + 1e9 * bool(column.labels)


def series_in(time: Floats, columns: Sequence[Clue]) -> Iterator[Ints]:
    """The ways to read the rows as series: all as one, then by each column whose values have a row at many times."""
    yield np.zeros(len(time), dtype=np.intp)
    some = np.flatnonzero(time <= np.sort(time)[min(len(time) - 1, MOST_ROWS)])
    times = (moment := codes_of(time[some])).max() + 1
    for column in sorted(columns, key=lambda column: column.kind != "text") if 3 * times <= 2 * len(some) else ():
        level = codes_of(column.values[some])
        filled = len(first_rows(level * times + moment))
        if filled >= 0.95 * len(some) and 3 * filled >= (level.max() + 1) * times:
            yield codes_of(column.values)


def dependence(time: Floats, y: Array, groups: Ints | None, columns: Sequence[Clue]) -> tuple[float, int]:
    """The target's correlation with its own past, or 0 unless far beyond chance, and for how many rows that lasts.

    It is the strongest in the whole table, or within the series that one of the `columns` marks. What the rows of one
    of the `groups` share does not count, unless they are such a series.
    """
    shuffle = np.random.default_rng(0).random(len(y))  # The file's order, perhaps by class, must not break ties.
    target = ranks(y)[None] if y.dtype.kind == "f" else y == np.argsort(-np.bincount(y))[:30, None]
    return max(
        _along(np.lexsort((shuffle, time, series)), series, target, None if series.any() else groups)
        for series in islice(series_in(time, columns), 4)
    )


def _along(order: Ints, series: Ints, target: Array, groups: Ints | None) -> tuple[float, int]:
    n, sizes = len(order), np.bincount(series)
    centred = np.column_stack([line - (np.bincount(series, line) / sizes)[series] for line in target])
    notable = _NOTABLE * (centred**2).sum() / n

    def products(lags: Sequence[int]) -> Floats:
        pairs = np.hstack(
            [order[spread_out(np.arange(n - lag), 5 * MOST_ROWS) + np.array([[0], [lag]])] for lag in lags]
        )
        pairs = pairs[:, series[pairs[0]] == series[pairs[1]]]
        if groups is not None:  # Two groups that meet many times are still one piece of evidence.
            low, high = np.sort(groups[pairs], axis=0)
            pairs = pairs[:, low < high][:, first_rows((low * n + high)[low < high])]
        return (centred[pairs[0]] * centred[pairs[1]]).sum(axis=1)

    # Under independence the products have mean 0 and are uncorrelated. Scaling by their own squares keeps a few
    # neighbours of a rare class from passing for a pattern.
    clear = [
        terms.mean()
        for terms in map(products, ([1], range(1, _LAGS + 1)))
        if terms.sum() > 5 * np.hypot.reduce(terms) > 0
    ]
    if max(clear, default=0) <= notable:
        return 0.0, 0
    lag = 1
    while lag < sizes.max() // 2 and (terms := products([lag])).sum() > notable * len(terms):
        lag += 1 + lag // 4
    return _NOTABLE * max(clear) / notable, (lag - 1) * len(sizes)


def wandering(order: Ints, likeness: Likeness) -> tuple[bool, bool]:
    """Whether the target and some measurement move on from the row before as series do, and whether many do.

    Each row is compared with the mean of the rows on either side. Sorting a table by some column puts a trend into
    others, but leaves their noise independent: a row then lies no nearer to adjacent rows than to those a few places
    off, or than it would if the rows that tie in the sorted column were shuffled.
    """
    order = order[:MOST_ROWS]
    values, n = np.nan_to_num(likeness.values[order]), len(order)
    steps = np.diff(values, axis=0)
    # A column is sorted if it only rises or falls, or has each of its values in one run.
    runs, levels = np.count_nonzero(steps, axis=0), np.count_nonzero(np.diff(np.sort(values, axis=0), axis=0), axis=0)
    keys = (steps >= 0).all(axis=0) | (steps <= 0).all(axis=0) | ((runs == levels) & (2 * runs < n))
    classes = likeness.categorical & (np.arange(len(keys)) == 0)
    tied = np.append(0, steps[:, (keys | classes) & (3 * runs < n)].any(axis=1).cumsum())

    def roughness(rows: Ints, lag: int) -> Floats:
        """The mean squared second difference, written in distances so that it holds for categories too."""
        before, at, after, distances = rows[: -2 * lag], rows[lag:-lag], rows[2 * lag :], likeness.distances
        return (2 * distances(before, at) + 2 * distances(at, after) - distances(before, after)).mean(axis=0)

    far = roughness(order, min(_LAGS, max(3, n // 16)))
    shuffled = roughness(order[np.lexsort((np.random.default_rng(0).random(n), tied))], 1)
    ratio = roughness(order, 1) / (np.where(classes, far, np.minimum(far, shuffled)) + 1e-9)
    measured = ~keys & ~likeness.categorical & (np.mean(np.diff(steps, axis=0) != 0, axis=0) > 0.5)
    blocks = keys[0] or (classes[0] and runs[0] < 3 * (levels[0] + 1))  # As in a few sorted files, joined.
    # With few rows, chance alone may halve the ratio.
    smooth = ratio[1:][measured[1:]] < min(0.25 if blocks else 0.5, np.exp(-6 / np.sqrt(n)))
    # Beside a sorted measurement, a smooth column or two may be mere functions of it.
    some = smooth.any() and not (blocks or keys[3 * runs >= n].any())
    return some and ratio[0] < (0.5 if smooth.mean() >= 1 / 4 else 0.35), smooth.sum() >= max(3, len(smooth) / 3)


def possible_cuts(time: Array, y: Array) -> Ints:
    """The cut-offs, as numbers of earlier rows, that part no time and leave a target that varies on both sides."""
    order = np.argsort(time, kind="stable")
    cuts, changes = (np.flatnonzero(np.diff(values[order])) + 1 for values in (time, y))
    inside = (cuts > changes.min(initial=len(y))) & (cuts < changes.max(initial=0))
    return cuts[inside & (cuts >= min(len(y) // 3, _FEWEST_TRAINED))]

"""Do a column's values stand for units, such as patients with several visits or the batches of a laboratory?"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.related.identifiers import is_named_code
from fsbench.data.related.likeness import MOST_ROWS, Clue, Likeness
from fsbench.data.related.order import is_calendar

FEWEST_UNITS = 7  # Fewer could not fill a test set and five folds.
_MANY_UNITS = 20
_ALIKE, _CONSTANT = 0.2, 0.98  # Correlations between the rows of one unit.


def find_units(columns: Sequence[Clue], likeness: Likeness, features: set[str], known: Ints | None) -> Iterator[Clue]:
    """Each column that marks units, the surest first. The rows of a `known` unit are no evidence for another."""
    sized = [
        column
        for column in columns
        if column.kind != "date" and column.whole and 1 < column.sizes.max() <= len(column.values) / 3
        if (len(column.sizes) > 3 if is_named_code(column.name) else len(column.sizes) > FEWEST_UNITS and not is_calendar(column))
    ]
    first = True
    for column in sorted(sized, key=lambda c: (not is_named_code(c.name), -len(c.sizes), not is_label(c))):
        if _marks_units(column, columns, likeness, known, offered=column.name in features):
            yield column
            known, first = unit_codes(column) if first else known, False


def unit_codes(column: Clue) -> Ints:
    """A row without a value is a unit of its own."""
    return np.unique(column.values, return_inverse=True, equal_nan=False)[1]


def _marks_units(column: Clue, columns: Sequence[Clue], likeness: Likeness, known: Ints | None, offered: bool) -> bool:
    sizes, named = column.sizes, is_named_code(column.name)
    many = len(sizes) >= _MANY_UNITS
    if named and many:
        return True
    if 2 * sizes[sizes > 1].sum() < sizes.sum():
        return False
    rows = _sample(column, known)
    same = np.diff(column.in_order[rows]) == 0
    mates = rows[:-1][same], rows[1:][same]
    target = np.arange(len(likeness.names)) == 0
    others = ~target & (likeness.names != column.name)
    in_target, in_features = likeness.shared(*mates, target), likeness.shared(*mates, others)
    alike = max(in_target, in_features) > _ALIKE
    if (named and len(sizes) >= FEWEST_UNITS) or same.all() or not same.any():
        return alike
    if not (alike or (many and column.kind == "text")):
        return False
    followed = (column.kind == "number" and not sizes.std()) or _is_followed(column, rows, columns)
    if in_target > _CONSTANT and (followed or (many and column.even)):
        return True
    # People of one age are alike too, but so are those a year apart. Units with adjacent numbers are strangers.
    _, starts, level, counts = np.unique(column.in_order[rows], True, True, True)
    above = np.roll(np.arange(len(starts)), -1)[level]
    adjacent = mates[0], rows[starts[above] + np.arange(len(rows)) % counts[above]][:-1][same]
    within, between = (1 - likeness.distances(*pairs).mean(axis=0) for pairs in (mates, adjacent))
    shared = (target & (in_target > 0)) | (others & likeness.varies & (in_features > 0))
    if column.kind == "text":
        shared &= others & ~likeness.categorical & ((likeness.by_chance == 0).mean(axis=0) < 0.2)
        strangers = between[shared].sum() <= 0.8 * max(within[shared].sum(), 0) or within[shared].mean() < _ALIKE
    else:
        strangers = between[shared].sum() < (0.6 if followed else 0.25) * within[shared].sum()
    if not (strangers or named or (is_label(column) and in_target > _ALIKE and between[0] < within[0] / 2)):
        return False
    # The kinds of a thing, such as districts or brands, are few and differ widely in size.
    regular = sizes.std() < sizes.mean() / 2 or (many and np.median(sizes) < len(sizes) / 4) or not offered
    return followed or bool(regular and (in_target * in_features > _ALIKE**2 or (many and in_target > _CONSTANT)))


def _sample(column: Clue, known: Ints | None) -> Ints:
    """The rows of the lowest levels, level by level and in random order within each."""
    last = min(max(np.searchsorted(column.sizes.cumsum(), MOST_ROWS), 2 * _MANY_UNITS), len(column.sizes) - 1)
    rows = np.flatnonzero(column.values <= column.levels[last])
    rows = np.random.default_rng(0).choice(rows, min(len(rows), MOST_ROWS), replace=False)
    if known is not None:
        level = np.searchsorted(column.levels, column.values[rows])
        rows = rows[np.sort(np.unique(known[rows] * (last + 1) + level, return_index=True)[1])]
    return rows[np.argsort(column.in_order[rows], kind="stable")]


def _is_followed(column: Clue, rows: Ints, columns: Sequence[Clue]) -> bool:
    """Whether another column, such as the week or the visit, never repeats within a level although chance would."""

    def ties(values: Floats) -> int:
        counts = np.unique(values, return_counts=True, equal_nan=False)[1]
        return int(counts @ (counts - 1)) // 2

    level = column.values[rows]
    share = ties(level) / ties(0 * level)
    occasions = [other.values[rows] for other in columns]
    if column.kind == "number":  # Such as the day and the side. Any factor of an experiment would pass, if in words.
        few = [other.values[rows] for other in columns if other is not column and len(other.levels) <= 31]
        occasions += [sum((np.nan_to_num(values) * np.sqrt(np.pi + i) for i, values in enumerate(few)), 0 * level)]
    return any(max(1, ties(level + 1j * values)) < share * ties(values) / 10 for values in occasions)


def is_label(column: Clue) -> bool:
    """Whether the values are evidently names or serial numbers, and no quantity."""
    if column.kind == "text" or is_named_code(column.name) or np.mean(np.diff(column.levels) == 1) > 0.8:
        return True
    return bool(np.mean(np.diff(_first_rows(column)) > 0) > 0.9)


def follows_target(column: Clue, y: Array) -> bool:
    """Whether a unit's number says something by its size. Each person's income tells people apart too."""
    rows = _first_rows(column)
    return bool(abs(ranks(y[rows]) @ ranks(column.levels)) > max(len(rows) / 2, 3 * np.sqrt(len(rows))))


def _first_rows(column: Clue) -> Ints:
    return np.unique(column.values, return_index=True)[1][: len(column.levels)]


def stem_of(column: Clue) -> Clue:
    """Names such as P07_rep2 without their last part."""
    stems = [re.sub(r"[\W_]+[^\W_]*$|(?<=\d)[a-z]$", "", label, flags=re.IGNORECASE) for label in column.labels]
    codes = np.append(np.unique(stems, return_inverse=True)[1], np.nan)
    return Clue(f"{column.name} less its last part", codes[np.nan_to_num(column.values, nan=-1).astype(int)], "text")

"""Do a column's values stand for units, such as patients with several visits or the batches of a laboratory?"""

import re
from collections.abc import Sequence

import numpy as np

from fsbench.basics.arrays import Array, Ints
from fsbench.data.related.identifiers import is_named_code
from fsbench.data.related.likeness import MOST_ROWS, Clue, Likeness, first_rows
from fsbench.data.related.order import is_calendar

FEWEST_UNITS = 7  # Fewer could not fill a test set and five folds.
_MANY_UNITS = 20
_ALIKE, _CONSTANT = 0.2, 0.98  # Correlations between the rows of one unit.


def marks_units(column: Clue, columns: Sequence[Clue], likeness: Likeness, known: Ints | None, offered: bool) -> bool:
    """`offered` says whether the column is a feature. The rows of a `known` unit are no evidence for another."""
    sizes, named = column.sizes, is_named_code(column.name)
    many, repeats = len(sizes) >= _MANY_UNITS, 2 * sizes[sizes > 1].sum() >= sizes.sum()
    if not (column.whole and len(sizes) > (3 if named else FEWEST_UNITS) and 1 < sizes.max() <= len(column.values) / 3):
        return False
    if (named and many) or not repeats or (is_calendar(column) and not named):
        return named and many
    rows, level = _sample(column, known)
    starts, counts, same = first_rows(level), np.bincount(level), np.flatnonzero(np.diff(level) == 0)
    if not len(same):
        return False
    # Each row is compared with another of its level, and with one of the next level.
    above = (level[same] + 1) % len(counts)
    partners = same + 1, starts[above] + same % counts[above]
    within, between = (1 - likeness.distances(rows[same], rows[other]).mean(axis=0) for other in partners)
    target = np.arange(len(within)) == 0
    others = ~target & likeness.varies & (likeness.names != column.name)
    in_target, in_features = (likeness.beyond_chance(within.clip(0), len(same), part) for part in (target, others))
    if named and len(sizes) >= FEWEST_UNITS:
        return max(in_target, in_features) > 0
    if max(in_target, in_features) < _ALIKE:  # What all share in one year can hide what a country keeps over two.
        return many and column.kind == "text" and _is_followed(column, rows, level, list(filter(is_calendar, columns)))
    followed = _is_followed(column, rows, level, columns)
    if in_target > _CONSTANT and (followed or (many and column.even)):
        return True
    # People of one age are alike too, but so are those a year apart. Units that come next to each other are strangers.
    shared, bar = (target & (in_target > 0)) | (others & (in_features > 0)), 0.6 if followed else 0.25
    if column.kind == "text":  # It is a scale only if it names periods, and then the measurements run on through them.
        shared, bar = shared & (within > _ALIKE) & (np.mean(likeness.by_chance == 0, axis=0) < 0.2), 0.8
    smooth = between[shared].sum() > bar * within[shared].sum()
    if is_label(column):  # Units may be numbered by arm, and share that with the next; their own level still jumps.
        smooth &= not named and in_target <= max(_ALIKE, 2 * between[0])
    else:
        smooth |= between[others].max(initial=0) > 0.5
    if smooth:
        return False
    # The kinds of a thing, such as districts or brands, are few and differ widely in size.
    regular = sizes.std() < sizes.mean() / 2 or (many and np.median(sizes) < len(sizes) / 4) or not offered
    return followed or bool(regular and (in_target * in_features > _ALIKE**2 or (many and in_target > _CONSTANT)))


def _sample(column: Clue, known: Ints | None) -> tuple[Ints, Ints]:
    """The rows of the lowest levels, level by level and in random order within each, and the numbers of those."""
    last = min(max(int(column.sizes.cumsum().searchsorted(MOST_ROWS)), 2 * _MANY_UNITS), len(column.sizes) - 1)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(column.values <= column.levels[last]))[:MOST_ROWS]
    level = np.unique(column.in_order()[rows], return_inverse=True)[1]
    once = np.arange(len(rows)) if known is None else np.sort(first_rows(known[rows] * MOST_ROWS + level))
    once = once[np.argsort(level[once], kind="stable")]
    return rows[once], level[once]


def _is_followed(column: Clue, rows: Ints, level: Ints, columns: Sequence[Clue]) -> bool:
    """Whether another column, such as the week or the visit, never repeats within a level although chance would."""

    def ties(values: Array) -> int:
        counts = np.unique(values, return_counts=True, equal_nan=False)[1]
        return int(counts @ (counts - 1)) // 2

    occasions, share = [other.values[rows] for other in columns], ties(level) / ties(0 * level)
    if column.kind == "number":  # Several columns may make an occasion. In words, an experiment's factors would pass.
        few = [other.values[rows] for other in columns if other is not column and len(other.levels) <= 31]
        occasions.append(sum((np.nan_to_num(values) * np.sqrt(np.pi + i) for i, values in enumerate(few)), 0.0 * level))
    planned = column.kind == "number" and len(column.sizes) >= _MANY_UNITS and not column.sizes.std()
    return planned or any(max(1, ties(level + 1j * values)) < share * ties(values) / 10 for values in occasions)


def is_label(column: Clue) -> bool:
    """Whether the values are names, or numbers that count up by value or along the file."""
    if column.kind == "text" or is_named_code(column.name) or np.mean(np.diff(column.levels) == 1) > 0.8:
        return True
    return bool(np.mean(np.diff(first_rows(column.values)) > 0) > 0.9)


def stem_of(column: Clue) -> Clue:
    """Names such as P07_rep2 without their last part."""
    stems = [re.sub(r"[\W_]+[^\W_]*$|(?<=\d)[a-z]$", "", label, flags=re.IGNORECASE) for label in column.labels]
    codes = np.append(np.unique(stems, return_inverse=True)[1], np.nan)
    return Clue(f"{column.name} less its last part", codes[np.nan_to_num(column.values, nan=-1).astype(int)], "text")

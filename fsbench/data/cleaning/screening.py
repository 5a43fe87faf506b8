"""Finds the columns that would flatter an accuracy: row identifiers, and copies of the target."""

import re

import numpy as np

from fsbench.arrays import Array, Bools, Floats, Ints

_SAVED_INDEX = re.compile(r"|unnamed: ?\d+(\.\d+)?|__index_level_\d+__|level_0|\.\.\.1|row\.?names?", re.IGNORECASE)
_ID = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid)|id[\W_].*|(patient|subject|sample|row|user|case)id)|.*[a-z]I[Dd]")
_COUNTER = re.compile(r"(.*[\W_])?(no|nr|num|number|#)\.?|index|idx|row|record|sample|subject|patient|case|key", re.I)
_MOST_CODES = 50
_FIRST_LOOK_ROWS = 400


def is_named_identifier(name: str, distinct: int, rows: int) -> bool:
    return distinct >= 0.9 * rows and bool(_ID.fullmatch(name) or _COUNTER.fullmatch(name))


def why_identifier(name: str | None, values: Array, *, leading: bool) -> str | None:
    """Why the column only tells rows apart, or None. `name` is as written, and None in a file without a header."""
    if values.dtype == object:
        filled = [value for value in values if value is not None]
        if len(filled) >= 10 and len(set(filled)) >= 0.9 * len(filled):
            return "text that differs in nearly every row"
    else:
        if float(values[0]) % 1 > 0:  # Settles most columns of measurements at once.
            return None
        filled = values[~np.isnan(values)].tolist()
        if not all(map(float.is_integer, filled)):
            return None
    distinct = len(set(filled))
    if name is not None:
        if _SAVED_INDEX.fullmatch(name) and (name or leading) and distinct > min(10, len(values) / 2):
            return "a saved index"
        if is_named_identifier(name, distinct, len(values)):
            return "an identifier"
        if distinct > max(10, len(values) / 20) and _ID.fullmatch(name):
            return "an identifier that repeats (groups= keeps its rows together)"
    if values.dtype == object or distinct < max(len(filled), 0.9 * len(values)):
        return None
    # Measurements this close together would repeat; few rows need the closest packing to rule out chance.
    packed = max(filled) - min(filled) < (2 * distinct if distinct >= 60 else distinct if distinct >= 16 else 0)
    steps = np.diff(filled)
    in_order = (steps > 0).all() or (steps < 0).all()
    shuffled_first = leading and max(filled) - min(filled) < distinct
    return "a running number" if packed or shuffled_first or (in_order and (leading or np.ptp(steps) == 0)) else None


def perfect_predictors(X: Floats, y: Ints, categorical: Bools) -> Ints:
    """The columns that give each class a range of its own, or have a few values that each belong to one class."""
    boundaries = int(y.max())
    some = slice(None, None, max(1, len(y) // _FIRST_LOOK_ROWS))
    clash, changes, _ = _along_sorted(X[some], y[some])
    candidates = np.flatnonzero(~clash & (changes <= max(boundaries, _MOST_CODES)))
    X = X[:, candidates]
    clash, changes, distinct = _along_sorted(X, y)
    by_range = (changes == boundaries) & ~categorical[candidates]
    by_value = (changes >= boundaries) & (distinct <= max(boundaries + 1, min(len(y) / 4, _MOST_CODES)))
    return candidates[~clash & (by_range | by_value) & (np.isnan(X).mean(axis=0) <= 0.1)]


def _along_sorted(X: Floats, y: Ints) -> tuple[Bools, Ints, Ints]:
    """Per column: whether equal values differ in class, how often the class changes, and how many values there are."""
    order = np.argsort(X.T, axis=1)
    values, labels = np.take_along_axis(X.T, order, axis=1), y[order]
    rises, equal = values[:, 1:] > values[:, :-1], values[:, 1:] == values[:, :-1]
    changed = labels[:, 1:] != labels[:, :-1]
    return (changed & equal).any(axis=1), (changed & rises).sum(axis=1), rises.sum(axis=1) + 1

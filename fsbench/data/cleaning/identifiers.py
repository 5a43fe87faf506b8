"""Finds the columns that only tell rows apart: identifiers, saved indexes and running numbers."""

import re

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array

_SAVED_INDEX = re.compile(r"|unnamed: ?\d+(\.\d+)?|__index_level_\d+__|level_0|\.\.\.1|row\.?names?", re.IGNORECASE)
_ID = re.compile(r"(?i:(.*[\W_])?(id|uid|uuid)|id[\W_].*|(patient|subject|sample|row|user|case)id)|.*[a-z]I[Dd]")
_COUNTER = re.compile(r"(.*[\W_])?(no|nr|num|number|#)\.?|index|idx|row|record|sample|subject|patient|case|key", re.I)
_FIRST_LOOK_ROWS = 100


def has_identifier_name(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def is_named_identifier(name: str, distinct: int, rows: int) -> bool:
    return distinct >= 0.9 * rows and bool(_ID.fullmatch(name) or _COUNTER.fullmatch(name))


def why_identifier(name: str | None, values: Array, *, leading: bool) -> str | None:
    """Why the column only tells rows apart, or None. `name` is as written, and None in a file without a header."""
    index = name is not None and bool(_SAVED_INDEX.fullmatch(name) and (name or leading))
    if values.dtype == object:
        known = values[~pd.isna(values)]
        distinct = len(pd.unique(known))
        if len(known) >= 10 and distinct >= 0.9 * len(known):
            return "text that differs in nearly every row"
        if distinct >= 20 and 2 * distinct > len(known):
            return "text that differs in most rows"
    else:
        if float(values[0]) % 1 > 0:  # Settles most columns of measurements at once.
            return None
        first = values[:_FIRST_LOOK_ROWS].tolist()
        named = index or (name is not None and bool(_ID.fullmatch(name) or _COUNTER.fullmatch(name)))
        if not named and len(set(first)) < len(first):  # A running number never repeats.
            return None
        known = values[~np.isnan(values)]
        if (known != np.rint(known)).any() or np.isinf(known).any():
            return None
        distinct = int(np.count_nonzero(np.diff(np.sort(known)))) + 1
    if name is not None:
        if index and distinct > min(10, len(values) / 2):
            return "a saved index"
        if is_named_identifier(name, distinct, len(values)):
            return "an identifier"
        if distinct > max(10, len(values) / 20) and _ID.fullmatch(name):
            return "an identifier that repeats (groups= keeps its rows together)"
    if values.dtype == object or distinct < max(len(known), 0.9 * len(values)):
        return None
    # Measurements this close together would repeat; few rows need the closest packing to rule out chance.
    packed = np.ptp(known) < (2 * distinct if distinct >= 60 else distinct if distinct >= 16 else 0)
    steps = np.diff(known)
    in_order = (steps > 0).all() or (steps < 0).all()
    shuffled_first = leading and np.ptp(known) < distinct
    return "a running number" if packed or shuffled_first or (in_order and (leading or np.ptp(steps) == 0)) else None

"""Does a column only tell rows apart?"""

import re

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.data.related.likeness import Clue

# Scattered numbers look the same whether they are case numbers or salaries, so there the name has to decide.
_CODE = re.compile(
    r"(?i:(.*[\W_])?(u?u?id|mrn)|id[\W_].*|(row|p|pa?t|u?subj)id|(patient|subject|subj|participant|respondent|person"
    r"|individual|donor|animal|mouse|speaker|customer|client|user|student|employee|household|sample|batch|case(?=.))"
    r"[\W_]?(id|no|nr|num|number|code|key|name|ref)?\.?)|.*[a-z]I[Dd]"
)
_COUNTER = re.compile(r"(.*[\W_])?(no|nr|num|number|#)\.?|index|idx|row|record|case|key", re.IGNORECASE)
_SAVED_INDEX = re.compile(r"|unnamed: ?[\d.]+|__index_level_\d+__|level_0|\.\.\.1|row\.?names?", re.IGNORECASE)


def is_named_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def is_named_identifier(name: str, distinct: int, rows: int) -> bool:
    return distinct >= 0.9 * rows and bool(_CODE.fullmatch(name) or _COUNTER.fullmatch(name))


def is_saved_index(name: str | None, values: Array, *, leading: bool) -> bool:
    """Whether pandas or R wrote the column beside the data. `name` is as written, and None without a header."""
    if name is None or not (_SAVED_INDEX.fullmatch(name) and (name or leading)):
        return False
    whole = values.dtype == object or not np.nan_to_num(values % 1).any()
    return whole and len(set(values.tolist())) > min(10, len(values) / 2)


def why_identifier(column: Clue, leading: bool, tried: int) -> str | None:
    """Why the column only tells rows apart, or None. `tried` columns are asked, and luck must not mark one of them."""
    levels, distinct, rows = column.levels, len(column.levels), len(column.values)
    if column.kind == "text" and distinct >= 9 and distinct > column.sizes.sum() * (0.5 if distinct >= 20 else 0.89):
        return "text that differs in most rows"
    if column.whole and column.kind == "number" and distinct >= max(10, rows / 3):
        steps = np.diff(column.values)
        counts_up = np.mean(steps == steps[0]) > 0.9 and distinct not in (12, 24)  # In joined files it starts again.
        # Serial numbers with gaps rise steadily; the sorted values of a measurement crowd in the middle or at one end.
        rises = leading and (steps > 0).all() and np.corrcoef(column.values, np.arange(rows))[0, 1] > 0.99
        # Among measurements a tie is half as common as a difference of 1, of 2 or of 3. Numbering avoids ties.
        ties = (np.searchsorted(levels, levels + 3, side="right") - np.arange(1, distinct + 1)).sum() / 6
        if counts_up or rises or ties > 5 * (rows - distinct) + np.log(1000 * tried):
            return "a running number"
    named = is_named_identifier(column.name, distinct, rows) or (
        is_named_code(column.name) and distinct > max(10, rows / 20)
    )
    return "an identifier" if column.whole and named else None

"""The one form in which every data source hands over its rows."""

import hashlib
import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsbench.arrays import Bools, Floats, Ints

_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Features and labels, in the source's row order.

    Attributes:
        X: (rows, features). A gap is NaN; a category is its code 0, 1, ...
        y: (rows,) positions in `classes`, which is sorted.
        categorical: (features,) true where the codes have no order. Named sets mark none, as the papers do.
        target: The name of the label's column.
        groups: (rows,) codes of the groups that a split must not cut, or None.
        notes: What the user should be told, such as the rows and columns left out.
    """

    name: str
    X: Floats
    y: Ints
    columns: tuple[str, ...]
    classes: tuple[str, ...]
    categorical: Bools
    target: str = "class"
    groups: Ints | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def checksum(self) -> str:
        """Covers all that can change a stored run, and nothing of how or where the table was saved."""
        digest = hashlib.sha256(json.dumps([self.columns, self.categorical.tolist()]).encode())
        for rows in np.array_split(self.X, 1 + self.X.size // _CELLS_AT_ONCE):
            # NaN and zero each have more than one bit pattern.
            digest.update(np.where(np.isnan(rows), np.nan, rows + 0.0).astype("<f8", copy=False).tobytes())
        for codes in (self.y, self.groups):
            if codes is not None:
                digest.update(np.ascontiguousarray(codes, dtype="<i8").data)
        return digest.hexdigest()[:16]


def unnamed_columns(count: int) -> tuple[str, ...]:
    """Names for the columns of a source that has none, as scikit-learn gives them."""
    return tuple(f"x{position}" for position in range(count))


def sorted_levels(levels: Iterable[str]) -> tuple[str, ...]:
    """Each level once: numbers by value, so that 2 precedes 10 whether saved as text or not, and then text."""

    def rank(level: str) -> tuple[float, str]:
        try:
            number = float(level)
        except ValueError:
            number = math.inf
        return (number if math.isfinite(number) else math.inf, level)

    return tuple(sorted(set(levels), key=rank))

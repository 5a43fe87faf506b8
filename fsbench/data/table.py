"""The one form in which every data source hands over its rows."""

import hashlib
import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.data.target import Target

_CELLS_AT_ONCE = 100_000


class Reader(Protocol):
    """What a table knows of how its source was read. See `fsbench.data.reading.Reading`."""

    @property
    def names(self) -> Mapping[int, str]:
        """All of the source's columns, by position."""

    def encode(self, source: object, columns: Sequence[str]) -> Floats:
        """These columns of a further file or data frame, coded as in the table's `X`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    """Features and target, in the source's row order.

    Attributes
    ----------
    X : ndarray of shape (rows, features)
        A missing value is NaN; a category is its code 0, 1, ...
    y : ndarray of shape (rows,)
        The values of the `target`, in the form of its kind.
    classes : tuple of str
        Sorted, and empty for a continuous target.
    categorical : ndarray of shape (features,)
        True where the codes have no order. Named sets mark none, as the papers do.
    levels : mapping of str to tuple of str
        By column name, the category that each code stands for.
    target_name : str
        The name of the target's column.
    target_unit : float
        The power of ten in which `y` counts a target of extreme size, and otherwise 1.
    weights : ndarray of shape (rows,) or None
        How much each row counts. All are positive.
    shows_gaps : bool
        Whether X has missing values, and models may use the fact that they are missing.
    groups : ndarray of shape (rows,) or None
        Codes of the units that every split keeps whole: stated groups, subjects, and copies of a row.
    time : ndarray of shape (rows,) or None
        Each row's time, if splits must go forward in it.
    persistence : int
        For how many rows, in time order, the target stays correlated with itself.
    group_columns : tuple of str
        The columns behind `groups`. Copies need none.
    group_labels : mapping of str to frozenset of str
        The values of each of those columns, by which an outside table's rows may belong to the same groups.
    time_column : str or None
        The column behind `time`.
    as_written : tuple of str
        The columns that the user has kept or forced, and that are therefore never left out.
    source_rows : ndarray of shape (rows,) or None
        The number by which the user finds each row: its line in a file, or its place from 1 in a frame.
    absent : tuple of str
        The features that the appended rows of an outside table lack.
    reading : Reader or None
        Reads new rows as these were read. None for the papers' data sets.
    warnings : tuple of str
        What puts the result in doubt, such as a likely leak. To be shown before anything else.
    notes : tuple of str
        What was done to the data, such as the rows and columns left out.
    """

    name: str
    X: Floats
    y: Array
    columns: tuple[str, ...]
    classes: tuple[str, ...]
    categorical: Bools
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    target_name: str = "class"
    target_unit: float = 1.0
    weights: Floats | None = None
    shows_gaps: bool = False
    groups: Ints | None = None
    time: Floats | None = None
    persistence: int = 0
    group_columns: tuple[str, ...] = ()
    group_labels: Mapping[str, frozenset[str]] = field(default_factory=dict)
    time_column: str | None = None
    as_written: tuple[str, ...] = ()
    source_rows: Ints | None = None
    absent: tuple[str, ...] = ()
    reading: Reader | None = None
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @cached_property
    def target(self) -> Target:
        return Target.of(self.y, self.classes)

    @property
    def n_units(self) -> int:
        """How many groups there are, or else rows."""
        return len(self.y) if self.groups is None else int(self.groups.max()) + 1

    def without(self, names: Collection[str]) -> "Table":
        """The table less the features with these names."""
        stay = [j for j, name in enumerate(self.columns) if name not in names]
        if len(stay) == len(self.columns):
            return self
        return replace(
            self,
            X=self.X.take(stay, axis=1),
            columns=tuple(self.columns[j] for j in stay),
            categorical=self.categorical[stay],
            levels={name: levels for name, levels in self.levels.items() if name not in names},
        )

    def take(self, rows: Bools) -> "Table":
        """The table with only these rows."""
        kept: dict[str, Any] = {
            name: values[rows]
            for name in ("X", "y", "groups", "time", "weights", "source_rows")
            if (values := getattr(self, name, None)) is not None
        }
        if self.groups is not None:
            kept["groups"] = np.unique(kept["groups"], return_inverse=True)[1]
        return replace(self, **kept)

    @cached_property
    def checksum(self) -> str:
        """Covers all that can change a stored run, and nothing of how or where the table was saved."""
        digest = hashlib.sha256(json.dumps([self.columns, self.categorical.tolist()]).encode())
        for rows in np.array_split(self.X, 1 + self.X.size // _CELLS_AT_ONCE):
            # NaN and zero each have more than one bit pattern.
            digest.update(np.where(np.isnan(rows), np.nan, rows + 0.0).astype("<f8", copy=False).tobytes())
        digest.update(self.target.fingerprint())
        digest.update(b"gaps" * self.shows_gaps)
        if self.weights is not None:
            digest.update(b"weights" + self.weights.astype("<f8").tobytes())
        if self.groups is not None:
            digest.update(self.groups.astype("<i8").tobytes())
        if self.time is not None:  # Splits depend on the order of the times alone.
            order = np.unique(self.time, return_inverse=True)[1]
            digest.update(f"time {self.persistence}".encode() + order.astype("<i8").tobytes())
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

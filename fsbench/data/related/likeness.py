"""The columns that may say how rows are related, and a measure of how alike two rows are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.data.cleaning.ranks import ranks

MOST_ROWS = 4000  # Enough to measure a correlation to within 0.02.
CRITICAL_Z = 4.5  # Chance exceeds this once in 300,000 tests, and a table gets some hundreds.


@dataclass(frozen=True, eq=False)
class Clue:
    """A column's numbers, codes of text, or dates as days; NaN where missing. `labels` are what the codes stand for."""

    name: str
    values: Floats
    kind: Literal["number", "text", "date"]
    labels: tuple[str, ...] = ()

    @cached_property
    def _tally(self) -> tuple[Floats, Ints]:
        return np.unique(self.values[~np.isnan(self.values)], return_counts=True)

    @property
    def levels(self) -> Floats:
        return self._tally[0]

    @property
    def sizes(self) -> Ints:
        """The number of rows at each level."""
        return self._tally[1]

    @cached_property
    def in_order(self) -> Floats:
        """Numbers as they are, and text numbered as it first appears, which is how a file lists its periods."""
        if self.kind != "text":
            return self.values
        _, first, level = np.unique(self.values, return_index=True, return_inverse=True)
        return np.where(np.isnan(self.values), np.nan, first[level])

    @property
    def whole(self) -> bool:
        return bool((self.levels == np.rint(self.levels)).all())

    @property
    def even(self) -> bool:
        """Whether the levels are closer in size than chance would make them, as in a planned study or a calendar."""
        inner = self.sizes[1:-1]  # A record may begin or end in the middle of a year.
        return len(inner) > 2 and bool(inner.var() < inner.mean() / 4)


class Likeness:
    """The target (column 0) and some features, as ranks or categories."""

    def __init__(self, y: Array, X: Floats, names: list[str], categorical: Bools) -> None:
        self.names = np.array([None, *names])
        self.values = np.column_stack([y, X])
        self.categorical = np.append(y.dtype.kind != "f", categorical)
        self._ranks = np.column_stack([ranks(column) for column in self.values.T]).astype(np.float32)
        strangers = np.random.default_rng(0).integers(len(y), size=(2, MOST_ROWS))
        self._scale = np.ones(len(self.names), dtype=np.float32)
        by_chance = self.distances(*strangers)
        self.varies = by_chance.any(axis=0)
        self._scale[self.varies] = by_chance.mean(axis=0)[self.varies]
        self.by_chance = by_chance / self._scale

    def distances(self, first: Ints, second: Ints) -> Floats:
        """For each pair of rows and each column: 0 if they are equal, and 1 on average if they are unrelated."""
        steps = self._ranks[first] - self._ranks[second]
        return np.where(self.categorical, steps != 0, steps**2) / self._scale

    def shared(self, first: Ints, second: Ints, columns: Bools) -> float:
        """The correlation within these pairs, averaged over the columns; 0 unless it is far beyond chance."""
        if not (len(first) and (columns := columns & self.varies).any()):
            return 0.0
        correlation = 1 - float(self.distances(first, second)[:, columns].mean())
        noise = self.by_chance[:, columns].mean(axis=1).std() / np.sqrt(len(first))
        return correlation if correlation > CRITICAL_Z * noise else 0.0


def spread_out(items: Ints, most: int) -> Ints:
    """At most so many of the items, evenly spaced."""
    return items[:: 1 + (len(items) - 1) // most] if len(items) else items

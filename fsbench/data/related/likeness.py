"""The columns that may say how rows are related, and a measure of how alike two rows are."""

from typing import Literal

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.table import Table

MOST_ROWS = 4000  # Enough to measure a correlation to within 0.02.


class Clue:
    """A column's numbers, dates as days, or codes of its `labels`; NaN where missing. `sizes` count rows by level."""

    def __init__(
        self, name: str, values: Floats, kind: Literal["number", "text", "date"], labels: tuple[str, ...] = ()
    ):
        self.name, self.values, self.kind, self.labels = name, np.ascontiguousarray(values), kind, labels
        self.levels, self.sizes = np.unique(self.values[~np.isnan(self.values)], return_counts=True)
        self.whole = kind != "date" and bool((self.levels == np.rint(self.levels)).all())
        # Closer in size than chance would make them, as by a plan or a calendar. The first and last may be cut short.
        self.even = len(self.sizes) > 4 and bool(self.sizes[1:-1].var() < self.sizes[1:-1].mean() / 4)

    def in_order(self) -> Floats:
        """Numbers as they are, and text numbered as it first appears, which is how a file lists its periods."""
        if self.kind != "text":
            return self.values
        _, first, level = np.unique(self.values, return_index=True, return_inverse=True)
        return first[level] + 0 * self.values


class Likeness:
    """The target, as column 0, and these features of a table, as ranks or categories."""

    def __init__(self, table: Table, columns: Ints) -> None:
        self.names = np.array([None, *(table.columns[j] for j in columns)])
        self.values = np.column_stack([table.target.plain, table.X[:, columns]])
        self.categorical = np.append(bool(table.classes), table.categorical[columns])
        self._ranks, self._scale = np.column_stack([ranks(column).astype(np.float32) for column in self.values.T]), 1.0
        by_chance = self.distances(*np.random.default_rng(0).integers(len(table.y), size=(2, MOST_ROWS)))
        self.varies, self._scale = by_chance.any(axis=0), np.maximum(by_chance.mean(axis=0), 1e-9)
        self.by_chance = by_chance / self._scale

    def distances(self, first: Ints, second: Ints) -> Floats:
        """For each pair of rows and each column: 0 if they are equal, and 1 on average if they are unrelated."""
        steps = self._ranks[first] - self._ranks[second]
        return np.where(self.categorical, steps != 0, steps**2) / self._scale

    def beyond_chance(self, correlations: Floats, pairs: int, columns: Bools) -> float:
        """The mean over these columns, or 0 if it is within 4.5 standard errors: a table gets hundreds of tests."""
        if not columns.any():
            return 0.0
        mean, noise = float(correlations[columns].mean()), self.by_chance[:, columns].mean(axis=1).std()
        return mean if mean * np.sqrt(pairs) > 4.5 * noise else 0.0


def spread_out(items: Ints, most: int) -> Ints:
    return items[:: 1 + len(items) // (most + 1)]


def codes_of(values: Array) -> Ints:
    """0, 1, ... for equal values. Each missing one gets a code of its own."""
    return np.unique(values, return_inverse=True, equal_nan=False)[1]


def first_rows(values: Array) -> Ints:
    """The row in which each value first appears, from the lowest value on."""
    return np.unique(values, return_index=True)[1]

"""Puts the questions to a table, and says what follows for its splits and its columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.data.related import order
from fsbench.data.related.copies import find_copies
from fsbench.data.related.identifiers import is_named_code, is_named_identifier, why_identifier
from fsbench.data.related.likeness import Clue, Likeness, spread_out
from fsbench.data.related.neighbours import Neighbours
from fsbench.data.related.units import FEWEST_UNITS, find_units, follows_target, is_label, stem_of, unit_codes
from fsbench.data.table import Table

_FEWEST_ROWS = 20
_MOST_COLUMNS = 32


def relate(
    table: Table, clues: Sequence[Clue] = (), *, find_groups: bool = True, find_time: bool = True
) -> tuple[Table, dict[str, str]]:
    """Find the groups and the order in time that the table's splits must respect.

    Parameters
    ----------
    table : Table
        In the source's order of rows, with its identifiers still among the features. Stated `groups` and `time` hold.
    clues : sequence of Clue
        The columns that are no features, such as dates and dropped ones. Leaving a column out hides no dependence.

    Returns
    -------
    table : Table
        The same columns, with groups, time, notes and warnings. Rows that were interpolated between others are gone,
        since no split could keep them from their parents.
    left_out : dict
        The features that only name a row, a unit or a time, each with the reason. None is among `table.as_written`.
    """
    found = _Inference(table, clues)
    enough = len(table.y) >= _FEWEST_ROWS
    if find_groups and enough:
        if (made := found.neighbours.interpolated(table.target.strata())).any():
            note = (
                f"left out {made.sum():,} rows that lie on the line between two others, as SMOTE's do: they would give "
                "their parents away, so oversample after selecting; groups=none keeps them"
            )
            clues = [replace(clue, values=clue.values[~made]) for clue in clues]
            return relate(replace(table.take(~made), notes=(*table.notes, note)), clues, find_time=find_time)
        found.units()
        found.repeats()
    if table.time is not None:
        found.stated_time(table.time)
    elif find_time and enough:
        found.time()
    left_out = {name: why for name, why in found.left_out.items() if name in found.features - set(table.as_written)}
    return found.table, left_out


class _Inference:
    def __init__(self, table: Table, clues: Sequence[Clue]) -> None:
        self.table, self.features, self.y = table, set(table.columns), table.target.plain
        own = _telling_columns(table)
        self.columns = [column for column in (*clues, *own) if len(column.levels) > 1]
        self.identifiers = {
            column.name: why
            for column in self.columns
            if column.kind != "date"
            and (why := why_identifier(column, leading=column.name == table.columns[0], tried=len(own)))
        }
        self.left_out = dict(self.identifiers)
        for column in own:
            if is_named_code(column.name) and column.whole and len(column.levels) > max(10, len(self.y) / 20):
                self.left_out.setdefault(column.name, "an identifier that repeats")
        unmeasured = {*self.left_out, *(clue.name for clue in clues), table.time_column}
        self.measured = np.flatnonzero([name not in unmeasured for name in table.columns])

    @cached_property
    def likeness(self) -> Likeness:
        table, some = self.table, spread_out(self.measured, _MOST_COLUMNS)
        return Likeness(self.y, table.X[:, some], [table.columns[j] for j in some], table.categorical[some])

    @cached_property
    def copies(self) -> Ints | None:
        return find_copies(self.table.X, self.y, self.measured)

    @cached_property
    def neighbours(self) -> Neighbours:
        numeric = self.measured[~self.table.categorical[self.measured]]
        return Neighbours(self.table.X, _one_of_each(self.copies, len(self.y)), numeric)

    def units(self) -> None:
        columns = [c for c in self.columns if self.identifiers.get(c.name) != "a running number"]
        stems = [stem_of(c) for c in columns if c.name in self.identifiers and c.labels]
        if self.table.groups is None:
            evidence = self.likeness, self.features, self.copies
            for column in list(find_units(columns, *evidence)) or find_units(stems, *evidence):
                note = f"grouped by {column.name!r}: the rows of each of its {len(column.levels):,} units"
                if self._group(unit_codes(column), note, f"column {column.name!r} marks subjects too"):
                    self.table = replace(self.table, group_columns=(*self.table.group_columns, column.name))
                if is_label(column) or not follows_target(column, self.y):
                    self.left_out[column.name] = "it only tells the units apart"
        if self.table.group_columns and (groups := self.table.groups) is not None:
            for column in columns:  # Such as a country's name beside its code.
                count = len(column.levels)
                if FEWEST_UNITS <= count <= groups.max() + 1 < 1.1 * count and column.whole and is_label(column):
                    if len(np.unique(groups + 1j * np.nan_to_num(column.values))) < 1.1 * count:
                        self.left_out[column.name] = "it only tells the units apart"

    def repeats(self) -> None:
        n = len(self.y)
        if self.copies is not None:
            count = n - self.copies.max() - 1
            repeated = f"{count:,} {'rows are copies' if count > 1 else 'row is a copy'} of an earlier row"
            self._group(self.copies, f"{repeated}; copies", repeated)
        if not self.table.group_columns and (pairs := self.neighbours.replicates(self.likeness)) is not None:
            clusters = _linked(*pairs, n)
            if clusters.max() >= max(FEWEST_UNITS, 2 * len(self.table.classes)):
                what = f"the rows form {clusters.max() + 1:,} tight clusters that share their target"
                self._group(clusters, f"{what}, as replicates do; the rows of each", what)
        _Inference.debug = getattr(self.neighbours, "debug", None)

    def stated_time(self, time: Floats) -> None:
        name = self.table.time_column
        self._go_forward(time, name, f"folds and held-out rows go forward in {'time' if name is None else repr(name)}")

    def time(self) -> None:
        grouped = bool(self.table.group_columns)
        dated = []
        for column in self.columns:
            if order.is_date(column) and not (column.kind == "number" and is_named_code(column.name)) and (column.kind == "date" or not grouped):
                time = np.nan_to_num(column.values, nan=column.levels[0] - 1)
                dated.append((self._dependence(time), column.name, time))
        shared, name, time = max(dated, key=lambda found: found[0], default=(order.Dependence(0, 0), None, None))
        if shared.strength and time is not None:
            return self._infer_time(time, name, f"rows near in {name!r} share their target")
        if grouped:
            return None
        rows = np.arange(len(self.y), dtype=float)
        apart = _one_of_each(self.table.groups, len(rows))
        if len(apart) < _FEWEST_ROWS:
            return None
        clocks = [(c.name, c.values) for c in self.columns if c.name in self.identifiers]
        clocks += [(c.name, c.in_order) for c in self.columns if 31 < len(c.levels) <= len(rows) / 2 and c.even]
        for name, time in [*clocks[:3], (None, rows)]:
            time = np.nan_to_num(time)
            for series in islice(order.series_in(time, self.columns), 3):
                line = apart[np.lexsort((time[apart], series[apart]))]
                for step in {1, 1 + len(line) // 400}:  # Slow drift under noise shows only between rows further apart.
                    target, features = order.wandering(line[::step], self.likeness)
                    if (target and features >= 1 / 4) or (features > 1 / 2 and self._dependence(time).strength):
                        why = "each row resembles the one before it" + (f" in {name!r}" if name else "")
                        return self._infer_time(time, name, why)
        return None

    def _dependence(self, time: Floats) -> order.Dependence:
        return order.dependence(time, self.y, self.table.groups, self.columns)

    def _infer_time(self, time: Floats, name: str | None, why: str) -> None:
        by_class = self.y.dtype.kind != "f" and order.is_sorted_by_class(time, self.y)
        if by_class or not len(order.possible_cuts(time, self.y)):
            if order.wandering(time.argsort(kind="stable"), self.likeness)[1] >= 1 / 2:
                self._warn(
                    f"the features drift along {repr(name) if name else 'the rows'}, and the target changes too seldom "
                    "to be tested on later rows; the drift will look like signal, so scores may flatter"
                )
            return
        self._go_forward(time, name, f"{why}, so folds and held-out rows go forward; time=none switches that off")
        if name and len(self.features - {name, *self.left_out}):
            self.left_out[name] = "it is the time, and later rows lie outside the range that a model has seen"

    def _go_forward(self, time: Floats, name: str | None, how: str) -> None:
        persistence = self._dependence(time).persistence
        notes = (*self.table.notes, f"split by time: {how}")
        self.table = replace(self.table, time=time, time_column=name, persistence=persistence, notes=notes)

    def _group(self, codes: Ints, which: str, what: str) -> bool:
        """Keep these units whole too, unless that would link nearly all rows."""
        groups, n = self.table.groups, len(codes)
        if groups is not None:
            codes = np.unique(_linked(groups, n + codes, 2 * n)[groups], return_inverse=True)[1]
        changes = groups is None or codes.max() < groups.max()
        if changes and (codes.max() + 1 < FEWEST_UNITS or 2 * np.bincount(codes).max() > n):
            self._warn(f"{what}, but would leave too few groups to split; rows of one fall on both sides, and may flatter")
            return False
        note = f"{which} stay on one side of every split; groups=none switches that off"
        self.table = replace(self.table, groups=codes, notes=(*self.table.notes, note))
        return True

    def _warn(self, warning: str) -> None:
        self.table = replace(self.table, warnings=(*self.table.warnings, warning))


def _telling_columns(table: Table) -> list[Clue]:
    """The features that may be codes or times. In a wide table those are text, or named so, or near an edge."""
    first = table.X[:100]
    whole = np.flatnonzero(((first == np.rint(first)) | np.isnan(first)).all(axis=0))
    distinct = 1 + np.count_nonzero(np.diff(np.sort(first[:, whole], axis=0), axis=0), axis=0)
    positions = np.arange(len(table.columns))
    chosen = {*positions[:8], *positions[-4:], *whole[:20], *whole[-20:], *whole[distinct == len(first)][:200]}
    chosen |= {j for j in whole[distinct > 3] if table.categorical[j] or is_named_identifier(table.columns[j], 1, 1)}
    return [
        Clue(name, table.X[:, j].copy(), "text" if table.categorical[j] else "number", table.levels.get(name, ()))
        for j in sorted(chosen)
        for name in [table.columns[j]]
    ]


def _one_of_each(groups: Ints | None, rows: int) -> Ints:
    return np.arange(rows) if groups is None else np.sort(np.unique(groups, return_index=True)[1])


def _linked(first: Ints, second: Ints, count: int) -> Ints:
    """A code for each of `count` items, which those that are linked by a chain of these pairs share."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)

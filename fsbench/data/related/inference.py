"""Puts the questions to a table, and says what follows for its splits and its columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.data.related import order
from fsbench.data.related.copies import find_copies
from fsbench.data.related.identifiers import is_named_code, is_named_identifier, why_identifier
from fsbench.data.related.likeness import Clue, Likeness, codes_of, first_rows, spread_out
from fsbench.data.related.neighbours import Neighbours
from fsbench.data.related.units import FEWEST_UNITS, is_label, marks_units, stem_of
from fsbench.data.table import Table

_FEWEST_ROWS = 20
_MOST_COLUMNS = 32
_UNITS = "it only tells the units apart (if new rows will come from these same units, say groups=none)"


def relate(
    table: Table, clues: Sequence[Clue] = (), *, find_groups: bool = True, find_time: bool = True
) -> tuple[Table, dict[str, str]]:
    """The table with the groups and time that its splits must respect, and the features to leave out, with reasons.

    The table comes in the source's order, with its identifiers and any stated groups and time. `clues` are the columns
    that are no features, such as dates and dropped ones. Rows that were interpolated between others are taken out.
    """
    found, enough = _Inference(table, clues), len(table.y) >= _FEWEST_ROWS
    if find_groups and enough:
        copies = find_copies(table.X, found.y, found.measured)
        numeric = found.measured[~table.categorical[found.measured]]
        neighbours = Neighbours(table.X, _one_of_each(copies, len(table.y)), numeric)
        if (made := neighbours.interpolated(table.target.strata())).any():
            made = made if copies is None else np.isin(copies, copies[made])
            found.say(
                f"left out {made.sum():,} rows that lie on the line between two others, as SMOTE's do: they would give "
                "those away, so oversample after selecting; groups=none keeps them"
            )
            clues = [Clue(clue.name, clue.values[~made], clue.kind, clue.labels) for clue in clues]
            return relate(found.table.take(~made), clues, find_time=find_time)
        found.units(copies)
        found.repeats(copies, neighbours)
    if table.time is not None:
        where = "time" if table.time_column is None else repr(table.time_column)
        found.go_forward(table.time, table.time_column, f"folds and held-out rows go forward in {where}")
    elif find_time and enough and (sequence := found.by_date() or found.by_order()):
        found.infer_time(*sequence)
    free = found.features - set(table.as_written)
    return found.table, {name: why for name, why in found.left_out.items() if name in free}


class _Inference:
    def __init__(self, table: Table, clues: Sequence[Clue]) -> None:
        self.table, self.features, self.y = table, set(table.columns), table.target.plain
        self.columns = [column for column in (*clues, *_telling_columns(table)) if len(column.levels) > 1]
        reasons = {c.name: why_identifier(c, c.name == table.columns[0], len(self.columns)) for c in self.columns}
        self.left_out = {name: why for name, why in reasons.items() if why}
        self.identifiers = [column for column in self.columns if column.name in self.left_out]
        unmeasured = {*self.left_out, *(clue.name for clue in clues), table.time_column}
        self.measured = np.flatnonzero([name not in unmeasured for name in table.columns])
        self.likeness = Likeness(table, spread_out(self.measured, _MOST_COLUMNS))

    def units(self, known: Ints | None) -> None:
        columns = [column for column in self.columns if self.left_out.get(column.name) != "a running number"]
        columns.sort(key=lambda own: (not is_named_code(own.name), -len(own.sizes), not (own.whole and is_label(own))))
        for column in [*columns, *(stem_of(c) for c in self.identifiers if c.labels)] * (self.table.groups is None):
            taken = self.table.group_columns
            offered = column.name in self.features or column not in columns
            if (column in columns or not taken) and marks_units(column, columns, self.likeness, known, offered):
                which = f"grouped by {column.name!r}: the rows of each of its {len(column.levels):,} units"
                if self._group(codes_of(column.values), which, f"column {column.name!r} marks subjects too"):
                    self.table = replace(self.table, group_columns=(*taken, column.name))
                    known = known if taken else self.table.groups
                # Each person's income tells people apart too, but it also says something by its size.
                sizes = codes_of(self.y[first_rows(column.values)][: len(column.levels)])
                if is_label(column) or not sizes.any() or np.corrcoef(sizes, np.arange(len(sizes)))[0, 1] ** 2 < 0.4:
                    self.left_out[column.name] = _UNITS
        if self.table.group_columns and (groups := self.table.groups) is not None:
            for column in columns:  # Such as a country's name beside its code.
                most = 1.1 * len(column.levels) * (len(column.levels) >= FEWEST_UNITS and column.whole)
                if groups.max() < most and len(first_rows(groups + 1j * column.values)) < most and is_label(column):
                    self.left_out.setdefault(column.name, _UNITS)

    def repeats(self, copies: Ints | None, neighbours: Neighbours) -> None:
        if copies is not None:
            count = len(copies) - copies.max() - 1
            repeated = f"{count:,} {'rows are copies' if count > 1 else 'row is a copy'} of an earlier row"
            self._group(copies, f"{repeated}; copies", repeated)
        if not self.table.group_columns and (pairs := neighbours.replicates(self.likeness)) is not None:
            clusters = _linked(*pairs, len(self.y))
            if clusters.max() >= max(FEWEST_UNITS, 2 * len(self.table.classes)):  # Fewer are the classes themselves.
                what = f"the rows form {clusters.max() + 1:,} tight clusters that share their target, as replicates do"
                self._group(clusters, f"{what}; the rows of each", what)

    def by_date(self) -> tuple[Floats, str | None, str] | None:
        """The date along which rows share their target most. Beside units, a mere year is one of their features."""
        dates = [c for c in self.columns if order.is_date(c) and (c.kind == "date" or not self.table.group_columns)]
        times = {date.name: np.nan_to_num(date.values, nan=date.levels[0] - 1) for date in dates}
        strength, name = max(((self._dependence(time)[0], name) for name, time in times.items()), default=(0, ""))
        return (times[name], name, f"rows near in {name!r} share their target") if strength else None

    def by_order(self) -> tuple[Floats, str | None, str] | None:
        """The counter, or else the table's own order, along which the rows are a series."""
        n, apart = len(self.y), _one_of_each(self.table.groups, len(self.y))
        shared = [(c.name, c.in_order()) for c in self.columns if 24 < len(c.levels) <= n / 2 and c.even]
        clocks = [*shared[:2], (None, np.arange(n) + 0.0), *((c.name, c.values) for c in self.identifiers[:2])]
        keys = [column for column in self.columns if not order.is_calendar(column)]  # Years are no parallel series.
        if self.table.group_columns or len(apart) < _FEWEST_ROWS:
            return None
        for name, time in ((name, np.nan_to_num(time)) for name, time in clocks):
            # Slow drift under noise shows only between rows that are further apart.
            for series, step in product(islice(order.series_in(time, keys), 3), {1, 1 + len(apart) // 400}):
                line = apart[np.lexsort((time[apart], series[apart]))]
                both, features = order.wandering(line[::step], self.likeness)
                if both or (features and self._dependence(time)[0]):
                    return time, name, "each row resembles the one before it" + (f" in {name!r}" if name else "")
        return None

    def infer_time(self, time: Floats, name: str | None, why: str) -> None:
        line = time.argsort(kind="stable")
        if np.count_nonzero(np.diff(self.y[line])) >= len(self.table.classes) and len(
            order.possible_cuts(time, self.y)
        ):
            self.go_forward(time, name, f"{why}, so folds and held-out rows go forward; time=none switches that off")
            if name and self.features - {name, *self.left_out}:
                self.left_out[name] = "it is the time, and later rows lie outside the range that a model has seen"
        elif order.wandering(line, self.likeness)[1]:  # Otherwise the file is merely sorted by class.
            self._warn(
                f"the features drift along {repr(name) if name else 'the rows'}, and the target changes too seldom to "
                "be tested on later rows; the drift will look like signal"
            )

    def go_forward(self, time: Floats, name: str | None, how: str) -> None:
        self.table = replace(self.table, time=time, time_column=name, persistence=self._dependence(time)[1])
        self.say(f"split by time: {how}")

    def say(self, note: str) -> None:
        self.table = replace(self.table, notes=(*self.table.notes, note))

    def _warn(self, doubt: str) -> None:
        self.table = replace(self.table, warnings=(*self.table.warnings, f"{doubt}, so scores may flatter"))

    def _dependence(self, time: Floats) -> tuple[float, int]:
        return order.dependence(time, self.y, self.table.groups, self.columns)

    def _group(self, codes: Ints, which: str, what: str) -> bool:
        """Keep these units whole too, unless that would leave too few or too uneven groups."""
        groups, n = self.table.groups, len(codes)
        codes = codes if groups is None else codes_of(_linked(groups, n + codes, 2 * n)[groups])
        poor = codes.max() + 1 < FEWEST_UNITS or 2 * np.bincount(codes).max() > n
        if poor and (groups is None or codes.max() < groups.max()):
            self._warn(f"{what}, but keeping those together would leave too few groups to split")
            return False
        self.table = replace(self.table, groups=codes)
        self.say(f"{which} stay on one side of every split; groups=none switches that off")
        return True


def _telling_columns(table: Table) -> list[Clue]:
    """The features that may be codes or times. In a wide table those are text, or named so, or near an edge."""
    first, names, text = table.X[:1000], table.columns, table.categorical
    whole = np.flatnonzero(((first == np.rint(first)) | np.isnan(first)).all(axis=0))
    distinct = 1 + np.count_nonzero(np.diff(np.sort(first[:, whole], axis=0), axis=0), axis=0)
    chosen = {*range(len(names))[:8], *range(len(names))[-4:], *whole[:20], *whole[-20:]}
    chosen |= {*whole[distinct == len(first)][:200], *whole[text[whole] & (distinct > FEWEST_UNITS)][:200]}
    chosen |= {j for j in whole if is_named_identifier(names[j], 1, 1)}
    return [
        Clue(names[j], table.X[:, j], "text" if text[j] else "number", table.levels.get(names[j], ()))
        for j in sorted(chosen)
    ]


def _one_of_each(groups: Ints | None, rows: int) -> Ints:
    return np.arange(rows) if groups is None else np.sort(first_rows(groups))


def _linked(first: Ints, second: Ints, count: int) -> Ints:
    """A code for each of `count` items, which those that are linked by a chain of these pairs share."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first), dtype=bool), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.intp)

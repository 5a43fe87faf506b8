"""The user's own table: which column is the target, and which rows and columns take part."""

import os
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.errors import InputError, located
from fsbench.data.cleaning.column_types import Columns, is_usable
from fsbench.data.cleaning.leaks import with_leak_warning
from fsbench.data.cleaning.targets import encode_target
from fsbench.data.extremes import wild
from fsbench.data.frames import describe_features, encode_column, encode_columns, encode_levels
from fsbench.data.opening import read_source
from fsbench.data.options import ReadOptions
from fsbench.data.outside import with_test_data
from fsbench.data.readers.dates import is_date
from fsbench.data.readers.header import Header
from fsbench.data.readers.limits import MIN_ROWS
from fsbench.data.readers.sheet import Sheet, cited
from fsbench.data.reading import Reading
from fsbench.data.related.identifiers import is_saved_index
from fsbench.data.related.inference import relate
from fsbench.data.related.likeness import Clue
from fsbench.data.roles import Roles
from fsbench.data.table import Table
from fsbench.data.target import Task

__all__ = ["NoFeatures", "load_table", "make_table", "with_test_data"]

_EMPTY = "no values"
_MOST_LISTED = 6
_NO_OPTIONS = ReadOptions()


class NoFeatures(InputError):
    """Every column was left out."""


def load_table(
    source: object,
    options: ReadOptions | None = None,
    *,
    task: Task | None = None,
    infer: bool = True,
    data_dir: Path | None = None,
    **keys: Any,
) -> Table:
    """Read a user's table.

    Parameters
    ----------
    source : str, path or data frame
        A file, one sheet of a workbook (`book.xlsx#Sheet`), `openml:ID`, or a data frame.
    options : ReadOptions, optional
        Its fields may also be given one by one, as `keys`.
    task : {"classification", "regression"}, optional
        By default the target's values decide.
    infer : bool, default=True
        Whether to look for copies, subjects and time. Stated `groups` and `time` hold either way.
    data_dir : path, optional
        Searched for a copy of an OpenML set before the network is tried.
    """
    options = replace(options or _NO_OPTIONS, **keys)
    with located(source if isinstance(source, str | os.PathLike) else "the data frame"):
        name, sheet = read_source(
            source, target=options.target, encoding=options.encoding, transpose=options.transpose, data_dir=data_dir
        )
        header = Header(sheet)
        roles = Roles.named(header, options, infer)
        table = make_table(name, sheet, header, roles, options, task=task, data_dir=data_dir, to_hold_out=True)
    del sheet
    pa.default_memory_pool().release_unused()  # Arrow would hold on to the text's memory, twice the table's.
    return table


def make_table(
    name: str,
    sheet: Sheet,
    header: Header,
    roles: Roles,
    options: ReadOptions = _NO_OPTIONS,
    *,
    task: Task | None = None,
    data_dir: Path | None = None,
    to_hold_out: bool = False,
    lenient: bool = False,
) -> Table:
    """The one route from a sheet to a table.

    With `to_hold_out`, rows too few for a held-out score are refused. If `lenient`, numbers with stray text among them
    are categories, and not a mistake.
    """
    # A forced column that would be refused, or is no feature as it reads, is taken as it is written.
    roles = replace(roles, kept=roles.kept | {j for j in roles.forced if not is_usable(sheet, header.names, j)})
    columns = Columns(sheet, header.names, as_written=roles.kept, lenient=lenient)
    table = _Maker(sheet, header, roles, columns, to_hold_out).table(name, task)
    reading = Reading(
        options=options,
        names=header.names,
        target=table.target_name,
        has_header=sheet.names is not None,
        delimiter=sheet.delimiter,
        levels=table.levels,
        styles={header.names[j]: style for j, style in columns.styles.items()},
        as_written=frozenset(header.names[j] for j in roles.kept),
        data_dir=data_dir,
    )
    return replace(table, reading=reading)


class _Maker:
    """Reads a sheet's columns in their roles."""

    def __init__(self, sheet: Sheet, header: Header, roles: Roles, columns: Columns, to_hold_out: bool) -> None:
        self._sheet, self._header, self._names, self._columns = sheet, header, header.names, columns
        self._target, self._group, self._time = roles.target, roles.groups, roles.time
        self._roles, self._dropped, self._kept = roles, roles.dropped, roles.kept | roles.forced
        self._to_hold_out = to_hold_out

    def table(self, name: str, task: Task | None) -> Table:
        names, columns = self._names, self._columns
        notes = [*self._sheet.notes, *self._choose_labelled_rows()]
        taken = ({self._target, self._group, *self._dropped} | ({self._time} - self._kept)) - self._roles.forced
        offered = [j for j in self._header.positions if j not in taken]
        declared = [j for j in offered if names[j] in self._sheet.identifiers and j not in self._kept]
        values = columns.read([self._target, *(j for j in offered if j not in declared)])
        y, classes = self._encode_target(values.pop(self._target), task)
        left_out = self._unfit(values) | ({"marked as no feature": declared} if declared else {})
        unused = {j for positions in left_out.values() for j in positions}
        features = {names[j]: column for j, column in values.items() if j not in unused}
        self._require_features(features, left_out)
        feature_names = tuple(features)
        X, levels = encode_columns(feature_names, list(features.values()), columns.rows)
        table = Table(
            name=name,
            X=X,
            y=y,
            source_rows=columns.rows,
            classes=classes,
            target_name=names[self._target],
            groups=None if self._group is None else self._stated_groups(self._group),
            group_columns=() if self._group is None else (names[self._group],),
            time=None if self._time is None else self._stated_time(self._time),
            time_column=None if self._time is None else names[self._time],
            as_written=tuple(names[j] for j in sorted(self._kept)),
            **describe_features(feature_names, levels),
        )

        table, unfit = relate(
            table, self._clues(values, unused), find_groups=self._roles.find_groups, find_time=self._roles.find_time
        )
        if table.source_rows is not None and len(table.y) < len(y):
            columns.choose_rows(np.isin(self._sheet.rows, table.source_rows))
        for j in offered:
            if names[j] in unfit:
                left_out.setdefault(unfit[names[j]], []).append(j)
        table = table.without(unfit)
        self._require_features(table.columns, left_out)

        labels = {
            name: frozenset(columns.identities(j)[~columns.missing(j)])
            for j, name in names.items()
            if name in table.group_columns
        }
        table = replace(table, group_labels=labels)

        if self._dropped:
            notes.append(f"left out {cited('column', [names[j] for j in sorted(self._dropped)])}: named in drop=")
        notes += [why + ("" if why.endswith(_EMPTY) else "; keep= brings a column back") for why in self._why(left_out)]
        if not table.classes and (far := wild(table.y)).any():
            warning = (
                f"target {table.target_name!r} is out of all proportion in {cited('row', columns.rows[far].tolist())} "
                f"({table.y[far][0]:g}), which dominates any held-out score; if that is no real value, empty the cell"
            )
            table = replace(table, warnings=(*table.warnings, warning))
        return with_leak_warning(replace(table, notes=(*notes, *columns.notes, *table.notes, *_imputed(table))))

    def _choose_labelled_rows(self) -> list[str]:
        name, unlabelled = self._names[self._target], self._columns.missing(self._target)
        self._columns.choose_rows(~unlabelled)
        if (count := len(self._columns.rows)) < (MIN_ROWS if self._to_hold_out else 1):
            raise InputError(f"it has {count} rows with a label in {name!r}; at least {MIN_ROWS} are needed")
        rows = self._sheet.rows[unlabelled].tolist()
        return [f"left out {cited('row', rows)}: no label in {name!r}"] if rows else []

    def _encode_target(self, values: Array, task: Task | None) -> tuple[Array, tuple[str, ...]]:
        name = self._names[self._target]
        y, classes = encode_target(name, values, task or ("classification" if self._target in self._kept else None))
        if self._to_hold_out and 2 * len(classes) > len(y):
            advice = "; it looks continuous, so use a regressor" if values.dtype == float else ""
            raise InputError(
                f"target {name!r} has {len(classes)} classes in {len(y)} rows, too few of each to learn from{advice}"
            )
        return y, classes

    def _unfit(self, values: dict[int, Array]) -> dict[str, list[int]]:
        """The columns to leave out, by reason."""
        unfit, header = defaultdict(list), self._header
        for position, column in values.items():
            if position not in self._roles.forced and pd.isna(column[0]) and pd.isna(column).all():
                unfit[_EMPTY].append(position)
            elif position in self._kept:
                continue
            elif position in self._columns.dates:
                unfit["dates"].append(position)
            elif position in self._columns.codes:
                unfit["an identifier"].append(position)
            elif is_saved_index(header.written.get(position), column, leading=position == header.positions[0]):
                unfit["a saved index"].append(position)
        return dict(unfit)

    def _why(self, left_out: dict[str, list[int]]) -> list[str]:
        return [
            f"left out {cited('column', [self._names[j] for j in found])}: {why}" for why, found in left_out.items()
        ]

    def _require_features(self, features: Collection[str], left_out: dict[str, list[int]]) -> None:
        if not features:
            refusal = f"no column is left to select from beside {self._names[self._target]!r}"
            raise NoFeatures("; ".join([refusal, *self._why(left_out)]))

    def _clues(self, values: dict[int, Array], unused: set[int]) -> list[Clue]:
        """The columns that are no features but may mark subjects, and the dates. Dropping one hides no dependence."""
        columns, names = self._columns, self._names
        said = len(columns.notes)
        clues = []
        # Dates that a source declares to be categories are features, and put the rows in order all the same.
        nominal = {j for j, column in values.items() if isinstance(column[0], str) and is_date(column[0])}
        for j in sorted({*unused, *nominal, *self._dropped, *columns.dates} - {self._target, self._group, self._time}):
            with suppress(InputError):
                column = values[j] if j in values else columns.read([j])[j]
                if j in columns.dates or j in nominal:
                    clues.append(Clue(names[j], columns.days(j), "date"))
                else:
                    codes, levels = encode_column(pd.Series(column))
                    clues.append(Clue(names[j], codes, "number" if levels is None else "text", levels or ()))
        del columns.notes[said:]  # How a dropped column was read is of no interest.
        return clues

    def _stated_groups(self, position: int) -> Ints:
        name, missing = self._names[position], self._columns.missing(position)
        if missing.any():
            raise InputError(
                f"column {name!r}, row {self._columns.rows[missing.argmax()]}: no group; give every row one"
            )
        codes, levels = encode_levels(self._columns.identities(position))
        if len(levels) < 2:
            raise InputError(f"groups column {name!r} holds one group, so no rows could be held out")
        return codes

    def _stated_time(self, position: int) -> Floats:
        name, time = self._names[position], self._columns.days(position)
        if not (known := np.isfinite(time)).all():
            raise InputError(f"column {name!r}, row {self._columns.rows[known.argmin()]}: no time; give every row one")
        if time.min() == time.max():
            raise InputError(f"time column {name!r} holds one time, so no later rows could be held out")
        return time


def _imputed(table: Table) -> list[str]:
    """Which columns have missing values, how many, and what will stand in for them."""
    if not np.isnan(table.X.min()):
        return []
    counts, notes = np.isnan(table.X).sum(axis=0), []
    for kind, how in ((~table.categorical, "median"), (table.categorical, "commonest category")):
        found = [j for j in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)] if kind[j]]
        parts = [f"{table.columns[j]!r} ({counts[j]:,} of {len(table.y):,} rows)" for j in found[:_MOST_LISTED]]
        if rest := found[_MOST_LISTED:]:
            parts.append(f"and {len(rest):,} more (at most {counts[rest[0]]:,} each)")
        if parts:
            notes.append(f"imputed missing values with the {how} in {', '.join(parts)}")
    return notes

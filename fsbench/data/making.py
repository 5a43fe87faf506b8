"""The one route from a sheet to a table: which rows and columns take part, and what they hold."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.data.cleaning.column_types import Columns, is_usable
from fsbench.data.cleaning.leaks import with_leak_warning
from fsbench.data.cleaning.marks import without_marks
from fsbench.data.cleaning.missing import Codes, imputation_notes, with_informative_blanks
from fsbench.data.cleaning.targets import FEW_VALUES, encode_events, encode_survival, encode_target, encode_weights
from fsbench.data.extremes import units_of, wild
from fsbench.data.frames import describe_features, encode_column, encode_columns, encode_levels
from fsbench.data.options import ReadOptions
from fsbench.data.readers.dates import is_date
from fsbench.data.readers.header import Header
from fsbench.data.readers.limits import MIN_ROWS
from fsbench.data.readers.sheet import Sheet, cited, listed
from fsbench.data.reading import Reading
from fsbench.data.related.identifiers import is_named_identifier, is_saved_index
from fsbench.data.related.inference import relate
from fsbench.data.related.likeness import Clue
from fsbench.data.roles import Roles
from fsbench.data.table import Table
from fsbench.data.target import Task

_EMPTY = "no values"

Purpose = Literal["answer", "benchmark", "selector", "estimator"]


class NoFeatures(InputError):
    """Every column was left out."""


class TableMaker:
    """Reads a sheet's columns in their roles, once.

    A table is for an "answer" with a held-out score, unless `purpose` says otherwise. A "benchmark" keeps its codes
    such as -999, and its blanks tell nothing. The "selector" takes rows too few to hold any out. So does the user's own
    "estimator", which gets the values as they are, so that none is corrected and no stray text is refused.
    """

    def __init__(self, sheet: Sheet, header: Header, roles: Roles, options: ReadOptions, purpose: Purpose) -> None:
        self._header, self._names, self._options, self._purpose = header, header.names, options, purpose
        self._holds_out = purpose in ("answer", "benchmark")
        self._infers_codes = purpose in ("answer", "selector") and options.infers_codes
        # A forced column that would be refused, or is no feature as it reads, is taken as it is written.
        unusable = {j for j in roles.forced if not is_usable(sheet, header.names, j)}
        self._roles = roles = replace(roles, kept=roles.kept | unusable)
        self._kept = roles.kept | roles.forced
        # With missing=0, the 0 of a target or an event that is either 0 or 1 is no missing value.
        binary = [j for j in roles.outcome if options.marks and len(sheet.column(j).drop_null().unique()) == 2]
        self._unmarked = {j for j in (*roles.kept, *binary, roles.groups, roles.time, roles.weights) if j is not None}
        self._sheet = without_marks(sheet, options.marks, self._unmarked)
        tolerated = (lambda *_: True) if purpose == "estimator" else is_named_identifier
        self._columns = Columns(self._sheet, header.names, as_written=roles.kept, tolerated=tolerated)
        self._notes = list(sheet.notes)
        self._codes: dict[str, tuple[float, ...]] = {}
        self._units: dict[str, float] = {}
        self._events: dict[str, bool] = {}

    def table(self, name: str, task: Task | None, data_dir: Path | None = None) -> Table:
        names, columns, roles = self._names, self._columns, self._roles
        weights = self._choose_rows()
        taken = {roles.groups, *roles.dropped, *({roles.time, roles.weights} - roles.kept)} - roles.forced
        offered = [j for j in self._header.positions if j not in taken and j not in roles.outcome]
        declared = [j for j in offered if names[j] in self._sheet.identifiers and j not in self._kept]
        values = columns.read([*roles.outcome, *(j for j in offered if j not in declared)])
        outcome = [values.pop(j) for j in roles.outcome]
        left_out = self._unfit(values) | ({"marked as no feature": declared} if declared else {})
        unused = {j for positions in left_out.values() for j in positions}
        features = {names[j]: column for j, column in values.items() if j not in unused}
        self._require_features(features, left_out)
        X, levels = self._encode_features(features)
        y, classes = self._encode_target(outcome, task, X)
        table = Table(
            name=name,
            X=X,
            y=y,
            source_rows=columns.rows,
            classes=classes,
            target_name=names[roles.target],
            target_unit=self._units.get(names[roles.target], 1.0),
            weights=weights,
            groups=None if roles.groups is None else self._stated_groups(roles.groups),
            group_columns=() if roles.groups is None else (names[roles.groups],),
            time=None if roles.time is None else self._stated_time(roles.time),
            time_column=None if roles.time is None else names[roles.time],
            as_written=tuple(names[j] for j in sorted(self._kept)),
            **describe_features(tuple(features), levels),
        )

        clues = self._clues(values, unused)
        table, unfit = relate(table, clues, find_groups=roles.find_groups, find_time=roles.find_time)
        if table.source_rows is not None and len(table.y) < len(y):
            columns.choose_rows(np.isin(self._sheet.rows, table.source_rows))
        for j in offered:
            if names[j] in unfit:
                left_out.setdefault(unfit[names[j]], []).append(j)
        table = table.without(unfit)
        self._require_features(table.columns, left_out)
        if self._purpose != "benchmark":
            table = with_informative_blanks(table)
        return with_leak_warning(self._described(table, left_out, data_dir))

    def _choose_rows(self) -> Floats | None:
        """Leaves out the rows without a target or without weight, and returns the weights of the others."""
        roles, columns, rows = self._roles, self._columns, self._sheet.rows
        chosen, weights = np.ones(len(rows), dtype=bool), None

        def leave_out(these: Bools, why: str) -> None:
            if (these := these & chosen).any():
                self._notes.append(f"left out {cited('row', rows[these].tolist())}: {why}")
                chosen[these] = False

        leave_out(columns.missing(roles.target) | self._coded_target(), f"no label in {self._names[roles.target]!r}")
        if roles.event is not None:
            leave_out(columns.missing(roles.event), f"no value in {self._names[roles.event]!r}")
        if roles.weights is not None:
            weights = encode_weights(self._names[roles.weights], self._alone(roles.weights), rows, chosen)
            leave_out(weights == 0, f"a weight of 0 in {self._names[roles.weights]!r}")
        if chosen.sum() < (fewest := MIN_ROWS if self._holds_out else 1):
            name = self._names[roles.target]
            raise InputError(f"it has {chosen.sum()} rows with a label in {name!r}; at least {fewest} are needed")
        columns.choose_rows(chosen)
        return None if weights is None else weights[chosen]

    def _alone(self, position: int) -> Array:
        """A column's values in all rows, read without notes."""
        return Columns(self._sheet, self._names, as_written=[position]).read([position])[position]

    def _coded_target(self) -> Bools:
        """The rows whose target is a code for a missing value. A survival time of -1 is refused instead."""
        roles, name = self._roles, self._names[self._roles.target]
        with suppress(InputError):  # It comes up again, together with the features' faults.
            examined = self._infers_codes and roles.event is None and roles.target not in roles.kept
            if examined and len(self._sheet.rows) and (values := self._alone(roles.target)).dtype == float:
                codes = Codes(column := values[:, None].copy(), np.ones(1, dtype=bool))
                self._notes += codes.blank_out(column, [name])
                self._codes[name] = codes.found.get(0, ())
                return np.isnan(column[:, 0])
        return np.zeros(len(self._sheet.rows), dtype=bool)

    def _encode_features(self, features: dict[str, Array]) -> tuple[Floats, dict[int, tuple[str, ...]]]:
        names = list(features)
        X, levels = encode_columns(names, list(features.values()), self._columns.rows)
        if self._infers_codes:
            kept = {self._names[j] for j in self._roles.kept}
            examined = np.array([j not in levels and name not in kept for j, name in enumerate(names)])
            codes = Codes(X, examined, known=self._codes.get(self._names[self._roles.target], ()))
            self._notes += codes.blank_out(X, names)
            self._codes |= {names[j]: found for j, found in codes.found.items()}
        for j, unit in units_of(X).items():
            X[:, j] /= unit
            self._units[names[j]] = unit
        return X, levels

    def _encode_target(self, outcome: list[Array], task: Task | None, X: Floats) -> tuple[Array, tuple[str, ...]]:
        roles, name, values = self._roles, self._names[self._roles.target], outcome[0]
        if roles.event is not None:
            if task == "classification":
                raise InputError("event= makes the target a survival time, which no classifier or its metric suits")
            events, self._events = encode_events(self._names[roles.event], outcome[1], roles.event_value)
            if self._events.keys() - {"0", "1", "false", "true"}:
                named = listed(value for value, is_event in self._events.items() if is_event)
                self._notes.append(f"read {named} in {self._names[roles.event]!r} as the event, and others as censored")
            return encode_survival(name, values, events, self._columns.rows), ()
        y, classes = encode_target(name, values, task or ("classification" if roles.target in roles.kept else None), X)
        if self._holds_out and 2 * len(classes) > len(y):
            advice = "; it looks continuous, so use a regressor" if values.dtype == float else ""
            raise InputError(
                f"target {name!r} has {len(classes)} classes in {len(y)} rows, too few of each to learn from{advice}"
            )
        if not classes and task is None and len(np.unique(y)) <= FEW_VALUES < len(y) / 2:
            self._notes.append(f"read target {name!r} as a count; naming a classifier makes its values classes")
        if not classes and (unit := units_of(y[:, None]).get(0)):
            self._notes.append(f"target {name!r} is counted in units of {unit:g}, and so are its errors")
            y, self._units[name] = y / unit, unit
        return y, classes

    def _described(self, table: Table, left_out: dict[str, list[int]], data_dir: Path | None) -> Table:
        """With all that the user is told, and all that further rows need."""
        names, columns, roles, notes = self._names, self._columns, self._roles, self._notes
        if roles.dropped:
            notes.append(f"left out {cited('column', [names[j] for j in sorted(roles.dropped)])}: named in drop=")
        notes += [why + ("" if why.endswith(_EMPTY) else "; keep= brings a column back") for why in self._why(left_out)]
        warnings = list(table.warnings)
        if table.target.measured and (far := wild(table.y)).any():
            warnings.append(
                f"target {table.target_name!r} is out of all proportion in {cited('row', columns.rows[far].tolist())} "
                f"({table.y[far][0] * table.target_unit:g}), which dominates any held-out score; if that is no real "
                "value, empty the cell"
            )
        labels = {
            name: frozenset(columns.identities(j)[~columns.missing(j)])
            for j, name in names.items()
            if name in table.group_columns
        }
        reading = Reading(
            options=self._options,
            names=names,
            outcome=tuple(names[j] for j in roles.outcome),
            weights=None if roles.weights is None else names[roles.weights],
            has_header=self._sheet.names is not None,
            delimiter=self._sheet.delimiter,
            levels=table.levels,
            styles={names[j]: style for j, style in columns.styles.items()},
            codes=self._codes,
            units=self._units,
            events=self._events,
            as_written=frozenset(names[j] for j in roles.kept),
            unmarked=frozenset(names[j] for j in self._unmarked),
            data_dir=data_dir,
        )
        as_given = "; your estimator gets the blanks as they are" * (self._purpose == "estimator")
        notes += [*columns.notes, *table.notes, *(note + as_given for note in imputation_notes(table))]
        return replace(table, group_labels=labels, reading=reading, warnings=tuple(warnings), notes=tuple(notes))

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
            refusal = f"no column is left to select from beside {self._names[self._roles.target]!r}"
            raise NoFeatures("; ".join([refusal, *self._why(left_out)]))

    def _clues(self, values: dict[int, Array], unused: set[int]) -> list[Clue]:
        """The columns that are no features but may mark subjects, and the dates. Dropping one hides no dependence."""
        columns, names = self._columns, self._names
        said = len(columns.notes)
        clues = []
        # Dates that a source declares to be categories are features, and put the rows in order all the same.
        nominal = {j for j, column in values.items() if isinstance(column[0], str) and is_date(column[0])}
        for j in sorted(
            {*unused, *nominal, *self._roles.dropped, *columns.dates}
            - {*self._roles.outcome, self._roles.groups, self._roles.time}
        ):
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

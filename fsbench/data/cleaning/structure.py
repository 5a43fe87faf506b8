"""Gives a table what honest splits need to know: its copies, its subjects and its order in time."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.data.cleaning.copies import find_copies
from fsbench.data.cleaning.leaks import find_leaks
from fsbench.data.cleaning.subjects import FEWEST_UNITS, Candidate, candidates, find_subjects, looks_like_code
from fsbench.data.cleaning.time_order import dependence, drifts, is_sorted_by_class, panel_keys, possible_cuts
from fsbench.data.readers.sheet import cited
from fsbench.data.table import Table

_FEWEST_ROWS = 20
_DATE_NAME = re.compile(r"date|time|epoch|(^|_)ts$|_at$", re.IGNORECASE)
_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.IGNORECASE)  # Such a date is an age, not a row's time.


def is_switched_off(setting: object) -> bool:
    return isinstance(setting, str) and setting.casefold() == "none"


def numbered_dates(table: Table, others: Sequence[Candidate]) -> dict[str, Floats]:
    """The columns that by name and range are dates stored as numbers: Unix time, or a spreadsheet's count of days."""
    named = [(name, table.X[:, j]) for j, name in enumerate(table.columns) if _DATE_NAME.search(name)]
    named += [(column.name, column.values) for column in others if _DATE_NAME.search(column.name)]
    dates = {}
    for name, values in named:
        # From 1980 to 2065: in seconds, milliseconds, microseconds or nanoseconds, or in days since 1900.
        ranges = [(3e8 * 1000**power, 3e9 * 1000**power) for power in range(4)]
        ranges += [(29_000, 60_000)] * ("date" in name.casefold())
        if any(low < np.fmin.reduce(values) and np.fmax.reduce(values) < high for low, high in ranges):
            dates[name] = values
    return dates


def with_groups(table: Table, others: Sequence[Candidate], times: Iterable[Floats]) -> tuple[Table, list[str]]:
    """Keep copies together, and subjects unless groups are stated.

    `others` are the columns that are no features, and `times` those that may put the rows in order.

    Returns
    -------
    table : Table
    codes : list of str
        The features that do nothing but name a subject.
    """
    if len(table.y) < _FEWEST_ROWS:
        return table, []
    notes, warnings, codes = [], [], []
    names: list[str] = []
    copies, units = find_copies(table.X, table.y), table.groups
    if units is None:
        columns = candidates(table, others)
        series = {columns[j].name for time in times for j in panel_keys(time, [column.values for column in columns])}
        for column, subjects in find_subjects(table, columns, copies, series):
            if (merged := _merged(units, subjects)) is None:
                warnings.append(
                    f"column {column.name!r} marks subjects too, but links nearly all those of {names[0]!r}, so its "
                    "rows fall on both sides of a split and scores may flatter; groups= chooses which to keep whole"
                )
                continue
            units = merged
            names.append(column.name)
            codes += [column.name] * (column.position is not None and looks_like_code(column))
            notes.append(
                f"grouped by {column.name!r}: the rows of each of its {subjects.max() + 1:,} subjects stay on one side "
                "of every split; groups=none switches that off"
            )
    if copies is not None:
        count = len(copies) - copies.max() - 1
        repeated = f"{count:,} {'rows are copies' if count > 1 else 'row is a copy'} of an earlier row"
        if (merged := _merged(units, copies)) is None:
            warnings.append(f"{repeated}, in so many groups that they cannot be kept together; scores may flatter")
        else:
            units = merged
            notes.append(f"{repeated}; copies stay on one side of every split")
    return replace(
        table,
        groups=units,
        group_columns=(*table.group_columns, *names),
        notes=(*table.notes, *notes),
        warnings=(*table.warnings, *warnings),
    ), codes


def with_stated_time(table: Table, name: str | None, time: Floats, others: Sequence[Candidate] = ()) -> Table:
    """Split forward in this time, whatever the target does."""
    persistence = dependence(time, table.y, table.groups, _keys(table, others)).persistence
    note = f"split by time: folds and held-out rows go forward in {'time' if name is None else repr(name)}"
    return replace(table, time=time, time_column=name, persistence=persistence, notes=(*table.notes, note))


def with_inferred_time(table: Table, dates: Mapping[str, Floats], others: Sequence[Candidate] = ()) -> Table:
    """Split forward in the date along which rows share their target most, if any does so far beyond chance."""
    found = []
    for name, time in dates.items():
        known = ~np.isnan(time)
        # Two times would leave the search a single one, and so no folds.
        if _BIRTH.search(name) or known.sum() < max(_FEWEST_ROWS, len(time) / 2) or len(np.unique(time[known])) < 3:
            continue
        groups = None if table.groups is None else table.groups[known]
        shared = dependence(time[known], table.y[known], groups, [key[known] for key in _keys(table, others)])
        if shared.strength:
            found.append((shared, name))
    if not found:
        return table
    shared, name = max(found)
    time, undated = dates[name], np.isnan(dates[name])
    dated, y = time[~undated], table.y[~undated]
    if (table.classes and is_sorted_by_class(dated, y)) or not len(possible_cuts(dated, y)):
        if not drifts(dated, table.X[~undated]):  # The file is merely sorted by class.
            return table
        warning = (
            f"the features drift along {name!r}, and the target changes too seldom to be tested on later rows; "
            "the drift will look like signal, so scores may flatter"
        )
        return replace(table, warnings=(*table.warnings, warning))
    note = (
        f"split by time: rows near in {name!r} share their target, so folds and held-out rows go forward in it"
        + (f", and the {undated.sum():,} without a date count as the earliest" if undated.any() else "")
        + "; time=none switches that off"
    )
    time = np.where(undated, np.nanmin(time) - 1, time)
    return replace(table, time=time, time_column=name, persistence=shared.persistence, notes=(*table.notes, note))


def with_leak_warning(table: Table) -> Table:
    """Name first the columns that alone nearly give the target away."""
    if len(table.y) < 10 or not (leaks := find_leaks(table)):
        return table
    least, one = min(leaks.values()), len(leaks) == 1
    percent = f"{'' if one else 'at least '}{np.floor(1000 * least) / 10:g}%"
    how = (
        "perfectly"
        if least > 1 - 1e-9
        else f"in {percent} of rows"
        if table.classes
        else f"to {percent} of its variance"
    )
    names = ",".join(leaks)
    typed = names if re.fullmatch(r"[-.,\w]+", names) else repr(names)
    warning = (
        f"likely leak: {cited('column', list(leaks))} alone predict{'s' * one} {table.target_name!r} {how}; "
        f"if that is known only after the outcome, leave it out with drop={typed}"
    )
    return replace(table, warnings=(warning, *table.warnings))


def _keys(table: Table, others: Sequence[Candidate]) -> list[Floats]:
    """The columns that may tell parallel series apart."""
    columns = sorted(candidates(table, others), key=lambda column: not column.categorical)
    return [*([] if table.groups is None else [table.groups.astype(float)]), *(column.values for column in columns)]


def _merged(units: Ints | None, more: Ints) -> Ints | None:
    """The smallest units that keep both kinds whole, or None if those are too few or too uneven to split."""
    if units is None:
        return more
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = units.max() + 1
    links = coo_array((np.ones(len(units), dtype=bool), (units, count + more)), shape=(count + more.max() + 1,) * 2)
    left, component = connected_components(links, directed=False)
    if left == count:
        return units
    merged = component[units].astype(np.intp)
    return merged if left >= FEWEST_UNITS and 2 * np.bincount(merged).max() <= len(units) else None

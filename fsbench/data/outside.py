"""An outside table on which to test the columns chosen from the user's own."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.errors import InputError, located
from fsbench.data.cleaning.column_types import Columns
from fsbench.data.frames import as_text, encode_column, encode_levels
from fsbench.data.opening import read_source
from fsbench.data.readers.header import Header
from fsbench.data.readers.sheet import Sheet, cited, listed
from fsbench.data.related.copies import find_copies, row_hashes
from fsbench.data.table import Table


def with_test_data(
    table: Table,
    source: object,
    *,
    encoding: str | None = None,
    transpose: bool = False,
    data_dir: Path | None = None,
) -> tuple[Table, Ints]:
    """Append an outside table's rows, with the same columns, types and category codes.

    Columns are matched by name, and further ones are ignored. A category that `table` lacks gets a code of its own.

    Parameters
    ----------
    table : Table
        As `load_table` returned it.
    source, encoding, transpose, data_dir
        As for `load_table`.

    Returns
    -------
    both : Table
        Its `notes` and `warnings` are about the outside rows alone.
    rows : ndarray of int
        The outside rows' numbers in it, for `Protocol.lay_out(held_out=...)`.
    """
    with located(source if isinstance(source, str | os.PathLike) else "the test data"):
        _, sheet = read_source(
            source, target=table.target_name, encoding=encoding, transpose=transpose, data_dir=data_dir
        )
        both = _appended(table, sheet)
    return both, np.arange(len(table.y), len(both.y))


def _appended(table: Table, sheet: Sheet) -> Table:
    header = Header(sheet)
    place = _places(header, table)
    # Reading text as written spares it the doubts that its twin in the training table has already passed.
    vouched = {place[name] for name in (*table.as_written, *table.levels) if name in place}
    columns = Columns(sheet, header.names, as_written=vouched)
    unlabelled = columns.missing(place[table.target_name])
    if unlabelled.all():
        raise InputError(f"it has no row with a value in {table.target_name!r}")
    notes = list(sheet.notes)
    if unlabelled.any():
        notes.append(
            f"left out test {cited('row', sheet.rows[unlabelled].tolist())}: no label in {table.target_name!r}"
        )
    columns.choose_rows(~unlabelled)
    values = columns.read(list(place.values()))
    plain = Columns(sheet, header.names)
    plain.choose_rows(~unlabelled)

    X, levels = np.empty((len(columns.rows), len(table.columns))), dict(table.levels)
    for j, name in enumerate(table.columns):
        if name not in levels:
            X[:, j] = _numbers(name, values[place[name]], columns.rows)
            continue
        X[:, j], unseen = _codes(values[place[name]], levels[name])
        if name not in table.as_written:  # A word such as NA is a missing value, unless the training table has it.
            X[(X[:, j] >= len(levels[name])) & plain.missing(place[name]), j] = np.nan
        if new := [unseen[int(code) - len(levels[name])] for code in np.unique(X[X[:, j] >= len(levels[name]), j])]:
            notes.append(f"column {name!r} of the test data has {listed(new)}, which the training rows lack")
        levels[name] += unseen
    y = _target(table, values[place[table.target_name]], columns.rows)

    n, added = len(table.y), np.arange(len(y))
    both = replace(
        table,
        X=np.concatenate([table.X, X]),
        y=np.concatenate([table.y, y]),
        levels=levels,
        source_rows=None,
        groups=None if table.groups is None else np.concatenate([table.groups, table.groups.max() + 1 + added]),
        time=None if table.time is None else np.concatenate([table.time, np.full(len(y), table.time.max() + 1)]),
        notes=tuple(notes),
    )
    return replace(both, warnings=tuple(_overlaps(both, n, header, plain)))


def _overlaps(both: Table, n: int, header: Header, columns: Columns) -> Iterator[str]:
    """How the outside rows, which follow the first `n`, fail to be new."""
    of_all = f"of the {len(both.y) - n:,} test rows"
    hashes = row_hashes(both.X, np.arange(len(both.columns)))
    copied = np.isin(hashes[n:], hashes[:n])
    if copied.any() and find_copies(both.X, both.y) is not None:
        yield f"{copied.sum():,} {of_all} are copies of training rows, so their score flatters"
    for position, name in header.names.items():
        if (known := both.group_labels.get(name)) and (
            shared := sum(map(known.__contains__, columns.identities(position)))
        ):
            yield f"{shared:,} {of_all} share their {name!r} with training rows, so their score may flatter"


def _places(header: Header, table: Table) -> dict[str, int]:
    """Where the outside table has the target and each feature."""
    exact = {name: j for j, name in header.names.items()}
    folded = {name.casefold(): j for name, j in exact.items() if name not in table.columns}
    wanted = (table.target_name, *table.columns)
    if absent := [name for name in wanted if name not in exact and name.casefold() not in folded]:
        advice = "" if table.target_name in absent else "; add what is missing, or leave it out of both with drop="
        raise InputError(f"it lacks the training table's {cited('column', absent)}{advice}")
    return {name: exact[name] if name in exact else folded[name.casefold()] for name in wanted}


def _numbers(name: str, values: Array, rows: Ints) -> Floats:
    numbers, levels = encode_column(pd.Series(values, name=name))
    if levels:
        numbers = pd.to_numeric(values, errors="coerce").astype(float)
    if (wrong := ~np.isfinite(numbers) & ~pd.isna(values)).any():
        raise InputError(
            f"column {name!r}, row {rows[wrong.argmax()]}: {as_text(values[wrong.argmax()])!r} is not a finite number, "
            "as the training table has there"
        )
    return numbers


def _codes(values: Array, levels: tuple[str, ...]) -> tuple[Floats, tuple[str, ...]]:
    """Positions among `levels` and then among the further levels, which are returned too. NaN where missing."""
    codes, found = encode_levels(values)
    exact = {level: code for code, level in enumerate(levels)}
    loose = {_spelling(level): code for level, code in exact.items()}
    unseen = tuple(level for level in found if level not in exact and _spelling(level) not in loose)
    exact |= {level: code for code, level in enumerate(unseen, len(levels))}
    return np.array([*(exact[v] if v in exact else loose[_spelling(v)] for v in found), np.nan])[codes], unseen


def _spelling(level: str) -> str:
    """One form for "Sick" and "sick.", and for 007 and 7, which a column without letters is read as."""
    try:
        return as_text(float(level))
    except ValueError:
        return level.casefold().removesuffix(".")


def _target(table: Table, values: Array, rows: Ints) -> Array:
    if not table.classes:
        return _numbers(table.target_name, values, rows)
    codes, unseen = _codes(values, table.classes)
    if unseen:
        raise InputError(
            f"target {table.target_name!r} has {listed(unseen)}, "
            f"but the training rows' classes are {listed(table.classes)}"
        )
    return codes.astype(np.intp)

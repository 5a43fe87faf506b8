"""The named sets that are not bundled: a copy under `data_dir` or a download, brought into the record's form."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import DataUnavailable, InputError, located
from fsbench.configs import catalog
from fsbench.data.cleaning.column_types import Columns
from fsbench.data.frames import as_text
from fsbench.data.named.download import download
from fsbench.data.readers.files import bare, find_copies, read_sheets
from fsbench.data.readers.header import Header
from fsbench.data.readers.sheet import Sheet, listed
from fsbench.data.table import Table, sorted_levels

Record = dict[str, Any]


def load_copy(name: str, record: Record, data_dir: Path | None, *, fetch: bool = True) -> Table:
    stems = [name, *record.get("also_named", []), *([f"openml_{record['openml']}"] if "openml" in record else [])]
    faults = []
    for path in find_copies(data_dir, stems):
        try:
            with located(path):
                table = _conform(name, record, read_sheets(path)[0])
                if table.checksum != record["checksum"]:
                    raise InputError(f"its values have the checksum {table.checksum}, not {record['checksum']}")
                return table
        except InputError as fault:
            faults.append(fault)
    if faults:
        raise DataUnavailable(f"dataset {name} needs a true copy in place of {faults[0]}")
    if "openml" not in record:
        raise DataUnavailable(
            f"dataset {name} is not bundled; put {record['file']} from {record['about']['source']} "
            "in a folder and pass data_dir=FOLDER"
        )
    if not fetch:
        raise DataUnavailable(f"dataset {name} is not bundled; {_how_to_supply(record['openml'], name)}")
    try:
        return _conform(name, record, download(record["openml"]))
    except InputError as error:
        raise DataUnavailable(f"dataset {name}: {error}; {_how_to_supply(record['openml'], name)}") from error


def openml_sheet(data_id: int, data_dir: Path | None) -> Sheet:
    """Any OpenML set. One that has a record comes in that form, with its categories marked."""
    for name in catalog.options("dataset"):
        record = catalog.load("dataset", name)
        if record.get("openml") == data_id:
            return _as_sheet(load_copy(name, record, data_dir), record)
    for path in find_copies(data_dir, [f"openml_{data_id}"]):
        with located(path):
            return read_sheets(path)[0]
    try:
        return download(data_id)
    except DataUnavailable as error:
        raise DataUnavailable(f"{error}; {_how_to_supply(data_id, f'openml_{data_id}')}") from error


def _how_to_supply(data_id: int, stem: str) -> str:
    return f"save OpenML's set {data_id} as {stem}.arff or {stem}.csv in a folder and pass data_dir=FOLDER"


def _conform(name: str, record: Record, sheet: Sheet) -> Table:
    """Strict about the shape, and indifferent to how columns, levels and labels are spelt."""
    header = Header(sheet)
    present = [j for j in header.positions if header.names[j] not in sheet.identifiers]
    shape = [len(sheet.rows), len(present) - 1]
    if shape != record["shape"]:
        raise InputError("it has {} rows × {} features, not {} × {}".format(*shape, *record["shape"]))
    label = (header.usual_targets() or [present[record.get("unnamed_label_at", -1)]])[0]
    positions = [j for j in present if j != label]

    prefix, first = record.get("numbered_columns", ["x", 0])
    names = record.get("columns") or [f"{prefix}{first + n}" for n in range(len(positions))]
    by_name = {bare(header.names[j]): j for j in positions}
    if by_name.keys() == set(map(bare, names)):
        positions = [by_name[bare(column)] for column in names]

    values = Columns(sheet, header.names).read([label, *positions])
    levels = record.get("levels", {})
    X = np.column_stack(
        [_codes(column, values[j], levels.get(column)) for column, j in zip(names, positions, strict=True)]
    )
    classes = sorted_levels(map(str, record["labels"]))
    labels = np.array([None if pd.isna(value) else as_text(value) for value in values[label]], dtype=object)
    y = _codes(header.names[label], labels, {str(level): classes.index(str(level)) for level in record["labels"]})
    if np.isnan(y).any() or len(np.unique(y)) != len(classes):
        raise InputError(f"its rows are not all labelled with the {len(classes)} classes")
    table = Table(
        name=name,
        X=X,
        y=y.astype(np.intp),
        columns=tuple(names),
        classes=classes,
        categorical=np.zeros(len(names), dtype=bool),
    )
    if table.checksum == record["checksum"]:
        return table
    return replace(
        table, notes=(f"{name} has the recorded shape, but its values or their order differ from the record",)
    )


def _codes(column: str, values: Array, codes: Mapping[str, int] | None) -> Floats:
    """Levels as numbers. `codes` is in the order in which the levels first occur, which no respelling changes."""
    if values.dtype != object:
        return values
    found = [level for level in dict.fromkeys(values) if level is not None]
    number: Mapping[str, float]
    if codes is None:
        try:
            number = {level: float(level) for level in found}
        except ValueError:
            raise InputError(f"column {column!r} holds {listed(found)}, not numbers") from None
    elif len(found) != len(codes):
        raise InputError(f"column {column!r} has {len(found)} levels, not {len(codes)}")
    elif (known := {_spelling(level): code for level, code in codes.items()}).keys() == set(map(_spelling, found)):
        number = {level: known[_spelling(level)] for level in found}
    else:
        number = dict(zip(found, codes.values(), strict=True))
    return np.array([number.get(level, np.nan) for level in values], dtype=float)


def _spelling(level: str) -> str:
    return level.casefold().strip("'\" ")


def _as_sheet(table: Table, record: Record) -> Sheet:
    def column(position: int) -> pa.Array:
        if position == len(table.columns):
            return pa.DictionaryArray.from_arrays(table.y, list(table.classes))
        cells = pa.array(table.X[:, position], from_pandas=True)
        return cells.dictionary_encode() if table.columns[position] in record.get("levels", {}) else cells

    rows, width = table.X.shape
    names = [*table.columns, "class"]
    return Sheet(names=names, width=width + 1, column=column, rows=np.arange(1, rows + 1), notes=list(table.notes))

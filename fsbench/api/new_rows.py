"""New rows in the user's own terms: their typed columns, the classes' labels, and the file of predictions."""

import csv
import io
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from fsbench.analysis.answer.recommendation import Selection
from fsbench.basics.arrays import Array, Floats
from fsbench.data.reading import NewRows, Reading
from fsbench.data.table import Table
from fsbench.report.tables.plain_text import spreadsheet_text


def class_labels(table: Table, data: Any, target: Any) -> Array | None:
    """Each class as a pandas frame holds it in the column `target`, or else as pandas would read it from a file."""
    if not table.classes:
        return None
    if isinstance(data, pd.DataFrame) and target is not None and table.source_rows is not None:
        first = table.source_rows[np.unique(table.y, return_index=True)[1]] - 1
        labels = data.iloc[first, [*data.columns].index(target)].tolist()
        if len({*map(type, labels)}) == 1 and (own := np.array(labels)).dtype.kind in "biuU":
            return own
    if {name.lower() for name in table.classes} == {"true", "false"}:
        return np.array([name.lower() == "true" for name in table.classes])
    with suppress(ValueError, OverflowError):  # scikit-learn takes no fractions as labels, and 007 is no 7.
        if (whole := np.array([*map(int, table.classes)])).astype(str).tolist() == [*table.classes]:
            return whole
    return np.array(table.classes)


def typed(table: Table, source: Any, columns: Mapping[str, Any]) -> pd.DataFrame:
    """These columns of `source` as numbers and text, under their labels. A pandas frame keeps its index."""
    new, values = _read(table, source, [*columns])
    assert isinstance(table.reading, Reading)
    frame = pd.DataFrame(index=source.index if isinstance(source, pd.DataFrame) else range(len(new.columns.rows)))
    for (name, label), own in zip(columns.items(), values.T, strict=True):
        read = new.columns.labels(new.places[name]) if name in table.levels else own * table.reading.units.get(name, 1)
        frame[label] = read
        if isinstance(source, pd.DataFrame) and label in source and _same(source[label], frame[label]):
            frame[label] = source[label].array  # Whole numbers, flags and categories keep their type.
    return frame


def predictions_csv(selection: Selection, source: str) -> bytes:
    """For each row of the file: its number there, the prediction, and the probability of each class."""
    table, model = selection.table, selection.fitted()
    new, values = _read(table, source, selection.columns)
    terms, last = model[0].of_encoded(values), model[-1]
    predicted = last.predict(terms).tolist()
    columns = {
        "row": new.columns.rows.tolist(),
        "prediction": [*map(spreadsheet_text, predicted)] if table.classes else predicted,
    }
    if hasattr(last, "predict_proba"):
        shares = dict(zip(last.classes_, last.predict_proba(terms).T.tolist(), strict=True))
        columns |= {f"probability_{name}": shares[name] for name in table.classes}
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
    return out.getvalue().encode()


def _read(table: Table, source: Any, columns: list[str]) -> tuple[NewRows, Floats]:
    assert isinstance(table.reading, Reading)
    return table.reading.read(source, columns)


def _same(given: pd.Series, read: pd.Series) -> bool:
    """Whether reading has changed none of the values."""
    if given.dtype.kind in "iuf" and read.dtype.kind == "f":
        return np.array_equal(given.to_numpy(float, na_value=np.nan), read, equal_nan=True)
    return given.dtype.kind == "b" or (given.dtype != object and read.dtype.kind != "f")

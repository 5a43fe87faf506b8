"""Reads data frames. Parquet files go through the same code, so that a frame and its saved copy give one table."""

from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.frames import as_text
from fsbench.data.readers.limits import check_cells
from fsbench.data.readers.sheet import Sheet, one_line, trimmed


def read_frame(frame: object) -> Sheet:
    """A pandas data frame, or any table with Arrow's stream interface, such as polars' and Arrow's own."""
    if isinstance(frame, pd.DataFrame):
        return _from_pandas(frame)
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(f"data must be a path or a pandas, polars or Arrow data frame, not {type(frame).__name__}")
    try:
        table = frame if isinstance(frame, pa.Table) else pa.table(frame)
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise InputError(f"this {type(frame).__name__} cannot be read as a table ({one_line(error)})") from error
    check_cells(table.num_rows, table.num_columns)
    return from_arrow(table)


def from_arrow(table: pa.Table) -> Sheet:
    saved = table.schema.pandas_metadata or {}
    # Parquet keeps categories that are numbers as plain numbers; only pandas' description tells them apart.
    categories = {
        about.get("field_name") for about in saved.get("columns", []) if about["pandas_type"] == "categorical"
    }
    # Periods and intervals are stored as the numbers that pandas makes them from.
    kinds = {
        about.get("field_name"): about["numpy_type"]
        for about in saved.get("columns", [])
        if str(about.get("numpy_type")).startswith(("period[", "interval["))
    }
    names = table.column_names
    index = frozenset(name for name in saved.get("index_columns", []) if isinstance(name, str))

    def column(position: int) -> pa.Array:
        if kind := kinds.get(names[position]):
            stored = pd.api.types.pandas_dtype(kind).__from_arrow__(table.column(position))
            return _series(names[position], pd.Series(stored))
        cells = _plain(table.column(position))
        return cells.dictionary_encode() if names[position] in categories else cells

    return Sheet(
        names=names,
        width=len(names),
        column=column,
        rows=np.arange(1, len(table) + 1),
        stored_numbers={j for j, kind in enumerate(table.schema.types) if pa.types.is_decimal(kind)},
        identifiers=index,
    )


def _plain(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array, with every kind of text as trimmed strings."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    if pa.types.is_decimal(cells.type) or cells.type in (pa.string(), pa.large_string(), pa.string_view()):
        return trimmed(cells.cast(pa.string()))
    if pa.types.is_dictionary(cells.type) and cells.type.value_type != pa.string():
        levels = cells.dictionary
        if levels.type in (pa.large_string(), pa.string_view()):
            return pa.DictionaryArray.from_arrays(cells.indices, levels.cast(pa.string()))
    return cells


def _from_pandas(frame: pd.DataFrame) -> Sheet:
    """Column by column, as Arrow refuses a whole frame over a repeated name or one column of mixed objects."""
    check_cells(*frame.shape)
    names = [str(name) for name in frame.columns]
    columns = [_series(name, series) for name, (_, series) in zip(names, frame.items(), strict=True)]
    index = []
    if not isinstance(frame.index, pd.RangeIndex):
        for level, name in enumerate(frame.index.names):
            index.append(f"__index_level_{level}__" if name is None or str(name) in names else str(name))
            columns.append(_series(index[-1], frame.index.get_level_values(level)))
    return Sheet(
        names=names + index,
        width=len(columns),
        column=columns.__getitem__,
        rows=np.arange(1, len(frame) + 1),
        stored_numbers={j for j in range(len(names)) if columns[j].type == pa.string() and _has_numbers(frame, j)},
        identifiers=frozenset(index),
    )


def _has_numbers(frame: pd.DataFrame, position: int) -> bool:
    series = frame.iloc[:, position]
    return not isinstance(series.dtype, pd.StringDtype) and any(
        isinstance(cell, float | Decimal) and cell == cell for cell in series
    )


def _series(name: str, series: Any) -> pa.Array:
    if series.dtype.kind == "c":
        raise InputError(f"column {name!r} holds complex numbers; give their real and imaginary parts apart")
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    if isinstance(series.dtype, pd.PeriodDtype):
        series = pd.PeriodIndex(series).to_timestamp()
    try:
        cells = pa.array(series, from_pandas=True)
        if not isinstance(getattr(cells.type, "value_type", cells.type), pa.BaseExtensionType):
            return _plain(cells)
    except (pa.ArrowException, OverflowError):
        pass
    # Mixed objects, or ones such as intervals, are read as a text file would hold them.
    texts = [None if missing else as_text(cell) for cell, missing in zip(series, pd.isna(series), strict=True)]
    cells = trimmed(pa.array(texts, pa.string()))
    return cells.dictionary_encode() if isinstance(series.dtype, pd.CategoricalDtype) else cells

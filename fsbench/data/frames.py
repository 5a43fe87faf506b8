"""From typed columns to the float matrix that the evaluator works on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.data.table import sorted_levels

if TYPE_CHECKING:
    import pandas as pd

_ROWS_AT_ONCE = 1000  # Columns become rows in blocks that fit the processor's cache.
_NUMBERS = {"decimal", "empty", "floating", "integer", "mixed-integer-float"}


def encode_columns(names: Any, columns: Sequence[Any], rows: Any) -> tuple[Floats, dict[int, tuple[str, ...]]]:
    """The columns as one matrix with NaN for missing values, and the levels of each categorical one by its position.

    Text gets the codes 0, 1, ... in the sorted order of its levels. Dates become days since 1970, and durations days.
    An infinite value is refused; `names` and `rows` are the labels that the message cites.
    """
    import pandas as pd

    numbers, levels = list(columns), {}
    for position, column in enumerate(columns):
        if not (isinstance(column, np.ndarray) and column.dtype == float):
            numbers[position], found = encode_column(pd.Series(column, name=names[position]))
            if found is not None:
                levels[position] = found
    X = np.empty((len(rows), len(numbers)))
    for first in range(0, len(X), _ROWS_AT_ONCE):
        block = slice(first, first + _ROWS_AT_ONCE)
        X[block] = np.array([column[block] for column in numbers]).T
    return _finite(X, names, rows), levels


def describe_features(names: tuple[str, ...], levels: dict[int, tuple[str, ...]]) -> dict[str, Any]:
    """The fields of a `Table` that describe the columns of an encoded matrix."""
    categorical = np.isin(np.arange(len(names)), list(levels))
    return {"columns": names, "categorical": categorical, "levels": {names[j]: found for j, found in levels.items()}}


def _finite(X: Floats, names: Any, rows: Any) -> Floats:
    if np.isinf(X).any():
        row, position = np.argwhere(np.isinf(X))[0]
        raise InputError(
            f"column {names[position]!r}, row {rows[row]}: {X[row, position]} is not a finite number; "
            "put a number there or leave it empty"
        )
    return X


def encode_levels(values: Any) -> tuple[Ints, tuple[str, ...]]:
    """Each value's position among the sorted levels, or -1 if it is missing, and those levels as text."""
    import pandas as pd

    codes, distinct = pd.factorize(values)
    texts = [as_text(value) for value in distinct]
    levels = sorted_levels(texts)
    rank = {level: position for position, level in enumerate(levels)}
    return np.array([*(rank[text] for text in texts), -1], dtype=np.intp)[codes], levels


def as_text(value: object) -> str:
    """A value as a text file would hold it: 1.0 and 1 are one label."""
    if isinstance(value, float | np.floating):
        return str(value + 0.0).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def encode_column(column: "pd.Series") -> tuple[Floats, tuple[str, ...] | None]:
    """One column of `encode_columns`, and its levels if it is categorical."""
    import pandas as pd

    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind in "Mm":
        elapsed = column if column.dtype.kind == "m" else pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        return (elapsed / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan), None
    if column.dtype.kind in "iuf" or (column.dtype == object and pd.api.types.infer_dtype(column) in _NUMBERS):
        return column.to_numpy(dtype=float, na_value=np.nan), None
    codes, levels = encode_levels(column)
    return np.where(codes < 0, np.nan, codes), levels

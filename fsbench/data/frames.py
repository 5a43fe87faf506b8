"""From a data frame to the float matrix that the evaluator works on."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.arrays import Bools, Floats, Ints
from fsbench.data.table import sorted_levels
from fsbench.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_NUMBERS = {"decimal", "empty", "floating", "integer", "mixed-integer-float"}


def encode_features(frame: "pd.DataFrame") -> tuple[Floats, Bools]:
    """The frame as float64 with NaN for gaps, and which of its columns are categorical.

    Text, category and boolean columns are categorical, with codes 0, 1, ... in the sorted order of the levels that
    occur. Dates become days since 1970 and durations days. An infinite value is refused.
    """
    X = np.empty(frame.shape)
    categorical = np.zeros(frame.shape[1], dtype=bool)
    for position, (_, column) in enumerate(frame.items()):
        X[:, position], categorical[position] = _encode_column(column)
    if np.isinf(X).any():
        row, position = np.argwhere(np.isinf(X))[0]
        raise InputError(
            f"column {frame.columns[position]!r}, row {frame.index[row]}: {X[row, position]} is not a finite number; "
            "put a number there or leave it empty"
        )
    return X, categorical


def encode_levels(values: Any) -> tuple[Ints, tuple[str, ...]]:
    """Each value's position among the sorted levels, or -1 for a gap, and those levels as text."""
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


def _encode_column(column: "pd.Series") -> tuple[Floats, bool]:
    import pandas as pd

    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind in "Mm":
        elapsed = column if column.dtype.kind == "m" else pd.to_datetime(column, utc=True) - pd.Timestamp(0, tz="UTC")
        return (elapsed / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan), False
    if column.dtype.kind == "c":
        raise InputError(f"column {column.name!r} holds complex numbers; give their real and imaginary parts apart")
    if column.dtype.kind in "iuf" or (column.dtype == object and pd.api.types.infer_dtype(column) in _NUMBERS):
        return column.to_numpy(dtype=float, na_value=np.nan), False
    codes, _ = encode_levels(column.astype(str).where(column.notna()) if _holds_containers(column) else column)
    return np.where(codes < 0, np.nan, codes), True


def _holds_containers(column: "pd.Series") -> bool:
    return column.dtype == object and any(isinstance(value, list | dict | set | np.ndarray) for value in column)

"""Checks on what a caller hands to the evaluator. Each returns the form that the kernels rely on."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError

_BOOL = np.dtype(bool)
_MAX_CELLS = 2**31 - 1  # So that rows and columns have 32-bit numbers.
_PADDING = 64  # The most rows that the kernels add to fill their vectors.


def as_array(what: str, values: ArrayLike, dtype: type | None = None) -> Array:
    try:
        return np.asarray(values, dtype=dtype)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a rectangular array of numbers: {error}") from None


def as_count(what: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise InputError(f"{what} must be a whole number of at least 1, not {value!r}")
    return int(value)


def as_table(X: ArrayLike) -> Floats:
    table = as_array("X", X, np.float64)
    if table.ndim != 2 or not table.size:
        raise InputError(f"X must have shape (rows, columns) with at least one of each, not {table.shape}")
    if (table.shape[0] + _PADDING) * (table.shape[1] + 1) > _MAX_CELLS:
        raise InputError(f"X of shape {table.shape} is too large; the limit is about {_MAX_CELLS:,} cells")
    if not np.isfinite(table).all():
        row, column = np.argwhere(~np.isfinite(table))[0]
        raise InputError(f"X has {table[row, column]} at row {row}, column {column}; every value must be finite")
    return table


def as_classes(y: ArrayLike, n_rows: int) -> tuple[Array, Ints]:
    """The sorted labels, and each row's position among them."""
    labels = np.asarray(y)
    if labels.shape != (n_rows,):
        raise InputError(f"y must hold one label for each of the {n_rows} rows of X, not shape {labels.shape}")
    try:
        if (labels != labels).any():
            raise InputError("y has NaN; every row needs a label")
        classes = np.unique(labels)
        return classes, np.searchsorted(classes, labels)
    except TypeError:
        raise InputError("y has missing values or mixes types; its labels must be all numbers or all text") from None


def as_flags(what: str, values: ArrayLike, ndim: int, n_columns: int) -> Bools:
    flags = as_array(what, values)
    if flags.ndim != ndim or flags.shape[-1] != n_columns:
        shape = f"({n_columns},)" if ndim == 1 else f"(any, {n_columns})"
        raise InputError(f"{what} must have shape {shape}, one flag for each column of X, not {flags.shape}")
    if flags.dtype == _BOOL:
        return flags
    if not ((flags == 0) | (flags == 1)).all():
        raise InputError(f"{what} must hold only True and False, or 1 and 0")
    return flags == 1


def as_rows(what: str, values: ArrayLike, ndim: int, n_rows: int) -> Ints:
    rows = as_array(what, values)
    if rows.ndim != ndim or not rows.shape[-1] or rows.dtype.kind not in "iu":
        raise InputError(f"{what} must be a non-empty {ndim}-D array of row numbers, not {rows.dtype} {rows.shape}")
    numbers = np.ascontiguousarray(rows, dtype=np.intp)
    if np.count_nonzero(numbers.view(np.uintp) >= n_rows):  # Without its sign, a negative number is huge.
        raise InputError(f"{what} has row {rows[(rows < 0) | (rows >= n_rows)][0]}; X has rows 0 to {n_rows - 1}")
    return numbers


def as_splits(splits: Iterable[tuple[ArrayLike, ArrayLike]], n_rows: int) -> list[Split]:
    try:
        pairs = [(train, test) for train, test in splits]
    except (TypeError, ValueError):
        pairs = []
    if not pairs:
        raise InputError("splits must be a non-empty list of (train, test) pairs of row numbers")
    return [
        (as_rows(f"train of split {i}", train, 1, n_rows), as_rows(f"test of split {i}", test, 1, n_rows))
        for i, (train, test) in enumerate(pairs)
    ]


def as_holdouts(tests: ArrayLike, n_masks: int, n_rows: int) -> Ints:
    rows = as_rows("tests", tests, 2, n_rows)
    if len(rows) != n_masks:
        raise InputError(f"tests must have a line for each of the {n_masks} masks, not {len(rows)}")
    if rows.shape[1] >= n_rows and any(len(np.unique(line)) == n_rows for line in rows):
        raise InputError("tests holds every row of X; at least one must be left to train on")
    return rows


def empty_mask() -> InputError:
    return InputError("a mask is empty; each must select at least one column")

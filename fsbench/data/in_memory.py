"""The arrays that scikit-learn hands to an estimator, put together as the sheet that a file would give."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.making import NoFeatures, Purpose, TableMaker
from fsbench.data.options import ReadOptions
from fsbench.data.readers.arrow import read_frame
from fsbench.data.readers.header import Header
from fsbench.data.readers.sheet import Sheet
from fsbench.data.roles import Roles
from fsbench.data.table import Table, unnamed_columns
from fsbench.data.target import Task


def table_from_arrays(
    X: Any,
    y: Any,
    *,
    task: Task | None = None,
    groups: Any = None,
    time: Any = None,
    weights: Any = None,
    force: Collection[int] = (),
    fewest: int = 1,
    infer: bool = True,
    as_given: bool = False,
) -> Table:
    """The table that `load_table` makes of a frame with the columns of `X` and `y`, however few its rows.

    Parameters
    ----------
    X : data frame or array of shape (rows, features)
    y : array-like of shape (rows,)
        For survival times, records of a boolean event and a time, as scikit-survival has them.
    groups, time, weights : array-like of shape (rows,), optional
    task : {"classification", "regression"}, optional
        By default the values of `y` decide.
    infer : bool
        Whether to look for related rows.
    force : collection of int
        The positions of columns that are never left out.
    fewest : int
        If fewer features would be left, none is left out.
    as_given : bool
        Whether X and y are for the user's own estimator, so that no value is corrected and no stray text refused.

    Returns
    -------
    Table
        Its `reading` tells each feature's position in X, and `source_rows` which rows it has, counted from 1.
    """
    if np.ndim(X) != 2 or 0 in np.shape(X):
        raise InputError(f"X must have rows and columns, not the shape {np.shape(X)}")
    rows, width = np.shape(X)
    frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, columns=unnamed_columns(width), copy=False)
    added: list[pd.Series] = []

    def place(key: str, given: Any, *, labels: bool = False) -> int:
        column = _per_row(key, given, rows)
        if key in ("groups", "time") and list(frame.columns).count(column.name) == 1:
            position = list(frame.columns).index(column.name)
            if np.array_equal(frame.iloc[:, position].to_numpy(), column.to_numpy()):
                return position
        added.append(column.astype("category") if labels and column.dtype.kind == "O" else column)
        return width + len(added) - 1

    y, events = _times_and_events(y)
    roles = Roles(
        target=place("y", y, labels=as_given),
        event=None if events is None else place("event", events),
        weights=None if weights is None else place("sample_weight", weights),
        groups=None if groups is None else place("groups", groups, labels=True),
        time=None if time is None else place("time", time),
        forced=set(force),
        find_groups=infer,
        find_time=infer,
    )
    sheet = _sheet(frame, pd.concat(added, axis=1).set_axis(frame.index))
    header = Header(sheet)
    purpose: Purpose = "estimator" if as_given else "selector"
    with suppress(NoFeatures):
        table = TableMaker(sheet, header, roles, ReadOptions(), purpose).table("arrays", task)
        if len(table.columns) >= fewest:
            return table
    return TableMaker(sheet, header, replace(roles, forced=set(range(width))), ReadOptions(), purpose).table(
        "arrays", task
    )


def _times_and_events(y: Any) -> tuple[Any, pd.Series | None]:
    if not (fields := getattr(getattr(y, "dtype", None), "names", None)):
        return y, None
    flags = [name for name in fields if y.dtype[name].kind == "b"] or [name for name in fields if name == "event"]
    if len(fields) != 2 or len(flags) != 1:
        raise InputError(f"survival times must be records of a boolean event and a time, not {y.dtype}")
    (time,) = set(fields) - set(flags)
    return pd.Series(np.asarray(y[time]), name=time), pd.Series(np.asarray(y[flags[0]]), name=flags[0])


def _per_row(key: str, given: Any, rows: int) -> pd.Series:
    """One value for each row, none of them missing, under its own name or else the key's."""
    name = getattr(given, "name", None)
    if not isinstance(given, pd.Series | pd.Index | pd.Categorical):
        given = np.asarray(given)
        given = given[:, 0] if given.shape[1:] == (1,) else given
    if given.shape != (rows,):
        raise InputError(f"{key} must have one value for each of the {rows:,} rows, not the shape {given.shape}")
    column = pd.Series(given, name=name if isinstance(name, str) else key).reset_index(drop=True).infer_objects()
    if (missing := column.isna().to_numpy()).any():
        raise InputError(f"{key} has a missing value (NaN) in row {missing.argmax()}; give every row one")
    return column


def _sheet(frame: pd.DataFrame, added: pd.DataFrame) -> Sheet:
    """The two side by side. Columns of plain numbers are taken in one piece, as there may be tens of thousands."""
    plain = np.array([isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in frame.dtypes])
    block = (frame if plain.all() else frame.iloc[:, plain]).to_numpy(dtype=float)
    numbers = dict(zip(np.flatnonzero(plain).tolist(), block.T, strict=True))
    rest = read_frame(pd.concat([frame.iloc[:, ~plain], added], axis=1))
    positions = [*np.flatnonzero(~plain).tolist(), *range(len(plain), len(numbers) + rest.width)]
    within = {position: j for j, position in enumerate(positions)}
    return replace(
        rest,
        names=[*map(str, frame.columns), *(rest.names or ())[len(plain) - len(numbers) :]],
        width=len(numbers) + rest.width,
        column=lambda j: pa.array(numbers[j], from_pandas=True) if j in numbers else rest.column(within[j]),
        numbers=numbers,
        stored_numbers={*numbers, *(positions[j] for j in rest.stored_numbers)},
    )

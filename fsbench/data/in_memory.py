"""A table from the arrays that scikit-learn hands to an estimator."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError
from fsbench.data.cleaning import structure
from fsbench.data.cleaning.subjects import Candidate
from fsbench.data.cleaning.targets import encode_target
from fsbench.data.frames import describe_features, encode_column, encode_frame, encode_levels
from fsbench.data.readers.dates import as_days, compact_dates, is_date, read_dates
from fsbench.data.table import Table, unnamed_columns
from fsbench.data.target import Task


def table_from_arrays(
    X: Any, y: Any, *, task: Task | None = None, groups: Any = None, time: Any = None, infer: bool = True
) -> Table:
    """Make a table in which every column of `X` stays a feature, in its place.

    Parameters
    ----------
    X : data frame or array of shape (rows, features)
        Encoded as by `encode_features`.
    y : array-like of shape (rows,)
    task : {"classification", "regression"}, optional
        By default the values of `y` decide.
    groups, time : array-like of shape (rows,), column name or "none", optional
        As for `load_table`. What is inferred may also come from a frame's index.
    infer : bool, default=True
        Whether to look for copies, subjects, time and leaks.

    Returns
    -------
    Table
        Its `group_columns` and `time_column` name the columns that mark subjects and time.
    """
    framed = isinstance(X, pd.DataFrame)
    if not framed and np.ndim(X) != 2:
        raise InputError(f"X must have rows and columns, not the shape {np.shape(X)}")
    frame = X if framed else pd.DataFrame(X, copy=False)
    if not frame.size:
        raise InputError(f"X must have rows and columns, not the shape {frame.shape}")
    values, levels = encode_frame(frame)
    names = tuple(map(str, frame.columns)) if framed else unnamed_columns(frame.shape[1])
    target = y.name if isinstance(getattr(y, "name", None), str) else "y"
    if task is None and isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        task = "classification"
    codes, classes = encode_target(target, _per_row("y", y, frame).infer_objects().to_numpy(), task)
    table = Table(
        name="arrays", X=values, y=codes, classes=classes, target_name=target, **describe_features(names, levels)
    )
    if groups is not None and not structure.is_switched_off(groups):
        stated = encode_levels(_per_row("groups", groups, frame))[0]
        table = replace(table, groups=stated, group_columns=(groups,) if isinstance(groups, str) else ())
    others, dates = _clues(frame, table) if infer else ([], {})
    stated_time = (
        None if time is None or structure.is_switched_off(time) else _stated_time(_per_row("time", time, frame))
    )
    if infer and not structure.is_switched_off(groups):
        times = dates.values() if stated_time is None else [stated_time]
        # A date that is a feature would tell copies apart, and would pass for a subject where a day has several rows.
        undated, codes_of_subjects = structure.with_groups(
            table.without({*dates, *[time] * isinstance(time, str)}), others, times
        )
        table = replace(undated, X=values, columns=names, categorical=table.categorical, levels=table.levels)
        table = replace(table, subject_codes=tuple(codes_of_subjects))
    if time is None:
        table = structure.with_inferred_time(table, dates, others)
    elif stated_time is not None:
        table = structure.with_stated_time(table, time if isinstance(time, str) else None, stated_time, others)
    return structure.with_leak_warning(table) if infer else table


def _per_row(what: str, given: Any, frame: pd.DataFrame) -> pd.Series:
    """One value for each row, none of them missing."""
    if isinstance(given, str):
        if given not in frame.columns:
            raise InputError(f"{what}={given!r} is not a column of X")
        given = frame[given]
    if not isinstance(given, pd.Series | pd.Index):
        given = np.asarray(given)
        given = given[:, 0] if given.shape[1:] == (1,) else given
    if given.shape != (len(frame),):
        raise InputError(f"{what} must have one value for each of the {len(frame):,} rows, not the shape {given.shape}")
    column = pd.Series(given)
    if (missing := column.isna().to_numpy()).any():
        raise InputError(f"{what} has a missing value (NaN) in row {missing.argmax()}; give every row one")
    return column


def _stated_time(column: pd.Series) -> Floats:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    numbers, levels = encode_column(column)
    if levels is None:
        return numbers
    return as_days(read_dates(column.astype(str).tolist(), lambda row: f"time, row {row}", order_only=True))


def _clues(frame: pd.DataFrame, table: Table) -> tuple[list[Candidate], dict[str, Floats]]:
    """The levels of the index that may mark subjects, and the dates among those levels and the columns."""
    others, dates = [], {}
    first = table.X[0]
    maybe = table.categorical | ((first > 19e6) & (first < 21e6)) | [kind.kind == "M" for kind in frame.dtypes]
    for j in np.flatnonzero(maybe):
        name = table.columns[j]
        if (days := _days(frame.dtypes.iloc[j].kind, table.X[:, j], table.levels.get(name))) is not None:
            dates[name] = days
    for depth, name in enumerate(() if isinstance(frame.index, pd.RangeIndex) else frame.index.names):
        column = frame.index.get_level_values(depth).to_series()
        if column.dtype.kind in "iu" and name is None:  # Row numbers, which repeat after a concatenation.
            continue
        values, levels = encode_column(column)
        if (days := _days(column.dtype.kind, values, levels)) is not None:
            dates[str(name or "index")] = days
        else:
            others.append(Candidate(str(name or "index"), values, levels is not None))
    return others, dates | structure.numbered_dates(table, others)


def _days(kind: str, values: Floats, levels: tuple[str, ...] | None) -> Array | None:
    """An encoded column as days since 1970, if it holds dates."""
    if kind == "M":
        return values
    if levels is None:
        dates = compact_dates(values)
        return None if dates is None else as_days(dates)
    if levels and is_date(levels[0]):
        with suppress(InputError):
            cells = [None if np.isnan(code) else levels[int(code)] for code in values]
            return as_days(read_dates(cells, str, order_only=True))
    return None

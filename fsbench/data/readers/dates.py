"""Dates as people write them, with or without a time of day."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(?:(?P<year_last>\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d)"
    rf"|(?P<plain>\d{{4}}[-/.]\d\d?[-/.]\d\d?"
    rf"|{_DAY}[ /-]{_MONTH},?[ /-]\d{{2,4}}|\d\d{_MONTH}{_YEAR}|{_MONTH}[ -]{_DAY},?[ -]\d{{4}}"
    rf"|{_YEAR}[ -]{_MONTH}[ -]\d\d?|{_MONTH}[ -]{_YEAR}|{_YEAR}-(?:0[1-9]|1[0-2])))"
    r"(?:,?[ T:](?P<time>\d\d?:\d\d.*))?",
    re.IGNORECASE,
)
_NO_DATE = np.datetime64("NaT", "us")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def as_days(dates: Array) -> Floats:
    """Days since 1970, with the time of day as a fraction."""
    return (dates - np.datetime64(0, "us")) / np.timedelta64(1, "D")


def compact_dates(numbers: Floats) -> Array | None:
    """Numbers such as 20240131 as dates, or None unless every one is a date."""
    if not (np.isnan(numbers[0]) or 19e6 < numbers[0] < 21e6):  # Settles most columns at once.
        return None
    known = numbers[~np.isnan(numbers)]
    if not (known.size and 19e6 < known.min() < known.max() < 21e6) or (known % 1).any():
        return None
    dates = np.full(len(numbers), _NO_DATE)
    read = pd.to_datetime(known.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    dates[~np.isnan(numbers)] = read
    return None if read.hasnans else dates


def read_dates(cells: Sequence[str | None], place: Callable[[int], str], *, order_only: bool = False) -> Array:
    """The cells as datetime64 in UTC. `place` names a row for the user.

    In 01/02/2024 either number could be the day. A column is read in the one way that makes all its cells dates.
    If both do, it is refused, unless `order_only` is set and both give one order, or just one keeps the rows in order.
    """
    written = pd.Series(cells, dtype=object)
    known = written.notna().to_numpy()
    first = next((cell for cell in cells if cell is not None), "")
    if re.match(r"\d{4}-\d\d-\d\d", first):
        dates = parsed(written, "ISO8601")
        if not np.isnat(dates[known]).any():
            return dates
    codes, distinct = pd.factorize(written)
    by_day, by_month = (
        np.append(dates, _NO_DATE)[codes] for dates in _both_readings(pd.Series(distinct, dtype=object))
    )
    unread = [np.isnat(dates) & known for dates in (by_day, by_month)]
    if all(rows.any() for rows in unread):
        row = int(min(unread, key=np.sum).argmax())
        raise InputError(f"{place(row)}: write the date {cells[row]!r} as year-month-day")
    if unread[0].any():
        return by_month
    differs = (by_day != by_month) & known
    if unread[1].any() or not differs.any() or "." in first[:3]:  # Nobody writes month.day.year.
        return by_day
    if order_only:
        steps = [np.diff(as_days(dates[known])) for dates in (by_day, by_month)]
        in_order = [(step >= 0).all() or (step <= 0).all() for step in steps]
        same_order = (by_day[known].argsort(kind="stable") == by_month[known].argsort(kind="stable")).all()
        if same_order or any(in_order):
            return by_day if same_order or in_order[0] else by_month
    row = int(differs.argmax())
    raise InputError(f"{place(row)}: write the date {cells[row]!r} as year-month-day; either number could be the day")


def parsed(cells: pd.Series, form: str = "mixed") -> Array:
    """What pandas makes of each cell, as datetime64 in UTC; NaT where it fails."""
    codes, distinct = pd.factorize(cells)
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(distinct, format=form, errors="coerce", utc=True)
    return np.append(dates.tz_localize(None).to_numpy().astype("datetime64[us]"), _NO_DATE)[codes]


def _both_readings(cells: pd.Series) -> Iterator[Array]:
    """Day first, then month first. Days and times are parsed apart, as each repeats more often than the two do."""
    parts = cells.str.extract(re.compile(f"^{_DATE.pattern}$", _DATE.flags))
    time = parsed("1970-01-01 " + parts["time"].fillna("")) - np.datetime64(0, "us")
    plain = parsed(parts["plain"].str.replace(". ", " "))
    numeric = parts["year_last"].str.replace("[-.]", "/", regex=True)
    for form in ("%d/%m/", "%m/%d/"):
        yield np.fmin.reduce([plain, parsed(numeric, form + "%Y"), parsed(numeric, form + "%y")]) + time

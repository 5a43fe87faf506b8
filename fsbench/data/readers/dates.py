"""Dates as people write them, with or without a time of day."""

import re
import warnings
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(?:(?P<year_first>\d{4}[-/.]\d\d?[-/.]\d\d?)"
    r"|(?P<year_last>\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d)"
    rf"|(?P<worded>{_DAY}[ /-]{_MONTH},?[ /-]\d{{2,4}}|\d\d{_MONTH}{_YEAR}|{_MONTH}[ -]{_DAY},?[ -]\d{{4}}"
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
        dates = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
        if not dates[known].hasnans:
            return dates.dt.tz_localize(None).to_numpy().astype("datetime64[us]")
    codes, distinct = pd.factorize(written)
    parts = [_DATE.fullmatch(cell) for cell in distinct]
    by_day, by_month = (np.array([*_read(parts, day_first), _NO_DATE])[codes] for day_first in (True, False))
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


def _read(parts: list[re.Match[str] | None], day_first: bool) -> list[np.datetime64]:
    """Days and times of day are parsed apart, as each repeats far more often than the two together."""

    @cache
    def midnight(text: str, numeric: bool) -> np.datetime64:
        if not numeric:
            return _moment(text.replace(". ", " "))
        first, second, year = map(int, re.split(r"[-/.]", text))
        day, month = (first, second) if day_first else (second, first)
        year += 0 if year > 99 else 2000 if year < 69 else 1900  # As strptime reads a year of two digits.
        try:
            return np.datetime64(f"{year:04}-{month:02}-{day:02}", "us")
        except ValueError:
            return _NO_DATE

    @cache
    def time(text: str | None) -> np.timedelta64:
        return _moment(f"1970-01-01 {text or ''}") - np.datetime64(0, "us")

    return [
        midnight(part["year_first"] or part["year_last"] or part["worded"], bool(part["year_last"]))
        + time(part["time"])
        if part
        else _NO_DATE
        for part in parts
    ]


def _moment(text: str) -> np.datetime64:
    try:
        with warnings.catch_warnings(action="ignore"):
            moment = pd.Timestamp(text)
    except (ValueError, OverflowError):
        return _NO_DATE
    return moment.to_datetime64().astype("datetime64[us]")

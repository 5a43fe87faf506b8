"""The order of a column of times: dates, numbers, or periods such as Q1 2020, Jan-20 and 2020-W05."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.data.readers.dates import as_days, compact_dates, is_date, parsed, read_dates
from fsbench.data.readers.numerals import is_missing
from fsbench.data.readers.sheet import listed

_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_CLEAR_TREND = 0.5  # Three steps in four go one way; in shuffled rows, two do.


def read_times(
    cells: Sequence[str | None], place: Callable[[int], str], numbers: Floats | None = None
) -> tuple[Floats, str | None]:
    """A time for each row, or NaN, and a note if the cells alone did not settle their order.

    Dates become days since 1970, numbers stay, and periods become ranks. `numbers` is the column read as numbers,
    if it can be. `place` names a row for the user.
    """
    if numbers is not None and not _has_months_as_decimals(cells):
        return _from_numbers(numbers), None
    written = [None if cell is None or is_missing(cell) else cell for cell in cells]
    codes, distinct = pd.factorize(pd.Series(written, dtype=object))
    labels = list(distinct)  # In the order in which they first appear.
    dates = sum(map(is_date, labels))
    reading = None if dates == len(labels) else _by_numbers(labels)
    if reading is None and 2 * dates >= len(labels):
        return as_days(read_dates(written, place, order_only=True)), None
    note = None
    if reading is None or not all(_YEAR.search(label) or len(_numbers(label)) == 1 for label in labels):
        reading = _checked_by_rows(labels, codes[codes >= 0], _by_library(labels) if reading is None else reading)
        if reading is None:
            row = int((codes >= 0).argmax())
            raise InputError(
                f"{place(row)}: the order of times such as {listed(labels[:3])} is not clear; "
                "write them as year-month-day or as numbers, or sort the rows by time"
            )
        note = f"took the times to run {listed((labels[n] for n in np.argsort(reading)), most=5)}"
    return np.append(np.unique(reading, return_inverse=True)[1], np.nan)[codes], note


def _has_months_as_decimals(cells: Sequence[str | None]) -> bool:
    """As numbers, January and October would be one."""
    labels = {cell for cell in cells if cell}
    return any(f"{label}0" in labels for label in labels if re.fullmatch(r"\d{4}[.,]1", label))


def _from_numbers(numbers: Floats) -> Floats:
    if (dates := compact_dates(numbers)) is not None:
        return as_days(dates)
    known = ~np.isnan(numbers)
    for digits in (numbers, np.round(numbers * 10_000, 6)):  # 032020 and 03.2020 have the year last.
        part, year = np.divmod(digits, 10_000)
        fits = (part >= 1) & (part <= 53) & (year >= 1900) & (year < 2100) & (year % 1 == 0)
        if fits[known].all() and len(set(year[known])) > 1:
            return 100 * year + part
    return numbers


def _numbers(label: str) -> list[str]:
    return re.findall(r"\d+", label)


def _by_numbers(labels: list[str]) -> Floats | None:
    """Labels that differ only in one number, or in a year and a number within it, whatever letters they have.

    The minutes in 8:30 are no year.
    """
    found = list(map(_numbers, labels))
    letters = {"".join(filter(str.isalpha, label.casefold())) for label in labels}
    if len(letters) > 1 or set(map(len, found)) not in ({1}, {2}) or re.search(r"\b\d\d?:\d\d\b", labels[0]):
        return None
    values = np.array(found, dtype=float)
    if values.shape[1] == 1:
        return np.where([bool(re.search(r"(^|\s)[-−]\d", label)) for label in labels], -1, 1) * values[:, 0]
    for digits in (4, 2):
        if len(years := [j for j in (0, 1) if all(len(pair[j]) == digits for pair in found)]) == 1:
            year, within = values[:, years[0]], values[:, 1 - years[0]]
            return (year + 100 * (year < 69)) * (within.max() + 1) + within  # As strptime reads a two-digit year.
    return None


def _by_library(labels: list[str]) -> Floats | None:
    """With a day in front, pandas reads Jan-20 as a month of 2020."""
    days = as_days(parsed("1 " + pd.Series(labels, dtype=object)))
    return days if np.isfinite(days).all() and len(set(days)) == len({*map(str.casefold, labels)}) else None


def _checked_by_rows(labels: list[str], codes: Ints, reading: Floats | None) -> Floats | None:
    """The rows' order where they are plainly in time order and the reading says otherwise. None if neither is safe."""
    if reading is not None and (all(map(_YEAR.search, labels)) or abs(_trend(reading)) == 1):
        return reading
    steps = np.diff(codes)
    in_runs = bool(((steps == 0) | (steps == 1) | (codes[1:] == 0)).all())  # A panel starts again for each unit.
    last_numbers = np.array([float((_numbers(label) or ["0"])[-1]) for label in labels])
    trend = _trend(last_numbers if reading is None else reading)
    if in_runs and abs(trend) >= _CLEAR_TREND:
        alphabetical = len(labels) > 3 and labels == sorted(labels)
        return None if alphabetical else np.sign(trend) * np.arange(len(labels))
    return None if in_runs and len(codes) >= 2 * len(labels) else reading


def _trend(values: Floats) -> float:
    """From 1 if the values never fall to -1 if they never rise."""
    steps = np.sign(np.diff(values))
    return float(steps[steps != 0].mean()) if steps.any() else 1.0

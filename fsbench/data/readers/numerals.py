"""Numbers as people write them: either decimal mark, thousands separators, units, words for a missing value."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsbench.basics.arrays import Floats
from fsbench.basics.errors import InputError
from fsbench.data.readers.sheet import Sheet

# Missing values in a column of numbers. In a column of text, most of them could be levels.
_MISSING_WORDS = (
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "<na>",
    "nan",
    "null",
    "none",
    "missing",
    "\\n",
    "-",
    "--",
    "–",
    "—",
    ".",
)
_MISSING = {"", "?", *_MISSING_WORDS}
_MISSING_ARRAY = pa.array(_MISSING_WORDS)
_SPACERS = " \xa0\u2009\u202f'’"


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+|[1-9]\d?(?:[{thousands}]\d\d)+[{thousands}]\d{{3}}|\d+"
    digits = rf"(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(
        rf"(?P<sign>[-+−]?)(?P<before>[$€£¥₹]?) ?(?P<value>[-−]?(?:(?:{digits})(?:e[-+]?\d+)?|inf(?:inity)?))"
        r"(?P<after>\s?[%$€£¥₹]|\s[^\W\d][^\s\d]{0,7}|\s?°[CF]?|)",
        re.IGNORECASE,
    )


_STYLES = {
    mark: (_pattern(mark, thousands), str.maketrans({**dict.fromkeys(thousands + _SPACERS), mark: ".", "−": "-"}))
    for mark, thousands in (".,", ",.")
}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_number(cell: str, marks: Iterable[str] = ".,") -> bool:
    if "." in marks and cell.removeprefix("-").replace(".", "", 1).isdecimal():  # Most numbers, and quicker.
        return True
    return any(_STYLES[mark][0].fullmatch(cell) for mark in marks)


def style_of(cell: str, mark: str) -> tuple[str, str] | None:
    """What stands before and after the number in a cell, or None if it holds no number with this decimal mark."""
    match = _STYLES[mark][0].fullmatch(cell)
    return (match["before"], match["after"].strip()) if match else None


def read_numbers(
    sheet: Sheet,
    column: Callable[[int], pa.Array],
    parsed: Mapping[int, Floats],
    positions: Iterable[int],
    place: Callable[[int, int], str],
) -> dict[int, Floats]:
    """Those of the text columns that hold only numbers and missing values.

    `column` and `parsed` stand for the sheet's `column` and `numbers` on the rows wanted. `place` names a (position,
    row) for the user.

    A column such as 1,234 / 987 reads two ways. The decimal mark of the file's other columns decides, then the
    delimiter where custom ties it to a mark, and otherwise the column is refused.
    """
    readings: dict[int, dict[str, Floats]] = {}
    plain, delimiter = set(), sheet.delimiter
    for position in positions:
        if (values := parsed[position] if position in parsed else plain_numbers(column(position))) is not None:
            readings[position] = {".": values}
            plain.add(position)
        elif found := {
            mark: values for mark in _STYLES if (values := styled_numbers(column(position), mark)) is not None
        }:
            readings[position] = found
    if delimiter == ";" or any("," in found for found in readings.values()):
        for position in plain.difference(sheet.stored_numbers):
            if (values := styled_numbers(column(position), ",")) is not None:
                readings[position][","] = values

    certain = {position: next(iter(found)) for position, found in readings.items() if len(found) == 1}
    # Stored numbers say less of how the file's author writes than text does.
    proven = {mark for position, mark in certain.items() if position not in sheet.stored_numbers} or {
        "." for position in certain if (readings[position][certain[position]] % 1 > 0).any()
    }
    numbers = {}
    for position, found in readings.items():
        if len(found) == 1 or _same(found["."], found[","]):
            numbers[position] = next(iter(found.values()))
            continue
        differs = (found["."] != found[","]) & ~np.isnan(found["."])
        if len(proven) == 1:
            (mark,) = proven
        elif position in plain and (differs.sum() == np.isfinite(found["."]).sum() or not (proven or delimiter == ";")):
            mark = "."
        elif position not in plain and not proven and delimiter in (",", ";"):
            mark = "." if delimiter == "," else ","
        else:
            row = int(differs.argmax())
            raise InputError(
                f"{place(position, row)}: {column(position)[row].as_py()!r} could be {found['.'][row]:g} or "
                f"{found[','][row]:g}; save the file without thousands separators and with decimal points"
            )
        numbers[position] = found[mark]
    return numbers


def _same(first: Floats, second: Floats) -> bool:
    return np.array_equal(first, second, equal_nan=True)


def plain_numbers(cells: pa.Array) -> Floats | None:
    """The quick way, for numbers as programs write them. Arrow's parser rounds correctly."""
    first = cells[0].as_py()
    if first is not None and not is_missing(first) and ("," in first or not is_number(first, ".")):
        return None
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    with suppress(pa.ArrowInvalid):
        cells = pc.if_else(pc.is_in(pc.ascii_lower(cells), _MISSING_ARRAY), None, cells)
        return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return None


def styled_numbers(cells: pa.Array, mark: str) -> Floats | None:
    """The column read with this decimal mark, if every cell fits and all have the same unit."""
    if not all(cell is None or is_missing(cell) or is_number(cell, mark) for cell in cells[:5].to_pylist()):
        return None
    no_points = mark == "," and not pc.any(pc.match_substring(cells, ".")).as_py()
    if no_points and (values := plain_numbers(pc.replace_substring(cells, ",", "."))) is not None:
        return values
    pattern, to_plain = _STYLES[mark]
    encoded = cells.dictionary_encode()
    distinct, units = [], set()
    for cell in encoded.dictionary.to_pylist():
        if is_missing(cell):
            distinct.append(np.nan)
            continue
        match = pattern.fullmatch(cell)
        if match is None or (match["sign"] and match["value"][0] in "-−"):
            return None
        units.add((match["before"], match["after"].strip()))
        number = (match["sign"] + match["value"]).translate(to_plain)
        # A worksheet stores 12.3% as 0.123, which dividing by 100 can miss by a bit.
        distinct.append(float(Decimal(number).scaleb(-2) if match["after"].endswith("%") else number))
    if len(units) > 1:
        return None
    return np.array([*distinct, np.nan])[encoded.indices.fill_null(-1).to_numpy()]

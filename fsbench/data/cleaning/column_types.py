"""Decides what each column holds: numbers, dates or categories."""

import re
import shlex
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.basics.errors import InputError
from fsbench.basics.words import listing
from fsbench.data.frames import as_text
from fsbench.data.readers.dates import as_days, compact_dates, is_date, read_dates
from fsbench.data.readers.numerals import is_missing, is_number, read_numbers, style_of, styled_numbers
from fsbench.data.readers.sheet import Sheet, cited, listed
from fsbench.data.readers.times import read_times

# Missing values among text too. "None" and "-" are not: they are often a real answer.
_MISSING_IN_TEXT = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "\\N"}
# Beside one of these, NA is North America or Namibia.
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "OC", "US", "GB", "UK", "DE", "FR", "ZA", "BW"}
_FEW_LEVELS = 10
_DAY = np.timedelta64(1, "D")
_DURATION = re.compile(r"-?\d{1,5} days?,? \+?\d\d?:[0-5]\d:[0-5]\d(\.\d+)?")  # As pandas writes one.
_DATE_NAME = re.compile(r"(?i:(?<![a-z])(date|datum|fecha)(?![a-z]))|[a-z]Date(?![a-z])")
_WORD = re.compile(r"[^\W\d_]{2,}([ -][^\W\d_]+)*")
_QUALIFIED_NUMBER = re.compile(
    r"[<>~≤≥].*|[\d.,]+ ?[a-z+?*]+|[a-z.]+ [\d.,]+|\d{1,3} ?- ?\d{1,3}"
)  # <5, 12kg, ca. 30, 5-10


@dataclass(frozen=True)
class Style:
    """How a column of text writes its numbers or dates. A few new rows could not show that by themselves.

    Attributes
    ----------
    mark : "." or "," or None
        The decimal mark.
    unit : str
        What stands beside each number, such as kg, % or $.
    date : str or None
        One of its dates, if possible one in which only one number can be the day.
    """

    mark: str | None = None
    unit: str = ""
    date: str | None = None


class Columns:
    """Reads chosen rows of a sheet's columns. Numbers come as floats, dates as datetime64, categories as objects.

    Columns in `as_written` are spared every correction and every doubt: the user has vouched for them.
    Stray text among numbers is refused, unless it is `tolerated` for a column's name and its counts of distinct values
    and rows. `styles` are those of a table that was read before.

    Attributes
    ----------
    dates : list of int
        The columns read so far that hold dates.
    codes : list of int
        Those that hold codes such as ticket numbers, some with letters, that differ in most rows.
    styles : dict of int to Style
        Of those whose numbers or dates are not written plainly.
    """

    def __init__(
        self,
        sheet: Sheet,
        names: Mapping[int, str],
        as_written: Collection[int] = (),
        *,
        tolerated: Callable[[str, int, int], bool] = lambda name, distinct, rows: False,
        styles: Mapping[int, Style] | None = None,
    ) -> None:
        self.styles: dict[int, Style] = {}
        self._tolerated, self._earlier = tolerated, styles or {}
        self.rows = sheet.rows
        self.notes: list[str] = []
        self.dates: list[int] = []
        self.codes: list[int] = []
        self._sheet, self._names, self._as_written = sheet, names, as_written
        self._parsed = sheet.numbers
        self._chosen: pa.Array | None = None
        self._read_as_missing: list[str] = []
        self._strays: list[tuple[str, str, set[str]]] = []  # For each column: where the first is, that cell, and all.

    def choose_rows(self, chosen: Bools) -> None:
        self.rows = self._sheet.rows[chosen]
        self._chosen = None if chosen.all() else pa.array(chosen)
        self._parsed = {
            j: values if self._chosen is None else values[chosen] for j, values in self._sheet.numbers.items()
        }

    def missing(self, position: int) -> Bools:
        """Where the column has no value."""
        if position in self._parsed:
            return np.isnan(self._parsed[position])
        cells = self._cells(position)
        if cells.type != pa.string():
            return pd.isna(self._typed(position, cells))
        levels = set(cells.drop_null().unique().to_pylist())
        words = {level for level in levels if is_missing(level)}
        if len(levels - words) < 2 or not all(_is_bare_number(level) for level in levels - words):
            words = self._missing_words(position, levels)
        return pc.is_in(cells, pa.array([None, *words], pa.string())).to_numpy(zero_copy_only=False)

    def read(self, positions: Sequence[int]) -> dict[int, Array]:
        """The values of these columns. Those that hold dates are added to `dates`, and stay text unless vouched for."""
        values: dict[int, Array] = {}
        self._read_as_missing, self._strays = [], []
        column = lru_cache(1)(self._cells)  # Gathering a text column copies it, so its two readers here share one.

        def texts() -> Iterator[int]:
            for position in positions:
                if position in styled:
                    continue
                if position in self._parsed and position in self._sheet.stored_numbers:
                    values[position] = self._parsed[position]
                elif position in self._parsed or column(position).type == pa.string():
                    yield position
                else:
                    values[position] = self._typed(position, column(position))

        styled = self._as_earlier(positions)
        numbers_in_text = read_numbers(self._sheet, column, self._parsed, texts(), self._place) | styled
        self._learn_styles(numbers_in_text)
        values |= numbers_in_text
        values |= {position: self._text(position) for position in positions if position not in values}
        if self._strays:
            raise InputError(self._about_strays())
        for position, numbers in values.items():
            if numbers.dtype == float and position not in self._as_written and self._are_dates(position, numbers):
                self.dates.append(position)
        if self._read_as_missing:
            self.notes.append(
                f"read words such as NA as missing values in the text {cited('column', self._read_as_missing)}; "
                "keep= makes them a level"
            )
        return {position: values[position] for position in positions}

    def days(self, position: int) -> Floats:
        """A time for each row, or NaN: dates as days since 1970, numbers as they are, and periods as ranks.

        Raises InputError if the column holds none of those, or its order is ambiguous.
        """
        cells, numbers = self._cells(position), None
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        if cells.type == pa.string():
            numbers = read_numbers(self._sheet, lambda _: cells, {}, [position], self._place).get(position)
        elif (numbers := self._typed(position, cells)).dtype.kind == "M":
            return as_days(numbers)
        elif numbers.dtype == object:
            raise InputError(f"column {self._names[position]!r} holds neither dates nor numbers")
        written = cells.to_pylist() if cells.type == pa.string() else []
        times, note = read_times(written, lambda row: self._place(position, row), numbers)
        self.notes += [f"{note} in column {self._names[position]!r}"] * bool(note)
        return times

    def identities(self, position: int) -> Array:
        """The column as names that only need telling apart, so 007 is not 7 and A-12 may stand among numbers."""
        cells = self._cells(position).to_pylist()
        return np.array([unicodedata.normalize("NFC", as_text(cell)) for cell in cells], dtype=object)

    def labels(self, position: int) -> Array:
        """The column as categories, whatever its cells look like."""
        return self._typed(position, self._cells(position))

    def _as_earlier(self, positions: Sequence[int]) -> dict[int, Floats]:
        """The numbers, read with the earlier table's decimal marks; none if that fails for any column."""
        numbers = {}
        for position in positions:
            mark = self._earlier[position].mark if position in self._earlier else None
            if mark and position not in self._sheet.stored_numbers and self._cells(position).type == pa.string():
                if (values := styled_numbers(self._cells(position), mark)) is None:
                    return {}
                numbers[position] = values
        return numbers

    def _learn_styles(self, numbers: Mapping[int, Floats]) -> None:
        """Notes each column's decimal mark and unit. A unit must be the earlier table's, or be left off."""
        whole = []
        for position, values in numbers.items():
            if values is self._parsed.get(position) or np.isnan(values).all():
                whole.append(position)
                continue
            cells = self._cells(position)
            # A cell with a point or a comma shows the mark, by the value that it was given.
            row = int(np.argmax(~np.isnan(values) * (1 + _has_marks(cells))))
            cell, as_point = cells[row].as_py(), styled_numbers(cells[row : row + 1], ".")
            mark = "." if as_point is not None and as_point[0] == values[row] else ","
            self.styles[position] = Style(mark, unit := "".join(style_of(cell, mark) or ()))
            whole += [position] * (not re.search("[.,]", cell))
            if unit and (earlier := self._earlier.get(position, Style()).unit) and unit != earlier:
                raise InputError(
                    f"{self._place(position, row)}: {cell!r} is not in {earlier}, as the training rows are"
                )
        if any(style.mark == "," for style in self.styles.values()):  # Then 1.200 in a column of counts is 1200.
            for position in whole:
                if not (numbers[position] % 1 > 0).any():
                    self.styles[position] = Style(",", self.styles.get(position, Style()).unit)

    def _cells(self, position: int) -> pa.Array:
        cells = self._sheet.column(position)
        return cells if self._chosen is None else cells.filter(self._chosen)

    def _place(self, position: int, row: int) -> str:
        return f"column {self._names[position]!r}, row {self.rows[row]}"

    def _typed(self, position: int, cells: pa.Array) -> Array:
        kind = cells.type
        if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_null(kind):
            return cells.to_numpy(zero_copy_only=False).astype(float, copy=False)
        if pa.types.is_duration(kind):
            return cells.to_numpy(zero_copy_only=False) / _DAY
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            self.dates += [position] * (position not in self.dates)
            return cells.to_numpy(zero_copy_only=False).astype("datetime64[us]")
        if pa.types.is_nested(kind):
            name = self._names[position]
            raise InputError(f"column {name!r} holds lists or records, not single values; leave it out with drop=")
        if isinstance(kind, pa.BaseExtensionType):  # Such as UUIDs, which Arrow cannot count.
            cells = pa.array([None if cell is None else as_text(cell) for cell in cells.to_pylist()], pa.string())
        return _each_level(cells, lambda cell: _level(as_text(cell)))

    def _missing_words(self, position: int, levels: Collection[str]) -> set[str]:
        if position in self._as_written:
            return set()
        return _MISSING_IN_TEXT.intersection(levels) - ({"NA"} if _REGIONS.intersection(levels) else set())

    def _text(self, position: int) -> Array:
        cells = self._cells(position)
        distinct, times = cells.drop_null().value_counts().flatten()
        counts = Counter(dict(zip(distinct.to_pylist(), times.to_pylist(), strict=True)))
        if words := self._missing_words(position, counts):
            self._read_as_missing.append(self._names[position])
        for word in words:
            del counts[word]
        if counts and all(map(_DURATION.fullmatch, counts)):
            return pd.to_timedelta(_each_level(cells, lambda cell: cell if cell in counts else None)).to_numpy() / _DAY
        if 2 * sum(count for cell, count in counts.items() if is_date(cell)) > counts.total():
            self.dates.append(position)
            if position in self._as_written:
                return self._written_dates(position)
        elif position not in self._as_written:
            self._look_for_strays(position, cells, counts)
        spelling = {cell: _level(cell) for cell in counts}
        if position not in self._as_written:
            spelling = self._merge_spellings(position, spelling, counts)
        return _each_level(cells, spelling.get)

    def _are_dates(self, position: int, numbers: Floats) -> bool:
        """Numbers such as 20240131, or under a date's name a spreadsheet's count of days, from 1954 to 2064."""
        if (
            _DATE_NAME.search(self._names[position])
            and 20_000 < np.fmin.reduce(numbers) < np.fmax.reduce(numbers) < 60_000
        ):
            return True
        return compact_dates(numbers) is not None

    def _written_dates(self, position: int) -> Array:
        cells = [None if cell is None or is_missing(cell) else cell for cell in self._cells(position).to_pylist()]
        if position in self._earlier and (example := self._earlier[position].date):
            with suppress(InputError):  # Beside it, 01/02/2024 reads one way only.
                return read_dates([*cells, example], str)[:-1]
        dates = read_dates(cells, lambda row: self._place(position, row))
        self.styles[position] = Style(date=cells[np.nan_to_num(pd.DatetimeIndex(dates).day).argmax()])
        return dates

    def _look_for_strays(self, position: int, cells: pa.Array, counts: Counter[str]) -> None:
        """Numbers with a few other cells among them are a mistake, unless all are codes, or levels such as 1, 2, 3+."""
        filled = {cell: count for cell, count in counts.items() if not is_missing(cell)}
        styles: dict[tuple[str, tuple[str, str]], set[str]] = defaultdict(set)
        for cell in filled:
            for mark in ".,":
                if style := style_of(cell, mark):
                    styles[mark, style].add(cell)
        numbers = max(styles.values(), key=lambda members: sum(map(filled.__getitem__, members)), default=set())
        others = filled.keys() - numbers
        mostly = 2 * sum(filled[cell] for cell in numbers) >= sum(filled.values())
        if not (numbers and others and (mostly or len(numbers) > max(_FEW_LEVELS, len(others)))):
            return
        name = self._names[position]
        if self._tolerated(name, len(filled), len(cells)):
            return
        few = len(numbers) <= _FEW_LEVELS
        recurring = all(filled[cell] >= max(3, len(cells) / 50) for cell in others)
        worded = all(map(_WORD.fullmatch, others)) and 2 * len(numbers) <= len(cells)
        codes = _are_codes(numbers, others, filled)
        if codes and 2 * len(filled) > len(cells):
            self.codes.append(position)
            return
        if codes or (few and (recurring or worded)):
            advice = f"; if that marks a missing value, add {_missing_key(others)}" * (len(others) == 1)
            self.notes.append(
                f"column {name!r} is categorical, as it has {listed(sorted(others))} among its numbers" + advice
            )
            return
        row, cell = next((row, cell) for row, cell in enumerate(cells.to_pylist()) if cell in others)
        self._strays.append((self._place(position, row), cell, others))

    def _about_strays(self) -> str:
        (place, cell, _), *further = self._strays
        rest = listing((f"{cell!r} in {place}" for place, cell, _ in further), _FEW_LEVELS).replace(", row ", " row ")
        marks = {cell.casefold(): cell for _, _, cells in self._strays for cell in sorted(cells)}
        # A few words may be marks. Many different cells, such as <5 and 12kg, are measurements.
        key = _missing_key(marks.values()) if len(marks) <= _FEW_LEVELS else "missing=WORD"
        return (
            f"{place}: {cell!r} does not fit the numbers in that column{f', nor does {rest}' * bool(further)}; "
            f"if such text marks a missing value, add {key}; otherwise mend the cells, or name the column in drop= "
            "to leave it out or in keep= to read it as categories"
        )

    def _merge_spellings(self, position: int, spelling: dict[str, str], counts: Counter[str]) -> dict[str, str]:
        """Makes "Sick" and "sick." one level with "sick". Short codes such as AA and Aa stay apart unless rare."""
        usual: dict[str, str] = {}
        merged, changed = dict(spelling), {}
        for cell in sorted(counts, key=lambda cell: (-counts[cell], cell)):
            key = unicodedata.normalize("NFKC", cell).casefold().removesuffix(".")
            first = usual.setdefault(key, cell)
            if spelling[first] != spelling[cell] and (len(key) > 2 or key == "no" or 5 * counts[cell] < counts[first]):
                merged[cell] = changed[cell] = spelling[first]
        if changed:
            self.notes.append(
                f"read {listed(changed)} as {listed(changed.values())} in column {self._names[position]!r}; "
                "keep= holds them apart"
            )
        return merged


def is_usable(sheet: Sheet, names: Mapping[int, str], position: int) -> bool:
    """Whether a column reads as numbers or categories, without anyone vouching for it."""
    columns = Columns(sheet, names)
    try:
        columns.read([position])
    except InputError:
        return False
    return not columns.dates


def _missing_key(marks: Collection[str]) -> str:
    """As it is typed in a shell."""
    return "missing=" + shlex.quote(",".join(sorted(marks)))


def _has_marks(cells: pa.Array) -> Bools:
    return pc.match_substring_regex(cells, "[.,]").fill_null(False).to_numpy(zero_copy_only=False)


def _each_level(cells: pa.Array, convert: Callable[[Any], str | None]) -> Array:
    """The column as objects, with each distinct value converted once and None where one is missing."""
    encoded = cells.dictionary_encode()
    levels = [None if cell is None else convert(cell) for cell in encoded.dictionary.to_pylist()]
    return np.array([*levels, None], dtype=object)[encoded.indices.cast(pa.int64()).fill_null(-1).to_numpy()]


def _are_codes(numbers: set[str], others: set[str], counts: Mapping[str, int]) -> bool:
    """Whether the numbers are just those codes that have no letter, as 44399 is beside PC 17599."""
    codes = [
        cell for cell in others if re.search(r"\d", cell) and not (is_number(cell) or _QUALIFIED_NUMBER.fullmatch(cell))
    ]
    common = len(codes) >= max(3, len(others) / 2) and 20 * sum(counts[cell] for cell in codes) >= sum(counts.values())
    return common and all(map(str.isdecimal, numbers))


def _is_bare_number(cell: str) -> bool:
    return any(style_of(cell, mark) == ("", "") for mark in ".,")


def _level(text: str) -> str:
    """One spelling for what looks alike: accents composed, spaces single, and booleans in lower case."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text.lower() if text.lower() in ("true", "false") else text

"""Decides what each column holds: numbers, dates or categories."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa

from fsbench.arrays import Array, Bools, Floats
from fsbench.data.cleaning.screening import is_named_identifier
from fsbench.data.frames import as_text
from fsbench.data.readers.dates import as_days, compact_dates, is_date, read_dates
from fsbench.data.readers.numerals import is_gap, read_numbers, style_of
from fsbench.data.readers.sheet import Sheet, cited, listed
from fsbench.errors import InputError

# Gaps among text too. "None" and "-" are not: they are often a real answer.
_TEXT_GAPS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "\\N"}
# Beside one of these, NA is North America or Namibia.
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "OC", "US", "GB", "UK", "DE", "FR", "ZA", "BW"}
_FEW_LEVELS = 10


class Columns:
    """Reads chosen rows of a sheet's columns. Numbers come as floats, dates as datetime64, categories as objects.

    Columns in `as_written` are spared every correction and every doubt: the user has vouched for them.
    """

    def __init__(self, sheet: Sheet, names: Mapping[int, str], as_written: Collection[int] = ()) -> None:
        self.rows = sheet.rows
        self.notes: list[str] = []
        self.dates: list[int] = []
        self._sheet, self._names, self._as_written = sheet, names, as_written
        self._chosen: pa.Array | None = None
        self._read_as_gap: list[str] = []

    def choose_rows(self, chosen: Bools) -> None:
        self.rows = self._sheet.rows[chosen]
        self._chosen = None if chosen.all() else pa.array(chosen)

    def gaps(self, position: int) -> Bools:
        cells = self._cells(position)
        if cells.type != pa.string():
            return pd.isna(self._typed(position, cells))
        levels = set(cells.drop_null().unique().to_pylist())
        words = {level for level in levels if is_gap(level)}
        if len(levels - words) < 2 or not all(_is_bare_number(level) for level in levels - words):
            words = self._gap_words(position, levels)
        return np.array([cell is None or cell in words for cell in cells.to_pylist()], dtype=bool)

    def read(self, positions: Sequence[int]) -> dict[int, Array]:
        values: dict[int, Array] = {}
        column = lru_cache(1)(self._cells)  # Gathering a text column copies it, so its two readers here share one.

        def texts() -> Iterator[int]:
            for position in positions:
                if column(position).type == pa.string():
                    yield position
                else:
                    values[position] = self._typed(position, column(position))

        values |= read_numbers(column, texts(), self._sheet.delimiter, self._place)
        values |= {position: self._text(position) for position in positions if position not in values}
        for position, numbers in values.items():
            if numbers.dtype == float and position not in self._as_written and compact_dates(numbers) is not None:
                self.dates.append(position)
        if self._read_as_gap:
            self.notes.append(
                f"read words such as NA as gaps in the text {cited('column', self._read_as_gap)}; "
                "keep= makes them a level"
            )
        return {position: values[position] for position in positions}

    def days(self, position: int) -> Floats:
        """A column of dates as days since 1970, with the time of day, and NaN where missing. Numbers stay as they are.

        For putting rows in time order. Raises InputError if the column holds neither, or its order is ambiguous.
        """
        cells = self._cells(position)
        if pa.types.is_dictionary(cells.type):
            cells = cells.dictionary_decode()
        if cells.type != pa.string():
            values = self._typed(position, cells)
        else:
            numbers = read_numbers(lambda _: cells, [position], self._sheet.delimiter, self._place)
            values = numbers[position] if numbers else self._written_dates(position, order_only=True)
        if values.dtype == object:
            raise InputError(f"column {self._names[position]!r} holds neither dates nor numbers")
        if values.dtype == float and (dates := compact_dates(values)) is not None:
            values = dates
        return values if values.dtype == float else as_days(values)

    def identities(self, position: int) -> Array:
        """The column as names that only need telling apart, so 007 is not 7 and A-12 may stand among numbers."""
        cells = self._cells(position).to_pylist()
        return np.array([unicodedata.normalize("NFC", as_text(cell)) for cell in cells], dtype=object)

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
            return cells.to_numpy(zero_copy_only=False) / np.timedelta64(1, "D")
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            self.dates += [position] * (position not in self.dates)
            return cells.to_numpy(zero_copy_only=False).astype("datetime64[us]")
        if pa.types.is_nested(kind):
            name = self._names[position]
            raise InputError(f"column {name!r} holds lists or records, not single values; leave it out with drop=")
        text = cache(lambda cell: None if cell is None else _level(as_text(cell)))
        return np.array([text(cell) for cell in cells.to_pylist()], dtype=object)

    def _gap_words(self, position: int, levels: Collection[str]) -> set[str]:
        if position in self._as_written:
            return set()
        return _TEXT_GAPS.intersection(levels) - ({"NA"} if _REGIONS.intersection(levels) else set())

    def _text(self, position: int) -> Array:
        cells = self._cells(position).to_pylist()
        counts = Counter(cells)
        del counts[None]
        if gap_words := self._gap_words(position, counts):
            self._read_as_gap.append(self._names[position])
        for word in gap_words:
            del counts[word]
        if 2 * sum(count for cell, count in counts.items() if is_date(cell)) > counts.total():
            self.dates.append(position)
            if position in self._as_written:
                return self._written_dates(position)
        elif position not in self._as_written:
            self._refuse_broken_numbers(position, cells, counts)
        spelling = {cell: _level(cell) for cell in counts}
        if position not in self._as_written:
            spelling = self._merge_spellings(position, spelling, counts)
        return np.array([spelling.get(cell) for cell in cells], dtype=object)

    def _written_dates(self, position: int, *, order_only: bool = False) -> Array:
        cells = [None if cell is None or is_gap(cell) else cell for cell in self._cells(position).to_pylist()]
        return read_dates(cells, lambda row: self._place(position, row), order_only=order_only)

    def _refuse_broken_numbers(self, position: int, cells: list[str | None], counts: Counter[str]) -> None:
        """Numbers with a few other cells among them are a mistake, unless all are levels such as 1, 2, 3+."""
        filled = {cell: count for cell, count in counts.items() if not is_gap(cell)}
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
        if is_named_identifier(name, len(filled), len(cells)):
            return
        if len(numbers) <= _FEW_LEVELS and all(filled[cell] >= max(3, len(cells) / 50) for cell in others):
            self.notes.append(f"column {name!r} is categorical, as it has {listed(sorted(others))} among its numbers")
            return
        row = next(row for row, cell in enumerate(cells) if cell in others)
        raise InputError(
            f"{self._place(position, row)}: {cells[row]!r} does not fit the numbers in that column; mend or empty "
            "the cell, or name the column in drop= to leave it out or in keep= to read it as categories"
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


def _is_bare_number(cell: str) -> bool:
    return any(style_of(cell, mark) == ("", "") for mark in ".,")


def _level(text: str) -> str:
    """One spelling for what looks alike: accents composed, spaces single, and booleans in lower case."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return text.lower() if text.lower() in ("true", "false") else text

"""Reads text whose cells are divided by commas, semicolons, tabs, bars or spaces."""

import csv
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice

import clevercsv

from fsbench.basics.errors import InputError
from fsbench.data.readers.locate_table import Row, find_table
from fsbench.data.readers.regular_rows import read_regular_rows
from fsbench.data.readers.sheet import Sheet
from fsbench.data.readers.table_file import TableFile, lines_of

_SAMPLE_LINES = 50
_SAMPLE_CHARACTERS = 5_000
_LONG_LINE = 2_000
_LONG_SAMPLE_CHARACTERS = 300_000
# Where several divide the lines evenly, a comma may be a decimal mark and a space part of a text.
_WEIGHTS = {",": 1.0, ";": 1.5, "\t": 1.5, "|": 1.5, " ": 0.1}


def read_delimited(file: TableFile) -> list[Sheet]:
    delimiters = [mark for mark in _WEIGHTS if mark != " " or file.ending not in (".csv", ".tsv")]
    height = file.height
    if height * max(map(len, file.first_lines), default=0) > 10**7:  # Large enough to measure before it is loaded.
        file.check_shape(height - 1, _most_even(file.first_lines[:_SAMPLE_LINES], delimiters)[2])
    text = file.utf8()
    delimiter, quote = _dialect(lines_of(text), delimiters)
    sheet = find_table(
        _rows(lines_of(text), delimiter, quote),
        height=height,
        expect_header=file.ending != ".data",
        read_regular=partial(read_regular_rows, text, height, delimiter, quote),
    )
    return [replace(sheet, delimiter=delimiter)]


def _dialect(lines: Iterable[str], delimiters: list[str]) -> tuple[str, str]:
    """The delimiter and the quotation mark."""
    head = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    if not head:
        raise InputError("it is empty")
    sample = _first(head, _SAMPLE_CHARACTERS)
    if max(map(len, sample)) > _LONG_LINE:  # CleverCSV's time grows with the square of a cell's length.
        delimiter, quote, _ = _most_even(head, delimiters)
    else:
        found = clevercsv.Detector().detect("".join(sample), delimiters=delimiters)
        delimiter, quote = (found.delimiter or "", found.quotechar or "") if found else ("", "")
    if not delimiter:
        raise InputError("no one separator divides its rows into columns; use commas, semicolons or tabs")
    return delimiter, quote or '"'


def _first(lines: list[str], characters: int) -> list[str]:
    return lines[: 3 + bisect(list(accumulate(map(len, lines))), characters)]


def _most_even(lines: list[str], delimiters: list[str]) -> tuple[str, str, int]:
    """The delimiter and quotation mark that give the most lines one number of cells, and that number."""
    lines = _first(lines, _LONG_SAMPLE_CHARACTERS)
    best, best_score = ("", "", 1), (0, 0.0)
    for delimiter in delimiters:
        for quote in "\"'":
            widths = Counter(_width(line, delimiter, quote) for line in lines if delimiter in line)
            for width, count in widths.items():
                quoted = sum(line.count(delimiter + quote) for line in lines) > len(lines) / 2
                score = (count, width * _WEIGHTS[delimiter] + quoted / 100)
                if width > 1 and score > best_score:
                    best, best_score = (delimiter, quote, width), score
    return best


def _width(line: str, delimiter: str, quote: str) -> int:
    """Counts the cells without making them."""
    outside = "x".join(line.split(quote)[::2]) if delimiter + quote in line or line.startswith(quote) else line
    return len(outside.split()) if delimiter == " " else outside.count(delimiter) + 1


def _rows(lines: Iterable[str], delimiter: str, quote: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    number = 1
    unclosed = "row {} opens a quotation mark that its line does not close"
    try:
        for cells in reader:
            if reader.line_num > number and any(_swallowed_rows(cell, delimiter, len(cells)) for cell in cells):
                raise InputError(unclosed.format(number))
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{unclosed.format(number)}, or has a very long cell ({error})") from error


def _swallowed_rows(cell: str, delimiter: str, width: int) -> bool:
    """Whether the lines inside a cell are whole rows of the table, not the lines of a remark."""
    counts = [line.count(delimiter) for line in cell.splitlines()[1:] if line]
    return bool(counts) and min(counts) == max(counts) >= max(width - 1, 1)

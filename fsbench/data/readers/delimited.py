"""Reads text whose cells are divided by commas, semicolons, tabs, bars or spaces."""

import csv
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

import clevercsv

from fsbench.basics.errors import InputError
from fsbench.data.readers.locate_table import Row, find_table
from fsbench.data.readers.regular_rows import read_regular_rows
from fsbench.data.readers.sheet import Sheet
from fsbench.data.readers.table_file import TableFile

_SAMPLE_CHARACTERS = 5_000


def read_delimited(file: TableFile) -> list[Sheet]:
    delimiter, quote = _dialect(file.first_lines, ",;\t|" if file.ending in (".csv", ".tsv") else ",;\t| ")
    sheet = find_table(
        _rows(file.lines(), delimiter, quote),
        height=file.height,
        expect_header=file.ending != ".data",
        check_shape=file.check_shape,
        read_regular=partial(read_regular_rows, file.utf8, file.height, delimiter, quote),
    )
    return [replace(sheet, delimiter=delimiter)]


def _dialect(lines: list[str], delimiters: str) -> tuple[str, str]:
    """The delimiter and the quotation mark."""
    if not lines:
        raise InputError("it is empty")
    sample = map(_shortened, lines[: 3 + bisect(list(accumulate(map(len, lines))), _SAMPLE_CHARACTERS)])
    found = clevercsv.Detector().detect("".join(sample), delimiters=list(delimiters))
    if not (found and found.delimiter):
        raise InputError("no one separator divides its rows into columns; use commas, semicolons or tabs")
    return found.delimiter, found.quotechar or '"'


def _shortened(line: str) -> str:
    """CleverCSV's time grows with the square of a line's length."""
    if len(line) <= _SAMPLE_CHARACTERS:
        return line
    start = line[:_SAMPLE_CHARACTERS]
    return start + '"' * (start.count('"') % 2) + "\n"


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

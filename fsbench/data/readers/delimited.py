"""Reads text whose cells are divided by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

import clevercsv

from fsbench.basics.errors import InputError
from fsbench.data.readers.heading import Row
from fsbench.data.readers.locate_table import find_table
from fsbench.data.readers.regular_rows import read_regular_rows
from fsbench.data.readers.sheet import Sheet
from fsbench.data.readers.table_file import TableFile

_SAMPLE_CHARACTERS = 5_000
_QUOTED_LINE = re.compile(r'"((?:[^"\n]++|"")*+)"\s*')
_QUOTED_CELL_WITHIN = re.compile(r'[,;\t|]""[^"]+""|""[^"]+""[,;\t|]""')


def read_delimited(file: TableFile) -> list[Sheet]:
    if _has_lines_quoted_whole(file.first_lines):
        file.replace_lines(map(_unquoted, file.lines()))
        file.notes.append("its lines are quoted whole, so they were read without those quotation marks")
    if [line.strip().strip('"') for line in file.first_lines[:1]] == [file.target]:
        delimiter, quote = "\t", '"'  # New rows for a model that needs one column.
    else:
        delimiter, quote = _dialect(file.first_lines, ",;\t|" if file.ending in (".csv", ".tsv") else ",;\t| ")
    sheet = find_table(
        file,
        _rows(file.lines(), delimiter, quote),
        height=file.height,
        read_regular=partial(read_regular_rows, file.utf8, file.height, delimiter, quote),
    )
    return [replace(sheet, delimiter=delimiter)]


def _has_lines_quoted_whole(lines: list[str]) -> bool:
    """A spreadsheet that took each line for one cell saves them so: all, or those that had quotation marks."""
    quoted = [line for line in lines if _QUOTED_LINE.fullmatch(line)]
    return 2 * len(quoted) > len(lines) or any(map(_QUOTED_CELL_WITHIN.search, quoted))


def _unquoted(line: str) -> str:
    return quoted[1].replace('""', '"') + "\n" if (quoted := _QUOTED_LINE.fullmatch(line)) else line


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

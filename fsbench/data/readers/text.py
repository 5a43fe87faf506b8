"""Readers for the formats that are text: delimited tables and ARFF."""

import csv
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path
from typing import TextIO

import arff
import chardet
import clevercsv
import numpy as np
import pyarrow as pa

from fsbench.data.readers.locate_table import Row, find_table
from fsbench.data.readers.sheet import Sheet, TextColumns, check_bytes, check_cells
from fsbench.errors import InputError

# Among all the encodings there are, a few accents in a small file fit many.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SAMPLE_CHARACTERS = 5_000
_ARFF_PLAIN_TYPE = re.compile(
    r"""^\s*(@attribute)\s+('.*?'|".*?"|\S+)\s+(numeric|real|integer|date|string)\b.*""", re.IGNORECASE
)


def read_delimited(path: Path) -> list[Sheet]:
    suffix = path.suffix.lower()
    file, height = _open(path)
    with file:
        head = list(islice(filter(str.strip, _lines(file)), 50))
        sample = "".join(head[: 3 + bisect(list(accumulate(map(len, head))), _SAMPLE_CHARACTERS)])
        delimiters = [",", ";", "\t", "|"] + [" "] * (suffix not in (".csv", ".tsv"))
        if not sample:
            raise InputError("it is empty")
        dialect = clevercsv.Detector().detect(sample, delimiters=delimiters)
        if not (dialect and dialect.delimiter):
            raise InputError("no one separator divides its rows into columns; use commas, semicolons or tabs")
        delimiter, quote = dialect.delimiter, dialect.quotechar
        file.seek(0)
        sheet = find_table(_rows(file, delimiter, quote or '"'), height=height, expect_header=suffix != ".data")
    return [replace(sheet, delimiter=delimiter)]


def read_arff(path: Path) -> list[Sheet]:
    file, height = _open(path)
    rows = 0
    # Numbers and dates are asked for as text, so that they are read and checked as in every other format.
    lines = (_ARFF_PLAIN_TYPE.sub(r"\1 \2 string", line) for line in file)
    with file:
        try:
            content = arff.load(lines, return_type=arff.DENSE_GEN)
            names = [name for name, _ in content["attributes"]]
            check_cells(height - len(names), len(names))
            columns = TextColumns(len(names))
            rows = 1
            for cells in content["data"]:
                columns.add(cells)
                rows += 1
        except arff.ArffException as error:
            where = f"data row {rows}" if rows else "its header"
            reason = str(error).replace(", at line -1", "").replace(" in line -1", "")
            raise InputError(f"{where} is not valid ARFF: {' '.join(reason.split())[:200]}") from error
    nominal = [isinstance(kind, list) for _, kind in content["attributes"]]

    def column(position: int) -> pa.Array:
        return columns(position).dictionary_encode() if nominal[position] else columns(position)

    return [Sheet(names=names, width=len(names), column=column, rows=np.arange(1, rows))]


def _open(path: Path) -> tuple[TextIO, int]:
    """The file as text, and about how many lines it has."""
    check_bytes(path.stat().st_size, "a text file")
    raw = path.read_bytes()
    encoding = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)["encoding"]
    if encoding is None:
        raise InputError("it is not text; give it the ending of its real format, or save it as CSV in UTF-8")
    return path.open(encoding=encoding), raw.count(b"\n") or raw.count(b"\r")


def _lines(file: TextIO) -> Iterator[str]:
    return (line.replace("\0", "") for line in file)  # Fixed-width exports pad their text with NUL.


def _rows(file: TextIO, delimiter: str, quote: str) -> Iterator[Row]:
    reader = csv.reader(_lines(file), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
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

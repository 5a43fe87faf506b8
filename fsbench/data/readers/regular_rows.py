"""Lets Arrow divide the rows of a delimited file, many times faster than Python, where they need no decision.

Anything irregular is declined, never mended: a ragged or blank row, a footer, the header again, a line break in a cell,
a space before a quotation mark. Such a file is read row by row. Either way the same code decides what the cells mean.
"""

import csv
import re
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from fsbench.basics.arrays import Floats
from fsbench.data.readers.heading import Row
from fsbench.data.readers.locate_table import may_be_footer
from fsbench.data.readers.sheet import Sheet, trimmed

_LINE_END = re.compile(rb"\r\n?|\n")
_PLAIN_NUMBER = re.compile(r"-?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_MISSING = ["", "?", "NA", "N/A", "#N/A", "NaN", "nan", "NULL"]  # Any other word sends a column the way of text.
_TYPE_SAMPLE_CELLS = 20_000
_BLOCK_BYTES = 1 << 20
_BLOCK_ROWS = 500  # Each block costs time for every column, which tells in a wide table.


def read_regular_rows(
    text: bytes, height: int, delimiter: str, quote: str, head: list[Row], heading: list[list[str]]
) -> Sheet | None:
    """The rows of `text`, which has `height` lines, from the first of `head` on. None if they are not all regular."""
    first, width = head[0][0], len(head[0][1])
    start = next(islice(_LINE_END.finditer(text), first - 2, None)).end() if first > 1 else 0
    end = len(text)
    while text[end - 1] in b"\r\n":
        end -= 1
    rows = np.arange(first, height + 1 - max(len(_LINE_END.findall(text, end)) - 1, 0))
    quoted = text.find(quote.encode(), start) >= 0
    if delimiter == " " or not len(rows) or (quoted and text.find(f" {quote}".encode(), start) >= 0):
        return None
    last = text[max(text.rfind(b"\n", 0, end), text.rfind(b"\r", max(end - (1 << 20), 0), end)) + 1 : end]
    if may_be_footer(next(csv.reader([last.decode()], delimiter=delimiter, quotechar=quote, skipinitialspace=True))):
        return None
    names = list(map(str, range(width)))

    @cache
    def parse(numeric: frozenset[int]) -> pa.Table | None:
        types = {name: pa.float64() if j in numeric else pa.string() for j, name in enumerate(names)}
        block = min(max(_BLOCK_BYTES, _BLOCK_ROWS * (end - start) // len(rows)), 1 << 28)
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(pa.py_buffer(text)[start:end]),
                arrow_csv.ReadOptions(column_names=names, block_size=block, use_threads=end - start > block),
                arrow_csv.ParseOptions(delimiter=delimiter, quote_char=quote, ignore_empty_lines=False),
                arrow_csv.ConvertOptions(column_types=types, null_values=_MISSING),
            )
        except pa.ArrowInvalid:
            return None

    # Between semicolons 1.234 may be a thousand, so there the text is always needed.
    numeric = frozenset() if delimiter == ";" else _plain_columns(head)
    if (table := parse(numeric)) is None:
        numeric = frozenset()
        table = parse(numeric)
    if table is None or len(table) != len(rows):
        return None
    numbers = {j: table.column(j).to_numpy() for j in numeric}
    texts = {j: table.column(j) for j in range(width) if j not in numeric}
    parse.cache_clear()

    def column(position: int) -> pa.Array:
        """The text of a column of numbers is seldom wanted, and is read when it is."""
        if position not in texts and (again := parse(frozenset())) is not None:
            return trimmed(again.column(position).combine_chunks())
        return trimmed(texts[position].combine_chunks())

    too_long = any(pc.max(pc.binary_length(cells)).as_py() > csv.field_size_limit() for cells in texts.values())
    repeats = not numbers and any(
        all(pc.any(pc.equal(pc.utf8_ltrim(texts[j], " "), cell)).as_py() for j, cell in enumerate(cells[:width]))
        for cells in heading
    )
    if too_long or repeats or _has_blank_row(len(rows), numbers, texts):
        return None
    return Sheet(names=None, width=width, column=column, rows=rows, numbers=numbers)


def _plain_columns(head: list[Row]) -> frozenset[int]:
    """The columns that start with plain numbers. Arrow refuses one that does not go on so."""
    width = len(head[0][1])
    sample = [cells for _, cells in head[: max(2, _TYPE_SAMPLE_CELLS // width)] if len(cells) == width]
    return frozenset(
        position
        for position, cells in enumerate(zip(*sample, strict=True))
        if (written := set(cells).difference(_MISSING)) and all(map(_PLAIN_NUMBER.fullmatch, written))
    )


def _has_blank_row(height: int, numbers: dict[int, Floats], texts: dict[int, pa.ChunkedArray]) -> bool:
    blank = np.ones(height, dtype=bool)
    for values in numbers.values():
        if not (blank := blank & np.isnan(values)).any():
            return False
    for cells in texts.values():
        if not (blank := blank & trimmed(pc.utf8_trim_whitespace(cells)).is_null().to_numpy()).any():
            return False
    return True

"""Reads Excel workbooks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from typing import IO, Any
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from fsbench.basics.errors import InputError
from fsbench.data.frames import as_text
from fsbench.data.readers.heading import Row
from fsbench.data.readers.limits import check_bytes, check_cells, check_expansion
from fsbench.data.readers.locate_table import find_table
from fsbench.data.readers.sheet import Sheet
from fsbench.data.readers.table_file import TableFile

_FILLED_CELL = re.compile(rb' r=["\']([A-Z]+)(\d+)[^>/]*>\s*<(?!/)')
_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<(?:\w+:)?v>(\d+)')
_MAX_EMPTY_CELLS = 5_000_000

Corner = tuple[int, int]


def read_workbook(file: TableFile) -> list[Sheet]:
    """Every visible sheet that holds a table."""
    sheets, refusals = [], []
    with file.seekable() as stream:
        _check_size(file, stream)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
    with book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            page = book.get_sheet_by_name(about.name, load_merged_cells=True)
            values = page.to_python(skip_empty_area=False, preserve_errors=True)
            _spread_merged(values, page.merged_cell_ranges)
            try:
                sheet = find_table(file, _as_text(values), height=len(values))
            except InputError as refusal:
                refusals.append(f"sheet {about.name!r}: {refusal}")
                continue
            body = [values[number - 1] for number in sheet.rows]
            stored = {j for j in range(sheet.width) if any(_is_fraction(row[j]) for row in body)}
            sheets.append(replace(sheet, title=about.name, stored_numbers=stored))
    if not sheets:
        raise InputError("; ".join(refusals[:3]) or "it has no visible sheet")
    return sheets


def _as_text(values: list[list[Any]]) -> Iterator[Row]:
    for number, row in enumerate(values, 1):
        if row.count("") < len(row):
            yield number, [cell if type(cell) is str else _text(cell) for cell in row]


def _text(cell: object) -> str:
    if type(cell) is float and not cell.is_integer():  # Most cells, and quicker.
        return repr(cell)
    if isinstance(cell, CellError):
        return cell.value
    return as_text(cell / timedelta(days=1) if isinstance(cell, timedelta) else cell)


def _is_fraction(cell: object) -> bool:
    return isinstance(cell, timedelta) or (isinstance(cell, float) and not cell.is_integer())


def _spread_merged(values: list[list[Any]], ranges: list[tuple[Corner, Corner]]) -> None:
    """Give each merged cell the value that it shows. A title or a remark across a whole row stays one cell."""
    for (top, left), (bottom, right) in sorted(ranges):
        if top >= len(values) or left >= len(row := values[top]) or row[left] == "":
            continue
        if right > left and row.count("") == len(row) - 1:
            continue
        right = min(right, len(row) - 1)
        for covered in values[top : bottom + 1]:
            covered[left : right + 1] = [row[left]] * (right + 1 - left)


def _check_size(file: TableFile, stream: IO[bytes]) -> None:
    """A sheet is loaded as a full grid with its own copy of each text, however little of that the file holds."""
    with ZipFile(stream) as archive:
        text = sum(part.file_size for part in archive.infolist())
        check_bytes(text, "an unpacked workbook")
        check_expansion(file.size, "unpacked, it", text=text)
        shared = b"".join(archive.read(name) for name in archive.namelist() if name.lower().endswith("strings.xml"))
        lengths = [len(item) for item in re.split(rb"<(?:\w+:)?si\b", shared)[1:]]
        has_long_text = max(lengths, default=0) > 200
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name, re.IGNORECASE):
                continue
            rows, letters, filled = 0, b"", 0
            for chunk in _whole_rows(archive, name):
                if cells := _FILLED_CELL.findall(chunk):
                    columns, numbers = {cell[0] for cell in cells}, {cell[1] for cell in cells}
                    rows = max(rows, *map(int, numbers))
                    letters = max(letters, *columns, key=_column_number)
                    filled += len(cells)
                    check_cells(rows, _column_number(letters))
                if has_long_text:
                    text += sum(lengths[int(item)] for item in _SHARED_TEXT.findall(chunk))
                    check_bytes(text, "an unpacked workbook")
                    check_expansion(file.size, "its text", text=text)
            if rows * _column_number(letters) > _MAX_EMPTY_CELLS + 10 * filled:
                raise InputError(
                    f"a sheet reaches to column {letters.decode()} and row {rows:,}, but only {filled:,} of its cells "
                    "hold a value; clear the stray cells far from the table"
                )


def _whole_rows(archive: ZipFile, name: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that cut no cell in two."""
    rest = b""
    with archive.open(name) as part:
        while chunk := part.read(1 << 20):
            whole, end, rest = (rest + chunk).rpartition(b"row>")
            yield whole + end
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))

"""Finds the table among the rows of a text file or worksheet: titles above it, its header, remarks below it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.data.readers.heading import Row, column_names, extent, find_heading, usual_length
from fsbench.data.readers.numerals import is_number
from fsbench.data.readers.sheet import Sheet, TextColumns, cited
from fsbench.data.readers.table_file import TableFile

_SAMPLE_ROWS = 100
_SAMPLE_CELLS = 1_000_000
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def find_table(
    file: TableFile,
    rows: Iterable[Row],
    *,
    height: int,
    read_regular: Callable[[list[Row], list[list[str]]], Sheet | None] | None = None,
) -> Sheet:
    """The table in about `height` rows.

    `read_regular` is given the first data rows and the header's rows. It may return all the data at once, if nothing
    is left to decide row by row.
    """
    filled = (row for row in rows if any(map(str.strip, row[1])))
    head = _head(filled)
    if not head:
        raise InputError("it is empty")
    file.check_shape(1, len(head[0][1]))
    expect_header = file.ending != ".data"  # Decides only where the first row could be either.
    span = find_heading(head, expect_header=expect_header, header_rows=file.header_rows)
    titles, top, body = head[: span.start], head[span.start : span.stop], head[span.stop :]
    notes = [f"skipped {cited('row', [number for number, _ in titles])} above the table"] if titles else []
    if not body:
        raise InputError("it has no rows below its header")
    usual = usual_length(cells for _, cells in body)
    heading = _aligned([cells for _, cells in top], [cells for _, cells in body])
    names = column_names(heading, file.target) if heading else None
    if len(top) > 1:
        source = f"row {top[heading.index(names)][0]}" if names in heading else "them together"
        notes.append(
            f"read {cited('row', [number for number, _ in top])} as the header, with names from {source}; "
            "header_rows= changes that"
        )
    if names is None:
        needed = max(extent(cells) for _, cells in body if len(cells) == usual)
        width = usual
        if expect_header and file.header_rows is None:
            notes.append(f"row {body[0][0]} holds data, not names, so the columns are called x0, x1, ...")
    else:
        needed, width = extent(names), len(names)
    file.check_shape(height - span.stop, width)

    repeats = [cells for _, cells in top if not all(map(is_number, filter(None, cells)))]  # Numbers may be data.
    if read_regular and len(body[0][1]) == width and (sheet := read_regular(body, repeats)):
        return replace(sheet, names=names, heading=heading, notes=notes)

    columns, numbers, repeated = TextColumns(width), [], []
    for number, cells in _without_footer(chain(body, filled), width, notes):
        if cells in repeats:
            repeated.append(number)
            continue
        if len(cells) != width:
            if len(cells) < needed or extent(cells) > (needed if len(cells) != usual else width):
                raise InputError(
                    f"row {number} has {len(cells)} cells where the {'header has' if names else 'others have'} "
                    f"{needed}; look there for a missing, extra or unquoted separator"
                )
            cells = (cells + [""] * width)[:width]
        columns.add(cells)
        numbers.append(number)
    if repeated:
        notes.append(f"skipped {cited('row', repeated)}: the header again")
    return Sheet(
        names=names, width=width, column=columns, rows=np.array(numbers, np.intp), heading=heading, notes=notes
    )


def may_be_footer(cells: list[str]) -> bool:
    return _is_remark(cells, len(cells)) or _is_summary(cells)


def _is_remark(cells: list[str], width: int) -> bool:
    return width > 2 and len(cells) - cells.count("") == 1


def _is_summary(cells: list[str]) -> bool:
    return bool(_SUMMARY.fullmatch(cells[0].strip()))


def _head(rows: Iterator[Row]) -> list[Row]:
    head, cells = [], 0
    for row in rows:
        head.append(row)
        cells += len(row[1])
        if len(head) == _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(head) >= 10):
            break
    return head


def _aligned(heading: list[list[str]], body: list[list[str]]) -> list[list[str]]:
    """The header's rows, trimmed and of one length."""
    width = max(map(len, heading), default=0)
    heading = [[cell.strip() for cell in cells] + [""] * (width - len(cells)) for cells in heading]
    return [["", *cells] for cells in heading] if heading and _lacks_name_for_row_names(heading[0], body) else heading


def _lacks_name_for_row_names(names: list[str], body: list[list[str]]) -> bool:
    """R's write.table puts a name in front of each row and none in front of the header."""
    longer = all(len(cells) == len(names) + 1 for cells in body) and any(cells[-1].strip() for cells in body)
    return longer and len({cells[0] for cells in body}) == len(body) and not re.fullmatch(r"-?\d+[.,]\d+", body[0][0])


def _without_footer(rows: Iterable[Row], width: int, notes: list[str]) -> Iterator[Row]:
    """Holds back totals and one-cell remarks, which are rows of the table only if more of it follows."""
    held: list[Row] = []
    totals_are_data = False
    for row in rows:
        cells = row[1]
        if _is_remark(cells, width) or (not totals_are_data and _is_summary(cells)):
            held.append(row)
            continue
        totals_are_data = totals_are_data or any(_is_summary(earlier) for _, earlier in held)
        yield from held
        held.clear()
        yield row
    if len(held) > len({cells[0] for _, cells in held}) and any(cells[0] for _, cells in held):
        yield from held  # A first cell that repeats is a level, such as the class "average".
    elif held:
        notes.append(f"skipped {cited('row', [number for number, _ in held])} below the table")

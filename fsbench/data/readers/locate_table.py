"""Finds the table among the rows of a text file or worksheet: titles above it, its header, remarks below it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from statistics import median

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.data.readers.limits import check_cells
from fsbench.data.readers.numerals import is_missing, is_number
from fsbench.data.readers.numeric_header import names_columns
from fsbench.data.readers.sheet import Sheet, TextColumns, cited

Row = tuple[int, list[str]]  # The number by which the user finds it, and its cells.

_SAMPLE_ROWS = 100
_SAMPLE_COLUMNS = 200
_SAMPLE_CELLS = 1_000_000
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)


def find_table(
    rows: Iterable[Row],
    *,
    height: int,
    expect_header: bool = True,
    check_shape: Callable[[int, int], None] = check_cells,
    read_regular: Callable[[list[Row]], Sheet | None] | None = None,
) -> Sheet:
    """The table in about `height` rows. `expect_header` decides only where the first row could be either.

    `read_regular` is given the first data rows. It may return these and all later rows at once, if each has the same
    number of cells, none is blank and the last is no footer: there is then nothing left to decide row by row.
    """
    filled = (row for row in rows if any(map(str.strip, row[1])))
    head = _head(filled)
    if not head:
        raise InputError("it is empty")
    check_shape(1, len(head[0][1]))
    start, has_header = _find_start([cells for _, cells in head], expect_header)
    notes = [f"skipped {cited('row', [number for number, _ in head[:start]])} above the table"] if start else []
    body = head[start + has_header :]
    if not body:
        raise InputError("it has no rows below its header")
    usual = _usual_length(cells for _, cells in body)
    names = [cell.strip() for cell in head[start][1]] if has_header else None
    if names is None:
        needed = max(_extent(cells) for _, cells in body if len(cells) == usual)
        width = usual
        if expect_header:
            notes.append(f"row {body[0][0]} holds data, not names, so the columns are called x0, x1, ...")
    else:
        if _lacks_name_for_row_names(names, [cells for _, cells in body]):
            names.insert(0, "")
        needed, width = _extent(names), len(names)
    check_shape(height - start - has_header, width)
    above = [cells for _, cells in head[:start] if len(cells) == width and _filled(cells) > width / 2]

    if read_regular and len(body[0][1]) == width and (sheet := read_regular(body)):
        return replace(sheet, names=names, above=above, notes=notes)

    columns, numbers = TextColumns(width), []
    for number, cells in _without_footer(chain(body, filled), width, notes):
        if len(cells) != width:
            if len(cells) < needed or _extent(cells) > (needed if len(cells) != usual else width):
                raise InputError(
                    f"row {number} has {len(cells)} cells where the {'header has' if names else 'others have'} "
                    f"{needed}; look there for a missing, extra or unquoted separator"
                )
            cells = (cells + [""] * width)[:width]
        columns.add(cells)
        numbers.append(number)
    return Sheet(names=names, width=width, column=columns, rows=np.array(numbers, np.intp), above=above, notes=notes)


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


def _extent(cells: list[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _lacks_name_for_row_names(names: list[str], body: list[list[str]]) -> bool:
    """R's write.table puts a name in front of each row and none in front of the header."""
    longer = all(len(cells) == len(names) + 1 for cells in body) and any(cells[-1].strip() for cells in body)
    return longer and len({cells[0] for cells in body}) == len(body) and not re.fullmatch(r"-?\d+[.,]\d+", body[0][0])


def _find_start(rows: list[list[str]], expect_header: bool) -> tuple[int, bool]:
    """Where the table starts, and whether it starts with a header."""
    later = rows[len(rows) // 2 :]
    usual = _usual_length(later)
    half = _SAMPLE_COLUMNS // 2
    picked = range(usual) if usual <= _SAMPLE_COLUMNS else [*range(half), *range(usual - half, usual)]
    sample = [[cells[j].strip() if j < len(cells) else "" for j in picked] for cells in rows]
    columns = [Counter(cell for cell in column if not is_missing(cell)) for column in zip(*sample, strict=True)]
    numeric = [j for j, seen in enumerate(columns) if 2 * sum(map(is_number, seen.elements())) >= seen.total() > 0]
    repeating = [j for j, seen in enumerate(columns) if j not in numeric and 0 < 2 * len(seen) <= seen.total()]

    def agreement(n: int) -> tuple[int, int]:
        """How many of a row's cells are like the others in their column, and how many are not."""
        cells = sample[n]
        alike = [is_number(cells[j]) for j in numeric if not is_missing(cells[j])]
        alike += [columns[j][cells[j]] > 1 for j in repeating if not is_missing(cells[j])]
        return sum(alike), len(alike) - sum(alike)

    title_at_most = max(median(map(_filled, later)) / 2, 1)
    leading = []  # The rows that could start the table, down to the first that looks like data.
    for n, cells in enumerate(rows):
        if len(cells) < usual - 1 or _extent(cells) > usual:
            continue
        alike, unlike = agreement(n)
        if _filled(cells) > title_at_most or (alike > 1 and not unlike):
            leading.append(n)
            if alike > unlike:
                break

    # Of several rows of words (a title, group names, the header, units), the header says the most.
    if worded := [n for n in leading if agreement(n)[0] == 0 < agreement(n)[1]]:
        return max(reversed(worded), key=lambda n: len(set(sample[n]) - {""})), True
    start = leading[0] if leading else 0
    alike, unlike = agreement(start)
    if not expect_header:
        return start, unlike > alike
    labels = [cell for cell in rows[start] if cell.strip()]
    counts_up = len(labels) > 2 and labels == [str(n) for n in range(len(labels))]  # As pandas names columns.
    if unlike or counts_up or not alike:
        return start, True
    words = [
        sample[start][j]
        for j, seen in enumerate(columns)
        if j not in numeric and seen.total() >= 0.9 * (len(sample) - start - 1)
    ]
    if any(columns[j][sample[start][j]] > 1 for j in repeating):
        return start, False
    return start, names_columns([[cells[j] for j in numeric] for cells in sample[start:]], unnamed_text="" in words)


def _usual_length(rows: Iterable[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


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

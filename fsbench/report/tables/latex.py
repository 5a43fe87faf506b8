"""A table as a LaTeX float, or as several where a page of the standard `article` class cannot hold it."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fsbench.report.content import Entry, PageTable
from fsbench.report.tables.latex_text import breakable_text, latex_text, text_width

# Lengths are in points. A page of one column is 345 wide, one of two 469, and each of those 229; all are 550 high.
_PAGE_WIDTH, _SPREAD_WIDTH, _COLUMN_WIDTH, _PAGE_HEIGHT = 340, 465, 225, 530
_LINE, _CAPTION_LINE, _RULES = 9.5, 12, 45
_PADDING = 6  # Between two columns.
_NARROW_NAME, _LONG_WORD, _NARROW_PROSE = 50, 78, 100  # How far text may be wrapped.


class _Column(NamedTuple):
    """`full` is its width without wrapping, and `least` with."""

    place: int
    is_text: bool
    least: float
    full: float


def as_latex(table: PageTable) -> str:
    """A table that is too wide puts each ± under its mean, then takes the width of two columns, and only then is split
    by columns. One that is too long is split by lines. All parts share one number."""
    if _least_width(table) > _PAGE_WIDTH:
        table = replace(table, blocks=[[list(map(_stacked, line)) for line in block] for block in table.blocks])
    width = _SPREAD_WIDTH if _PAGE_WIDTH < _least_width(table) <= _SPREAD_WIDTH else _PAGE_WIDTH
    columns = [_column(table, place) for place in range(len(table.header))]
    notes = [breakable_text(note) for note in table.notes]
    notes += [f"$^{{{mark}}}$ {breakable_text(text)}" for text, mark in table.footnotes.items()]
    groups = _column_groups(columns, table, width)
    narrow = len(groups) == 1 and sum(column.full + _PADDING for column in columns) <= _COLUMN_WIDTH
    page = _COLUMN_WIDTH if narrow else _PAGE_WIDTH
    room = _PAGE_HEIGHT - _RULES - _CAPTION_LINE * _count_lines(f"Table 100: {table.title} (continued)", page / 1.2)
    notes_height = _LINE * (1 + _count_lines(" ".join([*table.notes, *table.footnotes]), page))
    bodies = [
        body
        for group in groups
        for body in _tabulars(table, _widths(group, width), room, notes_height * (group is groups[-1]))
    ]
    parts = [r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,graphicx}."]
    if len(bodies) > 1:
        parts.append(rf"\extrafloats{{{len(bodies)}}}\deadcycles=0 % LaTeX lets only so many floats wait for a page.")
    environment, title = "table" if narrow else "table*", breakable_text(table.title)
    for number, body in enumerate(bodies):
        caption = rf"\caption{{{title}}}\label{{tab:{table.name}}}"
        parts += [
            rf"\begin{{{environment}}}[tp]",
            rf"\addtocounter{{table}}{{-1}}\caption[]{{{title} (continued)}}" if number else caption,
            r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\sbox0{{{body}}}% Scaled down only if a class has narrower pages or wider letters.",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par",
        ]
        if notes and number == len(bodies) - 1:
            parts += [r"\smallskip\raggedright", *notes, r"\par"]
        parts.append(rf"\end{{{environment}}}")
    return "\n".join(parts) + "\n"


def _least_width(table: PageTable) -> float:
    return sum(_column(table, place).least + _PADDING for place in range(len(table.header))) - _PADDING


def _stacked(entry: Entry) -> Entry:
    """`0.5 ± 0.1 +` as `0.5 +` above `± 0.1`."""
    if not (parts := re.fullmatch(r"(\S+) ± (\S+)( [+=−])?", entry.text)):
        return entry
    return replace(entry, text=parts[1] + (parts[3] or ""), below=Entry(f"±{parts[2]}", entry.bold, below=entry.below))


def _parts(entry: Entry | None) -> list[Entry]:
    return [entry, *_parts(entry.below)] if entry else []


def _column(table: PageTable, place: int) -> _Column:
    entries = [part for line in table.lines for part in _parts(line[place])]
    body = max(map(_entry_width, entries), default=0)
    heading = max(map(text_width, table.header[place].split()), default=0)
    # A heading is wrapped to its column, but not to a word on each line.
    full = max(body, min(max(heading, text_width(table.header[place]) / 3), _LONG_WORD))
    if table.is_prose(place) or (place >= table.stub and body > 1.3 * _NARROW_PROSE):
        return _Column(place, True, min(full, _NARROW_PROSE), full)
    if place >= table.stub:
        return _Column(place, False, full, full)
    word = max(
        [heading, *(_entry_width(replace(entry, text=word)) for entry in entries for word in entry.text.split())]
    )
    return _Column(place, True, min(full, max(word, _NARROW_NAME), _LONG_WORD), full)


def _entry_width(entry: Entry) -> float:
    return text_width(entry.text) * (1.16 if entry.bold else 1) + 4 * len(entry.mark)


def _column_groups(columns: list[_Column], table: PageTable, width: float) -> list[list[_Column]]:
    """The fewest groups that each fit the `width`. Each has the columns that name a line, and the pinned one."""
    kept = [column for column in columns if column.place < table.stub or column.place == table.pinned]
    rest = [column for column in columns if column not in kept]
    room = width + _PADDING - sum(column.least + _PADDING for column in kept)
    groups = [kept + rest[part] for part in _even_parts([column.least + _PADDING for column in rest], room)]
    return groups if len(groups) > 1 else [columns]


def _even_parts(sizes: list[float], room: float, reserved: float = 0) -> list[slice]:
    """Cut `sizes` into the fewest stretches that fit the `room`, as even as can be. The last leaves `reserved` free."""

    def starts(limit: float) -> list[int]:
        found, used = [0], 0.0
        for index, size in enumerate(sizes):
            if used and used + size > min(limit, room - reserved * (index == len(sizes) - 1)):
                found, used = [*found, index], 0
            used += size
        return found

    count = len(starts(room))
    cuts = next(own for limit in np.linspace(sum(sizes) / count, room, 20) if len(own := starts(limit)) == count)
    return [slice(start, end) for start, end in zip(cuts, [*cuts[1:], len(sizes)], strict=True)]


def _widths(group: list[_Column], page: float) -> dict[_Column, float]:
    """The room that is left goes to the wrapped columns, first to those that need least to be unwrapped."""
    widths = {column: column.least for column in group}
    spare = page + _PADDING - sum(width + _PADDING for width in widths.values())
    wrapped = sorted((column for column in group if column.full > column.least), key=lambda column: column.full)
    for index, column in enumerate(wrapped):
        more = max(0, min(column.full - column.least, spare / (len(wrapped) - index)))
        widths[column], spare = column.least + more, spare - more
    return widths


def _tabulars(table: PageTable, widths: dict[_Column, float], room: float, reserved: float) -> list[str]:
    """These columns, cut into parts that are at most `room` high. The last leaves `reserved` points for the notes."""

    # Where the page is wider than was planned for, long text takes the rest.
    prose = [column for column, width in widths.items() if width < column.full and table.is_prose(column.place)]
    planned = sum(math.ceil(width) + _PADDING for width in widths.values())
    stretch = {column: rf"+(\linewidth-{planned}pt)/{len(prose)}" for column in prose if planned < _PAGE_WIDTH + 20}

    def row(entries: Sequence[Entry], *, heading: bool = False) -> tuple[str, float]:
        cells = [_cell(entries[c.place], c, width, heading, stretch.get(c, "")) for c, width in widths.items()]
        return " & ".join(text for text, _ in cells) + r" \\", _LINE * max(lines for _, lines in cells)

    head, head_height = row([Entry(text) for text in table.header], heading=True)
    rows: list[tuple[str, float]] = []
    for block in table.blocks:
        for index, line in enumerate(block):
            text, height = row(line)
            rows.append((text, height) if index or not rows else (rf"\addlinespace {text}", height + 5))
    parts = [
        "\n".join(text for text, _ in rows[part]).removeprefix(r"\addlinespace ")
        for part in _even_parts([height for _, height in rows], room - head_height, reserved)
    ]
    alignment = "".join("l" if column.is_text else "r" for column in widths)
    start = [rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}", r"\toprule", head, r"\midrule"]
    return ["\n".join([*start, part, r"\bottomrule", r"\end{tabular}"]) for part in parts]


def _cell(entry: Entry, column: _Column, width: float, heading: bool, stretch: str = "") -> tuple[str, int]:
    """The LaTeX, and its number of lines."""
    wraps = _entry_width(entry) > width + 0.01
    text = breakable_text(entry.text) if wraps else latex_text(entry.text)
    text = (rf"\textbf{{{text}}}" if entry.bold else text) + (f"$^{{{entry.mark}}}$" if entry.mark else "")
    lines = _count_lines(entry.text, width) if wraps else 1
    if wraps:
        ragged = r"\raggedright" if column.is_text else r"\raggedleft"
        length = rf"\dimexpr{math.ceil(width)}pt{stretch}\relax" if stretch else f"{math.ceil(width)}pt"
        text = rf"\parbox[{'b' if heading else 't'}]{{{length}}}{{{ragged}\strut {text}\strut}}"
    if entry.below:
        below, more = _cell(entry.below, column, width, heading)
        return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}\\{{}}{below}\end{{tabular}}", lines + more
    return text, lines


def _count_lines(text: str, width: float) -> int:
    lines, used = 1, 0.0
    for word in map(text_width, text.split()):
        if used and used + word > width:
            lines, used = lines + 1, 0
        extra, used = divmod(used + word, width + 1)
        lines, used = lines + int(extra), used + text_width("- ")
    return lines

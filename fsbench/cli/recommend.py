"""The answer for a user's own table, on one screen of the terminal."""

import textwrap
from typing import TYPE_CHECKING

from fsbench.basics.words import counted, listing, printable, shortened
from fsbench.report.pages import answer

if TYPE_CHECKING:
    from fsbench.analysis.answer.recommendation import Selection

_WIDTH, _HEIGHT = 100, 25
_OTHER_LINES = 5  # The count of runs, the paths of the results, and a blank line.
_FEWEST_COLUMNS = 3


def answer_lines(selection: "Selection") -> list[str]:
    head = wrapped([answer.verdict(selection), *answer.recommended(selection, 12)])
    tail = [*answer.evidence(selection), answer.models(selection)]
    if not selection.columns:
        return head + wrapped(tail)
    tail = wrapped(tail if selection.forced_alone else [*tail, answer.stability(selection)])
    opening = wrapped(answer.opening(selection.dataset, selection.table))
    room = _HEIGHT - _OTHER_LINES - len(opening) - len(head) - len(tail)
    return head + _effects(selection, max(room - 1, _FEWEST_COLUMNS)) + tail


def _effects(selection: "Selection", room: int) -> list[str]:
    columns = selection.ranked
    shown = columns if len(columns) <= room else columns[: room - 1]
    rows = [["column", answer.followed(selection.table), "cost to drop", "chosen"]]
    rows += [[name, *answer.effect(selection, name)] for name in shown]
    rows = [[shortened(printable(text), 28) for text in row] for row in rows]
    widths = [max(map(len, texts)) for texts in zip(*rows, strict=True)]
    lines = ["".join(f"  {text:{width}}" for text, width in zip(row, widths, strict=True)) for row in rows]
    copies = [_fitting(selection.near_copies.get(name, []), _WIDTH - len(lines[0]) - 2) for name in shown]
    lines = [f"{line}  {own}".rstrip() for line, own in zip(lines, ["near-copies" * any(copies), *copies], strict=True)]
    return lines + [f"  and {len(columns) - len(shown):,} more, in the report"] * (len(shown) < len(columns))


def _fitting(names: list[str], width: int) -> str:
    """As many of the names as there is room for, and the number of the rest."""
    lists = (listing(names, most) for most in range(min(len(names), width), 0, -1))
    return next((text for text in lists if len(text) <= width), counted(len(names), "column") * bool(names))


def wrapped(texts: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent="    ", break_on_hyphens=False)
    return [line for text in texts for line in wrapper.wrap(text)]

"""The answer for a user's own table, on one screen of the terminal."""

import textwrap
from typing import TYPE_CHECKING

from fsbench.basics.words import listing
from fsbench.report.pages import answer

if TYPE_CHECKING:
    from fsbench.analysis.answer.recommendation import Selection

_WIDTH, _HEIGHT = 100, 25
_OTHER_LINES = 5  # The count of runs, the paths of the results, and a blank line.
_FEWEST_COLUMNS = 3


def answer_lines(selection: "Selection") -> list[str]:
    head, tail = [answer.verdict(selection)], [*answer.evidence(selection), answer.models(selection)]
    if not selection.columns:
        return wrapped(head + tail)
    head = wrapped([*head, answer.recommended(selection, 12)])
    tail = wrapped([*tail, answer.stability(selection)])
    room = (
        _HEIGHT
        - _OTHER_LINES
        - len(wrapped(answer.opening(selection.dataset, selection.table)))
        - len(head)
        - len(tail)
    )
    return head + _frequencies(selection, max(room - 1, _FEWEST_COLUMNS)) + tail


def _frequencies(selection: "Selection", room: int) -> list[str]:
    columns = [column for column in selection.times_chosen if column in selection.columns]
    shown = columns if len(columns) <= room else columns[: room - 1]
    names = [_cut(name, 36) for name in shown]
    width, heading = max(map(len, ["column", *names])), f"chosen in {selection.repeats} repeats"
    lines = [f"  {'column':{width}}  {heading}  {'near-copies' if selection.near_copies else ''}"]
    for name, column in zip(names, shown, strict=True):
        share = selection.times_chosen[column] / selection.repeats
        lines.append(f"  {name:{width}}  {share:<{len(heading)}.0%}  {listing(selection.near_copies.get(column, ()))}")
    if len(shown) < len(columns):
        lines.append(f"  and {len(columns) - len(shown):,} more, in the report")
    return [_cut(line.rstrip(), _WIDTH) for line in lines]


def _cut(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def wrapped(texts: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(_WIDTH, subsequent_indent="    ", break_on_hyphens=False)
    return [line for text in texts for line in wrapper.wrap(text)]

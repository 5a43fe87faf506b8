"""What a report holds, apart from any format. All text is plain: each format escapes it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Entry:
    """One cell of a table.

    `tone` is a verdict, which a page shows as a colour, and `mark` refers to a footnote. `below` is a second line in
    the cell, such as the number that a paper prints.
    """

    text: str
    bold: bool = False
    tone: str = ""
    mark: str = ""
    below: "Entry | None" = None


@dataclass
class PageTable:
    """A table on a page. Its first `stub` columns name a line. A `folded` table is detail, shown on request.

    Where a cell holds several numbers, `unpacked` is the same table with one in each, for the CSV file. A table
    that is split by columns repeats the `pinned` one, which the others are compared with.
    """

    name: str
    title: str
    header: list[str]
    stub: int = 1
    folded: bool = False
    blocks: list[list[list[Entry]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    footnotes: dict[str, str] = field(default_factory=dict)
    unpacked: "PageTable | None" = None
    pinned: int | None = None

    @property
    def lines(self) -> list[list[Entry]]:
        return [line for block in self.blocks for line in block]

    def add(self, *entries: Entry | str, new_block: bool = False) -> None:
        """Append a line, padded with blanks. A `new_block` is set off from the lines before it."""
        if new_block or not self.blocks:
            self.blocks.append([])
        line = [Entry(entry) if isinstance(entry, str) else entry for entry in entries]
        self.blocks[-1].append(line + [Entry("")] * (len(self.header) - len(line)))

    def footnote(self, text: str) -> str:
        """The mark for this text, the same each time; no text has no mark."""
        return self.footnotes.setdefault(text, str(len(self.footnotes) + 1)) if text else ""

    def is_prose(self, column: int) -> bool:
        return any(len(line[column].text) > 44 for line in self.lines)


@dataclass(frozen=True)
class Plot:
    """`draw` is called only if figures are wanted, once for each of a journal's two widths."""

    name: str
    title: str
    draw: Callable[[], "Figure"]
    notes: Sequence[str] = ()


@dataclass
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    tables: list[PageTable] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)


@dataclass
class Tally:
    """A study in a few numbers.

    `cells` counts the verdicts on the distinct printed means, and `own` those of the proposed method. `timed` is our
    CPU seconds and the paper's, over the cells whose time it prints.
    """

    cells: Counter[str]
    own: Counter[str]
    claims: dict[str, list[str]]
    runs: int
    seconds: float
    timed: tuple[float, float] | None


@dataclass
class Report:
    """A page: its title, the `summary` sentence, `warnings`, then the sections.

    The `findings`, if there are any, head the first section. A page that is `for_print` also gets each figure as PDF
    files at a journal's widths. `files` are written beside it, by name.
    """

    title: str
    summary: str
    warnings: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    tally: Tally | None = None
    for_print: bool = True
    files: dict[str, bytes] = field(default_factory=dict)

"""A file's columns before any of them has a role."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsbench.basics.arrays import Floats, Ints

_EMPTY = pa.array(["", "?"])
_BLOCK_CELLS = 500_000
_BLOCK_ROWS = 500  # Few enough strings for the processor's cache, unless the table is wide.


@dataclass(frozen=True, kw_only=True)
class Sheet:
    """What every reader returns.

    Attributes
    ----------
    names : sequence of str or None
        The header as written, or None if there is none.
    column : callable
        Gives the column at a position. Strings are yet to be interpreted; a dictionary is declared nominal.
    rows : ndarray of int
        The number by which the user finds each row.
    numbers : mapping of int to ndarray
        By position, the text columns that the reader has already parsed as plain numbers.
    stored_numbers : collection of int
        The text columns that the source stores as numbers, so that their point is a decimal point.
    title : str
        The sheet's name within a workbook.
    targets : sequence of str
        The columns that the source itself declares as targets.
    identifiers : frozenset of str
        The columns that the source itself declares to be no features.
    delimiter : str or None
        That of a text file, where it hints at the decimal mark.
    heading : sequence of rows
        The rows from which the names came. Any of their cells finds its column, and in a table with a row for each
        feature, one of them may hold the labels.
    samples_in_rows : bool
        Whether the source leaves no doubt that each row is a sample, so that it is never transposed.
    """

    names: Sequence[str] | None
    width: int
    column: Callable[[int], pa.Array]
    rows: Ints
    numbers: Mapping[int, Floats] = field(default_factory=dict)
    stored_numbers: Collection[int] = ()
    title: str = ""
    targets: Sequence[str] = ()
    identifiers: frozenset[str] = frozenset()
    delimiter: str | None = None
    heading: Sequence[Sequence[str]] = ()
    samples_in_rows: bool = False
    notes: list[str] = field(default_factory=list)

    def is_empty(self, position: int) -> bool:
        if position in self.numbers and not np.isnan(self.numbers[position]).all():
            return False
        return self.column(position).null_count == len(self.rows)


def listed(items: Iterable[object], most: int = 8) -> str:
    """The items for a one-line message, however many there are."""
    texts = [repr(item) for item in items]
    if len(texts) <= most:
        return ", ".join(texts)
    return f"{', '.join(texts[: most - 1])}, ..., {texts[-1]} ({len(texts):,} in all)"


def one_line(error: BaseException) -> str:
    return " ".join(str(error).split())[:200] or type(error).__name__


def cited(noun: str, items: Sequence[object]) -> str:
    """Such as `rows 2, 3`."""
    return f"{noun}{'s' * (len(items) > 1)} {listed(items)}"


class TextColumns:
    """Takes rows of text and gives columns: trimmed, null where empty, and never all in Python strings at once."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._block_cells = min(_BLOCK_ROWS * width, _BLOCK_CELLS)
        self._pending: list[str | None] = []
        self._blocks: list[pa.Array] = []

    def add(self, row: Sequence[str | None]) -> None:
        self._pending += row
        if len(self._pending) >= self._block_cells:
            self._flush()

    def __call__(self, position: int) -> pa.Array:
        if self._pending or not self._blocks:
            self._flush()
        heights = (len(block) // self._width for block in self._blocks)
        return pa.concat_arrays([block.slice(position * n, n) for block, n in zip(self._blocks, heights, strict=True)])

    def _flush(self) -> None:
        by_column = np.arange(len(self._pending)).reshape(-1, self._width).T.ravel()
        self._blocks.append(trimmed(pa.array(self._pending, pa.string()).take(by_column)))
        self._pending = []


def trimmed(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim(cells, " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff")
    return pc.if_else(pc.is_in(cells, _EMPTY), None, cells)

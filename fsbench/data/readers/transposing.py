"""Turns a table with a row for each feature, as gene expression is published, to have a row for each sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.readers.header import USUAL_TARGETS, Header, tidy
from fsbench.data.readers.numerals import is_number
from fsbench.data.readers.sheet import Sheet, trimmed

_SAMPLE_ROWS = 200


def oriented(sheet: Sheet, target: str | None, transpose: bool) -> Sheet:
    """The sheet with a row for each sample: transposed if that is asked for, or if the target names a row."""
    if sheet.samples_in_rows or not (transpose or _target_names_a_row(sheet, target)):
        return sheet
    turned = transposed(sheet)
    if not transpose:
        turned.notes.append("the target names a row, so the table was transposed: each column is a sample")
    return turned


def transposed(sheet: Sheet) -> Sheet:
    """The first column gives the names, if it is text. Each row of the header becomes a column."""
    positions = Header(sheet).positions
    if not positions:
        raise InputError("it is empty")
    first = _names_position(sheet, positions)
    samples = [j for j in positions if j != first]
    if not samples:
        raise InputError("it has one column, so transposing it leaves no rows")
    top = _top(sheet)
    height = len(sheet.rows)
    # Numbers pass through text without loss: Arrow writes the shortest digits that read back the same.
    cells = pa.concat_arrays([sheet.column(j).cast(pa.large_string()) for j in samples])
    starts = np.arange(len(samples)) * height

    def column(position: int) -> pa.Array:
        if position < len(top):
            return trimmed(pa.array([top[position][j] for j in samples], pa.string()))
        return cells.take(starts + (position - len(top))).cast(pa.string())

    if first is None:
        names = [*(["sample"] * len(top)), *(f"x{n}" for n in range(height))]
    else:
        names = [*(row[first].strip() or "sample" for row in top), *map(_name, sheet.column(first).to_pylist())]
    sample_names = [n for n, row in enumerate(top) if len({row[j] for j in samples}) == len(samples)]
    stored = sheet.stored_numbers or sheet.column(samples[0]).type != pa.string()
    return replace(
        sheet,
        names=names,
        width=len(names),
        column=column,
        rows=np.array(samples, dtype=np.intp) + 1,
        heading=(),
        targets=(),
        numbers={},
        stored_numbers=range(len(names)) if stored else (),
        identifiers=frozenset(names[n] for n in sample_names),
        samples_in_rows=True,
        notes=[note for note in sheet.notes if "header_rows=" not in note],
    )


def _top(sheet: Sheet) -> Sequence[Sequence[str]]:
    return sheet.heading or ([] if sheet.names is None else [sheet.names])


def _name(cell: object) -> str:
    return "" if cell is None else str(cell)


def _names_position(sheet: Sheet, positions: list[int]) -> int | None:
    """The column that names the rows: a data frame's index, or else the first or last, unless it holds measurements."""
    index = [j for j in positions if sheet.names is not None and sheet.names[j] in sheet.identifiers]
    return next((j for j in (*index, positions[0], positions[-1]) if _holds_names(sheet, j)), None)


def _holds_names(sheet: Sheet, position: int) -> bool:
    """Text, or whole numbers as genes have, that differs in most rows."""
    if position in sheet.numbers and (sheet.numbers[position] % 1 > 0).any():
        return False
    cells = sheet.column(position)
    if cells.type != pa.string() and not pa.types.is_dictionary(cells.type):
        return False
    sample = [cell for cell in cells[:_SAMPLE_ROWS].cast(pa.string()).to_pylist() if cell]
    if all(map(str.isdecimal, sample)):  # Counts would repeat.
        return len(set(sample)) == len(sample) > 0
    measured = sum(is_number(cell) and not cell.isdecimal() for cell in sample)
    return 2 * len(set(sample)) > len(sample) > 2 * measured


def _target_names_a_row(sheet: Sheet, target: str | None) -> bool:
    if sheet.targets or sheet.width < 3:
        return False
    wanted = USUAL_TARGETS if target is None else (tidy(str(target)).casefold(),)
    written = [tidy(name).casefold() for name in sheet.names or ()]
    if wanted[0].lstrip("-").isdigit() or any(name in wanted for name in written[1:]):
        return False
    # A header such as "class, sick, well, sick, ..." is the row of labels itself.
    if written and written[0] in wanted and 2 * len(set(written[1:])) > len(written):
        return False
    positions = Header(sheet).positions
    if not positions or (first := _names_position(sheet, positions)) is None:
        return False
    top = _top(sheet)
    names = [*(row[first] for row in top), *sheet.column(first).drop_null().to_pylist()]
    names = [tidy(str(name)).casefold() for name in names]
    return sum(name in wanted for name in names) == 1 and 2 * len(set(names)) > len(names)

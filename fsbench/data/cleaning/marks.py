"""The words and numbers that the user names as marks of a missing value."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fsbench.data.readers.sheet import Sheet

_NUMBER = re.compile(r"(-?\d+)(?:\.(\d*?)0*)?")


def without_marks(sheet: Sheet, marks: Collection[str], spared: Collection[int]) -> Sheet:
    """The sheet with those cells emptied, except in the `spared` columns. A number matches however it is written."""
    if not marks:
        return sheet
    numbers = [float(mark) for mark in marks if re.fullmatch(r"-?\d+\.?\d*(e[-+]?\d+)?|-?inf", mark)]
    pattern = f"^(?:{'|'.join(map(_spellings, marks))})$"

    def column(position: int) -> pa.Array:
        cells = sheet.column(position)
        if position in spared:
            return cells
        plain = cells.dictionary_decode() if (nominal := pa.types.is_dictionary(cells.type)) else cells
        if plain.type == pa.string():
            marked = pc.match_substring_regex(plain, pattern, ignore_case=True)
        elif pa.types.is_floating(plain.type) or pa.types.is_integer(plain.type):
            values = plain.to_numpy(zero_copy_only=False)
            marked = np.isin(values, np.array(numbers, np.float32 if values.dtype == np.float32 else float))
        else:
            return cells
        plain = pc.if_else(marked, None, plain)
        return plain.dictionary_encode() if nominal else plain

    parsed = {j: v if j in spared else np.where(np.isin(v, numbers), np.nan, v) for j, v in sheet.numbers.items()}
    return replace(sheet, column=column, numbers=parsed)


def _spellings(mark: str) -> str:
    if not (number := _NUMBER.fullmatch(mark)):
        return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", mark)  # Arrow refuses some of the escapes that Python writes.
    return rf"{number[1]}[.,]{number[2]}0*" if number[2] else rf"{number[1]}(?:[.,]0*)?"

"""Reads new rows as the training table's were read."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError, located
from fsbench.data.cleaning.column_types import Columns, Style
from fsbench.data.cleaning.marks import without_marks
from fsbench.data.cleaning.missing import BLANK
from fsbench.data.frames import as_text, encode_column, encode_levels
from fsbench.data.opening import read_source
from fsbench.data.options import ReadOptions
from fsbench.data.readers.header import Header
from fsbench.data.readers.numerals import is_missing
from fsbench.data.readers.sheet import Sheet, cited


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What was learnt about a source's columns. It holds no rows.

    Attributes
    ----------
    names : mapping of int to str
        All of the source's columns, by position.
    outcome : tuple of str
        The target's column, and that of the events if there is one.
    levels : mapping of str to tuple of str
        The categories of each categorical feature.
    styles : mapping of str to Style
        How numbers and dates were written, unless plainly.
    codes, units : mapping
        By column, the numbers that stand for a missing value, and the power of ten in which it is counted.
    events : mapping of str to bool
        Which values of the column of events mark one.
    unmarked : frozenset of str
        The columns to which `options.missing` does not apply.
    """

    options: ReadOptions
    names: Mapping[int, str]
    outcome: tuple[str, ...]
    weights: str | None
    has_header: bool
    delimiter: str | None
    levels: Mapping[str, tuple[str, ...]]
    styles: Mapping[str, Style]
    codes: Mapping[str, tuple[float, ...]]
    units: Mapping[str, float]
    events: Mapping[str, bool]
    as_written: frozenset[str]
    unmarked: frozenset[str]
    data_dir: Path | None = None

    def encode(self, source: object, columns: Sequence[str]) -> Floats:
        """These columns of a file or a data frame, coded as in the table's `X`, with one row for each of the source's.

        Columns are found by name, and no others are needed. A category that the table lacks is a missing value.
        """
        return self.read(source, columns)[1]

    def read(self, source: object, columns: Sequence[str]) -> tuple["NewRows", Floats]:
        """The opened source, and what `encode` gives."""
        with located(source if isinstance(source, str | os.PathLike) else "the new data"):
            new = NewRows(self, source, columns)
            return new, new.matrix(columns)


class NewRows:
    """A further source, with its columns under the training table's names. It must have those that are `needed`.

    Attributes
    ----------
    places : dict of str to int
        The position of each of the training table's columns that it has.
    unseen : dict of str to tuple of str
        The categories met so far that the training table lacks, by column.
    """

    def __init__(self, reading: Reading, source: object, needed: Sequence[str]) -> None:
        options, self._reading = reading.options, reading
        # Any column that must be there picks the sheet of a workbook, and shows whether it has a row for each feature.
        _, self.sheet = read_source(
            source,
            target=next(iter(needed), None) if reading.has_header else None,
            encoding=options.encoding,
            header_rows=options.header_rows,
            transpose=options.transpose and isinstance(source, str | os.PathLike),
            data_dir=reading.data_dir,
        )
        self.places = _places(reading, self.sheet)
        if absent := [name for name in needed if name not in self.places]:
            raise InputError(f"it lacks the training table's {cited('column', absent)}")
        names = {j: name for name, j in self.places.items()}
        vouched = {j for j, name in names.items() if name in reading.as_written}
        styles = {j: reading.styles[name] for j, name in names.items() if name in reading.styles}
        if self.sheet.delimiter not in (None, reading.delimiter):  # Another program saved it, in its own way.
            styles = {j: replace(style, mark=None) for j, style in styles.items()}
        self.sheet = without_marks(self.sheet, options.marks, {j for j in names if names[j] in reading.unmarked})
        self.columns = Columns(self.sheet, names, as_written=vouched, styles=styles)
        self.unseen: dict[str, tuple[str, ...]] = {}

    def matrix(self, names: Sequence[str]) -> Floats:
        reading = self._reading
        # A few cells, such as "10 mg", could pass for numbers where the whole column could not.
        text = {
            name for name in names if name in reading.levels and not (name in reading.styles or name in reading.units)
        }
        values = self.columns.read([self.places[name] for name in names if name not in text])
        X = np.empty((len(self.columns.rows), len(names)))
        for j, name in enumerate(names):
            place = self.places[name]
            column = self.columns.labels(place) if name in text else self._numbers(name, values[place])
            if (levels := reading.levels.get(name)) is not None:
                column, unseen = as_codes(column, levels)
                self.unseen[name] = tuple(level for level in unseen if not is_missing(level))
                column[np.isnan(column)] = levels.index(BLANK) if BLANK in levels else np.nan
            X[:, j] = column
        return X

    def _numbers(self, name: str, values: Array) -> Floats:
        numbers, levels = encode_column(pd.Series(values, name=name))
        if levels:
            numbers = pd.to_numeric(values, errors="coerce").astype(float)
        if (wrong := ~np.isfinite(numbers) & ~pd.isna(values)).any():
            row = wrong.argmax()
            raise InputError(
                f"column {name!r}, row {self.columns.rows[row]}: {as_text(values[row])!r} is not a finite number, "
                "as the training table has there"
            )
        coded = np.isin(numbers, self._reading.codes.get(name, ()))
        return np.where(coded, np.nan, numbers) / self._reading.units.get(name, 1)


def _places(reading: Reading, sheet: Sheet) -> dict[str, int]:
    trained = list(reading.names.values())
    if sheet.names is None:
        if sheet.width == len(trained) - len(reading.outcome):
            trained = [name for name in trained if name not in reading.outcome]
        if sheet.width != len(trained):
            raise InputError(
                f"it has no header, so it needs the training table's {len(trained):,} columns in their order, "
                f"with or without the target, and it has {sheet.width:,}"
            )
        return {name: j for j, name in enumerate(trained)}
    exact, known = {name: j for j, name in Header(sheet).names.items()}, set(trained)
    folded = {name.casefold(): j for name, j in exact.items() if name not in known}
    return {name: j for name in trained if (j := exact.get(name, folded.get(name.casefold()))) is not None}


def as_codes(values: Array, levels: tuple[str, ...]) -> tuple[Floats, tuple[str, ...]]:
    """Each value's position among `levels`, or NaN, and the further levels that occur."""
    codes, found = encode_levels(values)
    exact = {level: code for code, level in enumerate(levels)}
    loose = {_spelling(level): code for level, code in exact.items()}
    known = np.array([*(exact.get(level, loose.get(_spelling(level), np.nan)) for level in found), np.nan])
    return known[codes], tuple(level for level, code in zip(found, known, strict=False) if np.isnan(code))


def _spelling(level: str) -> str:
    """One form for "Sick" and "sick.", and for 007 and 7, which a column without letters is read as."""
    try:
        return as_text(float(level))
    except ValueError:
        return unicodedata.normalize("NFKC", level).casefold().removesuffix(".")

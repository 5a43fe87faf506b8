"""Reads the files of SPSS, Stata and SAS through pyreadstat, which empties the values that they declare missing."""

from collections import Counter
from dataclasses import replace
from typing import Any

import pandas as pd

from fsbench.basics.errors import InputError
from fsbench.data.frames import as_text
from fsbench.data.readers.arrow import read_frame
from fsbench.data.readers.limits import MAX_CELLS
from fsbench.data.readers.numerals import is_number
from fsbench.data.readers.sheet import Sheet, listed
from fsbench.data.readers.table_file import TableFile

FUNCTIONS = {
    ".sav": "read_sav",
    ".zsav": "read_sav",
    ".dta": "read_dta",
    ".sas7bdat": "read_sas7bdat",
    ".xpt": "read_xport",
}
_NAMED_SHARE = 0.75  # A scale names its ends and perhaps its middle: at most three values in five.


def read_statistical(file: TableFile) -> list[Sheet]:
    try:
        import pyreadstat
    except ImportError:
        raise InputError(f"reading {file.ending} files needs an extra package: pip install pyreadstat") from None

    def read(**options: Any) -> Any:
        with file.seekable() as stream:
            return getattr(pyreadstat, FUNCTIONS[file.ending])(stream, encoding=file.encoding, **options)

    _, about = read(metadataonly=True)
    file.check_shape(about.number_rows or 0, about.number_columns)  # Not every file states its rows.
    frame, about = read(dates_as_pandas_datetime=True, row_limit=MAX_CELLS // about.number_columns + 1)
    file.check_shape(*frame.shape)

    formats = about.value_labels
    if file.ending == ".sas7bdat":  # SAS keeps value labels in a catalog beside the data.
        beside = (file.path.with_suffix(".sas7bcat"), file.path.with_name("formats.sas7bcat"))
        if catalog := next((path for path in beside if path.is_file()), None):
            formats = pyreadstat.read_sas7bcat(catalog, encoding=file.encoding)[1].value_labels
    scales = []
    for name, key in about.variable_to_label.items():
        values, labels = frame[name].dropna().unique(), formats.get(key, {})
        named = {value: labels[value] for value in values if labels.get(value) and not is_number(labels[value])}
        if named and len(named) >= _NAMED_SHARE * len(values):
            frame[name] = _as_levels(frame[name], named)
        elif named:
            scales += [f"{name}: {as_text(value)} = {label}" for value, label in sorted(named.items())]
    note = (
        f"read partly labelled columns as they are coded ({listed(scales, most=4)}); missing= names codes for no answer"
    )
    return [
        replace(
            read_frame(frame),
            heading=[about.column_names, [label or "" for label in about.column_labels]],
            samples_in_rows=True,
            notes=[note] if scales else [],
        )
    ]


def _as_levels(column: pd.Series, labels: dict[Any, str]) -> pd.Series:
    """Codes that share a label stay apart, and a code without one is its own level."""
    uses = Counter(labels.values())
    levels = {code: label if uses[label] == 1 else f"{label} ({as_text(code)})" for code, label in labels.items()}
    return column.map(lambda code: levels.get(code, as_text(code) or None), na_action="ignore").astype("category")

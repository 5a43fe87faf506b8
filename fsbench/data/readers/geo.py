"""Reads a series matrix of NCBI's Gene Expression Omnibus: notes on the samples, then a row for each probe."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

import pyarrow as pa

from fsbench.basics.errors import InputError
from fsbench.data.readers.locate_table import find_table
from fsbench.data.readers.sheet import Sheet, trimmed
from fsbench.data.readers.table_file import TableFile
from fsbench.data.readers.transposing import transposed

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"
_DESCRIPTIONS = ("title", "source_name_ch1", "source_name_ch2")


def is_series_matrix(lines: list[str]) -> bool:
    return bool(lines) and lines[0].lstrip('"').lower().startswith(("!series_", "!sample_"))


def read_series_matrix(file: TableFile) -> list[Sheet]:
    """A row for each sample. Its characteristics, such as `status: case`, are columns, and features only if kept."""
    file.check_shape(file.height, max(line.count("\t") for line in file.lines()))
    rows = enumerate(csv.reader((line.strip(" \n") for line in file.lines()), delimiter="\t"), 1)
    about = _characteristics(cells for _, cells in rows)
    table = [(number, cells) for number, cells in rows if any(cells)]
    if not table or table[-1][1][0].lower() != _END:
        raise InputError(f"this GEO series matrix lacks {_END}; it was cut short")
    if len(table) < 3:
        raise InputError("this GEO series matrix has no values; they are in the series' supplementary files")
    probes = transposed(find_table(file, table[:-1], height=len(table)))
    described = [
        trimmed(pa.array([values.get(sample) for sample in probes.rows - 1], pa.string())) for values in about.values()
    ]
    return [
        replace(
            probes,
            names=[*(probes.names or ()), *about],
            width=probes.width + len(about),
            column=lambda j: probes.column(j) if j < probes.width else described[j - probes.width],
            identifiers=probes.identifiers.union(about),
            notes=[f"read a GEO series matrix, whose samples are described by {', '.join(map(repr, about))}"],
        )
    ]


def _characteristics(rows: Iterator[list[str]]) -> dict[str, dict[int, str]]:
    """By name and by the sample's position. One line may hold different characteristics for different samples."""
    about: dict[str, dict[int, str]] = defaultdict(dict)
    channels: dict[str, str] = {}  # The first to use a name keeps it.
    for cells in rows:
        field = cells[0].lower().removeprefix("!sample_") if cells else ""
        if field == _BEGIN:
            break
        for sample, cell in enumerate(cells[1:], 1):
            if field.startswith("characteristics") and cell:
                name, colon, value = cell.partition(":")
                name = name.strip() if colon else field
                if channels.setdefault(name, field) != field:
                    name += field.removeprefix("characteristics")
                copies = (f"{name}.{copy}" for copy in count(1))
                free = next(free for free in chain([name], copies) if sample not in about[free])
                about[free][sample] = value if colon else cell
            elif field in _DESCRIPTIONS:
                about[field][sample] = cell
    return about

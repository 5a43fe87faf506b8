"""The user's own table, from a file or a data frame."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from fsbench.basics.errors import located
from fsbench.data.making import TableMaker
from fsbench.data.opening import read_source
from fsbench.data.options import ReadOptions
from fsbench.data.outside import with_test_data
from fsbench.data.readers.header import Header
from fsbench.data.roles import Roles
from fsbench.data.table import Table
from fsbench.data.target import Task

__all__ = ["load_table", "with_test_data"]


def load_table(
    source: object,
    options: ReadOptions | None = None,
    *,
    task: Task | None = None,
    infer: bool = True,
    data_dir: Path | None = None,
    **keys: Any,
) -> Table:
    """Read a user's table.

    Parameters
    ----------
    source : str, path or data frame
        A file, one sheet of a workbook (`book.xlsx#Sheet`), `openml:ID`, or a data frame.
    options : ReadOptions, optional
        Its fields may also be given one by one, as `keys`.
    task : {"classification", "regression"}, optional
        By default the target's values decide.
    infer : bool, default=True
        If not, the table is taken as a benchmark is: without looking for related rows or for codes such as -999, and
        with blanks that tell a model nothing. Stated `groups`, `time` and `missing` hold either way.
    data_dir : path, optional
        Searched for a copy of an OpenML set before the network is tried.
    """
    options = replace(options or ReadOptions(), **keys)
    with located(source if isinstance(source, str | os.PathLike) else "the data frame"):
        name, sheet = read_source(
            source,
            target=options.target,
            encoding=options.encoding,
            header_rows=options.header_rows,
            transpose=options.transpose,
            data_dir=data_dir,
        )
        header = Header(sheet)
        roles = Roles.named(header, options, infer)
        table = TableMaker(sheet, header, roles, options, "answer" if infer else "benchmark").table(
            name, task, data_dir
        )
    del sheet
    pa.default_memory_pool().release_unused()  # Arrow would hold on to the text's memory, twice the table's.
    return table

"""Readers for the formats that are not text: workbooks, parquet and MATLAB files."""

import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from fsbench.arrays import Array
from fsbench.data.frames import as_text
from fsbench.data.readers import sheet as limits
from fsbench.data.readers.arrow import from_arrow
from fsbench.data.readers.locate_table import find_table
from fsbench.data.readers.sheet import Sheet, check_bytes, check_cells, listed, trimmed
from fsbench.data.table import unnamed_columns
from fsbench.errors import InputError

_DECLARED_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*><(?!/)')


def read_workbook(path: Path) -> list[Sheet]:
    """Every visible sheet that holds a table."""
    _check_workbook_size(path)
    sheets, refusals = [], []
    with CalamineWorkbook.from_path(path) as book:
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            page = book.get_sheet_by_name(about.name, load_merged_cells=False)
            values = page.to_python(skip_empty_area=False, preserve_errors=True)
            rows = ([cell.value if isinstance(cell, CellError) else as_text(cell) for cell in row] for row in values)
            try:
                sheets.append(replace(find_table(enumerate(rows, 1), height=len(values)), title=about.name))
            except InputError as refusal:
                refusals.append(f"sheet {about.name!r}: {refusal}")
    if not sheets:
        raise InputError("; ".join(refusals[:3]) or "it has no visible sheet")
    return sheets


def _check_workbook_size(path: Path) -> None:
    """A sheet is unpacked into a full grid, so one stray cell in a far corner could take all memory."""
    with ZipFile(path) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "an unpacked workbook")
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as part:
                chunk = part.read(1 << 20)
                rows, columns = _grid(_DECLARED_CORNER.findall(chunk))
                if 0 < rows * columns <= limits.MAX_CELLS:
                    continue
                rows = columns = 0  # The declared size counts cells that are only formatted.
                while chunk:
                    rows, columns = map(max, (rows, columns), _grid(_FILLED_CELL.findall(chunk)))
                    check_cells(rows, columns)
                    chunk = (more := part.read(1 << 20)) and chunk[-200:] + more


def _grid(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    letters = max({column for column, _ in cells}, key=lambda column: (len(column), column), default=b"")
    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in cells[-1:]), default=0), columns


def read_parquet(path: Path) -> list[Sheet]:
    with pq.ParquetFile(path, pre_buffer=False) as file:
        check_cells(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read()
    return [from_arrow(table)]


def read_matlab(path: Path) -> list[Sheet]:
    from scipy.io import loadmat, matlab, whosmat
    from scipy.sparse import issparse

    with path.open("rb") as file:
        if matlab.matfile_version(file)[0] == 2:
            raise InputError("it is a MATLAB v7.3 file; save it again with save('FILE.mat', 'X', 'Y', '-v7')")
        shapes = {name: shape for name, shape, _ in whosmat(file)}
        wanted = [name if name in shapes else name.lower() for name in "XY"]
        if not set(wanted) <= set(shapes):
            raise InputError(f"it needs the variables X and Y, and has {listed(shapes) or 'none'}")
        for name in wanted:
            check_cells(shapes[name][0], int(np.prod(shapes[name][1:])))
        variables = loadmat(file, variable_names=wanted)
    X, Y = (value.toarray() if issparse(value) else value for value in map(variables.get, wanted))
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise InputError("X must be a matrix of real numbers, with a row for each sample")
    if Y.size != max(Y.shape) or Y.size not in X.shape:
        raise InputError(f"Y must hold one label for each of the {len(X)} rows of X, but its size is {Y.shape}")
    notes = []
    if len(X) != Y.size:
        X, notes = X.T, ["X has a column for each label in Y, so it was transposed"]
    labels = _matlab_labels(Y.ravel())
    width = X.shape[1]
    return [
        Sheet(
            names=[*unnamed_columns(width), "Y"],
            width=width + 1,
            column=lambda position: pa.array(X[:, position].astype(float)) if position < width else labels,
            rows=np.arange(1, len(X) + 1),
            notes=notes,
        )
    ]


def _matlab_labels(Y: Array) -> pa.Array:
    if Y.dtype.kind in "biuf":
        return pa.array(Y.astype(float), from_pandas=True)
    return trimmed(pa.array(["".join(map(as_text, np.ravel(cell))) for cell in Y], pa.string()))

"""Reads MATLAB files: a matrix and a vector of labels under any names, or one matrix that includes the labels."""

import io
import math
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any, Literal

import numpy as np
import pyarrow as pa

from fsbench.basics.arrays import Array
from fsbench.basics.errors import InputError
from fsbench.data.frames import as_text
from fsbench.data.readers.limits import check_bytes, check_cells, check_expansion
from fsbench.data.readers.sheet import Sheet, listed, trimmed
from fsbench.data.readers.table_file import TableFile
from fsbench.data.table import unnamed_columns

_HEADER_BYTES = 128
_COMPRESSED = 15  # The type of a data element, in MathWorks' "MAT-File Format".
_MOST_CLASSES = 20


def read_matlab(file: TableFile) -> list[Sheet]:
    variables = _load(file)
    if usual := _usual_names(variables):
        return [_labelled(usual[0], variables[usual[0]], "Y", variables[usual[1]], None)]
    matrices = [name for name, value in variables.items() if _is_numeric(value) and _length(value) is None]
    vectors = {name: _cells(value) for name, value in variables.items() if (_length(value) or 0) > 1}
    named = [name for name in vectors if name.casefold() == str(file.target).casefold()]
    labels = named or [name for name, cells in vectors.items() if 2 <= len(cells.unique()) <= len(cells) / 2]
    pairs = [(X, Y) for X in matrices for Y in labels if len(vectors[Y]) in variables[X].shape]
    if not pairs and len(matrices) == 1:  # Measurements may be a target too, but not as the labels' rival.
        numeric = [name for name in vectors if _is_numeric(variables[name])]
        pairs = [(matrices[0], Y) for Y in numeric if len(vectors[Y]) == variables[matrices[0]].shape[0]]
        if not pairs or (file.target or "").lstrip("-").isdigit():
            return [_unlabelled(variables[matrices[0]], file.target)]
    if len(pairs) != 1:
        found = ", ".join(f"{name!r} ({' × '.join(map(str, value.shape))})" for name, value in variables.items())
        advice = "name the labels with target=, or save" if len({Y for _, Y in pairs}) > 1 else "save"
        raise InputError(
            f"its variables do not show which are the features and which the labels; {advice} them as X and Y. "
            f"It has {found[:300] or 'none that are plain arrays (save a table with writetable)'}"
        )
    ((X, Y),) = pairs
    width = math.prod(variables[X].shape) // len(vectors[Y])
    texts = [cells for cells in vectors.values() if cells.type == pa.string() and not cells.null_count]
    names = [cells.to_pylist() for cells in texts if len(cells) == len(cells.unique()) == width != len(vectors[Y])]
    sheet = _labelled(X, variables[X], Y, variables[Y], names[0] if len(names) == 1 else None)
    sheet.notes.insert(0, f"read the variable {X!r} as the features and {Y!r} as the target")
    return [sheet]


def _usual_names(variables: dict[str, Any]) -> list[str]:
    names = [name if name in variables else name.lower() for name in "XY"]
    return names if set(names) <= set(variables) else []


def _labelled(matrix: str, X: Any, vector: str, Y: Any, names: list[str] | None) -> Sheet:
    if not _is_numeric(X):
        raise InputError(f"{matrix} must be a matrix of real numbers, with a row for each sample")
    if _length(Y) not in X.shape:
        raise InputError(
            f"{vector} must hold one label for each of the {X.shape[0]} rows of {matrix}, but its size is {Y.shape}"
        )
    X, labels, notes = _dense(X), _cells(Y), []
    if len(X) != len(labels):
        X, notes = X.T, [f"{matrix} has a column for each label in {vector}, so it was transposed"]
    width = X.shape[1]
    return Sheet(
        names=[*(names or unnamed_columns(width)), vector],
        width=width + 1,
        column=lambda position: pa.array(X[:, position].astype(float)) if position < width else labels,
        rows=np.arange(1, len(X) + 1),
        targets=[vector],
        samples_in_rows=True,
        notes=notes,
    )


def _unlabelled(matrix: Any, target: str | None) -> Sheet:
    """The first or last column is the target if the other is not, like it, a few whole numbers."""
    X = _dense(matrix)
    most = min(_MOST_CLASSES, len(X) / 2)
    ends = [j for j in (0, X.shape[1] - 1) if 2 <= len(np.unique(X[:, j])) <= most and not (X[:, j] % 1).any()]
    label = f"x{ends[0]}" if len(ends) == 1 and target is None else None
    return Sheet(
        names=None,
        width=X.shape[1],
        column=lambda position: pa.array(X[:, position].astype(float)),
        rows=np.arange(1, len(X) + 1),
        targets=[label] if label else [],
        notes=[f"took column {label!r} as the target; target=POSITION names another"] if label else [],
    )


def _is_numeric(value: Any) -> bool:
    return value.ndim == 2 and value.dtype.kind in "biuf" and 0 not in value.shape


def _length(value: Any) -> int | None:
    """That of a vector, and None for anything else."""
    return max(value.shape) if math.prod(value.shape) == max(value.shape, default=0) else None


def _dense(value: Any) -> Array:
    return value if isinstance(value, np.ndarray) else value.toarray()


def _cells(vector: Any) -> pa.Array:
    values = _dense(vector).ravel()
    if values.dtype.kind in "biuf":
        return pa.array(values.astype(float), from_pandas=True)
    return trimmed(pa.array(["".join(map(as_text, np.ravel(cell))) for cell in values], pa.string()))


def _load(file: TableFile) -> dict[str, Any]:
    """X and Y if it has them, and otherwise all arrays, those in a structure included."""
    from scipy.io import loadmat, matlab, whosmat

    with file.seekable() as stream:
        version = matlab.matfile_version(stream)[0]
        if version == 2:
            raise InputError("it is a MATLAB v7.3 file; save it again with save('FILE.mat', 'X', 'Y', '-v7')")
        found = dict(_survey(stream)) if version else {name: (shape, 0) for name, shape, _ in whosmat(stream)}
        wanted = _usual_names(found) or list(found)
        for name in wanted:
            check_cells(found[name][0][0], math.prod(found[name][0][1:]))
        size = sum(found[name][1] for name in wanted)
        check_bytes(size, f"the unpacked {listed(wanted)}")
        check_expansion(file.size, "unpacked, it", text=size)
        stream.seek(0)
        loaded = loadmat(stream, variable_names=wanted)
    variables = {}
    for name in wanted:
        value = loaded[name]
        if not value.dtype.names:
            variables[name] = value
        elif value.size == 1:
            fields = {field: value.flat[0][field] for field in value.dtype.names}
            variables |= {
                field: part for field, part in fields.items() if hasattr(part, "dtype") and not part.dtype.names
            }
    for value in variables.values():
        if _is_numeric(value):
            file.check_shape(*value.shape)
    return variables


def _survey(stream: IO[bytes]) -> Iterator[tuple[str, tuple[tuple[int, ...], int]]]:
    """Each array's name, shape and unpacked bytes. SciPy's list of a whole file stops at an object, such as a table."""
    from scipy.io import whosmat

    stream.seek(0)
    header = stream.read(_HEADER_BYTES)
    order: Literal["little", "big"] = "little" if header.endswith(b"IM") else "big"
    while tag := stream.read(8):
        kind, size = int.from_bytes(tag[:4], order), int.from_bytes(tag[4:], order)
        start = stream.read(min(size, 1 << 17))
        stream.seek(size - len(start), io.SEEK_CUR)
        if kind == _COMPRESSED:
            size = int.from_bytes(zlib.decompressobj().decompress(start, 8)[4:], order)
        with suppress(TypeError):
            ((name, shape, holds),) = whosmat(io.BytesIO(header + tag + start))
            if holds not in ("object", "function", "opaque") and not name.startswith("__"):
                yield name, (shape or (1,), size)

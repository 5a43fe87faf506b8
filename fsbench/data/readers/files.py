"""Chooses the reader for a file, and finds files in a folder of copies."""

import re
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from pathlib import Path

from fsbench.basics.errors import InputError
from fsbench.data.readers.arff import read_arff
from fsbench.data.readers.delimited import read_delimited
from fsbench.data.readers.geo import is_series_matrix, read_series_matrix
from fsbench.data.readers.libsvm import is_libsvm, read_libsvm
from fsbench.data.readers.matlab import read_matlab
from fsbench.data.readers.parquet import read_parquet
from fsbench.data.readers.sheet import Sheet, one_line
from fsbench.data.readers.statistical import FUNCTIONS, read_statistical
from fsbench.data.readers.table_file import COMPRESSED, TableFile, unpacked_name
from fsbench.data.readers.workbook import read_workbook

Reader = Callable[[TableFile], list[Sheet]]

READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".data", ".dat"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".libsvm", ".svm", ".svmlight"), read_libsvm),
    **dict.fromkeys(FUNCTIONS, read_statistical),
    ".arff": read_arff,
    ".mat": read_matlab,
}


def read_sheets(
    path: Path, encoding: str | None = None, target: str | None = None, header_rows: int | None = None
) -> list[Sheet]:
    """The tables in a file: one, unless it is a workbook. In a MATLAB file, `target` may name a variable."""
    try:
        file = TableFile(path, READERS, encoding, target, header_rows)
        sheets = _reader(file)(file)
    except InputError:
        raise
    except UnicodeError as error:
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise InputError(f"its text is not all {tried}; save it as UTF-8, or give its encoding=") from error
    except PermissionError as error:
        raise InputError("no permission to read it; is it open in another program?") from error
    except MemoryError as error:
        raise InputError("there is not enough memory to read it") from error
    except Exception as error:  # Each library has its own errors for a damaged file, down to IndexError.
        ending = path.name.removeprefix(table_name(path)).lower()
        raise InputError(f"it cannot be read as a {ending} file ({one_line(error)})") from error
    for sheet in sheets:
        sheet.notes[:0] = file.notes
    return sheets


def _reader(file: TableFile) -> Reader:
    """By the file's ending, but for two layouts that are published as .txt or under any name."""
    reader = READERS.get(file.ending, read_delimited)
    if reader is not read_delimited:
        return reader
    with nullcontext() if file.ending in READERS else suppress(InputError, UnicodeError):
        if is_series_matrix(file.first_lines):
            return read_series_matrix
        if is_libsvm(file.first_lines):
            return read_libsvm
    if file.ending in READERS or (file.compressed and not file.ending):
        return read_delimited
    raise InputError(f"its ending must be one of {', '.join(READERS)}, alone or before {', '.join(COMPRESSED)}")


def find_copies(data_dir: Path | None, stems: Iterable[str]) -> list[Path]:
    """The readable files under `data_dir` with one of these names, however spelt, nearest first."""
    if data_dir is None:
        return []
    folder = Path(data_dir).expanduser()
    if not folder.is_dir():
        raise InputError(f"data_dir {str(data_dir)!r} is not a folder")
    wanted = set(map(bare, stems))
    named = (path for path in folder.rglob("*") if _ending(path) in READERS and bare(table_name(path)) in wanted)
    copies = (path for path in named if path.is_file() and not path.name.startswith((".", "~")))
    return sorted(copies, key=lambda path: (len(path.parts), path))


def bare(name: str) -> str:
    """A name without its letter case and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def table_name(path: Path) -> str:
    """`table` for both `table.tsv` and `table.tsv.gz`."""
    name = unpacked_name(path)
    return name.stem if name.suffix.lower() in READERS else name.name


def _ending(path: Path) -> str:
    return unpacked_name(path).suffix.lower()

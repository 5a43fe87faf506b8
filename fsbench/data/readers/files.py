"""Chooses the reader for a file, and finds files in a folder of copies."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from fsbench.data.readers.binary import read_matlab, read_parquet, read_workbook
from fsbench.data.readers.sheet import Sheet, one_line
from fsbench.data.readers.text import read_arff, read_delimited
from fsbench.errors import InputError

READERS: dict[str, Callable[[Path], list[Sheet]]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".data", ".dat"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), read_workbook),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    ".arff": read_arff,
    ".mat": read_matlab,
}


def read_sheets(path: Path, encoding: str | None = None) -> list[Sheet]:
    """The tables in a file: one, unless it is a workbook."""
    suffix = path.suffix.lower()
    if suffix not in READERS:
        raise InputError(f"its ending must be one of {', '.join(READERS)}")
    try:
        return READERS[suffix](path)
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError("its text is not all UTF-8, UTF-16 or Windows-1252; save it as UTF-8") from error
    except PermissionError as error:
        raise InputError("no permission to read it; is it open in another program?") from error
    except Exception as error:  # Each library has its own errors for a damaged file, down to IndexError.
        raise InputError(f"it cannot be read as a {suffix} file ({one_line(error)})") from error


def find_copies(data_dir: Path | None, stems: Iterable[str]) -> list[Path]:
    """The readable files under `data_dir` with one of these names, however spelt, nearest first."""
    if data_dir is None:
        return []
    folder = Path(data_dir).expanduser()
    if not folder.is_dir():
        raise InputError(f"data_dir {str(data_dir)!r} is not a folder")
    wanted = set(map(bare, stems))
    named = (path for path in folder.rglob("*") if path.suffix.lower() in READERS and bare(path.stem) in wanted)
    copies = (path for path in named if path.is_file() and not path.name.startswith((".", "~")))
    return sorted(copies, key=lambda path: (len(path.parts), path))


def bare(name: str) -> str:
    """A name without its letter case and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def table_name(path: Path) -> str:
    return path.stem

"""From what the user gives as `data` (a file, a sheet of a workbook, an OpenML set or a data frame) to a Sheet."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from fsbench.basics.errors import InputError
from fsbench.data.named.local_copies import openml_sheet
from fsbench.data.readers.arrow import read_frame
from fsbench.data.readers.files import read_sheets, table_name
from fsbench.data.readers.header import Header
from fsbench.data.readers.limits import MIN_ROWS
from fsbench.data.readers.sheet import Sheet, listed
from fsbench.data.readers.transposing import oriented

FRAME_NAME = "frame"


def read_source(
    source: object,
    *,
    target: str | None = None,
    encoding: str | None = None,
    header_rows: int | None = None,
    transpose: bool = False,
    data_dir: Path | None = None,
) -> tuple[str, Sheet]:
    """Read a source's columns, before any of them has a role.

    Parameters
    ----------
    source : str, path or data frame
        A file, one sheet of a workbook (`book.xlsx#Sheet`), `openml:ID`, or a pandas, polars or Arrow table.
    target : str, optional
        The target's name. It picks the sheet of a workbook, and a table in which it names a row is transposed.
    encoding : str, optional
        That of a text file. By default UTF-8, UTF-16 or Windows-1252.
    header_rows : int, optional
        How many rows of a text file or worksheet name the columns, below any titles. By default the values decide.
    transpose : bool
        Whether the source has a row for each feature and a column for each sample.
    data_dir : path, optional
        Searched for a copy of an OpenML set before the network is tried.

    Returns
    -------
    name : str
        The name under which the table's runs are stored.
    sheet : Sheet
    """
    if not isinstance(source, str | os.PathLike):
        name, sheet = FRAME_NAME, read_frame(source)
    elif isinstance(source, str) and source.lower().startswith("openml:"):
        if not (match := re.fullmatch(r"\s*([0-9]{1,9})\s*", source[len("openml:") :])):
            raise InputError("an OpenML set is named by its number, as in openml:61")
        name, sheet = f"openml_{int(match[1])}", openml_sheet(int(match[1]), data_dir)
    else:
        path, title = _locate(os.fspath(source))
        name = f"{table_name(path)}_{title}" if title else table_name(path)
        sheet = _choose_sheet(read_sheets(path, encoding, target, header_rows), title, target, transpose)
    return name, oriented(sheet, target, transpose)


def _locate(source: str) -> tuple[Path, str | None]:
    try:
        path = Path(source).expanduser()
        if path.is_file():
            return path, None
        book = re.fullmatch(r"(.+\.xls[xm])#(.+)", str(path), re.IGNORECASE)
        if book and Path(book[1]).is_file():
            return Path(book[1]), book[2]
        if path.exists():
            raise InputError("it is not a file; name one file")
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    except (OSError, RuntimeError) as error:
        raise InputError(f"it cannot be opened ({error})") from error
    nearest = get_close_matches(path.name, beside, n=1, cutoff=0.8)
    raise InputError("no such file" + (f"; did you mean {nearest[0]!r}?" if nearest else ""))


def _choose_sheet(sheets: list[Sheet], title: str | None, target: str | None, transpose: bool) -> Sheet:
    titles = listed(sheet.title for sheet in sheets)
    if title is not None:
        for sheet in sheets:
            if sheet.title.casefold() == title.casefold():
                return sheet
        raise InputError(f"it has no sheet {title!r} with a table; there is {titles}")
    if len(sheets) == 1:
        return sheets[0]
    fitting = []
    for sheet in sheets:
        with suppress(InputError):
            turned = oriented(sheet, target, transpose)
            Header(turned).find_target(target)
            fitting += [sheet] * (len(turned.rows) >= MIN_ROWS)
    if len(fitting) != 1:
        raise InputError(
            f"{'several' if fitting else 'none'} of its sheets ({titles}) have rows and the target column; "
            f"name one, as in FILE.xlsx#{(fitting or sheets)[0].title}"
        )
    fitting[0].notes.insert(0, f"read sheet {fitting[0].title!r}, the only table with the target column")
    return fitting[0]

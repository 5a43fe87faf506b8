"""The user's own tables in a sweep or a study: folders and globs, and a distinct name for each table."""

import glob
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.basics.words import printable
from fsbench.planning import keys
from fsbench.planning.sweeps import Sweep, combinations
from fsbench.store.cells import Cell

_NOT_TABLES = (".", "~", "readme", "license", "licence")  # Hidden files, Office's lock files and notices.


@dataclass(frozen=True, eq=False)
class NamedTable:
    """A file or a data frame under a name that the user chose."""

    name: str
    data: Any

    def __repr__(self) -> str:
        return self.name


def expand(values: Iterable[Any], beside: Path | None = None) -> list[Any]:
    """Each folder or glob replaced by its files. A path that leads nowhere is tried in the folder `beside`."""
    found: list[Any] = []
    for value in values:
        if not isinstance(value, str) or value.lower().startswith("openml:"):
            found.append(value)
        else:
            files = _files(value) or (_files(str(beside / value)) if beside else [])
            if not files and "*" in value:
                raise InputError(f"no file of a table matches data={value}")
            found += files or [value]  # Reading it says what is wrong.
    return found


def rows(sweep: Sweep) -> Iterator[dict[str, Any]]:
    """The sweep's combinations. Own tables stand beside its named sets, which take none of the tables' keys."""
    if not ("dataset" in sweep and any(value is not None for value in sweep.get("data", []))):
        yield from combinations(sweep)
        return
    yield from combinations({key: values for key, values in sweep.items() if key not in keys.TableKeys.names()})
    yield from combinations({key: values for key, values in sweep.items() if key != "dataset"})


def name_of(data: Any) -> str:
    """What a table will be called, as far as is known without reading it."""
    from fsbench.data.readers.files import table_name

    if isinstance(data, NamedTable):
        return data.name
    return table_name(Path(data.replace("openml:", "openml_"))) if isinstance(data, str) else "frame"


def source_of(data: Any, checksum: str = "") -> str:
    """Where a table came from, in the user's words. A data frame is told from others by its `checksum`."""
    if isinstance(data, NamedTable) and isinstance(data.data, str):
        return data.data
    return data if isinstance(data, str) else f"{name_of(data)} {checksum}".strip()


def with_distinct_names(cells: Iterable[Cell], origins: dict[Cell, keys.TableKeys]) -> dict[Cell, Cell]:
    """Each cell with its replacement. Tables that share a name are called by their paths and the keys that differ."""
    namesakes: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        namesakes[cell.dataset].append(cell)
    renamed = {}
    for group in namesakes.values():
        described = {cell: _description(origins[cell]) if cell in origins else {} for cell in group}
        own = [description for description in described.values() if description]
        differing = [key for key in own[0] if len({entry[key] for entry in own}) > 1] if own else []
        beside_named = len(own) < len(group)
        for cell, description in described.items():
            renamed[cell] = cell
            if description and (differing or beside_named):
                name = description["data"] if beside_named or "data" in differing else cell.dataset
                name += " (own)" * (beside_named and name == cell.dataset)
                name += "".join(f" {key}={description[key]}" for key in differing if key != "data")
                renamed[cell] = replace(cell, dataset=name)
                origins[renamed[cell]] = origins[cell]
    return renamed


def _description(own: keys.TableKeys) -> Mapping[str, str]:
    values = own.as_dict() | {"data": source_of(own.data), "test_data": None}
    return {key: printable(",".join(v) if isinstance(v, list) else str(v)) for key, v in values.items()}


def _files(text: str) -> list[str]:
    try:
        path = Path(text).expanduser()
        if path.is_file() or Path(str(path).rpartition("#")[0]).is_file():
            return [text]
        if not path.is_dir():
            return _tables(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207 (it may be absolute)
        if found := _tables(path.iterdir()):
            return found
    except (OSError, RuntimeError, ValueError):
        return []
    raise InputError(f"the folder {text} holds no file of a table")


def _tables(paths: Iterable[Path]) -> list[str]:
    from fsbench.data.readers.files import READERS

    return sorted(
        str(path)
        for path in paths
        if path.is_file() and not path.name.lower().startswith(_NOT_TABLES)
        if any(suffix.lower() in READERS for suffix in path.suffixes[-2:])
    )

"""The results on disk: one parquet file of one row for each seeded run."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fsbench.errors import InputError
from fsbench.store.cells import Cell, runs_of
from fsbench.store.schema import SCHEMA

FORMAT_VERSION = 1

_IDENTITY = ["key", "repeat", "format_version"]
_CHUNK = 256  # One-row tables are merged this many at a time; apart, each costs far more memory than its row.


@dataclass(frozen=True)
class Stored:
    """The runs that could be read, the reason for each file that could not, and the runs that each archive gave."""

    runs: pa.Table
    damaged: dict[Path, str]
    archived: dict[Path, pa.Table]


class Store:
    """A folder of runs. All but the runs' files begin with `_` or `.`, so `pandas.read_parquet(root)` reads it.

    `archives` are files of many runs, which stand in for the wanted runs that the folder lacks.
    """

    def __init__(self, root: Path, archives: Sequence[Path] = ()) -> None:
        self.root, self.archives = root, archives
        self._marker = root / "_format.json"
        if self._marker.is_file():
            try:
                version = int(json.loads(self._marker.read_bytes())["format_version"])
            except (ValueError, LookupError, TypeError):
                return  # Each run's file carries the version too.
            _require_known(version, root)

    def create(self) -> None:
        """Make the folder and prove that it can be written, before any work is done."""
        write_atomically(self._marker, json.dumps({"format_version": FORMAT_VERSION}).encode())

    def path(self, cell: Cell, repeat: int) -> Path:
        return self.root / slug(cell.dataset) / slug(cell.optimizer) / _file_name(cell.key, repeat)

    def write(self, cell: Cell, row: Mapping[str, Any]) -> None:
        sink = pa.BufferOutputStream()
        table = pa.Table.from_pylist([{**row, "format_version": FORMAT_VERSION}], schema=SCHEMA)
        # Statistics, dictionaries and a second schema would double the size of a one-row file.
        pq.write_table(table, sink, write_statistics=False, use_dictionary=False, store_schema=False)
        write_atomically(self.path(cell, row["repeat"]), sink.getvalue().to_pybytes())
        self._failure_path(cell, row["repeat"]).unlink(missing_ok=True)

    def write_failure(self, cell: Cell, repeat: int, error: str, traceback: str = "") -> None:
        record = {"key": cell.key, "dataset": cell.dataset, "optimizer": cell.optimizer, "repeat": repeat}
        record |= {"error": error, "traceback": traceback}
        write_atomically(self._failure_path(cell, repeat), json.dumps(record, indent=1).encode())

    def failures(self) -> list[dict[str, Any]]:
        """The `key`, `dataset`, `optimizer`, `repeat` and `error` of each run whose latest try failed."""
        found = []
        for path in sorted(self.root.glob("_failed/[!.]*.json")):
            with suppress(ValueError, LookupError, TypeError):  # Without its record, a run counts as missing.
                record = json.loads(path.read_bytes())
                found.append({name: record[name] for name in ("key", "dataset", "optimizer", "repeat", "error")})
        return found

    def read(self, cells: Iterable[Cell] | None = None, columns: Sequence[str] | None = None) -> Stored:
        """The stored runs of `cells`, up to their `repeats`; or all that is stored. `key` and `repeat` always come."""
        wanted = runs_of(cells or ())
        if cells is None:
            paths = sorted(self.root.glob("**/[!._]*.parquet"))
        else:
            paths = [path for (_, repeat), cell in wanted.items() if (path := self.path(cell, repeat)).exists()]
        names = [name for name in SCHEMA.names if columns is None or name in columns or name in _IDENTITY]
        schema = pa.schema([SCHEMA.field(name) for name in names])
        damaged: dict[Path, str] = {}
        rows = _readable(paths, schema, damaged)
        chunks = [schema.empty_table()]
        while chunk := list(islice(rows, _CHUNK)):
            chunks.append(pa.concat_tables(chunk).combine_chunks())
        runs, archived = pa.concat_tables(chunks), {}
        for archive in self.archives:
            lacking = wanted.keys() - set(run_ids(runs))
            if lacking and len(found := _from_archive(archive, lacking, names)):
                runs, archived[archive] = pa.concat_tables([runs, found.cast(schema)]), found
        return Stored(runs, damaged, archived)

    def _failure_path(self, cell: Cell, repeat: int) -> Path:
        return self.root / "_failed" / f"{cell.key}-{repeat}.json"


def run_ids(runs: pa.Table) -> Iterator[tuple[str, int]]:
    return zip(runs["key"].to_pylist(), runs["repeat"].to_pylist(), strict=True)


def write_archive(runs: pa.Table, path: Path) -> None:
    """Many runs in one compact file, in an order that does not depend on how they were gathered."""
    ordered = runs.sort_by([(name, "ascending") for name in ("dataset", "optimizer", "key", "repeat")])
    rising = [f"{name}.list.element" for name in ("selected_index", "curve_evaluation", "curve_iteration")]
    others = [f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name for field in SCHEMA]
    sink = pa.BufferOutputStream()
    pq.write_table(
        ordered,
        sink,
        compression="zstd",
        compression_level=19,
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        use_dictionary=[name for name in others if name not in rising],
    )
    write_atomically(path, sink.getvalue().to_pybytes())


def slug(name: str) -> str:
    """A name that is safe as one step of a path on any system."""
    return re.sub(r"[^\w-]+", "_", name).strip("_")[:60] or "table"


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, whatever happens to this process or the disk."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error  # A full disk names no file by itself.


def _file_name(key: str, repeat: int) -> str:
    return f"{key}-{repeat:03d}.parquet"


def _require_known(version: int, where: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{where} holds results in format {version}, but this fsbench reads up to format {FORMAT_VERSION}; "
            "upgrade fsbench or choose another runs_dir"
        )


def _from_archive(path: Path, wanted: Set[tuple[str, int]], names: list[str]) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            index = file.read(_IDENTITY)
            _require_known(max(index["format_version"].to_pylist(), default=0), path)
            chosen = [run in wanted for run in run_ids(index)]
            return file.read(names).filter(chosen) if any(chosen) else index.slice(0, 0)
    except (pa.ArrowException, KeyError) as error:
        raise InputError(f"{path} is not a whole archive of runs; restore it, or set archives_dir=null") from error


def _readable(paths: Iterable[Path], schema: pa.Schema, damaged: dict[Path, str]) -> Iterator[pa.Table]:
    names = schema.names
    for path in paths:
        try:
            table = pq.ParquetFile(pa.BufferReader(path.read_bytes())).read(names, use_threads=False)
        except (pa.ArrowException, OSError):
            damaged[path] = "not a whole parquet file"
            continue
        if "format_version" in table.column_names and len(table) == 1:
            version = table["format_version"][0].as_py()
            _require_known(version if isinstance(version, int) else 0, path)
        if len(table) != 1 or not table.schema.equals(schema):
            damaged[path] = "not a run of fsbench"
        elif path.name != _file_name(table["key"][0].as_py(), table["repeat"][0].as_py() or 0):
            damaged[path] = "holds another run than its name says"
        else:
            yield table

"""The results on disk: one parquet file of one row for each seeded run."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fsbench.basics.errors import InputError
from fsbench.store.atomic import write_atomically
from fsbench.store.cells import Cell, runs_of
from fsbench.store.run_files import FORMAT_VERSION, Damaged, RunFile, encode, holds_its_run, require_known_format
from fsbench.store.schema import CLASS_SCORES, SCHEMA
from fsbench.store.staleness import Use, stale_keys

_IDENTITY = ["key", "repeat", "format_version"]
_FAILURE_FIELDS = ("key", "dataset", "optimizer", "repeat", "error")
_CHUNK = 256  # One-row tables are merged this many at a time; apart, each costs far more memory than its row.
# pandas takes a folder's columns from its first file in sorted order, and silently drops all others. This file has
# every column and no rows, and "+" sorts before any character of a data set's folder.
_ALL_COLUMNS = "+columns"
_MARKER, _RESCORED = "_format.json", "_rescored"


@dataclass(frozen=True)
class Stored:
    """The runs that could be read, the reason for each file that could not, and the runs that each archive gave."""

    runs: pa.Table
    damaged: dict[Path, str]
    archived: dict[Path, pa.Table]


class Store:
    """The runs in the folder `root`, which `pandas.read_parquet` can read whole, or in memory if that is None.

    `archives` are files of many runs, which stand in for the wanted runs that the store lacks.
    """

    def __init__(self, root: Path | None, archives: Sequence[Path] = ()) -> None:
        self.root, self.archives = root, archives
        self._runs: dict[tuple[str, int], pa.Table] = {}
        self._records: dict[str, dict[str, Any]] = {}
        self._created = False
        if root and (version := _format_of(root)):
            require_known_format(version, root)

    def create(self) -> None:
        """Make the folder and prove that it can be written, before any work is done."""
        if self.root:
            marker, all_columns, columns = self.root / _MARKER, self.root / _ALL_COLUMNS, SCHEMA
            if all_columns.is_file() and b"PAR1" not in all_columns.read_bytes():  # Parquet's first and last bytes.
                raise InputError(f"{all_columns} was not written by fsbench; move it, or choose another runs_dir")
            if not marker.is_file() or _format_of(self.root):  # Any other file of that name is left alone.
                write_atomically(marker, json.dumps({"format_version": FORMAT_VERSION}).encode())
            with suppress(pa.ArrowException, OSError, ValueError):  # A later fsbench may have added columns.
                columns = pa.unify_schemas([SCHEMA, pq.read_schema(all_columns)]).remove_metadata()
            write_atomically(all_columns, encode(columns.empty_table()))
        self._created = True

    def path(self, cell: Cell, repeat: int) -> Path:
        return self._folder(cell.dataset, cell.optimizer) / _file_name(cell.key, repeat)

    def write(self, cell: Cell, row: Mapping[str, Any]) -> None:
        run = pa.Table.from_pylist([{**row, "format_version": FORMAT_VERSION}], schema=SCHEMA)
        failure = _failure_name(cell, row["repeat"])
        if self.root is None:
            self._runs[cell.key, row["repeat"]] = run
            self._records.pop(failure, None)
            return
        if not self._created:
            self.create()
        # Statistics and dictionaries would double the size of a one-row file.
        path = self.path(cell, row["repeat"])
        write_atomically(path, encode(run, path.name, write_statistics=False, use_dictionary=False))
        (self.root / failure).unlink(missing_ok=True)

    def write_failure(self, cell: Cell, repeat: int, error: str, traceback: str = "") -> None:
        record = {"key": cell.key, "dataset": cell.dataset, "optimizer": cell.optimizer, "repeat": repeat}
        self._write_record(_failure_name(cell, repeat), record | {"error": error, "traceback": traceback})

    def add_scores(self, scores: Mapping[tuple[str, int], Mapping[str, Any]]) -> None:
        """Keep the `CLASS_SCORES` of older runs, by key and repeat. The runs' own files are never rewritten."""
        record = {"scores": {_file_name(*run): row for run, row in scores.items()}}
        name = f"{_RESCORED}/{_short_hash(repr(sorted(scores)))}.json"
        self._records[name] = record
        with suppress(OSError):  # In a folder that cannot be written, they serve this command alone.
            self._write_record(name, record)

    def failures(self) -> list[dict[str, Any]]:
        """The `key`, `dataset`, `optimizer`, `repeat` and `error` of each run whose latest try failed."""
        return list(self._read_records("_failed", _FAILURE_FIELDS))

    def note_used(self, cells: Iterable[Cell], files: Mapping[str, str]) -> None:
        """Record that a command asked for these versions of the user's tables and plugins, stored already or not.

        `files` gives the path of each of the user's tables by its cell's key.
        """
        now = time.time()
        own = (cell for cell in cells if cell.plugin or cell.key in files)
        for dataset, file, checksum, code in {(c.dataset, files.get(c.key), c.data_checksum, c.code) for c in own}:
            use = Use(dataset, self._file_id(file) if file else "", checksum, code, now)
            with suppress(OSError):  # A folder that cannot be written still serves its runs.
                self._write_record(f"_used/{_short_hash(ascii(use[:-1]))}.json", use._asdict())

    def stale(self, runs: pa.Table) -> dict[str, str]:
        """The reason for each key among `runs` whose code or data has been replaced."""
        uses = [Use(**record) for record in self._read_records("_used", Use._fields)]
        return stale_keys(runs, [use for use in uses if isinstance(use.time, float)])

    def read(self, cells: Iterable[Cell] | None = None, columns: Sequence[str] | None = None) -> Stored:
        """The stored runs of `cells`, up to their `repeats`; or all that is stored. `key` and `repeat` always come."""
        wanted = runs_of(cells or ())
        schema = pa.schema(field for field in SCHEMA if columns is None or field.name in (*columns, *_IDENTITY))
        damaged: dict[Path, str] = {}
        chunks = [schema.empty_table()]
        rows: Iterator[pa.Table]
        if self.root is None:
            rows = (run.select(schema.names) for id_, run in self._runs.items() if cells is None or id_ in wanted)
        elif cells is None:
            rows = _readable(sorted(self.root.glob("**/[!._]*.parquet")), schema, damaged)
        else:
            paths = self._paths_present(wanted)
            if len(schema) == len(_IDENTITY) and (intact := [run for run in paths if holds_its_run(paths[run])]):
                ids = [dict(zip(_IDENTITY, (*run, FORMAT_VERSION), strict=True)) for run in intact]
                chunks.append(pa.Table.from_pylist(ids, schema))
                paths = {run: paths[run] for run in sorted(paths.keys() - intact)}
            rows = _readable(paths.values(), schema, damaged)
        while chunk := list(islice(rows, _CHUNK)):
            chunks.append(pa.concat_tables(chunk).combine_chunks())
        runs, archived = pa.concat_tables(chunks), {}
        lacking = wanted.keys() - run_ids(runs)
        for archive in self.archives:
            if lacking and len(found := read_archive(archive, lacking, schema)):
                runs, archived[archive] = pa.concat_tables([runs, found]), found
                lacking.difference_update(run_ids(found))
        return Stored(self._with_added_scores(runs), damaged, archived)

    def _with_added_scores(self, runs: pa.Table) -> pa.Table:
        names = set(CLASS_SCORES) & set(runs.column_names)
        records = self._read_records(_RESCORED, ["scores"]) if names else ()
        if added := {file: row for record in records for file, row in record["scores"].items()}:
            rows = [added.get(_file_name(*run), {}) for run in run_ids(runs)]
            for name in names:
                scores = runs[name].fill_null(pa.array([row.get(name) for row in rows], pa.float64()))
                runs = runs.set_column(runs.column_names.index(name), name, scores)
        return runs

    def _paths_present(self, wanted: Mapping[tuple[str, int], Cell]) -> dict[tuple[str, int], Path]:
        """Each folder is listed once, since a study may want tens of thousands of runs."""

        @cache
        def listing(dataset: str, optimizer: str) -> dict[str, Path]:
            return {path.name: path for path in self._folder(dataset, optimizer).glob("*.parquet")}

        found = ((run, listing(cell.dataset, cell.optimizer).get(_file_name(*run))) for run, cell in wanted.items())
        return {run: path for run, path in found if path}

    def _folder(self, dataset: str, optimizer: str) -> Path:
        return (self.root or Path()) / slug(dataset) / slug(optimizer)

    def _file_id(self, file: str) -> str:
        """The same for one file from any working folder, and after the project's folder has moved."""
        path = os.path.realpath(Path(file).expanduser())
        with suppress(ValueError):  # On another drive.
            path = os.path.relpath(path, os.path.realpath(self.root or "."))
        return _short_hash(ascii(path))

    def _write_record(self, name: str, record: dict[str, Any]) -> None:
        if self.root:
            write_atomically(self.root / name, json.dumps(record, indent=1).encode())
        else:
            self._records[name] = record

    def _read_records(self, folder: str, names: Sequence[str]) -> Iterator[dict[str, Any]]:
        for name in sorted(name for name in self._records if name.startswith(folder)):
            yield {field: self._records[name][field] for field in names}
        for path in sorted(self.root.glob(f"{folder}/[!.]*.json")) if self.root else ():
            try:
                record = json.loads(path.read_bytes())
                yield {field: record[field] for field in names}
            except (OSError, ValueError, LookupError, TypeError):
                continue  # A record only adds detail to what the runs' files say.


def run_ids(runs: pa.Table) -> Iterator[tuple[str, int]]:
    return zip(runs["key"].to_pylist(), runs["repeat"].to_pylist(), strict=True)


def read_archive(path: Path, wanted: Set[tuple[str, int]] | None = None, schema: pa.Schema = SCHEMA) -> pa.Table:
    """The runs of an archive that are `wanted`, by key and repeat; all by default."""
    try:
        file = RunFile(path)
        chosen = None if wanted is None else file.rows_of(wanted)
        return file.read(schema, chosen) if chosen is None or any(chosen) else schema.empty_table()
    except Damaged as error:
        raise InputError(
            f"{path} is not a whole archive of runs ({error}); restore it, or set archives_dir=null"
        ) from error


def write_archive(runs: pa.Table, path: Path) -> None:
    """Many runs in one compact file, in an order that does not depend on how they were gathered."""
    ordered = runs.sort_by([(name, "ascending") for name in ("dataset", "optimizer", "key", "repeat")])
    rising = [f"{name}.list.element" for name in ("selected_index", "curve_evaluation", "curve_iteration")]
    others = [f"{field.name}.list.element" if pa.types.is_list(field.type) else field.name for field in runs.schema]
    content = encode(
        ordered,
        compression="zstd",
        compression_level=19,
        column_encoding=dict.fromkeys(rising, "DELTA_BINARY_PACKED"),
        use_dictionary=[name for name in others if name not in rising],
    )
    write_atomically(path, content)


def slug(name: str) -> str:
    """A name that is safe as one step of a path on any system."""
    return re.sub(r"[^\w-]+", "_", name).strip("_")[:60] or "table"


def _format_of(root: Path) -> int | None:
    """None if the folder's marker is missing or unreadable. Each run's file carries its format too."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return int(json.loads((root / _MARKER).read_bytes())["format_version"])
    return None


def _file_name(key: str, repeat: int) -> str:
    return f"{key}-{repeat:03d}.parquet"


def _failure_name(cell: Cell, repeat: int) -> str:
    return f"_failed/{cell.key}-{repeat}.json"


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _readable(paths: Iterable[Path], schema: pa.Schema, damaged: dict[Path, str]) -> Iterator[pa.Table]:
    for path in paths:
        try:
            if (file := RunFile(path)).n_runs != 1:
                raise Damaged("not a run of fsbench")
            run = file.read(schema)
            key, repeat = next(run_ids(run))
            if repeat is None or path.name != _file_name(key, repeat):
                raise Damaged("holds another run than its name says")
        except Damaged as error:
            damaged[path] = str(error)
        else:
            yield run

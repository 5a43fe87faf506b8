"""The bytes of a run's file and of an archive: parquet with a checksum of the whole file in its metadata."""

import json
import zlib
from collections.abc import Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fsbench.basics.errors import InputError
from fsbench.store import format_1
from fsbench.store.identity import key_of
from fsbench.store.schema import SCHEMA

FORMAT_VERSION = 2

_LABEL, _DIGITS = b"fsbench-crc32:", 8


class Damaged(Exception):
    """The file cannot be trusted. The message says why."""


def encode(runs: pa.Table, file_name: str = "", **options: Any) -> bytes:
    """A parquet file whose metadata holds the CRC-32 of all its other bytes. `options` are the writer's.

    A single run also records its `file_name`, for `holds_its_run`.
    """
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, runs.schema, store_schema=False, **options) as writer:
        writer.write_table(runs)
        writer.add_key_value_metadata({"written_as": _written_as(file_name), "checksum": _LABEL + b"0" * _DIGITS})
    content = sink.getvalue().to_pybytes()
    start = content.rindex(_LABEL) + len(_LABEL)
    return bytes(content[:start] + _checksum(content, start) + content[start + _DIGITS :])


def holds_its_run(path: Path) -> bool:
    """Whether this is an intact run of today's format under its own name. It is far quicker than parsing the file."""
    try:
        content = path.read_bytes()
    except OSError:
        return False
    return _written_as(path.name) in content and _checksum_matches(content) is True


class RunFile:
    """A file of one run or of many, in any format up to today's. Opening or reading it may raise `Damaged`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            content = path.read_bytes()
            self._file = pq.ParquetFile(pa.BufferReader(content))
            self.n_runs: int = self._file.metadata.num_rows
            self._names = set(self._file.schema_arrow.names)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise Damaged("not a whole parquet file") from error
        intact = _checksum_matches(content)
        if intact is None:
            intact = format_1.archive_is_intact(path, content)
        self._verified = intact is not None
        if intact is False:
            raise Damaged("its checksum does not match")
        if not self._names >= {"key", "repeat", "format_version"}:
            raise Damaged("not a run of fsbench")

    def read(self, schema: pa.Schema, rows: Sequence[bool] | None = None) -> pa.Table:
        """The columns of `schema`, null where the file is older than they are. `rows` chooses among the runs."""
        sources = [SCHEMA.field(old) for new, old in format_1.SCORES.items() if new in schema.names]
        runs = self._columns(pa.schema(dict.fromkeys([*schema, *sources])) if self._verified else SCHEMA)
        runs = runs if rows is None else runs.filter(rows)
        self._require_known_format(runs)
        # A column whose name is damaged would pass for a later one.
        if not (self._verified or (self._names <= set(SCHEMA.names) and _are_consistent(runs))):
            raise Damaged("its columns contradict each other")
        return format_1.with_scores(runs).select(schema.names)

    def rows_of(self, wanted: Set[tuple[str, int]]) -> list[bool]:
        """For each run, whether its key and repeat are `wanted`; an empty list if none is."""
        index = self._columns(pa.schema(map(SCHEMA.field, ("key", "repeat", "format_version"))))
        self._require_known_format(index)
        if {key for key, _ in wanted}.isdisjoint(index["key"].unique().to_pylist()):
            return []
        return [run in wanted for run in zip(index["key"].to_pylist(), index["repeat"].to_pylist(), strict=True)]

    def _columns(self, schema: pa.Schema) -> pa.Table:
        try:
            found = self._file.read([name for name in schema.names if name in self._names], use_threads=self.n_runs > 1)
            if not self._verified:
                found.validate(full=True)
            if len(found) != self.n_runs:
                raise Damaged("not a whole parquet file")
        except (pa.ArrowException, OSError, ValueError) as error:
            raise Damaged("not a whole parquet file") from error
        if found.schema.equals(schema):
            return found
        columns = [found[f.name] if f.name in self._names else pa.nulls(len(found), f.type) for f in schema]
        try:
            return pa.Table.from_arrays(columns, schema=schema)
        except (pa.ArrowException, ValueError, TypeError) as error:
            raise Damaged("not a run of fsbench") from error

    def _require_known_format(self, runs: pa.Table) -> None:
        versions = runs["format_version"]
        version = max(filter(None, (versions.unique() if len(runs) > 1 else versions).to_pylist()), default=0)
        if self._verified or self._names >= set(SCHEMA.names):  # Otherwise it is an old file with a damaged number.
            require_known_format(version, self._path)
        if version > 1 and not self._verified:
            raise Damaged("its checksum is missing")


def require_known_format(version: int, where: Path) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{where} holds results in format {version}, but this fsbench reads up to format {FORMAT_VERSION}; "
            "upgrade fsbench or choose another runs_dir"
        )


def _written_as(file_name: str) -> bytes:
    return f"format {FORMAT_VERSION} ({file_name})".encode()


def _checksum_matches(content: bytes) -> bool | None:
    """None if the file has no checksum."""
    footer = len(content) - 8 - int.from_bytes(content[-8:-4], "little")  # Parquet ends with its footer's length.
    start = content.rfind(_LABEL, max(footer, 0)) + len(_LABEL)
    return content[start : start + _DIGITS] == _checksum(content, start) if start >= len(_LABEL) else None


def _checksum(content: bytes, start: int) -> bytes:
    view = memoryview(content)
    return b"%08x" % zlib.crc32(view[start + _DIGITS :], zlib.crc32(view[:start]))


def _are_consistent(runs: pa.Table) -> bool:
    with suppress(ValueError, TypeError, OverflowError):
        rows = (run for batch in runs.to_batches(1024) for run in batch.to_pylist())
        return all(format_1.is_consistent(run) and run["key"] == _key(**run) for run in rows)
    return False


def _key(dataset: str, optimizer: str, settings: str, data_checksum: str, code: str, **run: Any) -> str:
    return key_of(dataset, optimizer, json.loads(settings), data_checksum, code, run["evaluation_version"])

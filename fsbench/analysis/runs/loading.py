"""From a store to one frame of runs."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from fsbench.analysis.runs.labels import method_label
from fsbench.basics.words import counted, listing
from fsbench.store.cells import Cell
from fsbench.store.runs import Store
from fsbench.store.schema import SCHEMA

# Long lists that no report shows.
_UNUSED = ("selected_index", "selected_by_size", "test_index", "test_prediction", "test_confidence")
_COLUMNS = [name for name in SCHEMA.names if name.removeprefix("forced_") not in _UNUSED]


@dataclass(frozen=True)
class Loaded:
    """`runs` has the store's columns, in any order of rows. `damaged` gives the reason for each unread file."""

    runs: pa.Table
    failures: list[dict[str, Any]] = field(default_factory=list)
    damaged: dict[str, str] = field(default_factory=dict)
    origins: list[str] = field(default_factory=list)  # A sentence for each archive that stood in for stored runs.
    stale: dict[str, str] = field(default_factory=dict)  # The reason, by key.

    def digest(self) -> str:
        digest = hashlib.sha256(repr([self.failures, self.damaged, self.origins, self.stale]).encode())
        for batch in self.runs.to_batches():
            digest.update(batch.serialize())
        return digest.hexdigest()


def load(store: Store, cells: Sequence[Cell] | None) -> Loaded:
    stored = store.read(cells, _COLUMNS)
    damaged = {path.relative_to(store.root or "").as_posix(): reason for path, reason in stored.damaged.items()}
    origins = [_origin(path, runs) for path, runs in stored.archived.items()]
    return Loaded(stored.runs, store.failures(), damaged, origins, store.stale(stored.runs) if cells is None else {})


def _origin(archive: Path, runs: pa.Table) -> str:
    optimizers = sorted(set(runs["optimizer"].to_pylist()))
    versions = sorted({json.loads(text)["fsbench"] for text in runs["versions"].unique().to_pylist()})
    return (
        f"From the archive {archive.parent.name}/{archive.name}, made with fsbench {listing(versions)}: "
        f"{counted(len(runs), 'run')} of {listing(map(method_label, optimizers))}."
    )

"""Which stored runs are stale: made with code or data that has been replaced since."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

import pyarrow as pa

from fsbench.configs import catalog
from fsbench.evaluation.models.backends import BACKENDS, CHOICE_REVISION, stored_backend
from fsbench.optimizers import plugins
from fsbench.optimizers.methods import METHODS
from fsbench.store.cells import EVALUATION_VERSION
from fsbench.store.identity import code_of, significant

_COLUMNS = ["key", "dataset", "optimizer", "settings", "data_checksum", "code", "evaluation_version", "finished_at"]


class Use(NamedTuple):
    """The last time that a command asked for one version of a table with one version of an optimizer.

    `file` tells apart tables of one name; it is empty for a named set.
    """

    dataset: str
    file: str
    checksum: str
    code: str
    time: float


def stale_keys(runs: pa.Table, uses: Iterable[Use] = ()) -> dict[str, str]:
    """The reason for each stale key. Of the versions of a data file or a plugin, the one used last is current."""
    cells: dict[str, dict[str, Any]] = {}  # The latest run of each key.
    ordered = runs.select(_COLUMNS).sort_by("finished_at")
    latest = {key: row for row, key in enumerate(ordered["key"].to_pylist())}
    stale: dict[str, str] = {}
    for cell in ordered.take(pa.array(latest.values(), pa.int64())).to_pylist():
        cell["settings"] = json.loads(cell["settings"])
        if reason := _outdated(cell):
            stale[cell["key"]] = reason
        else:
            cells[cell["key"]] = cell
    uses_of: dict[tuple[str, str], list[Use]] = defaultdict(list)
    for use in uses:
        uses_of[use.dataset, use.checksum].append(use)
    replaced_data = _replaced_data(list(cells.values()), uses_of)
    stale |= dict.fromkeys(_replaced_code(list(cells.values()), uses_of), "a later run has other code")
    return stale | dict.fromkeys(replaced_data, "a later run has other data")


def _outdated(cell: dict[str, Any]) -> str | None:
    settings = cell["settings"]
    if cell["evaluation_version"] != EVALUATION_VERSION:
        return f"evaluation version {cell['evaluation_version']}, not {EVALUATION_VERSION}"
    if _backend_has_changed(settings.get("classifier") or settings.get("regressor")):
        return "the model's code has changed"
    if plugins.classes_named(settings):
        return None
    if (settings.get("optimizer") or {}).get("method") not in METHODS or cell["code"] != code_of(settings):
        return "the optimizer's code has changed"
    return None


def _backend_has_changed(model: dict[str, Any] | None) -> bool:
    """A model's `backend` lists `id@revision`. Without that entry, the run used its backend's first revision."""
    if model and "backend" not in model:
        return getattr(stored_backend(model), "revision", None) != 1
    current = {f"{name}@{backend.revision}" for name, backend in BACKENDS.items()} | {f"auto@{CHOICE_REVISION}"}
    return bool(model and not current.issuperset(model["backend"].split()))


def _replaced_code(cells: list[dict[str, Any]], uses_of: dict[tuple[str, str], list[Use]]) -> list[str]:
    rivals: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for cell in cells:
        times = [use.time for use in uses_of[cell["dataset"], cell["data_checksum"]] if use.code == cell["code"]]
        task = [cell["dataset"], cell["optimizer"], cell["data_checksum"], significant(cell["settings"])]
        rivals[json.dumps(task, sort_keys=True)].append((max(times, default=_finished(cell)), cell["key"]))
    return [key for group in rivals.values() for _, key in sorted(group)[:-1]]


def _replaced_data(cells: list[dict[str, Any]], uses_of: dict[tuple[str, str], list[Use]]) -> list[str]:
    # One file gives other tables under other protocols or tasks, so only like is compared with like.
    rivals: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for cell in (cell for cell in cells if not _is_named_set(cell["dataset"], cell["data_checksum"])):
        settings = significant(cell["settings"])
        protocol = (settings["protocol"] or {}) | {"test_fraction": None}  # With the search on all rows.
        rivals[json.dumps([cell["dataset"], protocol, "regressor" in settings], sort_keys=True)].append(cell)
    replaced = []
    for group in rivals.values():
        last_used: dict[str, dict[str, float]] = defaultdict(dict)  # By checksum and file; "" is a file not known.
        for cell in group:
            uses, times = uses_of[cell["dataset"], cell["data_checksum"]], last_used[cell["data_checksum"]]
            for file, time in [(use.file, use.time) for use in uses] or [("", _finished(cell))]:
                times[file] = max(time, times.get(file, time))
        everything = [(file, time) for times in last_used.values() for file, time in times.items()]
        current = {
            checksum
            for checksum, times in last_used.items()
            for file, time in times.items()
            if not any(later > time and (other == file or "" in (other, file)) for other, later in everything)
        }
        replaced += [cell["key"] for cell in group if cell["data_checksum"] not in current]
    return replaced


def _is_named_set(dataset: str, checksum: str) -> bool:
    """A user's file may have the name of one, and does not replace it."""
    return dataset in catalog.options("dataset") and catalog.load("dataset", dataset).get("checksum", "") == checksum


def _finished(cell: dict[str, Any]) -> float:
    finished: datetime | None = cell["finished_at"]
    return finished.timestamp() if finished else 0.0

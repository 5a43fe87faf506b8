"""Which folder each of a command's reports goes to. The folders are checked and held before any run starts."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from fsbench.planning import keys
from fsbench.planning.plan import Plan
from fsbench.report import folder
from fsbench.store.atomic import write_atomically
from fsbench.store.cells import Study, runs_of
from fsbench.store.runs import Store, slug

_LOCK = ".fsbench-lock"
_SOURCE = ".fsbench-source"  # Names the data file whose report a folder holds.
_LONGEST_NAME = 48


@dataclass(frozen=True)
class Folders:
    """The folders of the `selections` by their cells' keys, of the `studies` by name, and of the `sweep`."""

    selections: dict[str, Path] = field(default_factory=dict)
    studies: dict[str, Path] = field(default_factory=dict)
    sweep: Path | None = None


@contextmanager
def claimed(plan: Plan) -> Iterator[Folders]:
    """Within this block no other command writes to these folders. Without a `reports_dir` there are none."""
    root = plan.command.reports_folder
    if root is None:
        yield Folders()
        return
    with ExitStack() as held:
        selections = {
            cell.key: _claim(held, root / "data" / slug(cell.dataset), plan.files[cell.key])
            for cell in plan.cells
            if cell.key in plan.last_searches
        }
        studies = {study.name: _claim(held, _study_folder(study, plan.command, root)) for study in plan.studies}
        is_sweep = not plan.studies and len(plan.cells) > 1
        yield Folders(selections, studies, _claim(held, root / "sweeps" / _sweep_name(plan)) if is_sweep else None)


def _claim(held: ExitStack, first: Path, data: str | None = None) -> Path:
    """The first of NAME, NAME.2, NAME.3, ... that no command is using and that holds no other data file's report."""
    from filelock import FileLock, Timeout

    source = data and _identity(data, first.parent)
    for number in count(1):
        path = first if number == 1 else first.with_name(f"{first.name}.{number}")
        if source and _source_in(path) not in (None, source):
            continue
        path.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(path / _LOCK).acquire(blocking=False))
        except Timeout:
            continue
        if source and _source_in(path) not in (None, source):  # Another command took it in between.
            continue
        folder.require_ours(path, with_selection=source is not None)
        if source:
            write_atomically(path / _SOURCE, os.fsencode(source))
        break
    return path


def _identity(data: str, reports: Path) -> str:
    """The same for every way to write a file's path, and after the project's folder has moved."""
    path = Path(data).expanduser()
    if not (path.exists() or Path(str(path).rpartition("#")[0]).is_file()):
        return data
    path, reports = path.resolve(), reports.resolve()
    return os.path.relpath(path, reports) if path.drive == reports.drive else str(path)


def _source_in(path: Path) -> str | None:
    if (path / _SOURCE).is_file():
        return os.fsdecode((path / _SOURCE).read_bytes())
    record = folder.read_selection(path)  # A folder from release 0.1 names its file here alone.
    return _identity(str(record["data"]), path.parent) if record else None


def _study_folder(study: Study, command: keys.Command, root: Path) -> Path:
    """A folder with an archive is published. Only the study whose runs it holds, unchanged, may write there."""
    path = root / slug(study.name)
    if not (archive := path / keys.ARCHIVE).is_file():
        return path
    changes = [*map(_plugin_name, command.plugin), *(f"{key}={value}" for key, value in study.overrides.items())]
    changes += [f"reference={command.reference}"] if command.reference else []
    if not changes:
        archived = Store(None, [archive]).read(study.cells, columns=[]).runs
        if not study.missing and len(archived) == len(runs_of(study.cells)):
            return path
    return path.with_name(f"{path.name}-{_short(changes or ['edited'])}")


def _sweep_name(plan: Plan) -> str:
    """The same for a sweep that is run again, with more repeats or an edited plugin too."""
    asked = sorted(repr([cell.dataset, cell.optimizer, _settings(plan.asked[cell.key])]) for cell in plan.cells)
    names = dict.fromkeys([*(cell.optimizer for cell in plan.cells), *(cell.dataset for cell in plan.cells)])
    return f"{slug('-'.join(names))[:_LONGEST_NAME]}-{_digest(asked)}"


def _settings(row: dict[str, Any]) -> list[tuple[str, str]]:
    return sorted((key, repr(value)) for key, value in row.items() if key != "repeats")


def _plugin_name(source: Any) -> str:
    return Path(source).stem if isinstance(source, str) else str(source.__name__)


def _short(words: list[str]) -> str:
    name = "-".join(map(slug, words))
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}-{_digest(words)}"


def _digest(words: list[str]) -> str:
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:6]

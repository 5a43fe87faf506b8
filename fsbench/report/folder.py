"""A report's folder, in which only files that fsbench wrote are ever replaced or removed."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.report.content import Report
from fsbench.store.atomic import write_atomically

_MANIFEST = ".fsbench-report"  # Lists the files that are ours to replace or remove.
_STAMP = ".fsbench-stamp"
_SELECTION, PREDICTIONS = "selection.json", "predictions.csv"
_SELECTION_ENTRIES = {"data", "optimizer", "columns", "times_chosen"}  # By these a file is known as ours.
_OURS = re.compile(r"index\.html|README\.md|predictions\.csv|(tables|figures)/[\w-]+\.\w+")


def write(report: Report, out_dir: Path, *, figures: bool) -> Path:
    from fsbench.report.pages.render import render

    _replace(out_dir, render(report, figures=figures))
    return out_dir / "index.html"


def write_if_changed(make: Callable[[], Report], inputs: str, out_dir: Path, *, figures: bool) -> Path:
    """Leave a folder alone if it was written from the same `inputs` and none of its files was touched since."""

    def state() -> bytes:
        present = (path.stat() for name in sorted(_listed(out_dir)) if (path := out_dir / name).is_file())
        facts = [inputs, figures, [(file.st_size, file.st_mtime_ns) for file in present]]
        return hashlib.sha256(repr(facts).encode()).hexdigest().encode()

    stamp = out_dir / _STAMP
    if not (stamp.is_file() and stamp.read_bytes() == state()):
        write(make(), out_dir, figures=figures)
        write_atomically(stamp, state())
    return out_dir / "index.html"


def require_ours(out_dir: Path, *, with_selection: bool = False) -> None:
    """Refuse a folder in which a report could replace a file that fsbench did not write.

    The names of a report's tables and figures are known only after its runs. So a folder that holds no report yet must
    have no tables or figures at all. Beside a report, the user may keep files under other names.
    """
    listed = _listed(out_dir)
    names = ["index.html", "README.md"]
    if not listed:
        names += [
            path.relative_to(out_dir).as_posix() for kind in ("tables", "figures") for path in out_dir.glob(f"{kind}/*")
        ]
    _refuse_existing(out_dir, [name for name in names if name not in listed and _OURS.fullmatch(name)])
    _refuse_existing(out_dir, [name for name in ("tables", "figures") if not (out_dir / name).is_dir()])
    if with_selection and read_selection(out_dir) is None:
        _refuse_existing(out_dir, [_SELECTION])


def write_selection(record: dict[str, Any], out_dir: Path) -> Path:
    require_ours(out_dir, with_selection=True)
    write_atomically(out_dir / _SELECTION, json.dumps(record, indent=2).encode())
    return out_dir / _SELECTION


def read_selection(out_dir: Path) -> dict[str, Any] | None:
    """The folder's `selection.json`, if there is one and fsbench wrote it."""
    try:
        record = json.loads((out_dir / _SELECTION).read_bytes())
    except (OSError, ValueError):
        return None
    return record if isinstance(record, dict) and record.keys() >= _SELECTION_ENTRIES else None


def _refuse_existing(out_dir: Path, names: Iterable[str]) -> None:
    for name in sorted(names):
        if (out_dir / name).exists():
            raise InputError(f"{out_dir / name} is not a report's file; move it, or choose another reports_dir")


def _listed(out_dir: Path) -> set[str]:
    manifest = out_dir / _MANIFEST
    return set(filter(_OURS.fullmatch, manifest.read_text(encoding="utf-8").splitlines() if manifest.is_file() else []))


def _replace(out_dir: Path, files: dict[str, bytes]) -> None:
    manifest, before = out_dir / _MANIFEST, _listed(out_dir)
    _refuse_existing(out_dir, files.keys() - before)

    def record(names: set[str]) -> None:
        write_atomically(manifest, "".join(f"{name}\n" for name in sorted(names)).encode())

    record(before | files.keys())  # First, so that an interrupted report can be written over.
    for name, content in files.items():
        write_atomically(out_dir / name, content)
    for name in before - files.keys():
        (out_dir / name).unlink(missing_ok=True)
    record(set(files))

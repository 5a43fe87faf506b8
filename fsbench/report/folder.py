"""Write a report's folder: two pages, the tables and the figures."""

import base64
import hashlib
import io
import re
from collections.abc import Callable
from pathlib import Path

from fsbench.errors import InputError
from fsbench.report import formats
from fsbench.report.model import Plot, Report
from fsbench.store.runs import write_atomically

_MANIFEST = ".fsbench-report"  # Lists the files that are ours to replace or remove.
_STAMP = ".fsbench-stamp"
_OURS = re.compile(r"index\.html|README\.md|(tables|figures)/[\w-]+\.\w+")
_FORMATS = {"md": formats.as_markdown, "csv": formats.as_csv, "tex": formats.as_latex}


def write(report: Report, out_dir: Path, *, figures: bool) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    files: dict[str, bytes] = {}
    images: dict[str, str] = {}
    for section in report.sections:
        for table in section.tables:
            files |= {f"tables/{table.name}.{kind}": render(table).encode() for kind, render in _FORMATS.items()}
        for plot in section.plots if figures else ():
            files |= _drawn(plot)
            images[plot.name] = base64.b64encode(files[f"figures/{plot.name}.png"]).decode()
    templates = Environment(
        loader=PackageLoader("fsbench.report"),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"md": formats.markdown_text, "md_table": formats.as_markdown}
    for page in ("README.md", "index.html"):
        files[page] = templates.get_template(f"{page}.jinja").render(report=report, images=images).encode()
    _replace(out_dir, files)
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


def _listed(out_dir: Path) -> set[str]:
    manifest = out_dir / _MANIFEST
    return set(filter(_OURS.fullmatch, manifest.read_text(encoding="utf-8").splitlines() if manifest.is_file() else []))


def _drawn(plot: Plot) -> dict[str, bytes]:
    from fsbench.report import canvas

    files = {}
    with canvas.style():
        figure = plot.draw()
        for kind, metadata in (("png", {"Software": None}), ("pdf", {"CreationDate": None})):
            figure.savefig(content := io.BytesIO(), format=kind, metadata=metadata)
            files[f"figures/{plot.name}.{kind}"] = content.getvalue()
    return files


def _replace(out_dir: Path, files: dict[str, bytes]) -> None:
    manifest, before = out_dir / _MANIFEST, _listed(out_dir)
    for name in files.keys() - before:
        if (out_dir / name).exists():
            raise InputError(f"{out_dir / name} is not a report's file; move it, or choose another reports_dir")

    def record(names: set[str]) -> None:
        write_atomically(manifest, "".join(f"{name}\n" for name in sorted(names)).encode())

    record(before | files.keys())  # First, so that an interrupted report can be written over.
    for name, content in files.items():
        write_atomically(out_dir / name, content)
    for name in before - files.keys():
        (out_dir / name).unlink(missing_ok=True)
    record(set(files))

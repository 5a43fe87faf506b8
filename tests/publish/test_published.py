"""The committed tables and findings are what the committed archives give. If not, run `make reports`."""

from pathlib import Path

import pytest

from fsbench.cli.publish import publish_command

REPORTS = Path(__file__).parents[2] / "reports"
STUDIES = [archive.parent.name for archive in REPORTS.glob("*/runs.parquet")]


def texts(folder):
    paths = [folder / "README.md", *(path for name in STUDIES for path in folder.glob(f"{name}/tables/*"))]
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@pytest.mark.usefixtures("no_figures")
def test_the_archives_give_the_committed_tables(cli, tmp_path):
    finished = cli("reports", [f"archives_dir={REPORTS}"], command=publish_command)
    assert finished.status == 0, finished.err
    rebuilt, committed = texts(tmp_path / "reports"), texts(REPORTS)
    assert [name for name in rebuilt.keys() | committed.keys() if rebuilt.get(name) != committed.get(name)] == []
    assert not [name for name in rebuilt if name.endswith("/missing.md")], "an archive lacks runs of today's code"

import shutil
from pathlib import Path

import pytest

from fsbench.store.runs import Store

FORMAT_1 = Path(__file__).with_name("format_1")
SHORT = "target=kind classifier=knn repeats=1 budget=20 reports_dir=null"


@pytest.fixture
def current(tmp_path):
    """The distinct values of a column among the runs that are not stale."""

    def values(column):
        store = Store(tmp_path / "runs")
        runs = store.read().runs
        stale = store.stale(runs)
        return {run[column] for run in runs.to_pylist() if run["key"] not in stale}

    return values


def write_table(path, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join((FORMAT_1 / "samples.csv").read_text().splitlines(keepends=True)[: rows + 1]))


def test_the_version_of_a_file_used_last_is_current_even_after_an_undo(cli, tmp_path, current):
    seen = []
    for rows, optimizer in [(60, "random"), (50, "pso"), (60, "random")]:
        write_table(tmp_path / "s.csv", rows)
        finished = cli(f"data=s.csv optimizer={optimizer}", SHORT)
        assert current("optimizer") == {optimizer}
        seen.append(current("data_checksum"))
    assert "0 runs to do" in finished.err and seen[0] == seen[2] != seen[1]


def test_two_files_of_one_name_are_both_current(cli, tmp_path, current):
    for year, rows in [("2023", 60), ("2024", 50)]:
        write_table(tmp_path / year / "s.csv", rows)
        assert cli(f"data={year}/s.csv optimizer=random", SHORT).status == 0
    assert len(current("data_checksum")) == 2


def test_the_version_of_a_plugin_used_last_is_current(cli, tmp_path, current):
    path, seen = Path(shutil.copy(FORMAT_1 / "plain.py", tmp_path)), []
    for old, new in [("", ""), (" < ", " > "), (" > ", " < ")]:
        path.write_text(path.read_text().replace(old, new))
        assert cli("dataset=wine plugin=plain.py repeats=1").status == 0
        seen.append(current("code"))
    assert seen[0] == seen[2] != seen[1] and len(seen[1]) == 1

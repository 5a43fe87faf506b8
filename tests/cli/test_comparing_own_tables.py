"""The user's tables in sweeps and studies, and the folders that reports go to."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from fsbench.api import folders
from fsbench.planning.plan import make_plan, split_command

pytestmark = pytest.mark.usefixtures("no_figures")
SHORT = "repeats=2 budget=10 classifier=knn"
STUDY = "settings: {repeats: 2, budget: 10}\nexperiments:\n  main: {%s, optimizer: [cbda, random]}\n"
SECTIONS = "report: {sections: [{title: All, experiment: main, tables: [{name: fitness, kind: summary}]}]}"


@pytest.fixture
def table(tmp_path):
    seeds = iter(range(100))

    def write(name, first="a", target="class"):
        frame = pd.DataFrame(np.random.default_rng(next(seeds)).random((60, 3)).round(3), columns=[first, "b", "c"])
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        frame.assign(**{target: frame[first] > 0.5}).to_csv(path, index=False)

    return write


def printed(finished, what):
    assert finished.status == 0, finished.err
    return finished.runs_dir.parent / re.search(rf"^{what}: (.*)", finished.out, re.M)[1]


@pytest.mark.parametrize("data", ["mine", "mine/*.csv", "mine/p.csv,mine/q.csv"])
def test_a_comparison_ends_in_a_report_and_searches_no_table_whole(cli, table, tmp_path, data):
    table("mine/p.csv", target="ill"), table("mine/q.csv", target="ill")
    (tmp_path / "mine/README.txt").write_text("About these tables.")
    finished = cli(f"-m data={data} target=ill dataset=wine optimizer=cbda,random", SHORT)
    runs = finished.runs
    assert runs.groupby("dataset").size().to_dict() == {"p": 4, "q": 4, "wine": 4} and (runs.n_test_rows > 0).all()
    assert "wine" in printed(finished, "Report").read_text() and not list(tmp_path.rglob("selection.json"))


@pytest.mark.parametrize(
    ("tables", "words", "names"),
    [
        ("dataset: wine, data: [x/s.csv, 'y/*.csv']", "", {"wine", "x/s.csv", "y/s.csv", "y/wine.csv"}),
        ("dataset: [zoo, y]", "", None),
        ("dataset: [zoo, y/]", "", {"zoo", "s", "wine"}),
        ("data: y, drop: [b, c]", "dataset=s", {"s"}),
        ("dataset: [zoo, wine]", "data=x/s.csv dataset=zoo target=class", {"zoo", "s"}),
    ],
)
def test_own_tables_in_a_study(cli, table, tmp_path, tables, words, names):
    table("x/s.csv"), table("y/s.csv"), table("y/wine.csv")
    (tmp_path / "mine.yaml").write_text(STUDY % tables + SECTIONS)
    finished = cli("study=mine.yaml", words)
    if names is None:
        assert finished.status == 2 and "unknown dataset 'y'" in finished.err
        return
    assert finished.runs.groupby("dataset").size().to_dict() == dict.fromkeys(names, 4)
    shown = pd.read_csv(printed(finished, "Report").parent / "tables/fitness.csv")
    assert names <= set(shown.iloc[:, 0])
    assert "0 runs to do" in cli("study=mine.yaml", words).err


def test_a_study_finds_the_files_beside_it(cli, table, tmp_path):
    table("paper/s.csv")
    (tmp_path / "paper/mine.yaml").write_text(STUDY % "data: s.csv")
    assert set(cli("study=paper/mine.yaml").runs.dataset) == {"s"}


def test_a_sweeps_table_fits_100_columns_with_a_column_for_each_key(cli):
    keys = "optimizer.psi=0.6,0.8 chaotic_map.lam=0.5,0.7 chaotic_map.tau0=0.3,0.75"
    finished = cli("-m optimizer=cbda dataset=movement_libras,wine budget=5 repeats=2 reports_dir=null", keys)
    lines = finished.out.splitlines()
    rows = [line.split() for line in lines if line.startswith("wine")]
    assert max(map(len, lines)) <= 100 and ["dataset", "psi", "lam", "tau0"] in [line.split()[:4] for line in lines]
    assert len({tuple(row[1:4]) for row in rows}) == 8
    runs = finished.runs
    last = runs[(runs.dataset == "wine") & runs.settings.str.contains(r'"lam": 0.7, "tau0": 0.75.*"psi": 0.8')]
    assert rows[-1][1:5] == ["0.8", "0.7", "0.75", f"{last.fitness.mean():.4f}"]


@pytest.mark.parametrize("name", ["selection.json", "README.md", "index.html", "tables/columns.csv", "figures"])
def test_a_users_file_is_found_before_any_run(cli, table, tmp_path, name):
    table("t.csv")
    (mine := tmp_path / "reports/data/t" / name).parent.mkdir(parents=True)
    mine.write_text('{"columns": "mine"}')
    finished = cli("data=t.csv", SHORT)
    assert finished.status == 2 and name in finished.err
    assert mine.read_text() == '{"columns": "mine"}' and not finished.runs_dir.exists()


@pytest.mark.parametrize("files", [("CD4+.csv", "CD4.csv"), ("2023/CD4.csv", "2024/CD4.csv")])
def test_the_first_file_of_a_name_keeps_its_folder(cli, table, tmp_path, files):
    table(files[0], first="one"), table(files[1], first="two")
    first, second = (printed(cli(f"data={file}", SHORT), "Columns") for file in files)
    assert first == tmp_path / "reports/data/CD4/selection.json"
    assert [json.loads(path.read_text())["data"] for path in (first, second)] == list(files)
    assert printed(cli([f"data={tmp_path / files[1]}"], SHORT), "Columns") == second
    (first.parent / ".fsbench-source").unlink()  # As release 0.1 left the folder.
    assert [printed(cli(f"data={file}", SHORT), "Columns") for file in files[::-1]] == [second, first]


def test_two_commands_at_once_get_a_folder_each(cli, table):
    table("t.csv")
    with folders.claimed(make_plan(*split_command(["data=t.csv"]))) as held:
        (taken,) = held.selections.values()
        assert printed(cli("data=t.csv", SHORT), "Columns").parent != taken.resolve()
    assert printed(cli("data=t.csv", SHORT), "Columns").parent == taken.resolve()


def test_an_escape_sequence_in_a_name_never_reaches_the_terminal(cli, table):
    table("t\x1b[2J.csv", first="a\x1b]0;x\x07")
    for words in (["data=t\x1b[2J.csv"], ["data=t\x1b[2J.csv", "target=none"], ["data=no\x1b[2J.csv"]):
        finished = cli(words, SHORT)
        shown = finished.out + finished.err
        assert "\x1b" not in shown and "\x07" not in shown and r"\x1b[2J" in shown


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are always Unicode")
def test_names_that_the_output_cannot_encode(table, tmp_path):
    table(name := os.fsdecode(b"caf\xe9.csv"), first="ψ")
    command = [sys.executable, "-m", "fsbench", f"data={name}", "n_jobs=1", *SHORT.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert done.returncode == 0, done.stderr
    assert rb"\u03c8" in done.stdout and rb"caf\xe9" in done.stdout
    (record,) = tmp_path.rglob("selection.json")
    assert "ψ" in json.loads(record.read_bytes())["columns"]

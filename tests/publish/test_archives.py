import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest

from fsbench.cli.publish import publish_command
from fsbench.data import datasets
from fsbench.store.runs import write_archive

pytestmark = pytest.mark.usefixtures("no_figures")
STUDY = """
settings: {repeats: 2, budget: 30}
experiments:
  main: {dataset: [wine, zoo], optimizer: [cbda, random], plugin: true}
  noisy: {dataset: wine, optimizer: random, protocol: cdmo}
"""
PLUGIN = """
from fsbench import Optimizer

class Mine(Optimizer):
    def search(self, problem, rng):
        problem.evaluate(rng.random((40, problem.dim)))
"""


@pytest.fixture
def archive(cli, tmp_path):
    """A published study in a folder that holds no stored runs, as in a fresh clone."""
    (tmp_path / "small.yaml").write_text(STUDY)
    stored = cli("study=small.yaml").runs
    assert cli("archive study=small.yaml", command=publish_command).status == 0
    path = tmp_path / "reports/small/runs.parquet"
    archived = pd.read_parquet(path).sort_values(["key", "repeat"], ignore_index=True)
    pd.testing.assert_frame_equal(archived, stored, check_exact=True)
    shutil.rmtree(tmp_path / "runs")
    return path


def tables(folder):
    return {path.name: path.read_text() for path in (folder / "tables").iterdir()}


def test_reports_come_from_the_archive_alone(cli, archive, tmp_path, monkeypatch):
    monkeypatch.delattr(datasets, "load_dataset")
    assert cli("reports study=small.yaml reports_dir=again", command=publish_command).status == 0
    assert tables(tmp_path / "again/small") == tables(archive.parent)
    assert "| small | 10 |" in (tmp_path / "again/README.md").read_text()


def test_only_a_plugins_own_runs_are_computed(cli, archive, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    finished = cli("study=small.yaml plugin=mine.py")
    assert "10 were not run here" in finished.err and "archives_dir=null" in finished.err
    assert "4 runs to do, 10 already stored" in finished.err and set(finished.runs.optimizer) == {"mine"}
    page = (tmp_path / "reports/small-mine/README.md").read_text()
    assert "From the archive small/runs.parquet, made with fsbench 0." in page and "| CBDA | mine | Random" in page


@pytest.mark.parametrize(("words", "folder"), [("repeats=1", "small-repeats_1"), ("dataset=zoo", "small-dataset_zoo")])
def test_a_changed_study_leaves_the_published_report_alone(cli, archive, words, folder):
    before = tables(archive.parent)
    assert f"Report: reports/{folder}/index.html" in cli("study=small.yaml", words).out
    assert tables(archive.parent) == before


def test_only_the_study_that_was_published_writes_to_its_folder(cli, archive, tmp_path):
    assert "Report: reports/small/index.html" in cli("study=small.yaml").out
    (tmp_path / "small.yaml").write_text(STUDY.replace("budget: 30", "budget: 20"))
    assert "Report: reports/small-edited/index.html" in cli("study=small.yaml").out


@pytest.mark.parametrize(
    ("words", "name"), [("reports reports_dir=proj", "README.md"), ("archive archives_dir=proj", "small/runs.parquet")]
)
def test_publishing_replaces_no_file_of_the_users(cli, archive, tmp_path, words, name):
    (mine := tmp_path / "proj" / name).parent.mkdir(parents=True)
    mine.write_text("# Findings\n\nMine.")
    finished = cli(words, "study=small.yaml", command=publish_command)
    assert finished.status == 2 and name in finished.err and mine.read_text() == "# Findings\n\nMine."
    assert [path for path in (tmp_path / "proj").rglob("*") if path.is_file()] == [mine]


def test_an_archive_goes_by_the_key(cli, archive):
    assert "10 runs to do" in cli("study=small.yaml seed=1").err
    assert "10 runs to do" in cli("study=small.yaml archives_dir=null").err


def test_an_unfinished_study_is_not_archived(cli, archive):
    finished = cli("archive study=small.yaml archives_dir=other", command=publish_command)
    assert finished.status == 2 and "lacks 10 runs" in finished.err


def test_a_damaged_archive_is_named(cli, archive):
    archive.write_bytes(archive.read_bytes()[:100])
    finished = cli("study=small.yaml")
    assert finished.status == 2 and "reports/small/runs.parquet is not a whole archive" in finished.err


def tampered(cli, archive, **changes):
    runs = pq.read_table(archive)
    write_archive(runs.from_pylist([row | changes for row in runs.to_pylist()], runs.schema), archive)
    return cli("verify study=small.yaml", command=publish_command)


def test_true_runs_are_verified(cli, archive):
    finished = tampered(cli, archive)
    assert (finished.status, finished.out.splitlines()[-1]) == (0, "match: 10")


def test_a_wrong_score_fails_on_any_machine(cli, archive):
    finished = tampered(cli, archive, fitness=0.0123, machine="another")
    assert finished.status == 1 and finished.out.count("scoring it again gives another fitness") == 10


def test_another_search_fails_in_the_recorded_environment_and_is_explained_elsewhere(cli, archive):
    assert tampered(cli, archive, evaluations=29).status == 1
    assert tampered(cli, archive, versions=json.dumps({"fsbench": "0.0.1"})).status == 1
    finished = tampered(cli, archive, versions=json.dumps({"fsbench": "0.1.0", "numpy": "1.0"}))
    assert finished.status == 0 and "its replay differs in evaluations (numpy 1.0 then, " in finished.out

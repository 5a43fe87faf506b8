"""`select`, `compare` and `load_runs`."""

import json
import subprocess
import sys
import types

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, wilcoxon
from sklearn.tree import DecisionTreeClassifier

import fsbench
from fsbench.optimizers.registry import make_optimizer

pytestmark = pytest.mark.usefixtures("no_figures")
QUICK = {"n_jobs": 1, "verbose": False, "budget": 30}
NOTEBOOK = """
import fsbench

def draw(rng, count, dim, rate):
    return rng.random((count, dim)) < rate

class Sampler(fsbench.Optimizer):
    rate: float = 0.5

    def search(self, problem, rng):
        for _ in problem.schedule(10, 5):
            problem.evaluate(draw(rng, 5, problem.dim, self.rate))
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 5)).round(3), columns=["a", "<b>", "c", "d", "e"])
    return table.assign(ill=np.where(table["<b>"] > 0, "yes", "no"))


def defined(text, monkeypatch):
    """A class as a notebook's cell leaves it: in a module that has no file."""
    monkeypatch.setitem(sys.modules, "__main__", module := types.ModuleType("__main__"))
    exec(text, module.__dict__)
    return module.Sampler


def test_select_finds_the_planted_column_silently_and_writes_nothing(frame, tmp_path, capfd):
    before = frame.copy()
    result = fsbench.select(frame, target="ill", max_features=1, repeats=3, **QUICK)
    assert result.columns == ["<b>"] and len(result.runs) == 3
    assert "<b>" in repr(result) and "&lt;b&gt;" in result._repr_html_()
    assert capfd.readouterr() == ("", "") and not list(tmp_path.iterdir()) and frame.equals(before)
    assert result.report("out").is_file() and json.loads((tmp_path / "out/selection.json").read_text())["columns"] == [
        "<b>"
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_frame_a_path_and_the_command_give_the_same_runs(frame, cli, tmp_path):
    frame.to_csv("t.csv", index=False)
    typed = cli("data=t.csv target=ill optimizer=cbda optimizer.psi=0.8 drop=a,e repeats=2 budget=30").runs
    typed = typed[typed.test_accuracy.notna()]
    for data in (frame, tmp_path / "t.csv"):
        keys = {"optimizer": "cbda", "optimizer.psi": 0.8, "drop": ("a", "e"), "repeats": np.int64(2)}
        runs = fsbench.select(data, 5, **keys, **QUICK).runs
        assert (
            runs.fitness.tolist() == typed.fitness.tolist()
            and runs.test_accuracy.tolist() == typed.test_accuracy.tolist()
        )
    assert runs.key.tolist() == typed.key.tolist()


@pytest.mark.parametrize("label", [7, " two  words "])
def test_the_columns_index_the_frame_that_was_given(frame, label):
    frame = frame.rename(columns={"<b>": label})
    result = fsbench.select(frame, "ill", max_features=1, repeats=3, protocol={"folds": 3}, **QUICK)
    assert result.columns == [label] and result.frequencies.share.loc[label] == 1 and result.signal
    assert set(result.runs["protocol.folds"]) == {3} and result.curve.score[1] > 0.9


def test_a_report_replaces_no_file_of_the_users(frame, tmp_path):
    result = fsbench.select(frame, "ill", repeats=1, **QUICK)
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(ValueError, match="not a report's file"):
        result.report(".")
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_an_estimator_object_is_used_and_left_unfitted(frame):
    stump = DecisionTreeClassifier(max_depth=1)
    assert fsbench.select(frame, "ill", classifier=stump, max_features=1, repeats=2, **QUICK).columns == ["<b>"]
    assert not hasattr(stump, "tree_")
    trees = [stump, DecisionTreeClassifier(max_depth=3)]
    study = fsbench.compare(dataset="wine", optimizer="random", classifier=trees, repeats=2, **QUICK | {"budget": 3})
    one, three = sorted(study.summary("all_features_test_accuracy")["mean"])
    assert one < 0.75 < three  # A stump can name only two of the three classes.


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"max_feature": 3}, "did you mean 'max_features'"),
        ({"optimizer": ["cbda", "pso"]}, "use fsbench.compare"),
        ({"data": np.zeros((20, 3))}, "a path or a data frame that holds the target, not ndarray"),
        ({"target": np.zeros(120)}, "target must be the name of one column"),
        ({"groups": pd.Series(range(120))}, "groups must be the name of one column"),
        ({"random_state": 0}, "did you mean 'seed'"),
        ({"optimizer": print}, "optimizer must be an id"),
        ({"seed": []}, "seed lists no value"),
    ],
)
def test_wrong_arguments(frame, keys, message):
    with pytest.raises(ValueError, match=message):
        fsbench.select(**{"data": frame, "target": "ill", **keys})


def test_the_tables_of_a_comparison_agree_with_scipy(capsys):
    study = fsbench.compare(
        optimizer=["cbda", "random", "pso"], dataset=["wine", "sonar"], repeats=5, n_jobs=1, budget=60
    )
    assert "30 runs to do" in capsys.readouterr().err
    values = study.runs.groupby(["dataset", "optimizer"]).fitness
    summary, ranks, tests = study.summary("fitness"), study.ranks("fitness"), study.tests("fitness", reference="pso")
    expected = values.agg(["size", "mean", "std", "min", "max"]).loc[summary.index.tolist()]
    assert summary.to_numpy() == pytest.approx(expected.to_numpy())
    means = values.mean().unstack().round(12)
    assert ranks.mean_rank.to_dict() == dict(zip(means.columns, rankdata(means, axis=1).mean(axis=0), strict=True))
    for dataset in ("wine", "sonar"):
        a, b = (values.get_group((dataset, name)).round(12) for name in ("pso", "cbda"))
        assert tests.p[dataset, "pso", "cbda"] == pytest.approx(wilcoxon(a, b).pvalue)
        assert tests.lead[dataset, "pso", "cbda"] == pytest.approx(b.mean() - a.mean())
    assert "3 optimizers on 2 data sets (30 runs)" in repr(study)
    assert "sonar" in study.report("out").read_text() and "<table" in study._repr_html_()
    pd.testing.assert_frame_equal(fsbench.load_runs("runs"), study.runs)
    with pytest.raises(ValueError, match="did you mean 'fitness'"):
        study.summary("fitnes")


def test_an_array_sweeps_the_numbers_that_one_would_type():
    study = fsbench.compare(
        optimizer="cbda", dataset="wine", repeats=1, **{"optimizer.psi": np.arange(0.1, 0.45, 0.1)}, **QUICK
    )
    assert sorted(study.runs["optimizer.psi"]) == [0.1, 0.2, 0.3, 0.4]
    assert "cbda (psi=0.3)" in study.ranks().index


def test_frames_are_compared_under_their_names_without_a_search_on_all_rows(frame):
    tables = {"all": frame, "half": frame[:60]}
    study = fsbench.compare(data=tables, target="ill", dataset="wine", optimizer=["random", "pso"], repeats=2, **QUICK)
    assert set(study.runs.dataset) == {"wine", "all", "half"} and len(fsbench.load_runs()) == 12


def test_a_notebooks_class_is_the_reference_and_is_rerun_when_its_helper_changes(monkeypatch):
    def fitness(text):
        kind = defined(text, monkeypatch)
        study = fsbench.compare(optimizer=[kind(rate=0.2), kind, "random"], dataset="wine", repeats=2, **QUICK)
        assert set(study.ranks().index) == {"sampler (rate=0.2)", "sampler (rate=0.5)", "random"}
        assert study.tests().index.get_level_values("reference").str.startswith("sampler").all()
        return len(fsbench.load_runs())

    assert [fitness(NOTEBOOK), fitness(NOTEBOOK), fitness(NOTEBOOK.replace("< rate", "> rate"))] == [6, 6, 10]


def test_a_scripts_class_runs_in_workers(tmp_path):
    call = "fsbench.compare(optimizer=Sampler, dataset='wine', repeats=2, runs_dir=None, n_jobs={}).runs.fitness"
    script = f"{NOTEBOOK}\nassert {call.format(1)}.equals({call.format(2)})"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_instance_of_a_built_in_method_is_the_run_of_its_id():
    keys = {"dataset": "wine", "repeats": 1, **QUICK}
    given = fsbench.compare(optimizer=make_optimizer("cbda", psi=0.8), **keys)
    assert given.runs.key[0] == fsbench.compare(optimizer="cbda", **{"optimizer.psi": 0.8}, **keys).runs.key[0]


def test_failed_runs_warn_and_raise_if_nothing_is_left(monkeypatch):
    broken = defined(NOTEBOOK.replace("< rate", "< 1 / 0"), monkeypatch)
    with pytest.warns(RuntimeWarning, match="2 runs failed.*ZeroDivisionError"):
        study = fsbench.compare(optimizer=[broken, "random"], dataset="wine", repeats=2, **QUICK)
    assert list(study.failures.optimizer) == ["sampler"] * 2 and set(study.runs.optimizer) == {"random"}
    with pytest.raises(RuntimeError, match="every run failed"):
        fsbench.compare(optimizer=broken, dataset="wine", repeats=2, **QUICK)


def test_a_study_takes_a_class_as_its_plugin(monkeypatch, tmp_path):
    (tmp_path / "s.yaml").write_text(
        "experiments: {a: {dataset: wine, optimizer: random, plugin: true}, b: {dataset: zoo, optimizer: pso}}"
    )
    study = fsbench.compare(study=tmp_path / "s.yaml", plugin=defined(NOTEBOOK, monkeypatch), repeats=2, **QUICK)
    assert set(study.ranks().index) == {"random", "sampler"} and list(study.summary(experiment="b").index) == [
        ("zoo", "pso")
    ]


def test_load_runs_names_a_damaged_file(tmp_path):
    fsbench.compare(optimizer="random", dataset="wine", repeats=2, **QUICK)
    (path := next(tmp_path.glob("runs/wine/*/*-001.parquet"))).write_bytes(b"cut")
    with pytest.warns(UserWarning, match=path.name):
        assert fsbench.load_runs().repeat.tolist() == [0]
    with pytest.raises(ValueError, match="there is none at nowhere"):
        fsbench.load_runs("nowhere")


def test_a_long_wait_is_announced_before_the_first_run_ends(monkeypatch, capsys):
    monkeypatch.setattr("fsbench.running.cost.measured_seconds", lambda tasks: 90.0)
    fsbench.compare(optimizer="random", dataset="wine", repeats=1, budget=5, n_jobs=1)
    assert "about 90 seconds" in capsys.readouterr().err

import json
import subprocess
import sys

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from fsbench.configs import catalog
from fsbench.planning import keys

pytestmark = pytest.mark.usefixtures("no_figures")
VARYING = ["seconds", "finished_at", "versions"]


def test_cbda_on_sonar_lies_within_the_papers_band(cli):
    runs = cli("optimizer=cbda dataset=sonar protocol=cbda_as_run").runs
    assert len(runs) == 30 and (runs.evaluations == 2400).all() and runs.test_accuracy.isna().all()
    assert runs.fitness.mean() == pytest.approx(0.0809, abs=0.0121)
    assert (0.99 * (1 - runs.search_accuracy) + 0.01 * runs.n_selected / 60).tolist() == pytest.approx(runs.fitness)


def test_the_summary_gives_the_stored_means(cli):
    finished = cli("optimizer=cbda dataset=wine budget=100 repeats=4")
    runs, lines = finished.runs, [" ".join(line.split()) for line in finished.out.splitlines()]
    for name, column in [
        ("fitness", runs.fitness),
        ("search accuracy", runs.search_accuracy),
        ("held-out accuracy", runs.test_accuracy),
        ("held-out accuracy, all features", runs.all_features_test_accuracy),
    ]:
        assert f"{name} {column.mean():.4f} ± {column.std():.4f}" in lines
    assert "constant from step 2" in finished.out and "Runs: runs" in lines
    assert len(list(finished.runs_dir.rglob("*.parquet"))) == 4


def test_results_depend_on_the_seed_and_not_on_the_workers(cli):
    command = "-m optimizer=cbda,random dataset=ionosphere budget=77 repeats=3"
    one, two = cli(command, "n_jobs=1 runs_dir=one").runs, cli(command, "n_jobs=2 runs_dir=two").runs
    assert one.drop(columns=VARYING).to_json() == two.drop(columns=VARYING).to_json()
    assert (one.evaluations == 77).all() and one.selected.map(tuple).nunique() == 6
    assert (one.groupby("repeat").all_features_test_accuracy.nunique() == 1).all()  # Both met the same splits.
    assert not set(cli(command, "seed=1 runs_dir=other").runs.selected.map(tuple)) & set(one.selected.map(tuple))


def test_only_missing_runs_are_done(cli):
    first = cli("dataset=wine budget=30 repeats=2").runs
    assert "0 runs to do, 2 already stored" in cli("dataset=wine budget=30 repeats=2 reports_dir=elsewhere").err
    more = cli("dataset=wine budget=30 repeats=3")
    assert "1 run to do, 2 already stored" in more.err
    assert more.runs.finished_at[:2].tolist() == first.finished_at.tolist()
    assert "2 runs to do" in cli("dataset=wine budget=31 repeats=2").err


def test_equal_settings_are_one_run_however_they_are_written(cli):
    cli("optimizer=cbda dataset=wine budget=30 repeats=1 optimizer.psi=1")
    assert (
        "0 runs to do" in cli("optimizer=cbda dataset=wine budget=30 repeats=1 ++optimizer.psi=1.0 transfer=cbda").err
    )


def test_a_sweep_runs_every_combination(cli):
    finished = cli(
        "-m optimizer=cbda dataset=wine budget=30 repeats=1",
        "optimizer.psi=0.6,0.8 chaotic_map.lam=0.5,0.7 seed=range(2)",
    )
    settings = [json.loads(text) for text in finished.runs.settings]
    found = {(s["optimizer"]["psi"], s["chaotic_map"]["lam"], s["seed"]) for s in settings}
    assert found == {(psi, lam, seed) for psi in (0.6, 0.8) for lam in (0.5, 0.7) for seed in (0, 1)}
    lines = [line.split()[:3] for line in finished.out.splitlines()]
    assert ["psi", "lam", "seed"] in lines and ["0.8", "0.5", "1"] in lines


def test_the_command_line_overrides_what_an_optimizer_brings(cli):
    runs = cli("optimizer=cbda dataset=wine budget=30 repeats=1 chaotic_map=sine transfer=s3 transfer.rule=flip").runs
    settings = json.loads(runs.settings[0])
    assert settings["chaotic_map"]["kind"] == "sine"
    assert (settings["transfer"]["slope"], settings["transfer"]["rule"]) == (0.5, "flip")


@pytest.mark.parametrize(
    "classifier",
    [
        "svm",
        "logistic",
        "tree",
        "naive_bayes",
        "forest classifier.n_estimators=5",
        "sklearn.linear_model.RidgeClassifier",
    ],
)
def test_other_classifiers(cli, classifier):
    runs = cli(f"optimizer=random dataset=wine budget=3 repeats=1 classifier={classifier}").runs
    assert runs.all_features_test_accuracy[0] > 0.8


def test_the_summary_names_the_metric_and_the_path_that_ran(cli):
    short = "optimizer=random dataset=wine budget=2 repeats=2 reports_dir=null"
    finished = cli("-m classifier=knn,svm fitness.metric=f1", short)
    held_out = finished.runs.groupby("model").test_score.mean()
    assert "scores are F1 score" in finished.out and f"{held_out['knn']:.4f}" in finished.out
    assert "Scored by: k-NN (compiled); SVC (refitted for each subset)" in finished.out


def test_help_lists_every_option_and_key(cli):
    words = set(cli("--help").out.replace(",", " ").replace("*", " ").split())
    assert {option for group in keys.GROUPS for option in catalog.options(group)} | set(keys.defaults()) <= words


def test_a_classifier_that_refuses_the_table_stops_no_other_run(cli):
    neighbours = (
        "classifier=sklearn.neighbors.KNeighborsClassifier classifier.n_neighbors=3,60 classifier.weights=distance"
    )
    finished = cli("-m optimizer=random dataset=penglung budget=1 repeats=1", neighbours)
    assert finished.status == 1 and "1 run failed" in finished.err
    assert len(list(finished.runs_dir.rglob("*.parquet"))) == 1


def test_help_and_a_sweep_fit_80_columns_with_no_word_cut(cli, monkeypatch):
    assert max(map(len, cli("--help").out.splitlines())) <= 80
    for name, value in {"COLUMNS": "80", "TTY_COMPATIBLE": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    out = cli("-m optimizer=cbda dataset=penglung chaotic_map.lam=0.5,0.7 budget=5 repeats=2").out
    assert max(map(len, out.splitlines())) <= 80
    assert {"penglung,", "lam", "0.7", "held-out", "selected"} <= set(out.split())


def test_hydra_composes_the_same_config():
    with initialize_config_dir(str(catalog.CONF), version_base=None):
        config = OmegaConf.to_container(compose("config", ["optimizer=cbda_v2", "chaotic_map=beta"]))
    assert config["optimizer"] == catalog.load("optimizer", "cbda_v2")
    assert config["chaotic_map"] == catalog.load("chaotic_map", "beta")
    assert config["protocol"] == catalog.load("protocol", keys.defaults()["protocol"])


def loaded_after(code, cwd):
    script = f"{code}\nimport sys\nprint(*sys.modules)"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], cwd=cwd, capture_output=True, check=True, text=True
        ).stdout.split()
    )


def test_the_library_loads_neither_hydra_nor_matplotlib(tmp_path):
    assert not loaded_after("import fsbench; fsbench.WrapperSelector", tmp_path) & {"hydra", "matplotlib"}


def test_a_stored_command_loads_nothing_heavy(cli, tmp_path):
    cli("budget=10 repeats=1")
    code = "from fsbench.cli.main import run_command; run_command(['budget=10', 'repeats=1'])"
    assert not loaded_after(code, tmp_path) & {"numba", "sklearn", "scipy", "matplotlib", "joblib"}

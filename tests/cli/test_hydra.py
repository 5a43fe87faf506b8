"""A Hydra user's habits."""

import random
from decimal import Decimal

import pytest
import yaml
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command

GLOBAL = "# @package _global_\n"


@pytest.fixture
def conf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (path := tmp_path / "my conf" / f"{name}.yaml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    write("optimizer/bold", "defaults: [cbda, _self_]\npsi: 0.9")
    return write


def cells(words):
    return make_plan(*split_command(["--config-dir", "my conf", *words.split()]), needed=()).cells


def refusal(cli, words):
    finished = cli(["--config-dir", "my conf"], words)
    assert finished.status == 2 and finished.err.count("\n") == 1, finished.err
    return finished.err


def test_a_variant_extends_its_base_as_hydra_would(conf, tmp_path):
    conf("optimizer/bolder", "defaults: [bold]\npopulation: 6")
    (variant,), (typed,) = cells("optimizer=bolder"), cells("optimizer=cbda optimizer.psi=0.9 optimizer.population=6")
    assert variant.settings == typed.settings and variant.optimizer == "bolder"
    with initialize_config_dir(str(catalog.CONF), version_base=None):
        config = compose("config", [f"hydra.searchpath=['file://{tmp_path}/my conf']", "optimizer=bolder"])
    expected = OmegaConf.to_container(config.optimizer)
    with catalog.searching([tmp_path / "my conf"]):
        assert catalog.values("optimizer", "bolder") == {k: v for k, v in expected.items() if k != "about"}
        assert "label" not in catalog.load("optimizer", "bolder")["about"]
    assert "bolder" not in catalog.options("optimizer")


def test_a_variant_may_bring_another_groups_option(conf):
    conf("optimizer/sined", "defaults: [cbda, {/chaotic_map: sine}]")
    assert cells("optimizer=sined")[0].settings == cells("optimizer=cbda chaotic_map=sine")[0].settings


@pytest.mark.parametrize(
    ("group", "base", "setting"),
    [
        ("chaotic_map", "tent", "tau0: 0.25"),
        ("transfer", "s1", "slope: 3.0"),
        ("fitness", "standard", "error_weight: 0.9"),
        ("protocol", "nested", "folds: 3"),
        ("classifier", "knn", "k: 3"),
    ],
)
def test_own_options_in_every_group(conf, group, base, setting):
    conf(f"{group}/mine", f"defaults: [{base}]\n{setting}")
    typed = f"optimizer=cbda {group}={base} {group}.{setting.replace(': ', '=')}"
    assert cells(f"optimizer=cbda {group}=mine")[0].key == cells(typed)[0].key


def test_an_own_dataset_and_an_own_study(cli, conf, tmp_path, no_figures):
    (tmp_path / "my conf/dataset").mkdir()
    (tmp_path / "my conf/dataset/t.csv").write_text(
        "a,b,ill\n" + "".join(f"{i % 7},{i % 5},{i % 2}\n" for i in range(35))
    )
    conf("dataset/ward", "data: t.csv\ntarget: ill")
    conf(
        "study/small", "settings: {repeats: 2, budget: 9}\nexperiments:\n  a: {dataset: [ward, wine], optimizer: bold}"
    )
    runs = cli(["--config-dir=my conf", "study=small"]).runs
    assert set(zip(runs.dataset, runs.optimizer, runs.n_features, strict=True)) == {
        ("ward", "bold", 2),
        ("wine", "bold", 13),
    }


def test_a_study_file_extends_a_built_in_study(conf, tmp_path):
    (tmp_path / "mine.yaml").write_text("defaults: [nbba]\nsettings: {seed: 5}")
    assert [cell.key for cell in cells("study=mine.yaml")] == [cell.key for cell in cells("study=nbba seed=5")]


def test_an_experiment_counts_as_typed_and_the_command_line_overrides_it(conf):
    conf(
        "experiment/a",
        GLOBAL
        + "defaults:\n- override /optimizer: bold\n- override /dataset: zoo\nrepeats: 4\nchaotic_map: {lam: 0.4}",
    )
    (cell,) = cells("+experiment=a")
    assert (cell.key, cell.repeats) == (cells("optimizer=bold dataset=zoo chaotic_map.lam=0.4")[0].key, 4)
    (cell,) = cells("+experiment=a dataset=wine chaotic_map.lam=0.2")
    assert (cell.dataset, cell.settings["chaotic_map"]["lam"]) == ("wine", 0.2)


def test_experiments_sweep_and_extend_each_other(conf):
    conf("experiment/a", GLOBAL + "defaults: [{override /optimizer: cbda}]\nbudget: 10")
    conf("experiment/b", GLOBAL + "defaults: [a]\nbudget: 20\nhydra: {sweeper: {params: {optimizer.psi: '0.1,0.2'}}}")
    found = [(cell.settings["budget"], cell.settings["optimizer"]["psi"]) for cell in cells("-m +experiment=a,b")]
    assert found == [(10, 0.6), (20, 0.1), (20, 0.2)]


@pytest.mark.parametrize(
    "defaults", ["[config, _self_, {override optimizer: bold}]", "[{optimizer: bold}, _self_]", "[]\noptimizer: bold"]
)
def test_a_config_by_name(conf, defaults):
    conf("mine", f"defaults: {defaults}\nsize: 3\nmax_features: ${{size}}\nbudget: ${{max_features}}")
    assert cells("--config-name mine")[0].key == cells("optimizer=bold max_features=3 budget=3")[0].key
    assert cells("-cn mine.yaml size=5")[0].settings["budget"] == 5


def test_an_edited_copy_of_the_config_states_only_its_edits(conf):
    conf("config", (catalog.CONF / "config.yaml").read_text().replace("repeats: 30", "repeats: 7"))
    assert split_command(["-cd", "my conf"])[1] == {"repeats": [7]}


def test_a_file_may_be_chosen_by_the_swept_option(conf):
    conf("mine", "defaults: [config, {optional tuned: '${dataset}'}]")
    conf("tuned/wine", GLOBAL + "budget: 11")
    found = {cell.dataset: cell.settings["budget"] for cell in cells("-cn mine -m dataset=wine,zoo")}
    assert found == {"wine": 11, "zoo": None}


def test_an_interpolation_follows_the_sweep_wherever_it_is_written(conf):
    conf("chaotic_map/tied", "defaults: [cbda_tent]\nlam: ${optimizer.psi}")
    conf("experiment/tied", GLOBAL + "chaotic_map:\n  lam: ${optimizer.psi}")
    conf(
        "study/tied",
        "experiments:\n a: {dataset: sonar, optimizer: cbda_v2, optimizer.psi: [0.2, 0.4],"
        " chaotic_map.lam: '${optimizer.psi}'}",
    )
    swept = "-m optimizer=cbda_v2 optimizer.psi=0.2,0.4"
    expected = [cells(f"optimizer=cbda_v2 optimizer.psi={psi} chaotic_map.lam={psi}")[0].key for psi in (0.2, 0.4)]
    for words in ("chaotic_map.lam=${optimizer.psi}", "chaotic_map=tied", "+experiment=tied"):
        assert [cell.key for cell in cells(f"{swept} {words}")] == expected
    assert [cell.key for cell in cells("study=tied")] == expected
    assert cells("optimizer=cbda_v2 chaotic_map=tied")[0].settings["chaotic_map"]["lam"] == 0.6  # The class's default.


def test_a_path_may_be_interpolated(monkeypatch):
    monkeypatch.setenv("SCRATCH", "/my scratch")
    command, _ = split_command(["runs_dir=${oc.env:SCRATCH}/${optimizer}-${seed}", "optimizer=pso"])
    assert command.runs_dir == "/my scratch/pso-0"


def test_hydra_composes_once_for_each_option(conf, monkeypatch):
    from fsbench.configs import defaults_lists

    calls, real = [], defaults_lists.compose
    monkeypatch.setattr(defaults_lists, "compose", lambda *arguments: calls.append(1) or real(*arguments))
    assert len(cells("-m optimizer=bold seed=range(20)")) == 20 and len(calls) == 1


def test_cfg_job_prints_the_config_and_runs_nothing(cli, conf, tmp_path):
    words = ["-cd", "my conf"], "optimizer=bold chaotic_map.lam=${optimizer.psi} --cfg job"
    config = yaml.safe_load(cli(*words, ["data=no such (file).csv"]).out)
    assert (config["optimizer"]["psi"], config["optimizer"]["population"], config["repeats"]) == (0.9, 24, 30)
    assert (config["chaotic_map"]["lam"], config["data"]) == ("${optimizer.psi}", "no such (file).csv")
    assert yaml.safe_load(cli(*words, "--resolve -p chaotic_map").out)["lam"] == 0.9
    assert cli("--cfg job optimizer.pssi=1").status == 2
    assert [path.name for path in tmp_path.iterdir()] == ["my conf"]


@pytest.mark.parametrize(
    ("name", "text", "words", "message"),
    [
        ("optimizer/cbda", "psi: 0.1", "optimizer=cbda", "has the name of a built-in optimizer"),
        ("optimizer/a", "psi: 0.1", "optimizer=a", "names no method"),
        ("optimizer/a", "defaults: [cdba]", "optimizer=a", "optimizer/cdba"),
        ("optimizer/a", "defaults: [a]", "optimizer=a", "include each other"),
        ("optimizer/a", "defaults: [cbda]\npssi: 1", "optimizer=a", "did you mean 'optimizer.psi'?"),
        ("optimizer/a", "psi: [1", "optimizer=a", "a.yaml cannot be read"),
        ("experiment/a", "repeats: 2", "+experiment=a", "# @package _global_"),
        ("experiment/a", GLOBAL + "repeat: 2", "+experiment=a", "did you mean 'repeats'?"),
        ("experiment/quick", GLOBAL, "+experiment=quik", "did you mean 'quick'?"),
        ("experiment/a", GLOBAL + "defaults: [{override /hydra/launcher: joblib}]", "+experiment=a", "set n_jobs"),
        ("a", "hydra: {run: {dir: out}}", "-cn a", "set n_jobs"),
        ("a", "- 1", "-cn a", "must hold keys and values"),
    ],
)
def test_a_wrong_file_gets_one_line(cli, conf, name, text, words, message):
    conf(name, text)
    assert message in refusal(cli, words)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fsbench max_f", ["max_features="]),
        ("fsbench optimizer=cbda_v", ["optimizer=cbda_v1", "optimizer=cbda_v2", "optimizer=cbda_v3"]),
        ("fsbench -m dataset=zoo,win", ["dataset=zoo,wine"]),
        ("python -m fsbench optimizer=cbda optimizer.ps", ["optimizer.psi="]),
        ("fsbench --config-dir 'my conf' optimizer=bol", ["optimizer=bold"]),
        ("fsbench --config-d", ["--config-dir"]),
        ("fsbench optimizer=nothing optimizer.", []),
    ],
)
def test_completion(conf, monkeypatch, capsys, line, expected):
    from fsbench.cli.main import run_command, status_of

    monkeypatch.setenv("COMP_LINE", line)
    assert status_of(run_command, ["-sc", "query=bash"]) == 0
    assert capsys.readouterr().out.split() == expected


def test_a_range_holds_the_numbers_that_one_would_type():
    rng = random.Random(0)
    for _ in range(40):
        start, step = (Decimal(rng.randint(low, 99)).scaleb(-rng.randint(1, 3)) for low in (-99, 1))
        expected = [start + number * step for number in range(rng.randint(1, 9))]
        word = f"optimizer.psi=range({start},{expected[-1] + step},{step})"
        assert split_command(["-m", word])[1] == {"optimizer.psi": [float(str(value)) for value in expected]}


@pytest.mark.parametrize(
    "weights", ["classifier.class_weight={0:1,1:5}", "classifier.class_weight=0:1 classifier.class_weight=1:5"]
)
def test_class_weights_as_typed_or_as_the_shell_splits_them(weights):
    assert split_command(weights.split())[1] == {"classifier.class_weight": [{0: 1, 1: 5}]}


def test_every_built_in_file_is_read_as_omegaconf_reads_it():
    for path in catalog.CONF.rglob("*.yaml"):
        assert catalog.read_yaml(path) == OmegaConf.to_container(OmegaConf.load(path)), path

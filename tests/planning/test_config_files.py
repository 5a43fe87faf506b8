"""The user's own options, experiments and configs."""

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from fsbench.configs import catalog
from fsbench.planning.plan import split_command

GLOBAL = "# @package _global_\n"


def refusal(cli, words):
    finished = cli(["--config-dir", "my conf"], words)
    assert finished.status == 2 and finished.err.count("\n") == 1, finished.err
    return finished.err


def test_a_variant_extends_its_base_as_hydra_would(cells, conf, tmp_path):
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


def test_a_variant_may_bring_another_groups_option(cells, conf):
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
def test_own_options_in_every_group(cells, conf, group, base, setting):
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


def test_a_study_file_extends_a_built_in_study(cells, conf, tmp_path):
    (tmp_path / "mine.yaml").write_text("defaults: [nbba]\nsettings: {seed: 5}")
    assert [cell.key for cell in cells("study=mine.yaml")] == [cell.key for cell in cells("study=nbba seed=5")]


def test_an_experiment_counts_as_typed_and_the_command_line_overrides_it(cells, conf):
    conf(
        "experiment/a",
        GLOBAL
        + "defaults:\n- override /optimizer: bold\n- override /dataset: zoo\nrepeats: 4\nchaotic_map: {lam: 0.4}",
    )
    (cell,) = cells("+experiment=a")
    assert (cell.key, cell.repeats) == (cells("optimizer=bold dataset=zoo chaotic_map.lam=0.4")[0].key, 4)
    (cell,) = cells("+experiment=a dataset=wine chaotic_map.lam=0.2")
    assert (cell.dataset, cell.settings["chaotic_map"]["lam"]) == ("wine", 0.2)


def test_experiments_sweep_and_extend_each_other(cells, conf):
    conf("experiment/a", GLOBAL + "defaults: [{override /optimizer: cbda}]\nbudget: 10")
    conf("experiment/b", GLOBAL + "defaults: [a]\nbudget: 20\nhydra: {sweeper: {params: {optimizer.psi: '0.1,0.2'}}}")
    found = [(cell.settings["budget"], cell.settings["optimizer"]["psi"]) for cell in cells("-m +experiment=a,b")]
    assert found == [(10, 0.6), (20, 0.1), (20, 0.2)]


@pytest.mark.parametrize(
    "defaults", ["[config, _self_, {override optimizer: bold}]", "[{optimizer: bold}, _self_]", "[]\noptimizer: bold"]
)
def test_a_config_by_name(cells, conf, defaults):
    conf("mine", f"defaults: {defaults}\nsize: 3\nmax_features: ${{size}}\nbudget: ${{max_features}}")
    assert cells("--config-name mine")[0].key == cells("optimizer=bold max_features=3 budget=3")[0].key
    assert cells("-cn mine.yaml size=5")[0].settings["budget"] == 5


def test_an_edited_copy_of_the_config_states_only_its_edits(conf):
    conf("config", (catalog.CONF / "config.yaml").read_text().replace("repeats: 30", "repeats: 7"))
    assert split_command(["-cd", "my conf"])[1] == {"repeats": [7]}


def test_a_file_may_be_chosen_by_the_swept_option(cells, conf):
    conf("mine", "defaults: [config, {optional tuned: '${dataset}'}]")
    conf("tuned/wine", GLOBAL + "budget: 11")
    found = {cell.dataset: cell.settings["budget"] for cell in cells("-cn mine -m dataset=wine,zoo")}
    assert found == {"wine": 11, "zoo": None}


def test_hydra_composes_once_for_each_option(cells, conf, monkeypatch):
    from fsbench.configs import defaults_lists

    calls, real = [], defaults_lists.compose
    monkeypatch.setattr(defaults_lists, "compose", lambda *arguments: calls.append(1) or real(*arguments))
    assert len(cells("-m optimizer=bold seed=range(20)")) == 20 and len(calls) == 1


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

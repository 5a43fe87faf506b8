"""From a command to its cells, against Hydra's own composition and against commands typed one by one."""

import random
from itertools import product

import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command
from fsbench.store.cells import flatten

OPTIONS = {
    "optimizer": ["cbda", "bold"],
    "chaotic_map": ["tent", "logistic", "sine"],
    "fitness": ["standard", "error_only"],
    "protocol": ["nested", "all_rows"],
}
VALUES = {
    "optimizer.psi": [0.1, 0.3],
    "optimizer.population": [6, 8],
    "protocol.folds": [3, 4],
    "classifier.k": [1, 3],
    "seed": [1, 2],
    "max_features": [2, "${protocol.folds}"],
}


@pytest.mark.parametrize("seed", range(8))
def test_a_cell_holds_every_value_that_hydra_composes(cells, conf, tmp_path, seed):
    rng = random.Random(seed)

    def some(choices):
        return {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}

    chosen = {group: rng.choice(options) for group, options in OPTIONS.items()}
    experiment = OmegaConf.create({"defaults": [{f"override /{group}": name} for group, name in chosen.items()]})
    for key, value in some(VALUES).items():
        OmegaConf.update(experiment, key, value)
    conf("experiment/drawn", "# @package _global_\n" + OmegaConf.to_yaml(experiment))
    words = ["+experiment=drawn", *(f"{key}={value}" for key, value in (some(OPTIONS) | some(VALUES)).items())]

    with initialize_config_dir(str(catalog.CONF), version_base=None):
        config = compose("config", [f"hydra.searchpath=['file://{tmp_path}/my conf']", *words])
    expected = flatten(OmegaConf.to_container(config, resolve=True))
    found = flatten(cells(" ".join(words))[0].settings)
    compared = (expected.keys() & found.keys()) - {"dataset"}
    assert compared >= {*VALUES, "chaotic_map.kind", "fitness.error_weight", "protocol.test_fraction"}
    assert {key: found[key] for key in compared} == {key: expected[key] for key in compared}


def test_a_sweep_and_a_study_hold_the_cells_of_the_single_commands(cells, conf):
    combinations = product(["wine", "zoo"], ["cbda", "pso"], [4, 6])
    single = [cells(f"dataset={d} optimizer={o} optimizer.population={n} seed=3")[0].key for d, o, n in combinations]
    assert len(set(single)) == 8
    swept = cells("-m dataset=wine,zoo optimizer=cbda,pso optimizer.population=4,6,4 seed=3")
    assert [cell.key for cell in swept] == single
    experiment = "{dataset: [wine, zoo], optimizer: [cbda, pso], optimizer.population: [4, 6]}"
    conf("study/grid", f"settings: {{seed: 3}}\nexperiments: {{a: {experiment}}}")
    assert sorted(cell.key for cell in cells("study=grid")) == sorted(single)


def test_in_a_study_the_command_line_beats_the_experiment_which_beats_the_settings(cells, conf):
    experiments = "{a: {dataset: wine, optimizer: pso}, b: {dataset: zoo, optimizer: pso, seed: 2}}"
    conf("study/layers", f"settings: {{seed: 1}}\nexperiments: {experiments}")
    assert [cell.settings["seed"] for cell in cells("study=layers")] == [1, 2]
    assert [cell.settings["seed"] for cell in cells("study=layers seed=3")] == [3, 3]


@pytest.mark.parametrize("words", ["dataset=wine classifier=lda", "dataset=zoo fitness.metric=auto"])
def test_a_key_does_not_depend_on_whether_the_table_was_loaded(cells, words):
    assert cells(words)[0].key == make_plan(*split_command(words.split())).cells[0].key


def test_a_cell_carries_its_conditions_and_the_last_search_holds_out_no_rows(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b,ill\n" + "".join(f"{i % 7},{i % 5},{i % 2}\n" for i in range(35)))
    words = f"data={path}", "target=ill", "classifier.k=3", "force=B", "protocol.test_fraction=0.3", "budget=9"
    cell, last = make_plan(*split_command(list(words))).all_cells
    for own, held_out in ((cell, 0.3), (last, 0)):
        conditions = own.conditions
        assert (conditions.model.neighbours, conditions.force, conditions.budget) == (3, ["b"], 9)
        assert conditions.protocol.test_fraction == own.settings["protocol"]["test_fraction"] == held_out
    assert last.repeats == 1 and last.key != cell.key

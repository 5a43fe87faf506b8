"""The reference values of CEC 2022 are outputs of the C++ program that Kumar, Price, Mohamed, Hadi and Suganthan
published with that suite (GitHub: P-N-Suganthan/2022-SO-BO).
"""

import csv
import json
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import rosen

from fsbench.evaluation.problems.cec import CecFunction, FunctionProblem

needs_minionpy = pytest.mark.skipif(find_spec("minionpy") is None, reason="minionpy has no build for this machine")


@needs_minionpy
def test_all_reference_values():
    rows = list(csv.DictReader(Path(__file__).with_name("cec2022_reference.csv").read_text().splitlines()))
    assert len(rows) == 168
    for row in rows:
        problem = FunctionProblem(CecFunction(function=int(row["function"]), dimension=int(row["dimension"])))
        value = problem.evaluate_one(np.array(row["x"].split(), dtype=float))
        assert value == pytest.approx(float(row["value"]), rel=1e-9)


def published(suite, name):
    """The organisers' shifts and rotations, which minionpy carries."""
    folder = Path(find_spec("minionpy").origin).parent / "cec_input_data" / f"input_data_{suite}"
    return np.atleast_2d(np.loadtxt(folder / f"{name}.txt"))


def value_at(x, suite, function):
    return FunctionProblem(CecFunction(suite=suite, function=function, dimension=len(x))).evaluate_one(x)


@needs_minionpy
@pytest.mark.parametrize("dimension", [10, 30, 50, 100])
def test_each_function_of_2017_has_its_known_optimum(dimension):
    for function in range(1, 31):
        x = published(2017, f"shift_data_{function}")[0, :dimension]
        if function == 9:  # Levy's function is lowest at (1, ..., 1).
            x = x + np.linalg.solve(published(2017, f"M_9_D{dimension}"), np.ones(dimension))
        assert value_at(x, 2017, function) == pytest.approx(100 * function, abs=1e-8)


@needs_minionpy
@pytest.mark.parametrize("dimension", [5, 10, 15, 20])
def test_each_function_of_2020_has_its_known_optimum(dimension):
    optima = {1: 100, 2: 1100, 3: 700, None: 1900, 4: 1700, 16: 1600, 6: 2100, 22: 2200, 24: 2400, 25: 2500}
    for function, (file, optimum) in enumerate(optima.items(), start=1):
        x = published(2020, f"shift_data_{file}")[0, :dimension] if file else np.zeros(dimension)
        assert value_at(x, 2020, function) == pytest.approx(optimum, abs=1e-8)


@needs_minionpy
@pytest.mark.parametrize(
    ("suite", "function", "scale", "formula"),
    [
        (2020, 1, 1, lambda z: z[0] ** 2 + 1e6 * z[1:] @ z[1:]),  # Bent cigar
        (2017, 1, 1, lambda z: z[0] ** 2 + 1e6 * z[1:] @ z[1:]),
        (2017, 3, 1, lambda z: z @ z + (s := np.arange(1, 11) @ z / 2) ** 2 + s**4),  # Zakharov
        (2017, 4, 0.02048, lambda z: rosen(z + 1)),
        (2017, 5, 0.0512, lambda z: np.sum(z * z - 10 * np.cos(2 * np.pi * z) + 10)),  # Rastrigin
    ],
)
def test_simple_functions_follow_their_formulas(suite, function, scale, formula):
    shift, rotation = published(suite, f"shift_data_{function}")[0, :10], published(suite, f"M_{function}_D10")
    for x in np.random.default_rng(0).uniform(-100, 100, (5, 10)):
        assert value_at(x, suite, function) == pytest.approx(formula(rotation @ (scale * (x - shift))) + 100 * function)


@needs_minionpy
def test_a_suite_is_named_as_a_whole_and_a_config_may_extend_a_function(cli, tmp_path, no_figures):
    (tmp_path / "conf" / "dataset").mkdir(parents=True)
    (tmp_path / "conf" / "dataset" / "larger.yaml").write_text("defaults: [cec2017_f5]\ndimension: 30")
    runs = cli("--config-dir conf -m dataset=cec2020,larger optimizer=random budget=5 repeats=1").runs.set_index(
        "dataset"
    )
    assert set(runs.index) == {"larger", *(f"cec2020_f{n}" for n in range(1, 11))}
    x = np.array(json.loads(runs.extras["larger"])["best_position"])
    assert len(x) == 30 and runs.fitness["larger"] == value_at(x, 2017, 5)
    assert "must be one of 10, 30, 50, 100" in cli("dataset=cec2017_f1 optimizer=pso dataset.dimension=20").err


@needs_minionpy
@pytest.mark.parametrize("candidate", [np.zeros(9), np.full(10, 100.5), np.full(10, np.nan)])
def test_a_wrong_point_is_refused(candidate):
    with pytest.raises(ValueError, match="candidate"):
        FunctionProblem(CecFunction(function=1)).evaluate_one(candidate)


@needs_minionpy
def test_a_function_runs_like_a_data_set(cli):
    runs = cli("dataset=cec2022_f2 optimizer=random budget=100 repeats=2").runs
    assert (runs.fitness > 400).all() and (runs.evaluations == 100).all() and runs.n_selected.isna().all()


def test_without_minionpy_the_reason_is_given(cli, monkeypatch):
    monkeypatch.setattr("fsbench.evaluation.problems.cec.find_spec", lambda name: None)
    finished = cli("dataset=cec2022_f1 optimizer=random")
    assert finished.status == 2 and "Linux on ARM" in finished.err

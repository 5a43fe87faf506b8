"""The reference values are outputs of the C++ program that Kumar, Price, Mohamed, Hadi and Suganthan published with
the CEC 2022 suite (GitHub: P-N-Suganthan/2022-SO-BO).
"""

import csv
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from fsbench.evaluation.problems.cec2022 import Cec2022, FunctionProblem

needs_minionpy = pytest.mark.skipif(find_spec("minionpy") is None, reason="minionpy has no build for this machine")


@needs_minionpy
def test_all_reference_values():
    rows = list(csv.DictReader(Path(__file__).with_name("cec2022_reference.csv").read_text().splitlines()))
    assert len(rows) == 168
    for row in rows:
        problem = FunctionProblem(Cec2022(function=int(row["function"]), dimension=int(row["dimension"])))
        value = problem.evaluate_one(np.array(row["x"].split(), dtype=float))
        assert value == pytest.approx(float(row["value"]), rel=1e-9)


@needs_minionpy
@pytest.mark.parametrize("candidate", [np.zeros(9), np.full(10, 100.5), np.full(10, np.nan)])
def test_a_wrong_point_is_refused(candidate):
    with pytest.raises(ValueError, match="candidate"):
        FunctionProblem(Cec2022(function=1)).evaluate_one(candidate)


@needs_minionpy
def test_a_function_runs_like_a_data_set(cli):
    runs = cli("dataset=cec2022_f2 optimizer=random budget=100 repeats=2").runs
    assert (runs.fitness > 400).all() and (runs.evaluations == 100).all() and runs.n_selected.isna().all()


def test_without_minionpy_the_reason_is_given(cli, monkeypatch):
    monkeypatch.setattr("fsbench.evaluation.problems.cec2022.find_spec", lambda name: None)
    finished = cli("dataset=cec2022_f1 optimizer=random")
    assert finished.status == 2 and "Linux on ARM" in finished.err

"""The kind of target, survival times and row weights."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets

from fsbench.basics.errors import InputError
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.user import load_table, with_test_data


def task_of(X, y):
    return table_from_arrays(X, y, infer=False).target.task


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_digits])
def test_the_codes_of_well_known_classes_stay_classes(load):
    assert task_of(*load(return_X_y=True)) == "classification"


@pytest.mark.parametrize("seed", range(5))
def test_counts_are_numbers_and_classes_with_their_frequencies_are_not(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(600, 6))
    counts = rng.poisson(np.exp(0.4 * X[:, 0] - 0.3))
    assert task_of(X, counts) == task_of(X, counts.astype(str)) == "regression"
    assert task_of(X + 2 * rng.normal(size=(20, 6))[counts], counts) == "classification"


@pytest.mark.parametrize("seed", range(5))
def test_classes_of_one_size_may_leave_numbers_unused(seed):
    rng = np.random.default_rng(seed)
    y = np.repeat([*range(1, 16), *range(22, 37)], rng.integers(8, 17, 30))
    X = rng.normal(size=(len(y), 3))
    assert task_of(X, y.astype(str)) == "classification"
    assert task_of(X, (y + 17).astype(str)) == task_of(X, (y / 10).astype(str)) == "regression"


@pytest.mark.parametrize("size", [1e155, 1e-170])
def test_numbers_of_extreme_size_get_a_unit(size):
    X = np.random.default_rng(0).normal(size=(100, 3))
    rows = pd.DataFrame({"a": X[:, 0] * size, "b": X[:, 1], "y": X.sum(axis=1) * size})
    table = load_table(rows)
    assert table.warnings == () and 0.1 < table.y.std() < 100 and 0.1 < table.X[:, 0].std() < 100
    assert_allclose(table.y * table.target_unit, rows.y)
    assert_array_equal(table.reading.encode(rows, ["a", "b"]), table.X)


@pytest.fixture
def cohort():
    rng = np.random.default_rng(0)
    died = rng.random(60) < 0.6
    return pd.DataFrame({"x": rng.normal(size=60), "days": rng.exponential(300, 60), "status": died})


@pytest.mark.parametrize(
    ("censored", "died", "event"),
    [(0, 1, "status"), (False, True, "status"), (1, 2, "status"), ("alive", "Dead", "status:dead"), (1, 0, "status:0")],
)
def test_every_coding_of_events_gives_one_table(cohort, censored, died, event):
    rows = cohort.assign(status=np.where(cohort.status, died, censored))
    table = load_table(rows, target="days", event=event)
    assert table.columns == ("x",) and table.y.tolist() == list(zip(cohort.status, cohort.days, strict=True))
    records = np.rec.fromarrays([cohort.status, cohort.days], names="died,when")
    assert table_from_arrays(cohort[["x"]], records).checksum == table.checksum
    both, added = with_test_data(table, rows[~cohort.status])
    assert_array_equal(both.y[added], table.y[~cohort.status])


@pytest.mark.parametrize(
    ("change", "keys", "message"),
    [
        ({"status": ["alive", "dead"] * 30}, {}, "as in event=status:dead"),
        ({"status": [0, 1, 2] * 20}, {}, "as in event=status:2"),
        ({"status": 0}, {}, "no events"),
        ({"days": [-1, *range(9)] * 6}, {}, "row 1: a survival time cannot be negative"),
        ({"days": ["long", "short"] * 30}, {}, "as a number"),
        ({}, {"target": "days,status", "event": None}, "target=days event=status"),
        ({}, {"event": "days"}, "both target and event"),
        ({}, {"task": "classification"}, "no classifier"),
    ],
)
def test_wrong_survival_times_are_refused(cohort, change, keys, message):
    with pytest.raises(InputError, match=message):
        load_table(cohort.assign(**change), **{"target": "days", "event": "status"} | keys)


def test_weights_are_no_feature_and_rows_without_weight_are_left_out(cohort):
    rows = cohort.assign(w=np.arange(60) % 4 / 2)
    table = load_table(rows, target="status", weights="w")
    assert table.columns == ("x", "days") and table.weights.tolist() == [0.5, 1, 1.5] * 15
    assert table.checksum == table_from_arrays(rows[["x", "days"]], rows.status, weights=rows.w).checksum
    assert table.checksum != load_table(rows.assign(w=rows.w**2), target="status", weights="w").checksum


@pytest.mark.parametrize("wrong", [-1, np.nan, np.inf, "heavy"])
def test_wrong_weights_are_refused(cohort, wrong):
    with pytest.raises(InputError, match=r"column 'w', row 60: .*no weight"):
        load_table(cohort.assign(w=[1] * 59 + [wrong]), target="status", weights="w")

"""Continuous targets, tables from arrays, and outside test rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fsbench.basics.errors import InputError
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.user import load_table, with_test_data

RNG = np.random.default_rng(0)
X = RNG.normal(size=(600, 2))


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (RNG.normal(size=600), "regression"),
        (RNG.integers(18, 90, 600), "regression"),
        (RNG.poisson(6, 600), "regression"),
        (RNG.integers(1, 11, 600), "classification"),
        (RNG.integers(2, size=600) / 2, "classification"),
        (RNG.permutation(600) % 40, "classification"),
    ],
)
def test_the_target_decides_the_task_unless_one_is_stated(y, task):
    rows = pd.DataFrame(X).assign(y=y)
    assert load_table(rows).target.task == table_from_arrays(X, y).target.task == task
    table = load_table(rows, task="regression")
    assert (table.classes, table.y.dtype, table.y.tolist()) == ((), np.float64, y.tolist())


def test_a_checksum_tells_tasks_fractions_and_times_apart():
    y, time = np.arange(600) % 5, np.arange(600.0)
    tables = [
        table_from_arrays(X, y),
        table_from_arrays(X, y, task="regression"),
        table_from_arrays(X, y + 0.5, task="regression"),
        table_from_arrays(X, y, time=time),
        table_from_arrays(X, y, time=-time),
    ]
    assert len({table.checksum for table in tables}) == 5


@pytest.mark.parametrize("seed", range(5))
def test_a_frame_gives_one_table_whole_or_as_x_and_y(patients, seed):
    rng = np.random.default_rng(seed)
    rows = patients.assign(
        id=range(40),
        seen=pd.date_range("2024-01-01", periods=40),
        mass=[f"{value:.2f} kg" for value in patients.income / 100],
        price=[f"{value:.1f}".replace(".", ",") for value in patients.income],
        state=rng.choice(["Open", "open", "shut", "NA"], 40),
        empty=np.nan,
    ).sample(frac=1, random_state=seed)
    rows = rows[[*rng.permutation(rows.columns.drop("class")), "class"]]
    whole, parts = load_table(rows), table_from_arrays(rows.drop(columns="class"), rows["class"])
    assert (parts.checksum, parts.levels, parts.notes) == (whole.checksum, whole.levels, whole.notes)
    assert not {"id", "seen", "empty"} & set(parts.columns)
    assert parts.X[:, parts.columns.index("mass")] == pytest.approx(rows.income / 100, abs=0.0051)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (10, 1), (21, 1), (30, 3)])
def test_tiny_arrays(shape):
    for values in (np.zeros(shape), RNG.random(shape), np.full(shape, np.nan), RNG.random(shape).astype(object)):
        assert table_from_arrays(values, np.arange(shape[0]) % 3).target.task == "classification"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": pd.array([1, pd.NA] * 300)}, "groups has a missing value .* in row 1"),
        ({"groups": ["a", pd.NA] * 300}, "groups has a missing value"),
        ({"groups": [1, 2]}, "one value for each of the 600 rows"),
        ({"time": ["soon"] * 600}, "holds one time"),
        ({"task": "ranking"}, "task must be"),
    ],
)
def test_bad_arrays_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        table_from_arrays(X, np.arange(600) % 2, **settings)


def test_imputed_columns_are_named_with_count_and_method(load, patients):
    assert load(patients).notes == (
        "a blank is a category of its own in 'city' (1 of 40 rows)",
        "imputed missing values with the median in 'weight' (2 of 40 rows)",
    )


@pytest.mark.parametrize(
    "values",
    [[f"model {n % 32}" for n in range(40)], [f"PC {n}" if n % 4 == 0 else 7919 * (n % 33) for n in range(40)]],
)
def test_names_and_ticket_codes_that_mostly_differ_are_left_out(load, patients, values):
    table = load(patients.assign(extra=values))
    assert table.checksum == load(patients).checksum
    assert table.notes[0].startswith("left out column 'extra'")


@pytest.fixture
def outside(patients):
    return patients[:12].assign(income=patients.income[:12] + 1)


def test_outside_rows_get_the_same_columns_and_codes(patients, outside, tmp_path):
    outside = outside.assign(city=["Zürich", "zürich", "Bern", "NA"] * 3, **{"class": "well"})
    outside.iloc[:, ::-1].rename(columns={"weight": "WEIGHT"}).assign(extra=1).to_csv(tmp_path / "t.csv", index=False)
    both, rows = with_test_data(load_table(patients), tmp_path / "t.csv")
    assert rows.tolist() == list(range(40, 52))
    assert_array_equal(both.X[rows], outside.iloc[:, :-1].assign(city=[2, 2, 3, 3] * 3).to_numpy(float))
    assert both.y[rows].tolist() == [1] * 12
    assert both.notes == ("column 'city' of the test data has 'Bern', which the training rows lack",)
    assert both.warnings == ()


def test_outside_rows_need_only_the_columns_asked_for(patients, outside):
    both, rows = with_test_data(load_table(patients), outside[["class", "income"]], ["income"])
    assert both.X[rows, 2].tolist() == outside.income.tolist()
    assert both.absent == ("âge", "weight", "city", "smoker")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.drop(columns="income"), "lacks the training table's column 'income'"),
        (lambda f: f.drop(columns="class"), "'class'"),
        (lambda f: f.assign(weight="heavy"), "column 'weight', row .*'heavy' is not a finite number"),
        (lambda f: f.assign(**{"class": "unsure"}), "has 'unsure', but the training rows' classes are 'sick', 'well'"),
    ],
)
def test_outside_tables_that_do_not_fit_are_refused(patients, outside, change, message):
    with pytest.raises(InputError, match=message):
        with_test_data(load_table(patients), change(outside))


def test_outside_rows_that_are_not_new_are_pointed_out(patients, outside):
    table = load_table(patients.assign(who=np.arange(40) // 2), groups="who")
    both, _ = with_test_data(table, pd.concat([outside, patients[:3]], ignore_index=True).assign(who=np.arange(15, 30)))
    assert both.warnings[0].startswith("3 of the 15 test rows are copies of training rows")
    assert both.warnings[1].startswith("5 of the 15 test rows share their 'who' with training rows")

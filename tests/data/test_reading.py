"""New rows are read as the training rows were."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fsbench.basics.errors import InputError
from fsbench.data.user import load_table


@pytest.fixture
def rows(patients):
    return patients.assign(
        mass=[f"{value:.2f} kg".replace(".", ",") for value in patients.income / 100],
        rent=[f"{value:,.0f}".replace(",", ".") for value in patients.income],
        seen=pd.date_range("2024-01-01", periods=40, freq="3D").strftime("%d/%m/%Y"),
    )


@pytest.mark.parametrize("saved", [False, True])
def test_each_row_alone_is_coded_as_in_the_table(rows, saved, tmp_path):
    def source(frame):
        frame.to_csv(tmp_path / "t.csv", sep=";", decimal=",", index=False)
        return tmp_path / "t.csv" if saved else frame

    table = load_table(source(rows), keep=["seen"])
    assert table.X[:, table.columns.index("rent")].tolist() == rows.income.round().tolist()
    reading = pickle.loads(pickle.dumps(table.reading))
    for row in range(8):
        alone = rows.drop(columns="class").iloc[[row], ::-1]
        assert_array_equal(reading.encode(source(alone), table.columns), table.X[[row]])


def test_only_the_columns_asked_for_are_needed_and_an_unseen_level_is_missing(rows):
    new = pd.DataFrame({"CITY": ["zürich", "Bern"], "rent": ["1.200", "?"], "mass": [61.5, 70], "weight": "heavy"})
    X = load_table(rows.dropna()).reading.encode(new, ["mass", "city", "rent"])
    assert_array_equal(X, [[61.5, 2, 1200], [70, np.nan, np.nan]])


def test_a_file_with_the_other_decimal_mark(rows):
    new = pd.DataFrame({"mass": ["61.25 kg"], "rent": ["1,200"]})
    assert load_table(rows).reading.encode(new, ["mass", "rent"]).tolist() == [[61.25, 1200]]


def test_stated_header_rows_hold_for_new_rows_too(load, tmp_path):
    head = "size,shade,y\n1,dark,1\n"
    table = load(head + "2.5,pale,0\n3.5,dark,1\n" * 6, header_rows=2, target="-1")
    (tmp_path / "new.csv").write_text(head + "4.5,pale,0\n")
    assert len(table.y) == 12 and table.reading.encode(tmp_path / "new.csv", table.columns).tolist() == [[4.5, 1]]


def test_a_level_that_looks_like_a_number_stays_a_level(patients):
    table = load_table(patients.assign(dose=["placebo", "10 mg", "other", "high"] * 10))
    assert table.reading.encode(pd.DataFrame({"dose": ["10 mg"]}), ["dose"]).tolist() == [[0]]


def test_a_file_without_a_header_may_lack_the_target(load, tmp_path):
    X = np.random.default_rng(0).random((20, 3)).round(3)
    table = load(pd.DataFrame(np.c_[np.arange(20) % 2, X]).to_csv(header=False, index=False), target="0")
    np.savetxt(tmp_path / "new.csv", X, delimiter=",")
    assert_array_equal(table.reading.encode(tmp_path / "new.csv", table.columns), X)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"weight": [1]}, "lacks the training table's column 'mass'"),
        ({"mass": ["135,5 lb"]}, "column 'mass', row 1: '135,5 lb' is not in kg"),
        ({"mass": ["heavy"]}, "column 'mass', row 1: 'heavy' is not a finite number"),
    ],
)
def test_rows_that_do_not_fit_are_refused(rows, new, message):
    with pytest.raises(InputError, match=message):
        load_table(rows).reading.encode(pd.DataFrame(new), ["mass"])

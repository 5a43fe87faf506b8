"""Files of SPSS, Stata and SAS."""

import gzip
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fsbench.data.user import load_table

pyreadstat = pytest.importorskip("pyreadstat")

rng = np.random.default_rng(0)
CODED = pd.DataFrame(
    {
        "age": np.r_[99, 98, rng.integers(20, 70, 58)].astype(float),
        "trust": rng.permutation(60) % 5 + 1.0,
        "region": rng.permutation(60) % 3 + 1.0,
        "vote": np.r_[rng.permutation(58) % 2, 9, 9].astype(float),
    }
)
LABELS = {
    "trust": {1: "none at all", 3: "some", 5: "complete"},
    "region": {1: "West", 2: "North", 3: "East"},
    "vote": {0: "stay", 1: "leave"},
}


def assert_read(table):
    assert (table.columns, table.categorical.tolist()) == (("age", "trust", "region"), [False, False, True])
    assert (table.classes, table.levels["region"]) == (("leave", "stay"), ("East", "North", "West"))
    rows = CODED[:58]
    assert_array_equal(table.X, np.c_[rows.age.where(rows.age < 98), rows.trust, 3 - rows.region])
    assert_array_equal(table.y, 1 - rows.vote)


@pytest.mark.parametrize("name", ["t.sav", "t.zsav"])
def test_spss(tmp_path, load, name):
    pyreadstat.write_sav(
        CODED,
        tmp_path / name,
        compress=name == "t.zsav",
        column_labels={"vote": "How did you vote?"},
        variable_value_labels=LABELS | {"age": {99: "refused"}},
        missing_ranges={"age": [{"lo": 98, "hi": 99}], "vote": [9]},
    )
    assert_read(load_table(tmp_path / name, target="vote"))
    assert_read(load(gzip.compress((tmp_path / name).read_bytes()), f"{name}.gz", target="How did you vote?"))


def test_stata(tmp_path):
    pyreadstat.write_dta(
        CODED.astype(object).replace({99: "a", 98: "b", 9: "a"}),
        tmp_path / "t.dta",
        variable_value_labels=LABELS | {"vote": {**LABELS["vote"], "a": "refused"}},
        missing_user_values={"age": ["a", "b"], "vote": ["a"]},
    )
    assert_read(load_table(tmp_path / "t.dta", target="vote"))


@pytest.mark.parametrize("name", ["t.sav", "t.dta", "t.xpt"])
def test_a_copy_equals_the_clean_file(tmp_path, load, patients, name):
    frame = patients.rename(columns={"âge": "age", "class": "label"}).drop(columns="smoker")
    frame["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.age, unit="D")
    write = {"t.sav": pyreadstat.write_sav, "t.dta": pyreadstat.write_dta, "t.xpt": pyreadstat.write_xport}[name]
    write(frame, tmp_path / name)
    assert load_table(tmp_path / name, keep=["seen"]).checksum == load(frame, keep=["seen"]).checksum


def test_refusals(refusal, monkeypatch):
    assert "cannot be read as a .sas7bdat file" in refusal("a,b\n1,2\n", "t.sas7bdat")
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    assert "pip install pyreadstat" in refusal("", "t.sav")

"""The tables that the CBDA paper appears to have used."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fsbench.analysis.report_spec import listed
from fsbench.configs import catalog
from fsbench.data.named.recipes import derive
from fsbench.data.named.records import load_named
from fsbench.data.table import Table, unnamed_columns

NOT_THE_TARGET = {f"cbda_{name}" for name in ("hepatitis", "lung_cancer", "lymphography", "semeion", "spect")}


def table_of(X, y, classes):
    X = np.array(X, dtype=float)
    columns = unnamed_columns(X.shape[1])
    return Table(
        name="t", X=X, y=np.array(y), columns=columns, classes=classes, categorical=np.zeros(len(columns), bool)
    )


@pytest.mark.parametrize(
    ("name", "printed"), [("cbda_breastcancer", (0.0272, 0.9786, 6)), ("cbda_glass", (0.3071, 0.6955, 5))]
)
def test_cbda_gives_the_four_digits_of_tables_5_7_and_10(cli, name, printed):
    (run,) = cli(f"dataset={name} optimizer=cbda protocol=cbda_as_run repeats=1").runs.itertuples()
    assert (round(run.fitness, 4), round(run.search_accuracy, 4), run.n_selected) == printed


def test_tic_tac_toe_has_the_order_of_ucis_file():
    table = load_named("cbda_tic_tac_toe")
    assert_array_equal(table.X[0], [1, 1, 1, 1, 2, 2, 1, 2, 2])
    assert_array_equal(table.y, [1] * 626 + [0] * 332)
    assert (table.X[-16:] < 3).all()  # The draws, whose boards are full.


def test_the_last_column_becomes_the_target():
    digits = derive("cbda_semeion", table_of([[1], [0]], [3, 9], tuple("0123456789")))
    assert digits.X.tolist() == [[1, 0, 0, 0, 1, 0, 0, 0, 0, 0], [0] * 10] and digits.y.tolist() == [0, 1]
    lungs = derive("cbda_lung_cancer", table_of([[np.nan, 2], [3, 1]], [0, 2], ("1", "2", "3")))
    assert lungs.X.tolist() == [[1, 0], [3, 3]] and [lungs.classes[code] for code in lungs.y] == ["2", "1"]


def test_a_wrong_target_is_declared_and_stays_out_of_other_studies():
    warned = {name for name in catalog.options("dataset") if "warning" in catalog.load("dataset", name)["about"]}
    assert warned == NOT_THE_TARGET
    assert "We infer" in load_named("cbda_spect").warnings[0]
    for study in set(catalog.options("study")) - {"cbda"}:
        parts = (part for parts in catalog.load("study", study)["experiments"].values() for part in listed(parts))
        assert warned.isdisjoint(name for part in parts for name in listed(part.get("dataset")))

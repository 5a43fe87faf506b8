from datetime import datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from fsbench.basics.errors import InputError
from fsbench.data.cleaning.column_types import Columns
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.opening import read_source

NAN = np.nan


def column(cells, sep=",", beside="7"):
    """A file whose first column repeats these cells."""
    frame = pd.DataFrame({"v": (cells * 12)[: max(12, 6 * len(cells))], "w": beside})
    return frame.assign(label=frame.index % 2).to_csv(index=False, sep=sep)


@pytest.mark.parametrize(
    ("cells", "sep", "beside", "expected"),
    [
        (["1,234.5", "12"], ",", "7", [1234.5, 12]),
        (["1,234", "987"], ",", "7", [1234, 987]),
        (["1,234", "987"], ";", "7", [1.234, 987]),
        (["1,234", "987"], ";", "0.5", [1234, 987]),
        (["1.234", "987"], ";", "0,5", [1234, 987]),
        (["1.234", "987"], ",", "7", [1.234, 987]),
        (["1.234", "0.987"], ";", "0,5", [1.234, 0.987]),
        (["1.234,5", "1\xa0000", "−2,5"], ";", "7", [1234.5, 1000, -2.5]),
        (["12.3%", "5%"], ",", "7", [0.123, 0.05]),
        (["12 kg", "5.5 kg"], ",", "7", [12, 5.5]),
        (["+1e3", "None", "-", "#N/A", ".5"], ",", "7", [1000, NAN, NAN, NAN, 0.5]),
    ],
)
def test_numbers(load, cells, sep, beside, expected):
    table = load(column(cells, sep, beside))
    assert_array_equal(table.X[: len(cells), 0], expected)
    assert not table.categorical.any()


@pytest.mark.parametrize(("cells", "sep"), [(["987", "1.234"], ";"), (["987", "1,234"], "\t")])
def test_an_ambiguous_number_is_refused(refusal, cells, sep):
    assert f"column 'v', row 3: {cells[1]!r} could be" in refusal(column(cells, sep))


@pytest.mark.parametrize("cell", ["7O.5", "<0.1", "70,5", "70 kg", "#DIV/0!", "inf", "1e999"])
@pytest.mark.parametrize("row", [0, 30])
def test_one_bad_cell_is_named(load, refusal, patients, cell, row):
    patients["weight"] = patients.weight.astype(object)
    patients.loc[row, "weight"] = cell
    assert f"column 'weight', row {row + 2}: {'inf' if cell in ('inf', '1e999') else repr(cell)}" in refusal(patients)
    assert "weight" not in load(patients, drop=["weight"]).columns


@pytest.mark.parametrize(
    ("cells", "keep", "codes"),
    [
        (["None", "Mild", "Severe"], [], [1, 0, 2]),
        (["NA", "EU", "ASIA"], [], [2, 1, 0]),
        (["NA", "YES", "NO"], [], [2, 1, 0]),
        (["NA", "YES", "NO"], ["v"], [0, 2, 1]),
        (["10", "2", "3+"], [], [1, 0, 2]),
        (["AA", "Aa", "aa"], [], [0, 1, 2]),
        (["yes", "Yes", "no", "No"], [], [1, 1, 0, 0]),
        (["TRUE", "false", "True", ""], [], [1, 0, 1, 2]),
    ],
)
def test_levels(load, cells, keep, codes):
    table = load(column(cells), keep=keep)
    assert_array_equal(table.X[: len(cells), 0], codes)
    assert table.categorical.tolist() == [True, False]


def test_dates_are_left_out_unless_kept(load, refusal):
    iso, local = column(["1970-01-03", "1970-01-02 12:00"]), column(["03/01/1970", "2 Jan 1970"])
    typed = pd.DataFrame({"v": pd.to_datetime([48, 36] * 6, unit="h"), "w": 7, "label": [0, 1] * 6}).to_parquet()
    assert load(iso).columns == load(local).columns == load(typed, "t.parquet").columns == ("w",)
    assert load(iso, keep=["v"]).X[:2, 0].tolist() == load(typed, "t.parquet", keep=["v"]).X[:2, 0].tolist() == [2, 1.5]
    assert "row 2: write the date '03/01/1970' as year-month-day" in refusal(local, keep=["v"])


def test_the_types_of_a_frame():
    frame = pd.DataFrame(
        {
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "text": ["b", "b", "a"],
            "category": pd.Categorical([10, 2, 10], categories=[10, 5, 2]),
            "flag": pd.array([True, False, False], dtype="boolean"),
            "objects": [Decimal("1.5"), None, Decimal(2)],
            "date": pd.to_datetime(["1970-01-02", None, "1969-12-31"]),
        }
    )
    table = table_from_arrays(frame, [0, 1, 0], force=range(6))
    assert_array_equal(table.X, [[1, 1, 1, 1, 1.5, 1], [NAN, 1, 0, 0, NAN, NAN], [3, 0, 1, 0, 2, -1]])
    assert table.categorical.tolist() == [False, True, True, True, False, False]
    with pytest.raises(InputError, match="column 'a', row 2: inf"):
        table_from_arrays(pd.DataFrame({"a": [0, np.inf]}), [0, 1])


def test_a_stated_time_may_be_a_period(load):
    quarters = np.random.default_rng(0).permutation(40)
    rows = pd.DataFrame({"when": [f"Q{n % 4 + 1} {2000 + n // 4}" for n in quarters], "v": 1.5, "y": quarters % 2})
    assert load(rows, time="when").time.argsort().tolist() == quarters.argsort().tolist()


def test_one_word_among_few_numbers_is_a_level(load):
    table = load(pd.DataFrame({"cylinders": [4, 6, 8] * 20 + ["rotary"], "label": np.arange(61) % 2}))
    assert (table.X[-4:, 0].tolist(), table.categorical.tolist()) == ([0, 1, 2, 3], [True])
    assert "'rotary' among its numbers" in table.notes[0]


@pytest.mark.parametrize("distinct", [60, 45])
def test_ticket_codes_are_left_out(load, distinct):
    numbers = np.random.default_rng(0).integers(10_000, 99_999, distinct)
    tickets = np.resize([f"PC/{n % 7} {n}" if n % 4 == 0 else str(n) for n in numbers], 60)
    table = load(pd.DataFrame({"w": 7, "booking": tickets, "label": np.arange(60) % 2}))
    assert table.columns == ("w",) and "'booking'" in table.notes[0]


def test_qualified_numbers_are_not_taken_for_codes(refusal):
    ages = [*range(20, 60), "<18", ">90", "ca. 30", "45y"]
    assert "'<18' does not fit" in refusal(pd.DataFrame({"age": ages, "label": np.arange(44) % 2}))


def test_numbers_that_are_dates(load):
    frame = pd.DataFrame({"seen": [20240131, 20231201], "visit_date": [45322, 45261], "update": [45322, 45261]})
    assert load(pd.concat([frame.assign(label=[0, 1])] * 6)).columns == ("update",)


def days(cells):
    _, sheet = read_source(pd.DataFrame({"when": cells}))
    return Columns(sheet, {0: "when"}).days(0)


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%dT%H:%M:%SZ", "%Y/%m/%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%d.%m.%Y %H:%M:%S"),
        *("%d-%b-%y", "%a, %d %b %Y %H:%M", "%B %d, %Y", "%d%b%Y:%H:%M:%S", "%Y%m%d", "%Y-%m", "%b %Y"),
    ],
)
def test_written_dates_give_days_since_1970(form):
    moments = [
        datetime(1999, 1, 1) + timedelta(minutes=int(n)) for n in np.random.default_rng(0).integers(10**6, size=30)
    ]
    cells = [moment.strftime(form) for moment in moments]
    expected = [(datetime.strptime(cell, form) - datetime(1970, 1, 1)) / timedelta(days=1) for cell in cells]
    assert_array_equal(days([*cells, "NA"]), [*expected, NAN])


def test_dates_that_read_two_ways_give_an_order_only_if_it_is_plain():
    assert np.diff(days(["01/11/2020", "01/12/2020", "02/01/2020"])).tolist() == [1, 20]
    with pytest.raises(InputError, match="either number could be the day"):
        days(["03/04/2020", "01/12/2020", "02/01/2020", "05/02/2020"])

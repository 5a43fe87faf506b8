"""Periods as people write them, against the calendar from which they were written."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import rankdata

from fsbench.basics.errors import InputError
from fsbench.data.readers.times import read_times


def periods(form, frequency, start="1997-07-01"):
    return [
        form.format(t, q=t.quarter, y=t.year + (t.month - 1) / 12)
        for t in pd.date_range(start, periods=40, freq=frequency)
    ]


def ranks(cells):
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce").to_numpy(float)
    times, _ = read_times(cells, "row {}".format, None if np.isnan(numbers).any() else numbers)
    return rankdata(times, "dense") - 1


ORDERS = {
    "series": np.arange(40),
    "newest first": np.arange(40)[::-1],
    "runs": np.arange(40).repeat(3),
    "panel": np.tile(np.arange(40), 3),
    "shuffled": np.random.default_rng(0).permutation(40),
    "shuffled panel": np.random.default_rng(0).permutation(120) % 40,
}
READABLE = {
    "YS": ["{0:%Y}", "FY{0:%Y}"],
    "QS": [
        "{0:%Y}Q{q}",
        "Q{q} {0:%Y}",
        "{0:%Y}-T{q}",
        "{0:%Y}:{q}",
        "{0:%Y}:0{q}",
        "{q}. Quartal {0:%Y}",
        "Q{q}-{0:%y}",
        "{q}Q{0:%y}",
        "{y}",
    ],
    "MS": [
        *("{0:%Y%m}", "{0:%b-%y}", "{0:%Y}M{0:%m}", "{0:%Y}m{0.month}", "{0:%m/%Y}", "{0:%m.%Y}", "{0:%m%Y}"),
        *("{0:%Y}.{0.month}", "{0:%Y %b}", "{0:%B %Y}", "{0:%Y-%m}", "{0:%m/%y}", "{0:%Y}年{0.month}月"),
    ],
    "20min": ["{0.hour}:{0:%M}"],
    "W": ["{0:%G-W%V}", "Week {0:%V %G}", "{0:%G%V}", "{0:%Y-%m-%d}"],
}


@pytest.mark.parametrize(("frequency", "form"), [(key, form) for key, forms in READABLE.items() for form in forms])
def test_periods_in_any_order_of_rows(frequency, form):
    labels = periods(form, frequency)
    for name, order in ORDERS.items():
        assert_array_equal(ranks([labels[n] for n in order]), order, name)


SEASONS = [f"{season} {year}" for year in range(2000, 2010) for season in ("Frühling", "Sommer", "Herbst", "Winter")]


@pytest.mark.parametrize("labels", [SEASONS, periods("{0:%b-%d}", "D", "2020-01-10")])
@pytest.mark.parametrize("name", ["series", "newest first", "runs", "panel"])
def test_the_rows_give_the_order_that_the_labels_do_not(labels, name):
    cells = [labels[n] for n in ORDERS[name]]
    assert_array_equal(ranks(cells), ORDERS[name])
    assert f"to run {labels[0]!r}, {labels[1]!r}" in read_times(cells, str)[1]


@pytest.mark.parametrize("order", [ORDERS["shuffled"], ORDERS["shuffled panel"], np.argsort(SEASONS)])
def test_an_order_that_nothing_shows_is_refused(order):
    with pytest.raises(InputError, match=r"row 0: the order of times such as .* is not clear"):
        ranks([SEASONS[n] for n in order])


def test_counted_times_and_gaps():
    assert np.isnan(read_times([None], str, np.array([np.nan]))[0]).all()
    assert_array_equal(read_times(["day 10", None, "day -7", "NA", "day 2"], str)[0], [2, np.nan, 0, np.nan, 1])
    with pytest.raises(InputError, match="row 2: write the date 'soon'"):
        ranks(["2020-01-01", "2020-01-02", "soon"])

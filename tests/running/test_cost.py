from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from fsbench.cli.plan import make_plan, split_command
from fsbench.running import cost
from fsbench.running.runner import Task


@pytest.fixture
def estimate(monkeypatch):
    """The estimate for one run on a table of noise, by a clock on which every sample takes a second."""
    monkeypatch.setattr(cost, "perf_counter", count().__next__)

    def seconds(rows, *words):
        plan = make_plan(*split_command(["dataset=wine", *words]))
        (cell,), (wine,) = plan.cells, plan.tables.values()
        table = replace(wine, X=np.random.default_rng(0).random((rows, 13)), y=np.arange(rows) % 3)
        return cost.measured_seconds([Task(cell, 0, table)])

    return seconds


def test_twice_the_rows_take_four_times_as_long(estimate):
    assert estimate(40_000) == pytest.approx(4 * estimate(20_000))
    assert estimate(20_000) > 0 == estimate(2000)


def test_max_rows_shortens_the_search_but_not_the_test(estimate):
    words = "max_rows=500", "budget=1"
    assert estimate(40_000, *words, "protocol=all_rows") == estimate(20_000, *words, "protocol=all_rows")
    assert estimate(40_000, *words) > 3 * estimate(20_000, *words)

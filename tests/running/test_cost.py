from contextlib import nullcontext
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command
from fsbench.running import cost, stopwatch
from fsbench.running.runner import Task


@pytest.fixture
def estimate(monkeypatch):
    """The estimate for one run on a table of noise, by a clock on which every timed call takes a second."""
    monkeypatch.setattr(stopwatch, "thread_time", count().__next__)
    monkeypatch.setattr(stopwatch.Stopwatch, "_paused_while_compiling", lambda self: nullcontext())
    monkeypatch.setattr(cost, "_WORTH_MEASURING", 0)

    def seconds(rows, *words):
        plan = make_plan(*split_command(["dataset=wine", "optimizer=random", *words]))
        (cell,), (wine,) = plan.cells, plan.tables.values()
        table = replace(wine, X=np.random.default_rng(0).random((rows, 13)), y=np.arange(rows) % 3)
        return cost.measured_seconds([Task(cell, 0, table)])

    return seconds


def test_a_short_job_is_not_timed(estimate, monkeypatch):
    monkeypatch.setattr(cost, "_WORTH_MEASURING", 40)
    assert 0 < estimate(200, "budget=100") < 1
    assert estimate(200, "budget=100", "classifier=tree") > 500  # A second for each fold.


def test_the_time_of_some_test_rows_is_scaled_to_all(estimate):
    words = "protocol=all_rows", "budget=99"  # With the result's second scoring, 100 evaluations of a second.
    assert estimate(19_000, *words) == pytest.approx(100 * 10)  # A tenth of the rows is timed.


def test_max_rows_shortens_the_search_but_not_the_test(estimate):
    words = "max_rows=500", "budget=1"
    assert estimate(40_000, *words, "protocol=all_rows") == estimate(12_000, *words, "protocol=all_rows")
    assert estimate(40_000, *words) > 1.5 * estimate(12_000, *words)


@pytest.mark.parametrize("classifier", ["knn", "naive_bayes", "tree"])
@pytest.mark.parametrize("protocol", catalog.options("protocol"))
def test_every_protocol_has_an_estimate(estimate, protocol, classifier):
    assert estimate(10_000, f"protocol={protocol}", f"classifier={classifier}", "budget=100") >= 100

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from fsbench.configs import catalog
from fsbench.planning.plan import make_plan, split_command
from fsbench.running import cost, stopwatch
from fsbench.running.runner import Task
from fsbench.trials.trial import Trial


@pytest.fixture
def estimate(monkeypatch):
    """The estimate for one run on a table of noise, by a clock on which an evaluation takes what `law` says."""
    clock = [0.0]
    monkeypatch.setattr(stopwatch, "thread_time", lambda: clock[0])
    monkeypatch.setattr(cost, "_WORTH_MEASURING", 0)

    def seconds(rows, *words, law=lambda train, test: 1.0):
        def evaluator_for(trial, rows, splits, metric):
            def errors(masks):
                clock[0] += len(masks) * sum(law(len(train), len(test)) for train, test in splits)

            return SimpleNamespace(errors=errors)

        monkeypatch.setattr(Trial, "evaluator_for", evaluator_for)
        plan = make_plan(*split_command(["dataset=wine", "optimizer=random", *words]))
        (cell,), (wine,) = plan.cells, plan.tables.values()
        table = replace(wine, X=np.random.default_rng(0).random((rows, 13)), y=np.arange(rows) % 3)
        return cost.measured_seconds([Task(cell, 0, table)])

    return seconds


def test_a_short_job_is_not_timed(estimate, monkeypatch):
    monkeypatch.setattr(cost, "_WORTH_MEASURING", 40)
    assert 0 < estimate(200, "budget=100") < 1
    assert estimate(200, "budget=100", "classifier=tree") > 500  # A second for each fold.


@pytest.mark.parametrize("classifier", ["knn", "tree"])
@pytest.mark.parametrize("max_rows", [500, 10_000, 50_000])
@pytest.mark.parametrize("law", [lambda train, test: train * 1e-4, lambda train, test: train * test * 1e-7])
def test_the_time_of_a_sample_is_scaled_to_the_table(estimate, law, max_rows, classifier):
    searched = min(max_rows, 32_000)
    expected = 100 * 5 * law(0.8 * searched, 0.2 * searched) + 2 * law(32_000, 8_000)  # The result is scored again.
    words = f"classifier={classifier} max_rows={max_rows} budget=99 protocol.test_fraction=0.2 protocol.folds=5"
    assert estimate(40_000, *words.split(), law=law) == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize("classifier", ["knn", "tree"])
@pytest.mark.parametrize("protocol", catalog.options("protocol"))
def test_every_protocol_has_an_estimate(estimate, protocol, classifier):
    assert estimate(10_000, f"protocol={protocol}", f"classifier={classifier}", "budget=100") >= 100

"""How long runs will take: a rough weight for the progress bar, and a measured estimate where the wait may be long."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

from fsbench.arrays import Bools, Floats
from fsbench.evaluation.classifiers import make_classifier
from fsbench.evaluation.protocols import Protocol
from fsbench.evaluation.subsets import Rows
from fsbench.running.run import make_trial
from fsbench.running.runner import Task

_TALL = 10_000  # Rows from which a k-NN search is worth an estimate.
_SAMPLE = {"knn": 4000, "estimator": 600}


def weight(task: Task) -> float:
    """Roughly the run's microseconds with k-NN. Only the ratios between runs matter."""
    if task.table is None:
        return _evaluations(task) * 15.0
    return _evaluations(task) * (20 + _search_rows(task) ** 2 * (task.table.X.shape[1] + 50) / 1e6)


def measured_seconds(tasks: Sequence[Task]) -> float:
    """CPU seconds of the runs on tall tables or refitted classifiers, scaled up from evaluations on a sample."""
    kinds: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        settings = task.cell.settings
        if task.table and ("estimator" in settings["classifier"] or len(task.table.y) >= _TALL):
            kind = repr([task.cell.data_checksum, *(settings[k] for k in ("classifier", "protocol", "max_rows"))])
            kinds[kind].append(task)
    return sum(map(_seconds_of_kind, kinds.values()))


def _evaluations(task: Task) -> int:
    settings = task.cell.settings
    own = settings["optimizer"]
    if "iterations" not in own and task.table:
        return settings["budget"] or own.get("evaluations", task.table.X.shape[1])
    return settings["budget"] or own.get("population", 1) * own.get("iterations", 1)


def _search_rows(task: Task) -> int:
    assert task.table
    settings = task.cell.settings
    return min(int(len(task.table.y) * (1 - settings["protocol"]["test_fraction"])), settings["max_rows"] or 2**62)


def _seconds_of_kind(tasks: list[Task]) -> float:
    example = tasks[0]
    assert example.table
    # Each run scores its result once more, for the confusion matrix.
    seconds = sum(_evaluations(task) + 1 for task in tasks) * _scaled(_time_evaluation, example, _search_rows(example))
    rows = len(example.table.y)
    if rows >= _TALL and example.cell.settings["protocol"]["test_fraction"]:
        seconds += len(tasks) * _scaled(_time_test, example, rows)  # `max_rows` does not shorten this.
    return seconds


def _scaled(time_on: Callable[[Task, int], float], task: Task, rows: int) -> float:
    refits = "estimator" in task.cell.settings["classifier"]
    sample = min(rows, _SAMPLE["estimator" if refits else "knn"])
    seconds, growth = time_on(task, sample), 2.0
    if refits and sample < rows:  # Fitting is linear in the rows for some classifiers and quadratic for others.
        growth = min(max(math.log2(seconds / time_on(task, sample // 2)), 1), 2)
    return seconds * (rows / sample) ** growth


def _time_evaluation(task: Task, rows: int) -> float:
    assert task.table
    cell = replace(task.cell, settings=task.cell.settings | {"max_rows": rows, "budget": None})
    problem = make_trial(cell, 0, replace(task.table, groups=None)).problem
    masks = np.random.default_rng(0).random((2, problem.dim)) < 0.5
    return _seconds(problem.evaluate, masks) / len(masks)


def _time_test(task: Task, rows: int) -> float:
    """The test of half the columns and of all, on a table of this many rows."""
    assert task.table
    settings, rng = task.cell.settings, np.random.default_rng(0)
    some = rng.choice(len(task.table.y), rows, replace=False)
    table = replace(task.table, X=task.table.X[some], y=task.table.y[some], groups=None)
    layout = Protocol(test_fraction=settings["protocol"]["test_fraction"]).lay_out(table, rng)
    assert layout.final
    judge = make_classifier(settings["classifier"]).evaluator(
        Rows(layout.X, layout.y, layout.categorical), [layout.final], "accuracy", 1
    )
    return _seconds(judge.errors, np.arange(layout.X.shape[1]) % [[2], [1]] == 0)


def _seconds(score: Callable[[Bools], Floats], masks: Bools) -> float:
    start = perf_counter()
    score(masks)
    return perf_counter() - start

"""How long runs will take: a rough weight for the progress bar, and a measured estimate where the wait may be long."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

import numpy as np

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
    evaluations: Counter[str] = Counter()
    example: dict[str, Task] = {}
    for task in tasks:
        settings = task.cell.settings
        if task.table and ("estimator" in settings["classifier"] or _search_rows(task) >= _TALL):
            kind = repr([task.cell.data_checksum, *(settings[k] for k in ("classifier", "protocol", "max_rows"))])
            evaluations[kind] += _evaluations(task)
            example.setdefault(kind, task)
    return sum(count * _seconds_per_evaluation(example[kind]) for kind, count in evaluations.items())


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


def _seconds_per_evaluation(task: Task) -> float:
    rows = _search_rows(task)
    if "estimator" not in task.cell.settings["classifier"]:
        return _time_sample(task, _SAMPLE["knn"]) * (rows / _SAMPLE["knn"]) ** 2
    sample = min(rows, _SAMPLE["estimator"])
    seconds = _time_sample(task, sample)
    if sample == rows:
        return seconds
    # Fitting is linear in the rows for some classifiers and quadratic for others.
    growth = min(max(math.log2(seconds / _time_sample(task, sample // 2)), 1), 2)
    return seconds * (rows / sample) ** growth


def _time_sample(task: Task, rows: int) -> float:
    assert task.table
    cell = replace(task.cell, settings=task.cell.settings | {"max_rows": rows, "budget": None})
    problem = make_trial(cell, 0, replace(task.table, groups=None)).problem
    masks = np.random.default_rng(0).random((2, problem.dim)) < 0.5
    start = perf_counter()
    problem.evaluate(masks)
    return (perf_counter() - start) / len(masks)

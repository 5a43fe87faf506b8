"""How long runs will take: a rough weight for the progress bar, and a measured estimate where the wait may be long."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.data.table import Table
from fsbench.evaluation.metrics import ACCURACIES
from fsbench.evaluation.models.evaluator import Rows
from fsbench.running.run import run
from fsbench.running.runner import Task
from fsbench.running.stopwatch import Stopwatch
from fsbench.trials.conditions import Conditions
from fsbench.trials.trial import Trial

_WORTH_MEASURING = 40  # Seconds by the rough weights.
_TESTED_ROWS = 2000  # Of a k-NN evaluation that is timed.
_FITTED_ROWS = 600  # Of a refit that is timed.
_SEARCHED_CELLS = 200_000  # Of a whole search that is timed.
_AUTO_REFITS = 24  # Subsets for which `auto` refits a model.


def weight(task: Task) -> float:
    """Roughly the run's microseconds."""
    if task.table is None:
        return _evaluations(task) * 15.0
    rows, columns, backend = _search_rows(task), task.table.X.shape[1], _backend(task)
    if backend == "refit":
        return _evaluations(task) * (50_000 + 100 * rows)
    if _screens(task):
        return 50_000 + 20 * rows * (columns + 10)
    if backend == "knn":
        return _evaluations(task) * (20 + rows**2 * (columns + 50) / 1e6)
    size = _subset_size(task)
    return _evaluations(task) * (20 + rows * size * (1 + min(size, rows) / 10) * max(len(task.table.classes), 1) / 100)


def measured_seconds(tasks: Sequence[Task]) -> float:
    """CPU seconds of all the runs. Those that may take long are timed on a sample, and scaled up."""
    kinds: dict[str, list[Task]] = defaultdict(list)
    for task in tasks:
        shared = ("classifier", "regressor", "protocol", "max_rows", "max_features", "n_features_to_select")
        kinds[repr([task.cell.data_checksum, _screens(task), *map(task.cell.settings.get, shared)])].append(task)
    return sum(map(_seconds_of_kind, kinds.values()))


def _backend(task: Task) -> str:
    assert task.table
    settings = task.cell.settings[task.table.target.group]
    return str(settings.get("backend", "knn" if "k" in settings else "refit")).partition("@")[0]


def _screens(task: Task) -> bool:
    """Whether the run is `auto`'s search for a user's table, which scores few subsets and screens the columns."""
    if task.table is None or task.cell.settings["optimizer"]["method"] != "auto.Auto":
        return False
    return _backend(task) != "knn" or task.cell.settings["fitness"]["metric"] not in ACCURACIES


def _evaluations(task: Task) -> int:
    settings = task.cell.settings
    own = settings["optimizer"]
    if _screens(task) and _backend(task) == "refit":
        return min(settings["budget"] or _AUTO_REFITS, _AUTO_REFITS)
    if "iterations" not in own and settings.get("n_features_to_select") and "evaluations" not in own:
        return 1  # A ranking, which is cut at that size.
    if "iterations" not in own and task.table:
        most = own.get("evaluations", min(task.table.X.shape[1], own.get("prefixes", 2**62)))
        return most if settings["budget"] is None else min(settings["budget"], most if "prefixes" in own else 2**62)
    each = 24 if own["method"] == "auto.Auto" else own.get("population") or 1
    return settings["budget"] or each * (own.get("iterations") or 1)


def _subset_size(task: Task) -> int:
    """Of a typical subset that the search scores."""
    assert task.table
    limits = (task.cell.settings.get(key) for key in ("max_features", "n_features_to_select"))
    return min((task.table.X.shape[1] + 1) // 2, *filter(None, limits), 10 if _screens(task) else 2**62)


def _search_rows(task: Task) -> int:
    assert task.table
    settings = task.cell.settings
    return min(int(len(task.table.y) * (1 - settings["protocol"]["test_fraction"])), settings["max_rows"] or 2**62)


def _seconds_of_kind(tasks: list[Task]) -> float:
    task, rough = tasks[0], sum(map(weight, tasks)) / 1e6
    # A refit's time differs a thousandfold between estimators, so its rough weight says little.
    if task.table is None or rough < _WORTH_MEASURING / (20 if _backend(task) == "refit" else 1):
        return rough
    backend = _backend(task)
    if _screens(task) and backend != "refit":
        rows = max(_SEARCHED_CELLS // task.table.X.shape[1], _FITTED_ROWS)
        return len(tasks) * _scaled_up(task, rows, lambda table: [run(task.cell, 0, table)["seconds"]]).item()
    if backend == "knn":  # A small table would flatter: k-NN shares more work on one.
        evaluation, test = _probe(task, task.table)
    else:
        evaluation, test = _scaled_up(task, _FITTED_ROWS, lambda table: _probe(task, table))
    # Each run scores its result once more, for its other measures.
    return float(sum((_evaluations(task) + 1) * evaluation + test for task in tasks))


def _scaled_up(task: Task, rows: int, timed: Callable[[Table], list[float]]) -> Floats:
    """The seconds of the search's work, and of any test, from those on a sample of `rows` rows and on half of it."""
    table, protocol = task.table, task.cell.settings["protocol"]
    assert table
    size = math.ceil(max(rows, 3 * protocol.get("folds", 0)) / (1 - protocol["test_fraction"]))
    if size >= len(table.y):
        return np.array(timed(table))
    some = np.random.default_rng(0).choice(len(table.y), size, replace=False)
    half, whole = (
        np.array(timed(replace(table, X=table.X[s], y=table.y[s], groups=None, time=None))) for s in (some[::2], some)
    )
    # `max_rows` shortens the search, but not the test.
    searched = min(size * (1 - protocol["test_fraction"]), _search_rows(task))
    growth = np.array([_search_rows(task) / searched, len(table.y) / size])[: len(whole)]
    if whole[0] > 2 * half[0]:  # Some models take the square of the rows.
        return whole * growth ** min(math.log2(whole[0] / half[0]), 2)
    return whole + 2 * np.maximum(whole - half, whole / 20) * (growth - 1)


def _probe(task: Task, table: Table) -> list[float]:
    """The seconds of one evaluation, and of the final test of a subset and of all columns."""
    rng, dim = np.random.default_rng(0), table.X.shape[1]
    conditions = Conditions.of(task.cell.settings, table, task.cell.estimator)
    conditions.model.prepare()
    trial = Trial(table, conditions, rng)
    subset = rng.permutation(dim) < _subset_size(task)
    evaluation, layout = _seconds(trial, trial.rows, trial.splits, [subset]), trial.layout
    if layout.final is None:
        return [evaluation, 0]
    rows = Rows(layout.X, layout.y, layout.categorical)
    return [evaluation, _seconds(trial, rows, [layout.final], [subset, np.ones_like(subset)])]


def _seconds(trial: Trial, rows: Rows, splits: list[Split], masks: list[Bools]) -> float:
    """Times a part of the work: one split of a refit, or some of k-NN's test rows against all train rows."""
    tested = np.unique(np.concatenate([test for _, test in splits]))
    if trial.model.id == "refit":
        part, times = splits[:1], float(len(splits))
    else:
        timed = tested[:: 1 + len(tested) // _TESTED_ROWS] if trial.model.id == "knn" else tested
        part = [(train, kept) for train, test in splits if len(kept := np.intersect1d(test, timed))]
        times = len(tested) / len(timed)
    evaluator, watches = trial.evaluator_for(rows, part, trial.search_metric), [Stopwatch(1), Stopwatch(1)]
    for watch in watches:  # Twice, since the first call also pays for new memory.
        with watch.running():
            evaluator.errors(np.array(masks))
        if watch.seconds > 0.2:
            break
    return watch.seconds * times

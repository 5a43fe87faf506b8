"""How long runs will take: a rough weight for the progress bar, and a measured estimate where the wait may be long."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from timeit import repeat

import numpy as np

from fsbench.arrays import Bools, Floats, Split
from fsbench.data.table import Table
from fsbench.evaluation.classifiers import Classifier, make_classifier
from fsbench.evaluation.protocols import Protocol
from fsbench.evaluation.splits import Splitter, share
from fsbench.evaluation.subsets import Rows
from fsbench.running.runner import Task

_TALL = 10_000  # Rows from which a k-NN search is worth an estimate.
_TIMED_ROWS = 2000
_FITTED_ROWS = 600


def weight(task: Task) -> float:
    """Roughly the run's microseconds with k-NN. Only the ratios between runs matter."""
    if task.table is None:
        return _evaluations(task) * 15.0
    return _evaluations(task) * (20 + _search_rows(task) ** 2 * (task.table.X.shape[1] + 50) / 1e6)


def measured_seconds(tasks: Sequence[Task]) -> float:
    """CPU seconds of the runs on tall tables or refitted classifiers, scaled up from a few evaluations."""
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
    return settings["budget"] or (own.get("population") or 1) * (own.get("iterations") or 1)


def _search_rows(task: Task) -> int:
    assert task.table
    settings = task.cell.settings
    return min(int(len(task.table.y) * (1 - settings["protocol"]["test_fraction"])), settings["max_rows"] or 2**62)


def _seconds_of_kind(tasks: list[Task]) -> float:
    task = tasks[0]
    assert task.table
    refits = "estimator" in task.cell.settings["classifier"]
    evaluation, test = (_from_samples if refits else _probe)(task, task.table)
    # Each run scores its result once more, for the confusion matrix. `max_rows` does not shorten the test.
    return float(sum((_evaluations(task) + 1) * evaluation + test for task in tasks))


def _from_samples(task: Task, table: Table) -> Floats:
    """Like `_probe`, for a classifier that could take too long to fit on all rows."""
    protocol, rows = task.cell.settings["protocol"], len(table.y)
    searched = max(_FITTED_ROWS, 3 * protocol.get("folds", 0))
    size = math.ceil(searched / (1 - protocol["test_fraction"]))
    if size >= rows:
        return _probe(task, table)
    some = np.random.default_rng(0).choice(rows, size, replace=False)
    whole, half = (_probe(task, replace(table, X=table.X[s], y=table.y[s])) for s in (some, some[::2]))
    # Fitting is linear in the rows for some classifiers and quadratic for others.
    growth = min(max(math.log2(whole[0] / half[0]), 1), 2)
    return whole * np.array([max(_search_rows(task) / searched, 1), rows / size]) ** growth


def _probe(task: Task, table: Table) -> Floats:
    """The seconds of one evaluation and of the final test of a subset and of all columns."""
    settings, rng = task.cell.settings, np.random.default_rng(0)
    protocol, classifier = Protocol(**settings["protocol"]), make_classifier(settings["classifier"])
    classifier.prepare()
    layout = protocol.lay_out(replace(table, groups=None), rng, settings["max_rows"])
    rows, dim = layout.search_rows, table.X.shape[1]
    splits = layout.splits or [Splitter(rows.y).holdout(share(protocol.validation_fraction, len(rows.y)), rng)]
    subset = rng.permutation(dim) < min((dim + 1) // 2, settings["max_features"] or dim)
    evaluation = _seconds(classifier, rows, splits, [subset])
    if layout.final is None:
        return np.array([evaluation, 0])
    rows = Rows(layout.X, layout.y, layout.categorical)
    return np.array([evaluation, _seconds(classifier, rows, [layout.final], [subset, np.ones_like(subset)])])


def _seconds(classifier: Classifier, rows: Rows, splits: list[Split], masks: list[Bools]) -> float:
    """Times some test rows against all train rows. A small table would flatter: k-NN shares more work on one."""
    tested = np.unique(np.concatenate([test for _, test in splits]))
    timed = tested[:: 1 + len(tested) // _TIMED_ROWS]
    thinned = [(train, kept) for train, test in splits if len(kept := np.intersect1d(test, timed))]
    evaluator = classifier.evaluator(rows, thinned, "accuracy", 1)
    # Twice, since the first call also pays for new memory.
    seconds = min(repeat(lambda: evaluator.errors(np.array(masks)), timer=perf_counter, number=1, repeat=2))
    return seconds * len(tested) / len(timed)

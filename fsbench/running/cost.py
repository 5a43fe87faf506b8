"""How long runs will take: a rough weight for the progress bar, and a measured estimate where the wait may be long."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.data.table import Table
from fsbench.evaluation.models.backends import BACKENDS
from fsbench.evaluation.models.evaluator import Rows
from fsbench.optimizers import registry
from fsbench.optimizers.anneal.optimizer import Anneal
from fsbench.optimizers.auto import Auto, anneals
from fsbench.optimizers.screen.optimizer import Screen
from fsbench.running.run import make_trial
from fsbench.running.runner import Task
from fsbench.running.stopwatch import Stopwatch
from fsbench.store.cells import Cell
from fsbench.trials.trial import Trial

_WORTH_MEASURING = 40  # Seconds by the rough weights.
_FIRST_SAMPLE = 400  # Rows.
_LONG_ENOUGH = 0.3  # Seconds of work on a sample, from which its time is scaled up.
_BATCH = 24  # The subsets that `screen` scores, and that `anneal` scores in an iteration.


def weight(task: Task) -> float:
    """Roughly the run's seconds."""
    return _Work(task.cell, task.table).rough() if task.table else _evaluations(task.cell, 0) * 15e-6


def measured_seconds(tasks: Sequence[Task]) -> float:
    """CPU seconds of all the runs. Those that may take long are timed on a sample, once for each kind of work."""
    total = sum(weight(task) for task in tasks if not task.table)
    kinds: dict[str, list[_Work]] = defaultdict(list)
    for (cell, table), runs in Counter((task.cell, task.table) for task in tasks if task.table).items():
        work = _Work(cell, table)
        kinds[repr([cell.data_checksum, work.screens, replace(work.conditions, budget=None)])] += [work] * runs
    for works in kinds.values():
        seconds = sum(work.rough() for work in works)
        # A refit's time differs a thousandfold between estimators, so its rough weight says little.
        if seconds >= _WORTH_MEASURING / (20 if works[0].refits else 1) and not works[0].quick:
            evaluation, test = works[0].measured()
            seconds = sum(work.evaluations * evaluation + test for work in works)
        total += seconds
    return float(total)


def _evaluations(cell: Cell, columns: int) -> int:
    own, budget = cell.settings["optimizer"], cell.settings["budget"]
    if "iterations" in own or not columns:
        each = _BATCH if issubclass(registry.method_class(own["method"], cell.plugin), Anneal) else 1
        return int(budget or (own.get("population") or each) * (own.get("iterations") or 1))
    if "prefixes" in own or cell.settings.get("n_features_to_select"):  # A ranking, which is cut at some sizes.
        return 1 if cell.settings.get("n_features_to_select") else min(own["prefixes"], columns)
    return int(budget or own.get("evaluations", columns))


class _Work:
    """One run on a table, as a number of evaluations and a final test. A compiled screening counts as one."""

    def __init__(self, cell: Cell, table: Table) -> None:
        assert cell.conditions
        self.cell, self.table, self.conditions = cell, table, cell.conditions
        model, fitness, columns = self.conditions.model, self.conditions.fitness, table.X.shape[1]
        self.backend = None if model.is_open else model.backend
        self.refits = not (model.is_open or model.backend.compiled)
        method = registry.method_class(cell.settings["optimizer"]["method"], cell.plugin)
        self.screens = issubclass(method, Screen) or (
            issubclass(method, Auto)
            and not anneals(self.backend, fitness.search_metric or fitness.metric, self.conditions.is_usual)
        )
        self.quick = self.screens and not self.refits  # A timed sample would take as long as a whole run.
        self.evaluations = (_BATCH if self.refits else 1) if self.screens else _evaluations(cell, columns) + 1
        self.subset_size = min(
            (columns + 1) // 2, self.conditions.search_space(table)[1], 10 if self.screens else columns
        )

    def rough(self) -> float:
        rows, columns = self._searched(len(self.table.y)), self.table.X.shape[1]
        if self.quick:
            return 0.1 + 3e-7 * rows * (columns + 100)
        backends = [self.backend] if self.backend else [other for other in BACKENDS.values() if other.linear]
        cost = max(backend.cost(rows, self.subset_size, len(self.table.classes) or 1) for backend in backends)
        return self.evaluations * (2e-5 + 2e-8 * rows * cost)

    def measured(self) -> Floats:
        """The seconds of an evaluation and of the test. The sample doubles until it is slow, or is the whole table."""
        table, protocol = self.table, self.conditions.protocol
        order = np.random.default_rng(0).permutation(len(table.y))
        size, half = max(_FIRST_SAMPLE, 3 * protocol.folds), None
        while size < len(order):
            some = order[:size]
            with (watch := Stopwatch(1)).running():
                whole = self._timed(replace(table, X=table.X[some], y=table.y[some], groups=None, time=None))
            if half is not None and watch.seconds > _LONG_ENOUGH:
                # `max_rows` shortens the search, but not the test. Some models take the square of the rows.
                growth = np.array([self._searched(len(order)) / self._searched(size), len(order) / size])
                power = np.log2(np.clip(whole / np.maximum(half, 1e-9), 2, 4))
                return whole + 2 * np.clip(whole - half, whole / 20, whole / 2) * (growth**power - 1)
            size, half = 2 * size, whole
        return self._timed(table)

    def _searched(self, rows: int) -> int:
        return min(int(rows * (1 - self.conditions.protocol.test_fraction)), self.conditions.max_rows or rows)

    def _timed(self, table: Table) -> Floats:
        self.conditions.model.prepare()
        trial, subset = make_trial(self.cell, 0, table), np.arange(table.X.shape[1]) < max(self.subset_size, 1)
        layout, splits = trial.layout, trial.splits[:1] if self.refits else trial.splits
        evaluation = _seconds(trial, trial.rows, splits, [subset]) * len(trial.splits) / len(splits)
        rows = Rows(layout.X, layout.y, layout.categorical)
        return np.array(
            [evaluation, _seconds(trial, rows, [layout.final], [subset, subset | True]) if layout.final else 0]
        )


def _seconds(trial: Trial, rows: Rows, splits: list[Split], masks: list[Bools]) -> float:
    evaluator = trial.evaluator_for(rows, splits, trial.search_metric)
    for _ in range(2):  # A quick first call mostly pays for new memory.
        with (watch := Stopwatch(1)).running():
            evaluator.errors(np.array(masks))
        if watch.seconds > _LONG_ENOUGH:
            break
    return watch.seconds

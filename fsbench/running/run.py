"""One seeded run, from a cell to the row that is stored. This is all that a worker does."""

import json
import os
import platform
import sys
import traceback
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

import fsbench
from fsbench.basics.seeds import generator
from fsbench.data.table import Table
from fsbench.evaluation.problems.cec import CecFunction, FunctionProblem
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer, watch_diversity
from fsbench.running.stopwatch import Stopwatch
from fsbench.store.cells import EVALUATION_VERSION, Cell
from fsbench.trials.measurement import measure
from fsbench.trials.trial import Trial

_LIBRARIES = ("numpy", "numba", "scipy", "sklearn", "lightgbm", "minionpy")
_warm: set[tuple[str, str]] = set()


@dataclass(frozen=True)
class Failure:
    message: str
    traceback: str = ""


def attempt(cell: Cell, repeat: int, table: Table | None, threads: int = 1) -> dict[str, Any] | Failure:
    """Like `run`, but an error is returned, so that it stops no other run."""
    try:
        return run(cell, repeat, table, threads)
    except (Exception, SystemExit) as error:
        return Failure(plugins.describe(error, cell.plugin), traceback.format_exc())


def run(cell: Cell, repeat: int, table: Table | None, threads: int = 1) -> dict[str, Any]:
    """`table` is None for a CEC function."""
    settings = cell.settings
    optimizer = registry.from_settings(settings, cell.plugin)
    optimizer.prepare()
    watch, rng = Stopwatch(threads), generator("search", settings["seed"], cell.optimizer, repeat)
    problem: Problem
    if table is None:
        problem = FunctionProblem(CecFunction(**settings["dataset"]), settings["budget"])
        watch_diversity(optimizer, problem, is_plugin=bool(cell.plugin))
        with _one_native_thread(), watch.running():
            optimizer.run(problem, rng)
        problem.extras["best_position"] = problem.best_scored.tolist()
        measures = {"fitness": problem.best_fitness}
    else:
        trial = make_trial(cell, repeat, table, threads)
        trial.conditions.model.prepare()
        with _one_native_thread():
            _search(trial, optimizer, rng, watch, is_plugin=bool(cell.plugin))
            problem, measures = trial.problem, measure(trial, repeat, detailed=cell.detailed)
    evaluation, iteration, fitness = zip(*problem.curve, strict=True)
    return measures | {
        "dataset": cell.dataset,
        "optimizer": cell.optimizer,
        "repeat": repeat,
        "best_fitness": problem.best_fitness,
        "evaluations": problem.evaluations,
        "iterations": problem.iteration,
        "seconds": watch.seconds,
        "curve_evaluation": evaluation,
        "curve_iteration": iteration,
        "curve_fitness": fitness,
        "diversity_evaluation": problem.diversity and problem.diversity.evaluations,
        "diversity_curve": problem.diversity and problem.diversity.values,
        "extras": json.dumps(_plain(problem.extras)),
        "settings": json.dumps(settings, sort_keys=True),
        "key": cell.key,
        "data_checksum": cell.data_checksum,
        "code": cell.code,
        "evaluation_version": EVALUATION_VERSION,
        "versions": json.dumps(_versions()),
        "machine": _machine(),
        "finished_at": datetime.now(UTC),
    }


def make_trial(cell: Cell, repeat: int, table: Table, threads: int = 1) -> Trial:
    # No optimizer, so that all meet the same splits; no name, so that renaming a file changes nothing.
    rng = generator("splits", cell.settings["seed"], repeat)
    assert cell.conditions
    return Trial(table, cell.conditions.for_table(table), rng, threads=threads)


def _search(trial: Trial, optimizer: Optimizer, rng: np.random.Generator, watch: Stopwatch, *, is_plugin: bool) -> None:
    with watch.running():
        model = trial.model  # Choosing it is part of the search.
    problem = trial.problem
    _warm_up(trial)
    if is_plugin:  # A plugin that rescales these in place must not change what the result is tested with.
        problem.rows = deepcopy(problem.rows)
    if problem.has_choice:
        watch_diversity(optimizer, problem, is_plugin=is_plugin)
        with watch.running():
            optimizer.run(problem, rng)
    watch.seconds += getattr(trial.evaluator, "worker_seconds", 0)
    if trial.conditions.model.is_open:
        problem.extras["chosen_model"] = model.settings


def _warm_up(trial: Trial) -> None:
    """Score one subset off the clock in a process's first run with each backend, which loads that backend's code."""
    if trial.model.backend.compiled and (kind := (trial.model.id, trial.search_metric)) not in _warm:
        _warm.add(kind)
        evaluator = trial.evaluator_for(trial.rows, trial.splits[:1], trial.search_metric)
        evaluator.errors(np.arange(trial.rows.X.shape[1])[None] == 0)


def _plain(value: Any) -> Any:
    """NumPy's values as Python's, also where they are keys."""
    if isinstance(value, dict):
        return {_plain(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(entry) for entry in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _one_native_thread() -> Any:
    """Runs share the cores already."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@cache
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """The search for native libraries is slow, so it is repeated only after new imports."""
    return ThreadpoolController()


def _versions() -> dict[str, str]:
    loaded = {name: getattr(sys.modules[name], "__version__", "") for name in _LIBRARIES if name in sys.modules}
    return {"fsbench": fsbench.__version__, "python": platform.python_version(), **loaded}


@cache
def _machine() -> str:
    """The kind of machine, which decides whether times can be compared. It names no host."""
    model = platform.processor()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        model = next(line for line in lines if line.startswith("model name")).partition(":")[2].strip()
    return f"{model or 'unknown CPU'}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}"

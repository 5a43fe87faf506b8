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
from time import process_time, thread_time
from typing import Any

from threadpoolctl import threadpool_limits

import fsbench
from fsbench.data.table import Table
from fsbench.evaluation.cec2022 import Cec2022, FunctionProblem
from fsbench.evaluation.classifiers import make_classifier
from fsbench.evaluation.fitness import Fitness
from fsbench.evaluation.problem import Problem
from fsbench.evaluation.protocols import Protocol
from fsbench.evaluation.trial import Trial
from fsbench.optimizers import plugins, registry
from fsbench.seeds import generator
from fsbench.store.cells import EVALUATION_VERSION, Cell

_LIBRARIES = ("numpy", "numba", "scipy", "sklearn", "minionpy")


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
    """`table` is None for a CEC 2022 function."""
    settings = cell.settings
    optimizer = registry.from_settings(settings, cell.plugin)
    optimizer.prepare()
    trial = None if table is None else make_trial(cell, repeat, table, threads)
    problem: Problem = trial.problem if trial else FunctionProblem(Cec2022(**settings["dataset"]), settings["budget"])
    if trial and cell.plugin:  # A plugin that rescales these in place must not change what the result is tested with.
        trial.problem.rows = deepcopy(trial.problem.rows)
    _limit_native_threads(len(sys.modules))

    # CPU time does not grow with the machine's other load. A cluster's worker may do several runs in one process.
    clock = thread_time if threads == 1 else process_time
    start = clock()
    optimizer.run(problem, generator("search", settings["seed"], cell.optimizer, repeat))
    seconds = clock() - start

    if trial is None:
        problem.extras["best_position"] = problem.best_scored.tolist()
    verdict = trial.verdict() if trial else {"fitness": problem.best_fitness}
    evaluation, iteration, fitness = zip(*problem.curve, strict=True)
    return verdict | {
        "dataset": cell.dataset,
        "optimizer": cell.optimizer,
        "repeat": repeat,
        "best_fitness": problem.best_fitness,
        "evaluations": problem.evaluations,
        "iterations": problem.iteration,
        "seconds": seconds,
        "curve_evaluation": evaluation,
        "curve_iteration": iteration,
        "curve_fitness": fitness,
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
    settings = cell.settings
    classifier = make_classifier(settings["classifier"])
    classifier.prepare()
    return Trial(
        table,
        Protocol(**settings["protocol"]),
        Fitness(**settings["fitness"]),
        classifier,
        # No optimizer, so that all meet the same splits; no name, so that renaming a file changes nothing.
        generator("splits", settings["seed"], repeat),
        budget=settings["budget"],
        max_features=settings["max_features"],
        max_rows=settings["max_rows"],
        threads=threads,
    )


def _plain(value: Any) -> Any:
    """NumPy's values as Python's, also where they are keys."""
    if isinstance(value, dict):
        return {_plain(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | set):
        return [_plain(entry) for entry in value]
    return value.tolist() if hasattr(value, "tolist") else value


@cache
def _limit_native_threads(modules_loaded: int) -> None:
    """Runs share the cores already. The search for thread pools is slow, so it is repeated only after new imports."""
    threadpool_limits(1)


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

"""One pool of workers on this machine for a whole command."""

from __future__ import annotations

import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky.process_executor import TerminatedWorkerError

from fsbench.basics.background import in_background, wait_for
from fsbench.running.run import Failure, attempt

if TYPE_CHECKING:  # Workers import this module, and have no use for the store and its libraries.
    from fsbench.running.runner import Task

Outcome = dict[str, Any] | Failure
Outcomes = Generator[tuple["Task", Outcome], None, None]
DIED_REPEATEDLY = "its worker died repeatedly: out of memory, or a crash"


class Pool(Protocol):
    cores: int

    def outcomes(self, tasks: list[Task]) -> Outcomes:
        """Each task with its outcome, in the order in which they finish. Closing this stops the workers."""


class LocalPool:
    def __init__(self, n_jobs: int | None) -> None:
        self.cores = n_jobs or cpu_count()

    def outcomes(self, tasks: list[Task]) -> Outcomes:
        workers = min(self.cores, len(tasks))
        threads = self.cores // workers  # With fewer runs than cores, each run's evaluator takes several.
        if workers == 1:
            for task in tasks:  # Compiled code cannot hear Ctrl-C, so this thread only waits.
                yield task, wait_for(in_background(attempt, task.cell, task.repeat, task.table, threads))
            return

        yield from _surviving(lambda batch: _on_workers(batch, workers, threads), tasks, suspects=2 * workers)


def _on_workers(tasks: list[Task], workers: int, threads: int) -> Outcomes:
    """joblib's workers get their arguments through cloudpickle, so a class from a notebook travels too."""
    start = {"initializer": _start_worker, "initargs": (os.getpid(),)}
    parallel = Parallel(workers, backend="loky", return_as="generator_unordered", batch_size=1, **start)
    calls = (delayed(_numbered)(n, task.cell, task.repeat, task.table, threads) for n, task in enumerate(tasks))
    with _quiet_cancellation():
        results = parallel(calls)
        try:
            for number, outcome in results:
                yield tasks[number], outcome
        finally:
            results.close()


def _surviving(start: Callable[[list[Task]], Outcomes], tasks: list[Task], suspects: int) -> Outcomes:
    """Go on after a worker's death. If deaths recur, the tasks under way run alone, to find the one that kills."""
    pending = {id(task): task for task in tasks}
    deaths = alone = 0
    while pending:
        batch = [next(iter(pending.values()))] if alone else list(pending.values())
        try:
            for task, outcome in start(batch):
                del pending[id(task)]
                yield task, outcome
        except TerminatedWorkerError:
            deaths += 1
            if not alone:
                alone = suspects if deaths > 1 else 0
                continue
            yield pending.pop(id(batch[0])), Failure(DIED_REPEATEDLY)
        alone = max(alone - 1, 0)


def _numbered(number: int, *arguments: Any) -> tuple[int, Outcome]:
    return number, attempt(*arguments)


@contextmanager
def _quiet_cancellation() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r".*tasks .*(cancelled|not used)")
        yield


def _start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    if os.name == "posix":  # Elsewhere a launcher may stand between the two.
        threading.Thread(target=watch, daemon=True).start()

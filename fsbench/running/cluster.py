"""The same runs on a Dask cluster."""

import pickle
import threading
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any

from fsbench.basics.background import WAKE_SECONDS, in_background, wait_for
from fsbench.basics.errors import InputError
from fsbench.data.table import Table
from fsbench.running.pool import DIED_REPEATEDLY, Outcome, Outcomes
from fsbench.running.run import Failure, attempt
from fsbench.store.source import source_digest

if TYPE_CHECKING:
    from fsbench.running.runner import Task

NO_WORKER_SECONDS = 60.0
_CONNECT_SECONDS = 4
_ANSWER_SECONDS = 120
_WATCH_SECONDS = 1.0
_QUEUED_RUNS = 1_000
_MOST_STARTS = 2
_OTHER_CODE = "runs other fsbench code than this command; install the same version on both"
_RESUME = "the finished runs are stored, and the same command does the rest"


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("cluster needs Dask: install fsbench with its [cluster] extra") from error
        try:
            # Dask's own timeout does not cover a server that accepts the connection and then says nothing.
            connect = partial(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client = wait_for(in_background(connect), _CONNECT_SECONDS + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at cluster={address}; it must be tcp://HOST:PORT") from error
        self._refuse_other_code()
        self.cores = sum(self._client.nthreads().values())
        self._address = address
        self._name = f"fsbench-{uuid.uuid4().hex}"
        self._worker_last_seen = time.monotonic() if self.cores else None
        self._tables: dict[int, Any] = {}
        self._cells: dict[int, bytes] = {}

    def outcomes(self, tasks: list["Task"]) -> Outcomes:
        from distributed import KilledWorker

        waiting = enumerate(tasks)
        submitted: dict[str, tuple[int, Any]] = {}  # Dask forgets a future that nobody holds.
        blamed: Counter[int] = Counter()
        finished: SimpleQueue[Any] = SimpleQueue()

        def submit(number: int) -> None:
            future = self._submit(number, tasks[number])
            submitted[future.key] = number, future
            future.add_done_callback(finished.put)

        try:
            while True:
                # Far more than can run at once, so that workers that join later find work.
                for number, _ in islice(waiting, max(_QUEUED_RUNS + 4 * self.cores - len(submitted), 0)):
                    submit(number)
                if not submitted:
                    return
                number, future = submitted.pop(self._next(finished).key)
                if future.cancelled():
                    raise InputError(f"the scheduler at {self._address} is gone or cancelled the runs; {_RESUME}")
                try:
                    outcome = self._result(future)
                except KilledWorker:  # Dask also blames what only waited on that worker. `_run` knows better.
                    blamed[number] += 1
                    if blamed[number] <= _MOST_STARTS:
                        self._replace_lost_tables()
                        submit(number)
                        continue
                    outcome = Failure(DIED_REPEATEDLY)  # Before it could start, as when its table is too large.
                yield tasks[number], outcome
        finally:
            if self._client.status == "running":
                with suppress(OSError):
                    wait_for(in_background(self._client.set_metadata, self._name, None), _CONNECT_SECONDS)
            self._client.close()

    def _submit(self, number: int, task: "Task") -> Any:
        import cloudpickle  # Sends by value what a worker cannot import, such as a class from a notebook.

        if id(task.cell) not in self._cells:
            self._cells[id(task.cell)] = cloudpickle.dumps(task.cell)
        if task.table is not None and id(task.table) not in self._tables:
            # Unlike scattered data, a task's result is made again if every worker that held it dies.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", message="Sending large graph")
                packed = pickle.dumps(task.table)
                self._tables[id(task.table)] = self._client.submit(pickle.loads, packed, key=_key("table"))
        arguments = self._cells[id(task.cell)], task.repeat, self._tables.get(id(task.table)), source_digest()
        return self._client.submit(_run, f"{self._name}/{number}", *arguments, key=_key("run"), priority=-number)

    def _replace_lost_tables(self) -> None:
        self._tables = {table: future for table, future in self._tables.items() if future.status != "error"}

    def _result(self, future: Any) -> Outcome:
        from distributed import KilledWorker

        fetching = in_background(future.result)
        while True:  # A result that dies with its worker is made again, which needs another worker.
            try:
                return wait_for(fetching, _WATCH_SECONDS)
            except KilledWorker:
                raise
            except Exception as error:
                if fetching.done() and fetching.exception() is error:
                    return Failure(f"its worker could not run it ({type(error).__name__}: {error})")
                self._watch_workers()

    def _next(self, finished: SimpleQueue[Any]) -> Any:
        while True:
            for _ in range(round(_WATCH_SECONDS / WAKE_SECONDS)):
                with suppress(Empty):
                    future = finished.get(timeout=WAKE_SECONDS)
                    self._worker_last_seen = time.monotonic()
                    return future
            self._watch_workers()

    def _watch_workers(self) -> None:
        """A batch queue can take hours to start the first worker, so that one is waited for without limit."""
        try:
            self.cores = sum(wait_for(in_background(self._client.nthreads), _ANSWER_SECONDS).values())
        except Exception as error:  # Which one depends on how far the client has got with closing.
            raise InputError(f"the scheduler at {self._address} is gone; {_RESUME}") from error
        if self.cores:
            self._worker_last_seen = time.monotonic()
        elif self._worker_last_seen is not None and time.monotonic() - self._worker_last_seen > NO_WORKER_SECONDS:
            raise InputError(
                f"all workers at {self._address} have stopped, and none came in {NO_WORKER_SECONDS:g} s: "
                f"out of time or memory, or a crash; {_RESUME}"
            )

    def _refuse_other_code(self) -> None:
        def digest() -> str:  # Sent by value, so that it also runs where fsbench is absent.
            from fsbench.store import source

            return source.source_digest()

        for worker, answer in self._client.run(digest, on_error="return").items():
            if answer != source_digest():
                self._client.close()
                raise InputError(f"the worker at {worker} {_OTHER_CODE}")


def _key(kind: str) -> str:
    return f"fsbench_{kind}-{uuid.uuid4().hex}"


def _run(name: str, cell: bytes, repeat: int, table: Table | None, expected_code: str) -> Outcome:
    """One run, on a worker. The scheduler counts its starts, since a run that kills its worker reports nothing."""
    from distributed import get_client

    if source_digest() != expected_code:  # A worker may join after the check at the start.
        return Failure(f"its worker {_OTHER_CODE}")
    client, counter = get_client(), name.split("/")
    starts = client.get_metadata(counter, 0)
    if starts >= _MOST_STARTS:
        return Failure(DIED_REPEATEDLY)
    with _turn(alone=starts > 0):
        client.set_metadata(counter, starts + 1)
        outcome = attempt(pickle.loads(cell), repeat, table)
        client.set_metadata(counter, 0)  # The result may yet be lost with its worker, through no fault of this run.
    return outcome


_door = threading.Lock()
_room = threading.Condition()
_running: set[int] = set()


@contextmanager
def _turn(*, alone: bool) -> Iterator[None]:
    """On a worker with several threads, a run that was cut short goes alone, so that a second death is its own."""
    with _door, _room:
        if alone:
            _room.wait_for(lambda: not _running)
            yield
            return
        _running.add(threading.get_ident())
    try:
        yield
    finally:
        with _room:
            _running.remove(threading.get_ident())
            _room.notify_all()

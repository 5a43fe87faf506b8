"""The same runs on a Dask cluster, through joblib's Dask backend."""

from functools import partial

from joblib import parallel_config

from fsbench.background import in_background
from fsbench.data.table import Table
from fsbench.errors import InputError
from fsbench.running.pool import Outcome, Outcomes, fan_out, surviving
from fsbench.running.run import Failure, attempt
from fsbench.running.runner import Task
from fsbench.source import source_digest
from fsbench.store.cells import Cell

_CONNECT_SECONDS = 4
_WORKER_WAIT_SECONDS = 24 * 3600  # A batch queue can take hours to start the first worker.
_OTHER_CODE = "runs other fsbench code than this command; install the same version on both"


class ClusterPool:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("cluster needs Dask: install fsbench with its [cluster] extra") from error
        try:
            # Dask's own timeout does not cover a server that accepts the connection and then says nothing.
            connect = partial(Client, address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client = in_background(connect).result(_CONNECT_SECONDS + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at cluster={address}; it must be tcp://HOST:PORT") from error
        self._refuse_other_code()
        self.cores = sum(self._client.nthreads().values())

    def outcomes(self, tasks: list[Task]) -> Outcomes:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        def on_cluster(batch: list[Task]) -> Outcomes:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            tables = list({id(task.table): task.table for task in batch if task.table}.values())
            with parallel_config(backend="dask", client=self._client, scatter=tables or None):
                # Dask queues what it is given, and workers that join later find work only if all is given at once.
                yield from fan_out(batch, _attempt_if_same, source_digest(), n_jobs=-1, pre_dispatch="all")

        try:
            yield from surviving(on_cluster, tasks, (KilledWorker, CancelledError), suspects=2 * max(self.cores, 1))
        finally:
            self._client.close()

    def _refuse_other_code(self) -> None:
        def digest() -> str:  # Sent by value, so that it also runs where fsbench is absent.
            from fsbench import source

            return source.source_digest()

        for worker, answer in self._client.run(digest, on_error="return").items():
            if answer != source_digest():
                self._client.close()
                raise InputError(f"the worker at {worker} {_OTHER_CODE}")


def _attempt_if_same(cell: Cell, repeat: int, table: Table | None, expected: str) -> Outcome:
    """A worker may join after the check at the start."""
    return attempt(cell, repeat, table) if source_digest() == expected else Failure(f"its worker {_OTHER_CODE}")

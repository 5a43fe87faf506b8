"""The CPU time of a search, without the time spent compiling."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from time import process_time, thread_time
from typing import Any


class Stopwatch:
    """CPU time does not grow with the machine's other load. A cluster's worker may do several runs in one process, so
    only this thread's time counts unless the run has `threads` of its own.
    """

    def __init__(self, threads: int) -> None:
        self.seconds = 0.0
        self._clock: Callable[[], float] = thread_time if threads == 1 else process_time

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._paused_while_compiling() if "numba" in sys.modules else nullcontext():
            self.seconds -= self._clock()
            try:
                yield
            finally:
                self.seconds += self._clock()

    def _paused_while_compiling(self) -> Any:
        """Kernels are compiled, or loaded from disk, at their first use, and under Numba's one lock."""
        from threading import get_ident

        from fsbench.compiled.internals import event

        watch, thread = self, get_ident()

        class Pause(event.Listener):
            depth = 0

            def on_start(self, _: Any) -> None:
                if get_ident() == thread:
                    watch.seconds += watch._clock() * (self.depth == 0)
                    self.depth += 1

            def on_end(self, _: Any) -> None:
                if get_ident() == thread:
                    self.depth -= 1
                    watch.seconds -= watch._clock() * (self.depth == 0)

        return event.install_listener("numba:compiler_lock", Pause())

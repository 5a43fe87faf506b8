"""Calls that can be given up, at a deadline or at Ctrl-C."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

_T = TypeVar("_T")
_NAME = "fsbench-background"
WAKE_SECONDS = 0.1  # On Windows a thread that waits for a lock hears Ctrl-C only when it wakes.


def in_background(work: Callable[..., _T], *arguments: Any) -> Future[_T]:
    """Call `work` in a thread that, unlike a pool's, does not keep the program from ending."""
    future: Future[_T] = Future()

    def settle() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=settle, name=_NAME, daemon=True).start()
    return future


def wait_for(future: Future[_T], seconds: float = float("inf")) -> _T:
    """The future's result, or TimeoutError after `seconds`. Ctrl-C ends the wait on every system."""
    deadline = time.monotonic() + seconds
    while not wait([future], timeout=WAKE_SECONDS).done:
        if time.monotonic() > deadline:
            raise TimeoutError
    return future.result()


def any_running() -> bool:
    return any(thread.name == _NAME for thread in threading.enumerate())

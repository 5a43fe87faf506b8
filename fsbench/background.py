"""Calls that can be given up, at a deadline or at Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

_T = TypeVar("_T")
_NAME = "fsbench-background"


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


def any_running() -> bool:
    return any(thread.name == _NAME for thread in threading.enumerate())

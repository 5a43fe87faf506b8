"""How kernels are compiled, and kept on disk.

A kernel is plain Numba code over numbers, arrays, tuples, vectors and structs. It allocates nothing, raises nothing,
calls other kernels with positional arguments, and never counts an index from the end.
"""

import gc
import hashlib
import inspect
import logging
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
import numpy as np

from fsbench.compiled.internals import CacheFile, compiler_switched_on, kernel_options, make_callable
from fsbench.compiled.processor import TARGET

_LONGEST_WAIT = 60  # Seconds. A process that holds a lock for longer may have been suspended.

kernel: Callable[[Callable[..., Any]], Any] = partial(make_callable, inline=True)
routine: Callable[[Callable[..., Any]], Any] = partial(make_callable, inline=False)  # LLVM may leave it a call.

# Casts for kernels, which are translated anew for each integer type of an argument.
signed: Any = np.intp
unsigned: Any = np.uintp


def entry_point(function: Any, *argument_types: Any, uses: Iterable[Path] = (), unroll: bool = False) -> Any:
    """Compile a kernel, or load it from disk. The result releases the GIL and does not check its arguments' types.

    Args:
        uses: The files outside the function's own folder, and outside this one, whose kernels it calls.
        unroll: Whether LLVM may unroll loops. That takes a quarter longer to compile, and pays where hot loops
            are short.
    """
    return _compile(function, argument_types, uses, kernel_options(unroll=unroll)).get_overload(argument_types)


def plain(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """An entry point that is compiled as its module loads, and checks its arguments' types."""
    return standalone(signature, **kernel_options(unroll=False))


def standalone(signature: str, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit(signature, cache=True)`, with the same cache as entry points.

    Unlike an entry point, the function may use all of Numba, and checks its arguments' types. All compiled code that
    it calls must be in its own folder.
    """
    return lambda function: _compile(function, signature, (), options)


def _compile(function: Any, signature: Any, uses: Iterable[Path], options: dict[str, Any]) -> Any:
    # Numba names a cache file after its function, and watches that function's own file alone. With this name, no
    # process can read or overwrite code that was built from other sources or for another processor.
    paths = [path for file in (__file__, inspect.getfile(function)) for path in sorted(Path(file).parent.glob("*.py"))]
    sources = [path.read_bytes() for path in [*paths, *uses]]
    digest = hashlib.sha256(repr((sources, str(signature), TARGET, numba.__version__)).encode()).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:16]}"
    with compiler_switched_on():
        dispatcher = numba.njit(**options)(function)
    file = CacheFile.attach_to(dispatcher)
    with ExitStack() as stack:
        if file and not file.is_whole():
            from filelock import FileLock

            with suppress(OSError, NotImplementedError):  # Without a lock, each process compiles for itself.
                stack.enter_context(FileLock(file.lock_path, _LONGEST_WAIT))
        if not (file and file.is_whole()):
            _announce(kept=file is not None)
        if gc.isenabled():  # The compiler makes so many objects that collections slow it down.
            gc.disable()
            stack.callback(gc.enable)
        with compiler_switched_on():
            dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


@cache
def _announce(*, kept: bool) -> None:
    logging.getLogger("fsbench").warning(
        "Compiling, once for this installation. It takes a few seconds."
        if kept
        else "Compiling. To do so only once, set NUMBA_CACHE_DIR to a folder that can be written."
    )

"""How the kernels are compiled, for which processor, and how they are kept on disk."""

import hashlib
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core.registry import cpu_target
from numba.extending import register_jitable

# Numba's target rather than the host, so that NUMBA_CPU_NAME and NUMBA_CPU_FEATURES are obeyed.
_TARGET = cpu_target.target_context.codegen().magic_tuple()
FEATURES = frozenset(feature[1:] for feature in _TARGET[2].split(",") if feature.startswith("+"))

# Kernels allocate nothing, so they can do without Numba's reference counts, which are atomic and slow.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# LLVM inlines them. Numba's own inline="always" gives wrong results for kernels that write through views.
kernel: Callable[[Callable[..., Any]], Any] = register_jitable(forceinline=True, **_OPTIONS)

# Casts for kernels. Numba compiles a function anew for each integer type, and tests a signed index for wrap-around.
signed: Any = np.intp
unsigned: Any = np.uintp


def entry_point(function: Any, *argument_types: Any, uses: Iterable[Path] = ()) -> Callable[..., Any]:
    """Compile `function`, or load it from disk. The result releases the GIL and does not check its arguments' types.

    `uses` lists the files outside the function's own folder whose kernels it calls.
    """
    # Numba names a cache file after its function, and watches that function's own file alone. With this name, no
    # process can read or overwrite code that was built from other sources or for another processor.
    paths = [Path(__file__), *sorted(Path(inspect.getfile(function)).parent.glob("*.py")), *uses]
    sources = [path.read_bytes() for path in paths]
    digest = hashlib.sha256(repr((sources, _TARGET, numba.__version__)).encode()).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:16]}"
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the installation nor the user's cache folder can be written.
        dispatcher.enable_caching()
    with suppress(OSError):  # The disk is full. The code is compiled all the same, and the next line returns it.
        dispatcher.compile(argument_types)
    return dispatcher.compile(argument_types)

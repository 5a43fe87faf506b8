"""How the kernels are compiled, for which processor, and how they are kept on disk."""

import gc
import hashlib
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import binding as llvm
from numba.extending import register_jitable

from fsbench.compiled.internals import KERNEL_OPTIONS, config, cpu_target, get_host_cpu_features

_config: Any = config  # Its attributes are made at run time.


def _target_features() -> frozenset[str]:
    """The instruction sets that kernels may use: the host's, or those of NUMBA_CPU_NAME and NUMBA_CPU_FEATURES."""
    host = get_host_cpu_features().split(",")
    if _config.CPU_NAME is None and _config.CPU_FEATURES is None:
        return frozenset(flag[1:] for flag in host if flag.startswith("+"))
    if _config.CPU_FEATURES is None:
        # Numba would add all of the host's features to the named processor's. Take away what the host lacks instead.
        _config.CPU_FEATURES = ",".join(flag for flag in host if flag.startswith("-"))
    return _features_of(_config.CPU_NAME or llvm.get_host_cpu_name(), _config.CPU_FEATURES, [f[1:] for f in host if f])


def _features_of(cpu: str, flags: str, candidates: list[str]) -> frozenset[str]:
    """LLVM does not list a processor's features, but it inlines a function that needs one only if the caller has it."""
    llvm.initialize_native_target()
    machine = llvm.Target.from_default_triple().create_target_machine(cpu=cpu, features=flags)
    code = [f'target triple = "{llvm.get_process_triple()}"']
    for i, feature in enumerate(candidates):
        needs = f'"target-features"="{flags},+{feature}"'
        code.append(f"define internal void @needs{i}() {needs} {{\n fence seq_cst\n ret void\n}}")
        code.append(f"define void @caller{i}() {{\n call void @needs{i}()\n ret void\n}}")
    module = llvm.parse_assembly("\n".join(code))
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    not_inlined = {function.name for function in module.functions}
    return frozenset(feature for i, feature in enumerate(candidates) if f"needs{i}" not in not_inlined)


FEATURES = _target_features()
_TARGET = cpu_target.target_context.codegen().magic_tuple(), sorted(FEATURES)

# LLVM inlines them. Numba's own inline="always" gives wrong results for kernels that write through views.
kernel: Callable[[Callable[..., Any]], Any] = register_jitable(forceinline=True, **KERNEL_OPTIONS)
routine: Callable[[Callable[..., Any]], Any] = register_jitable(**KERNEL_OPTIONS)  # A kernel that stays a call.

# Casts for kernels. Numba compiles a function anew for each integer type, and tests a signed index for wrap-around.
signed: Any = np.intp
unsigned: Any = np.uintp


def entry_point(function: Any, *argument_types: Any, uses: Iterable[Path] = (), **options: Any) -> Callable[..., Any]:
    """Compile `function`, or load it from disk. The result releases the GIL and does not check its arguments' types.

    `uses` lists the files outside the function's own folder, and outside this one, whose kernels it calls.
    `options` are Numba's.
    """
    # Numba names a cache file after its function, and watches that function's own file alone. With this name, no
    # process can read or overwrite code that was built from other sources or for another processor.
    paths = [path for file in (__file__, inspect.getfile(function)) for path in sorted(Path(file).parent.glob("*.py"))]
    sources = [path.read_bytes() for path in [*paths, *uses]]
    digest = hashlib.sha256(repr((sources, _TARGET, numba.__version__)).encode()).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:16]}"
    return _compile(numba.njit(nogil=True, **KERNEL_OPTIONS | options)(function), argument_types)


def standalone(signature: str, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit(signature, cache=True)`, but it also works where no cache can be written.

    Unlike an entry point, the function may allocate arrays, and checks its arguments' types. All compiled code that it
    calls must be in its own file.
    """

    def define(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**options)(function)
        _compile(dispatcher, signature)
        dispatcher.disable_compile()
        return dispatcher

    return define


def _compile(dispatcher: Any, signature: Any) -> Callable[..., Any]:
    with suppress(RuntimeError):  # Neither the installation nor the user's cache folder can be written.
        dispatcher.enable_caching()
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000)  # The compiler makes so many objects that frequent collections slow it down.
    try:
        with suppress(OSError):  # The disk is full. The code is compiled all the same, and the next line returns it.
            dispatcher.compile(signature)
        return dispatcher.compile(signature)
    finally:
        gc.set_threshold(*thresholds)

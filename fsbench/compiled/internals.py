"""Everything that fsbench takes from `numba.core`, which Numba may change in any release.

Most of it is a shorter way through Numba's compiler, which serves the plain code of kernels in a third of the time.
pyproject.toml bounds Numba's version, and tests/compiled/ exercises each use.
"""

import copy
import hashlib
import operator
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, reduce, update_wrapper
from itertools import chain
from pathlib import Path
from types import FunctionType
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import caching, cgutils, compiler, config, event, lowering, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary, get_host_cpu_features
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager, register_pass
from numba.core.ir import Assign
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer, infer_getattr, infer_global
from numba.extending import lower_builtin

from fsbench.compiled import indexing

__all__ = ["cgutils", "config", "cpu_target", "event", "get_host_cpu_features"]


def type_calls(function: Any, signature_for: Callable[..., Any]) -> None:
    """Let kernels call `function`. `signature_for` takes the arguments' types, and gives None if they do not fit."""

    @infer
    class Template(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, kinds: Any, keywords: Any) -> Any:
            return None if keywords else signature_for(*kinds)

    infer_global(function, types.Function(Template))


def type_attributes(owner: type, kind_of: Callable[[Any, str], Any]) -> None:
    """Give the types of class `owner` the attributes for whose names `kind_of` has a type."""

    @infer_getattr
    class Template(AttributeTemplate):
        key = owner

        def generic_resolve(self, kind: Any, name: str) -> Any:  # type: ignore[override]
            return kind_of(kind, name)


def make_callable(function: Callable[..., Any], *, inline: bool) -> Any:
    """Let compiled code call a kernel, which is translated once for each list of argument types."""

    @cache
    def translated(*kinds: Any) -> Any:
        flags: Any = compiler.Flags()
        target = cpu_target.target_context
        flags.error_model, flags.forceinline, flags.nrt = "numpy", inline, False
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        part = _Part(target.codegen(), function.__name__)
        return _Pipeline(cpu_target.typing_context, target, part, kinds, None, flags, {}).compile_extra(function)

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        result = translated(*signature.args)
        context.add_linking_libs(result.library.with_callees())
        callee = _declare(context, builder.module, result.fndesc)
        returned, error = (cgutils.alloca_once(builder, place.type.pointee) for place in callee.args[:2])
        builder.call(callee, [returned, error, *values])
        return context.get_returned_value(builder, signature.return_type, builder.load(returned))

    type_calls(function, lambda *kinds: translated(*kinds).signature)
    return function


def kernel_options(*, unroll: bool) -> dict[str, Any]:
    """For `numba.njit`. Kernels allocate nothing, so they can do without reference counts, which are slow."""
    pipeline = type("Pipeline", (_Pipeline,), {"unroll": unroll})
    return {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "nogil": True, "pipeline_class": pipeline}


@contextmanager
def compiler_switched_on() -> Iterator[None]:
    """Set NUMBA_DISABLE_JIT aside: vectors and pointers have no meaning in Python."""
    with global_compiler_lock:
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, False  # type: ignore[attr-defined]
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled  # type: ignore[attr-defined]


class CacheFile(caching.IndexDataCacheFile):
    """One function's code on disk. It counts as missing if it is damaged, and a full disk only leaves it unsaved."""

    @classmethod
    def attach_to(cls, dispatcher: Any) -> "CacheFile | None":
        """None if neither the installation nor the user's cache folder can be written."""
        with suppress(RuntimeError):
            dispatcher.enable_caching()
            stored = dispatcher._cache
            stored._cache_file = cls(stored.cache_path, stored._impl.filename_base, source_stamp=None)
            return stored._cache_file
        return None

    @property
    def lock_path(self) -> Path:
        return Path(self._index_path).with_suffix(".lock")

    def is_whole(self) -> bool:
        return any(map(self._contents, self._load_index().values()))

    def save(self, key: Any, data: Any) -> None:
        with suppress(OSError):
            super().save(key, data)

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):  # Unpickling damaged bytes can raise nearly anything.
            return super()._load_index()
        return {}

    def _save_data(self, name: str, data: Any) -> None:
        contents = self._dump(data)
        super()._save_data(name, (hashlib.sha256(contents).digest(), contents))

    def _load_data(self, name: str) -> Any:
        return pickle.loads(contents) if (contents := self._contents(name)) else None

    def _contents(self, name: str) -> bytes | None:
        with suppress(Exception):
            checksum, contents = super()._load_data(name)
            return contents if hashlib.sha256(contents).digest() == checksum else None
        return None


class _Part(JITCodeLibrary):
    """A kernel that others call. Numba would optimise it and make machine code, and do both again for each caller."""

    def _optimize_functions(self, module: Any) -> None:
        pass

    def finalize(self) -> None:
        self._finalized = True

    def with_callees(self) -> dict[Any, None]:
        below = (callee.with_callees() if isinstance(callee, _Part) else [callee] for callee in self._linking_libraries)
        return dict.fromkeys(chain([self], *below))


class _Whole(JITCodeLibrary):
    """An entry point with all its parts, which LLVM optimises once."""

    unroll = False

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        tuning = llvm.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization = tuning.loop_interleaving = True
        tuning.slp_vectorization, tuning.loop_unrolling = False, self.unroll
        passes = llvm.create_pass_builder(self._codegen._tm, tuning)
        passes.getModulePassManager().run(self._final_module, passes)


def _declare(context: Any, module: ir.Module, description: Any) -> ir.Function:
    """A part takes each argument in one piece, where Numba would pass every field of every array apart."""
    plain = context.call_conv.get_function_type(description.restype, [])
    kind = ir.FunctionType(plain.return_type, [*plain.args, *map(context.get_value_type, description.argtypes)])
    function = cgutils.get_or_insert_function(module, kind, description.mangled_name)
    if description.inline:
        function.attributes.add("alwaysinline")
    return function


class _Lower(lowering.Lower):
    """Writes under half as much LLVM code as Numba would."""

    def _find_singly_assigned_variable(self) -> None:
        """These need no place on the stack."""
        seen: set[str] = set()
        self._singly_assigned_vars = once = set[str]()
        self._blk_local_varmap: dict[str, Any] = {}
        for statement in chain(*(block.body for _, block in sorted(self.blocks.items()))):
            if isinstance(statement, Assign):
                (once.discard if statement.target.name in seen else once.add)(statement.target.name)
            seen.update(variable.name for variable in statement.list_vars())

    def setup_function(self, description: Any) -> None:
        if isinstance(self.library, _Part):
            self.function = _declare(self.context, self.module, description)
            self.builder, self.call_helper = ir.IRBuilder(self.function.append_basic_block()), None
        else:
            super().setup_function(description)

    def extract_function_arguments(self) -> None:
        is_part = isinstance(self.library, _Part)
        self.fnargs = self.function.args[2:] if is_part else super().extract_function_arguments()

    def lower_binop(self, result: Any, expression: Any, function: Any) -> ir.Value:
        """Numba would work out the types of the operation once more."""
        signature = self.fndesc.calltypes[expression]
        if not all(isinstance(kind, types.Number) for kind in signature.args):
            return super().lower_binop(result, expression, function)
        values = list(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        value = self.context.get_function(function, signature)(self.builder, values)
        return self.context.cast(self.builder, value, signature.return_type, result)

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> ir.Value:
        if (indices := self._indices(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        kind, whole = signature.return_type, self.loadvar(array.name)
        if isinstance(kind, types.Array):
            part = indexing.part(self.builder, whole, indices, self.context.get_value_type(kind))
        else:
            part = self.context.unpack_value(self.builder, kind, indexing.item(self.builder, whole, indices))
        return self.context.cast(self.builder, part, kind, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> None:
        kind, indices = self.typeof(array.name), self._indices(array, index)
        if indices is None or len(indices) < kind.ndim or not isinstance(indices[-1].type, ir.IntType):
            super().lower_setitem(array, index, value, signature)
        else:
            place = indexing.item(self.builder, self.loadvar(array.name), indices)
            self.context.pack_value(self.builder, kind.dtype, self._cast_var(value, kind.dtype), place)

    def _indices(self, array: Any, index: Any) -> list[ir.Value] | None:
        kinds, values = self.typeof(index.name), self.loadvar(index.name)
        if not indexing.serves(self.typeof(array.name), kinds):
            return None
        several = isinstance(kinds, types.BaseTuple)
        pairs = zip(kinds, cgutils.unpack_tuple(self.builder, values), strict=True) if several else [(kinds, values)]
        return [
            self.context.cast(self.builder, value, kind, types.intp) if isinstance(kind, types.Integer) else value
            for kind, value in pairs
        ]


@register_pass(mutates_CFG=False, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name, lowering_class = "fsbench_lowering", _Lower


def _extreme(beats: Any) -> Any:
    """`min` or `max` of numbers in place, where Numba would compile a function for each mix of types."""

    def function() -> None: ...

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        compare = context.get_function(beats, types.boolean(*signature.args[:2]))
        return reduce(lambda best, other: builder.select(compare(builder, (other, best)), other, best), values)

    type_calls(function, lambda *kinds: (kind := cpu_target.typing_context.unify_types(*kinds))(*[kind] * len(kinds)))
    return function


_BUILTINS = {"min": _extreme(operator.lt), "max": _extreme(operator.gt)}


@cache
def _typing_context() -> Any:
    """Numba's own with a memory: for each `+` that it meets, it would try dozens of meanings again."""
    context = cpu_target.typing_context
    remembered = cache(lambda function, *kinds: context.resolve_function_type(function, kinds, {}))

    def resolve(function: Any, kinds: Any, keywords: Any) -> Any:
        if keywords or not isinstance(function, types.Function):
            return context.resolve_function_type(function, kinds, keywords)
        return remembered(function, *(types.unliteral(k) if isinstance(k, types.Number) else k for k in kinds))

    quick = copy.copy(context)
    quick.resolve_function_type = resolve
    return quick


class _Pipeline(compiler.CompilerBase):
    """Leaves out the passes for closures, generators, array expressions and reference counts."""

    unroll = False

    def compile_extra(self, function: Any) -> Any:
        self.state.typingctx = _typing_context()
        if self.state.library is None:
            self.state.library = whole = _Whole(self.state.targetctx.codegen(), function.__name__)
            whole.unroll = self.unroll
            whole.enable_object_caching()
        twin = FunctionType(function.__code__, _BUILTINS | function.__globals__, closure=function.__closure__)
        return super().compile_extra(update_wrapper(twin, function))

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.DeadBranchPrune,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.AnnotateTypes,
            _Lowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]

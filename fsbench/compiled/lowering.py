"""The vector type, and helpers for writing operations in LLVM code (what compilers call lowering)."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model

from fsbench.compiled.internals import cgutils, type_calls

I32, I64 = ir.IntType(32), ir.IntType(64)

Emit = Callable[..., Any]  # From an IR builder and LLVM values to an LLVM value.


class Vector(types.Type):
    """`lanes` numbers of one dtype, which LLVM divides among the registers that the processor has.

    Args:
        lines: More than one makes a *tile*, which is so many such vectors. A plain vector beside it is repeated.
        fused: Whether a product and a sum may be rounded as one. If not, each lane gets the scalar operation's result.
    """

    def __init__(self, dtype: Any, lanes: int, *, lines: int = 1, fused: bool = False) -> None:
        self.item, self.lanes, self.lines, self.fused = np.dtype(dtype), lanes, lines, fused
        self.line = ir.VectorType(_llvm_type(self.item), lanes)
        super().__init__(f"Vector({self.item}, {lanes}, {lines}, {fused})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, kind.line if kind.lines == 1 else ir.ArrayType(kind.line, kind.lines))


def dtype_of(kind: Any) -> np.dtype:
    """Of a Numba type: a number, a vector, an array or a pointer."""
    return kind.item if isinstance(kind, Vector) else np.dtype(str(types.unliteral(getattr(kind, "dtype", kind))))


def _llvm_type(dtype: np.dtype) -> ir.Type:
    if dtype.kind == "f":
        return ir.DoubleType() if dtype.itemsize == 8 else ir.FloatType()
    return ir.IntType(1 if dtype.kind == "b" else 8 * dtype.itemsize)


def convert(builder: ir.IRBuilder, value: ir.Value, old: np.dtype, new: np.dtype) -> ir.Value:
    """NumPy's `astype`, of a number or a vector."""
    kind, narrower = _llvm_type(new), new.itemsize < old.itemsize
    if old.kind == "f":
        name = ("fptrunc" if narrower else "fpext") if new.kind == "f" else "fptosi" if new.kind == "i" else "fptoui"
    elif new.kind == "f":
        name = "sitofp" if old.kind == "i" else "uitofp"
    else:
        name = "trunc" if narrower else "sext" if old.kind == "i" else "zext"
    is_vector = isinstance(value.type, ir.VectorType)
    return getattr(builder, name)(value, ir.VectorType(kind, value.type.count) if is_vector else kind)


def call(builder: ir.IRBuilder, name: str, returns: ir.Type, *values: ir.Value) -> ir.Value:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def suffix(kind: ir.Type) -> str:
    """How the names of LLVM's own functions spell a type."""
    return f"v{kind.count}{kind.element.intrinsic_name}" if isinstance(kind, ir.VectorType) else kind.intrinsic_name


def same_type(builder: ir.IRBuilder, name: str, *values: ir.Value) -> ir.Value:
    """One of LLVM's own functions whose result has its arguments' type, such as `sqrt`."""
    return call(builder, f"llvm.{name}.{suffix(values[0].type)}", values[0].type, *values)


def shuffle(builder: ir.IRBuilder, vector: ir.Value, lanes: Iterable[int], other: ir.Value = None) -> ir.Value:
    """Pick lanes. Those of `other` are numbered after those of `vector`."""
    lanes = list(lanes)
    order = ir.VectorType(I32, len(lanes))(lanes if any(lanes) else None)
    return builder.shuffle_vector(vector, other or vector.type(ir.Undefined), order)


def splat(builder: ir.IRBuilder, number: ir.Value, lanes: int) -> ir.Value:
    """A vector with `number` in every lane."""
    first = builder.insert_element(ir.VectorType(number.type, lanes)(ir.Undefined), number, I32(0))
    return shuffle(builder, first, [0] * lanes)


def address(builder: ir.IRBuilder, memory: ir.Value, at: ir.Value, lanes: int) -> ir.Value:
    """A pointer to the vector that begins at `memory[at]`."""
    return builder.bitcast(builder.gep(memory, [at]), ir.VectorType(memory.type.pointee, lanes).as_pointer())


def define(function: Any, returns: Any, emit: Emit, patterns: Iterable[tuple[Any, ...]] = ()) -> None:
    """Give `function` a meaning in kernels, for arguments of the types in `patterns`, or by default of any.

    `returns` is the result's type, or a function of the arguments' types. `emit` takes a builder, the signature and the
    arguments: integers as int64, arrays as pointers, and tiles as lists of lines.
    """

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        def unwrap(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            is_tile = isinstance(kind, Vector) and kind.lines > 1
            return cgutils.unpack_tuple(builder, value, kind.lines) if is_tile else value

        result = emit(builder, signature, *map(unwrap, signature.args, values))
        if not isinstance(result, list):
            return result
        return cgutils.pack_array(builder, result) if len(result) > 1 else result[0]

    def signature_for(*kinds: Any) -> Any:
        kinds = tuple(types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds)
        result = returns if isinstance(returns, types.Type) else returns(*kinds)
        return None if result is None else result(*kinds)

    type_calls(function, signature_for)
    for pattern in patterns or [(types.VarArg(types.Any),)]:
        lower_builtin(function, *pattern)(lower)


def operation(returns: Any) -> Callable[[Emit], Any]:
    """Make a function of (builder, signature, *arguments) callable from kernels."""

    def decorate(emit: Emit) -> Any:
        define(emit, returns, emit)
        return emit

    return decorate


def primitive(returns: Any) -> Callable[[Emit], Any]:
    """An `operation` that has no need of its signature."""
    return lambda emit: operation(returns)(lambda builder, signature, *values: emit(builder, *values))


def common_type(*kinds: Any) -> Vector | None:
    """That of the first vector, with as many lines as any has."""
    if not (vectors := [kind for kind in kinds if isinstance(kind, Vector)]):
        return None
    first, lines = vectors[0], max(kind.lines for kind in vectors)
    return first if first.lines == lines else Vector(first.item, first.lanes, lines=lines, fused=first.fused)


def lines_as(builder: ir.IRBuilder, value: Any, old: Any, new: Vector) -> list[ir.Value]:
    """The lines of a number, a vector or a tile once it has the type `new`."""
    lines = [
        convert(builder, line, dtype_of(old), new.item) for line in (value if isinstance(value, list) else [value])
    ]
    return (lines if isinstance(old, Vector) else [splat(builder, lines[0], new.lanes)]) * (new.lines // len(lines))


def by_lanes(emit: Emit) -> Emit:
    """Let `emit` see the operands' common type, and one line of each in that type."""

    def each_line(builder: ir.IRBuilder, signature: Any, *values: Any) -> Any:
        kind: Any = common_type(*signature.args)
        operands = [lines_as(builder, value, old, kind) for value, old in zip(values, signature.args, strict=True)]
        return [emit(builder, kind, *line) for line in zip(*operands, strict=True)]

    return each_line


def lane_by_lane(emit: Emit) -> Any:
    """Make a function of (builder, type, *lines) callable from kernels, with numbers, vectors and tiles."""
    define(emit, common_type, by_lanes(emit))
    return emit


def mask_for(*kinds: Any) -> Any:
    kind = common_type(*kinds)
    return kind and Vector(bool, kind.lanes, lines=kind.lines)

"""The vector type, and helpers for writing its operations in LLVM code (what compilers call lowering)."""

from collections.abc import Callable, Iterator
from functools import wraps
from itertools import cycle, islice
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from fsbench.compiled.compiling import FEATURES

WIDTH = 16 if "avx512bw" in FEATURES else 8 if "avx2" in FEATURES else 4  # The lanes of a register.

I32, I64 = ir.IntType(32), ir.IntType(64)
REGISTER, FLOATS = ir.VectorType(I32, WIDTH), ir.VectorType(ir.FloatType(), WIDTH)
_WHOLE = types.integer_domain | {types.bool_}

Registers = list[ir.Value]


class Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Vector({lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(REGISTER, vector.lanes // WIDTH))


def lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Let `emit` see vectors as lists of registers, arrays as pointers and integers as 64-bit ones."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        def unwrap(kind: Any, value: Any) -> Any:
            if isinstance(kind, Vector):
                return cgutils.unpack_tuple(builder, value, kind.lanes // WIDTH)
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.IntegerLiteral):
                return I64(kind.literal_value)
            return context.cast(builder, value, kind, types.int64) if kind in _WHOLE else value

        def wrap(result: Any) -> Any:
            return cgutils.pack_array(builder, list(map(wrap, result))) if isinstance(result, list) else result

        return wrap(emit(builder, *map(unwrap, signature.args, values)))

    return lower


def operation(returns: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from kernels. `returns` maps argument types to the result's."""

    def define(emit: Callable[..., Any]) -> Any:
        @wraps(emit)
        def typer(context: Any, *kinds: Any) -> Any:
            return returns(*kinds)(*kinds), lowering(emit)

        return intrinsic(prefer_literal=True)(typer)

    return define


def longest(*kinds: Any) -> Vector | None:
    """The result type of an operation lane by lane: that of its longest vector."""
    return max((kind for kind in kinds if isinstance(kind, Vector)), key=lambda kind: kind.lanes, default=None)


def as_last_says(*kinds: Any) -> Vector:
    """The result type of an operation whose last argument, a constant, is the number of lanes."""
    return Vector(kinds[-1].literal_value)


def call(builder: ir.IRBuilder, name: str, returns: ir.Type, *values: ir.Value) -> ir.Value:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def shuffle(builder: ir.IRBuilder, register: ir.Value, lanes: list[int]) -> ir.Value:
    return builder.shuffle_vector(register, register, ir.VectorType(I32, len(lanes))(lanes))


def splat(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    """A register with `number` in every lane."""
    first = builder.insert_element(REGISTER(ir.Undefined), builder.trunc(number, I32), I32(0))
    return shuffle(builder, first, [0] * WIDTH)


def aligned(builder: ir.IRBuilder, *operands: Any) -> Iterator[tuple[ir.Value, ...]]:
    """The operands' registers side by side. Numbers and shorter vectors are repeated."""
    vectors = [operand if isinstance(operand, list) else [splat(builder, operand)] for operand in operands]
    return islice(zip(*map(cycle, vectors), strict=False), max(map(len, vectors)))


def addresses(builder: ir.IRBuilder, array: ir.Value, at: ir.Value, count: int) -> list[ir.Value]:
    first = builder.bitcast(builder.gep(array, [at]), ir.VectorType(array.type.pointee, WIDTH).as_pointer())
    return [builder.gep(first, [I32(i)]) for i in range(count)]


def smaller(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


def larger(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_unsigned(">", a, b), a, b)

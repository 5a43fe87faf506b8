"""Vectors of float64 for Numba, with the arithmetic operators. A number beside a vector stands for it in every lane.

LLVM cuts a vector into the registers that the processor has. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fsbench.compiled import elementary

LANES = 8  # A short vector holds one number for each of eight splits, or eight neighbours in memory.
CHUNK = 32  # A long vector holds this many rows: enough independent sums to keep the processor busy.

_I32, _I64, _DOUBLE = ir.IntType(32), ir.IntType(64), ir.DoubleType()


class Doubles(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Doubles({lanes})")


@register_model(Doubles)
class _DoublesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Doubles) -> None:
        super().__init__(manager, kind, ir.VectorType(_DOUBLE, kind.lanes))


SHORT, LONG = Doubles(LANES), Doubles(CHUNK)


def _pick(builder: ir.IRBuilder, vector: ir.Value, lanes: Any) -> ir.Value:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _splat(builder: ir.IRBuilder, number: ir.Value, lanes: int) -> ir.Value:
    first = builder.insert_element(ir.VectorType(number.type, lanes)(ir.Undefined), number, _I32(0))
    return _pick(builder, first, [0] * lanes)


def _vector_among(*kinds: Any) -> Doubles | None:
    return next((kind for kind in kinds if isinstance(kind, Doubles)), None)


def _on_vectors(emit: Callable[..., ir.Value]) -> Callable[..., ir.Value]:
    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        def widen(kind: Any, value: ir.Value) -> ir.Value:
            if isinstance(kind, Doubles):
                return value
            return _splat(builder, context.cast(builder, value, kind, types.float64), signature.return_type.lanes)

        return emit(builder, *map(widen, signature.args, values))

    return lower


def _lane_by_lane(emit: Callable[..., ir.Value], returns: Doubles | None = None) -> Any:
    @wraps(emit)
    def typer(context: Any, *kinds: Any) -> Any:
        return (returns or _vector_among(*kinds))(*kinds), _on_vectors(emit)  # type: ignore[misc]

    return intrinsic(typer)


def primitive(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        @wraps(emit)
        def typer(context: Any, *kinds: Any) -> Any:
            return returns(*kinds), lambda context, builder, signature, values: emit(builder, *values)

        return intrinsic(typer)

    return define


def _define_operator(name: str, instruction: str) -> None:
    lower = _on_vectors(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))
    for symbol in getattr(operator, name), getattr(operator, f"i{name}"):
        type_callable(symbol)(lambda context: lambda a, b: _vector_among(a, b))
        for kinds in (Doubles, Doubles), (Doubles, types.Number), (types.Number, Doubles):
            lower_builtin(symbol, *kinds)(lower)


_define_operator("add", "fadd")
_define_operator("sub", "fsub")
_define_operator("mul", "fmul")
_define_operator("truediv", "fdiv")

short = _lane_by_lane(lambda builder, number: number, SHORT)
long = _lane_by_lane(lambda builder, number: number, LONG)
exp = _lane_by_lane(elementary.emit_exp)
log = _lane_by_lane(elementary.emit_log)
sqrt = _lane_by_lane(lambda builder, x: elementary.call(builder, "sqrt", x))


@_lane_by_lane
def if_above(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> ir.Value:
    """`then if a > b else otherwise`."""
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@_lane_by_lane
def if_equal(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> ir.Value:
    """`then if a == b else otherwise`."""
    return builder.select(builder.fcmp_ordered("==", a, b), then, otherwise)


@_lane_by_lane
def larger(builder: ir.IRBuilder, a: Any, b: Any) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@primitive(types.float64)
def total(builder: ir.IRBuilder, vector: Any) -> ir.Value:
    """The sum of the lanes, in a fixed order."""
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(_pick(builder, vector, range(half)), _pick(builder, vector, range(half, 2 * half)))
    return builder.extract_element(vector, _I32(0))


@primitive(types.float64)
def lane(builder: ir.IRBuilder, vector: Any, index: Any) -> ir.Value:
    return builder.extract_element(vector, index)


@primitive(SHORT)
def add_products(builder: ir.IRBuilder, sums: Any, a: Any, b: Any) -> ir.Value:
    """A short vector, plus the products of two long ones spread over its lanes."""
    for start in range(0, CHUNK, LANES):
        parts = (_pick(builder, vector, range(start, start + LANES)) for vector in (a, b))
        sums = elementary.call(builder, "fmuladd", *parts, sums)
    return sums


def _place(builder: ir.IRBuilder, numbers: Any, at: Any, lanes: int) -> ir.Value:
    return builder.bitcast(builder.gep(numbers, [at]), ir.VectorType(_DOUBLE, lanes).as_pointer())


@primitive(SHORT)
def load_short(builder: ir.IRBuilder, numbers: Any, at: Any) -> ir.Value:
    return builder.load(_place(builder, numbers, at, LANES), align=8)


@primitive(LONG)
def load_long(builder: ir.IRBuilder, numbers: Any, at: Any) -> ir.Value:
    return builder.load(_place(builder, numbers, at, CHUNK), align=8)


@primitive(types.void)
def put(builder: ir.IRBuilder, numbers: Any, at: Any, vector: Any) -> None:
    builder.store(vector, _place(builder, numbers, at, vector.type.count), align=8)


@primitive(types.void)
def put_until(builder: ir.IRBuilder, numbers: Any, at: Any, vector: Any, end: Any) -> None:
    """Like `put`, but nothing is written from `numbers[end]` on."""
    lanes = vector.type.count
    room = _splat(builder, builder.sub(end, at), lanes)
    wanted = builder.icmp_signed("<", ir.VectorType(_I64, lanes)(list(range(lanes))), room)
    values = vector, _place(builder, numbers, at, lanes), _I32(8), wanted
    signature = ir.FunctionType(ir.VoidType(), [value.type for value in values])
    builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.masked.store.v{lanes}f64.p0"), values)


@primitive(types.void)
def prefetch_long(builder: ir.IRBuilder, numbers: Any, at: Any) -> None:
    """Ask for a long vector to be brought into the processor's cache. It need not exist."""
    signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
    prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for start in range(0, CHUNK, LANES):
        place = builder.bitcast(builder.gep(numbers, [builder.add(at, _I64(start))]), cgutils.voidptr_t)
        builder.call(prefetch, [place, _I32(0), _I32(3), _I32(1)])  # To read data, in the nearest cache.

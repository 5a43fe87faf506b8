"""Vectors of 32-bit integers for Numba, held in the widest registers that the processor has.

A vector is a whole number of registers. Where operands differ in length, a number or the shorter vector is repeated.
Arithmetic wraps around, `>>` keeps the sign, and comparisons are unsigned. Loads and stores check no bounds.
"""

import operator
from collections.abc import Callable, Iterator
from functools import reduce, wraps
from itertools import cycle, islice
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fsbench.evaluation.knn.compiling import FEATURES

if "avx512bw" in FEATURES:
    WIDTH, _PAIR_PRODUCTS = 16, "llvm.x86.avx512.pmaddw.d.512"
elif "avx2" in FEATURES:
    WIDTH, _PAIR_PRODUCTS = 8, "llvm.x86.avx2.pmadd.wd"
else:
    WIDTH, _PAIR_PRODUCTS = 4, ""

LANES = 16  # The shortest vector, on every processor.

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_REGISTER = ir.VectorType(_I32, WIDTH)

Registers = list[ir.Value]


class Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"Vector({lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(_REGISTER, vector.lanes // WIDTH))


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Let `emit` see vectors as lists of registers, arrays as pointers and numbers as 64-bit integers."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        def unwrap(kind: Any, value: Any) -> Any:
            if isinstance(kind, Vector):
                return cgutils.unpack_tuple(builder, value, kind.lanes // WIDTH)
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.IntegerLiteral):
                return _I64(kind.literal_value)
            return context.cast(builder, value, kind, types.int64)

        result = emit(builder, *map(unwrap, signature.args, values))
        return cgutils.pack_array(builder, result) if isinstance(result, list) else result

    return lower


def _operation(returns: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM code callable from kernels. `returns` maps argument types to the result's."""

    def define(emit: Callable[..., Any]) -> Any:
        @wraps(emit)
        def typer(context: Any, *kinds: Any) -> Any:
            return returns(*kinds)(*kinds), _lowering(emit)

        return intrinsic(prefer_literal=True)(typer)

    return define


def _longest(*kinds: Any) -> Vector | None:
    return max((kind for kind in kinds if isinstance(kind, Vector)), key=lambda kind: kind.lanes, default=None)


def _as_last_says(*kinds: Any) -> Vector:
    return Vector(kinds[-1].literal_value)


def _call(builder: ir.IRBuilder, name: str, returns: ir.Type, *values: ir.Value) -> ir.Value:
    signature = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _shuffle(builder: ir.IRBuilder, register: ir.Value, lanes: list[int]) -> ir.Value:
    return builder.shuffle_vector(register, register, ir.VectorType(_I32, len(lanes))(lanes))


def _splat(builder: ir.IRBuilder, number: ir.Value) -> ir.Value:
    first = builder.insert_element(_REGISTER(ir.Undefined), builder.trunc(number, _I32), _I32(0))
    return _shuffle(builder, first, [0] * WIDTH)


def _aligned(builder: ir.IRBuilder, *operands: Any) -> Iterator[tuple[ir.Value, ...]]:
    """The operands' registers side by side."""
    vectors = [operand if isinstance(operand, list) else [_splat(builder, operand)] for operand in operands]
    return islice(zip(*map(cycle, vectors), strict=False), max(map(len, vectors)))


def _addresses(builder: ir.IRBuilder, array: ir.Value, at: ir.Value, count: int) -> list[ir.Value]:
    first = builder.bitcast(builder.gep(array, [at]), ir.VectorType(array.type.pointee, WIDTH).as_pointer())
    return [builder.gep(first, [_I32(i)]) for i in range(count)]


def _smaller(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_unsigned("<", a, b), a, b)


def _define_operator(symbol: Any, instruction: str) -> None:
    def emit(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
        return [getattr(builder, instruction)(*pair) for pair in _aligned(builder, a, b)]

    type_callable(symbol)(lambda context: lambda a, b: _longest(a, b))
    for other in (Vector, types.Integer):
        lower_builtin(symbol, Vector, other)(_lowering(emit))


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "ashr")


@_operation(_as_last_says)
def full(builder: ir.IRBuilder, number: Any, lanes: Any) -> Registers:
    return [_splat(builder, number)] * (lanes.constant // WIDTH)


@_operation(_as_last_says)
def load(builder: ir.IRBuilder, array: Any, at: Any, lanes: Any) -> Registers:
    """`array[at : at + lanes]`. Narrower integers keep their sign."""
    addresses = _addresses(builder, array, at, lanes.constant // WIDTH)
    return [builder.sext(builder.load(address, align=1), _REGISTER) for address in addresses]


@_operation(lambda array, places, at, count, lanes: Vector(count.literal_value * lanes.literal_value))
def spread(builder: ir.IRBuilder, array: Any, places: Any, at: Any, count: Any, lanes: Any) -> Registers:
    """`np.repeat(array[places[:count] + at], lanes)`."""
    registers = []
    for i in range(count.constant):
        start = builder.gep(array, [builder.load(builder.gep(places, [_I32(i)]))])
        registers += [_splat(builder, builder.load(builder.gep(start, [at])))] * (lanes.constant // WIDTH)
    return registers


def _store(builder: ir.IRBuilder, array: Any, at: Any, vector: Registers) -> None:
    for register, address in zip(vector, _addresses(builder, array, at, len(vector)), strict=True):
        builder.store(register, address, align=1)


store = _operation(lambda *kinds: types.void)(_store)


@_operation(lambda *kinds: types.void)
def store_apart(builder: ir.IRBuilder, array: Any, at: Any, stride: Any, vector: Registers, lanes: Any) -> None:
    """Store each run of `lanes` lanes `stride` places after the one before."""
    length = lanes.constant // WIDTH
    for first in range(0, len(vector), length):
        _store(builder, array, at, vector[first : first + length])
        at = builder.add(at, stride)


@_operation(_longest)
def pair_products(builder: ir.IRBuilder, a: Registers, b: Registers) -> Registers:
    """With each lane read as two signed 16-bit numbers, a.low·b.low + a.high·b.high."""

    def multiply(*registers: ir.Value) -> ir.Value:
        halves = [builder.bitcast(register, ir.VectorType(ir.IntType(16), 2 * WIDTH)) for register in registers]
        if _PAIR_PRODUCTS:
            return _call(builder, _PAIR_PRODUCTS, _REGISTER, *halves)
        products = builder.mul(*(builder.sext(half, ir.VectorType(_I32, 2 * WIDTH)) for half in halves))
        return builder.add(*(_shuffle(builder, products, list(range(first, 2 * WIDTH, 2))) for first in (0, 1)))

    return [multiply(*pair) for pair in _aligned(builder, a, b)]


@_operation(_longest)
def where_equal(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> Registers:
    operands = _aligned(builder, a, b, then, otherwise)
    return [builder.select(builder.icmp_unsigned("==", x, y), yes, no) for x, y, yes, no in operands]


@_operation(_longest)
def where_below(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> Registers:
    operands = _aligned(builder, a, b, then, otherwise)
    return [builder.select(builder.icmp_unsigned("<", x, y), yes, no) for x, y, yes, no in operands]


@_operation(_longest)
def minimum(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
    return [_smaller(builder, *pair) for pair in _aligned(builder, a, b)]


@_operation(lambda vector: Vector(LANES))
def fold(builder: ir.IRBuilder, vector: Registers) -> Registers:
    """`vector.reshape(-1, LANES).min(axis=0)`."""
    length = LANES // WIDTH
    return [reduce(lambda a, b: _smaller(builder, a, b), vector[first::length]) for first in range(length)]


@_operation(lambda vector: types.int64)
def lowest(builder: ir.IRBuilder, vector: Registers) -> ir.Value:
    register = reduce(lambda a, b: _smaller(builder, a, b), vector)
    return builder.zext(_call(builder, f"llvm.vector.reduce.umin.v{WIDTH}i32", _I32, register), _I64)


@_operation(lambda vector, limit: types.int64)
def at_most(builder: ir.IRBuilder, vector: Registers, limit: Any) -> ir.Value:
    """A number whose bit i says whether lane i is at most `limit`. Up to 64 lanes."""
    bits = _I64(0)
    for i, pair in enumerate(_aligned(builder, vector, limit)):
        flags = builder.bitcast(builder.icmp_unsigned("<=", *pair), ir.IntType(WIDTH))
        bits = builder.or_(bits, builder.shl(builder.zext(flags, _I64), _I64(i * WIDTH)))
    return bits


@_operation(lambda bits: types.int64)
def count_bits(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    return builder.ctpop(bits)


@_operation(lambda bits: types.int64)
def first_bit(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    """The position of the lowest bit that is set, or 64."""
    return builder.cttz(bits, cgutils.false_bit)

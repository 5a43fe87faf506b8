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
_REGISTER, _FLOATS = ir.VectorType(_I32, WIDTH), ir.VectorType(ir.FloatType(), WIDTH)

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


def _load(builder: ir.IRBuilder, array: Any, at: Any, lanes: Any) -> Registers:
    """`array[at : at + lanes]`. Narrower integers keep their sign."""
    addresses = _addresses(builder, array, at, lanes.constant // WIDTH)
    return [builder.sext(builder.load(address, align=1), _REGISTER) for address in addresses]


load = _operation(_as_last_says)(_load)


@_operation(lambda array, at, stride, count, lanes: Vector(count.literal_value * lanes.literal_value))
def load_apart(builder: ir.IRBuilder, array: Any, at: Any, stride: Any, count: Any, lanes: Any) -> Registers:
    """`count` runs of `lanes` numbers, each `stride` places after the one before."""
    starts = [builder.add(at, builder.mul(stride, _I64(i))) for i in range(count.constant)]
    return [register for start in starts for register in _load(builder, array, start, lanes)]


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
def transpose(builder: ir.IRBuilder, square: Registers) -> Registers:
    """`square.reshape(LANES, LANES).T`. Each riffle of the two halves rotates the bits of a lane's number by one."""
    riffle = [lane // 2 + lane % 2 * WIDTH for lane in range(2 * WIDTH)]
    orders = _REGISTER(riffle[:WIDTH]), _REGISTER(riffle[WIDTH:])
    for _ in range(LANES.bit_length() - 1):
        halves = zip(square[: len(square) // 2], square[len(square) // 2 :], strict=True)
        square = [builder.shuffle_vector(a, b, order) for a, b in halves for order in orders]
    return square


@_operation(_longest)
def to_floats(builder: ir.IRBuilder, vector: Registers, factor: Any) -> Registers:
    """`vector · factor`, where the factor and the result are the bits of float32 numbers."""
    operands = _aligned(builder, vector, factor)
    products = (builder.fmul(builder.sitofp(a, _FLOATS), builder.bitcast(b, _FLOATS)) for a, b in operands)
    return [builder.bitcast(product, _REGISTER) for product in products]


@_operation(_longest)
def add_squared_gap(builder: ir.IRBuilder, total: Any, a: Any, b: Any) -> Registers:
    """`total + (a − b)²`, on the bits of float32 numbers."""

    def add(*registers: ir.Value) -> ir.Value:
        so_far, x, y = (builder.bitcast(register, _FLOATS) for register in registers)
        gap = builder.fsub(x, y)
        return builder.bitcast(_call(builder, f"llvm.fmuladd.v{WIDTH}f32", _FLOATS, gap, gap, so_far), _REGISTER)

    return [add(*operands) for operands in _aligned(builder, total, a, b)]


@_operation(_longest)
def whole_root(builder: ir.IRBuilder, vector: Registers) -> Registers:
    """The square roots, rounded down to integers, of the float32 numbers whose bits are given."""
    roots = (_call(builder, f"llvm.sqrt.v{WIDTH}f32", _FLOATS, builder.bitcast(bits, _FLOATS)) for bits in vector)
    return [builder.fptosi(root, _REGISTER) for root in roots]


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


def _comparison(symbol: str) -> Any:
    """Gives a number whose bit i says how lane i compares with `number`. Up to 64 lanes."""

    def compare(builder: ir.IRBuilder, vector: Registers, number: Any) -> ir.Value:
        flags = [builder.icmp_unsigned(symbol, *pair) for pair in _aligned(builder, vector, number)]
        while len(flags) > 1:
            both = ir.VectorType(_I32, 2 * flags[0].type.count)(list(range(2 * flags[0].type.count)))
            flags = [builder.shuffle_vector(a, b, both) for a, b in zip(flags[::2], flags[1::2], strict=True)]
        return builder.zext(builder.bitcast(flags[0], ir.IntType(len(vector) * WIDTH)), _I64)

    return _operation(lambda vector, number: types.int64)(compare)


at_most, equal_to = _comparison("<="), _comparison("==")


@_operation(lambda bits: types.int64)
def count_bits(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    return builder.ctpop(bits)


@_operation(lambda bits: types.int64)
def first_bit(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    """The position of the lowest bit that is set, or 64."""
    return builder.cttz(bits, cgutils.false_bit)

"""Vectors of 32-bit integers for Numba, held in the widest registers that the processor has.

A vector is a whole number of registers. Where operands differ in length, a number or the shorter vector is repeated.
Arithmetic wraps around, `>>` keeps the sign, and comparisons are unsigned. Loads and stores check no bounds.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial, reduce, wraps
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

LANES = 16  # A whole number of registers on every processor.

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

        def wrap(result: Any) -> Any:
            return cgutils.pack_array(builder, list(map(wrap, result))) if isinstance(result, list) else result

        return wrap(emit(builder, *map(unwrap, signature.args, values)))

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


def _larger(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.icmp_unsigned(">", a, b), a, b)


def _define_operator(symbol: Any, instruction: str) -> None:
    def emit(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
        return [getattr(builder, instruction)(*pair) for pair in _aligned(builder, a, b)]

    type_callable(symbol)(lambda context: lambda a, b: _longest(a, b))
    for other in (Vector, types.Integer):
        lower_builtin(symbol, Vector, other)(_lowering(emit))


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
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


@_operation(lambda array, at: Vector(WIDTH * WIDTH))
def spread(builder: ir.IRBuilder, array: Any, at: Any) -> Registers:
    """A square whose line i is filled with `array[at + i]`."""
    first = builder.gep(array, [at])
    return [_splat(builder, builder.load(builder.gep(first, [_I32(i)]))) for i in range(WIDTH)]


def _store(builder: ir.IRBuilder, array: Any, at: Any, vector: Registers) -> None:
    for register, address in zip(vector, _addresses(builder, array, at, len(vector)), strict=True):
        builder.store(register, address, align=1)


store = _operation(lambda *kinds: types.void)(_store)


@_operation(lambda *kinds: types.void)
def store_apart(builder: ir.IRBuilder, array: Any, at: Any, stride: Any, square: Registers) -> None:
    """Store each line of a square `stride` places after the one before."""
    for line in square:
        _store(builder, array, at, [line])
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
    """First within each 4 × 4 part, and then part by part: processors have quick shuffles for both."""
    square = list(square)
    for unit, size in (1, 4), (4, WIDTH // 4):
        span = unit * size
        evens = [
            source + start + lane
            for start in range(0, WIDTH, span)
            for source in (0, WIDTH)
            for lane in range(span)
            if not lane // unit % 2
        ]
        for first in (line for line in range(WIDTH) if line % span < unit):
            group = slice(first, first + span, unit)
            for _ in range(size.bit_length() - 1):
                pairs = list(zip(square[group][::2], square[group][1::2], strict=True))
                orders = _REGISTER(evens), _REGISTER([lane + unit for lane in evens])
                square[group] = [builder.shuffle_vector(a, b, order) for order in orders for a, b in pairs]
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


@_operation(_longest)
def maximum(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
    return [_larger(builder, *pair) for pair in _aligned(builder, a, b)]


@_operation(lambda square: types.UniTuple(Vector(WIDTH), 3))
def three_lowest(builder: ir.IRBuilder, square: Registers) -> list[Registers]:
    """`np.sort(square, axis=0)[:3]`."""

    def best(lines: Registers) -> Registers:
        if len(lines) == 1:
            return lines
        a, b = best(lines[: len(lines) // 2]), best(lines[len(lines) // 2 :])
        winner, loser = _smaller(builder, a[0], b[0]), _larger(builder, a[0], b[0])
        if len(a) == 1:
            return [winner, loser]
        rival = _smaller(builder, a[1], b[1])
        third = reduce(partial(_smaller, builder), a[2:] + b[2:], _larger(builder, loser, rival))
        return [winner, _smaller(builder, loser, rival), third]

    return [[line] for line in best(square)]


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


@_operation(lambda number: types.int64)
def bit_length(builder: ir.IRBuilder, number: Any) -> ir.Value:
    return builder.sub(_I64(64), builder.ctlz(number, cgutils.false_bit))

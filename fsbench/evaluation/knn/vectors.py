"""Vectors of 32-bit integers for Numba, held in the widest registers that the processor has.

A vector is a whole number of registers. Where operands differ in length, a number or the shorter vector is repeated.
Arithmetic wraps around, `>>` keeps the sign, and comparisons are unsigned. Loads and stores check no bounds.
"""

import math
import operator
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import FEATURES
from fsbench.evaluation.knn.lowering import (
    FLOATS,
    I32,
    I64,
    REGISTER,
    WIDTH,
    Registers,
    Vector,
    addresses,
    aligned,
    as_last_says,
    call,
    larger,
    longest,
    lowering,
    operation,
    shuffle,
    smaller,
    splat,
)

# A change to these files must compile again every kernel that uses vectors.
SOURCES = [Path(__file__), Path(__file__).with_name("lowering.py")]

LANES = 16  # A whole number of registers on every processor.
HAS_BYTE_PRODUCTS = {16: "avx512vnni", 8: "avxvnni"}.get(WIDTH) in FEATURES
_PAIR_PRODUCTS = {16: "llvm.x86.avx512.pmaddw.d.512", 8: "llvm.x86.avx2.pmadd.wd"}.get(WIDTH)


def aligned_zeros(shape: tuple[int, ...], dtype: type = np.float64) -> Array:
    """`np.zeros`, but starting at a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


def _define_operator(symbol: Any, instruction: str) -> None:
    def emit(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
        return [getattr(builder, instruction)(*pair) for pair in aligned(builder, a, b)]

    type_callable(symbol)(lambda context: lambda a, b: longest(a, b))
    for other in (Vector, types.Integer):
        lower_builtin(symbol, Vector, other)(lowering(emit))


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "ashr")


@operation(as_last_says)
def full(builder: ir.IRBuilder, number: Any, lanes: Any) -> Registers:
    return [splat(builder, number)] * (lanes.constant // WIDTH)


@operation(as_last_says)
def load(builder: ir.IRBuilder, array: Any, at: Any, lanes: Any) -> Registers:
    """`array[at : at + lanes]`. Narrower integers keep their sign."""
    places = addresses(builder, array, at, lanes.constant // WIDTH)
    return [builder.sext(builder.load(address, align=1), REGISTER) for address in places]


@operation(lambda array, at: Vector(WIDTH * WIDTH))
def broadcast_lines(builder: ir.IRBuilder, array: Any, at: Any) -> Registers:
    """A square of WIDTH × WIDTH lanes, whose line i is filled with `array[at + i]`."""
    first = builder.gep(array, [at])
    return [splat(builder, builder.load(builder.gep(first, [I32(i)]))) for i in range(WIDTH)]


def _store(builder: ir.IRBuilder, array: Any, at: Any, vector: Registers) -> None:
    for register, address in zip(vector, addresses(builder, array, at, len(vector)), strict=True):
        builder.store(register, address, align=1)


store = operation(lambda *kinds: types.void)(_store)


@operation(lambda *kinds: types.void)
def store_apart(builder: ir.IRBuilder, array: Any, at: Any, stride: Any, square: Registers) -> None:
    """Store each line of a square `stride` places after the one before."""
    for line in square:
        _store(builder, array, at, [line])
        at = builder.add(at, stride)


@operation(longest)
def pair_products(builder: ir.IRBuilder, a: Registers, b: Registers) -> Registers:
    """With each lane read as two signed 16-bit numbers, a.low·b.low + a.high·b.high."""

    def multiply(*registers: ir.Value) -> ir.Value:
        halves = [builder.bitcast(register, ir.VectorType(ir.IntType(16), 2 * WIDTH)) for register in registers]
        if _PAIR_PRODUCTS:
            return call(builder, _PAIR_PRODUCTS, REGISTER, *halves)
        products = builder.mul(*(builder.sext(half, ir.VectorType(I32, 2 * WIDTH)) for half in halves))
        return builder.add(*(shuffle(builder, products, list(range(first, 2 * WIDTH, 2))) for first in (0, 1)))

    return [multiply(*pair) for pair in aligned(builder, a, b)]


@operation(longest)
def add_byte_products(builder: ir.IRBuilder, total: Any, a: Any, b: Any) -> Registers:
    """`total` plus the products of each lane's four bytes, unsigned in `a` and signed in `b`."""
    assert HAS_BYTE_PRODUCTS  # Without this instruction, bytes are no quicker than pairs.
    name = f"llvm.x86.avx512.vpdpbusd.{32 * WIDTH}"
    return [call(builder, name, REGISTER, *operands) for operands in aligned(builder, total, a, b)]


@operation(longest)
def transpose(builder: ir.IRBuilder, square: Registers) -> Registers:
    """Transpose each 4 × 4 part of a square, and then the parts: processors have quick shuffles for both."""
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
                orders = REGISTER(evens), REGISTER([lane + unit for lane in evens])
                square[group] = [builder.shuffle_vector(a, b, order) for order in orders for a, b in pairs]
    return square


@operation(longest)
def to_floats(builder: ir.IRBuilder, vector: Registers, factor: Any) -> Registers:
    """`vector · factor`, where the factor and the result are the bits of float32 numbers."""
    operands = aligned(builder, vector, factor)
    products = (builder.fmul(builder.sitofp(a, FLOATS), builder.bitcast(b, FLOATS)) for a, b in operands)
    return [builder.bitcast(product, REGISTER) for product in products]


@operation(longest)
def add_squared_difference(builder: ir.IRBuilder, total: Any, a: Any, b: Any) -> Registers:
    """`total + (a − b)²`, on the bits of float32 numbers."""

    def add(*registers: ir.Value) -> ir.Value:
        so_far, x, y = (builder.bitcast(register, FLOATS) for register in registers)
        difference = builder.fsub(x, y)
        return builder.bitcast(
            call(builder, f"llvm.fmuladd.v{WIDTH}f32", FLOATS, difference, difference, so_far), REGISTER
        )

    return [add(*operands) for operands in aligned(builder, total, a, b)]


@operation(lambda vector: types.float64)
def float_total(builder: ir.IRBuilder, vector: Registers) -> ir.Value:
    """The sum of the float32 numbers whose bits are given."""
    sums = reduce(builder.fadd, (builder.bitcast(register, FLOATS) for register in vector))
    while (half := sums.type.count // 2) > 0:
        sums = builder.fadd(*(shuffle(builder, sums, list(range(first, first + half))) for first in (0, half)))
    return builder.fpext(builder.extract_element(sums, I32(0)), ir.DoubleType())


@operation(longest)
def whole_root(builder: ir.IRBuilder, vector: Registers) -> Registers:
    """The square roots, rounded down to integers, of the float32 numbers whose bits are given."""
    roots = (call(builder, f"llvm.sqrt.v{WIDTH}f32", FLOATS, builder.bitcast(bits, FLOATS)) for bits in vector)
    return [builder.fptosi(root, REGISTER) for root in roots]


@operation(longest)
def where_equal(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> Registers:
    operands = aligned(builder, a, b, then, otherwise)
    return [builder.select(builder.icmp_unsigned("==", x, y), yes, no) for x, y, yes, no in operands]


@operation(longest)
def where_below(builder: ir.IRBuilder, a: Any, b: Any, then: Any, otherwise: Any) -> Registers:
    operands = aligned(builder, a, b, then, otherwise)
    return [builder.select(builder.icmp_unsigned("<", x, y), yes, no) for x, y, yes, no in operands]


@operation(longest)
def minimum(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
    return [smaller(builder, *pair) for pair in aligned(builder, a, b)]


@operation(longest)
def maximum(builder: ir.IRBuilder, a: Any, b: Any) -> Registers:
    return [larger(builder, *pair) for pair in aligned(builder, a, b)]


@operation(lambda square: types.UniTuple(Vector(WIDTH), 3))
def three_lowest(builder: ir.IRBuilder, square: Registers) -> list[Registers]:
    """`np.sort(square, axis=0)[:3]`."""

    def best(lines: Registers) -> Registers:
        if len(lines) == 1:
            return lines
        a, b = best(lines[: len(lines) // 2]), best(lines[len(lines) // 2 :])
        winner, loser = smaller(builder, a[0], b[0]), larger(builder, a[0], b[0])
        if len(a) == 1:
            return [winner, loser]
        rival = smaller(builder, a[1], b[1])
        third = reduce(partial(smaller, builder), a[2:] + b[2:], larger(builder, loser, rival))
        return [winner, smaller(builder, loser, rival), third]

    return [[line] for line in best(square)]


@operation(lambda vector: Vector(LANES))
def lane_minima(builder: ir.IRBuilder, vector: Registers) -> Registers:
    """`vector.reshape(-1, LANES).min(axis=0)`."""
    length = LANES // WIDTH
    return [reduce(lambda a, b: smaller(builder, a, b), vector[first::length]) for first in range(length)]


@operation(lambda vector: types.int64)
def lowest(builder: ir.IRBuilder, vector: Registers) -> ir.Value:
    register = reduce(lambda a, b: smaller(builder, a, b), vector)
    return builder.zext(call(builder, f"llvm.vector.reduce.umin.v{WIDTH}i32", I32, register), I64)


def _comparison(symbol: str) -> Any:
    """Gives a number whose bit i says how lane i compares with `number`. Up to 64 lanes."""

    def compare(builder: ir.IRBuilder, vector: Registers, number: Any) -> ir.Value:
        flags = [builder.icmp_unsigned(symbol, *pair) for pair in aligned(builder, vector, number)]
        while len(flags) > 1:
            both = ir.VectorType(I32, 2 * flags[0].type.count)(list(range(2 * flags[0].type.count)))
            flags = [builder.shuffle_vector(a, b, both) for a, b in zip(flags[::2], flags[1::2], strict=True)]
        return builder.zext(builder.bitcast(flags[0], ir.IntType(len(vector) * WIDTH)), I64)

    return operation(lambda vector, number: types.int64)(compare)


at_most, equal_to = _comparison("<="), _comparison("==")


@operation(lambda bits: types.int64)
def count_bits(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    return builder.ctpop(bits)


@operation(lambda bits: types.int64)
def first_bit(builder: ir.IRBuilder, bits: Any) -> ir.Value:
    """The position of the lowest bit that is set, or 64."""
    return builder.cttz(bits, cgutils.false_bit)


@operation(lambda number: types.int64)
def bit_length(builder: ir.IRBuilder, number: Any) -> ir.Value:
    return builder.sub(I64(64), builder.ctlz(number, cgutils.false_bit))


@operation(lambda array, at: types.void)
def prefetch(builder: ir.IRBuilder, array: Any, at: Any) -> None:
    """Start to bring `array[at]` into the cache."""
    address = builder.bitcast(builder.gep(array, [at]), ir.IntType(8).as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))


@operation(lambda: types.void)
def align_stack(builder: ir.IRBuilder) -> None:
    """Align the calling function's stack to a register's size, or the vectors that it spills straddle cache lines."""
    anchor = cgutils.alloca_once(builder, REGISTER)
    builder.asm(ir.FunctionType(ir.VoidType(), [anchor.type]), "", "r", [anchor], side_effect=True)

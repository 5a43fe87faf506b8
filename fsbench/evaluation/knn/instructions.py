"""The vectors of the pairwise search, and the instructions that only it needs. Each lane is an unsigned 32-bit word."""

from functools import partial, reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from fsbench.compiled.internals import cgutils
from fsbench.compiled.lowering import (
    I32,
    I64,
    Vector,
    address,
    call,
    lane_by_lane,
    primitive,
    same_type,
    shuffle,
    splat,
)
from fsbench.compiled.processor import FEATURES
from fsbench.compiled.vectors import maximum, minimum

WIDTH = 16 if "avx512bw" in FEATURES else 8 if "avx2" in FEATURES else 4  # The lanes of a register.
LANES = 16  # A whole number of registers on every processor.
LINE, TILE, SIXTEEN = Vector(np.uint32, WIDTH), Vector(np.uint32, WIDTH, lines=WIDTH), Vector(np.uint32, LANES)

HAS_BYTE_PRODUCTS = {16: "avx512vnni", 8: "avxvnni"}.get(WIDTH) in FEATURES
_PAIR_PRODUCTS = {16: "llvm.x86.avx512.pmaddw.d.512", 8: "llvm.x86.avx2.pmadd.wd"}.get(WIDTH)

Lines = list[ir.Value]


@primitive(TILE)
def broadcast_lines(builder: ir.IRBuilder, words: Any, at: Any) -> Lines:
    """A tile whose line i is filled with `words[at + i]`."""
    first = builder.gep(words, [at])
    return [splat(builder, builder.load(builder.gep(first, [I32(i)])), WIDTH) for i in range(WIDTH)]


@primitive(types.void)
def store_apart(builder: ir.IRBuilder, words: Any, at: Any, stride: Any, tile: Lines) -> None:
    """Store each line of a tile `stride` places after the one before."""
    for line in tile:
        builder.store(line, address(builder, words, at, WIDTH), align=1)
        at = builder.add(at, stride)


@lane_by_lane
def pair_products(builder: ir.IRBuilder, kind: Vector, a: Any, b: Any) -> ir.Value:
    """With each lane read as two signed 16-bit numbers, a.low·b.low + a.high·b.high."""
    halves = [builder.bitcast(line, ir.VectorType(ir.IntType(16), 2 * WIDTH)) for line in (a, b)]
    if _PAIR_PRODUCTS:
        return call(builder, _PAIR_PRODUCTS, kind.line, *halves)
    products = builder.mul(*(builder.sext(half, ir.VectorType(I32, 2 * WIDTH)) for half in halves))
    return builder.add(*(shuffle(builder, products, range(first, 2 * WIDTH, 2)) for first in (0, 1)))


@lane_by_lane
def add_byte_products(builder: ir.IRBuilder, kind: Vector, total: Any, a: Any, b: Any) -> ir.Value:
    """`total` plus the products of each lane's four bytes, unsigned in `a` and signed in `b`."""
    assert HAS_BYTE_PRODUCTS  # Without this instruction, bytes are no quicker than pairs.
    return call(builder, f"llvm.x86.avx512.vpdpbusd.{32 * WIDTH}", kind.line, total, a, b)


@primitive(TILE)
def transpose(builder: ir.IRBuilder, tile: Lines) -> Lines:
    """Transpose each 4 × 4 part of a tile, and then the parts: processors have quick shuffles for both."""
    tile = list(tile)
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
                pairs = list(zip(tile[group][::2], tile[group][1::2], strict=True))
                orders = LINE.line(evens), LINE.line([lane + unit for lane in evens])
                tile[group] = [builder.shuffle_vector(a, b, order) for order in orders for a, b in pairs]
    return tile


def _as_floats(builder: ir.IRBuilder, line: ir.Value) -> ir.Value:
    return builder.bitcast(line, ir.VectorType(ir.FloatType(), line.type.count))


@lane_by_lane
def to_floats(builder: ir.IRBuilder, kind: Vector, whole: Any, factor: Any) -> ir.Value:
    """`whole · factor`, where the first is signed, and the factor and the result are the bits of float32 numbers."""
    factor = _as_floats(builder, factor)
    return builder.bitcast(builder.fmul(builder.sitofp(whole, factor.type), factor), kind.line)


@lane_by_lane
def add_squared_difference(builder: ir.IRBuilder, kind: Vector, total: Any, a: Any, b: Any) -> ir.Value:
    """`total + (a − b)²`, on the bits of float32 numbers."""
    difference = builder.fsub(_as_floats(builder, a), _as_floats(builder, b))
    return builder.bitcast(same_type(builder, "fmuladd", difference, difference, _as_floats(builder, total)), kind.line)


@lane_by_lane
def whole_root(builder: ir.IRBuilder, kind: Vector, squares: Any) -> ir.Value:
    """The square roots, rounded down to integers, of the float32 numbers whose bits are given."""
    return builder.fptosi(same_type(builder, "sqrt", _as_floats(builder, squares)), kind.line)


@primitive(types.UniTuple(LINE, 3))
def three_lowest(builder: ir.IRBuilder, tile: Lines) -> Lines:
    """`np.sort(tile, axis=0)[:3]`."""
    if len(tile) == 1:
        return tile
    smaller, larger = partial(minimum, builder, LINE), partial(maximum, builder, LINE)
    a, b = (three_lowest(builder, None, half) for half in (tile[: len(tile) // 2], tile[len(tile) // 2 :]))
    winner, loser = smaller(a[0], b[0]), larger(a[0], b[0])
    if len(a) == 1:
        return [winner, loser]
    rival = smaller(a[1], b[1])
    return [winner, smaller(loser, rival), reduce(smaller, a[2:] + b[2:], larger(loser, rival))]


@primitive(SIXTEEN)
def lane_minima(builder: ir.IRBuilder, vector: Any) -> ir.Value:
    """`vector.reshape(-1, LANES).min(axis=0)`."""
    parts = (shuffle(builder, vector, range(first, first + LANES)) for first in range(0, vector.type.count, LANES))
    return reduce(partial(minimum, builder, SIXTEEN), parts)


@primitive(types.int64)
def lowest(builder: ir.IRBuilder, vector: Any) -> ir.Value:
    return builder.zext(call(builder, f"llvm.vector.reduce.umin.v{vector.type.count}i32", I32, vector), I64)


@primitive(types.CPointer(types.float64))
def as_doubles(builder: ir.IRBuilder, words: Any) -> ir.Value:
    return builder.bitcast(words, ir.DoubleType().as_pointer())


@primitive(types.void)
def align_stack(builder: ir.IRBuilder) -> None:
    """Align the calling function's stack to a register's size, or the vectors that it spills straddle cache lines."""
    anchor = cgutils.alloca_once(builder, LINE.line)
    builder.asm(ir.FunctionType(ir.VoidType(), [anchor.type]), "", "r", [anchor], side_effect=True)

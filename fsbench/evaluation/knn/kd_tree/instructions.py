"""Two instructions that keep a query's nearest rows in order without a branch."""

import math
from typing import Any

from llvmlite import ir
from numba import types

from fsbench.compiled.lowering import I32, I64, address, call, primitive, shuffle, splat

RUN = 8  # How many places of a sorted list one vector holds.


@primitive(types.float64)
def reached_by(builder: ir.IRBuilder, vector: Any, bits: Any, count: Any) -> ir.Value:
    """A low number that `count` of the lanes with a set bit do not exceed, or else infinity. No lane may be negative.

    The vector is folded to RUN minima, each of another lane, and those are ranked by counting.
    """
    lanes = vector.type.count
    chosen = builder.bitcast(builder.trunc(bits, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))
    minima = builder.select(chosen, vector, vector.type([math.inf] * lanes))
    while lanes > RUN:
        a, b = (shuffle(builder, minima, range(first, first + lanes // 2)) for first in (0, lanes // 2))
        minima, lanes = builder.select(builder.fcmp_ordered("<", a, b), a, b), lanes // 2
    whole = ir.VectorType(I64, RUN)
    ranks = whole(None)
    for lane in range(RUN):
        reached = builder.fcmp_ordered("<=", shuffle(builder, minima, [lane] * RUN), minima)
        ranks = builder.add(ranks, builder.zext(reached, whole))
    enough = builder.icmp_signed(">=", ranks, splat(builder, count, RUN))
    limits = builder.bitcast(builder.select(enough, minima, minima.type([math.inf] * RUN)), whole)
    return builder.bitcast(call(builder, f"llvm.vector.reduce.umin.v{RUN}i64", I64, limits), ir.DoubleType())


@primitive(types.void)
def insert_in_order(builder: ir.IRBuilder, floats: Any, words: Any, at: Any, new_float: Any, new_word: Any) -> None:
    """Put a pair among the RUN pairs from `at` on, which are sorted by float and then by word. The last drops out."""
    places = [address(builder, memory, at, RUN) for memory in (floats, words)]
    old = [builder.load(place, align=4) for place in places]
    new = [splat(builder, item, RUN) for item in (new_float, builder.trunc(new_word, I32))]
    moved = [shuffle(builder, vector, [RUN, *range(RUN - 1)], item) for vector, item in zip(old, new, strict=True)]

    def precede_new(pairs: list[ir.Value]) -> ir.Value:
        tied = builder.and_(builder.fcmp_ordered("==", pairs[0], new[0]), builder.icmp_unsigned("<", pairs[1], new[1]))
        return builder.or_(builder.fcmp_ordered("<", pairs[0], new[0]), tied)

    stays, is_new = precede_new(old), precede_new(moved)
    for place, kept, item, pushed in zip(places, old, new, moved, strict=True):
        builder.store(builder.select(stays, kept, builder.select(is_new, item, pushed)), place, align=4)

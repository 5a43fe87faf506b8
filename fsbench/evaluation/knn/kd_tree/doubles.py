"""Vectors of float64 numbers for Numba, of any length. LLVM divides them among the processor's registers.

Each lane gets exactly the result of the scalar operation: nothing is fused or reordered. A number in place of the
second vector is repeated. Loads check no bounds.
"""

import math
import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from fsbench.evaluation.knn.lowering import I32, I64, call, lowering, operation, shuffle

RUN = 8  # How many places of a sorted list one vector holds.


class UnfusedDoubles(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"UnfusedDoubles({lanes})")


@register_model(UnfusedDoubles)
class _UnfusedModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: UnfusedDoubles) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), kind.lanes))


def _like(builder: ir.IRBuilder, vector: ir.Value, operand: ir.Value) -> ir.Value:
    if operand.type == vector.type:
        return operand
    first = builder.insert_element(vector.type(ir.Undefined), operand, I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(I32, vector.type.count)(None))


def _first_if_doubles(a: Any, b: Any) -> UnfusedDoubles | None:
    return a if isinstance(a, UnfusedDoubles) else None


def _define_operator(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda context: _first_if_doubles)
    for other in (UnfusedDoubles, types.Float):
        lower_builtin(symbol, UnfusedDoubles, other)(
            lowering(lambda builder, a, b: getattr(builder, instruction)(a, _like(builder, a, b)))
        )


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")


@operation(lambda lanes: UnfusedDoubles(lanes.literal_value))
def zeros(builder: ir.IRBuilder, lanes: Any) -> ir.Value:
    return ir.VectorType(ir.DoubleType(), lanes.constant)(None)


@operation(lambda array, at, lanes: UnfusedDoubles(lanes.literal_value))
def load_doubles(builder: ir.IRBuilder, array: Any, at: Any, lanes: Any) -> ir.Value:
    kind = ir.VectorType(ir.DoubleType(), lanes.constant)
    return builder.load(builder.bitcast(builder.gep(array, [at]), kind.as_pointer()), align=8)


@operation(lambda *kinds: types.void)
def store_doubles(builder: ir.IRBuilder, array: Any, at: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(builder.gep(array, [at]), vector.type.as_pointer()), align=8)


@operation(lambda lows, highs, number: lows)
def clipped(builder: ir.IRBuilder, lows: Any, highs: Any, number: Any) -> ir.Value:
    """`np.clip(number, lows, highs)`."""
    numbers = _like(builder, lows, number)
    raised = builder.select(builder.fcmp_ordered(">", numbers, lows), numbers, lows)
    return builder.select(builder.fcmp_ordered("<", raised, highs), raised, highs)


@operation(_first_if_doubles)
def differs(builder: ir.IRBuilder, vector: Any, number: Any) -> ir.Value:
    """1.0 in each lane that is not `number`, and 0.0 in the others."""
    unequal = builder.fcmp_ordered("!=", vector, _like(builder, vector, number))
    return builder.select(unequal, vector.type([1.0] * vector.type.count), vector.type(None))


def _comparison(symbol: str) -> Any:
    """Gives a number whose bit i says how lane i compares with `number`. Under 64 lanes."""

    def compare(builder: ir.IRBuilder, vector: Any, number: Any) -> ir.Value:
        flags = builder.fcmp_ordered(symbol, vector, _like(builder, vector, number))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.type.count)), I64)

    return operation(lambda vector, number: types.int64)(compare)


lanes_below, lanes_up_to = _comparison("<"), _comparison("<=")


@operation(lambda vector, bits, count: types.float64)
def reached_by(builder: ir.IRBuilder, vector: Any, bits: Any, count: Any) -> ir.Value:
    """A low number that `count` of the lanes with a set bit do not exceed, or else infinity. No lane may be negative.

    The vector is folded to RUN minima, each of another lane, and those are ranked by counting.
    """
    lanes = vector.type.count
    chosen = builder.bitcast(builder.trunc(bits, ir.IntType(lanes)), ir.VectorType(ir.IntType(1), lanes))
    minima = builder.select(chosen, vector, vector.type([math.inf] * lanes))
    while lanes > RUN:
        a, b = (shuffle(builder, minima, list(range(first, first + lanes // 2))) for first in (0, lanes // 2))
        minima, lanes = builder.select(builder.fcmp_ordered("<", a, b), a, b), lanes // 2
    whole = ir.VectorType(I64, RUN)
    ranks = whole(None)
    for lane in range(RUN):
        reached = builder.fcmp_ordered("<=", shuffle(builder, minima, [lane] * RUN), minima)
        ranks = builder.add(ranks, builder.zext(reached, whole))
    enough = builder.icmp_signed(">=", ranks, _like(builder, ranks, count))
    limits = builder.bitcast(builder.select(enough, minima, minima.type([math.inf] * RUN)), whole)
    return builder.bitcast(call(builder, f"llvm.vector.reduce.umin.v{RUN}i64", I64, limits), ir.DoubleType())


@operation(lambda *kinds: types.void)
def insert_in_order(builder: ir.IRBuilder, floats: Any, words: Any, at: Any, new_float: Any, new_word: Any) -> None:
    """Put a pair among the RUN pairs from `at` on, which are sorted by float and then by word. The last drops out."""
    items = new_float, builder.trunc(new_word, I32)
    addresses = [
        builder.bitcast(builder.gep(array, [at]), ir.VectorType(item.type, RUN).as_pointer())
        for array, item in zip((floats, words), items, strict=True)
    ]
    old = [builder.load(address, align=4) for address in addresses]
    new = [_like(builder, vector, item) for vector, item in zip(old, items, strict=True)]
    one_up = ir.VectorType(I32, RUN)([RUN, *range(RUN - 1)])
    moved = [builder.shuffle_vector(vector, item, one_up) for vector, item in zip(old, new, strict=True)]

    def precede_new(pairs: list[ir.Value]) -> ir.Value:
        tied = builder.and_(builder.fcmp_ordered("==", pairs[0], new[0]), builder.icmp_unsigned("<", pairs[1], new[1]))
        return builder.or_(builder.fcmp_ordered("<", pairs[0], new[0]), tied)

    stays, is_new = precede_new(old), precede_new(moved)
    for address, kept, item, pushed in zip(addresses, old, new, moved, strict=True):
        builder.store(builder.select(stays, kept, builder.select(is_new, item, pushed)), address, align=4)

"""Operations on vectors, for kernels. A module declares the types that it needs, such as `Vector(np.float64, 8)`.

Vectors have the arithmetic, bitwise and comparison operators, and `abs`. All operands take the type of the first vector
among them, and a number stands for itself in every lane. Integers wrap around. A comparison gives a *mask*, which is a
vector of booleans. *Memory* is an array or a pointer, and nothing here checks its bounds.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types

from fsbench.compiled import elementary
from fsbench.compiled.lowering import (
    I32,
    I64,
    Emit,
    Vector,
    address,
    by_lanes,
    call,
    common_type,
    convert,
    define,
    dtype_of,
    lane_by_lane,
    lines_as,
    mask_for,
    operation,
    primitive,
    same_type,
    shuffle,
    splat,
    suffix,
)

_OPERANDS = (Vector, Vector), (Vector, types.Number), (types.Number, Vector)
# LLVM's instructions for floats, signed and unsigned integers.
_ARITHMETIC = {
    "add": ("fadd", "add", "add"),
    "sub": ("fsub", "sub", "sub"),
    "mul": ("fmul", "mul", "mul"),
    "truediv": ("fdiv", "", ""),
    "and": ("", "and_", "and_"),
    "or": ("", "or_", "or_"),
    "xor": ("", "xor", "xor"),
    "lshift": ("", "shl", "shl"),
    "rshift": ("", "ashr", "lshr"),
}


def _arithmetic(instructions: tuple[str, str, str]) -> Emit:
    def emit(builder: ir.IRBuilder, kind: Vector, a: Any, b: Any) -> ir.Value:
        instruction = getattr(builder, instructions["fi".find(kind.item.kind)])
        return instruction(a, b, flags=["contract"]) if kind.fused else instruction(a, b)

    return emit


def _compare(builder: ir.IRBuilder, kind: Vector, a: Any, symbol: str, b: Any) -> ir.Value:
    if kind.item.kind == "f":
        return (builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered)(symbol, a, b)
    return (builder.icmp_signed if kind.item.kind == "i" else builder.icmp_unsigned)(symbol, a, b)


def _comparison(symbol: str) -> Emit:
    return lambda builder, kind, a, b: _compare(builder, kind, a, symbol, b)


def _negative(builder: ir.IRBuilder, kind: Vector, x: Any) -> ir.Value:
    return builder.fneg(x) if kind.item.kind == "f" else builder.neg(x)


def _absolute(builder: ir.IRBuilder, kind: Vector, x: Any) -> ir.Value:
    return same_type(builder, "fabs", x) if kind.item.kind == "f" else maximum(builder, kind, x, builder.neg(x))


for _name, _instructions in _ARITHMETIC.items():
    for _form in f"__{_name}__", f"__i{_name}__":
        define(getattr(operator, _form), common_type, by_lanes(_arithmetic(_instructions)), _OPERANDS)
for _name, _symbol in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "gt": ">", "ge": ">="}.items():
    define(getattr(operator, _name), mask_for, by_lanes(_comparison(_symbol)), _OPERANDS)
define(operator.neg, common_type, by_lanes(_negative), [(Vector,)])
define(abs, common_type, by_lanes(_absolute), [(Vector,)])

exp = lane_by_lane(lambda builder, kind, x: elementary.emit_exp(builder, x))
log = lane_by_lane(lambda builder, kind, x: elementary.emit_log(builder, x))
sqrt = lane_by_lane(lambda builder, kind, x: same_type(builder, "sqrt", x))
rint = lane_by_lane(lambda builder, kind, x: same_type(builder, "rint", x))


@lane_by_lane
def minimum(builder: ir.IRBuilder, kind: Vector, a: Any, b: Any) -> ir.Value:
    """`a if a < b else b`."""
    return builder.select(_compare(builder, kind, a, "<", b), a, b)


@lane_by_lane
def maximum(builder: ir.IRBuilder, kind: Vector, a: Any, b: Any) -> ir.Value:
    """`a if a > b else b`."""
    return builder.select(_compare(builder, kind, a, ">", b), a, b)


def _choice_between(mask: Vector, then: Any, otherwise: Any) -> Any:
    return common_type(then, otherwise, Vector(dtype_of(then), mask.lanes, lines=mask.lines))


@operation(_choice_between)
def where(builder: ir.IRBuilder, signature: Any, mask: Any, then: Any, otherwise: Any) -> Any:
    kind = signature.return_type
    kinds = mask_for(kind), kind, kind
    operands = map(lines_as, [builder] * 3, (mask, then, otherwise), signature.args, kinds)
    return [builder.select(*line) for line in zip(*operands, strict=True)]


def _as_last_says(*kinds: Any) -> Any:
    return kinds[-1].instance_type


@operation(_as_last_says)
def full(builder: ir.IRBuilder, signature: Any, value: Any, kind: Any) -> Any:
    """A number in every lane, or a vector converted to another dtype."""
    return lines_as(builder, value, signature.args[0], signature.return_type)


@operation(_as_last_says)
def reinterpret(builder: ir.IRBuilder, signature: Any, vector: Any, kind: Any) -> ir.Value:
    """The same bits as a vector of another type."""
    return builder.bitcast(vector, signature.return_type.line)


@operation(_as_last_says)
def load(builder: ir.IRBuilder, signature: Any, memory: Any, at: Any, kind: Any) -> ir.Value:
    """The numbers from `memory[at]` on, converted to the vector's dtype."""
    vector = builder.load(address(builder, memory, at, signature.return_type.lanes), align=1)
    return convert(builder, vector, dtype_of(signature.args[0]), signature.return_type.item)


@operation(types.void)
def store(builder: ir.IRBuilder, signature: Any, memory: Any, at: Any, vector: Any) -> None:
    vector = convert(builder, vector, dtype_of(signature.args[2]), dtype_of(signature.args[0]))
    builder.store(vector, address(builder, memory, at, vector.type.count), align=1)


@primitive(types.void)
def store_until(builder: ir.IRBuilder, memory: Any, at: Any, vector: Any, end: Any) -> None:
    """Write nothing from `memory[end]` on. The vector must have the memory's dtype."""
    lanes = vector.type.count
    room = splat(builder, builder.sub(end, at), lanes)
    wanted = builder.icmp_signed("<", ir.VectorType(I64, lanes)(list(range(lanes))), room)
    values = vector, address(builder, memory, at, lanes), I32(1), wanted
    call(builder, f"llvm.masked.store.{suffix(vector.type)}.p0", ir.VoidType(), *values)


@primitive(types.void)
def prefetch(builder: ir.IRBuilder, memory: Any, at: Any) -> None:
    """Start to bring `memory[at]` into the processor's nearest cache. It need not exist."""
    place = builder.bitcast(builder.gep(memory, [at]), ir.IntType(8).as_pointer())
    call(builder, "llvm.prefetch.p0", ir.VoidType(), place, I32(0), I32(3), I32(1))


def _number_of(vector: Vector, *others: Any) -> Any:
    return getattr(types, vector.item.name)


@operation(_number_of)
def total(builder: ir.IRBuilder, signature: Any, vector: Any) -> ir.Value:
    """The sum of the lanes, in a fixed order: the upper half is added to the lower until one lane is left."""
    add = builder.fadd if signature.args[0].item.kind == "f" else builder.add
    while half := vector.type.count // 2:
        vector = add(shuffle(builder, vector, range(half)), shuffle(builder, vector, range(half, 2 * half)))
    return builder.extract_element(vector, I32(0))


@primitive(_number_of)
def lane(builder: ir.IRBuilder, vector: Any, index: Any) -> ir.Value:
    return builder.extract_element(vector, index)


@primitive(types.int64)
def bits(builder: ir.IRBuilder, mask: Any) -> ir.Value:
    """A number whose bit i is lane i of the mask, which has at most 64."""
    return builder.zext(builder.bitcast(mask, ir.IntType(mask.type.count)), I64)


@primitive(types.int64)
def count_bits(builder: ir.IRBuilder, number: Any) -> ir.Value:
    return builder.ctpop(number)


@primitive(types.int64)
def first_bit(builder: ir.IRBuilder, number: Any) -> ir.Value:
    """The position of the lowest bit that is set, or 64."""
    return builder.cttz(number, ir.IntType(1)(0))


@primitive(types.int64)
def bit_length(builder: ir.IRBuilder, number: Any) -> ir.Value:
    return builder.sub(I64(64), builder.ctlz(number, ir.IntType(1)(0)))

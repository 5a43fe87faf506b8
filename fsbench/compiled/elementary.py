"""`exp`, `log` and `log1p` for compiled kernels, accurate to a few units in the last place.

They have no branch and call no library, so LLVM can vectorise a loop around them. Subnormal numbers count as zero.
"""

import math
from collections.abc import Sequence

from llvmlite import ir
from numba import types

from fsbench.compiled.lowering import primitive, same_type

_FRACTION_BITS = 52
_ROUNDER = 1.5 * 2.0**_FRACTION_BITS  # Adding it rounds a number, and leaves the integer in the sum's lowest bits.
_ROUNDER_BITS = 0x4338000000000000
_SQRT_HALF_BITS = 0x3FE6A09E667F3BCD
# log 2 in two parts. The first is short enough that its product with an exponent is exact.
_LOG_2 = float.fromhex("0x1.62e42feep-1"), float.fromhex("0x1.a39ef35793c76p-33")
_LOWEST, _HIGHEST, _SMALLEST = -707.0, 709.782712893384, 2.0**-1022


def constant(kind: ir.Type, number: float) -> ir.Constant:
    """The number, in every lane if `kind` is a vector."""
    return kind([number] * kind.count if isinstance(kind, ir.VectorType) else number)


def _integers(kind: ir.Type) -> ir.Type:
    return ir.VectorType(ir.IntType(64), kind.count) if isinstance(kind, ir.VectorType) else ir.IntType(64)


def _polynomial(builder: ir.IRBuilder, x: ir.Value, coefficients: Sequence[float]) -> ir.Value:
    """Horner's rule, on the even and the odd powers apart so that the two chains overlap."""
    square, halves = builder.fmul(x, x), []
    for *lower, highest in coefficients[::2], coefficients[1::2]:
        total = constant(x.type, highest)
        for coefficient in reversed(lower):
            total = same_type(builder, "fmuladd", total, square, constant(x.type, coefficient))
        halves.append(total)
    return same_type(builder, "fmuladd", halves[1], x, halves[0])


def _where(builder: ir.IRBuilder, x: ir.Value, test: str, bound: float, then: float, otherwise: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(test, x, constant(x.type, bound)), constant(x.type, then), otherwise)


def emit_exp(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """exp x = 2^k exp r, where |r| is at most log(2) / 2 and a Taylor series gives exp r."""
    kind, integers = x.type, _integers(x.type)
    rounded = same_type(builder, "fmuladd", x, constant(kind, 1 / math.log(2)), constant(kind, _ROUNDER))
    k, r = builder.fsub(rounded, constant(kind, _ROUNDER)), x
    for part in _LOG_2:
        r = same_type(builder, "fmuladd", k, constant(kind, -part), r)
    # 2^k itself overflows at the top of the range, so it is halved and the series is doubled.
    series = _polynomial(builder, r, [2 / math.factorial(power) for power in range(13)])
    exponent = builder.add(builder.bitcast(rounded, integers), constant(integers, 1022))
    result = builder.fmul(series, builder.bitcast(builder.shl(exponent, constant(integers, _FRACTION_BITS)), kind))
    return _where(builder, x, "<", _LOWEST, 0.0, _where(builder, x, ">", _HIGHEST, math.inf, result))


def emit_log(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """log x = k log 2 + 2 artanh((m - 1) / (m + 1)), where x = 2^k m and m lies between √½ and √2."""
    kind, integers = x.type, _integers(x.type)
    bits, shift, one = builder.bitcast(x, integers), constant(integers, _FRACTION_BITS), constant(kind, 1.0)
    exponent = builder.ashr(builder.sub(bits, constant(integers, _SQRT_HALF_BITS)), shift)
    m = builder.bitcast(builder.sub(bits, builder.shl(exponent, shift)), kind)
    k = builder.bitcast(builder.add(exponent, constant(integers, _ROUNDER_BITS)), kind)
    k = builder.fsub(k, constant(kind, _ROUNDER))
    s = builder.fdiv(builder.fsub(m, one), builder.fadd(m, one))
    result = builder.fmul(s, _polynomial(builder, builder.fmul(s, s), [2 / odd for odd in range(1, 21, 2)]))
    for part in reversed(_LOG_2):
        result = same_type(builder, "fmuladd", k, constant(kind, part), result)
    result = builder.select(builder.fcmp_ordered("<", x, constant(kind, math.inf)), result, x)
    return _where(builder, x, "<", 0.0, math.nan, _where(builder, x, "<", _SMALLEST, -math.inf, result))


def emit_log1p(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """The log of the rounded sum, plus what the rounding lost."""
    one = constant(x.type, 1.0)
    total = builder.fadd(one, x)
    lost = builder.fdiv(builder.fsub(x, builder.fsub(total, one)), total)
    lost = builder.select(builder.fcmp_ordered("ord", lost, lost), lost, constant(x.type, 0.0))
    return builder.fadd(emit_log(builder, total), lost)


exp, log, log1p = map(primitive(types.float64), (emit_exp, emit_log, emit_log1p))

"""Vectors and structs, until the shared ones are in place."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype

from fsbench.evaluation.linear.kernels import structs
from fsbench.evaluation.linear.kernels.simd import _pick, _splat, primitive

I8, I32, I64, F32, F64 = ir.IntType(8), ir.IntType(32), ir.IntType(64), ir.FloatType(), ir.DoubleType()
V = ir.VectorType


class Struct(structs.Struct):
    def fill(self, **values: Any) -> structs.Filled:
        words = np.empty(len(self._fields), dtype=np.int64)
        memory = [words]
        for place, (name, kind) in enumerate(self._fields.items()):
            value = values[name]
            if kind is structs.INT or kind is structs.FLOAT:
                (words if kind is structs.INT else words.view(float))[place] = value
                continue
            if not isinstance(value, np.ndarray):
                value = np.empty(value * kind.dtype.bitwidth // 8 + 64, np.uint8)
                words[place] = (value.ctypes.data + 63) // 64 * 64
            else:
                assert value.dtype == as_dtype(kind.dtype) and value.flags.c_contiguous, name
                words[place] = value.ctypes.data
            memory.append(value)
        return structs.Filled(words.ctypes.data, memory)


def fn(b, name, ret, *v):
    return b.call(cgutils.get_or_insert_function(b.module, ir.FunctionType(ret, [x.type for x in v]), name), v)


def at(b, p, kind, i=None):
    return b.bitcast(p if i is None else b.gep(p, [i]), kind.as_pointer())


def byte(b, x):
    return _splat(b, b.trunc(x, I8), 64)


@primitive(types.int64)
def move_rows(b, leaves, bins, leaf, last, new):
    place = at(b, leaves, V(I8, 64))
    old = b.load(place, align=1)
    above = b.icmp_unsigned(">", b.load(at(b, bins, V(I8, 64)), align=1), byte(b, last))
    moved = b.and_(b.icmp_unsigned("==", old, byte(b, leaf)), above)
    b.store(b.select(moved, byte(b, new), old), place, align=1)
    return b.bitcast(moved, I64)


@primitive(types.int64)
def rows_in(b, leaves, leaf):
    return b.bitcast(b.icmp_unsigned("==", b.load(at(b, leaves, V(I8, 64)), align=1), byte(b, leaf)), I64)


@primitive(types.int64)
def count_ones(b, x):
    return b.ctpop(x)


@primitive(types.int64)
def lowest_one(b, x):
    return b.cttz(x, ir.IntType(1)(0))


@primitive(types.void)
def put_packed(b, out, i, g, h, w):
    rint = lambda x: fn(b, "llvm.rint.v8f64", x.type, x)
    g, h = (b.fptosi(rint(b.fmul(rint(x), w)), V(I32, 8)) for x in (g, h))
    both = b.shuffle_vector(h, g, V(I32, 16)([k // 2 + 8 * (k % 2) for k in range(16)]))
    b.store(both, at(b, out, V(I32, 16), i), align=1)


@primitive(types.void)
def scan_block(b, hist, n_bins, first, total, l2, least, gains, places):
    f, i8 = V(F32, 8), V(I32, 8)
    l2, least = _splat(b, b.fptrunc(l2, F32), 8), _splat(b, b.trunc(least, I32), 8)
    tg, th = _splat(b, b.trunc(b.ashr(total, I64(32)), I32), 8), _splat(b, b.trunc(total, I32), 8)
    run = cgutils.alloca_once_value(b, V(I64, 8)([0] * 8))
    best = cgutils.alloca_once_value(b, b.load(at(b, gains, f), align=1))
    where = cgutils.alloca_once_value(b, b.load(at(b, places, i8), align=1))
    with cgutils.for_range(b, b.add(first, b.sub(n_bins, I64(1))), start=first) as loop:
        left = b.add(b.load(run), b.load(at(b, hist, V(I64, 8), b.mul(loop.index, I64(8)))))
        b.store(left, run)
        gl, hl = b.trunc(b.lshr(left, V(I64, 8)([32] * 8)), i8), b.trunc(left, i8)
        gr, hr = b.sub(tg, gl), b.sub(th, hl)
        ok = b.and_(b.icmp_signed(">=", hl, least), b.icmp_signed(">=", hr, least))
        gl, gr, hl, hr = (b.sitofp(x, f) for x in (gl, gr, hl, hr))
        hl, hr = b.fadd(hl, l2), b.fadd(hr, l2)
        gain = b.fdiv(b.fadd(b.fmul(b.fmul(gl, gl), hr), b.fmul(b.fmul(gr, gr), hl)), b.fmul(hl, hr))
        gain = b.select(ok, gain, f([0.0] * 8))
        better = b.fcmp_ordered(">", gain, b.load(best))
        b.store(b.select(better, gain, b.load(best)), best)
        b.store(b.select(better, _splat(b, b.trunc(loop.index, I32), 8), b.load(where)), where)
    b.store(b.load(best), at(b, gains, f), align=1)
    b.store(b.load(where), at(b, places, i8), align=1)


@primitive(types.void)
def spread(b, cells, bins, lane):
    place = at(b, cells, V(I64, 8))
    wide = b.zext(b.load(at(b, bins, V(I8, 8)), align=1), V(I64, 8))
    b.store(b.or_(b.shl(b.load(place), V(I64, 8)([8] * 8)), wide), place)


@primitive(types.void)
def clear8(b, p):
    b.store(V(I64, 8)([0] * 8), at(b, p, V(I64, 8)))


@primitive(types.void)
def subtract8(b, p, q):
    p, q = at(b, p, V(I64, 8)), at(b, q, V(I64, 8))
    b.store(b.sub(b.load(p), b.load(q)), p)


@primitive(types.float64)
def power_below(b, x):
    return b.bitcast(b.and_(b.bitcast(x, I64), I64(0x7FF << 52)), F64)

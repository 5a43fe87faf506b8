"""Vectors and structs against NumPy."""

import numba
import numpy as np
import pytest

from fsbench.compiled.lowering import Vector
from fsbench.compiled.structs import FLOAT, INT, Struct, lanes_of, pointer
from fsbench.compiled.vectors import bits, full, lane, load, maximum, minimum, rint, store, store_until, total, where

LANES = 16
FLOATS, WORDS = Vector(np.float64, LANES), Vector(np.int32, LANES)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint32, np.int64])
def test_integers_wrap_shift_and_compare_by_their_sign(dtype):
    kind, limits = Vector(dtype, LANES), np.iinfo(dtype)
    a, b = np.random.default_rng(0).integers(limits.min, limits.max, (2, LANES), dtype)

    @numba.njit
    def run(a, b, out):
        x, y = load(a, 0, kind), load(b, 0, kind)
        store(out, 0, (x * y + 3 - y) ^ (x >> 2 | y << 1) & 77)
        store(out, LANES, where(x < y, maximum(x, 5), minimum(-x, y)))
        return bits((x >= y) & (x != 1)), lane(x, 3)

    out = np.empty(2 * LANES, dtype)
    assert run(a, b, out) == (((a >= b) & (a != 1)) @ 2 ** np.arange(LANES), a[3])
    expected = (a * b + 3 - b) ^ (a >> 2 | b << 1) & 77, np.where(a < b, np.maximum(a, 5), np.minimum(-a, b))
    np.testing.assert_array_equal(out, np.concatenate(expected))


def test_floats_are_converted_and_never_fused():
    @numba.njit
    def run(a, small, out):
        x = load(a, 0, FLOATS)
        store(out, 0, x * x + abs(x) / 3 * load(small, 0, FLOATS))
        store_until(out, LANES, where(x > 0, 1.0, 2.0), LANES + 5)
        return total(full(rint(x), WORDS))

    rng, out = np.random.default_rng(0), np.zeros(2 * LANES)
    a, small = rng.normal(size=LANES) * 9, rng.integers(-99, 99, LANES, np.int8)
    assert run(a, small, out) == np.rint(a).sum()
    np.testing.assert_array_equal(out, np.r_[a * a + abs(a) / 3 * small, np.where(a > 0, 1, 2)[:5], np.zeros(11)])


def test_a_struct_holds_numbers_arrays_and_room():
    struct = Struct("tested", n=INT, x=FLOAT, given=pointer(np.uint8), room=pointer(np.int32), lines=pointer(FLOATS))
    given, at = np.arange(4, dtype=np.uint8), struct.at

    @numba.njit
    def run(address):
        fields = at(address)
        fields.n += 1
        (fields.given + 1)[2] = fields.room[4] + fields.n
        return total(fields.lines[1]) * fields.x + lanes_of(fields.lines)[3]

    filled = struct.fill(n=6, x=0.5, given=given, room=5, lines=np.arange(2.0 * LANES))
    assert run(filled.address) == sum(range(LANES, 2 * LANES)) / 2 + 3 and given.tolist() == [0, 1, 2, 7]

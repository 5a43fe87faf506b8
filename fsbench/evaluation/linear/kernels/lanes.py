"""The two lengths of vector that the linear models' kernels use."""

from typing import Any

import numpy as np
from llvmlite import ir

from fsbench.compiled.lowering import Vector, primitive, same_type, shuffle
from fsbench.compiled.structs import pointer

LANES = 8  # A short vector holds one number for each of eight splits, or eight neighbours in memory.
CHUNK = 32  # A long vector holds this many rows: enough independent sums to keep the processor busy.
SHORT, LONG = Vector(np.float64, LANES, fused=True), Vector(np.float64, CHUNK, fused=True)
VECTORS = pointer(SHORT)


@primitive(SHORT)
def add_products(builder: ir.IRBuilder, sums: Any, a: Any, b: Any) -> ir.Value:
    """A short vector, plus the products of two long ones spread over its lanes."""
    for start in range(0, CHUNK, LANES):
        parts = (shuffle(builder, vector, range(start, start + LANES)) for vector in (a, b))
        sums = same_type(builder, "fmuladd", *parts, sums)
    return sums

"""Indexing of C-contiguous arrays in kernels, in far fewer LLVM instructions than Numba's own.

No index or start of a slice may be negative or past the end. An array is a structure with Numba's fields.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types

_ITEMS, _ITEM_SIZE, _DATA, _SHAPE, _STRIDES = range(2, 7)


def serves(array: Any, index: Any) -> bool:
    """Whether the index, by its type, is whole numbers, of which the last may be a slice without a step."""
    *first, last = getattr(index, "types", None) or [index]
    numbers = first if isinstance(last, types.SliceType) and not last.has_step else [*first, last]
    return isinstance(array, types.Array) and array.layout == "C" and all(isinstance(n, types.Integer) for n in numbers)


def item(builder: ir.IRBuilder, array: ir.Value, indices: list[ir.Value]) -> ir.Value:
    """A pointer to the first item whose index begins with `indices`."""
    offset = indices[0]
    for axis in range(1, array.type.elements[_SHAPE].count):
        offset = builder.mul(offset, builder.extract_value(array, [_SHAPE, axis]))
        offset = builder.add(offset, indices[axis]) if axis < len(indices) else offset
    return builder.gep(builder.extract_value(array, _DATA), [offset])


def part(builder: ir.IRBuilder, array: ir.Value, indices: list[ir.Value], kind: ir.Type) -> ir.Value:
    """`array[indices]`, as a structure of that `kind`."""
    dropped = array.type.elements[_SHAPE].count - kind.elements[_SHAPE].count
    axes = range(kind.elements[_SHAPE].count)
    shape = [builder.extract_value(array, [_SHAPE, dropped + axis]) for axis in axes]
    if len(indices) > dropped:
        start, stop = (builder.extract_value(indices[-1], field) for field in (0, 1))
        shape[0] = builder.sub(builder.select(builder.icmp_signed("<", stop, shape[0]), stop, shape[0]), start)
        indices = [*indices[:-1], start]
    result = array
    if dropped:
        result = builder.insert_value(kind(None), builder.extract_value(array, _ITEM_SIZE), _ITEM_SIZE)
        for axis in axes:
            stride = builder.extract_value(array, [_STRIDES, dropped + axis])
            result = builder.insert_value(result, stride, [_STRIDES, axis])
    for axis in axes:
        result = builder.insert_value(result, shape[axis], [_SHAPE, axis])
    result = builder.insert_value(result, reduce(builder.mul, shape), _ITEMS)
    return builder.insert_value(result, item(builder, array, indices), _DATA)

"""Structs of numbers and pointers, filled in Python and read by kernels.

A kernel takes a struct's address. Thirty arrays as arguments would cost more than a small fit, and compile slowly.
In a kernel, a pointer can be indexed, and moved by adding a number of items.
"""

import math
import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.extending import lower_getattr_generic, lower_setattr_generic, models, register_model

from fsbench.basics.arrays import Array
from fsbench.compiled.internals import type_attributes
from fsbench.compiled.lowering import I64, Vector, define, dtype_of, primitive

_CACHE_LINE = 64


def pointer(item: Any) -> Any:
    """The type of a field that points to numbers of a NumPy dtype, or to vectors."""
    return types.CPointer(item if isinstance(item, Vector) else from_dtype(np.dtype(item)))


INT, FLOAT = types.int64, types.float64
INTS, FLOATS = pointer(np.int64), pointer(np.float64)


def aligned_zeros(shape: tuple[int, ...], dtype: Any = np.float64) -> Array:
    """`np.zeros`, but starting at a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return _aligned(np.zeros(size + _CACHE_LINE, np.uint8))[:size].view(dtype).reshape(shape)


def _aligned(memory: Array) -> Array:
    return memory[-memory.ctypes.data % _CACHE_LINE :]


class Filled(NamedTuple):
    """A struct's address, and the memory that it points to."""

    address: int
    memory: list[Array]


class _Address(types.Type):
    """Numba's type for a struct's address. Its own records cannot hold pointers."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(name)


register_model(_Address)(models.OpaqueModel)
type_attributes(_Address, lambda struct, name: struct.fields.get(name))


def _field(context: Any, builder: ir.IRBuilder, struct: _Address, address: ir.Value, name: str) -> ir.Value:
    place = builder.gep(address, [I64(8 * list(struct.fields).index(name))])
    return builder.bitcast(place, context.get_value_type(struct.fields[name]).as_pointer())


@lower_getattr_generic(_Address)
def _get(context: Any, builder: ir.IRBuilder, struct: _Address, address: ir.Value, name: str) -> ir.Value:
    return builder.load(_field(context, builder, struct, address, name))


@lower_setattr_generic(_Address)
def _set(context: Any, builder: ir.IRBuilder, signature: Any, values: Any, name: str) -> None:
    struct, kind = signature.args
    value = context.cast(builder, values[1], kind, struct.fields[name])
    builder.store(value, _field(context, builder, struct, values[0], name))


class Struct:
    """Named fields of eight bytes each. In a kernel, `at(address)` has them as attributes."""

    def __init__(self, name: str, /, **fields: Any) -> None:
        self._fields = fields
        self._items = {name: _item(kind.dtype) for name, kind in fields.items() if isinstance(kind, types.CPointer)}
        to_bytes = ir.IntType(8).as_pointer()
        self.at = primitive(_Address(name, fields))(lambda builder, address: builder.inttoptr(address, to_bytes))

    def fill(self, **values: Any) -> Filled:
        """A pointer is given an array, or else a number of items to set aside, of which only integers start as 0."""
        words = np.empty(len(self._fields), dtype=np.int64)
        memory, copies, starts, end = [words], [], {}, 0
        for place, (name, kind) in enumerate(self._fields.items()):
            value = values[name]
            if name not in self._items:
                (words if kind is INT else words.view(float))[place] = value
                continue
            (dtype, lanes), given = self._items[name], isinstance(value, np.ndarray)
            if lanes == 1 if given else dtype.kind != "f":
                memory.append(np.ascontiguousarray(value, dtype) if given else aligned_zeros((value * lanes,), dtype))
                words[place] = memory[-1].ctypes.data
                continue
            if given:  # Vectors must be aligned, so they are copied to the block that is.
                copies.append((end, np.ascontiguousarray(value, dtype).ravel().view(np.uint8)))
            starts[place] = end
            end += (value.size if given else value * lanes) * dtype.itemsize
            end += -end % _CACHE_LINE
        block = _aligned(np.empty(end + _CACHE_LINE, np.uint8))
        for start, value in copies:
            block[start : start + value.size] = value
        words[list(starts)] = block.ctypes.data + np.array(list(starts.values()), dtype=np.int64)
        return Filled(words.ctypes.data, [*memory, block])


def _item(kind: Any) -> tuple[np.dtype, int]:
    return dtype_of(kind), kind.lanes if isinstance(kind, Vector) else 1


@primitive(lambda array: types.CPointer(array.dtype))
def start_of(builder: ir.IRBuilder, array: Any) -> ir.Value:
    """A pointer to the first item of an array."""
    return array


@primitive(lambda vectors: pointer(vectors.dtype.item))
def lanes_of(builder: ir.IRBuilder, vectors: Any) -> ir.Value:
    """A pointer to vectors as one to their numbers."""
    return builder.bitcast(vectors, vectors.type.pointee.element.as_pointer())


define(
    operator.add,
    lambda start, count: start if isinstance(start, types.CPointer) and isinstance(count, types.Integer) else None,
    lambda builder, signature, start, count: builder.gep(start, [count]),
    [(types.CPointer, types.Integer)],
)

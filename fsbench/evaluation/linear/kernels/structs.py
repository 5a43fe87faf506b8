"""Structs of numbers and pointers, filled in Python and read by kernels.

A kernel takes a struct's address. Thirty arrays as arguments would cost more than a small fit, and compile slowly.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import voidptr_t
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from fsbench.evaluation.linear.kernels.simd import LANES, SHORT, primitive

INT, FLOAT = types.int64, types.float64
INTS, FLOATS, VECTORS = types.CPointer(INT), types.CPointer(FLOAT), types.CPointer(SHORT)


class Filled:
    """A struct's address, and the memory that it points to."""

    def __init__(self, address: int, memory: list[Any]) -> None:
        self.address, self._memory = address, memory


class _Address(types.Type):
    """Numba's type for a struct's address. Its own records cannot hold pointers."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields = fields
        super().__init__(name)


register_model(_Address)(models.OpaqueModel)


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = _Address

    def generic_resolve(self, struct: _Address, name: str) -> Any:  # type: ignore[override]
        return struct.fields.get(name)


def _field(context: Any, builder: ir.IRBuilder, struct: _Address, address: ir.Value, name: str) -> ir.Value:
    place = builder.gep(address, [ir.IntType(64)(8 * list(struct.fields).index(name))])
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
        self.at = primitive(_Address(name, fields))(lambda builder, address: builder.inttoptr(address, voidptr_t))

    def fill(self, **values: Any) -> Filled:
        """A pointer is given an array, or else a number of items to set aside, of which only integers start as 0."""
        words = np.empty(len(self._fields), dtype=np.int64)
        memory, copies, starts, end = [words], [], {}, 0
        for place, (name, kind) in enumerate(self._fields.items()):
            value = values[name]
            if kind is INT or kind is FLOAT:
                (words if kind is INT else words.view(float))[place] = value
            elif kind is INTS or (kind is FLOATS and isinstance(value, np.ndarray)):
                array = value if isinstance(value, np.ndarray) else np.zeros(value, dtype=np.int64)
                memory.append(np.ascontiguousarray(array, dtype=np.int64 if kind is INTS else float))
                words[place] = memory[-1].ctypes.data
            else:  # Vectors must be aligned, so they share one block that is.
                if isinstance(value, np.ndarray):
                    copies.append((end, value))
                starts[place] = end
                end += value.size if isinstance(value, np.ndarray) else value * LANES if kind is VECTORS else value
                end += -end % LANES
        block = np.empty(end + LANES)
        block = block[-block.ctypes.data // 8 % LANES :]
        for start, value in copies:
            block[start : start + value.size] = value.ravel()
        words[list(starts)] = block.ctypes.data + 8 * np.array(list(starts.values()), dtype=np.int64)
        return Filled(words.ctypes.data, [*memory, block])


def _start_of(context: Any, array: Any) -> Any:
    """A pointer to the first item of an array."""

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), lower


start_of: Any = intrinsic(_start_of)


@primitive(types.boolean)
def any_of_eight(builder: ir.IRBuilder, flags: Any) -> ir.Value:
    word = builder.load(builder.bitcast(flags, ir.IntType(64).as_pointer()), align=1)
    return builder.icmp_unsigned("!=", word, word.type(0))


@type_callable(operator.add)
def _type_of_offset(context: Any) -> Any:
    return lambda pointer, count: (
        pointer if isinstance(pointer, types.CPointer) and types.unliteral(count) == INT else None
    )


@lower_builtin(operator.add, types.CPointer, types.Integer)
def _offset(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
    return builder.gep(values[0], [values[1]])


@primitive(FLOATS)
def as_floats(builder: ir.IRBuilder, vectors: Any) -> ir.Value:
    return builder.bitcast(vectors, ir.DoubleType().as_pointer())

"""Classes and estimators that are given as objects, as from a notebook: what identifies them, and how they travel.

There may be no source file, and a file may have changed since it was imported, so they are known by what is loaded.
"""

import copyreg
import dis
import hashlib
import importlib
import importlib.util
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, get_type_hints

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.optimizers.plugins.ownership import is_own_module, is_own_path


@dataclass(frozen=True)
class PluginClass:
    """A class with the digest of its code. `pickled` holds all of the user's code that it needs."""

    digest: str
    paths: frozenset[str] = field(compare=False)
    pickled: bytes = field(compare=False, repr=False)
    kind: type = field(compare=False)

    @classmethod
    def of(cls, kind: type) -> "PluginClass":
        from fsbench.optimizers.plugins.pickling import dumps

        for base in kind.__mro__:  # A worker cannot look up annotations that are text: it has no notebook.
            if is_own_module(base.__module__) and any(isinstance(hint, str) for hint in base.__annotations__.values()):
                hints = get_type_hints(base)
                base.__annotations__ = {name: hints[name] for name in base.__annotations__}
        walk = _Walk()
        digest = walk.digest(kind)[:16]
        try:
            return cls(digest, frozenset(walk.paths), dumps(kind, walk.modules), kind)
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(f"{kind.__name__} uses something that cannot be sent to a worker: {error}") from error

    @property
    def label(self) -> str:
        return self.kind.__name__

    def offered(self) -> list[type]:
        return [self.kind]

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self.digest, self.paths, self.pickled)


def digest_of(value: Any) -> str:
    """A hash of `value` and of all the user's code and data that it reaches. Libraries count by name alone.

    It is the same in every process, whatever the comments, docstrings, line numbers and file names.
    """
    return _Walk().digest(value)[:16]


def _restored(digest: str, paths: frozenset[str], pickled: bytes) -> PluginClass:
    return PluginClass(digest, paths, pickled, pickle.loads(pickled))


class _Walk:
    """Hashes a graph of objects, and notes the user's modules and files that it meets."""

    def __init__(self) -> None:
        self.modules: set[str] = set()
        self.paths: set[str] = set()
        self._seen: dict[int, tuple[Any, str]] = {}  # Holding each object keeps its id from being used again.

    def digest(self, value: Any) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return ascii(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"back to {getattr(value, '__name__', '') if callable(value) else ''}"
            parts = [type(value).__name__, *map(self.digest, self._parts(value))]
            self._seen[id(value)] = value, hashlib.sha256("\n".join(parts).encode()).hexdigest()
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        if type(value) in (tuple, list):
            return list(value)
        if type(value) in (dict, MappingProxyType):
            return list(value.items())
        if isinstance(value, set | frozenset):
            return sorted(map(self.digest, value))
        if isinstance(value, np.ndarray):
            content = value.tolist() if value.dtype.hasobject else hashlib.sha256(value.tobytes()).hexdigest()
            return [str(value.dtype), value.shape, content]
        if isinstance(value, ModuleType):
            return _attributes(value) if self._is_own(value.__name__) else [value.__name__]
        if isinstance(value, type):
            if not self._is_own(value.__module__):
                return [_library_name(value), vars(value).get("revision", 1)]
            return [value.__name__, value.__bases__, *_attributes(value)]
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, CodeType):
            steps = [(step.opname, step.argval) for step in dis.get_instructions(value)]
            return [steps, value.co_varnames, value.co_argcount, value.co_kwonlyargcount, value.co_exceptiontable]
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, cached_property):
            return [value.func]
        if callable(value) and "__wrapped__" in getattr(value, "__dict__", ()):  # As after numba.njit.
            return [value.__wrapped__]
        return _state(value)

    def _function_parts(self, function: FunctionType) -> list[Any]:
        code, scope = function.__code__, function.__globals__
        if not is_own_module(function.__module__) and "<locals>" not in function.__qualname__:
            return [_library_name(function)]
        captured = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # Not assigned yet.
                captured.append(cell.cell_contents)
        given = [function.__defaults__, function.__kwdefaults__, captured]
        if not self._is_own(scope.get("__name__")):  # A library's wrapper around the user's function.
            return [code.co_qualname, *given]
        self.paths.add(code.co_filename)
        steps = list(_instructions(code))
        read = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")} & scope.keys())
        used = [(name, scope[name]) for name in read if not name.startswith("__")]
        return [code, *given, used, list(_own_imports(steps, scope.get("__package__")))]

    def _is_own(self, module: str | None) -> bool:
        if own := is_own_module(module):
            self.modules.add(module or "__main__")
        return own


def _library_name(value: Any) -> str:
    """Without the module's private path, which changes between a library's versions."""
    return f"{value.__module__.partition('.')[0]}.{value.__qualname__}"


def _attributes(owner: Any) -> list[tuple[str, Any]]:
    """Its attributes, without Python's own bookkeeping, such as `__doc__`."""
    return [
        (name, value)
        for name, value in sorted(vars(owner).items())
        if name != "_abc_impl" and not name.startswith("__annotate")
        if not name.startswith("__") or isinstance(value, FunctionType | classmethod | staticmethod)
    ]


def _state(value: Any) -> list[Any]:
    """What pickle would save of an ordinary object."""
    try:
        reducer = copyreg.dispatch_table.get(type(value))
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except (TypeError, pickle.PicklingError):  # A lock or an open file.
        return [type(value)]
    if isinstance(reduced, str):
        return [reduced]
    return [type(value), *reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Its own, and those of the functions and comprehensions inside it."""
    yield from (step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _own_imports(steps: list[dis.Instruction], package: str | None) -> Iterator[ModuleType]:
    """The user's modules that a function imports in its body."""
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname != "IMPORT_NAME":
            continue
        with suppress(ImportError, ValueError):  # The function may never reach that line.
            name = importlib.util.resolve_name("." * level.argval + step.argval, package)
            spec = importlib.util.find_spec(name.partition(".")[0])
            paths = spec and ([spec.origin or ""] if spec.has_location else spec.submodule_search_locations)
            if paths and all(map(is_own_path, paths)):
                __import__(name, fromlist=names.argval or ())
                yield sys.modules[name]

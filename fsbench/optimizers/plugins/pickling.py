"""Pickles that carry the user's own code in full, so that a worker need not be able to import it."""

import io
import sys
from functools import lru_cache
from typing import Any

import cloudpickle

from fsbench.optimizers.plugins.ownership import is_own_module

_Cached = type(lru_cache(len))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # A function under functools.cache would be pickled by its name alone.
        if isinstance(value, _Cached) and is_own_module(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def dumps(value: Any, modules: set[str]) -> bytes:
    """`modules` are the user's modules that `value` uses."""
    names = (modules & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
    for name in names:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    try:
        _Pickler(file := io.BytesIO()).dump(value)
        return file.getvalue()
    finally:
        for name in names:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)

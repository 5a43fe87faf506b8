"""The keyword arguments of `select` and `compare`, turned into the values of each key."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from fsbench.basics.errors import InputError
from fsbench.planning import keys
from fsbench.planning.command import split_sweep
from fsbench.planning.overrides import config_location
from fsbench.planning.own_tables import NamedTable
from fsbench.planning.sweeps import Sweep, listed_values, without_float_noise


def split_keywords(keywords: Mapping[str, Any], defaults: Mapping[str, Any]) -> tuple[keys.Command, Sweep]:
    """The keys that hold for the whole call, and the rest. `defaults` replace the command's own."""
    if "random_state" in keywords:
        raise InputError("unknown key 'random_state'; did you mean 'seed'?")
    given = {key: _plain(key, value) for key, value in _dotted(keywords)}
    config_dir = given.pop("config_dir", None)
    folders, name = config_location(
        listed_values("config_dir", config_dir) if config_dir else [], given.pop("config_name", None)
    )
    sweep = {key: listed_values(key, value) for key, value in given.items()}
    if "data" in sweep:
        sweep["data"] = _tables(sweep["data"])
    for data in sweep.get("test_data", []):
        _require_table("test_data", data)
    return split_sweep(sweep, folders, name, multirun=True, defaults=defaults)


def _dotted(keywords: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """`protocol={"folds": 3}` is `protocol.folds=3`, as in a config file."""
    for key, value in keywords.items():
        if key in keys.GROUPS and isinstance(value, Mapping):
            yield from ((f"{key}.{name}", entry) for name, entry in value.items())
        else:
            yield key, value


def _plain(key: str, value: Any) -> Any:
    """Paths as text, NumPy's numbers as Python's, and whatever sweeps as a list."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.generic):
        return value.item()
    if key == "data" and isinstance(value, Mapping):
        return [NamedTable(str(name), _plain(key, data)) for name, data in value.items()]
    if key in ("data", "test_data") and hasattr(value, "shape"):
        return value
    if key in keys.COLUMN_KEYS and hasattr(value, "shape"):
        raise InputError(f"{key} must be the name of one column of data; add the values with frame.assign({key}=...)")
    is_one_value = isinstance(value, str | bytes | Mapping | type) or hasattr(value, "fit") or keys.is_table(value)
    if is_one_value or not isinstance(value, Iterable) or (isinstance(value, tuple) and "." in key):
        return value  # A setting's value may be a tuple, such as a network's layer sizes.
    return [without_float_noise(_plain(key, entry)) for entry in value]


def _tables(values: list[Any]) -> list[Any]:
    """Several data frames are numbered, since they have no names."""
    for value in values:
        _require_table("data", value.data if isinstance(value, NamedTable) else value)
    if sum(map(keys.is_table, values)) < 2:
        return values
    return [NamedTable(f"frame_{n}", value) if keys.is_table(value) else value for n, value in enumerate(values, 1)]


def _require_table(key: str, value: Any) -> None:
    if not (value is None or isinstance(value, str) or keys.is_table(value)):
        raise InputError(
            f"{key} must be a path or a data frame that holds the target, not {type(value).__name__}; "
            "for arrays X and y, use pandas.DataFrame(X).assign(target=y) or WrapperSelector"
        )

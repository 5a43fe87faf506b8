"""A sweep: the values of each key, of which every combination is run."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from fsbench.basics.errors import InputError
from fsbench.planning import keys

Sweep = dict[str, list[Any]]


class Bundle(dict[str, Any]):
    """A swept value that stands for several keys, such as one of the files in `-m +experiment=a,b`."""


def combinations(sweep: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    """One mapping of keys to values for each combination. A key of the sweep overrides the same key in a bundle."""
    if (count := math.prod(map(len, sweep.values()))) > keys.MAX_CELLS:
        raise InputError(f"the sweep has {count:,} combinations, and the limit is {keys.MAX_CELLS:,}; split it")
    for values in product(*sweep.values()):
        row: dict[str, Any] = {}
        for key, value in sorted(zip(sweep, values, strict=True), key=lambda pair: not isinstance(pair[1], Bundle)):
            row |= value if isinstance(value, Bundle) else {key: value}
        yield row


def listed_values(key: str, value: Any) -> list[Any]:
    """The values that a YAML file or a Python call gives `key`. A list sweeps, unless it is one list of columns."""
    if key in keys.NAME_LISTS:
        several = isinstance(value, list) and value and all(isinstance(entry, list | tuple) for entry in value)
        return [_column_names(entry) for entry in (value if several else [value])]
    values = value if isinstance(value, list) else [value]
    if not values and key != "plugin":
        raise InputError(f"{key} lists no value")
    return [str(entry) if key in keys.COLUMN_KEYS and entry is not None else entry for entry in values]


def without_float_noise(value: Any) -> Any:
    """0.3 for 0.30000000000000004, which arithmetic on a range leaves and which would be another setting.

    >>> without_float_noise(0.1 + 0.2), without_float_noise(1 / 3)
    (0.3, 0.3333333333333333)
    """
    if isinstance(value, float) and math.isclose(short := float(f"{value:.10g}"), value, rel_tol=1e-14):
        return short
    return value


def _column_names(value: Any) -> list[str]:
    if value is None:
        return []
    return [str(name) for name in value] if isinstance(value, list | tuple) else [str(value)]

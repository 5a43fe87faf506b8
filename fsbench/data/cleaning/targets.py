"""Decides whether a target holds class labels or a continuous quantity."""

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError
from fsbench.data.frames import encode_levels
from fsbench.data.readers.sheet import listed
from fsbench.data.target import Task

_FEW_VALUES = 10
_MOST_CODES = 20


def encode_target(name: str, values: Array, task: Task | None) -> tuple[Array, tuple[str, ...]]:
    """Class codes and the sorted classes, or float64 values and no classes. `task=None` lets the values decide."""
    if task not in (None, "classification", "regression"):
        raise InputError(f"task must be 'classification' or 'regression', not {task!r}")
    numeric = values.dtype.kind in "iuf"
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise InputError(f"target {name!r} holds an infinite value; mend it or leave the cell empty")
    if task == "regression" or (task is None and numeric and looks_continuous(values)):
        try:
            y = values.astype(float)
        except (TypeError, ValueError):
            raise InputError(
                f"target {name!r} holds labels ({listed(encode_levels(values)[1], 4)}), and regression needs numbers; "
                "use a classifier"
            ) from None
        if y.min() == y.max():
            raise InputError(f"target {name!r} is {y[0]:g} throughout its {len(y)} sample(s); it must vary")
        return y, ()
    codes, classes = encode_levels(values)
    if len(classes) < 2:
        raise InputError(f"target {name!r} has only the class {listed(classes)}; more than one class is needed")
    return codes, classes


def looks_continuous(values: Floats) -> bool:
    """Whether numbers are a quantity rather than codes of classes. A few repeated values are classes."""
    distinct, counts = np.unique(values, return_counts=True)
    whole = not (distinct % 1).any()
    if len(distinct) > 2 and 2 * len(distinct) > len(values):
        return not whole or len(values) >= _FEW_VALUES
    if len(distinct) <= _FEW_VALUES:
        return False
    if not whole:
        return True
    # Neighbouring values of a count or a score are about as frequent as each other. Those of a code need not be.
    centred = counts - counts.mean()
    if counts.max() > 5 * counts.min() and centred[1:] @ centred[:-1] > 0.5 * (centred @ centred):
        return True
    numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1 and counts.min() > 1
    return len(distinct) > _MOST_CODES and not numbered

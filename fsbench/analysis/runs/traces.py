"""Numbers that a run records as it goes: the population's diversity, and lists in its `extras`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats

_POINTS = 200  # Along a mean.


class Trace(NamedTuple):
    when: Array
    values: Floats

    def mean_until(self, end: int) -> float:
        """Over a run of `end` evaluations. Between two records the value changes evenly; after the last it stays."""
        return float(np.interp(np.linspace(self.when[0], end, _POINTS), *self).mean())


def diversity(evaluations: Array | None, values: Array | None, *, relative: bool) -> Trace | None:
    """If `relative`, in percent of the run's highest. That is called exploration (Hussain et al., 2019)."""
    if evaluations is None or values is None or not len(values):
        return None
    return Trace(evaluations, values.astype(float) * (100 / (float(values.max()) or 1) if relative else 1))


def logged(entry: Any) -> Trace | None:
    """An entry of `extras` that is a list of numbers, by their places from 1. Any that is not finite is skipped."""
    if not isinstance(entry, list) or not all(isinstance(value, int | float | None) for value in entry):
        return None
    values = np.array(entry, dtype=float)
    known = np.isfinite(values)
    return Trace(np.flatnonzero(known) + 1, values[known]) if known.any() else None


def final(entry: Any) -> float:
    """An entry of `extras` as one number: itself, or the last of its list. NaN if it is neither."""
    trace = logged(entry if isinstance(entry, list) else [entry])
    return trace.values[-1] if trace else math.nan


def mean_trace(traces: Sequence[Trace]) -> Trace:
    """A run that ends sooner than others keeps its last value."""
    first, last = min(trace.when[0] for trace in traces), max(trace.when[-1] for trace in traces)
    when = np.unique(np.linspace(first, last, _POINTS).round())
    return Trace(when, np.mean([np.interp(when, *trace) for trace in traces], axis=0))

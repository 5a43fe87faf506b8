"""Fronts of error against subset size."""

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.grid import GridRow, Method
from fsbench.arrays import Floats


def points(method: Method, row: GridRow) -> dict[int, Floats]:
    """By repeat, lines of (size, error): the run's front if it has one, else its one subset."""
    if not (sample := method.sample(row)):
        return {}
    results = np.column_stack([sample.column("n_selected"), 1 - sample.column("search_accuracy")])
    return {
        int(repeat): stats.settled(sorted([p["size"], p["error"]] for p in extras.get("front", [])) or [result])
        for repeat, extras, result in zip(sample.column("repeat"), sample.extras, results, strict=True)
    }

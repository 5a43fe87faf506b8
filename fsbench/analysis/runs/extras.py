"""What methods record in a run's `extras`. A plugin may use the keys of built-in methods for anything."""

from typing import Any

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import EXTRAS
from fsbench.analysis.runs.samples import Sample
from fsbench.basics.arrays import Floats
from fsbench.basics.words import counted
from fsbench.optimizers import plugins

_HARNESS_KEYS = {"best_position", "map_restarts", "map_collapsed_at"}


def own_measures(grid: Grid) -> list[str]:
    """The numbers, and lists of numbers, that the user's code has logged."""
    keys = {key for sample in grid.samples() if sample.is_plugin for extras in sample.extras for key in extras}
    return [EXTRAS + key for key in sorted(keys - _HARNESS_KEYS) if key and grid.has(EXTRAS + key)]


def recorded(sample: Sample | None, key: str) -> list[Any]:
    """One entry for each run, None where it has no such record."""
    if sample is None:
        return []
    if sample.settings.get("optimizer.method", "").startswith(plugins.PREFIX):
        return [None] * len(sample.runs)
    return [extras.get(key) for extras in sample.extras]


def returned_points(method: Method, row: GridRow) -> dict[int, Floats]:
    """By repeat, lines of (size, error): the front that a two-objective search returns, or else the one subset."""
    if not (sample := method.sample(row)):
        return {}
    results = np.column_stack([sample.column("n_selected"), 1 - sample.column("search_accuracy")])
    return {
        int(repeat): stats.settled(sorted([point["size"], point["error"]] for point in front or []) or [result])
        for repeat, front, result in zip(sample.column("repeat"), recorded(sample, "front"), results, strict=True)
    }


def front_of_run(method: Method, row: GridRow, repeat: int, held_out: bool) -> Floats | None:
    """Lines of (size, error) to draw. A run that was stored without its front has the points that it returned."""
    sample = method.sample(row)
    if sample is None or repeat not in (repeats := sample.column("repeat").tolist()):
        return None
    front = sample.fronts[repeats.index(repeat)]
    if front is None:
        returned = returned_points(method, row)[repeat]
        return None if held_out or np.isnan(returned).any() else returned
    if not held_out:
        return np.column_stack([front.sizes, front.search_errors])
    if front.test_errors is None:
        return None
    return np.column_stack([front.sizes, front.test_errors])[front.held_out_points()]


def map_events(method: Method) -> str:
    """What became of a method's chaotic map, if it did not simply run on."""
    extras = [entry for sample in method.samples.values() for entry in sample.extras]
    if steps := [step for entry in extras if isinstance(step := entry.get("map_collapsed_at"), int)]:
        return f"constant from step {min(steps)}"
    restarted = sum(bool(entry.get("map_restarts")) for entry in extras)
    return f"restarted in {restarted} of {counted(len(extras), 'run')}" if restarted else ""

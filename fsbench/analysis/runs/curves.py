"""How the best fitness of a run falls as the search goes on."""

from typing import NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs.grid import Grid
from fsbench.analysis.runs.samples import Sample
from fsbench.basics.arrays import Array, Floats


def best_so_far(sample: Sample, clock: str, times: Floats) -> Floats:
    """Runs × times: each run's best fitness by then, NaN before its first. A finished run keeps its last."""
    curves = zip(sample.column(f"curve_{clock}"), sample.column("curve_fitness"), strict=True)
    return np.array([np.append(np.nan, values)[np.searchsorted(when, times, "right")] for when, values in curves])


class RunProgress(NamedTuple):
    """From each of a run's `evaluations` on, the `remaining` share of the way to the best known fitness."""

    evaluations: Array
    remaining: Floats


def progress(grid: Grid) -> list[list[RunProgress]]:
    """For each data set and repeat on which all methods ran, one entry for each method.

    Each has its own scale, since it has its own split: 1 is the worst fitness with which any method started there,
    and 0 is the best that any found.
    """
    found = []
    for row in grid.distinct().rows:
        curves = [_curves(method.sample(row)) for method in grid.methods]
        for repeat in sorted(set(curves[0]).intersection(*curves)):
            runs = [own[repeat] for own in curves]
            start, best = max(fitness[0] for _, fitness in runs), min(fitness[-1] for _, fitness in runs)
            found.append(
                [RunProgress(when, stats.settled(fitness - best) / (start - best or 1)) for when, fitness in runs]
            )
    return found


def share_at_target(runs: list[list[RunProgress]], target: float, evaluations: Floats) -> Floats:
    """Methods × evaluations: the share of runs that have no more than `target` of the way left by then."""
    needed = np.array([[_first_at(run, target) for run in own] for own in runs])
    return np.array([np.searchsorted(np.sort(own), evaluations, "right") / len(own) for own in needed.T])


def _curves(sample: Sample | None) -> dict[int, tuple[Array, Floats]]:
    if sample is None:
        return {}
    runs = zip(*map(sample.column, ("repeat", "curve_evaluation", "curve_fitness")), strict=True)
    return {repeat: (when, fitness) for repeat, when, fitness in runs if when is not None and len(when)}


def _first_at(run: RunProgress, target: float) -> float:
    reached = run.evaluations[run.remaining <= target]
    return reached[0] if len(reached) else np.inf

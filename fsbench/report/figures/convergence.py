"""Figures of the search's progress."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs.curves import best_so_far, progress, share_at_target
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TARGETS = (0.5, 0.2, 0.1, 0.05, 0.01, 0)
_POINTS = 200  # Along a median curve.


def convergence(item: ReportItem) -> list[Plot]:
    """The median against evaluations or, against iterations, the mean or one `run`."""
    grid, run, rows = item.grid, item.spec.run, item.rows_with("fitness")
    averaged = item.spec.kind == "mean_convergence"
    # A plugin need not count iterations, and would then shrink to a point.
    own = grid.only([item.users_method]).samples() if item.users_method else []
    iterating = all(sample.column("iterations").max() > 1 for sample in own)
    clock = "iteration" if (run or averaged) and iterating else "evaluation"
    if run:
        rows = [row for row in rows if any(run - 1 in sample.column("repeat") for sample in grid.samples(row))]

    def draw() -> "Figure":
        titles = [row.name for row in rows]
        figure, axes = canvas.panels(titles, f"{clock.capitalize()}s", "Best fitness so far", legend=item.names)
        for row, panel in zip(rows, axes, strict=True):
            for index, method in enumerate(grid.methods):
                if not (sample := method.sample(row)) or not len(sample.runs):
                    continue
                times = np.unique(np.linspace(1, max(1, sample.column(f"{clock}s").max()), _POINTS).round())
                curves = best_so_far(sample, clock, times)
                curves = curves[sample.column("repeat") == run - 1] if run else curves
                if len(curves):
                    low, middle, high = np.quantile(curves, [0.25, 0.5, 0.75], axis=0)
                    look = canvas.curve_look(index, len(grid.methods), len(times))
                    panel.plot(times, curves.mean(axis=0) if averaged else middle, drawstyle="steps-post", **look)
                    if not (run or averaged):
                        panel.fill_between(times, low, high, step="post", color=look["color"], alpha=0.15, lw=0)
            _skip_the_first_drop(panel)
        return figure

    if run:
        note = "A method that does not iterate is one point. " * iterating + "A method that lacks this run is left out."
        return item.plots(rows, f"Convergence of run {run}", draw, note)
    if averaged:
        return item.plots(
            rows, "Mean convergence", draw, "An iteration costs some methods more evaluations than others." * iterating
        )
    note = "The median of the runs, with a band between the quartiles. The first 1% may lie above the panel."
    return item.plots(rows, "Convergence", draw, note)


def targets(item: ReportItem) -> list[Plot]:
    """For each target, the share of runs that have reached it against the evaluations."""
    grid = item.grid.distinct()
    most = max((sample.values("evaluations").max(initial=2) for sample in grid.samples()), default=2)
    evaluations = np.geomspace(1, most, _POINTS)
    evaluations[-1] = most

    def draw() -> "Figure":
        titles = [f"{1 - target:.0%} of the way" for target in _TARGETS]
        figure, axes = canvas.panels(titles, "Evaluations", "Share of runs", legend=item.names, most_columns=3)
        for target, panel in zip(_TARGETS, axes, strict=True):
            for index, shares in enumerate(share_at_target(runs, target, evaluations)):
                look = canvas.curve_look(index, len(grid.methods), _POINTS)
                panel.plot(evaluations, shares, drawstyle="steps-post", **look)
            canvas.logarithmic_counts(panel)
            panel.set_ylim(-0.04, 1.04)
        return figure

    runs = progress(grid)
    note = (
        "All data sets are pooled. On each data set and split, a target is a share of the way from the worst starting "
        "fitness of these methods to the best fitness that any of them found."
    )
    return item.plots(runs, "Runs that reach each target", draw, note)


def _skip_the_first_drop(panel: "Axes") -> None:
    """The first few random subsets would set the scale, and flatten everything after them."""
    curves = [np.asarray(line.get_xydata()) for line in panel.lines]
    start = max(curve[-1, 0] for curve in curves) / 100
    top = max(np.interp(start, *curve.T) for curve in curves)
    bottom = min(curve[-1, 1] for curve in curves)
    if stats.settled(top - bottom) > 0:
        panel.set_ylim(bottom - 0.15 * (top - bottom), top + 0.1 * (top - bottom))

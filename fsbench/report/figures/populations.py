"""Figures of what a run keeps beside its one subset: a front of error against size, or niches."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis.runs.extras import front_of_run, recorded
from fsbench.analysis.runs.fronts import HELD_OUT_POINTS
from fsbench.analysis.runs.grid import GridRow, Method
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_LINEAR_SPAN = 50  # Sizes that differ by a larger factor get a logarithmic axis.


def fronts(item: ReportItem) -> list[Plot]:
    """One run of each method, since a repeat gives them all the same split. A held-out `measure` shows test errors."""
    grid, run, held_out = item.grid.distinct(), item.spec.run or 1, item.measure.is_held_out
    found = {row: [front_of_run(method, row, run - 1, held_out) for method in grid.methods] for row in grid.rows}
    rows = [row for row, own in found.items() if any(points is not None for points in own)]

    def draw() -> "Figure":
        label = "Held-out error" if held_out else "Search error"
        figure, axes = canvas.panels([row.name for row in rows], "Subset size", label, legend=item.names)
        for row, panel in zip(rows, axes, strict=True):
            for index, points in enumerate(found[row]):
                if points is not None:
                    panel.plot(*points.T, drawstyle="steps-post", **canvas.look(index))
            if panel.dataLim.x1 > _LINEAR_SPAN * panel.dataLim.x0:
                canvas.logarithmic_counts(panel)
            else:
                panel.locator_params(axis="x", integer=True)
        return figure

    note = "A line is a front, and a lone mark is one subset. Lower and further left is better."
    if held_out:
        note += f" Each front shows its {HELD_OUT_POINTS} points of the largest search hypervolume, or all if fewer."
    return item.plots(
        rows, f"{'Held-out' if held_out else 'Search'} error against subset size in run {run}", draw, note
    )


def niches(item: ReportItem) -> list[Plot]:
    grid = item.grid.distinct()
    methods = [method for method in grid.methods if any(_niche_counts(method, row) for row in grid.rows)]
    rows = [row for row in grid.rows if any(_niche_counts(method, row) for method in methods)]

    def draw() -> "Figure":
        titles, names = [row.name for row in rows], [method.label for method in methods]
        figure, axes = canvas.panels(titles, "Iterations", "Niches, mean", legend=names)
        for row, panel in zip(rows, axes, strict=True):
            for index, method in enumerate(methods):
                if runs := _niche_counts(method, row):
                    means = np.mean(list(zip(*runs, strict=False)), axis=1)  # A budget may end some runs sooner.
                    panel.plot(np.arange(len(means)) + 1, means, **canvas.curve_look(index, len(methods), len(means)))
        return figure

    return item.plots(rows, "Number of niches", draw, "The mean of the runs, at the end of each iteration.")


def _niche_counts(method: Method, row: GridRow) -> list[list[int]]:
    return list(filter(None, recorded(method.sample(row), "niche_counts")))

"""What some methods keep beside their one subset: a front of error against size, or niches."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis.fronts import points
from fsbench.analysis.grid import GridRow, Method
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def fronts(item: ReportItem) -> list[Plot]:
    """One run of each method, since a repeat gives them all the same split."""
    grid, run = item.grid.distinct(), item.spec.run or 1
    rows = [
        row for row in grid.rows if any(_stored(m, row, "front") and run - 1 in points(m, row) for m in grid.methods)
    ]

    def draw() -> "Figure":
        titles, names = [row.name for row in rows], [method.label for method in grid.methods]
        figure, axes = canvas.panels(
            titles, "Subset size", "Search error", legend=names, key=("color", "marker"), height=2.2
        )
        for row, panel in zip(rows, axes, strict=True):
            for index, method in enumerate(grid.methods):
                if (own := points(method, row).get(run - 1)) is not None:
                    panel.plot(*own.T, drawstyle="steps-post", alpha=0.85, **canvas.look(index, linestyle="-"))
            panel.locator_params(axis="x", integer=True)
        return figure

    note = "A line is a front, and a lone mark is a method's one subset. Lower and further left is better."
    return item.plots(rows, f"Error against subset size in run {run}", draw, note)


def niches(item: ReportItem) -> list[Plot]:
    grid, key = item.grid.distinct(), "niche_counts"
    methods = [method for method in grid.methods if any(_stored(method, row, key) for row in grid.rows)]
    rows = [row for row in grid.rows if any(_stored(method, row, key) for method in methods)]

    def draw() -> "Figure":
        titles, names = [row.name for row in rows], [method.label for method in methods]
        figure, axes = canvas.panels(titles, "Iterations", "Niches, mean", legend=names)
        for row, panel in zip(rows, axes, strict=True):
            for index, method in enumerate(methods):
                if runs := _stored(method, row, key):
                    means = np.mean(list(zip(*runs, strict=False)), axis=1)  # A budget may end some runs sooner.
                    panel.plot(np.arange(len(means)) + 1, means, **canvas.look(index, marker=""))
        return figure

    return item.plots(rows, "Number of niches", draw, "The mean of the runs, at the end of each iteration.")


def _stored(method: Method, row: GridRow, key: str) -> list[Any]:
    sample = method.sample(row)
    return [extras[key] for extras in sample.extras if extras.get(key)] if sample else []

"""Figures of the methods' scores on each data set."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis import stats
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem
from fsbench.report.tables.notes import unit_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def box(item: ReportItem) -> list[Plot]:
    methods, names, rows = item.grid.methods, item.names, item.rows_with()

    def draw() -> "Figure":
        left = canvas.room_for(names)
        columns, height = 4 if left < 1.7 else 3, 0.3 + 0.12 * len(names)
        titles = [row.name for row in rows]
        figure, axes = canvas.panels(
            titles, item.measure.label, "Method", height=height, left=left, spacing=0.25, most_columns=columns
        )
        for row, panel in zip(rows, axes, strict=True):
            values = [stats.settled(method.values(row, item.measure)) for method in methods]
            looks: dict[str, Any] = {"medianprops": {"color": "#d55e00", "lw": 1.5}, "flierprops": {"markersize": 2}}
            panel.boxplot(values, orientation="horizontal", widths=0.6, showcaps=False, manage_ticks=False, **looks)
            panel.set_ylim(len(names) + 0.6, 0.4)
            shown = canvas.fitted(names) if panel.get_position().x0 == axes[0].get_position().x0 else []
            panel.set_yticks(range(1, len(shown) + 1), shown)
        return figure

    note = "Each box spans the quartiles of the runs; the thick line is their median."
    return item.plots(rows, f"{item.measure.label} of each run", draw, note)


def means(item: ReportItem) -> list[Plot]:
    methods, rows = item.grid.methods, item.rows_with()
    statistic = item.spec.statistic
    word = "STD" if statistic == "std" else statistic
    units, notes = [item.grid.unit(row, item.measure) for row in rows], unit_notes(item.grid, item.measure)

    def draw() -> "Figure":
        names, label = [row.name for row in rows], f"{item.measure.label}, {word}" + ", relative" * bool(notes)
        height, left = 0.4 + len(rows) * max(0.2, 0.035 * len(methods)), canvas.room_for(names)
        figure, (panel,) = canvas.panels(
            [""], label, "Data set", legend=item.names, key=("color", "marker"), height=height, left=left
        )
        for index, method in enumerate(methods):
            runs = (method.values(row, item.measure) for row in rows)
            values = np.array([item.measure.statistic(statistic, r) if len(r) else None for r in runs], float) / units
            shift = 0.7 * ((index + 0.5) / len(methods) - 0.5)
            panel.plot(values, np.arange(len(rows)) + shift, **canvas.look(index, linestyle="none"))
        for index in range(0, len(rows), 2):
            panel.axhspan(index - 0.5, index + 0.5, color="0.94", zorder=0)
        panel.set_yticks(range(len(rows)), canvas.fitted(names))
        panel.set_ylim(len(rows) - 0.5, -0.5)
        return figure

    subject = "Standard deviation of" if statistic == "std" else "Mean"
    return item.plots(rows, f"{subject} {item.measure.noun} on each data set", draw, " ".join(notes))


def held_out(item: ReportItem) -> list[Plot]:
    grid, rows = item.grid, item.rows_with("test_score")
    search, test = grid.measure("search_score"), grid.measure("test_score")
    groups = {"": rows} if test.one_scale else {row.name: [row] for row in rows}

    def draw() -> "Figure":
        figure, axes = canvas.panels(list(groups), search.label, test.label, legend=item.names, key=("color", "marker"))
        for own, panel in zip(groups.values(), axes, strict=True):
            for index, method in enumerate(grid.methods):
                points = np.array([[method.mean(row, m) for row in own] for m in (search, test)], dtype=float)
                panel.plot(*points, **canvas.look(index, linestyle="none"))
            ends = [*panel.get_xlim(), *panel.get_ylim()]
            panel.plot([min(ends), max(ends)], [min(ends), max(ends)], color="0.6", zorder=0)
        return figure

    note = "One point for each method's means on a data set. Below the line, the search score flatters."
    return item.plots(rows, f"{search.label} against {test.noun}", draw, note)

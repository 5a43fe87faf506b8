"""Figures of what changes during a search besides the fitness: diversity, exploration, and a plugin's own curves."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis.runs.grid import Grid, GridRow
from fsbench.analysis.runs.measures import EXTRAS
from fsbench.analysis.runs.samples import Sample
from fsbench.analysis.runs.traces import Trace, mean_trace
from fsbench.basics.words import counted
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DIVERSITY = (
    "Diversity is the mean distance of the population's coordinates from their medians (Hussain et al., 2019), "
    "with subsets as bits and positions as shares of the box."
)


def diversity(item: ReportItem) -> list[Plot]:
    return curve(replace(item, spec=replace(item.spec, measure="diversity")))


def exploration(item: ReportItem) -> list[Plot]:
    """A panel for each method, over all data sets; or of a single method, one for each data set."""
    item = replace(item, spec=replace(item.spec, measure="exploration"))
    grid, rows = item.grid.distinct(), item.rows_with()
    parts: dict[str, Grid] = {method.label: grid.only([method]) for method in grid.methods}
    subject = "Exploration and exploitation"
    if len(parts) == 1:
        subject, parts = f"{subject} of {item.names[0]}", {row.name: replace(grid, rows=[row]) for row in rows}

    def draw() -> "Figure":
        names = ["Exploration", "Exploitation"]
        means = [np.concatenate([s.values("exploration") for s in part.samples()]).mean() for part in parts.values()]
        titles = [f"{name} ({mean:.0f}%)" for name, mean in zip(parts, means, strict=True)]
        figure, axes = canvas.panels(titles, "Evaluations", "Percent", legend=names)
        for part, panel in zip(parts.values(), axes, strict=True):
            when, share = mean_trace(_traces(part.samples(), "exploration"))
            for index, values in enumerate([share, 100 - share]):
                panel.plot(when, values, **canvas.curve_look(index, 2, len(when)))
            panel.set_ylim(-4, 104)
        return figure

    scope = f" on {counted(len(rows), 'data set')}" * (len(grid.methods) > 1)
    note = (
        f"The mean of the runs{scope}. Exploration is the diversity as a share of the run's highest, and exploitation "
        f"is the rest. The mean exploration is in brackets. {_DIVERSITY}"
    )
    return item.plots(rows, subject, draw, note)


def curve(item: ReportItem) -> list[Plot]:
    """A panel for each data set. A list in `extras` is drawn against the places in it."""
    grid, name = item.grid.distinct(), item.spec.measure
    clock, note = ("Step", "") if name.startswith(EXTRAS) else ("Evaluations", _DIVERSITY)
    found: dict[GridRow, list[list[Trace]]] = {
        row: [_traces(grid.only([method]).samples(row), name) for method in grid.methods] for row in grid.rows
    }
    rows = [row for row in grid.rows if any(found[row])]

    def draw() -> "Figure":
        titles = [row.name for row in rows]
        figure, axes = canvas.panels(titles, clock, item.measure.label, legend=item.names, looks=item.looks)
        for row, panel in zip(rows, axes, strict=True):
            for index, runs in zip(item.looks, found[row], strict=True):
                if runs:
                    when, values = mean_trace(runs)
                    panel.plot(when, values, **canvas.curve_look(index, max(item.looks) + 1, len(when)))
        return figure

    return item.plots(rows, f"{item.measure.label} during the search", draw, f"The mean of the runs. {note}".strip())


def _traces(samples: list[Sample], name: str) -> list[Trace]:
    return [trace for sample in samples for trace in sample.traces(name) if trace]

"""The figure that opens a paper's page: our numbers against the paper's."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis.papers.claims import Ruling
from fsbench.analysis.papers.verdicts import Judged
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.tables.notes import target_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def of_means(cells: Sequence[Judged], proposed: str) -> list[Plot]:
    """A panel for each measure, with a point for each comparable mean."""
    cells = [cell for cell in cells if cell.is_comparable]
    measures = list(dict.fromkeys(cell.measure for cell in cells))
    own = [cell for cell in cells if cell.method.optimizer == proposed]
    others = [cell for cell in cells if cell.method.optimizer != proposed]
    groups = {cell.method.label_with({}): own for cell in own[:1]} | ({"Other methods": others} if others else {})

    def draw() -> "Figure":
        from matplotlib.ticker import LogLocator

        titles = [measure.label for measure in measures]
        figure, axes = canvas.panels(
            titles, "The paper's mean", "Our mean", legend=list(groups), key=("color", "marker")
        )
        for measure, panel in zip(measures, axes, strict=True):
            for index, group in enumerate(groups.values()):
                points = [(float(c.printed), c.method.mean(c.row, measure)) for c in group if c.measure == measure]
                panel.plot(
                    *np.reshape(np.array(points), (-1, 2)).T, **canvas.look(index, linestyle="none"), zorder=3 - index
                )
            if measure.name == "n_selected":
                panel.loglog()
                for axis in (panel.xaxis, panel.yaxis):
                    axis.set_major_locator(LogLocator(subs=(1, 3)))
                    axis.set_major_formatter("{x:g}")
                panel.minorticks_off()
            ends = [*panel.get_xlim(), *panel.get_ylim()]
            panel.plot([min(ends), max(ends)], [min(ends), max(ends)], color="0.6", zorder=0)
        return figure

    notes = ["One point for each comparable mean. On the line, ours equals the paper's."]
    notes += target_notes(cell.row for cell in cells)
    return [Plot("agreement", "Our means against the paper's", draw, notes)] if cells else []


def of_counts(rulings: Sequence[Ruling]) -> list[Plot]:
    """For a paper whose tables we lack: on how many data sets each claim holds, beside the number claimed."""
    counted = [
        ruling for ruling in rulings if any(f.counts and f.counts[0].total > 2 for f in ruling.findings.values())
    ]
    readings = list(dict.fromkeys(name for ruling in counted for name in ruling.findings))

    def draw() -> "Figure":
        left = 0.5 * canvas.width()
        names = [textwrap.fill(ruling.claim.text.rstrip("."), int(left / 0.062)) for ruling in counted]
        height = len(names) * (0.07 + 0.11 * max(name.count("\n") + 1 for name in names))
        legend = [f"Ours, {name[0].lower()}{name[1:]}" if name else "Ours" for name in readings]
        figure, (panel,) = canvas.panels(
            [""], "Data sets", "", legend=legend, key=("color", "marker"), height=height, left=left - 0.2
        )
        bar: Any = {"color": "0.88", "height": 0.7, "zorder": 0}
        for line, ruling in enumerate(counted):
            panel.barh(line, max(count.claimed for own in ruling.findings.values() for count in own.counts), **bar)
            for number, (name, finding) in enumerate(ruling.findings.items()):
                ours = [count.ours for count in finding.counts]
                place = line + 0.5 * ((number + 0.5) / len(ruling.findings) - 0.5)
                panel.plot(
                    ours, [place] * len(ours), **canvas.look(readings.index(name), linestyle="none"), clip_on=False
                )
        panel.set_yticks(range(len(names)), names)
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.set_xlim(0, max(c.total for ruling in counted for own in ruling.findings.values() for c in own.counts))
        panel.locator_params(axis="x", integer=True)
        return figure

    note = (
        "A bar is the number of data sets that the paper claims, with “most” as just over half. A point is our count, "
        "one for each pair of methods that the claim compares."
    )
    return [Plot("agreement", "Our counts against the paper's", draw, [note])] if counted else []

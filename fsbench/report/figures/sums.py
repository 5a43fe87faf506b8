"""A measure summed over the data sets, along a swept setting."""

from typing import TYPE_CHECKING

from fsbench.analysis.contests.standings import totals
from fsbench.analysis.runs import labels
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem
from fsbench.report.tables.summaries import totals_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def summed(item: ReportItem) -> list[Plot]:
    if not (found := totals(item.grid, item.measure, item.spec.along)):
        return []
    subject, notes = totals_text(item, found)

    def draw() -> "Figure":
        label = f"{item.measure.label}, summed"
        drawn, (panel,) = canvas.panels([""], item.spec.along, label, legend=found.names)
        numeric = all(isinstance(step, int | float) for step in found.steps)
        places = found.steps if numeric else range(len(found.steps))
        for index, losses in enumerate(found.losses):
            panel.plot(places, item.measure.sign * losses, **canvas.look(index))
        panel.set_xticks(places, map(labels.value_text, found.steps))
        return drawn

    return item.plots(found.names, subject, draw, " ".join(notes))

"""Figures of the methods' mean ranks."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.standings import by_last_rank, ranks_by_budget
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def critical_difference(item: ReportItem) -> list[Plot]:
    rows, losses = item.grid.distinct().losses(item.measure)
    if min(losses.shape) < 2:
        return []

    def draw() -> "Figure":
        ranked = sorted(zip(stats.ranks(losses).mean(axis=0).tolist(), item.names, strict=True))
        ranks, names = [rank for rank, _ in ranked], [name for _, name in ranked]
        gap = stats.critical_difference(len(names), len(rows))
        title = f"Critical difference {gap:.2f}, on {len(rows)} data sets"
        height, left = 0.3 + 0.2 * len(names), canvas.room_for(names)
        figure, (panel,) = canvas.panels([title], "Mean rank (1 is best)", "Method", height=height, left=left)
        panel.errorbar(ranks, range(len(names)), xerr=gap / 2, fmt="o", capsize=2, color=canvas.look(0)["color"])
        panel.axvspan(ranks[0] - gap / 2, ranks[0] + gap / 2, color="0.92", zorder=0)
        panel.set_yticks(range(len(names)), names)
        panel.set_ylim(len(names) - 0.4, -0.6)
        return figure

    note = (
        f"Each bar is one critical difference long. Two that do not overlap differ by Nemenyi's test at {stats.ALPHA}."
    )
    return item.plots(rows, f"Critical-difference diagram of {item.measure.label.lower()}", draw, note)


def rank_by_budget(item: ReportItem) -> list[Plot]:
    ranks = ranks_by_budget(item.grid, item.measure)
    optimizers = by_last_rank(ranks)

    def draw() -> "Figure":
        names = [labels.method_label(optimizer) for optimizer in optimizers]
        key = ("color", "linestyle", "marker")
        figure, (panel,) = canvas.panels([""], "Evaluations", "Mean rank (1 is best)", legend=names, key=key)
        for index, optimizer in enumerate(optimizers):
            panel.plot([own.get(optimizer, np.nan) for own in ranks.values()], **canvas.look(index))
        panel.set_xticks(range(len(ranks)), [f"{budget:,}" for budget in ranks])
        panel.invert_yaxis()
        return figure

    return [Plot(item.spec.name, item.title(f"Rank in {item.measure.label.lower()}"), draw)] if ranks else []

"""Figures of the methods' mean ranks."""

import math
import textwrap
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.standings import by_last_rank, mean_ranks, ranks_by_budget
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def critical_difference(item: ReportItem) -> list[Plot]:
    """Demšar's (2006) diagram: the methods on an axis of mean ranks, with a bar under each group of equals."""
    rows, losses = item.grid.distinct().losses(item.measure)
    if min(losses.shape) < 2:
        return []
    ranked = mean_ranks(item.grid, item.measure)
    ranks, count = list(ranked.values()), len(ranked)

    def draw() -> "Figure":
        from matplotlib.figure import Figure

        critical = stats.critical_difference(count, len(rows))
        cliques, half, full = stats.cliques(ranks, critical), math.ceil(count / 2), canvas.width()
        # The names stand beside the axis, on two lines if that leaves it too short.
        most = min(max(len(method.label) for method in ranked), int(full * 5.4))
        names = [textwrap.fill(method.label, most, max_lines=3, placeholder="…") for method in ranked]
        margin, line = 0.06 * most + 0.15, 0.05 + 0.11 * max(1 + name.count("\n") for name in names)
        first_name = 0.2 + 0.07 * len(cliques)
        height = 0.6 + first_name + half * line
        figure = Figure(figsize=(full, height))
        panel = figure.add_axes((0, 0, 1, 1), xlim=(0, full), ylim=(height - 0.6, -0.6))  # In inches, downwards.
        panel.set_axis_off()
        # The axis may reach out over the names, as long as every method's own rank lies between them.
        ends = [(1, 0.15), (ranks[0], margin + 0.05)], [(count, full - 0.15), (ranks[-1], full - margin - 0.05)]
        scale = min((right - left) / (high - low) for (low, left), (high, right) in product(*ends) if high > low)
        origins = [[place - rank * scale for rank, place in side] for side in ends]
        origin = (max(origins[0]) + min(origins[1])) / 2

        def x(rank: float) -> float:
            return origin + rank * scale

        thin: Any = {"color": "black", "linewidth": 0.6}
        panel.plot([x(1), x(count)], [0, 0], **thin)
        for tick in range(1, count + 1):
            panel.plot([x(tick)] * 2, [0, -0.04], **thin)
            if (tick - 1) % math.ceil(0.16 / scale) == 0:
                panel.text(x(tick), -0.07, str(tick), ha="center", va="bottom")
        panel.plot([x(1), x(1 + min(critical, count - 1))], [-0.32] * 2, marker="|", **thin)
        longer = ", longer than the axis" * (critical > count - 1)
        panel.text(x(1), -0.38, f"CD = {critical:.2f}{longer}", va="bottom")
        for index, (rank, name) in enumerate(zip(ranks, names, strict=True)):
            on_left = index < half
            y, end = first_name + line * (index if on_left else count - 1 - index), margin if on_left else full - margin
            panel.plot([x(rank), x(rank), end], [0, y, y], **thin)
            panel.text(end + (-0.04 if on_left else 0.04), y, name, ha="right" if on_left else "left", va="center")
        for level, (first, last) in enumerate(cliques):
            span = [x(ranks[first]) - 0.03, x(ranks[last]) + 0.03]
            panel.plot(span, [0.1 + 0.07 * level] * 2, color="black", linewidth=2.2, solid_capstyle="butt")
        return figure

    note = (
        f"Mean ranks on {len(rows)} data sets; 1 is best. A thick bar joins methods whose ranks differ by less than "
        f"the critical difference (CD) of Nemenyi's test at {stats.ALPHA}."
    )
    return item.plots(rows, f"Critical-difference diagram of {item.measure.noun}", draw, note)


def rank_by_budget(item: ReportItem) -> list[Plot]:
    ranks = ranks_by_budget(item.grid, item.measure)
    optimizers = by_last_rank(ranks)

    def draw() -> "Figure":
        names = [item.grid.select(optimizer)[0].label_with({}) for optimizer in optimizers]
        figure, (panel,) = canvas.panels([""], "Evaluations", "Mean rank (1 is best)", legend=names)
        for index, optimizer in enumerate(optimizers):
            panel.plot([own.get(optimizer, np.nan) for own in ranks.values()], **canvas.look(index))
        panel.set_xticks(range(len(ranks)), [f"{budget:,}" for budget in ranks])
        panel.invert_yaxis()
        return figure

    return [Plot(item.spec.name, item.title(f"Rank in {item.measure.noun}"), draw)] if ranks else []

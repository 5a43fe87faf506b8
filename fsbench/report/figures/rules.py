"""Figures of a method's own rules, which need no runs: its transfer function, its schedule, or its spiral."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis.runs.grid import Method
from fsbench.evaluation.problems.problem import Tick
from fsbench.optimizers import registry
from fsbench.optimizers.operators import steps
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _built_in_with(item: ReportItem, key: str) -> list[Method]:
    return [method for method in item.grid.methods if key in method.settings and not method.is_plugin]


def _as_it_ran(method: Method) -> Any:
    return registry.from_settings(next(iter(method.samples.values())).nested_settings)


def transfer(item: ReportItem) -> list[Plot]:
    found = {method.label: method for method in _built_in_with(item, "transfer.shape")}

    def draw() -> "Figure":
        figure, (panel,) = canvas.panels([""], "Step", "Probability", legend=list(found), height=1.8)
        step = np.linspace(-8, 8, 161)
        for index, method in enumerate(found.values()):
            chances = _as_it_ran(method).transfer.probability(step, 0)
            panel.plot(step, chances, **canvas.curve_look(index, len(found), len(step)))
        return figure

    note = "The chance that a bit is flipped or set, by the size of its step, at the start of a run."
    return item.plots(list(found), "Transfer functions", draw, note)


def schedules(item: ReportItem) -> list[Plot]:
    found = {method.label: method for method in _built_in_with(item, "optimizer.stretch")}

    def draw() -> "Figure":
        figure, axes = canvas.panels(list(found), "Iteration", "Exploration parameter", most_columns=3, height=1.0)
        for own, panel in zip(map(_as_it_ran, found.values()), axes, strict=True):
            chaos = own.chaotic_values({}, np.random.default_rng(0))
            ticks = (
                Tick(t + 1, (t + 1) / own.iterations, t / own.iterations, own.iterations) for t in range(own.iterations)
            )
            curve = [own.exploration(next(chaos) if chaos else None, tick) for tick in ticks]
            panel.plot(range(1, len(curve) + 1), curve, color=canvas.look(0)["color"], linewidth=0.7)
        return figure

    note = "The wolves' a, the ant lions' 1 / I and the moths' r."
    return item.plots(list(found), "Exploration over a run", draw, note)


def spiral(item: ReportItem) -> list[Plot]:
    limits = (-1.0, -1.5, -2.0)

    def draw() -> "Figure":
        figure, axes = canvas.panels(
            [f"r = {limit:g}" for limit in limits], "Turn t, drawn from r to 1", "Next position"
        )
        for limit, panel in zip(limits, axes, strict=True):
            turns = np.linspace(limit, 1, 200)
            panel.plot(turns, steps.spiral(np.zeros(1), np.ones(1), turns), color=canvas.look(0)["color"])
            panel.axhline(1, color="0.6", zorder=0)
            panel.set_xlim(-2.1, 1.1)
        return figure

    note = "A moth at 0 circles a flame at 1. It can land near the flame or far from it whatever r is."
    return item.plots(limits, "Where a moth can land", draw, note)

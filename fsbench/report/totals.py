"""A measure's means summed over the data sets, along one swept setting."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.arrays import Floats
from fsbench.report import canvas
from fsbench.report.figures import plots
from fsbench.report.model import Entry, Plot, Table
from fsbench.report.scene import Scene
from fsbench.report.summaries import run_notes
from fsbench.words import counted, listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Totals(NamedTuple):
    """`losses` is names × steps, NaN where a method was not run at a step."""

    names: list[str]
    steps: list[Any]
    losses: Floats
    subject: str
    notes: list[str]


def table(scene: Scene) -> list[Table]:
    if not (found := _totals(scene)):
        return []
    measure = scene.measure
    result = scene.table(found.subject, ["Method", *map(labels.value_text, found.steps)])
    rounded = stats.settled(found.losses, scene.definition.tie_digits)
    for name, losses, best in zip(found.names, found.losses, rounded == np.nanmin(rounded, axis=0), strict=True):
        texts = (measure.text(None if np.isnan(loss) else measure.sign * loss) for loss in losses)
        result.add(name, *map(Entry, texts, best.tolist()))
    result.notes += [*run_notes(scene.grid), "The best of each column is in bold.", *found.notes]
    return [result]


def figure(scene: Scene) -> list[Plot]:
    if not (found := _totals(scene)):
        return []

    def draw() -> "Figure":
        label, key = f"{scene.measure.label}, summed", ("color", "linestyle", "marker")
        drawn, (panel,) = canvas.panels([""], scene.item.along, label, legend=found.names, key=key)
        numeric = all(isinstance(step, int | float) for step in found.steps)
        places = found.steps if numeric else range(len(found.steps))
        for index, losses in enumerate(found.losses):
            panel.plot(places, scene.measure.sign * losses, **canvas.look(index))
        panel.set_xticks(places, map(labels.value_text, found.steps))
        return drawn

    return plots(scene, found.names, found.subject, draw, " ".join(found.notes))


def _totals(scene: Scene) -> Totals | None:
    grid, key = scene.grid.distinct(), scene.item.along
    grid = grid.only(method for method in grid.methods if key in method.settings)
    rows, losses = grid.losses(scene.measure)
    if not rows or not grid.methods:
        return None
    sums: dict[str, dict[Any, float]] = {}
    for method, total in zip(grid.methods, losses.sum(axis=0), strict=True):
        name = labels.method_label(method.optimizer, {k: v for k, v in method.varied.items() if k != key})
        sums.setdefault(name, {})[method.settings[key]] = total
    steps = sorted({method.settings[key] for method in grid.methods}, key=labels.in_order)
    cells = np.array([[own.get(step, np.nan) for step in steps] for own in sums.values()])
    scope = counted(len(rows), "data set")
    subject = f"Mean {scene.measure.label.lower()} summed over {scope}, by {labels.short(key)}"
    left_out = [row.name for row in grid.rows if row not in rows]
    notes = [f"The sums leave out {listing(left_out)}: not all methods compare there."] if left_out else []
    return Totals(list(sums), steps, cells, subject, notes)

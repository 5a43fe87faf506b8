"""Figures of swept settings and of chaotic maps."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.grid import Method
from fsbench.analysis.standings import totals
from fsbench.optimizers.chaos import MAPS
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem
from fsbench.report.tables.summaries import totals_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAP_STEPS = 100


def heat_map(item: ReportItem) -> list[Plot]:
    """For each data set, the last swept setting against the others."""
    methods, measure, rows = item.grid.methods, item.measure, item.rows_with()
    keys = list(dict.fromkeys(key for method in methods for key in method.varied))
    if not keys:
        return []

    def place(method: Method) -> tuple[str, str]:
        rest = {key: value for key, value in method.varied.items() if key != keys[-1]}
        return labels.method_label(method.optimizer, rest), labels.value_text(method.varied.get(keys[-1], "–"))

    def draw() -> "Figure":
        ys, xs = (list(dict.fromkeys(axis)) for axis in zip(*map(place, methods), strict=True))
        titles, height, left = [row.name for row in rows], 0.28 * len(ys), canvas.room_for(ys)
        figure, axes = canvas.panels(titles, keys[-1], "Method", height=height, left=left, most_columns=1)
        for row, panel in zip(rows, axes, strict=True):
            cells = np.full((len(ys), len(xs)), np.nan)
            for method in methods:
                y, x = place(method)
                cells[ys.index(y), xs.index(x)] = method.mean(row, measure)
            losses = stats.settled(measure.sign * cells)
            shade = (losses - np.nanmin(losses)) / (np.nanmax(losses) - np.nanmin(losses) or 1)
            panel.imshow(shade, cmap="cividis_r", vmin=0, vmax=1, aspect="auto", interpolation="none")
            for (i, j), value in np.ndenumerate(cells):
                text = "missing" if np.isnan(value) else measure.text(value)
                panel.text(j, i, text, ha="center", va="center", color="white" if shade[i, j] > 0.5 else "black")
            panel.set_xticks(range(len(xs)), xs)
            panel.set_yticks(range(len(ys)), ys)
        return figure

    subject = f"Mean {measure.label.lower()} by {' and '.join(map(labels.short, keys))}"
    return item.plots(rows, subject, draw, "Yellow is a data set's best and dark blue its worst, however close.")


def summed(item: ReportItem) -> list[Plot]:
    if not (found := totals(item.grid, item.measure, item.spec.along)):
        return []
    subject, notes = totals_text(item, found)

    def draw() -> "Figure":
        label, key = f"{item.measure.label}, summed", ("color", "linestyle", "marker")
        drawn, (panel,) = canvas.panels([""], item.spec.along, label, legend=found.names, key=key)
        numeric = all(isinstance(step, int | float) for step in found.steps)
        places = found.steps if numeric else range(len(found.steps))
        for index, losses in enumerate(found.losses):
            panel.plot(places, item.measure.sign * losses, **canvas.look(index))
        panel.set_xticks(places, map(labels.value_text, found.steps))
        return drawn

    return item.plots(found.names, subject, draw, " ".join(notes))


def maps(item: ReportItem) -> list[Plot]:
    prefix = "chaotic_map."
    found = (
        {key: value for key, value in method.settings.items() if key.startswith(prefix) and key != f"{prefix}control"}
        for method in item.grid.methods
    )
    variants = list({repr(variant): variant for variant in found if variant.get(f"{prefix}kind") in MAPS}.values())

    def draw() -> "Figure":
        told = zip(variants, labels.differences(variants), strict=True)
        titles = [labels.settings_text({f"{prefix}kind": own[f"{prefix}kind"]} | varied) for own, varied in told]
        figure, axes = canvas.panels([title.removeprefix("map=") for title in titles], "Step", "Value of the map")
        for variant, panel in zip(variants, axes, strict=True):
            values = {key.removeprefix(prefix): value for key, value in variant.items()}
            orbit = MAPS[values.pop("kind")].build(values).stream(np.random.default_rng(0), {}, restart=False)
            panel.plot(list(islice(orbit, _MAP_STEPS + 1)), color=canvas.look(0)["color"], linewidth=0.7)
            panel.set_ylim(-0.05, 1.05)
        return figure

    note = "Each map from its start. One that sticks is drawn stuck, though a method may restart it."
    return item.plots(variants, "Sequences of the chaotic maps", draw, note)

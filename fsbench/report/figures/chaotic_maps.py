"""The sequences that the methods' chaotic maps give."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis.runs import labels
from fsbench.optimizers.chaos import MAPS
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
            panel.plot(list(islice(orbit, item.spec.steps + 1)), color=canvas.look(0)["color"], linewidth=0.7)
            panel.set_ylim(-0.05, 1.05)
        return figure

    note = "The first values of each map. A map that gets stuck is drawn so, though a method may restart it."
    return item.plots(variants, "Sequences of the chaotic maps", draw, note)

"""A measure over two swept settings, with a panel for each value of any others."""

import math
import textwrap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.standings import overall_mean
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import GridRow
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.arrays import Floats
from fsbench.report.content import Plot
from fsbench.report.figures import canvas
from fsbench.report.item import ReportItem

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_CELL_ROWS = 30  # Beyond this, the data sets are averaged rather than drawn one below the other.
_CELL_HEIGHT, _LEFT, _COLOUR_BAR = 0.22, 0.7, 0.85  # Inches.


class _Band(NamedTuple):
    """Panels that share a colour bar. `values` is panels × vertical × horizontal, NaN where nothing ran."""

    title: str
    values: Floats


def heat_map(item: ReportItem) -> list[Plot]:
    grid, measure, rows = item.grid, item.measure, item.rows_with()
    several = len(grid.families()) > 1
    places = [({"method": method.label_with({})} if several else {}) | method.varied for method in grid.methods]
    steps = {
        key: sorted(dict.fromkeys(_hashable(place.get(key, "–")) for place in places), key=labels.in_order)
        for key in dict.fromkeys(key for place in places for key in place)
    }
    if not steps or not rows:
        return []
    keys = sorted(steps, key=lambda key: -len(steps[key]))  # The settings with most values take the axes.
    positions = [[steps[key].index(_hashable(place.get(key, "–"))) for key in keys] + [0] for place in places]
    panels = sorted({tuple(position[2:-1]) for position in positions})
    titles = [
        ", ".join(
            f"{labels.symbol(key)} = {labels.value_text(steps[key][i])}" for key, i in zip(keys[2:], own, strict=True)
        )
        for own in panels
    ]
    xs, ys = ([labels.value_text(value) for value in steps[key]] if key else [""] for key in [*keys, ""][:2])

    def band(title: str, own: list[GridRow]) -> _Band:
        values = np.full((len(panels), len(ys), len(xs)), np.nan)
        for method, position in zip(grid.methods, positions, strict=True):
            if all(method.mean(row, measure) is not None for row in own):
                values[panels.index(tuple(position[2:-1])), position[1], position[0]] = overall_mean(
                    method, own, measure
                )
        return _Band(title, values)

    whole = grid.distinct().losses(measure)[0]
    tall = len(rows) * (len(ys) + 2) * math.ceil(len(panels) / 3) > _MOST_CELL_ROWS
    averaged = tall and len(whole) > 1 and measure.one_scale
    bands = [band(f"Mean of {len(whole)} data sets", whole)] if averaged else [band(row.name, [row]) for row in rows]

    def draw() -> "Figure":
        return _draw(bands, titles, xs, ys, [labels.symbol(key) for key in keys[:2]], measure)

    subject = f"Mean {measure.noun} by {' and '.join(map(labels.symbol, keys))}"
    note = "Lighter is better. " + ("" if measure.is_held_out else "A frame marks the best cell on each colour scale.")
    return item.plots(rows, subject, draw, note.strip())


def _hashable(value: Any) -> Any:
    return str(value) if isinstance(value, list | dict) else value


def _draw(
    bands: list[_Band], titles: list[str], xs: list[str], ys: list[str], symbols: list[str], measure: Measure
) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.patches import Rectangle

    full, left = canvas.width(), max(_LEFT - 0.2, canvas.room_for(ys) + 0.2)
    room = full - left - _COLOUR_BAR
    columns = min(len(titles), max(1, int(room / max(1.0, 0.42 * len(xs)))))
    across = min((room - 0.12 * (columns - 1)) / columns, 1.1 * len(xs))
    slanted = 0.06 * max(map(len, xs)) > across / len(xs)
    below = 0.36 + slanted * 0.045 * max(map(len, xs))
    height, lines = max(0.45, _CELL_HEIGHT * len(ys)), math.ceil(len(titles) / columns)
    pitch = 0.26 + height + below
    total = len(bands) * lines * pitch
    figure = Figure(figsize=(full, total))

    def axes(x: float, top: float, wide: float, high: float) -> "Axes":
        return figure.add_axes((x / full, 1 - (top + high) / total, wide / full, high / total))

    for number, (name, values) in enumerate(bands):
        low, high, top = np.nanmin(values), np.nanmax(values), number * lines * pitch + 0.24
        losses = stats.settled(measure.sign * values)
        margin = 0 if np.nanmax(losses) > np.nanmin(losses) else abs(low) / 100 or 0.01
        colours: Any = {
            "cmap": "cividis_r" if measure.sign > 0 else "cividis",
            "vmin": low - margin,
            "vmax": high + margin,
        }
        for index, title in enumerate(titles):
            line, column = divmod(index, columns)
            panel = axes(left + column * (across + 0.12), top + line * pitch, across, height)
            image = panel.pcolormesh(values[index], **colours)
            panel.set_title(canvas.fitted([", ".join(filter(None, [name, title]))], across + 0.1)[0])
            slant: Any = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
            panel.set_xticks(np.arange(len(xs)) + 0.5, xs, **slant)
            panel.set_yticks(np.arange(len(ys)) + 0.5, [""] * len(ys) if column else canvas.fitted(ys))
            panel.tick_params(length=0)
            panel.set_xlabel(symbols[0], fontsize=8, labelpad=2)
            panel.set_ylabel("" if column else "".join(symbols[1:]), fontsize=8, labelpad=2)
            for (i, j), value in np.ndenumerate(values[index]):
                if across / len(xs) >= 0.38:
                    dark = not np.isnan(value) and sum(image.cmap(image.norm(value))[:3]) < 1.5
                    text = "–" if np.isnan(value) else measure.text(value)
                    panel.text(j + 0.5, i + 0.5, text, ha="center", va="center", size=6, color="w" if dark else "k")
                if not (margin or measure.is_held_out) and losses[index, i, j] == np.nanmin(losses):
                    panel.add_patch(Rectangle((j, i), 1, 1, fill=False, linewidth=1.2, clip_on=False, zorder=3))
        bar = axes(left + columns * (across + 0.12) - 0.04, top, 0.09, (lines - 1) * pitch + height)
        figure.colorbar(image, bar).set_label(textwrap.fill(measure.label, max(10, int(height * 18))), labelpad=2)
        bar.tick_params(labelsize=6, length=2, pad=1)
    return figure

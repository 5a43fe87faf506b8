"""The look of all figures: a page's width, small multiples, and colours that colour-blind readers can tell apart."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 7.2  # Inches, like all lengths here.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#e69f00", "#cc79a7", "#56b4e9")  # Okabe and Ito's.
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^Dv"
_STYLE: Any = {
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.titley": 1.0,  # A fixed place spares matplotlib a costly search for one.
    "axes.titlepad": 3,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "savefig.dpi": 150,
    "text.parse_math": False,  # A name may hold dollar signs.
    "text.usetex": False,
}


@contextmanager
def style() -> Iterator[None]:
    import matplotlib

    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def look(index: int, **changes: Any) -> dict[str, Any]:
    """A method's colour, dashes and marker. The three cycles have no common period below 140."""
    cycles = {"color": _COLOURS, "linestyle": _DASHES, "marker": _MARKERS}
    return {name: cycle[index % len(cycle)] for name, cycle in cycles.items()} | changes


def room_for(names: Sequence[str]) -> float:
    return min(3.0, 0.058 * max(map(len, names)) + 0.15)


def panels(
    titles: Sequence[str],
    x_label: str,
    y_label: str,
    *,
    legend: Sequence[str] = (),
    key: Sequence[str] = ("color", "linestyle"),
    height: float | None = None,
    left: float = 0.0,
    spacing: float = 0.5,
    most_columns: int = 4,
) -> tuple["Figure", list["Axes"]]:
    """One panel for each title. The margins are worked out here, since a layout engine would draw everything twice."""
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    columns = min(most_columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    height = height or {1: 2.8, 2: 2.0, 3: 1.5}.get(columns, 1.0)
    per_line = max(1, int(WIDTH / (room_for(legend) + 0.55))) if legend else 1
    top, bottom, between = 0.3 + 0.16 * math.ceil(len(legend) / per_line), 0.5, 0.45
    left = left + 0.25 if left else 0.7
    total = top + bottom + rows * height + (rows - 1) * between
    width = (WIDTH - left - 0.2 - spacing * (columns - 1)) / columns
    figure, axes = Figure(figsize=(WIDTH, total)), []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        x, y = left + column * (width + spacing), total - top - height - row * (height + between)
        axes.append(figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total)))
        axes[-1].set_title(textwrap.fill(title, int((width + 0.8 * spacing) * 17)))
        axes[-1].locator_params(nbins=4 if columns > 2 else 7)
    figure.supxlabel(x_label, x=(left + WIDTH) / 2 / WIDTH, y=0.06 / total, fontsize=8)
    figure.supylabel(y_label, x=0.008, fontsize=8)
    if legend:
        blank: dict[str, Any] = {"linestyle": "none"}
        handles = [Line2D([], [], **blank | {name: look(i)[name] for name in key}) for i in range(len(legend))]
        figure.legend(handles, legend, loc="upper center", ncols=per_line, frameon=False, handlelength=2.8)
    return figure, axes

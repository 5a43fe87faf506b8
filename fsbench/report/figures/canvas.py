"""The look of all figures: a journal's widths, rows of panels, and lines that can be told apart in grey."""

import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TWO_COLUMNS, ONE_COLUMN = 7.2, 3.5  # Inches, like all lengths here.
_PAGE_HEIGHT = 8.6
_CHARACTER = 0.058  # The width of an average one.
_width = ContextVar("width", default=TWO_COLUMNS)
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#e69f00", "#cc79a7", "#56b4e9")  # Okabe and Ito's.
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_MARKERS = "os^Dv<>PX*ph"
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
    "pdf.fonttype": 42,  # Embeds TrueType. Publishers refuse matplotlib's default, Type 3.
}


@contextmanager
def style(inches: float = TWO_COLUMNS) -> Iterator[None]:
    """Figures that are drawn within it have this width."""
    import matplotlib

    ticks: Any = {"xtick.labelsize": 6, "ytick.labelsize": 6, "axes.titlesize": 6.5} if inches < TWO_COLUMNS else {}
    token = _width.set(inches)
    try:
        with matplotlib.rc_context(_STYLE | ticks), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            yield
    finally:
        _width.reset(token)


def width() -> float:
    """Of the figure that is being drawn."""
    return _width.get()


def look(index: int, **changes: Any) -> dict[str, Any]:
    """A method's colour, dashes and marker. The markers alone, filled or hollow, tell 24 methods apart."""
    colour, (lap, marker) = _COLOURS[index % len(_COLOURS)], divmod(index, len(_MARKERS))
    return {
        "color": colour,
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": _MARKERS[marker],
        "markerfacecolor": "white" if (index + lap) % 2 else colour,
        "markeredgewidth": 0.7,
    } | changes


def curve_look(index: int, n_curves: int, n_points: int) -> dict[str, Any]:
    """The `look` of a line of many points: it has three markers, at other places than its neighbours'."""
    step = max(1, n_points // 3)
    return look(index, markevery=(int(step * (index + 0.5) / n_curves), step))


def room_for(names: Sequence[str]) -> float:
    """The width that these names take once they are `fitted`."""
    return _CHARACTER * max(map(len, fitted(names))) + 0.15


def fitted(names: Sequence[str], inches: float | None = None) -> list[str]:
    """Names for an axis. One that is longer than `inches`, by default about half the figure, loses its middle."""
    most = int((inches or min(3.0, 0.55 * width())) / _CHARACTER)
    return [name if len(name) <= most else f"{name[: most // 3]}…{name[most // 3 + 1 - most :]}" for name in names]


def panels(
    titles: Sequence[str],
    x_label: str,
    y_label: str,
    *,
    legend: Sequence[str] = (),
    looks: Sequence[int] = (),
    key: Sequence[str] = ("color", "linestyle", "marker"),
    height: float | None = None,
    left: float = 0.0,
    spacing: float = 0.5,
    most_columns: int = 4,
) -> tuple["Figure", list["Axes"]]:
    """One panel for each title. The margins are worked out here, since a layout engine would draw everything twice.

    The `legend` shows each name with the `look` of its place, or of its entry in `looks`; as a line if `key` has
    "linestyle". `left` is room for names on the vertical axis, and `spacing` the room between panels.
    """
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    full, narrow = width(), width() < TWO_COLUMNS
    left, spacing = left + 0.25 if left else 0.6 if narrow else 0.7, spacing * (0.75 if narrow else 1)
    fitting = max(1, int((full - left - 0.15 + spacing) / (0.62 + spacing)))
    columns = min(most_columns, len(titles), fitting, 2 if narrow and len(titles) <= 12 else most_columns)
    rows = math.ceil(len(titles) / columns)
    across = (full - left - 0.15 - spacing * (columns - 1)) / columns
    titles = [textwrap.fill(title, int((across + 0.8 * spacing) * (19 if narrow else 17))) for title in titles]
    wrapped = 0.11 * max(title.count("\n") for title in titles)
    legend = fitted(legend, full - 0.8)
    per_line = max(1, int(full / (_CHARACTER * max(map(len, legend), default=0) + 0.5)))
    top, bottom, between = 0.3 + wrapped + 0.15 * math.ceil(len(legend) / per_line), 0.5, 0.4 + wrapped
    if height is None:
        natural = min(0.75 * across, 2.8) if columns < 3 else 1.5 if across > 1.5 else 1.0
        height = max(0.55, min(natural, (_PAGE_HEIGHT - top - bottom + between) / rows - between))
    total = top + bottom + rows * height + (rows - 1) * between
    figure, axes = Figure(figsize=(full, total)), []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        x, y = left + column * (across + spacing), total - top - height - row * (height + between)
        axes.append(figure.add_axes((x / full, y / total, across / full, height / total)))
        axes[-1].set_title(title)
        axes[-1].locator_params(nbins=7 if across > 2.5 else 4 if across > 1 else 3)
        if across < 1.2:
            axes[-1].locator_params(axis="x", nbins=2)
    middle = min((left + full) / 2, full - 0.033 * len(x_label))
    figure.supxlabel(x_label, x=middle / full, y=0.06 / total, fontsize=8)
    figure.supylabel(y_label, x=0.05 / full, fontsize=8)
    if legend:
        unlined = {} if "linestyle" in key else {"linestyle": "none"}
        handles = [Line2D([], [], **look(index, **unlined)) for index in looks or range(len(legend))]
        spacings: Any = {"handlelength": 3, "columnspacing": 1, "handletextpad": 0.5, "labelspacing": 0.4}
        figure.legend(handles, legend, loc="upper center", ncols=per_line, frameon=False, **spacings)
    return figure, axes


def logarithmic_counts(panel: "Axes") -> None:
    """Make the horizontal axis logarithmic, with short plain labels."""
    panel.set_xscale("log")
    panel.xaxis.set_major_formatter(lambda count, _: f"{count:g}" if count < 1000 else f"{count / 1000:g}k")
    panel.minorticks_off()

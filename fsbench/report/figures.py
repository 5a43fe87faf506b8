"""Each kind of figure. A builder says what can be drawn; the drawing waits until figures are wanted."""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.grid import Method, Row
from fsbench.analysis.samples import Sample
from fsbench.arrays import Floats
from fsbench.optimizers.chaos import MAPS
from fsbench.report import canvas
from fsbench.report.model import Plot
from fsbench.report.scene import Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_POINTS = 200  # Along a median curve.
_MAP_STEPS = 100


def best_so_far(sample: Sample, clock: str, times: Floats) -> Floats:
    """Runs × times: each run's best fitness by then, NaN before its first. A finished run keeps its last."""
    curves = zip(sample.column(f"curve_{clock}"), sample.column("curve_fitness"), strict=True)
    return np.array([np.append(np.nan, values)[np.searchsorted(when, times, "right")] for when, values in curves])


def convergence(scene: Scene) -> list[Plot]:
    """The median against evaluations or, against iterations, the mean or one `run`."""
    grid, run, rows = scene.grid, scene.item.run, _rows(scene, "fitness")
    averaged = scene.item.kind == "mean_convergence"
    clock = "iteration" if run or averaged else "evaluation"
    if run:
        rows = [row for row in rows if any(run - 1 in sample.column("repeat") for sample in grid.samples(row))]

    def draw() -> "Figure":
        titles = [row.name for row in rows]
        figure, axes = canvas.panels(titles, f"{clock.capitalize()}s", "Best fitness so far", legend=_names(scene))
        for row, panel in zip(rows, axes, strict=True):
            for index, method in enumerate(grid.methods):
                if not (sample := method.sample(row)) or not len(sample.runs):
                    continue
                times = np.unique(np.linspace(1, max(1, sample.column(f"{clock}s").max()), _POINTS).round())
                curves = best_so_far(sample, clock, times)
                curves = curves[sample.column("repeat") == run - 1] if run else curves
                if len(curves):
                    low, middle, high = np.quantile(curves, [0.25, 0.5, 0.75], axis=0)
                    look = canvas.look(index, marker="") if len(times) > 1 else canvas.look(index)
                    panel.plot(times, curves.mean(axis=0) if averaged else middle, drawstyle="steps-post", **look)
                    if clock == "evaluation":
                        panel.fill_between(times, low, high, step="post", color=look["color"], alpha=0.15, lw=0)
            _skip_the_first_drop(panel)
        return figure

    if run:
        note = "A method that does not iterate is one point. A method that lacks this run is left out."
        return plots(scene, rows, f"Convergence of run {run}", draw, note)
    if averaged:
        return plots(
            scene, rows, "Mean convergence", draw, "An iteration costs some methods more evaluations than others."
        )
    note = "The median of the runs, with a band between the quartiles. The first 1% may lie above the panel."
    return plots(scene, rows, "Convergence", draw, note)


def box(scene: Scene) -> list[Plot]:
    methods, names, rows = scene.grid.methods, _names(scene), _rows(scene)

    def draw() -> "Figure":
        left = canvas.room_for(names)
        columns, height = 4 if left < 1.7 else 3, 0.3 + 0.12 * len(names)
        titles = [row.name for row in rows]
        figure, axes = canvas.panels(
            titles, scene.measure.label, "Method", height=height, left=left, gap=0.25, most_columns=columns
        )
        for index, (row, panel) in enumerate(zip(rows, axes, strict=True)):
            values = [stats.settled(method.values(row, scene.measure)) for method in methods]
            looks: dict[str, Any] = {"medianprops": {"color": "#d55e00", "lw": 1.5}, "flierprops": {"markersize": 2}}
            panel.boxplot(values, orientation="horizontal", widths=0.6, showcaps=False, manage_ticks=False, **looks)
            panel.set_ylim(len(names) + 0.6, 0.4)
            panel.locator_params(axis="x", nbins=3)
            shown = [] if index % columns else names
            panel.set_yticks(range(1, len(shown) + 1), shown)
        return figure

    note = "Each box spans the quartiles of the runs; the orange line is their median."
    return plots(scene, rows, f"{scene.measure.label} of each run", draw, note)


def means(scene: Scene) -> list[Plot]:
    methods, rows = scene.grid.methods, _rows(scene)

    def draw() -> "Figure":
        names, label = [row.name for row in rows], f"{scene.measure.label}, mean"
        height, left = 0.4 + len(rows) * max(0.2, 0.035 * len(methods)), canvas.room_for(names)
        figure, (panel,) = canvas.panels(
            [""], label, "Data set", legend=_names(scene), key=("color", "marker"), height=height, left=left
        )
        for index, method in enumerate(methods):
            values = np.array([method.mean(row, scene.measure) for row in rows], dtype=float)
            shift = 0.7 * ((index + 0.5) / len(methods) - 0.5)
            panel.plot(values, np.arange(len(rows)) + shift, **canvas.look(index, linestyle="none"))
        for index in range(0, len(rows), 2):
            panel.axhspan(index - 0.5, index + 0.5, color="0.94", zorder=0)
        panel.set_yticks(range(len(rows)), names)
        panel.set_ylim(len(rows) - 0.5, -0.5)
        return figure

    return plots(scene, rows, f"Mean {scene.measure.label.lower()} on each data set", draw)


def held_out(scene: Scene) -> list[Plot]:
    grid, rows = scene.grid, _rows(scene, "test_accuracy")
    search, test = grid.measure("search_accuracy"), grid.measure("test_accuracy")

    def draw() -> "Figure":
        figure, (panel,) = canvas.panels([""], search.label, test.label, legend=_names(scene), key=("color", "marker"))
        for index, method in enumerate(grid.methods):
            points = np.array([[method.mean(row, m) for row in rows] for m in (search, test)], dtype=float)
            panel.plot(*points, **canvas.look(index, linestyle="none"))
        ends = [*panel.get_xlim(), *panel.get_ylim()]
        panel.plot([min(ends), max(ends)], [min(ends), max(ends)], color="0.6", zorder=0)
        return figure

    note = "One point for each method's means on a data set. Below the line, the search score flatters."
    return plots(scene, rows, f"{search.label} against {test.label.lower()}", draw, note)


def critical_difference(scene: Scene) -> list[Plot]:
    rows, losses = scene.grid.distinct().losses(scene.measure)
    if min(losses.shape) < 2:
        return []

    def draw() -> "Figure":
        ranked = sorted(zip(stats.ranks(losses).mean(axis=0).tolist(), _names(scene), strict=True))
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
    return plots(scene, rows, f"Critical-difference diagram of {scene.measure.label.lower()}", draw, note)


def maps(scene: Scene) -> list[Plot]:
    prefix = "chaotic_map."
    found = (
        {key: value for key, value in method.settings.items() if key.startswith(prefix) and key != f"{prefix}control"}
        for method in scene.grid.methods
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
    return plots(scene, variants, "Sequences of the chaotic maps", draw, note)


def heat_map(scene: Scene) -> list[Plot]:
    """For each data set, the last swept setting against the others."""
    methods, measure, rows = scene.grid.methods, scene.measure, _rows(scene)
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
    return plots(scene, rows, subject, draw, "Yellow is a data set's best and dark blue its worst, however close.")


def _skip_the_first_drop(panel: "Axes") -> None:
    """The first few random subsets would set the scale, and flatten everything after them."""
    curves = [np.asarray(line.get_xydata()) for line in panel.lines]
    start = max(curve[-1, 0] for curve in curves) / 100
    top = max(np.interp(start, *curve.T) for curve in curves)
    bottom = min(curve[-1, 1] for curve in curves)
    if stats.settled(top - bottom) > 0:
        panel.set_ylim(bottom - 0.15 * (top - bottom), top + 0.1 * (top - bottom))


def _rows(scene: Scene, measure: str | None = None) -> list[Row]:
    grid = scene.grid.distinct()
    return [row for row in grid.rows if any(len(s.values(measure or scene.item.measure)) for s in grid.samples(row))]


def _names(scene: Scene) -> list[str]:
    return [method.label for method in scene.grid.methods]


def plots(scene: Scene, content: list, subject: str, draw: Callable[[], "Figure"], note: str = "") -> list[Plot]:
    notes = list(filter(None, [note, scene.item.note]))
    return [Plot(scene.item.name, scene.title(subject), draw, notes)] if content else []

"""The figures on the page about a user's table."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis.answer import predictions, survival
from fsbench.analysis.answer.recommendation import Selection
from fsbench.analysis.answer.shapes import Shape, line_names
from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.words import shortened
from fsbench.data.target import Survival
from fsbench.evaluation.metrics import METRICS
from fsbench.report.content import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#999999"
_MOST_BARS, _MOST_CLASSES, _MOST_CURVES, _MOST_POINTS = 25, 12, 6, 5000
_MOST_SHAPES, _ACROSS = 24, 4


def shape_plot(selection: Selection, followed: str) -> Iterator[Plot]:
    """`followed` names what is on the vertical axis."""
    note = "Each point is the mean over the rows in one stretch of the column's values, or in one category."
    if len(line_names(selection.table)) == 1:
        note += " The band is two standard errors wide on either side."
    else:
        note += " The shares are as observed, with no other column held fixed."
    if len(selection.columns) > _MOST_SHAPES:
        note += f" These are the first {_MOST_SHAPES} columns of the table above."
    yield Plot("shapes", "Each column against the target", partial(_draw_shapes, selection, followed), [note])


def size_plot(selection: Selection) -> Iterator[Plot]:
    if len(selection.curve) > 1:
        note = (
            "Each repeat's best set of each size, scored on the rows that it held out; the band is one standard "
            "deviation over the repeats. The number of columns was chosen without those rows."
        )
        yield Plot("size", "Score against number of columns", partial(_draw_sizes, selection), [note])


def frequency_plot(selection: Selection) -> Iterator[Plot]:
    if len(selection.times_chosen) > 1 and selection.repeats > 1:
        yield Plot("frequencies", "How often each column was chosen", partial(_draw_frequencies, selection))


def prediction_plots(selection: Selection) -> Iterator[Plot]:
    table, repeats = selection.table, selection.predictions
    if not repeats:
        return
    if isinstance(table.target, Survival):
        note = "Kaplan-Meier curves. The rows are cut into thirds by the risk that they were given while held out."
        yield Plot("survival", "Survival by predicted risk", partial(_draw_survival, selection), [note])
        return
    if not table.classes:
        note = "One point for each row, at the mean of its predictions while it was held out."
        yield Plot("predicted", "Predicted against true", partial(_draw_predicted, selection), [note])
        return
    commonest = (-np.bincount(table.y)).argsort(kind="stable")
    labels = [table.target.positive] if len(table.classes) == 2 else commonest[:_MOST_CURVES].tolist()
    curves = {table.classes[label]: predictions.mean_roc(table, repeats, label) for label in labels}
    if drawn := {name: curve for name, curve in curves.items() if curve is not None}:
        note = "The mean over the repeats, on held-out rows. Guessing would follow the diagonal."
        yield Plot("roc", "ROC curve", partial(_draw_roc, drawn), [note])
    note = "A held-out row counts for its likeliest class, so a rare class is seldom predicted even if it ranks well."
    draw = partial(_draw_confusion, selection, np.sort(commonest[:_MOST_CLASSES]))
    yield Plot("confusion", "Confusion matrix", draw, [note])


def _figure(width: float, height: float, x_label: str, y_label: str) -> tuple["Figure", "Axes"]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.add_subplot(xlabel=x_label, ylabel=y_label)


def _draw_shapes(selection: Selection, followed: str) -> "Figure":
    from matplotlib.figure import Figure

    names, lines = selection.ranked[:_MOST_SHAPES], line_names(selection.table)
    across, down = min(len(names), _ACROSS), -(-len(names) // _ACROSS)
    height = 1.9 if any(_slanted(selection.shapes[name]) for name in names) else 1.5
    figure = Figure(figsize=(max(0.5 + 1.7 * across, 3.4), 0.5 + height * down), layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False)
    for axes in grid.flat[len(names) :]:
        axes.remove()
    for axes, name in zip(grid.flat, names, strict=False):
        drawn = _draw_shape(axes, selection.shapes[name])
        axes.set_title(shortened(name, 24), fontweight="bold")
    figure.supylabel(shortened(followed, 34), fontsize="medium")
    labels = [*map(shortened, lines)] if len(lines) > 1 else ["as observed", "with the other columns held fixed"]
    figure.legend(drawn, labels, loc="outside upper center", ncols=min(len(labels), 2 + across), frameon=False)
    return figure


def _slanted(shape: Shape) -> bool:
    return len(shape.names) * max(map(len, shape.names), default=0) > 24


def _draw_shape(axes: "Axes", shape: Shape) -> list[Any]:
    """Several classes are drawn as observed only. Returns the lines for the legend."""
    from matplotlib.ticker import MaxNLocator

    if shape.places is None:
        x, joined = np.arange(len(shape.names), dtype=float), np.zeros(len(shape.names), bool)
        slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if _slanted(shape) else {}
        axes.set_xticks(x, [shortened(name, 14) for name in shape.names], **slanted)
        axes.set_xlim(-0.5, len(x) - 0.5)
    else:
        joined = ~np.isnan(shape.places)
        known = shape.places[joined] if joined.any() else np.zeros(1)
        x = np.where(joined, shape.places, known[-1] + (np.ptp(known) or 1) / 4)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=bool((known % 1 == 0).all())))
        if not joined.all():
            ticks = [tick for tick in MaxNLocator(3).tick_values(known[0], known[-1]) if known[0] <= tick <= known[-1]]
            axes.set_xticks([*ticks, x[-1]], [*map("{:g}".format, ticks), "blank"])

    def draw(y: Floats, colour: str) -> Any:
        axes.plot(x[~joined], y[~joined], "o", color=colour)
        return axes.plot(x[joined], y[joined], "o-", color=colour, markersize=2.5)[0]

    if len(shape.observed) > 1:
        return [draw(line, f"C{k}") for k, line in enumerate(shape.observed)]
    low, high = shape.adjusted[0] + 2 * np.outer([-1, 1], shape.errors[0])
    axes.fill_between(x[joined], low[joined], high[joined], color=_BLUE, alpha=0.15, lw=0)
    axes.vlines(x[~joined], low[~joined], high[~joined], color=_BLUE, alpha=0.15, lw=6)
    return [draw(shape.observed[0], _GREY), draw(shape.adjusted[0], _BLUE)]


def _draw_survival(selection: Selection) -> "Figure":
    table = selection.table
    figure, axes = _figure(4.6, 3, shortened(selection.target), "Share without the event")
    groups = survival.risk_groups(selection.predictions).items()
    for (name, rows), colour, style in zip(groups, (_BLUE, _GREY, _ORANGE), ("-", "--", "-."), strict=False):
        times, shares = survival.kaplan_meier(table.y[rows], None if table.weights is None else table.weights[rows])
        label = f"{name} risk: {len(rows):,} rows, {table.y['event'][rows].sum():,} events"
        axes.step(np.append(0, times), np.append(1, shares), style, where="post", color=colour, label=label)
    axes.set(xlim=(0, None), ylim=(0, 1.02))
    axes.legend(frameon=False)
    return figure


def _draw_sizes(selection: Selection) -> "Figure":
    from matplotlib.ticker import MaxNLocator, ScalarFormatter

    curve = selection.curve
    figure, axes = _figure(5.2, 2.8, "Number of columns", f"Held-out {METRICS[selection.metric].label}")
    axes.fill_between(
        curve.index, curve.score - curve["std"], curve.score + curve["std"], color=_BLUE, alpha=0.15, lw=0
    )
    axes.plot(curve.index, curve.score, "o-", color=_BLUE, label="best set of that size")
    everything = selection.held_out["all features"]["mean"]
    assert everything is not None and selection.chance is not None
    axes.axhline(everything, color="black", linestyle="--", label=f"all {len(selection.table.columns):,} columns")
    axes.axhline(selection.chance, color=_GREY, linestyle=":", label="chance")
    if selection.columns:
        axes.axvline(len(selection.columns), color=_ORANGE, label=f"recommended: {len(selection.columns):,}")
    if curve.index[-1] > 20 * curve.index[0] + 20:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(ScalarFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


def _draw_frequencies(selection: Selection) -> "Figure":
    shown = list(selection.times_chosen.items())[:_MOST_BARS]
    figure, axes = _figure(5.2, 0.7 + 0.15 * len(shown), f"Share of the {selection.repeats} repeats, %", "")
    for recommended, colour, label in ((True, _BLUE, "recommended"), (False, "#cccccc", "not recommended")):
        if places := [i for i, (name, _) in enumerate(shown) if (name in selection.columns) == recommended]:
            axes.barh(places, [100 * shown[i][1] / selection.repeats for i in places], color=colour, label=label)
    axes.set_yticks(range(len(shown)), [shortened(name) for name, _ in shown])
    axes.set(xlim=(0, 100), ylim=(len(shown) - 0.4, -0.6))
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return figure


def _draw_roc(curves: dict[str, Floats]) -> "Figure":
    figure, axes = _figure(3.4, 3.2, "False positive rate", "True positive rate")
    axes.plot([0, 1], [0, 1], color=_GREY, linestyle=":")
    rates = np.append(0, predictions.FALSE_POSITIVE_RATES)
    styles = ("-", "--", "-.") * 2
    lines = [
        axes.plot(rates, np.append(0, curve), style)[0] for curve, style in zip(curves.values(), styles, strict=False)
    ]
    axes.legend(lines, [f"{shortened(name)} against the rest" for name in curves], loc="lower right", frameon=False)
    return figure


def _draw_confusion(selection: Selection, labels: Ints) -> "Figure":
    shares = predictions.confusion_shares(selection.table, selection.predictions, labels)
    names = [shortened(selection.table.classes[label]) for label in labels]
    side = 1.7 + 0.3 * len(labels) + 0.05 * max(map(len, names))
    figure, axes = _figure(side, side, "Predicted class", "True class")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        axes.text(column, row, f"{share:.0%}", ha="center", va="center", color="white" if share > 0.6 else "black")
    axes.set_xticks(
        range(len(names)), names, rotation=45 * (len(names) > 2), ha="right" if len(names) > 2 else "center"
    )
    axes.set_yticks(range(len(names)), names)
    return figure


def _draw_predicted(selection: Selection) -> "Figure":
    rows, predicted = predictions.mean_predictions(selection.predictions)
    true = selection.table.y[rows]
    step, target = 1 + len(true) // _MOST_POINTS, shortened(selection.target)
    figure, axes = _figure(3.6, 3.4, f"True {target}", f"Predicted {target}")
    axes.plot(true[::step], predicted[::step], ".", color=_BLUE, alpha=0.5, markeredgewidth=0)
    axes.axline((true.min(), true.min()), slope=1, color=_GREY, linestyle=":")
    return figure

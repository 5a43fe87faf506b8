"""Tables for a contest of many methods: their standings, ranks by budget, the optimum, and controls for chaos."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.grid import Grid, Method, Row
from fsbench.analysis.measures import Measure
from fsbench.arrays import Floats
from fsbench.report import canvas, listings
from fsbench.report.comparisons import Outcome, outcome_entry, p_text
from fsbench.report.model import Entry, Plot, Table
from fsbench.report.scene import Scene
from fsbench.report.summaries import run_notes
from fsbench.words import counted, listing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDE = 30  # With fewer features, there is little to leave out.
_CONTROL = "chaotic_map.control"


def standings(scene: Scene) -> list[Table]:
    """One line for each method, the best mean rank first. Size and time are relative to `reference`."""
    grid, measure = scene.grid.distinct(), scene.measure
    rows, losses = grid.losses(measure)
    if not rows:
        return []
    base = next(iter(grid.select(scene.item.reference or [])), grid.methods[0])
    averaged = [measure, *map(grid.measure, ("gap", "logistic_test_accuracy", "forest_test_accuracy"))]
    size, seconds = grid.measure("n_selected"), grid.measure("seconds")
    wide = [row for row in rows if (grid.samples(row)[0].first("n_features") or 0) >= _WIDE]
    header = ["Method", "Mean rank", *(m.label for m in averaged), "Size", "Stability", "Time"]
    table = scene.table(f"Standings by {measure.label.lower()}", header)
    ranks = stats.ranks(losses).mean(axis=0)
    order = [(ranks[i], grid.methods[i]) for i in ranks.argsort(kind="stable")]
    for rank, method in order:
        timed = [row for row in rows if grid.only([method, base]).comparable(row, seconds)]
        table.add(
            method.label,
            Entry(f"{rank:.2f}", bold=rank == ranks.min()),
            *(m.text(_average([method.mean(row, m) for row in rows])) for m in averaged),
            _ratio(method, base, wide, size),
            size.text(_average([_stability(method, row) for row in rows])),
            _ratio(method, base, timed, seconds),
        )
    table.notes += run_notes(grid)
    table.notes.append(
        f"Means over {counted(len(rows), 'data set')}. Size (on the {len(wide)} with {_WIDE} features or more) "
        f"and CPU time are geometric means of the ratio to {base.label}; times from other machines are left out. "
        "Stability is Nogueira's index."
    )
    if left_out := [row.name for row in grid.rows if row not in rows]:
        table.notes.append(f"Left out, since not all methods have runs there: {listing(left_out)}.")
    named = ", ".join(f"{m.label} {rank:.2f}" for rank, m in order)
    test = "" if (p := stats.friedman(losses)) is None else f" (Friedman's p = {p_text(p)})"
    scene.findings.append(f"Mean ranks in {measure.label.lower()} on {counted(len(rows), 'data set')}{test}: {named}.")
    return [table]


def optimum(scene: Scene) -> list[Table]:
    """How near each method's search comes to that of `reference`, which scores every subset."""
    grid = scene.grid
    best, test = grid.measure("best_fitness"), grid.measure("test_accuracy")
    known = next(iter(grid.select(scene.item.reference or [])), None)
    rows = [row for row in grid.rows if known and len(known.values(row, best))]
    if known is None or not rows:
        return []
    header = ["Method", "Runs at the optimum", best.label, test.label]
    table = scene.table(f"Against the optimum, on {listing(row.name for row in rows)}", header)
    for method in [known, *(method for method in grid.methods if method is not known)]:
        excess = _paired(method, known, rows, best)
        means = (m.text(_average([method.mean(row, m) for row in rows])) for m in (best, test))
        table.add(method.label, f"{(excess == 0).sum()} of {len(excess)}", *means, new_block=len(table.lines) < 2)
    table.notes.append(f"{known.label} has no budget, and so stands outside the ranking.")
    return [table]


def rank_by_budget(scene: Scene) -> list[Table]:
    ranks = _ranks_by_budget(scene)
    header = ["Method", *(f"{budget:,} evaluations" for budget in ranks)]
    table = scene.table(f"Mean rank in {scene.measure.label.lower()} by budget", header)
    for optimizer in _by_last_rank(ranks):
        entries = (
            Entry(f"{own[optimizer]:.2f}", own[optimizer] == min(own.values())) if optimizer in own else Entry("–")
            for own in ranks.values()
        )
        table.add(labels.method_label(optimizer), *entries)
    table.notes.append("Each budget has runs of its own, since the start of a long run is not a short run.")
    return [table] if ranks else []


def rank_by_budget_figure(scene: Scene) -> list[Plot]:
    ranks = _ranks_by_budget(scene)
    optimizers = _by_last_rank(ranks)

    def draw() -> "Figure":
        names = [labels.method_label(optimizer) for optimizer in optimizers]
        key = ("color", "linestyle", "marker")
        figure, (panel,) = canvas.panels([""], "Evaluations", "Mean rank (1 is best)", legend=names, key=key)
        for index, optimizer in enumerate(optimizers):
            panel.plot([own.get(optimizer, np.nan) for own in ranks.values()], **canvas.look(index))
        panel.set_xticks(range(len(ranks)), [f"{budget:,}" for budget in ranks])
        panel.invert_yaxis()
        return figure

    return [Plot(scene.item.name, scene.title(f"Rank in {scene.measure.label.lower()}"), draw)] if ranks else []


def controls(scene: Scene) -> list[Table]:
    """Each chaotic method against itself with the map replaced, and against its native form."""
    grid, measure = scene.grid.distinct(), scene.measure
    found = []
    for chaotic in grid.select({_CONTROL: "none"}):
        for other in grid.methods:
            if (name := _control_of(chaotic, other)) and len(leads := -_paired(chaotic, other, grid.rows, measure)) > 1:
                found.append((chaotic, name, leads, *stats.signed_rank(leads)))
    if not found:
        return []
    header = ["Method", "Its map against", "Pairs", "Mean lead", "Effect size", "p", "Holm's p"]
    table = scene.table(f"Maps against their controls, in {measure.label.lower()}", header, 2)
    signs: dict[str, list[str]] = defaultdict(list)
    for (chaotic, name, leads, p, effect), adjusted in zip(found, stats.holm([row[3] for row in found]), strict=True):
        outcome, kind = Outcome(adjusted, effect), chaotic.settings["chaotic_map.kind"]
        state = ", collapsed" * listings.map_events(chaotic).startswith("constant")
        label = f"{labels.method_label(chaotic.optimizer)} ({kind}{state})"
        figures = str(len(leads)), measure.text(stats.mean(leads)), f"{effect:z.2f}", p_text(p)
        new = not table.lines or table.lines[-1][0].text != label
        table.add(label, name, *figures, outcome_entry(outcome), new_block=new)
        signs[name].append(outcome.sign)
    table.notes.append(
        "Wilcoxon's signed-rank test on pairs of runs that share a data set and a split, so it speaks of these data "
        f"sets and splits alone; adjusted for {len(found)} tests. + means that the map is better. Only the shuffled "
        "values test chaos itself: they lose its order. They are shuffled in blocks of 1,000, so a run that needs "
        "fewer meets another sample of the same orbit."
    )
    tallies = (
        f"{name}: {own.count('+')} better and {own.count('−')} worse of {len(own)}" for name, own in signs.items()
    )
    scene.findings.append(f"Significant differences in {measure.label.lower()} of a map from {'; '.join(tallies)}.")
    return [table]


def _control_of(chaotic: Method, other: Method) -> str:
    if other.settings.get(_CONTROL) is None:
        return "the native form" * (other.settings["optimizer.method"] == chaotic.settings["optimizer.method"])
    names = {"shuffled": "its values shuffled", "uniform": "uniform numbers", "mean": "its mean"}
    return names.get(other.settings[_CONTROL], "") * (other.settings | {_CONTROL: "none"} == chaotic.settings)


def _paired(first: Method, second: Method, rows: list[Row], measure: Measure) -> Floats:
    """The first's loss less the second's, for each data set and repeat that both have."""
    parts = [np.empty(0)]
    for row in rows:
        if (a := first.sample(row)) and (b := second.sample(row)):
            _, i, j = np.intersect1d(a.column("repeat"), b.column("repeat"), return_indices=True)
            parts.append(measure.sign * (a.column(measure.name)[i] - b.column(measure.name)[j]))
    differences = np.concatenate(parts)
    return stats.settled(differences[~np.isnan(differences)])


def _ranks_by_budget(scene: Scene) -> dict[int, dict[str, float]]:
    ranks = {}
    for budget in sorted({budget for method in scene.grid.methods if (budget := method.settings.get("budget"))}):
        own: Grid = scene.grid.distinct().only(scene.grid.select({"budget": budget}))
        if len(losses := own.losses(scene.measure)[1]):
            ids = [method.optimizer for method in own.methods]
            ranks[budget] = dict(zip(ids, stats.ranks(losses).mean(axis=0).tolist(), strict=True))
    return ranks


def _by_last_rank(ranks: dict[int, dict[str, float]]) -> list[str]:
    last = {optimizer: rank for own in ranks.values() for optimizer, rank in own.items()}
    return sorted(last, key=last.__getitem__)


def _average(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return stats.mean(np.array(known)) if known else None


def _ratio(method: Method, base: Method, rows: list[Row], measure: Measure) -> str:
    pairs = [(method.mean(row, measure), base.mean(row, measure)) for row in rows]
    logs = [np.log(mine / theirs) for mine, theirs in pairs if mine and theirs]
    return f"{np.exp(np.mean(logs)):.2f}×" if logs else "–"


def _stability(method: Method, row: Row) -> float | None:
    sample = method.sample(row)
    if sample is None or not len(sample.values("n_selected")):
        return None
    return stats.nogueira_stability(sample.column("selected").tolist(), sample.first("n_features"))

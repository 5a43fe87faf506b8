"""The report on any set of runs: every table and figure that they allow, context by context."""

from dataclasses import replace
from typing import Any

from fsbench.analysis.report_spec import ItemSpec
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.extras import own_measures
from fsbench.analysis.runs.grid import Grid, grids
from fsbench.analysis.runs.samples import Results
from fsbench.basics.words import counted
from fsbench.configs import catalog
from fsbench.evaluation.metrics import ACCURACIES
from fsbench.report.content import Report, Section
from fsbench.report.item import ReportItem
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.sentences import MOST_FINDINGS, map_sentences, winner_sentences
from fsbench.report.tables.listings import omissions_section
from fsbench.report.tables.notes import frontless_notes
from fsbench.store.runs import slug
from fsbench.store.schema import CLASS_SCORES

_MOST_LINES = _MOST_OWN_MEASURES = 20
_MOST_FOR_ALL_PAIRS = 12  # The Bayesian test samples anew for each pair.


def overview(results: Results, reference: str | None = None) -> Report:
    """`reference` is the optimizer that the others are tested against; by default a plugin, or else the winner."""
    samples = sorted(
        results.samples.values(),
        key=lambda s: (labels.in_reading_order(s.dataset), s.optimizer, s.key),
    )
    contexts = [grid for grid in grids(samples) if grid.samples()]
    contexts.sort(key=lambda grid: (-len(grid.samples()), repr(grid.context)))
    findings: list[str] = []
    sections, several = [Section("Findings")], len(contexts) > 1
    for number, (grid, varied) in enumerate(zip(contexts, _differences(contexts), strict=True), start=1):
        title = f"Context {number}: {_describe(grid, varied)}" if several else f"Results: {_describe(grid, {})}"
        section, found = _section(grid, title, f"context{number}_" if several else "", reference)
        room = min(MOST_FINDINGS - len(findings), max(1, MOST_FINDINGS // len(contexts)))
        findings += [f"Context {number}: {text}" if several else text for text in found[:room]]
        section.paragraphs[:0] = found[room:]
        sections.append(section)
    warnings, omissions = omissions_section(results.omissions)
    runs = counted(sum(len(sample.runs) for sample in samples), "run")
    summary = f"{runs} on {counted(len({s.dataset for s in samples if len(s.runs)}), 'data set')}."
    if several:
        summary += " Runs that differ in protocol, fitness, model, budget or seed are compared apart."
    return Report("fsbench results", summary, warnings, findings or ["No current run is stored."], sections + omissions)


def _differences(contexts: list[Grid]) -> list[dict[str, Any]]:
    """What tells each context from those that have the same protocol's name."""
    found = []
    for grid in contexts:
        namesakes = [other for other in contexts if _describe(other, {}) == _describe(grid, {})]
        found.append(labels.differences([other.context for other in namesakes])[namesakes.index(grid)])
    return found


def _describe(grid: Grid, varied: dict[str, Any]) -> str:
    def fits(option: str) -> bool:
        values = labels.record("protocol", option).items()
        # A user's table is scaled in the way that suits it, under any protocol.
        context = grid.context | {"protocol.scale": bool(grid.context.get("protocol.scale", True))}
        return all(context.get(f"protocol.{key}", value) == value for key, value in values if key != "about")

    if not any("protocol.validation" in sample.settings for sample in grid.samples()):
        name = "benchmark functions"
    elif "protocol.validation" not in grid.context:
        name = "a protocol for each table"
    else:
        name = f"protocol {next(filter(fits, catalog.options('protocol')), 'of its own')}"
    return ", ".join(filter(None, [name, labels.settings_text(varied, in_full=True)]))


def _section(grid: Grid, title: str, prefix: str, reference: str | None) -> tuple[Section, list[str]]:
    """The section, and its findings with the most important first."""
    section = Section(title)
    score = "accuracy" if grid.metrics() <= set(ACCURACIES) else "score"
    measures = [
        name for name in (f"test_{score}", "fitness", f"search_{score}", "n_selected", "seconds") if grid.has(name)
    ]
    main = f"test_{score}" if f"test_{score}" in measures else "fitness"
    areas = [name for name in ("test_hypervolume", "search_hypervolume") if grid.has(name)]
    swept = [replace(own, rows=[row for row in grid.rows if own.samples(row)]) for own in grid.families()]
    contest = len(swept) > 1
    findings: list[str] = []
    if contest or len(grid.methods) == 1:  # One optimizer's settings are judged by its sweep, on the search's rows.
        findings += winner_sentences(grid, grid.measure(main), grid.reference(reference))

    def table(kind: str, name: str, on: Grid = grid, **keys: Any) -> None:
        item = ReportItem(on, ItemSpec(kind=kind, name=prefix + name, **keys), favoured=reference)
        section.tables += TABLES[kind](item)
        findings.extend(item.findings)

    def figure(kind: str, name: str, on: Grid = grid, measure: str = main) -> None:
        item = ReportItem(on, ItemSpec(kind=kind, name=prefix + name, measure=measure), favoured=reference)
        section.plots += FIGURES[kind](item)

    for number, family in enumerate(swept, start=1):
        if len(family.methods) > 1 and family.rows:
            name = f"sweep{number}_{slug(family.methods[0].optimizer)}"
            table("sweep", name, family, measures=measures, folded=len(family.methods) * len(family.rows) > 40)
            figure("heat_map", name, family, "fitness")
    for measure in measures:
        table("summary", measure, measure=measure, folded=measure != main)
        if measure in ("fitness", main):
            table("tests", f"{measure}_tests", measure=measure, folded=True)
            table("across", f"{measure}_across", measure=measure, folded=measure != main or len(grid.methods) > 6)
        if measure == main and (len(grid.methods) <= _MOST_FOR_ALL_PAIRS or grid.reference(reference)):
            table("bayesian", f"{measure}_bayesian", measure=measure, folded=len(grid.methods) > 6)
    for measure in filter(grid.has, CLASS_SCORES):
        table("summary", measure, measure=measure, statistics=["mean", "std"], folded=True)
        table("across", f"{measure}_across", measure=measure, folded=True)
    own = {slug(measure).lower(): measure for measure in own_measures(grid)[:_MOST_OWN_MEASURES]}
    for name, measure in (own | {name: name for name in ("diversity", "exploration") if grid.has(name)}).items():
        table("summary", name, measure=measure, statistics=["mean", "std"], folded=True)
    if main != "fitness":
        table("held_out", "held_out", folded=len(grid.samples()) > 40)
    elif f"search_{score}" in measures:
        findings.append(f"No rows were held out: each {score} is a search score, which flatters.")
    for area in areas:
        table("summary", area, measure=area, statistics=["mean", "std"], folded=area != areas[0])
    if areas:
        table("fronts", "fronts", folded=True)
        if contest:
            findings += winner_sentences(grid, grid.measure(areas[0]))
    elif "n_selected" in measures:
        section.paragraphs += frontless_notes(grid)
    if "n_selected" in measures:
        table("columns", "stability", folded=len(grid.samples()) > 6)
    table("methods", "methods", folded=True)
    # A figure with a line for each of very many settings shows nothing; the heat maps have them all.
    drawn = grid.at_best_settings() if len(grid.methods) > _MOST_LINES else grid
    for kind in ("critical_difference", "means", "box", "convergence", "targets", "held_out"):
        if kind != "means" or min(len(drawn.rows), len(drawn.methods)) > 1:
            figure(
                kind,
                kind,
                drawn,
                "fitness" if kind == "critical_difference" and drawn is grid and not contest else main,
            )
    for area in areas:
        figure("fronts", area.replace("hypervolume", "fronts"), drawn, area)
    figure("diversity", "diversity", drawn)
    figure("exploration", "exploration", drawn)
    if (ours := drawn.reference(reference)) and len(drawn.having("exploration").methods) > 1 and len(drawn.rows) > 1:
        figure("exploration", "exploration_reference", drawn.only([ours]))
    for name, measure in own.items():
        figure("curve", name, drawn, measure)
    figure("maps", "maps")
    return section, (findings or winner_sentences(grid, grid.measure("fitness"))) + map_sentences(grid.methods)

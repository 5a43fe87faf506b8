"""The report on any set of runs: every table and figure that they allow, context by context."""

from collections import defaultdict
from typing import Any

from fsbench import catalog
from fsbench.analysis import labels, stats
from fsbench.analysis.grid import Grid, Method, grids
from fsbench.analysis.labels import p_text
from fsbench.analysis.report_spec import ItemSpec
from fsbench.analysis.samples import Results
from fsbench.report.content import Report, Section
from fsbench.report.item import ReportItem
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.tables.listings import map_findings, omissions_section
from fsbench.store.runs import slug
from fsbench.words import counted, listing

_TABULATED = ("test_accuracy", "fitness", "search_accuracy", "n_selected", "seconds")


def overview(results: Results) -> Report:
    samples = sorted(results.samples.values(), key=lambda s: (s.dataset, s.optimizer, s.key))
    contexts = [grid for grid in grids(samples) if grid.samples()]
    contexts.sort(key=lambda grid: (-len(grid.samples()), repr(grid.context)))
    findings, sections = [], [Section("Findings")]
    for number, (grid, varied) in enumerate(zip(contexts, _differences(contexts), strict=True), start=1):
        several = len(contexts) > 1
        title = f"Context {number}: {_describe(grid, varied)}" if several else f"Results: {_describe(grid, {})}"
        section, found = _section(grid, title, f"context{number}_" if several else "")
        findings += [f"Context {number}. {finding}" if several else finding for finding in found]
        sections.append(section)
    warnings, omissions = omissions_section(results.omissions)
    runs = counted(sum(len(sample.runs) for sample in samples), "run")
    summary = f"{runs} on {counted(len({s.dataset for s in samples if len(s.runs)}), 'data set')}."
    if len(contexts) > 1:
        summary += " Runs that differ in protocol, fitness, classifier, budget or seed are compared apart."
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
        return all(grid.context.get(f"protocol.{key}", value) == value for key, value in values if key != "about")

    if "protocol.validation" not in grid.context:
        name = "benchmark functions"
    else:
        name = f"protocol {next(filter(fits, catalog.options('protocol')), 'of its own')}"
    return ", ".join(filter(None, [name, labels.settings_text(varied, in_full=True)]))


def _section(grid: Grid, title: str, prefix: str) -> tuple[Section, list[str]]:
    section = Section(title)
    measures = [name for name in _TABULATED if grid.has(name)]
    main = "test_accuracy" if "test_accuracy" in measures else "fitness"
    findings = [_standing(grid, main)]

    def table(kind: str, name: str, on: Grid = grid, **keys: Any) -> None:
        item = ReportItem(on, ItemSpec(kind=kind, name=prefix + name, **keys))
        section.tables += TABLES[kind](item)
        findings.extend(item.findings)

    def figure(kind: str, name: str, on: Grid = grid) -> None:
        section.plots += FIGURES[kind](ReportItem(on, ItemSpec(kind=kind, name=prefix + name, measure=main)))

    if main == "test_accuracy":
        table("held_out", "held_out")
    elif "search_accuracy" in measures:
        findings.append("No rows were held out: each accuracy is a search score, which flatters.")
    for measure in measures:
        table("summary", measure, measure=measure, folded=measure != main)
        if measure in ("fitness", "test_accuracy"):
            table("tests", f"{measure}_tests", measure=measure, folded=measure != main)
            table("across", f"{measure}_across", measure=measure, folded=measure != main or len(grid.methods) > 6)
    families: dict[str, list[Method]] = defaultdict(list)
    for method in grid.methods:
        families[method.optimizer].append(method)
    for number, (optimizer, family) in enumerate(families.items(), start=1):
        if len(family) > 1:
            swept = grid.only(family)
            swept = Grid([row for row in grid.rows if swept.samples(row)], family, grid.context)
            table("sweep", f"sweep{number}_{slug(optimizer)}", swept, measures=measures)
            figure("heat_map", f"sweep{number}_{slug(optimizer)}", swept)
    if "n_selected" in measures:
        table("columns", "stability", folded=len(grid.samples()) > 6)
    table("methods", "methods", folded=True)
    for kind in ("critical_difference", "means", "box", "convergence", "held_out", "maps"):
        if kind != "means" or min(len(grid.rows), len(grid.methods)) > 1:
            figure(kind, kind)
    return section, findings + map_findings(grid.methods)


def _standing(grid: Grid, name: str) -> str:
    measure = grid.measure(name)
    label, leader = measure.label.lower(), grid.leader(measure)
    rows, losses = grid.losses(measure)
    if not rows:
        return f"No data set has runs of all {len(grid.methods)} methods, so they are not ranked."
    if len(grid.methods) == 1:
        means = listing(f"{measure.text(leader.mean(row, measure))} on {row.name}" for row in rows)
        return f"{leader.label} has a mean {label} of {means}."
    ranks = stats.ranks(losses).mean(axis=0)
    first = listing(m.label for m, rank in zip(grid.methods, ranks, strict=True) if rank == ranks.min())
    test = "" if (p := stats.friedman(losses)) is None else f"; Friedman's p = {p_text(p)}"
    where = counted(len(rows), "data set") if len(rows) > 1 else rows[0].name
    return f"First of {len(grid.methods)} in {label} on {where}: {first} (mean rank {ranks.min():.2f}{test})."

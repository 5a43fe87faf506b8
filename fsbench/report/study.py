"""The report on a study: its own tables and figures, beside the paper's numbers and claims."""

import math
from collections import Counter
from dataclasses import replace

from fsbench.analysis import labels
from fsbench.analysis.samples import Gap, Results
from fsbench.report import claims, listings, published
from fsbench.report.checks import Trial
from fsbench.report.definition import Claim, Item, listed
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.model import Entry, Report, Section, Table, Tally
from fsbench.report.outline import Outline
from fsbench.report.overview import overview
from fsbench.report.published import Judged
from fsbench.report.scene import Scene
from fsbench.report.summaries import reproduced
from fsbench.words import counted, listing


def study_report(outline: Outline, results: Results) -> Report:
    """A study that lists no sections gets the tables that any set of runs gets."""
    study, paper = outline.study, outline.paper
    top = Section("Findings", [str(note) for note in outline.definition.notes])
    sections, scenes = [top], []
    for part, tables, figures in outline.parts:
        section = Section(part.title, [part.text] if part.text else [])
        for scene in (scene for item in tables for scene in _scenes(outline, item, results)):
            built = TABLES[scene.item.kind](scene)
            if built and paper and scene.item.published is not None:
                built[0].notes += [f"Erratum: {text}" for text in paper.errata(scene.item.published)]
                built[0].notes.append(
                    f"The paper's numbers are from Table {scene.item.published} of {paper.entry.credit}."
                )
            section.tables += built
            scenes.append(scene)
        for scene in (scene for item in figures for scene in _scenes(outline, item, results)):
            section.plots += FIGURES[scene.item.kind](scene)
        if section.tables or section.plots:
            sections.append(section)

    findings = [_headline(scene) for scene in scenes if scene.item.headline and reproduced(scene.judged)]
    if judged := [cell for scene in scenes for cell in scene.judged]:
        top.tables.append(_scorecard(scenes))
        share = reproduced(judged)
        findings.append(f"In all, {share} comparable means are reproduced." if share else "No mean can be compared.")
    verdicts: dict[str, list[str]] = {word: [] for word in claims.VERDICTS}
    if outline.claims:
        top.tables.append(_claims(outline, results))
        for claim, verdict, _ in top.tables[-1].lines:
            verdicts[verdict.text].append(claim.text)
        findings.append(f"The paper's claims: {', '.join(f'{len(own)} {word}' for word, own in verdicts.items())}.")
    findings += [f"{scene.item.title or scene.item.name}. {text}" for scene in scenes for text in scene.findings]
    if outline.parts:
        findings += listings.map_findings([m for scene in scenes if scene.item.headline for m in scene.grid.methods])
    else:
        general = overview(replace(results, gaps=[]))
        findings, sections = findings + general.findings, sections + general.sections[1:]
    unavailable = [Gap("unavailable", name, "", "", reason) for name, reason in study.missing.items()]
    warnings, gaps = listings.gaps_section(unavailable + results.gaps)
    title, summary = outline.about.get("title", f"Study {study.name}"), outline.about.get("summary", "")
    tally = _tally(outline, results, judged, verdicts)
    return Report(str(title), str(summary), _departures(outline) + warnings, findings, sections + gaps, tally=tally)


def _tally(outline: Outline, results: Results, judged: list[Judged], verdicts: dict[str, list[str]]) -> Tally:
    samples = results.samples.values()
    # One set of runs may stand in two tables.
    times = {(cell.row, cell.method.sample(cell.row)): cell for cell in judged if cell.measure.name == "seconds"}
    timed = None
    if outline.paper and times:
        ours = math.fsum(cell.method.mean(cell.row, cell.measure) or 0 for cell in times.values())
        theirs = math.fsum(float(cell.printed) for cell in times.values())
        timed = ours * outline.paper.entry.runs, theirs * outline.paper.entry.runs
    seconds = math.fsum(value for sample in samples for value in sample.values("seconds"))
    return Tally(Counter(cell.verdict for cell in judged), verdicts, sum(len(s.runs) for s in samples), seconds, timed)


def _scenes(outline: Outline, item: Item, results: Results) -> list[Scene]:
    """One for each context in the item's runs."""
    found = outline.grids(item, results)
    scenes = []
    for number, varied in enumerate(labels.differences([grid.context for grid in found])):
        title = f"{item.title} ({labels.settings_text(varied, in_full=True)})".strip()
        own = replace(item, name=f"{item.name}-{number + 1}", title=title) if len(found) > 1 else item
        scenes.append(Scene(found[number], own, outline.definition, outline.paper))
    return scenes


def _departures(outline: Outline) -> list[str]:
    overrides, warnings = outline.study.overrides, []
    full = outline.study.definition.get("settings", {}).get("repeats", 30)
    if (repeats := overrides.get("repeats", full)) < full:
        runs = counted(repeats, "run")
        warnings.append(f"Quick version: {runs} for each cell, not {full}. Verdicts are tentative.")
    if narrowed := [name for key in ("dataset", "optimizer") for name in listed(overrides.get(key))]:
        warnings.append(f"Only a part of the study was asked for: {listing(narrowed)}.")
    if outline.changed:
        warnings.append(outline.changed + (" Nothing is judged against the paper." if outline.paper else ""))
    return warnings


def _headline(scene: Scene) -> str:
    parts = []
    for method in scene.grid.methods:
        if share := reproduced(scene.judged, method):
            own = [cell for cell in scene.judged if cell.method is method and cell.verdict in ("better", "worse")]
            misses = listing((f"{cell.verdict} on {cell.row.name}" for cell in own), 3)
            parts.append(f"{method.label} on {share}" + (f" ({misses})" if misses else ""))
    return f"{scene.title(f'Mean {scene.measure.label.lower()}')} is reproduced for {'; '.join(parts)}."


def _scorecard(scenes: list[Scene]) -> Table:
    header = ["Table", "Measures", *(word.capitalize() for word in published.VERDICTS)]
    table = Table("scorecard", "Printed means beside ours", header, 2, notes=[published.RULE])
    for scene in (scene for scene in scenes if scene.judged):
        tally = Counter(cell.verdict for cell in scene.judged)
        measures = ", ".join(dict.fromkeys(cell.measure.label.lower() for cell in scene.judged))
        counts = (Entry(str(tally[word]), tone=word if tally[word] else "") for word in published.VERDICTS)
        table.add(scene.item.title or scene.item.name, measures, *counts)
    return table


def _claims(outline: Outline, results: Results) -> Table:
    table = Table("claims", "The paper's claims", ["Claim", "Verdict", "Our runs"], 3, notes=[claims.RULE])
    for claim in outline.claims:
        verdict, grounds = _decide(outline, claim, results)
        table.add(claim.text, Entry(verdict, tone=verdict), f"{grounds} {claim.note}".strip(), new_block=True)
    return table


def _decide(outline: Outline, claim: Claim, results: Results) -> tuple[str, str]:
    if claim.kind == "untestable" or outline.changed:
        return "untestable", outline.changed
    # The paper knew no plugin.
    found = [grid.only(m for m in grid.methods if not m.is_plugin) for grid in outline.grids(claim, results)]
    if len(found) > 1:
        return "untestable", "Its runs differ in protocol, fitness, classifier or budget."
    present = {name for grid in found for name in [*(r.name for r in grid.rows), *(m.optimizer for m in grid.methods)]}
    wanted = [*outline.row_names(claim), *outline.declared(claim, "optimizer")]
    if (absent := [name for name in wanted if name not in present]) or not found:
        return "untestable", f"This run of the study leaves out {listing(absent, 6) or 'its methods'}."
    runs = claim.runs or (outline.paper.entry.runs if outline.paper else None)
    return claims.decide(Trial(found[0], claim, outline.definition, runs))

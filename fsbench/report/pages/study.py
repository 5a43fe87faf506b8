"""The report on a study: its own tables and figures, beside the paper's numbers and claims."""

import math
from collections import Counter
from dataclasses import replace

from fsbench.analysis import labels
from fsbench.analysis.claim_kinds import Evidence
from fsbench.analysis.claims import CLAIM_RULE, CLAIM_VERDICTS, decide
from fsbench.analysis.report_spec import Claim, ItemSpec, listed
from fsbench.analysis.samples import Omission, Results
from fsbench.analysis.verdicts import MEAN_RULE, MEAN_VERDICTS, Judged
from fsbench.report.content import Entry, PageTable, Report, Section, Tally
from fsbench.report.item import ReportItem
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.pages.outline import Outline
from fsbench.report.pages.overview import overview
from fsbench.report.sentences import MOST_FINDINGS, map_sentences, winner_sentences
from fsbench.report.tables.listings import omissions_section
from fsbench.report.tables.summaries import reproduced
from fsbench.words import counted, listing

_MOST_WINNERS = 2  # Of the findings; the rest are on the paper's numbers and claims.


def study_report(outline: Outline, results: Results, reference: str | None = None) -> Report:
    """A study that lists no sections gets the tables that any set of runs gets."""
    study, paper = outline.study, outline.paper
    top = Section("Findings", [str(note) for note in outline.definition.notes])
    sections, items = [top], []
    for part, tables, figures in outline.parts:
        section = Section(part.title, [part.text] if part.text else [])
        for item in (item for spec in tables for item in _items(outline, spec, results, reference)):
            built = TABLES[item.spec.kind](item)
            if built and paper and item.spec.published is not None:
                built[0].notes += [f"Erratum: {text}" for text in paper.errata(item.spec.published)]
                built[0].notes.append(
                    f"The paper's numbers are from Table {item.spec.published} of {paper.entry.credit}."
                )
            section.tables += built
            items.append(item)
            section.paragraphs += (_titled(item, text) for text in item.findings)
        for item in (item for spec in figures for item in _items(outline, spec, results, reference)):
            section.plots += FIGURES[item.spec.kind](item)
        if section.tables or section.plots:
            sections.append(section)

    findings = _winners(items)
    findings += [_headline(item) for item in items if item.spec.headline and reproduced(item.judged)][:1]
    if judged := [cell for item in items for cell in item.judged]:
        top.tables.append(_scorecard(items))
        share = reproduced(judged)
        findings.append(f"In all, {share} comparable means are reproduced." if share else "No mean can be compared.")
    verdicts: dict[str, list[str]] = {word: [] for word in CLAIM_VERDICTS}
    if outline.claims:
        top.tables.append(_claims(outline, results))
        for claim, verdict, _ in top.tables[-1].lines:
            verdicts[verdict.text].append(claim.text)
        findings.append(f"The paper's claims: {', '.join(f'{len(own)} {word}' for word, own in verdicts.items())}.")
    if outline.parts:
        findings += [_titled(item, text) for item in items for text in item.findings]
        findings += map_sentences([m for item in items if item.spec.headline for m in item.grid.methods])
    else:
        general = overview(replace(results, omissions=[]), reference or outline.definition.reference)
        findings, sections = (
            general.findings[: MOST_FINDINGS - len(findings)] + findings,
            sections + general.sections[1:],
        )
    findings = list(dict.fromkeys(findings))[:MOST_FINDINGS]
    for section in sections[1:]:
        section.paragraphs = [text for text in section.paragraphs if text not in findings]
    unavailable = [Omission("unavailable", name, "", "", reason) for name, reason in study.missing.items()]
    warnings, omissions = omissions_section(unavailable + results.omissions)
    title, summary = outline.about.get("title", f"Study {study.name}"), outline.about.get("summary", "")
    tally = _tally(outline, results, judged, verdicts)
    return Report(
        str(title), str(summary), _departures(outline) + warnings, findings, sections + omissions, tally=tally
    )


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


def _items(outline: Outline, spec: ItemSpec, results: Results, reference: str | None) -> list[ReportItem]:
    """One for each context in the spec's runs."""
    found = outline.grids(spec, results, reference)
    items = []
    for number, varied in enumerate(labels.differences([grid.context for grid in found])):
        title = f"{spec.title} ({labels.settings_text(varied, in_full=True)})".strip()
        own = replace(spec, name=f"{spec.name}-{number + 1}", title=title) if len(found) > 1 else spec
        items.append(ReportItem(found[number], own, outline.definition, outline.paper, reference))
    return items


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


def _winners(items: list[ReportItem]) -> list[str]:
    """Who won in the study's main tables, which are those with the user's method if there is one."""
    contests = [
        item for item in items if item.spec.kind in ("standings", "summary", "sweep") and len(item.grid.families()) > 1
    ]
    contests = [item for item in contests if item.users_method] or contests
    main = [item for item in contests if item.spec.headline or item.spec.kind == "standings"] or contests[:1]
    sentences = []
    for item in main:
        names = item.spec.measures if item.spec.kind == "sweep" else [item.spec.measure]
        for name in [name for name in names if item.grid.has(name)][:1]:
            found = winner_sentences(item.grid, item.grid.measure(name), item.users_method)
            sentences += [_titled(item, text) for text in found]
    return sentences[:_MOST_WINNERS]


def _titled(item: ReportItem, sentence: str) -> str:
    return f"{item.spec.title}: {sentence}" if item.spec.title else sentence


def _headline(item: ReportItem) -> str:
    """How the table's reference fares against its printed means, or else the first method that has some."""
    judged = [method for method in item.grid.methods if reproduced(item.judged, method)]
    method = next((method for method in judged if method.optimizer == item.definition.reference), judged[0])
    own = [cell for cell in item.judged if cell.method is method and cell.verdict in ("better", "worse")]
    misses = listing((f"{cell.verdict} on {cell.row.name}" for cell in own), 3)
    share = f"{reproduced(item.judged, method)} comparable data sets" + (f" (ours is {misses})" if misses else "")
    return _titled(item, f"The printed mean {item.measure.noun} of {method.label} is reproduced on {share}.")


def _scorecard(items: list[ReportItem]) -> PageTable:
    header = ["Table", "Measures", *(word.capitalize() for word in MEAN_VERDICTS)]
    table = PageTable("scorecard", "Printed means beside ours", header, 2, notes=[MEAN_RULE])
    for item in (item for item in items if item.judged):
        tally = Counter(cell.verdict for cell in item.judged)
        measures = ", ".join(dict.fromkeys(cell.measure.noun for cell in item.judged))
        counts = (Entry(str(tally[word]), tone=word if tally[word] else "") for word in MEAN_VERDICTS)
        table.add(item.spec.title or item.spec.name, measures, *counts)
    return table


def _claims(outline: Outline, results: Results) -> PageTable:
    table = PageTable("claims", "The paper's claims", ["Claim", "Verdict", "Our runs"], 3, notes=[CLAIM_RULE])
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
    return decide(Evidence(found[0], claim, outline.definition, runs))

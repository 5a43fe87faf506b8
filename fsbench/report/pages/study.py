"""The report on a study: its own tables and figures, beside the paper's numbers and claims."""

import math
from collections import Counter
from dataclasses import replace

from fsbench.analysis.papers.claims import CLAIM_VERDICTS
from fsbench.analysis.papers.verdicts import Judged, distinct
from fsbench.analysis.report_spec import ItemSpec, listed
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.samples import Omission, Results
from fsbench.basics.words import counted, listing
from fsbench.report.content import PageTable, Plot, Report, Section, Tally
from fsbench.report.figures import agreement
from fsbench.report.item import ReportItem
from fsbench.report.kinds import FIGURES, TABLES
from fsbench.report.pages import judgement
from fsbench.report.pages.outline import OF_SEVERAL_MEASURES, Outline
from fsbench.report.pages.overview import overview
from fsbench.report.sentences import MOST_FINDINGS, map_sentences, winner_sentences
from fsbench.report.tables.listings import omissions_section
from fsbench.report.tables.notes import WRONG_TARGET, target_notes, wrong_targets

_MOST_WINNERS = 2  # Of the findings; the rest are on the paper's numbers and claims.


def study_report(outline: Outline, results: Results, reference: str | None = None) -> Report:
    """A study that lists no sections gets the tables that any set of runs gets."""
    study, notes = outline.study, [str(note) for note in outline.definition.notes]
    sections, items = _sections(outline, results, reference)
    judged = [cell for item in items if item.spec.kind != "readings" for cell in item.judged]
    cells, rulings = distinct(judged), judgement.rule_on_claims(outline, results)
    proposed = outline.definition.reference or next((cell.method.optimizer for cell in cells), "")
    verdicts = [judgement.scorecard(cells, proposed)] if cells else []
    verdicts += [judgement.claims_table(rulings)] if rulings else []
    on_means = judgement.mean_sentences(items, cells, proposed, outline.paper.entry.rests_on if outline.paper else "")
    on_claims = judgement.claim_sentences(rulings)
    collapsed = map_sentences([m for item in items if item.spec.headline for m in item.grid.methods])

    if outline.is_of_a_paper:
        contests = _winners(items) if any(item.users_method for item in items) else _winners(items[::-1])[:1]
        contests += [text for item in items if item.spec.kind == "against_random" for text in item.findings][:1]
        findings = on_means + on_claims + contests
        top = [
            Section("Findings", plots=agreement.of_means(cells, proposed) or agreement.of_counts(rulings)),
            Section("Verdicts", tables=verdicts),
            *([Section("How we read the paper", notes + collapsed)] if notes or collapsed else []),
        ]
    else:
        findings = _winners(items) + on_claims + [_titled(item, text) for item in items for text in item.findings]
        findings, top = findings + collapsed, [Section("Findings", notes, verdicts)]
    if not outline.parts:
        general = overview(replace(results, omissions=[]), reference or outline.definition.reference)
        findings, sections = general.findings[: MOST_FINDINGS - len(findings)] + findings, general.sections[1:]
    findings = list(dict.fromkeys(findings))[:MOST_FINDINGS]
    for section in sections:
        section.paragraphs = [text for text in section.paragraphs if text not in findings]
    unavailable = [Omission("unavailable", name, "", "", reason) for name, reason in study.missing.items()]
    warnings, omissions = omissions_section(unavailable + results.omissions)
    title, summary = outline.about.get("title", f"Study {study.name}"), outline.about.get("summary", "")
    samples = results.samples.values()
    tally = Tally(
        cells=Counter(cell.verdict for cell in cells),
        own=Counter(cell.verdict for cell in cells if cell.method.optimizer == proposed),
        claims={word: [own.claim.text for own in rulings if own.verdict == word] for word in CLAIM_VERDICTS},
        runs=sum(len(sample.runs) for sample in samples),
        seconds=math.fsum(value for sample in samples for value in sample.values("seconds")),
        timed=_timed(judged, outline.paper.entry.runs) if outline.paper else None,
    )
    warnings = _departures(outline) + warnings
    return Report(str(title), str(summary), warnings, findings, top + sections + omissions, tally=tally)


def _sections(outline: Outline, results: Results, reference: str | None) -> tuple[list[Section], list[ReportItem]]:
    """The sections that the study lists, and the items behind their tables."""
    sections, items, paper = [], [], outline.paper
    for part, tables, figures in outline.parts:
        section = Section(part.title, [part.text] if part.text else [])
        for item in (item for spec in tables for item in _items(outline, spec, results, reference)):
            built = TABLES[item.spec.kind](item)
            if built and paper and item.spec.published is not None and item.spec.kind != "readings":
                built[0].notes += [
                    f"A suspected error in the paper: {text}" for text in paper.errata(item.spec.published)
                ]
                built[0].notes.append(
                    f"The paper's numbers are from Table {item.spec.published} of {paper.entry.credit}."
                )
            section.tables += (_table_with_warnings(table, item) for table in built)
            items.append(item)
            if not (paper and item.spec.published):  # The paper's own tables are summed up by their verdicts.
                section.paragraphs += (_titled(item, text) for text in item.findings)
        for item in (item for spec in figures for item in _items(outline, spec, results, reference)):
            section.plots += (_plot_with_warnings(plot, item) for plot in FIGURES[item.spec.kind](item))
        if section.tables or section.plots:
            sections.append(section)
    return sections, items


def _table_with_warnings(table: PageTable, item: ReportItem) -> PageTable:
    warned = wrong_targets(item.grid.rows)
    for line in table.lines:
        if line[0].text in warned:
            line[0] = replace(line[0], mark=table.footnote(WRONG_TARGET))
    return table


def _plot_with_warnings(plot: Plot, item: ReportItem) -> Plot:
    return replace(plot, notes=[*plot.notes, *target_notes(item.grid.rows)])


def _timed(judged: list[Judged], runs: int) -> tuple[float, float] | None:
    # One set of runs may stand in two tables.
    times = {(cell.row, cell.method.sample(cell.row)): cell for cell in judged if cell.measure.name == "seconds"}
    ours = math.fsum(cell.method.mean(cell.row, cell.measure) or 0 for cell in times.values())
    theirs = math.fsum(float(cell.printed) for cell in times.values())
    return (ours * runs, theirs * runs) if times else None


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
        item
        for item in items
        if item.spec.kind in ("standings", "summary", "sweep", "matrix") and len(item.grid.families()) > 1
    ]
    contests = [item for item in contests if item.users_method] or contests
    main = [item for item in contests if item.spec.headline or item.spec.kind == "standings"] or contests[:1]
    sentences = []
    for item in main:
        names = item.spec.measures if item.spec.kind in OF_SEVERAL_MEASURES else [item.spec.measure]
        for name in [name for name in names if item.grid.has(name)][:1]:
            found = winner_sentences(item.grid, item.grid.measure(name), item.users_method)
            sentences += [_titled(item, text) for text in found]
    return sentences[:_MOST_WINNERS]


def _titled(item: ReportItem, sentence: str) -> str:
    return f"{item.spec.title}: {sentence}" if item.spec.title else sentence

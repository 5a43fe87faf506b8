"""The verdicts that open a study's page: on the paper's printed means, and on its claims."""

from collections import Counter
from collections.abc import Sequence

from fsbench.analysis.papers.claims import CLAIM_RULE, CLAIM_VERDICTS, PAPER_RULE, Finding, Ruling, decide
from fsbench.analysis.papers.evidence import Evidence
from fsbench.analysis.papers.verdicts import MEAN_RULE, MEAN_VERDICTS, Judged, reproduced
from fsbench.analysis.report_spec import Claim
from fsbench.analysis.runs.samples import Results
from fsbench.basics.words import listing
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.pages.outline import Outline

_FAR = 3  # Standard errors. One STD is a wide tolerance for a mean of many runs, so the page counts these too.


def scorecard(cells: Sequence[Judged], proposed: str) -> PageTable:
    """The proposed method by measure, then each other method, then all."""
    header = [
        "Method",
        "Measure",
        *(word.capitalize() for word in MEAN_VERDICTS),
        f"Reproduced, but over {_FAR} SE off",
    ]
    table = PageTable("scorecard", "Printed means beside ours", header, 2)
    groups: dict[tuple[str, str], list[Judged]] = {}
    for cell in sorted(cells, key=lambda cell: cell.method.optimizer != proposed):
        measure = cell.measure.noun if cell.method.optimizer == proposed else "all"
        groups.setdefault((cell.method.label_with({}), measure), []).append(cell)
    for names, own in [*groups.items(), (("All", "all"), list(cells))]:
        tally = Counter(cell.verdict for cell in own)
        counts = (Entry(str(tally[word]), tone=word if tally[word] else "") for word in MEAN_VERDICTS)
        table.add(*names, *counts, str(_far_off(own)), new_block=names[0] == "All")
    table.notes += [
        MEAN_RULE,
        "A mean that the paper prints more than once counts once, and times do not count. SE is the standard error "
        "of the difference between the two means.",
    ]
    return table


def _far_off(cells: Sequence[Judged]) -> int:
    return sum(cell.verdict == "reproduced" and abs(cell.errors or 0) > _FAR for cell in cells)


def mean_sentences(items: Sequence[ReportItem], cells: Sequence[Judged], proposed: str, basis: str) -> list[str]:
    """The proposed method in the first headline table that prints it, every distinct mean, and what both rest on."""
    if not reproduced(cells):
        return ["No mean can be compared."] if cells else []
    headlines = (_own_sentence(item, proposed) for item in items if item.spec.headline)
    tally = Counter(cell.verdict for cell in cells)
    everything = (
        f"Over all methods and measures, {reproduced(cells)} comparable means are reproduced. Ours is better in "
        f"{tally['better'] or 'none'} and worse in {tally['worse'] or 'none'}."
    ) + f" Another {tally['not comparable']} cannot be compared." * bool(tally["not comparable"])
    return [f"{next(filter(None, headlines), '')} {everything} {basis}".strip()]


def _own_sentence(item: ReportItem, proposed: str) -> str:
    own = [cell for cell in item.judged if cell.method.optimizer == proposed]
    own = [cell for cell in own if cell.measure == own[0].measure]
    if not reproduced(own):
        return ""
    rows = {word: [cell.row.name for cell in own if cell.verdict == word] for word in MEAN_VERDICTS}
    asides = [f"ours is {word} on {listing(rows[word], 3)}" for word in ("better", "worse") if rows[word]]
    asides += [f"{len(rows['not comparable'])} more cannot be compared"] * bool(rows["not comparable"])
    return (
        f"The mean {own[0].measure.noun} of {own[0].method.label_with({})} in Table {item.spec.published} is "
        f"reproduced on {reproduced(own)} comparable data sets" + f" ({'; '.join(asides)})" * bool(asides) + "."
    )


def rule_on_claims(outline: Outline, results: Results) -> list[Ruling]:
    return [
        Ruling(claim, {name: _find(outline, form, results) for name, form in forms.items()})
        for claim, forms in outline.claims
    ]


def _find(outline: Outline, claim: Claim, results: Results) -> Finding:
    if claim.kind == "untestable" or outline.changed:
        return Finding("untestable", outline.changed)
    # The paper knew no plugin.
    found = [grid.only(m for m in grid.methods if not m.is_plugin) for grid in outline.grids(claim, results)]
    if len(found) > 1:
        return Finding("untestable", "Its runs differ in protocol, fitness, classifier or budget.")
    present = {name for grid in found for name in [*(r.name for r in grid.rows), *(m.optimizer for m in grid.methods)]}
    wanted = [*outline.row_names(claim), *outline.declared(claim, "optimizer")]
    if (absent := [name for name in wanted if name not in present]) or not found:
        return Finding("untestable", f"This run of the study leaves out {listing(absent, 6) or 'its methods'}.")
    runs = claim.runs or (outline.paper.entry.runs if outline.paper else None)
    return decide(Evidence(found[0], claim, outline.definition, runs, []), outline.paper)


def claims_table(rulings: Sequence[Ruling]) -> PageTable:
    """A claim with several readings has a line for each."""
    cited = any(ruling.claim.section for ruling in rulings)
    header = ["Claim", "Verdict", "Our runs", *["Section"] * cited]
    table = PageTable("claims", "The paper's claims", header, len(header), notes=[CLAIM_RULE, *[PAPER_RULE] * cited])
    for claim, findings in rulings:
        for number, (reading, (verdict, grounds, *_)) in enumerate(findings.items(), start=1):
            seen = [f"{reading}:" * bool(reading), grounds, claim.note * (number == len(findings))]
            texts = [" ".join(filter(None, seen)), *[claim.section] * cited]
            table.add(claim.text, Entry(verdict, tone=verdict), *texts, new_block=number == 1)
    return table


def claim_sentences(rulings: Sequence[Ruling]) -> list[str]:
    """How many claims have each verdict, and then the headline claims by name."""
    if not rulings:
        return []
    tally = Counter(ruling.verdict for ruling in rulings)
    counts = ", ".join(f"{tally[word]} {word}" for word in CLAIM_VERDICTS if tally[word])
    sentences = [f"The paper's claims: {counts}."]
    for word in CLAIM_VERDICTS[:3]:
        if named := [_headline(own) for own in rulings if own.claim.headline and own.verdict == word]:
            sentences.append(f"{word.capitalize()}: {'; '.join(named)}.")
    return [" ".join(sentences)]


def _headline(ruling: Ruling) -> str:
    """The claim, with the readings that give another verdict, and with the evaluations that a win rests on."""
    asides = [
        f"{own.verdict} under the reading “{name}”"
        for name, own in ruling.findings.items()
        if own.verdict != ruling.verdict
    ]
    asides += [own.effort.rstrip(".") for own in ruling.findings.values() if own.effort][:1]
    return f"“{ruling.claim.text.rstrip('.')}”" + f" ({'; '.join(asides)})" * bool(asides)

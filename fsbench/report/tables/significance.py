"""Tables of tests: between methods on each data set, across data sets, and on pooled runs."""

from collections import Counter

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.comparisons import SIGNS, TESTS, Outcome, compare, contrasts, paired, pooled_tests, pooled_values
from fsbench.analysis.grid import GridRow, Method
from fsbench.analysis.labels import p_text
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.tables.summaries import run_notes
from fsbench.words import counted


def outcome_entry(outcome: Outcome | None) -> Entry:
    """The p-value and its sign, in bold if it is significant."""
    return Entry(f"{p_text(outcome.p)} {outcome.sign}", bold=outcome.sign != "=") if outcome else Entry("–")


def tests(item: ReportItem) -> list[PageTable]:
    """One method against each of the others, on each data set."""
    grid, spec, measure = item.grid, item.spec, item.measure
    chosen = grid.select(spec.reference) if spec.reference else [grid.leader(measure)]
    if not chosen or len(grid.methods) < 2:
        return []
    reference = chosen[0]
    others = [method for method in grid.methods if method is not reference]
    header = ["Data set", measure.label, *(method.label for method in others)]
    table = item.table(f"Tests of {measure.label.lower()} against {reference.label}", header, 2)
    tallies: list[Counter[str]] = [Counter() for _ in others]
    for row in grid.rows:
        outcomes = [compare(grid, row, reference, m, measure, spec.test, item.definition.continuity) for m in others]
        table.add(row.name, "p", *map(outcome_entry, outcomes), new_block=bool(spec.published))
        for tally, outcome in zip(tallies, outcomes, strict=True):
            tally[outcome.sign if outcome else ""] += 1
        printed = [_printed(item, table, row, reference, *pair) for pair in zip(others, outcomes, strict=True)]
        if any(entry.text for entry in printed):
            table.add(row.name, "Paper", *printed)
    counts = (" / ".join(str(tally[sign]) for sign in SIGNS) for tally in tallies)
    table.add("All", "Count of + / = / −", *counts, new_block=True)
    table.notes.append(
        f"{_test_name(item)}, two-sided, not adjusted for the number of tests. + means that {reference.label} is "
        f"better at p ≤ {stats.ALPHA}, and − that it is worse. A dash: too few runs that compare."
    )
    if not spec.reference:
        table.notes.append("The reference was chosen for its mean rank in these very runs, which favours it.")
    if spec.published:
        table.notes.append(f"A printed p agrees with ours if both lie on one side of {stats.ALPHA}.")
    return [table]


def across(item: ReportItem) -> list[PageTable]:
    """Signed-rank tests on one mean for each data set: of all pairs, or of the reference against the rest."""
    grid, measure = item.grid.distinct(), item.measure
    references = grid.select(item.spec.reference) if item.spec.reference else grid.methods
    found = contrasts(grid, measure, references)
    if not found:
        return []
    header = ["Method", "Against", "Data sets", "Better / tied / worse", "Median lead", "Effect size", "p", "Holm's p"]
    table = item.table(f"{measure.label} across data sets", header, 2)
    for contrast in found:
        a, b, leads, p, effect, adjusted = contrast
        record = " / ".join(map(str, contrast.record))
        sizes = measure.text(float(np.median(leads))), f"{effect:z.2f}"
        holm = Entry(p_text(adjusted), bold=adjusted <= stats.ALPHA)
        table.add(a.label, b.label, str(len(leads)), record, *sizes, p_text(p), holm)
    table.notes.append(
        f"Wilcoxon's signed-rank test on one mean for each distinct data set, adjusted for "
        f"{counted(len(found), 'comparison')}. The effect size is the rank-biserial correlation. "
        "It and the lead are positive where the first method is the better."
    )
    return [table]


def _test_name(item: ReportItem) -> str:
    if item.measure.name == "test_accuracy":
        return "Nadeau and Bengio's corrected t-test on the shared splits"
    if item.spec.test == "t_test":
        return "Student's t-test"
    return f"Wilcoxon's rank-sum test {'with' if item.definition.continuity else 'without'} continuity correction"


def _printed(
    item: ReportItem, table: PageTable, row: GridRow, reference: Method, method: Method, ours: Outcome | None
) -> Entry:
    text = item.printed(row.name, method, "p_value")
    if text is None or ours is None or item.paper is None:
        return Entry(text or "")
    paper, number = item.paper, item.spec.published
    reason = paper.obstacle(number, row, method) or paper.obstacle(number, row, reference)
    if not reason and any(len(m.values(row, item.measure)) != paper.entry.runs for m in (reference, method)):
        reason = f"A p-value depends on the number of runs, and the paper has {paper.entry.runs}."
    if reason:
        return Entry(text, tone="not comparable", mark=table.footnote(reason))
    word = "agrees" if (float(text) <= stats.ALPHA) == (ours.p <= stats.ALPHA) else "differs"
    return Entry(f"{text} {word}", tone=word)


def pooled(item: ReportItem) -> list[PageTable]:
    grid, measure, continuity = item.grid.distinct(), item.measure, item.definition.continuity
    header = ["Method", "Against", "Mean", "Its rival's"]
    header += [f"{scope}, {name}" for scope in ("Pooled p", "+ / = / −") for name in TESTS.values()]
    table = item.table(f"Tests of {measure.label.lower()}, pooled and by data set", header, 2)
    for first, second in paired(grid, item.spec.pairs):
        pools = pooled_values(grid, first, second, measure)
        line = [Entry(measure.text(stats.mean(pool))) for pool in pools] if pools else [Entry("–")] * 2
        line += map(outcome_entry, pooled_tests(grid, first, second, measure, continuity))
        for test in TESTS:
            found = (compare(grid, row, first, second, measure, test, continuity) for row in grid.rows)
            tally = Counter(outcome.sign for outcome in found if outcome)
            line.append(Entry(" / ".join(str(tally[sign]) for sign in SIGNS)))
        table.add(first.label, second.label, *line)
    table.notes += run_notes(grid)
    table.notes.append(
        f"Two-sided tests, not adjusted for their number. + means that the method is the better at p ≤ {stats.ALPHA}, "
        "and − that it is the worse; the last two columns count data sets. Pooling adds the differences between data "
        "sets to the noise, so a pooled test is weak. It leaves out any data set where the two have unequal runs."
    )
    return [table] if table.lines else []

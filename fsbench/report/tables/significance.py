"""Tables of tests: between methods on each data set, across data sets, and on pooled runs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import (
    POOLED_TESTS,
    SIGNS,
    Contrast,
    Outcome,
    compare,
    contrasts,
    paired,
    pooled_tests,
    pooled_values,
)
from fsbench.analysis.runs.grid import GridRow, Method
from fsbench.analysis.runs.labels import p_text
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.words import counted
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.tables.notes import run_notes, sign_notes, unit_notes


def outcome_entry(outcome: Outcome | None) -> Entry:
    """The p-value and its sign, in bold if it is significant."""
    return Entry(f"{p_text(outcome.p)} {outcome.sign}", bold=outcome.sign != "=") if outcome else Entry("–")


def tally_text(outcomes: Iterable[Outcome | None]) -> str:
    signs = Counter(outcome.sign for outcome in outcomes if outcome)
    return " / ".join(str(signs[sign]) for sign in SIGNS)


def against_the_means(outcome: Outcome, reference: Method, method: Method, row: GridRow, measure: Measure) -> str:
    """A footnote for a sign that contradicts the means beside it; empty for any other."""
    lead = measure.sign * ((method.mean(row, measure) or 0) - (reference.mean(row, measure) or 0))
    if outcome.share is None or outcome.direction * lead >= 0:
        return ""
    winner, share = (reference, outcome.share) if outcome.direction > 0 else (method, 1 - outcome.share)
    return f"The test compares runs, not means. {winner.label} has the better run in {share:.0%} of the pairs."


def tests(item: ReportItem) -> list[PageTable]:
    """One method against each of the others, on each data set.

    Beside printed p-values stand the paper's own test and reference, so the user's method then gets a second table.
    """
    grid, spec, measure = item.grid, item.spec, item.measure
    if len(grid.methods) < 2 or (spec.reference and not item.reference):
        return []
    reference = item.reference or grid.winner(measure)
    others = [method for method in grid.methods if method is not reference]
    subject, names = f"Tests of {measure.noun} against {reference.label}", [method.label for method in others]
    table = item.table(subject, ["Data set", *names])
    table.unpacked = unpacked = item.table(subject, ["Data set", measure.label, *names], 2)
    test, found = spec.test or ("rank_sum" if spec.published else None), []
    for row in grid.rows:
        outcomes = [compare(grid, row, reference, m, measure, test, item.definition.continuity) for m in others]
        found.append(outcomes)
        ours = list(map(outcome_entry, outcomes))
        printed = [_printed(item, table, row, reference, *pair) for pair in zip(others, outcomes, strict=True)]
        below = (replace(entry, text=f"({entry.text})") if entry.text else None for entry in printed)
        table.add(row.name, *(replace(entry, below=theirs) for entry, theirs in zip(ours, below, strict=True)))
        unpacked.add(row.name, "p", *ours)
        if any(entry.text for entry in printed):
            unpacked.add(row.name, "Paper", *printed)
    tallies = [tally_text(line[place] for line in found) for place in range(len(others))]
    table.add("+ / = / −", *tallies, new_block=True)
    unpacked.add("All", "Count of + / = / −", *tallies)
    table.notes.append("A cell gives p; a dash means that too few runs can be compared.")
    table.notes += sign_notes(item, reference, [outcome for line in found for outcome in line if outcome])
    if not spec.published:
        return [table]
    table.notes.append(f"The paper's p is in brackets. It agrees with ours if both lie on one side of {stats.ALPHA}.")
    if item.users_method in (None, reference):
        return [table]
    return [table, *tests(replace(item, spec=replace(spec, name=f"{spec.name}_reference", published=None)))]


def across(item: ReportItem) -> list[PageTable]:
    """Signed-rank tests on one mean for each data set: of all pairs, or of the reference against the rest."""
    measure, found = item.measure, _contrasts(item)
    if not found:
        return []
    header = ["Method", "Against", "Data sets", "Better / tied / worse", "Median lead", "Effect size", "p", "Holm's p"]
    table = item.table(f"{measure.label} across data sets", header, 2)
    for contrast in found:
        a, b, leads, p, effect, adjusted, _ = contrast
        record = " / ".join(map(str, contrast.record))
        sizes = measure.text(float(np.median(leads))), f"{effect:z.2f}"
        holm = Entry(p_text(adjusted), bold=adjusted <= stats.ALPHA)
        table.add(a.label, b.label, str(len(leads)), record, *sizes, p_text(p), holm)
    table.notes.append(
        f"Wilcoxon's signed-rank test on one mean for each distinct data set, adjusted for "
        f"{counted(len(found), 'comparison')}. The effect size is the rank-biserial correlation. "
        "It and the lead are positive where the first method is the better."
    )
    if fewest := max(contrast.outcome.would_take for contrast in found):
        table.notes.append(f"With fewer than {fewest} data sets, Holm's p cannot reach {stats.ALPHA} here.")
    table.notes += unit_notes(item.grid, measure)
    return [table]


def bayesian(item: ReportItem) -> list[PageTable]:
    """For the pairs of `across`: how probable it is that the first is better, practically equivalent or worse."""
    measure, rope, found = item.measure, item.spec.rope, _contrasts(item)
    header = ["Method", "Against", "Data sets", "P(better)", "P(equivalent)", "P(worse)"]
    table = item.table(f"{measure.label} by the Bayesian signed-rank test", header, 2)
    for contrast in found:
        probabilities = stats.bayesian_signed_rank(contrast.leads, rope)
        entries = (Entry(f"{value:.2f}", bold=value >= 1 - stats.ALPHA) for value in probabilities)
        table.add(contrast.first.label, contrast.second.label, str(len(contrast.leads)), *entries)
    table.notes.append(
        f"The test of Benavoli et al. (2017), on one mean for each distinct data set. A difference of at most {rope:g} "
        f"lies in the region of practical equivalence. A probability of {1 - stats.ALPHA} or more is in bold."
    )
    table.notes += unit_notes(item.grid, measure)
    return [table] if found else []


def _contrasts(item: ReportItem) -> list[Contrast]:
    named = item.grid.select(item.spec.reference) if item.spec.reference else item.grid.methods
    return contrasts(item.grid, item.measure, [item.users_method] if item.users_method else named)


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
    header += [f"{scope}, {name}" for scope in ("Pooled p", "+ / = / −") for name in POOLED_TESTS.values()]
    table = item.table(f"Tests of {measure.noun}, pooled and by data set", header, 2)
    for first, second in paired(grid, item.spec.pairs):
        pools = pooled_values(grid, first, second, measure, item.spec.averaged)
        line = [Entry(measure.text(stats.mean(pool))) for pool in pools] if pools else [Entry("–")] * 2
        line += map(outcome_entry, pooled_tests(grid, first, second, measure, continuity, item.spec.averaged))
        for test in POOLED_TESTS:
            found = (compare(grid, row, first, second, measure, test, continuity) for row in grid.rows)
            line.append(Entry(tally_text(found)))
        table.add(first.label, second.label, *line)
    table.notes += run_notes(grid) + unit_notes(grid, measure)
    pooling = (
        "Each repeat is averaged over the data sets, and the pooled tests compare those averages."
        if item.spec.averaged
        else "Pooling adds the differences between data sets to the noise, so a pooled test is weak."
    )
    table.notes.append(
        f"Two-sided tests, not adjusted for their number. + means that the method is the better at p ≤ {stats.ALPHA}, "
        f"and − that it is the worse; the last two columns count data sets. {pooling} A data set where the two have "
        "unequal runs is left out."
    )
    return [table] if table.lines else []

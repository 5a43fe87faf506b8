"""Tables of tests: between methods on each data set, and across data sets."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.grid import Grid, Method, Row
from fsbench.analysis.measures import Measure
from fsbench.analysis.samples import Sample
from fsbench.arrays import Floats
from fsbench.report.model import Entry, Table
from fsbench.report.scene import Scene
from fsbench.words import counted

SIGNS = "+=−"


class Outcome(NamedTuple):
    """`lead` is positive if the first method is the better."""

    p: float
    lead: float

    @property
    def sign(self) -> str:
        return "=" if self.p > stats.ALPHA else "+" if self.lead > 0 else "−"


def p_text(p: float | None) -> str:
    return "–" if p is None else f"{p:.4f}" if p >= 0.001 else f"{p:.2e}"


def outcome_entry(outcome: Outcome | None) -> Entry:
    """The p-value and its sign, in bold if it is significant."""
    return Entry(f"{p_text(outcome.p)} {outcome.sign}", bold=outcome.sign != "=") if outcome else Entry("–")


def compare(
    grid: Grid, row: Row, first: Method, second: Method, measure: Measure, test: str, continuity: bool
) -> Outcome | None:
    """None if the runs allow no test. Held-out scores always get the corrected test."""
    one, other = first.sample(row), second.sample(row)
    a, b = first.values(row, measure), second.values(row, measure)
    if not one or not other or min(len(a), len(b)) < 2 or not grid.only([first, second]).comparable(row, measure):
        return None
    if measure.name == "test_accuracy":
        return held_out_test(one, other, "test_accuracy")
    return compare_values(a, b, measure, test, continuity)


def compare_values(a: Floats, b: Floats, measure: Measure, test: str, continuity: bool) -> Outcome | None:
    if test == "t_test":
        p = stats.t_test(a, b)
        return None if p is None else Outcome(p, measure.sign * (stats.mean(b) - stats.mean(a)))
    return Outcome(stats.rank_sum(a, b, continuity=continuity), measure.sign * stats.dominance(b, a))


def held_out_test(one: Sample, other: Sample, column: str) -> Outcome | None:
    """One sample's held-out accuracy against a column of another, on the splits that both have met."""
    if any(one.nested_settings.get(key) != other.nested_settings.get(key) for key in ("protocol", "seed", "max_rows")):
        return None
    _, mine, theirs = np.intersect1d(one.column("repeat"), other.column("repeat"), return_indices=True)
    differences = one.column("test_accuracy")[mine] - other.column(column)[theirs]
    differences = differences[~np.isnan(differences)]
    if len(differences) < 2:
        return None
    p = stats.corrected_t_test(differences, *(stats.mean(one.values(size)) for size in ("n_train_rows", "n_test_rows")))
    return None if p is None else Outcome(p, stats.mean(differences))


def tests(scene: Scene) -> list[Table]:
    """One method against each of the others, on each data set."""
    grid, item, measure = scene.grid, scene.item, scene.measure
    chosen = grid.select(item.reference) if item.reference else [grid.leader(measure)]
    if not chosen or len(grid.methods) < 2:
        return []
    reference = chosen[0]
    others = [method for method in grid.methods if method is not reference]
    header = ["Data set", measure.label, *(method.label for method in others)]
    table = scene.table(f"Tests of {measure.label.lower()} against {reference.label}", header, 2)
    tallies: list[Counter[str]] = [Counter() for _ in others]
    for row in grid.rows:
        outcomes = [compare(grid, row, reference, m, measure, item.test, scene.definition.continuity) for m in others]
        table.add(row.name, "p", *map(outcome_entry, outcomes), new_block=bool(item.published))
        for tally, outcome in zip(tallies, outcomes, strict=True):
            tally[outcome.sign if outcome else ""] += 1
        printed = [_printed(scene, table, row, reference, *pair) for pair in zip(others, outcomes, strict=True)]
        if any(entry.text for entry in printed):
            table.add(row.name, "Paper", *printed)
    counts = (" / ".join(str(tally[sign]) for sign in SIGNS) for tally in tallies)
    table.add("All", "Count of + / = / −", *counts, new_block=True)
    table.notes.append(
        f"{_test_name(scene)}, two-sided, not adjusted for the number of tests. + means that {reference.label} is "
        f"better at p ≤ {stats.ALPHA}, and − that it is worse. A dash: too few runs that compare."
    )
    if not item.reference:
        table.notes.append("The reference was chosen for its mean rank in these very runs, which favours it.")
    if item.published:
        table.notes.append(f"A printed p agrees with ours if both lie on one side of {stats.ALPHA}.")
    return [table]


def across(scene: Scene) -> list[Table]:
    """Signed-rank tests on one mean for each data set: of all pairs, or of the reference against the rest."""
    grid, measure = scene.grid.distinct(), scene.measure
    references = grid.select(scene.item.reference) if scene.item.reference else grid.methods
    means = {method: [method.mean(row, measure) for row in grid.rows] for method in grid.methods}
    found = []
    for a, b in combinations(sorted(grid.methods, key=lambda method: method not in references), 2):
        differences = [
            mine - theirs
            for row, mine, theirs in zip(grid.rows, means[a], means[b], strict=True)
            if mine is not None and theirs is not None and grid.only([a, b]).comparable(row, measure)
        ]
        if a in references and len(differences) > 1:
            leads = stats.settled(differences) * -measure.sign
            found.append((a, b, leads, *stats.signed_rank(leads)))
    if not found:
        return []
    header = ["Method", "Against", "Data sets", "Better / tied / worse", "Median lead", "Effect size", "p", "Holm's p"]
    table = scene.table(f"{measure.label} across data sets", header, 2)
    for (a, b, leads, p, effect), adjusted in zip(found, stats.holm([entry[3] for entry in found]), strict=True):
        record = " / ".join(str((np.sign(leads) == sign).sum()) for sign in (1, 0, -1))
        sizes = measure.text(float(np.median(leads))), f"{effect:z.2f}"
        holm = Entry(p_text(adjusted), bold=adjusted <= stats.ALPHA)
        table.add(a.label, b.label, str(len(leads)), record, *sizes, p_text(p), holm)
    table.notes.append(
        f"Wilcoxon's signed-rank test on one mean for each distinct data set, adjusted for "
        f"{counted(len(found), 'comparison')}. The effect size is the rank-biserial correlation. "
        "It and the lead are positive where the first method is the better."
    )
    return [table]


def _test_name(scene: Scene) -> str:
    if scene.measure.name == "test_accuracy":
        return "Nadeau and Bengio's corrected t-test on the shared splits"
    if scene.item.test == "t_test":
        return "Student's t-test"
    return f"Wilcoxon's rank-sum test {'with' if scene.definition.continuity else 'without'} continuity correction"


def _printed(scene: Scene, table: Table, row: Row, reference: Method, method: Method, ours: Outcome | None) -> Entry:
    text = scene.printed(row.name, method, "p_value")
    if text is None or ours is None or scene.paper is None:
        return Entry(text or "")
    paper, number = scene.paper, scene.item.published
    reason = paper.obstacle(number, row, method) or paper.obstacle(number, row, reference)
    if not reason and any(len(m.values(row, scene.measure)) != paper.entry.runs for m in (reference, method)):
        reason = f"A p-value depends on the number of runs, and the paper has {paper.entry.runs}."
    if reason:
        return Entry(text, tone="not comparable", mark=table.footnote(reason))
    word = "agrees" if (float(text) <= stats.ALPHA) == (ours.p <= stats.ALPHA) else "differs"
    return Entry(f"{text} {word}", tone=word)

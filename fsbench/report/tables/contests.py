"""Tables for a contest of many methods: their standings, ranks by budget, the optimum, and controls for chaos."""

from fsbench.analysis import stats
from fsbench.analysis.contests.chaos_controls import SHUFFLED, control_contrasts, control_name
from fsbench.analysis.contests.comparisons import Contrast, run_differences
from fsbench.analysis.contests.standings import (
    by_last_rank,
    mean_ranks,
    mean_ratio,
    mean_stability,
    overall_mean,
    ranks_by_budget,
)
from fsbench.analysis.runs.extras import map_events
from fsbench.analysis.runs.grid import GridRow, Method
from fsbench.analysis.runs.labels import p_text
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.words import counted, listing
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.sentences import winner_sentences
from fsbench.report.tables.notes import run_notes, unit_notes
from fsbench.report.tables.significance import outcome_entry

_BESIDE_THE_RANK = ("gap", "logistic_test_accuracy", "forest_test_accuracy", "linear_test_score", "boosting_test_score")
_WIDE = 30  # With fewer features, there is little to leave out.


def standings(item: ReportItem) -> list[PageTable]:
    """One line for each method, the best mean rank first. Size and time are relative to `reference`."""
    grid, measure = item.grid.distinct(), item.measure
    rows, losses = grid.losses(measure)
    if not rows:
        return []
    base = next(iter(grid.select(item.spec.reference or [])), grid.methods[0])
    averaged = [measure, *(grid.measure(name) for name in _BESIDE_THE_RANK if grid.has(name))]
    size, seconds = grid.measure("n_selected"), grid.measure("seconds")
    wide = [row for row in rows if (grid.samples(row)[0].first("n_features") or 0) >= _WIDE]
    header = ["Method", "Mean rank", *(m.label for m in averaged), "Size", "Stability", "Time"]
    table = item.table(f"Standings by {measure.noun}", header)
    ranks = mean_ranks(grid, measure)
    for method, rank in ranks.items():
        timed = [row for row in rows if grid.only([method, base]).comparable(row, seconds)]
        table.add(
            method.label,
            Entry(f"{rank:.2f}", bold=rank == min(ranks.values())),
            *(m.text(overall_mean(method, rows, m)) for m in averaged),
            _ratio(method, base, wide, size),
            size.text(mean_stability(method, rows)),
            _ratio(method, base, timed, seconds),
        )
    table.notes += run_notes(grid, [measure])
    table.notes.append(
        f"Means over {counted(len(rows), 'data set')}. Size (on the {len(wide)} with {_WIDE} features or more) "
        f"and CPU time are geometric means of the ratio to {base.label}; times from other machines are left out. "
        "Stability is Nogueira's index: 1 if all runs choose the same columns, and about 0 for random choices."
    )
    if left_out := [row.name for row in grid.rows if row not in rows]:
        table.notes.append(f"Left out, since not all methods have runs there: {listing(left_out)}.")
    if not measure.one_scale:
        table.notes.append("Scores that are not on one scale are not averaged.")
    if (p := stats.friedman(losses)) is not None:
        table.notes.append(f"Friedman's test: p = {p_text(p)}.")
    item.findings += winner_sentences(grid, measure, item.users_method)
    return [table]


def optimum(item: ReportItem) -> list[PageTable]:
    """How near each method's search comes to that of `reference`, which scores every subset."""
    grid = item.grid
    best, test = grid.measure("best_fitness"), grid.measure("test_score")
    known = next(iter(grid.select(item.spec.reference or [])), None)
    rows = [row for row in grid.rows if known and len(known.values(row, best))]
    if known is None or not rows:
        return []
    header = ["Method", "Runs at the optimum", best.label, test.label]
    table = item.table(f"Against the optimum, on {listing(row.name for row in rows)}", header)
    for method in [known, *(method for method in grid.methods if method is not known)]:
        excess = run_differences(method, known, rows, best)
        means = (m.text(overall_mean(method, rows, m)) for m in (best, test))
        table.add(method.label, f"{(excess == 0).sum()} of {len(excess)}", *means, new_block=len(table.lines) < 2)
    table.notes.append(f"{known.label} has no budget, and so stands outside the ranking.")
    return [table]


def rank_by_budget(item: ReportItem) -> list[PageTable]:
    ranks = ranks_by_budget(item.grid, item.measure)
    header = ["Method", *(f"{budget:,} evaluations" for budget in ranks)]
    table = item.table(f"Mean rank in {item.measure.noun} by budget", header)
    names = {method.optimizer: method.label_with({}) for method in item.grid.methods}
    for optimizer in by_last_rank(ranks):
        entries = (
            Entry(f"{own[optimizer]:.2f}", own[optimizer] == min(own.values())) if optimizer in own else Entry("–")
            for own in ranks.values()
        )
        table.add(names[optimizer], *entries)
    table.notes.append("Each budget has runs of its own, since the start of a long run is not a short run.")
    return [table] if ranks else []


def controls(item: ReportItem) -> list[PageTable]:
    """Each chaotic method against itself with the map replaced, and against its form without chaos."""
    measure = item.measure
    found = control_contrasts(item.grid, measure)
    if not found:
        return []
    header = ["Method", "Its map against", "Pairs", "Mean lead", "Effect size", "p", "Holm's p"]
    table = item.table(f"Maps against their controls, in {measure.noun}", header, 2)
    for contrast in found:
        label, name = _map_label(contrast), control_name(contrast.first, contrast.second)
        figures = str(len(contrast.leads)), measure.text(stats.mean(contrast.leads)), f"{contrast.effect:z.2f}"
        new = not table.lines or table.lines[-1][0].text != label
        table.add(label, name, *figures, p_text(contrast.p), outcome_entry(contrast.outcome), new_block=new)
    table.notes.append(
        "The test is Wilcoxon's signed-rank test on pairs of runs that share a data set and a split, so the result "
        "holds for these data sets only. + means that the map is better. Each kind of control asks its own question, "
        "so Holm's correction is made within each kind. Only shuffling tests chaos itself, since it keeps the map's "
        "values and destroys their order. Values are shuffled in blocks of 1,000, so a run that needs fewer gets "
        "another sample of them."
    )
    if measure.is_held_out:
        table.notes.append("The splits of a data set overlap, so these p-values may be too small.")
    table.notes += unit_notes(item.grid, measure)
    if shuffled := [own for own in found if control_name(own.first, own.second) == SHUFFLED]:
        better, worse = (_maps_with(sign, shuffled) for sign in "+−")
        item.findings.append(
            f"Each of {counted(len(shuffled), 'chaotic map')} was compared with its own values in shuffled order. "
            f"Significantly better in {measure.noun}: {better}. Significantly worse: {worse}."
        )
    return [table]


def _map_label(contrast: Contrast) -> str:
    state = ", collapsed" * map_events(contrast.first).startswith("constant")
    return f"{contrast.first.label_with({})} ({contrast.first.settings['chaotic_map.kind']}{state})"


def _maps_with(sign: str, found: list[Contrast]) -> str:
    named = (f"{_map_label(own)} with adjusted p = {p_text(own.holm)}" for own in found if own.outcome.sign == sign)
    return listing(named) or "none"


def _ratio(method: Method, base: Method, rows: list[GridRow], measure: Measure) -> str:
    return "–" if (ratio := mean_ratio(method, base, rows, measure)) is None else f"{ratio:.2f}×"

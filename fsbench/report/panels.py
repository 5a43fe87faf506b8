"""The tables and the figure of a contest at equal sizes, in which other models judge each method's columns."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import contrasts
from fsbench.analysis.contests.equal_sizes import over_sizes, sizes_of
from fsbench.analysis.contests.standings import mean_ranks
from fsbench.analysis.runs.grid import Grid, Method
from fsbench.analysis.runs.measures import MEASURES, Measure, is_loss
from fsbench.basics.words import counted, listing
from fsbench.report.content import Entry, PageTable, Plot
from fsbench.report.item import ReportItem
from fsbench.report.sentences import too_few_data_sets
from fsbench.report.tables.notes import run_notes

_JUDGES = {"linear_test_score": "Linear", "boosting_test_score": "Boosted"}
_Built = TypeVar("_Built", PageTable, Plot)


def at_equal_sizes(kind: Callable[[ReportItem], list[_Built]]) -> Callable[[ReportItem], list[_Built]]:
    """Another kind of table or figure, on the scores averaged over the sizes."""

    def build(item: ReportItem) -> list[_Built]:
        note = f"{item.spec.note} {_size_note(item.grid)}".strip()
        item = replace(item, grid=over_sizes(item.grid), spec=replace(item.spec, note=note))
        if not any(map(is_loss, item.grid.metrics())):  # ROC AUC and R² count alike here.
            item.measure = replace(item.measure, one_scale=True)
        return kind(item)

    return build


def standings(item: ReportItem) -> list[PageTable]:
    """Each method's mean rank and mean score under each judge, the best first."""
    item = replace(item, grid=over_sizes(item.grid).distinct(), spec=replace(item.spec, note=_size_note(item.grid)))
    judges = {name: MEASURES[column] for column, name in _JUDGES.items()}
    grid, judged = item.grid, [item.grid.losses(judge)[0] for judge in judges.values()]
    whole = replace(grid, rows=[row for row in grid.rows if all(row in rows for rows in judged)])
    if not whole.rows:
        return []
    ranks = {name: mean_ranks(whole, judge) for name, judge in judges.items()}
    scores = {name: _mean_scores(whole, judge) for name, judge in judges.items()}
    header = [f"{name} judge, mean {what}" for name in judges for what in ("rank", "score")]
    table = item.table("Standings under both judges", ["Method", *header])
    for method in sorted(grid.methods, key=lambda method: sum(own[method] for own in ranks.values())):
        entries = []
        for name, judge in judges.items():
            rank, score = ranks[name][method], scores[name][method]
            entries.append(Entry(f"{rank:.2f}", bold=rank == min(ranks[name].values())))
            entries.append(Entry(judge.text(score), bold=score == max(scores[name].values())))
        table.add(method.label, *entries)
    table.notes += [f"Means over {counted(len(whole.rows), 'data set')}; rank 1 is best.", *run_notes(whole)]
    if left_out := [row.name for row in grid.rows if row not in whole.rows]:
        table.notes.append(f"Left out, since not all methods have runs there: {listing(left_out)}.")
    if (ours := item.reference) and len(grid.methods) > 1 and not item.spec.folded:
        item.findings.append(" ".join(_sentence(whole, ours, name, judge) for name, judge in judges.items()))
    return [table]


def _mean_scores(grid: Grid, judge: Measure) -> dict[Method, float]:
    losses = grid.losses(judge)[1]
    return {method: judge.sign * stats.mean(own) for method, own in zip(grid.methods, losses.T, strict=True)}


def _sentence(grid: Grid, ours: Method, name: str, judge: Measure) -> str:
    ranks, scores = mean_ranks(grid, judge), _mean_scores(grid, judge)
    place = 1 + sum(rank < ranks[ours] for rank in ranks.values())
    rival = max((method for method in grid.methods if method is not ours), key=scores.__getitem__)
    lead = scores[ours] - scores[rival]
    signs = [contrast.outcome.sign for contrast in contrasts(grid, judge, [ours])]
    ahead, behind = (signs.count(sign) or "none" for sign in "+−")
    tests = f"It is significantly ahead of {ahead} of the {counted(len(ranks) - 1, 'rival')} and behind {behind}."
    if len(grid.rows) < stats.fewest_pairs(len(ranks) - 1):
        tests = too_few_data_sets(len(ranks) - 1)
    return (
        f"Judged by a {name.lower()} model, {ours.label} is number {place} of {len(ranks)} by mean rank. Its mean "
        f"score is {judge.text(abs(lead))} {'above' if lead >= 0 else 'below'} the best rival's ({rival.label}). "
    ) + tests


def _size_note(grid: Grid) -> str:
    sizes = [str(size) for size in sizes_of(grid)]
    return f"A data set's score is its mean over the sizes {listing(sizes)}." if len(sizes) > 1 else ""

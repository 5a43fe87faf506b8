"""Tables of means: by method, by swept setting, and beside the published ones."""

from collections import defaultdict

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome, compare
from fsbench.analysis.contests.standings import Totals, extra_effort, totals
from fsbench.analysis.papers.verdicts import MEAN_RULE, Judged, reproduced
from fsbench.analysis.report_spec import STATISTICS
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import Method
from fsbench.analysis.runs.labels import p_text
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.arrays import Floats
from fsbench.basics.words import counted, listing
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.sentences import best_setting_sentences
from fsbench.report.tables.notes import run_notes, sign_notes, unit_notes
from fsbench.report.tables.significance import against_the_means, tally_text

_MARKS = {"reproduced": " ✓", "better": " △", "worse": " ▽"}
MARKS_NOTE = "The paper's value is in brackets. Ours reproduces it (✓), is better (△) or is worse (▽)."


def summary(item: ReportItem) -> list[PageTable]:
    """One measure, with a line for each data set and a column for each method. Wins and mean ranks stand below."""
    grid, measure, wanted = item.grid, item.measure, item.spec.statistics
    shown = [name for name in ("mean", "std") if name in wanted] if "mean" in wanted else wanted
    table = item.table(measure.label, ["Data set", *item.names])
    table.unpacked = unpacked = item.table(measure.label, ["Data set", measure.label, *item.names], 2)
    reference = item.reference or grid.winner(measure)
    tallies: dict[Method, list[Outcome]] = defaultdict(list)
    for row in grid.rows:
        for name in wanted:
            unpacked.add(
                row.name, STATISTICS[name], *(_statistic(name, m.values(row, measure), measure) for m in grid.methods)
            )
        judged = [item.judge(row, method, measure) for method in grid.methods]
        if any(judged):
            unpacked.add(row.name, "Paper", *(cell.text if cell else "" for cell in judged))
            if measure.name != "seconds":
                unpacked.add(row.name, "Verdict", *(cell.verdict if cell else "" for cell in judged))
        best, line = grid.best(row, measure, item.definition.tie_digits), []
        for method, cell in zip(grid.methods, judged, strict=True):
            text = _statistics(shown, method.values(row, measure), measure)
            test, mark = (item.spec.test, item.definition.continuity), ""
            if method is not reference and (outcome := compare(grid, row, reference, method, measure, *test)):
                tallies[method].append(outcome)
                text += f" {outcome.sign}"
                mark = table.footnote(against_the_means(outcome, reference, method, row, measure))
            line.append(Entry(text, bold="mean" in shown and method in best, mark=mark, below=beside(table, cell)))
        table.add(row.name, *line)
    table.notes += [f"A cell gives the runs' {_legend(shown)}.", *run_notes(grid, [measure])]
    _add_standings(table, unpacked, item)
    if tallies:
        table.add("+ / = / −", *(tally_text(tallies[m]) if m in tallies else "" for m in grid.methods))
        table.notes += sign_notes(item, reference, [outcome for own in tallies.values() for outcome in own])
        if effort := extra_effort(grid, reference, list(tallies)):
            table.notes.append(f"{reference.label} made {effort}.")
    if item.judged and measure.name != "seconds":
        counts = [reproduced(item.judged, method) for method in grid.methods]
        table.add("Reproduced", *counts)
        unpacked.add("All", "Reproduced", *counts)
        table.notes.append(MARKS_NOTE)
    return [
        table,
        *_further_statistics(item, [name for name in wanted if name not in shown]),
        *cell_by_cell(item, table),
    ]


def _further_statistics(item: ReportItem, names: list[str]) -> list[PageTable]:
    if not names:
        return []
    title = item.title(f"{item.measure.label} of the {' and the '.join(names)} run")
    table = PageTable(f"{item.spec.name}_extremes", title, ["Data set", *item.names], folded=True)
    for row in item.grid.rows:
        table.add(row.name, *(_statistics(names, m.values(row, item.measure), item.measure) for m in item.grid.methods))
    table.notes.append(f"A cell gives the runs' {_legend(names)}.")
    return [table]


def _statistics(names: list[str], values: Floats, measure: Measure) -> str:
    if not len(values):
        return "missing"
    texts = [_statistic(name, values, measure) for name in names]
    return (" ± " if names == ["mean", "std"] else " / ").join(text for text in texts if text != "–") or "–"


def _legend(names: list[str]) -> str:
    return "mean ± STD" if names == ["mean", "std"] else " / ".join(names).replace("std", "STD")


def beside(table: PageTable, cell: Judged | None) -> Entry | None:
    """The paper's value, with the verdict as a mark."""
    if cell is None:
        return None
    if cell.measure.name == "seconds":
        return Entry(f"({cell.text})")
    return Entry(f"({cell.text}){_MARKS.get(cell.verdict, '')}", tone=cell.verdict, mark=table.footnote(cell.reason))


def sweep(item: ReportItem) -> list[PageTable]:
    """Several measures for every data set and setting."""
    grid = item.grid
    measures = [grid.measure(name) for name in item.spec.measures if grid.has(name) or item.spec.published]
    keys = list(dict.fromkeys(key for method in grid.methods for key in method.varied))
    header = ["Data set", "Method", *map(labels.short, keys)]
    stub = len(header)
    for measure in measures:
        header += [measure.label, *(["Paper"] if item.spec.published else [])]
    table = item.table(f"Means by {' and '.join(map(labels.short, keys)) or 'method'}", header, stub)
    for row in grid.rows:
        # Held-out rows choose no setting, so none is marked as their best.
        best = {m: [] if m.is_held_out else grid.best(row, m, item.definition.tie_digits) for m in measures}
        for method in grid.methods:
            line = [Entry(labels.value_text(method.varied.get(key, ""))) for key in keys]
            for measure in measures:
                line.append(Entry(_statistic("mean", method.values(row, measure), measure), method in best[measure]))
                if item.spec.published:
                    line.append(_printed(table, item.judge(row, method, measure)))
            table.add(row.name, method.label_with({}), *line, new_block=method is grid.methods[0])
    table.notes += run_notes(grid, measures)
    item.findings += best_setting_sentences(grid)
    return [table, *cell_by_cell(item, table)]


def _statistic(name: str, values: Floats, measure: Measure) -> str:
    if not len(values):
        return "missing" if name == "mean" else "–"
    return measure.text(measure.statistic(name, values))


def _printed(table: PageTable, cell: Judged | None) -> Entry:
    if cell is None or cell.measure.name == "seconds":
        return Entry(cell.text if cell else "")
    word = "" if cell.reason else f" {cell.verdict}"
    return Entry(cell.text + word, tone=cell.verdict, mark=table.footnote(cell.reason))


def _add_standings(table: PageTable, unpacked: PageTable, item: ReportItem) -> None:
    grid, measure, digits = item.grid, item.measure, item.definition.tie_digits
    rows, losses = grid.losses(measure)
    if len(grid.methods) < 2 or not measure.ranked:
        return
    if left_out := [row.name for row in grid.rows if row not in rows]:
        table.notes.append(f"Wins and ranks leave out {listing(left_out)}: not all methods compare there.")
    if not rows:
        return
    wins, ranks = stats.win_shares(losses, digits).sum(axis=0), stats.ranks(losses, digits).mean(axis=0)
    for name, statistic, values, best, shown in (
        ("Wins", "wins", wins, wins.max(), 2),
        ("Mean rank", "friedman_rank", ranks, ranks.min(), 4),
    ):
        printed = [item.printed("", method, statistic) or "" for method in grid.methods]
        entries = [
            Entry(f"{value:.{shown}f}", not stats.settled(value - best), below=Entry(f"({text})") if text else None)
            for value, text in zip(values, printed, strict=True)
        ]
        table.add(name, *entries, new_block=statistic == "wins")
        unpacked.add("All", name, *entries)
        if any(printed):
            unpacked.add("All", f"Paper's {name.lower()}", *printed)
    table.notes.append("The best mean is in bold. It earns one win, which ties share.")
    distinct, losses = grid.distinct().losses(measure)
    if (p := stats.friedman(losses)) is not None:
        table.notes.append(f"Friedman's test on {len(distinct)} distinct data sets: p = {p_text(p)}.")


def cell_by_cell(item: ReportItem, main: PageTable) -> list[PageTable]:
    if not item.judged:
        return []
    header = ["Data set", "Method", "Measure", "Runs", "AVG", "STD", "Paper AVG", "Paper STD", "Difference", "In SE"]
    title = f"{item.spec.title or main.title}: each cell beside the paper's"
    table = PageTable(f"{main.name}_cells", title, [*header, "Verdict", "Reason"], 3, folded=True)
    for cell in item.judged:
        values = cell.method.values(cell.row, cell.measure)
        table.add(
            *(cell.row.name, cell.method.label, cell.measure.label, str(len(values))),
            *(_statistic(name, values, cell.measure) for name in ("mean", "std")),
            *(cell.printed, cell.printed_std or "–", cell.measure.text(cell.difference)),
            "–" if cell.errors is None else f"{cell.errors:z.1f}",
            *(Entry(cell.verdict, tone=cell.verdict), cell.reason),
        )
    table.notes += [MEAN_RULE, "The difference is ours less the paper's; SE is the standard error of that difference."]
    if any(cell.measure.name == "seconds" for cell in item.judged):
        main.notes.append("The paper's times are from another machine. They are shown, not judged.")
    return [table]


def summed(item: ReportItem) -> list[PageTable]:
    if not (found := totals(item.grid, item.measure, item.spec.along)):
        return []
    subject, notes = totals_text(item, found)
    measure = item.measure
    result = item.table(subject, ["Method", *map(labels.value_text, found.steps)])
    rounded = stats.settled(found.losses, item.definition.tie_digits)
    for name, losses, best in zip(found.names, found.losses, rounded == np.nanmin(rounded, axis=0), strict=True):
        texts = (measure.text(None if np.isnan(loss) else measure.sign * loss) for loss in losses)
        result.add(name, *map(Entry, texts, best.tolist()))
    result.notes += [*run_notes(item.grid), "The best of each column is in bold.", *notes]
    return [result]


def totals_text(item: ReportItem, found: Totals) -> tuple[str, list[str]]:
    """The subject and the notes of a table or figure of sums."""
    scope = counted(len(found.rows), "data set")
    subject = f"Mean {item.measure.noun} summed over {scope}, by {labels.short(item.spec.along)}"
    left_out = [row.name for row in item.grid.distinct().rows if row not in found.rows]
    notes = [f"The sums leave out {listing(left_out)}: not all methods compare there."] * bool(left_out)
    return subject, notes + unit_notes(item.grid, item.measure)

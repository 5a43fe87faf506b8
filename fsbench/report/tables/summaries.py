"""Tables of means: by method, by swept setting, and beside the published ones."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.grid import Grid, Method
from fsbench.analysis.labels import p_text
from fsbench.analysis.measures import Measure
from fsbench.analysis.report_spec import STATISTICS
from fsbench.analysis.standings import Totals, totals
from fsbench.analysis.verdicts import MEAN_RULE, Judged
from fsbench.arrays import Floats
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.words import counted, listing


def summary(item: ReportItem) -> list[PageTable]:
    """One measure for every data set and method, with wins and mean ranks below."""
    grid, measure = item.grid, item.measure
    table = item.table(measure.label, ["Data set", measure.label, *(method.label for method in grid.methods)], 2)
    for row in grid.rows:
        best = grid.best(row, measure, item.definition.tie_digits)
        columns = [method.values(row, measure) for method in grid.methods]
        for line, name in enumerate(item.spec.statistics):
            entries = [
                Entry(_statistic(name, values, measure), bold=name == "mean" and method in best)
                for method, values in zip(grid.methods, columns, strict=True)
            ]
            table.add(row.name, STATISTICS[name], *entries, new_block=line == 0)
        judged = [item.judge(row, method, measure) for method in grid.methods]
        if any(judged):
            table.add(row.name, "Paper", *(cell.text if cell else "" for cell in judged))
            if measure.name != "seconds":
                table.add(row.name, "Verdict", *(_verdict(table, cell) for cell in judged))
    _add_standings(table, item)
    if item.judged and measure.name != "seconds":
        table.add("All", "Reproduced", *(reproduced(item.judged, method) for method in grid.methods))
    table.notes += run_notes(grid, [measure])
    return [table, *_cell_by_cell(item, table)]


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
        best = {measure: grid.best(row, measure, item.definition.tie_digits) for measure in measures}
        for method in grid.methods:
            line = [Entry(labels.value_text(method.varied.get(key, ""))) for key in keys]
            for measure in measures:
                line.append(Entry(_statistic("mean", method.values(row, measure), measure), method in best[measure]))
                if item.spec.published:
                    line.append(_printed(table, item.judge(row, method, measure)))
            table.add(row.name, labels.method_label(method.optimizer), *line, new_block=method is grid.methods[0])
    table.notes += run_notes(grid, measures)
    return [table, *_cell_by_cell(item, table)]


def reproduced(cells: Sequence[Judged], method: Method | None = None) -> str:
    """Such as `11 of 12`; empty if no cell is comparable."""
    tally = Counter(cell.verdict for cell in cells if method in (None, cell.method))
    comparable = tally["reproduced"] + tally["better"] + tally["worse"]
    return f"{tally['reproduced']} of {comparable}" if comparable else ""


def run_notes(grid: Grid, measures: Sequence[Measure] = ()) -> list[str]:
    """How many runs stand behind the cells, and where times cannot be compared."""
    sizes = {
        row.name: {method.label: len(sample.runs) if (sample := method.sample(row)) else 0 for method in grid.methods}
        for row in grid.rows
    }
    counts = Counter(size for own in sizes.values() for size in own.values() if size)
    usual = max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))[0]
    others = []
    for name, own in sizes.items():
        whole_row = len(own) > 1 and len(set(own.values())) == 1
        cells = {"all": max(own.values())} if whole_row else own
        others += [f"{label} on {name}: {size}" for label, size in cells.items() if size != usual]
    note = f"Each cell has {counted(usual, 'run')}" + (f", except {listing(others)}" if others else "")
    notes = [f"{note}."]
    if len({method.settings.get("budget") for method in grid.methods}) > 1:
        budgets = (f"{m.label} {m.settings['budget']:,}" for m in grid.methods if m.settings.get("budget"))
        notes.append(f"The methods do not share one budget of evaluations. Those set: {listing(budgets)}.")
    if mixed := [row.name for row in grid.rows if not all(grid.comparable(row, measure) for measure in measures)]:
        notes.append(f"Times on {listing(mixed)} come from several machines, and are not compared.")
    return notes


def _statistic(name: str, values: Floats, measure: Measure) -> str:
    if not len(values):
        return "missing" if name == "mean" else "–"
    return measure.text(measure.statistic(name, values))


def _verdict(table: PageTable, cell: Judged | None) -> Entry:
    return Entry(cell.verdict, tone=cell.verdict, mark=table.footnote(cell.reason)) if cell else Entry("")


def _printed(table: PageTable, cell: Judged | None) -> Entry:
    if cell is None or cell.measure.name == "seconds":
        return Entry(cell.text if cell else "")
    word = "" if cell.reason else f" {cell.verdict}"
    return Entry(cell.text + word, tone=cell.verdict, mark=table.footnote(cell.reason))


def _add_standings(table: PageTable, item: ReportItem) -> None:
    grid, measure, digits = item.grid, item.measure, item.definition.tie_digits
    rows, losses = grid.losses(measure)
    if len(grid.methods) < 2:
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
        entries = (Entry(f"{value:.{shown}f}", bold=not stats.settled(value - best)) for value in values)
        table.add("All", name, *entries, new_block=statistic == "wins")
        if any(printed := [item.printed("", method, statistic) or "" for method in grid.methods]):
            table.add("All", f"Paper's {name.lower()}", *printed)
    table.notes.append("The best mean is in bold. It earns one win, which ties share.")
    distinct, losses = grid.distinct().losses(measure)
    if (p := stats.friedman(losses)) is not None:
        table.notes.append(f"Friedman's test on {len(distinct)} distinct data sets: p = {p_text(p)}.")


def _cell_by_cell(item: ReportItem, main: PageTable) -> list[PageTable]:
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
    subject = f"Mean {item.measure.label.lower()} summed over {scope}, by {labels.short(item.spec.along)}"
    left_out = [row.name for row in item.grid.distinct().rows if row not in found.rows]
    return subject, [f"The sums leave out {listing(left_out)}: not all methods compare there."] * bool(left_out)

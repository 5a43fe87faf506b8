"""Tables of several measures beside a paper's: in the paper's own layout, and for other readings of its method."""

from collections import Counter
from dataclasses import fields

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.papers.verdicts import MEAN_VERDICTS
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import GridRow, Method
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.words import listing
from fsbench.configs import catalog
from fsbench.optimizers import registry
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.tables.notes import run_notes
from fsbench.report.tables.summaries import MARKS_NOTE, beside, cell_by_cell


def matrix(item: ReportItem) -> list[PageTable]:
    """A column for each method, and for each data set a line for each measure. The setting `down` gets lines too."""
    grid, down = item.grid, item.spec.down
    measures = [grid.measure(name) for name in item.spec.measures]
    several = len(grid.families()) > 1

    def column_of(method: Method) -> str:
        varied = {key: value for key, value in method.varied.items() if key != down}
        told = ", ".join(f"{labels.symbol(key)} = {labels.value_text(value)}" for key, value in varied.items())
        return told if told and not several else method.label_with(varied)

    places = {(labels.value_text(m.varied.get(down, "")), column_of(m)): m for m in grid.methods}
    steps, columns = (list(dict.fromkeys(names)) for names in zip(*places, strict=True))
    stub = ["Data set", *[labels.symbol(down)] * bool(down), "Measure"]
    table = item.table(f"Mean {listing(measure.noun for measure in measures)}", [*stub, *columns], len(stub))

    def entry(row: GridRow, method: Method | None, measure: Measure) -> Entry:
        if method is None:
            return Entry("")
        best = [] if measure.is_held_out else grid.best(row, measure, item.definition.tie_digits)
        below = beside(table, item.judge(row, method, measure))
        return Entry(measure.text(method.mean(row, measure)), method in best, below=below)

    for row in grid.rows:
        for step in steps:
            for measure in measures:
                entries = (entry(row, places.get((step, column)), measure) for column in columns)
                table.add(row.name, *[step] * bool(down), measure.label, *entries, new_block=measure is measures[0])
    table.notes += [*run_notes(grid, measures), "The best mean is in bold.", *[MARKS_NOTE] * bool(item.judged)]
    return [table, *cell_by_cell(item, table)]


def readings(item: ReportItem) -> list[PageTable]:
    """A line for each form of a method, with its verdicts against the printed means. None of them is counted."""
    grid, paper, start = item.grid.distinct(), item.paper, item.spec.published
    if paper is None or start is None:
        return []
    measures = [grid.measure(name) for name in item.spec.measures]
    header = [text for measure in measures for text in (measure.label, "✓ / △ / ▽")]
    table = item.table("Each reading beside the paper's means", ["Method", "Reading", *header], 2)
    rows = set()
    for family in grid.families():
        for number, method in enumerate(sorted(family.methods, key=lambda method: len(_changes(method)))):
            line: list[Entry | str] = [method.label_with({}), labels.settings_text(_changes(method)) or "default"]
            for measure in measures:
                found = (paper.judge_from(start, row, method, measure) for row in grid.rows)
                cells = [cell for cell in found if cell and cell.is_comparable]
                item.judged += cells
                rows |= {cell.row.name for cell in cells}
                means = np.array([(method.mean(cell.row, measure), float(cell.printed)) for cell in cells], dtype=float)
                ours, theirs = (measure.text(stats.mean(side)) for side in means.T) if cells else "––"
                tally = Counter(cell.verdict for cell in cells)
                line += [Entry(f"{ours} ({theirs})"), " / ".join(str(tally[word]) for word in MEAN_VERDICTS[:3])]
            table.add(*line, new_block=not number)
    table.notes += [
        f"Means over the comparable data sets ({listing(sorted(rows), 8) or 'none'}), with the paper's in brackets. "
        "The marks count the data sets on which ours reproduces the paper's mean, is better and is worse.",
        *run_notes(grid),
    ]
    return [table, *cell_by_cell(item, table)]


def _changes(method: Method) -> dict[str, object]:
    """The settings in which a method departs from its optimizer's own."""
    if method.optimizer not in catalog.options("optimizer"):
        return dict(method.varied)
    own = catalog.values("optimizer", method.optimizer)
    usual = {declared.name: declared.default for declared in fields(registry.method_class(own["method"]))} | own
    return {
        key: value for key, value in method.varied.items() if usual.get(key.removeprefix("optimizer."), ...) != value
    }

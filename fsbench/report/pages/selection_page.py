"""The page about a user's table: the answer, its evidence, and what was done to the data."""

from fsbench.analysis.answer.recommendation import Selection
from fsbench.basics.words import counted, listing
from fsbench.data.target import Labels
from fsbench.evaluation.metrics import METRICS
from fsbench.report.content import Entry, PageTable, Report, Section
from fsbench.report.figures import selection_figures as plots
from fsbench.report.pages import answer

_SCALING = {
    "robust": "Numbers were scaled so that extreme values and skewed columns do no harm.",
    True: "Numbers were scaled to run from 0 to 1.",
    False: "Numbers were used as they are.",
}


def selection_page(selection: Selection) -> Report:
    table = selection.table
    sections = [_columns(selection), _scores(selection), _treatment(selection)]
    title = f"{table.name}: which columns predict {table.target_name}?"
    return Report(
        title, answer.verdict(selection), list(table.warnings), [], [s for s in sections if s], for_print=False
    )


def _columns(selection: Selection) -> Section:
    header = ["Column", "Repeats", "Share", "Recommended", "Could be replaced by"]
    listed = PageTable(
        "columns", "Every column that was chosen", header[: 4 + bool(selection.near_copies)], folded=True
    )
    for column, count in selection.times_chosen.items():
        marked, copies = column in selection.columns, selection.near_copies.get(column)
        share, stand_ins = f"{count / selection.repeats:.2f}", [", ".join(copies)] if copies else []
        listed.add(Entry(column, bold=marked), str(count), share, "yes" * marked, *stand_ins)
    if not selection.columns:
        text = "A search always ends on some columns. These fitted the noise best; do not rely on them."
        return Section("No columns to recommend", [text], [listed], list(plots.size_plot(selection)))
    paragraphs = [answer.recommended(selection, len(selection.columns))]
    if selection.near_copies:
        swaps = (f"{column} by {' or '.join(copies)}" for column, copies in selection.near_copies.items())
        paragraphs.append(f"Some columns say nearly the same as others, and could be replaced: {'; '.join(swaps)}.")
    paragraphs.append(
        f"The columns were chosen once from all rows, and {counted(selection.repeats, 'time')} from a part of them. "
        "A column that is chosen nearly every time can be relied on; one that was rarely chosen is not recommended."
    )
    paragraphs.append(answer.stability(selection))
    figures = [*plots.size_plot(selection), *plots.frequency_plot(selection)]
    return Section("Recommended columns", paragraphs, [listed], figures)


def _scores(selection: Selection) -> Section | None:
    if not selection.held_out:
        return None
    label = METRICS[selection.metric].label
    scores = PageTable("scores", f"Held-out {label}", ["Predicted from", "Mean", "Standard deviation"])
    for name, score in zip(
        ("The chosen columns", "All columns", "No column (chance)"), selection.held_out.values(), strict=True
    ):
        scores.add(name, *(answer.number(selection, score[part]) for part in ("mean", "std")))
    scores.notes.append(f"Higher is better, and perfect predictions score {METRICS[selection.metric].best:g}.")
    figures = list(plots.prediction_plots(selection))
    return Section("How well they predict", answer.evidence(selection), [scores], figures)


def _treatment(selection: Selection) -> Section:
    table, run = selection.table, selection.runs[0]
    target = (
        f"The classes of {table.target_name} are {table.target.counts(30)}."
        if isinstance(table.target, Labels)
        else (f"{table.target_name} is a number, from {table.y.min():,.6g} to {table.y.max():,.6g}.")
    )
    paragraphs = [f"{counted(len(table.y), 'row')} and {counted(len(table.columns), 'column')} were used. {target}"]
    paragraphs += map(answer.as_sentence, table.notes)
    if text := [name for name, unordered in zip(table.columns, table.categorical, strict=True) if unordered]:
        paragraphs.append(f"Taken as categories without an order: {listing(text)}.")
    if forced := selection.cell.settings.get("force"):
        paragraphs.append(f"In every set of columns, as asked: {listing(forced)}.")
    paragraphs.append(f"{_SCALING[selection.cell.settings['protocol']['scale']]} {answer.models(selection)}")
    if run["n_test_rows"]:
        paragraphs.append(
            f"Each repeat held out about {run['n_test_rows']:,} rows, and chose its columns, their number and its "
            "model without them."
        )
    return Section("What was done to the data", paragraphs)

"""The page about a user's table: the answer, its evidence, and what was done to the data."""

import re

from fsbench.analysis.answer.recommendation import Selection
from fsbench.analysis.answer.survival import hazard_ratios
from fsbench.basics.words import counted, listing
from fsbench.data.target import Labels, Survival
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
    sections = [_columns(selection), _scores(selection), _choice(selection), _treatment(selection)]
    title = f"{table.name}: which columns predict {table.target_name}?"
    return Report(
        title, answer.verdict(selection), list(table.warnings), [], [s for s in sections if s], for_print=False
    )


def _columns(selection: Selection) -> Section | None:
    table, groups = selection.table, answer.recommended(selection, len(selection.table.columns))
    if not selection.columns:
        return Section("Columns that matter", groups) if groups else None
    label, followed = METRICS[selection.metric].label, answer.followed(table)
    header = ["Column", f"Direction: {followed}", f"{label[0].upper()}{label[1:]} lost without it", "Chosen"]
    title = f"{len(selection.columns):,} of {counted(len(table.columns), 'column')}, and their effects"
    effects = PageTable("effects", title, header + ["Near-copies"] * bool(selection.near_copies), stub=2)
    for name in selection.ranked:
        copies = [", ".join(selection.near_copies[name])] if name in selection.near_copies else []
        effects.add(Entry(name, bold=True), *answer.effect(selection, name), *copies)
    effects.notes.append(
        "The direction is how the target changes as the column grows, with the other columns held fixed. It is an "
        "association, not a cause. The loss is on held-out rows, with the model fitted again; it is small where other "
        f"columns can stand in. A column was chosen in that share of {counted(selection.repeats, 'repeat')}, and "
        "the loss comes from those."
    )
    if selection.fdr is not None:
        effects.notes.append(f"These columns pass at a false discovery rate of {selection.fdr:g}.")
    tables, vertical = [effects], f"Share with {followed}" if len(table.classes) == 2 else followed
    if isinstance(table.target, Survival):
        tables, vertical = [effects, _hazard_ratios(selection)], "Events beyond those expected"
    return Section("Recommended columns", groups, tables, list(plots.shape_plot(selection, vertical)))


def _hazard_ratios(selection: Selection) -> PageTable:
    ratios = PageTable("hazard_ratios", "Hazard ratios", ["Column", "Change", "Hazard ratio"], stub=2)
    for name, change, ratio in hazard_ratios(selection.table, [*map(selection.table.columns.index, selection.ranked)]):
        ratios.add(name, change, f"{ratio:#.3g}")
    ratios.notes.append(
        "From one Cox model of these columns on all rows; above 1, the event comes sooner. Ratios fitted after "
        "selection are too large, that is, too far from 1: the same rows chose these columns for their strength. "
        "Estimate them again on new rows before you quote them."
    )
    return ratios


def _scores(selection: Selection) -> Section | None:
    if not selection.held_out:
        return None
    metric, names = METRICS[selection.metric], {"all features": "All columns", "forced columns": "The forced columns"}
    names["selected columns"] = "The columns that each repeat chose"
    scores = PageTable("scores", f"Held-out {metric.label}", ["Predicted from", "Mean", "Standard deviation"])
    for name, score in selection.held_out.items():
        scores.add(names.get(name, "No column (chance)"), *(answer.number(selection, own) for own in score.values()))
    scores.notes.append(f"Higher is better, and perfect predictions score {metric.best:g}.")
    figures = list(plots.prediction_plots(selection))
    return Section("How well they predict", answer.evidence(selection), [scores], figures)


def _choice(selection: Selection) -> Section:
    listed = PageTable(
        "columns", "Every column that was chosen", ["Column", "Repeats", "Share", "Recommended"], folded=True
    )
    for column, count in selection.times_chosen.items():
        marked = "forced" if column in selection.forced else "yes" * (column in selection.columns)
        listed.add(Entry(column, bold=bool(marked)), str(count), f"{count / selection.repeats:.2f}", marked)
    if selection.signal is False:
        text = "A search always ends on some columns. These fitted the noise best; do not rely on them."
        return Section("No columns to recommend", [text], [listed], list(plots.size_plot(selection)))
    again = "on a part of them" if selection.runs[0]["n_test_rows"] else "with its own seed each time"
    text = (
        f"The search ran once on all rows, which gave the recommendation, and {counted(selection.repeats, 'time')} "
        f"{again}. A column that is chosen nearly every time can be relied on."
    )
    figures = [*plots.size_plot(selection), *plots.frequency_plot(selection)]
    return Section("How sure the choice is", [text, answer.stability(selection)], [listed], figures)


def _treatment(selection: Selection) -> Section:
    table, run = selection.table, selection.runs[0]
    if isinstance(table.target, Labels):
        target = f"The classes of {table.target_name} are {table.target.counts(30)}."
    elif isinstance(table.target, Survival):
        target = (
            f"{table.y['event'].sum():,} rows had the event, and the others are censored at their {table.target_name}."
        )
    else:
        low, high = table.y.min() * table.target_unit, table.y.max() * table.target_unit
        target = f"{table.target_name} is a number, from {low:,.6g} to {high:,.6g}."
    paragraphs = [f"{counted(len(table.y), 'row')} and {counted(len(table.columns), 'column')} were used. {target}"]
    paragraphs += map(answer.as_sentence, table.notes)
    if text := [name for name, unordered in zip(table.columns, table.categorical, strict=True) if unordered]:
        paragraphs.append(f"Taken as categories without an order: {listing(text)}.")
    if selection.forced:
        paragraphs.append(f"In every set of columns, as asked: {listing(selection.forced)}.")
    models = re.sub(r" \((compiled|refitted for each subset)\)", "", answer.models(selection))
    paragraphs.append(f"{_SCALING[selection.cell.settings['protocol']['scale']]} {models}")
    if run["n_test_rows"]:
        paragraphs.append(
            f"Each repeat held out about {run['n_test_rows']:,} rows, and chose its columns, their number and its "
            "model without them."
        )
    return Section("What was done to the data", paragraphs)

"""Tables that describe: the data, the methods, the chosen columns, and what is missing."""

from collections import Counter
from collections.abc import Sequence

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import against_all_features
from fsbench.analysis.contests.standings import front_ends
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.measures import MEASURES, SCORES
from fsbench.analysis.runs.samples import Omission
from fsbench.basics.words import counted, listing
from fsbench.evaluation.metrics import ACCURACIES
from fsbench.report.content import Entry, PageTable, Section
from fsbench.report.item import ReportItem
from fsbench.report.sentences import all_features_sentences
from fsbench.report.tables.notes import front_notes, run_notes
from fsbench.report.tables.significance import outcome_entry

_COLUMNS_NAMED = 10


def held_out(item: ReportItem) -> list[PageTable]:
    """The search's score beside the held-out one and its two baselines."""
    grid = item.grid
    measures = [grid.measure(name) for name in (*SCORES, "n_selected")]
    search, test = measures[:2]
    chance = "Majority" if grid.metrics() <= set(ACCURACIES) else "Chance"
    header = ["Data set", "Method", search.label, test.label, "All features, held out", f"{chance}, held out"]
    header += ["Subset size", "p, against all features", *(["Paper's accuracy"] if item.spec.published else [])]
    table = item.table(f"{search.label} against {test.noun}", header, 2)
    for row in grid.rows:
        for method in grid.methods:
            verdict = outcome_entry(against_all_features(grid, row, method))
            printed = [item.printed(row.name, method, "mean", MEASURES["test_accuracy"]) or ""] * bool(
                item.spec.published
            )
            means = (measure.text(method.mean(row, measure)) for measure in measures)
            table.add(row.name, method.label, *means, verdict, *printed, new_block=method is grid.methods[0])
    table.notes += run_notes(grid, [test])
    table.notes.append(
        "The search score guided the search, and so flatters; the held-out rows were scored once. p is from Nadeau "
        f"and Bengio's corrected t-test: + means that the subset beats all features at p ≤ {stats.ALPHA}, "
        "− that it loses."
    )
    item.findings += all_features_sentences(grid, item.reference or grid.winner(test))
    return [table]


def fronts(item: ReportItem) -> list[PageTable]:
    """Each method's hypervolumes, with the far end of its front, which the area hides on a wide table."""
    grid = item.grid.distinct()
    areas = [grid.measure(name) for name in ("search_hypervolume", "test_hypervolume") if grid.has(name)]
    header = ["Data set", "Method", *(area.label for area in areas), "Points", "Lowest search error", "Its size"]
    table = item.table("Fronts of error against subset size", header, 2)
    for row in grid.rows:
        for method in grid.methods:
            ends = front_ends(method, row)
            texts = (
                [f"{value:.{digits}f}" for value, digits in zip(ends, (1, 4, 1), strict=True)] if ends else ["–"] * 3
            )
            means = (Entry(area.text(method.mean(row, area)), method in grid.best(row, area)) for area in areas)
            table.add(row.name, method.label, *means, *texts, new_block=method is grid.methods[0])
    table.notes += ["Means over the runs.", *run_notes(grid), *front_notes(grid)]
    return [table]


def columns(item: ReportItem) -> list[PageTable]:
    """How alike the repeats' subsets are, and the columns that they hold most often."""
    header = ["Data set", "Method", "Runs", "Stability", "Columns chosen most often (runs)"]
    table = item.table("Stability of the chosen columns", header, 2)
    for row in item.grid.distinct().rows:
        for method in item.grid.methods:
            if (sample := method.sample(row)) and len(sample.values("n_selected")):
                subsets = sample.column("selected").tolist()
                index = stats.nogueira_stability(subsets, sample.first("n_features"))
                counts = Counter(name for subset in subsets for name in subset)
                ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
                often = listing((f"{name} ({count})" for name, count in ranked), _COLUMNS_NAMED)
                table.add(row.name, method.label, str(len(subsets)), "–" if index is None else f"{index:z.3f}", often)
    table.notes.append("Nogueira's index is 1 if every run chooses the same columns, and about 0 for random choices.")
    return [table]


def datasets(item: ReportItem) -> list[PageTable]:
    paper = item.paper
    header = [
        "Data set",
        "Our id",
        "Rows",
        "Features",
        *(["Paper's rows", "Paper's features", "Comparable"] * bool(paper)),
    ]
    table = item.table("Data sets", header, 2)
    for row in item.grid.rows:
        shape = labels.record("dataset", row.dataset).get("shape")
        line: list[Entry | str] = [row.name, row.dataset, *map(str, shape or "––")]
        if paper and (stated := paper.sizes.get(row.name)):
            reason = paper.obstacle(None, row)
            word = Entry("no", tone="not comparable", mark=table.footnote(reason)) if reason else "yes"
            line += [stated["rows"], stated["features"], word]
        table.add(*line)
    return [table]


def omissions_section(omissions: Sequence[Omission]) -> tuple[list[str], list[Section]]:
    """A warning for the top of the page, and the section that names each omission."""
    if not omissions:
        return [], []
    title = "Missing and unused runs"
    table = PageTable("missing", title, ["State", "Data set", "Method", "Repeats", "Detail"], 5)
    for left in omissions:
        table.add(left.state, left.dataset, labels.method_label(left.optimizer), left.repeats, left.detail)
    table.notes.append("Repeats count from 0. None of these is in any table, and no value stands in for them.")
    tally = Counter(left.state for left in omissions)
    nouns = {"damaged": "damaged file", "unavailable": "unavailable data set"}
    parts = (
        counted(count, nouns[state]) if state in nouns else f"{counted(count, 'cell')} with {state} runs"
        for state, count in tally.items()
    )
    return [f"{', '.join(parts)}. The last section names them."], [Section(title, tables=[table])]

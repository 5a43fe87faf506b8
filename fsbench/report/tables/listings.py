"""Tables that describe: the data, the methods, the chosen columns, and what is missing."""

from collections import Counter
from collections.abc import Sequence

from fsbench.analysis import labels, stats
from fsbench.analysis.chaos_controls import map_events
from fsbench.analysis.comparisons import held_out_test
from fsbench.analysis.grid import Method
from fsbench.analysis.samples import Omission
from fsbench.report.content import Entry, PageTable, Section
from fsbench.report.item import ReportItem
from fsbench.report.tables.significance import outcome_entry
from fsbench.report.tables.summaries import run_notes
from fsbench.words import counted, listing

_COLUMNS_NAMED = 10


def held_out(item: ReportItem) -> list[PageTable]:
    """The search's accuracy beside the held-out one and its two baselines."""
    grid = item.grid
    names = ("search_accuracy", "test_accuracy", "all_features_test_accuracy", "majority_test_accuracy", "n_selected")
    measures = [grid.measure(name) for name in names]
    search, test = measures[:2]
    header = ["Data set", "Method", search.label, test.label, "All features, held out", "Majority, held out"]
    header += ["Subset size", "p, against all features", *(["Paper's accuracy"] if item.spec.published else [])]
    table = item.table(f"{search.label} against {test.label.lower()}", header, 2)
    signs: Counter[str] = Counter()
    for row in grid.rows:
        for method in grid.methods:
            sample = method.sample(row)
            outcome = held_out_test(sample, sample, "all_features_test_accuracy") if sample else None
            verdict = outcome_entry(outcome)
            printed = [item.printed(row.name, method, "mean", test) or ""] if item.spec.published else []
            means = (measure.text(method.mean(row, measure)) for measure in measures)
            table.add(row.name, method.label, *means, verdict, *printed, new_block=method is grid.methods[0])
            if outcome and row in grid.distinct().rows:
                signs[outcome.sign] += 1
    table.notes += run_notes(grid)
    table.notes.append(
        "The search score guided the search, and so flatters; the held-out rows were scored once. p is from Nadeau "
        f"and Bengio's corrected t-test: + means that the subset beats all features at p ≤ {stats.ALPHA}, "
        "− that it loses."
    )
    if samples := [sample for sample in grid.samples() if all(len(sample.values(name)) for name in names[:3])]:
        a, b, c = (sum(stats.mean(s.values(name)) for s in samples) / len(samples) for name in names[:3])
        item.findings.append(
            f"{search.label} averages {a:.4f} and {test.label.lower()} {b:.4f}, against {c:.4f} held out with all "
            f"features ({counted(len(samples), 'cell')})."
        )
    if signs:
        item.findings.append(
            f"By the corrected t-test, the chosen columns beat all features in {signs['+']} of "
            f"{counted(signs.total(), 'cell')} and lose to them in {signs['−']}."
        )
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


def methods(item: ReportItem) -> list[PageTable]:
    grid = item.grid
    table = item.table("Methods and their settings", ["Method", "Evaluations per run", "Settings", "Source"])
    for method in grid.methods:
        spent = [value for sample in grid.only([method]).samples() for value in sample.values("evaluations")]
        span = "–".join(f"{value:,.0f}" for value in sorted({min(spent), max(spent)})) if spent else "–"
        own = {key: value for key, value in method.settings.items() if key not in ("optimizer", "code")}
        settings = {key.removeprefix("optimizer."): value for key, value in own.items() if value is not None}
        record = labels.about(method.optimizer)
        source = ". ".join(str(record[key]).rstrip(".") for key in ("citation", "departures") if record.get(key))
        table.add(method.label, span, labels.settings_text(settings, in_full=True), source, new_block=True)
    shared = {key: value for key, value in grid.context.items() if value is not None}
    table.notes.append(f"Shared by all: {labels.settings_text(shared, in_full=True)}.")
    return [table]


def map_findings(methods: Sequence[Method]) -> list[str]:
    events = {method.label: event for method in methods if (event := map_events(method))}
    named = listing((f"{label}: {event}" for label, event in events.items()), 4)
    return [f"Chaotic maps that collapsed or had to be restarted. {named}."] if events else []


def omissions_section(omissions: Sequence[Omission]) -> tuple[list[str], list[Section]]:
    """A warning for the top of the page, and the section that names each omission."""
    if not omissions:
        return [], []
    title = "Missing and unused runs"
    table = PageTable("missing", title, ["State", "Data set", "Method", "Repeats", "Detail"], 5)
    for left in omissions:
        table.add(left.state, left.dataset, labels.method_label(left.optimizer), left.repeats, left.detail)
    table.notes.append("Repeats count from 0. None of these is in any table, and nothing was filled in for them.")
    tally = Counter(left.state for left in omissions)
    nouns = {"damaged": "damaged file", "unavailable": "unavailable data set"}
    parts = (
        counted(count, nouns[state]) if state in nouns else f"{counted(count, 'cell')} with {state} runs"
        for state, count in tally.items()
    )
    return [f"{', '.join(parts)}. The last section names them."], [Section(title, tables=[table])]

"""Each method against random search, which gets as many evaluations as that method spent."""

from collections import Counter

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome, compare_losses
from fsbench.analysis.contests.standings import overall_mean
from fsbench.analysis.runs.curves import best_so_far
from fsbench.report.content import Entry, PageTable
from fsbench.report.item import ReportItem
from fsbench.report.tables.notes import notes_on_tests, run_notes
from fsbench.report.tables.significance import tally_text

_SHORT_BY = 0.02  # The share of a method's evaluations that random search may lack without a remark.


def against_random(item: ReportItem) -> list[PageTable]:
    grid, fitness = item.grid.distinct(), item.grid.measure("fitness")
    rows, random = grid.losses(fitness)[0], next(iter(grid.select("random")), None)
    if random is None or not rows:
        return []
    header = ["Method", "Evaluations", "Mean fitness", "Random search at that budget", "+ / = / −"]
    table, evaluations = item.table("Fitness against random search", header), grid.measure("evaluations")
    most = overall_mean(random, rows, evaluations) or 0
    table.add(random.label, f"{most:,.0f}", fitness.text(overall_mean(random, rows, fitness)))
    tested: list[Outcome] = []
    for method in (method for method in grid.methods if method is not random):
        outcomes, means = [], []
        for row in rows:
            if (sample := random.sample(row)) and (own := method.sample(row)):
                drawn = best_so_far(sample, "evaluation", np.array([method.mean(row, evaluations)]))[:, 0]
                outcomes.append(compare_losses(own, sample, own.column("fitness"), drawn, item.spec.test))
                means.append(stats.mean(drawn))
        tested += filter(None, outcomes)
        spent = overall_mean(method, rows, evaluations) or 0
        short = f"Random search made only {most:,.0f} evaluations." * (most < (1 - _SHORT_BY) * spent)
        mean, baseline = fitness.text(overall_mean(method, rows, fitness)), fitness.text(stats.mean(np.array(means)))
        mark = table.footnote(short)
        table.add(method.label, f"{spent:,.0f}", mean, Entry(baseline, mark=mark), tally_text(outcomes))
        if method is item.reference:
            signs = Counter(outcome.sign for outcome in outcomes if outcome)
            item.findings.append(
                f"Against random search{' at the same budget' * (not short)}, {method.label} has a "
                f"significantly better fitness on {signs['+'] or 'none'} of {len(rows)} data sets "
                f"and a worse one on {signs['−'] or 'none'}."
            )
    table.notes += [
        f"Means over {len(rows)} distinct data sets. The last column counts those on which the method is "
        "significantly better than random search, not significantly different, and significantly worse.",
        *notes_on_tests(tested),
        *run_notes(grid),
    ]
    return [table]

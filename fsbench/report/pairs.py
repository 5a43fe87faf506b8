"""Variants against the methods that they derive from, tested on the runs of all data sets together."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.grid import METHOD_GROUPS, Grid, Method
from fsbench.analysis.measures import Measure
from fsbench.arrays import Floats
from fsbench.report.comparisons import SIGNS, Outcome, compare, compare_values, outcome_entry
from fsbench.report.model import Entry, Table
from fsbench.report.scene import Scene
from fsbench.report.summaries import run_notes

TESTS = {"rank_sum": "rank-sum", "t_test": "t-test"}


def paired(grid: Grid, pairs: Mapping[str, str]) -> list[tuple[Method, Method]]:
    """Each form of a key's optimizer, with each of its value's that ran under the same fitness and budget."""
    return [
        (variant, base)
        for name, other in pairs.items()
        for variant in grid.select(name)
        for base in grid.select(other)
        if variant is not base and _conditions(variant) == _conditions(base)
    ]


def pooled_tests(grid: Grid, first: Method, second: Method, measure: Measure, continuity: bool) -> list[Outcome | None]:
    """One outcome for each of `TESTS`."""
    pools = _pools(grid, first, second, measure)
    return [compare_values(*pools, measure, test, continuity) if pools else None for test in TESTS]


def pooled(scene: Scene) -> list[Table]:
    grid, measure, continuity = scene.grid.distinct(), scene.measure, scene.definition.continuity
    header = ["Method", "Against", "Mean", "Its rival's"]
    header += [f"{scope}, {name}" for scope in ("Pooled p", "+ / = / −") for name in TESTS.values()]
    table = scene.table(f"Tests of {measure.label.lower()}, pooled and by data set", header, 2)
    for first, second in paired(grid, scene.item.pairs):
        pools = _pools(grid, first, second, measure)
        line = [Entry(measure.text(stats.mean(pool))) for pool in pools] if pools else [Entry("–")] * 2
        line += map(outcome_entry, pooled_tests(grid, first, second, measure, continuity))
        for test in TESTS:
            found = (compare(grid, row, first, second, measure, test, continuity) for row in grid.rows)
            tally = Counter(outcome.sign for outcome in found if outcome)
            line.append(Entry(" / ".join(str(tally[sign]) for sign in SIGNS)))
        table.add(first.label, second.label, *line)
    table.notes += run_notes(grid)
    table.notes.append(
        f"Two-sided tests, not adjusted for their number. + means that the method is the better at p ≤ {stats.ALPHA}, "
        "and − that it is the worse; the last two columns count data sets. Pooling adds the differences between data "
        "sets to the noise, so a pooled test is weak. It leaves out any data set where the two have unequal runs."
    )
    return [table] if table.lines else []


def _pools(grid: Grid, first: Method, second: Method, measure: Measure) -> tuple[Floats, Floats] | None:
    """A data set must weigh the same in both pools, or its difficulty would pass for a difference."""
    both = [(first.values(row, measure), second.values(row, measure)) for row in grid.distinct().rows]
    kept = [(a, b) for a, b in both if len(a) == len(b) > 0]
    return (np.concatenate([a for a, _ in kept]), np.concatenate([b for _, b in kept])) if kept else None


def _conditions(method: Method) -> dict[str, Any]:
    own = (*METHOD_GROUPS, "code")
    return {key: value for key, value in method.settings.items() if key.partition(".")[0] not in own}

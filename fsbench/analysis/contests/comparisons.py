"""Tests between two methods: on one data set, on pooled runs, and across data sets."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs.grid import METHOD_GROUPS, Grid, GridRow, Method
from fsbench.analysis.runs.measures import MEASURES, Measure
from fsbench.analysis.runs.samples import Sample
from fsbench.basics.arrays import Floats

SIGNS = "+=−"


TESTS = {"rank_sum": "rank-sum", "t_test": "t-test"}


class Outcome(NamedTuple):
    """`lead` is positive if the first method is the better."""

    p: float
    lead: float

    @property
    def sign(self) -> str:
        return "=" if self.p > stats.ALPHA else "+" if self.lead > 0 else "−"


class Contrast(NamedTuple):
    """Two methods across data sets. `leads` has one difference for each, positive where `first` is the better.

    `p` is the signed-rank test's, `holm` the same adjusted for the number of contrasts, and `effect` the
    rank-biserial correlation.
    """

    first: Method
    second: Method
    leads: Floats
    p: float
    effect: float
    holm: float

    @property
    def record(self) -> list[int]:
        """On how many data sets the first is better, tied and worse."""
        return [int((np.sign(self.leads) == sign).sum()) for sign in (1, 0, -1)]

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.holm, self.effect)


def compare(
    grid: Grid, row: GridRow, first: Method, second: Method, measure: Measure, test: str, continuity: bool
) -> Outcome | None:
    """None if the runs allow no test. Held-out scores always get the corrected test."""
    one, other = first.sample(row), second.sample(row)
    a, b = first.values(row, measure), second.values(row, measure)
    if not one or not other or min(len(a), len(b)) < 2 or not grid.only([first, second]).comparable(row, measure):
        return None
    unit = grid.only([first, second]).unit(row, measure)
    if measure.is_held_out:
        return held_out_test(one, other, measure, measure.name, unit)
    return compare_values(a / unit, b / unit, measure, test, continuity)


def compare_values(a: Floats, b: Floats, measure: Measure, test: str, continuity: bool) -> Outcome | None:
    if test == "t_test":
        p = stats.t_test(a, b)
        return None if p is None else Outcome(p, measure.sign * (stats.mean(b) - stats.mean(a)))
    return Outcome(stats.rank_sum(a, b, continuity=continuity), measure.sign * stats.dominance(b, a))


def held_out_test(one: Sample, other: Sample, measure: Measure, column: str, unit: float = 1) -> Outcome | None:
    """One sample's held-out measure against a column of another, on the splits that both have met."""
    if _split_settings(one) != _split_settings(other):
        return None
    _, mine, theirs = np.intersect1d(one.column("repeat"), other.column("repeat"), return_indices=True)
    differences = measure.sign * (other.column(column)[theirs] - one.column(measure.name)[mine]) / unit
    differences = differences[~np.isnan(differences)]
    if len(differences) < 2:
        return None
    p = stats.corrected_t_test(differences, *(stats.mean(one.values(size)) for size in ("n_train_rows", "n_test_rows")))
    return None if p is None else Outcome(p, stats.mean(differences))


def contrasts(grid: Grid, measure: Measure, references: Sequence[Method]) -> list[Contrast]:
    """Each of `references` against every other method, on one mean for each data set."""
    grid = grid.distinct()
    means = {method: [method.mean(row, measure) for row in grid.rows] for method in grid.methods}
    found = []
    for a, b in combinations(sorted(grid.methods, key=lambda method: method not in references), 2):
        if a not in references:
            break
        pair = grid.only([a, b])
        differences = [
            (mine - theirs) / pair.unit(row, measure)
            for row, mine, theirs in zip(grid.rows, means[a], means[b], strict=True)
            if mine is not None and theirs is not None and pair.comparable(row, measure)
        ]
        found.append((a, b, stats.settled(differences) * -measure.sign))
    return adjusted_contrasts(found)


def adjusted_contrasts(pairs: Sequence[tuple[Method, Method, Floats]]) -> list[Contrast]:
    """One family of signed-rank tests. A pair with fewer than two leads is left out."""
    tested = [(*pair, *stats.signed_rank(pair[2])) for pair in pairs if len(pair[2]) > 1]
    adjusted = stats.holm([test[3] for test in tested]).tolist()
    return [Contrast(*test, holm) for test, holm in zip(tested, adjusted, strict=True)]


def run_differences(first: Method, second: Method, rows: list[GridRow], measure: Measure) -> Floats:
    """The first's loss less the second's, for each data set and repeat that both have."""
    parts = [np.empty(0)]
    for row in rows:
        if (a := first.sample(row)) and (b := second.sample(row)):
            _, i, j = np.intersect1d(a.column("repeat"), b.column("repeat"), return_indices=True)
            unit = Grid([row], [first, second], {}).unit(row, measure)
            parts.append(measure.sign * (a.column(measure.name)[i] - b.column(measure.name)[j]) / unit)
    differences = np.concatenate(parts)
    return stats.settled(differences[~np.isnan(differences)])


def paired(grid: Grid, pairs: Mapping[str, str]) -> list[tuple[Method, Method]]:
    """Each form of a key's optimizer, with each of its value's that ran under the same fitness and budget."""
    return [
        (variant, base)
        for name, other in pairs.items()
        for variant in grid.select(name)
        for base in grid.select(other)
        if variant is not base and _conditions(variant) == _conditions(base)
    ]


def pooled_tests(
    grid: Grid, first: Method, second: Method, measure: Measure, continuity: bool, averaged: bool
) -> list[Outcome | None]:
    """One outcome for each of `TESTS`."""
    pools = pooled_values(grid, first, second, measure, averaged)
    return [compare_values(*pools, measure, test, continuity) if pools else None for test in TESTS]


def pooled_values(
    grid: Grid, first: Method, second: Method, measure: Measure, averaged: bool
) -> tuple[Floats, Floats] | None:
    """Each method's runs on all data sets or, if `averaged`, one mean over the data sets for each repeat.

    A data set must weigh the same in both pools, or its difficulty would pass for a difference.
    """
    pair = grid.distinct().only([first, second])
    both = [[method.values(row, measure) / pair.unit(row, measure) for method in pair.methods] for row in pair.rows]
    kept = [(a, b) for a, b in both if len(a) == len(b) > 0]
    if averaged and kept:
        repeats = min(len(a) for a, _ in kept)
        mine, theirs = np.mean([(a[:repeats], b[:repeats]) for a, b in kept], axis=0)
        return mine, theirs
    return (np.concatenate([a for a, _ in kept]), np.concatenate([b for _, b in kept])) if kept else None


def _conditions(method: Method) -> dict[str, Any]:
    own = (*METHOD_GROUPS, "code")
    return {key: value for key, value in method.settings.items() if key.partition(".")[0] not in own}


def _split_settings(sample: Sample) -> dict[str, Any]:
    groups = ("protocol", "seed", "max_rows")
    return {key: value for key, value in sample.identity.items() if key.partition(".")[0] in groups}


def against_all_features(grid: Grid, row: GridRow, method: Method) -> Outcome | None:
    """The held-out score of a method's subsets against that of all features, on the same splits."""
    if not (sample := method.sample(row)):
        return None
    measure = MEASURES["test_score"].under([sample.metric])
    return held_out_test(sample, sample, measure, "all_features_test_score", grid.only([method]).unit(row, measure))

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
POOLED_TESTS = {"rank_sum": "rank-sum", "t_test": "t-test"}


class Outcome(NamedTuple):
    """The result of one test.

    Attributes:
        lead: Positive if the first method is the better.
        test: The test that was made.
        share: In a rank test on runs, the share of the pairs that the first method wins. A tie counts half.
        would_take: If there were too few pairs for any result to be significant, the fewest that are enough.
    """

    p: float
    lead: float
    test: str = "signed_rank"
    share: float | None = None
    would_take: int = 0

    @property
    def direction(self) -> int:
        """1 if the first method is significantly better, -1 if it is worse, else 0."""
        return 0 if self.p > stats.ALPHA else 1 if self.lead > 0 else -1

    @property
    def sign(self) -> str:
        return SIGNS[1 - self.direction]


class Contrast(NamedTuple):
    """Two methods across data sets. `leads` has one difference for each, positive where `first` is the better.

    `p` is the signed-rank test's, `holm` the same adjusted for the number of contrasts in its `family`, and `effect`
    the rank-biserial correlation.
    """

    first: Method
    second: Method
    leads: Floats
    p: float
    effect: float
    holm: float
    family: int

    @property
    def record(self) -> list[int]:
        """On how many data sets the first is better, tied and worse."""
        return [int((np.sign(self.leads) == sign).sum()) for sign in (1, 0, -1)]

    @property
    def outcome(self) -> Outcome:
        fewest = stats.fewest_pairs(self.family)
        return Outcome(self.holm, self.effect, would_take=fewest * (len(self.leads) < fewest))


def compare(
    grid: Grid,
    row: GridRow,
    first: Method,
    second: Method,
    measure: Measure,
    test: str | None = None,
    continuity: bool = True,
) -> Outcome | None:
    """None if the runs allow no test. Held-out scores always get the corrected t-test."""
    one, other, pair = first.sample(row), second.sample(row), grid.only([first, second])
    if not one or not other or not pair.comparable(row, measure):
        return None
    unit = pair.unit(row, measure)
    if measure.is_held_out:
        return held_out_test(one, other, measure, measure.name, unit)
    a, b = (measure.sign * sample.column(measure.name) / unit for sample in (one, other))
    return compare_losses(one, other, a, b, test, continuity)


def compare_losses(
    one: Sample, other: Sample, a: Floats, b: Floats, test: str | None = None, continuity: bool = True
) -> Outcome | None:
    """`a` and `b` hold a loss for each run of the two samples, or NaN.

    Unless `test` names an unpaired test, runs that share their splits are paired by the signed-rank test.
    """
    if test not in (None, "signed_rank") or not _share_splits(one, other):
        return _unpaired(a[~np.isnan(a)], b[~np.isnan(b)], test, continuity)
    if len(leads := _by_split(one, other, a, b)) < 2:
        return None
    fewest, share = stats.fewest_pairs(), (1 + np.sign(stats.settled(leads)).mean()) / 2
    return Outcome(*stats.signed_rank(leads), share=share, would_take=fewest * (len(leads) < fewest))


def _unpaired(a: Floats, b: Floats, test: str | None, continuity: bool) -> Outcome | None:
    if min(len(a), len(b)) < 2:
        return None
    if test == "t_test":
        return Outcome(stats.t_test(a, b), stats.mean(b) - stats.mean(a), test)
    lead = stats.dominance(b, a)
    return Outcome(stats.rank_sum(a, b, continuity=continuity), lead, "rank_sum", (1 + lead) / 2)


def held_out_test(one: Sample, other: Sample, measure: Measure, column: str, unit: float = 1) -> Outcome | None:
    """One sample's held-out measure against a column of another, on the splits that both have met."""
    leads = measure.sign * _by_split(one, other, one.column(measure.name), other.column(column)) / unit
    if len(leads) < 2 or not _share_splits(one, other):
        return None
    p = stats.corrected_t_test(leads, *(stats.mean(one.values(size)) for size in ("n_train_rows", "n_test_rows")))
    return None if p is None else Outcome(p, stats.mean(leads), "corrected")


def _by_split(one: Sample, other: Sample, a: Floats, b: Floats) -> Floats:
    """`b` less `a`, for each repeat in which both samples have a value."""
    _, mine, theirs = np.intersect1d(one.column("repeat"), other.column("repeat"), return_indices=True)
    differences = b[theirs] - a[mine]
    return differences[~np.isnan(differences)]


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
    return [Contrast(*test, holm, len(tested)) for test, holm in zip(tested, adjusted, strict=True)]


def run_differences(first: Method, second: Method, rows: list[GridRow], measure: Measure) -> Floats:
    """The first's loss less the second's, for each data set and repeat that both have."""
    parts: list[Floats] = [np.empty(0)]
    for row in rows:
        if (a := first.sample(row)) and (b := second.sample(row)):
            unit = Grid([row], [first, second], {}).unit(row, measure)
            parts.append(-measure.sign * _by_split(a, b, a.column(measure.name), b.column(measure.name)) / unit)
    return stats.settled(np.concatenate(parts))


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
    """One outcome for each of `POOLED_TESTS`."""
    a, b = pooled_values(grid, first, second, measure, averaged) or (np.empty(0), np.empty(0))
    return [_unpaired(measure.sign * a, measure.sign * b, test, continuity) for test in POOLED_TESTS]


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


def _share_splits(*samples: Sample) -> bool:
    """Whether equal repeats met equal splits. A benchmark function has none."""
    groups = ("protocol", "seed", "max_rows")
    one, other = ({key: value for key, value in s.identity.items() if key.partition(".")[0] in groups} for s in samples)
    return one == other and "protocol.validation" in one


def against_all_features(grid: Grid, row: GridRow, method: Method) -> Outcome | None:
    """The held-out score of a method's subsets against that of all features, on the same splits."""
    if not (sample := method.sample(row)):
        return None
    measure = MEASURES["test_score"].under([sample.metric])
    return held_out_test(sample, sample, measure, "all_features_test_score", grid.only([method]).unit(row, measure))

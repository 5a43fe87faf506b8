"""A claim with the runs that decide it, and how far those runs support one method against others.

Support is a number: 2 if the runs bear a statement out beyond noise, 1 if they do so within noise, and -1 and -2 if
they go against it. So the support for several statements together is their minimum, and for any one their maximum.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome, compare, compare_losses, contrasts
from fsbench.analysis.report_spec import Claim, ReportSpec, listed
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.arrays import Bools, Floats, Ints

FIRM = 2
_STATISTICS = {"mean": "", "std": "the STD of ", "best": "the best run's ", "worst": "the worst run's "}


class Untestable(Exception):
    """The message is the reason."""


class Count(NamedTuple):
    """On how many of the data sets something holds, and on how many it is claimed to."""

    ours: int
    claimed: int
    total: int


def support(holds: ArrayLike, beyond_noise: ArrayLike) -> Ints:
    return np.where(holds, 1, -1) * np.where(beyond_noise, FIRM, 1)


def at_least(count: int, supports: ArrayLike) -> int:
    """The support for `count` or more of some statements."""
    return int(np.array([FIRM, *np.sort(supports)[::-1], *[-FIRM] * count])[count])


class Duels(NamedTuple):
    """One method against each of its rivals. All four arrays have the same shape, with the rivals on the first axis.

    Attributes:
        margins: By how much the method is ahead.
        p: The tests' p-values, with Holm's correction for the number of rivals. NaN where there is no test.
        directions: 1 where the method is significantly better, -1 where it is worse, else 0.
        identical: Whether the two scored the same in every run.
    """

    margins: Floats
    p: Floats
    directions: Ints
    identical: Bools

    def ahead(self, strictly: bool) -> Ints:
        """The support for a lead or, unless `strictly`, a tie. Only a tie in every run is beyond noise."""
        holds = self.margins > 0 if strictly else self.margins >= 0
        return support(holds, (self.directions * self.margins > 0) | self.identical)


class Evidence(NamedTuple):
    """`runs` is the paper's number of runs, if known. A check adds to `counts` whatever it counted."""

    grid: Grid
    claim: Claim
    definition: ReportSpec
    runs: int | None
    counts: list[Count]

    @property
    def measure(self) -> Measure:
        return self.grid.measure(self.claim.measure)

    @property
    def subject(self) -> str:
        return _STATISTICS[self.claim.statistic] + self.measure.noun

    @property
    def slack(self) -> int:
        return len(self.grid.rows) // 10

    @property
    def claimed(self) -> int:
        """The claim's number of data sets, which is all of them if not given."""
        total = len(self.grid.rows)
        return total // 2 + 1 if self.claim.count == "most" else (listed(self.claim.count) or [total])[0]

    def enough(self, supports: ArrayLike) -> int:
        """The support for the claim's count, given the support on each data set."""
        claimed = self.claimed
        self.counts.append(Count(int((np.asarray(supports) > 0).sum()), claimed, len(self.grid.rows)))
        return at_least(claimed if self.claim.count == "most" else max(claimed - self.slack, min(claimed, 1)), supports)

    def by_data_set(self, own: Method, others: list[Method], measure: Measure) -> Duels:
        """Rivals × data sets, in the claim's statistic."""
        sign = 1 if self.claim.statistic == "std" else measure.sign
        margins = sign * (self.scores(others, measure) - self.scores([own], measure))
        rows = self.grid.rows
        outcomes = [[self._test(row, own, other, measure) for row in rows] for other in others]
        p = np.array([[found.p if found else np.nan for found in line] for line in outcomes])
        leads = np.array([[found.lead if found else 0 for found in line] for line in outcomes])
        p = np.where(np.isnan(p), p, np.apply_along_axis(stats.holm, 0, np.nan_to_num(p, nan=1)))
        same = [[_identical(own.values(row, measure), other.values(row, measure)) for row in rows] for other in others]
        return Duels(margins, p, np.sign(leads).astype(int) * (p <= stats.ALPHA), np.array(same))

    def overall(self, own: Method, others: list[Method], margins: ArrayLike) -> Duels:
        """By the signed-rank test across data sets or, if they are too few for it, by tests that agree on all."""
        rows, measure = self.by_data_set(own, others, self.measure), self.measure
        if len(self.grid.distinct().rows) < stats.fewest_pairs(len(others)):
            p, directions = np.full(len(others), np.nan), np.trunc(rows.directions.mean(axis=1)).astype(int)
        else:
            found = [contrast.outcome for contrast in contrasts(self.grid.only([own, *others]), measure, [own])]
            p, directions = np.array([test.p for test in found]), np.array([test.direction for test in found])
        return Duels(np.asarray(margins, dtype=float), p, directions, rows.identical.min(axis=1))

    def _test(self, row: GridRow, own: Method, other: Method, measure: Measure) -> Outcome | None:
        """A single run, the best and the worst among them, has no test."""
        one, rival = own.sample(row), other.sample(row)
        if (
            self.claim.statistic == "std" and one and rival
        ):  # As in Levene's test, by each run's distance from its mean.
            a, b = (abs(s.column(measure.name) - stats.mean(s.values(measure.name))) for s in (one, rival))
            return compare_losses(one, rival, a, b)
        if self.claim.statistic != "mean" or self.claim.run:
            return None
        return compare(self.grid, row, own, other, measure, self.claim.test, self.definition.continuity)

    def scores(self, methods: list[Method], measure: Measure) -> Floats:
        """Methods × data sets: the claim's statistic, rounded so that ties show."""
        table = [[self._score(method, row, measure) for row in self.grid.rows] for method in methods]
        return stats.settled(table, self.definition.tie_digits)

    def _score(self, method: Method, row: GridRow, measure: Measure) -> float:
        values, sample, run = method.values(row, measure), method.sample(row), self.claim.run
        if run and sample:
            values = sample.column(measure.name)[sample.column("repeat") == run - 1]
        if not len(values):
            raise Untestable(f"{f'Run {run}' if run else measure.label} of {method.label} on {row.name} is absent.")
        if (score := measure.statistic(self.claim.statistic, values)) is None:
            raise Untestable("One run gives no STD.")
        return score

    def require_papers_runs(self) -> None:
        if self.runs and any(len(sample.runs) != self.runs for sample in self.grid.samples()):
            raise Untestable(
                f"Significance depends on the number of runs, and not every cell has the paper's {self.runs}."
            )

    def chosen(self, selector: Any) -> list[Method]:
        if methods := self.grid.select(selector):
            return methods
        raise Untestable(f"There are no runs of {selector}.")

    def sides(self) -> tuple[Method, list[Method]]:
        own, *more = self.chosen(self.claim.method)
        if more:
            raise Untestable(f"{self.claim.method} names several methods.")
        return own, self.rivals(own)

    def rivals(self, own: Method) -> list[Method]:
        others = [method for selector in self.claim.against or [{}] for method in self.chosen(selector)]
        if others := [method for method in dict.fromkeys(others) if method is not own]:
            return others
        raise Untestable("There is no other method.")


def _identical(a: Floats, b: Floats) -> bool:
    return len(a) >= stats.fewest_pairs() and np.array_equal(stats.settled(a), stats.settled(b))

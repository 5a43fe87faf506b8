"""A claim with the runs that decide it."""

from typing import Any, NamedTuple

from fsbench.analysis import stats
from fsbench.analysis.report_spec import Claim, ReportSpec, listed
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.arrays import Floats

_STATISTICS = {"mean": "", "std": "the STD of ", "best": "the best run's ", "worst": "the worst run's "}


class Untestable(Exception):
    """The message is the reason."""


class Count(NamedTuple):
    """On how many of the data sets something holds, and on how many it is claimed to."""

    ours: int
    claimed: int
    total: int


class Evidence(NamedTuple):
    """`runs` is the paper's number of runs, if known. A check adds to `counts` whatever it counted."""

    grid: Grid
    claim: Claim
    definition: ReportSpec
    runs: int | None
    counts: list[Count]

    @property
    def slack(self) -> int:
        return len(self.grid.rows) // 10

    def enough(self, count: int) -> bool:
        """Whether this many data sets meet the claim's `count`, which is all of them if not given."""
        total, most = len(self.grid.rows), self.claim.count == "most"
        claimed = total // 2 + 1 if most else (listed(self.claim.count) or [total])[0]
        self.counts.append(Count(count, claimed, total))
        return count >= (claimed if most else max(claimed - self.slack, min(claimed, 1)))

    def subject(self, measure: Measure) -> str:
        return _STATISTICS[self.claim.statistic] + measure.noun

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
        others = [method for selector in self.claim.against or [{}] for method in self.chosen(selector)]
        if others := [method for method in others if method is not own]:
            return own, others
        raise Untestable("There is no other method.")

"""One table or figure of a report, with the runs that it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from fsbench.analysis.papers.verdicts import Judged, Paper
from fsbench.analysis.report_spec import ItemSpec, ReportSpec
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import MEASURES, Measure
from fsbench.basics.words import listing
from fsbench.report.content import PageTable, Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class ReportItem:
    """What a builder of tables or figures works from: `spec` says what to show, and `grid` holds the runs.

    The builder adds to `judged` and `findings` what the top of the page should know.
    """

    grid: Grid
    spec: ItemSpec
    definition: ReportSpec = field(default_factory=ReportSpec)
    paper: Paper | None = None
    favoured: str | None = None  # The optimizer that the user named as the reference.
    judged: list[Judged] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    _left_out: str = ""
    looks: list[int] = field(init=False)  # Each method's place before any was left out, which gives it its colour.

    def __post_init__(self) -> None:
        grid = self.grid.having(self.spec.measure)
        self.looks = [self.grid.methods.index(method) for method in grid.methods]
        if lacking := [method.label for method in self.grid.methods if method not in grid.methods]:
            self.grid, self._left_out = grid, f"This was not recorded for {listing(lacking)}."

    @cached_property
    def measure(self) -> Measure:
        return self.grid.measure(self.spec.measure)

    @cached_property
    def users_method(self) -> Method | None:
        """The method that the user named as the reference, or else the plugin."""
        return self.grid.reference(self.favoured)

    @cached_property
    def reference(self) -> Method | None:
        """What the tests are against: the user's method, or else the one that the table or the study names."""
        if self.users_method and not (self.spec.kind == "tests" and self.spec.published):
            return self.users_method
        if self.spec.reference:
            return next(iter(self.grid.select(self.spec.reference)), None)
        named = self.grid.select(self.definition.reference or [])
        return self.grid.only(named).leader(MEASURES["fitness"]) if named else None

    def title(self, subject: str) -> str:
        """The subject always stands, since it says which score is meant."""
        return f"{self.spec.title}: {subject[0].lower()}{subject[1:]}" if self.spec.title else subject

    def table(self, subject: str, header: list[str], stub: int = 1) -> PageTable:
        table = PageTable(self.spec.name, self.title(subject), header, stub, self.spec.folded)
        table.notes += filter(None, [self._left_out, self.spec.note])
        if self.reference and self.reference.label in header[stub:]:
            table.pinned = header.index(self.reference.label, stub)
        return table

    @property
    def names(self) -> list[str]:
        return [method.label for method in self.grid.methods]

    def rows_with(self, measure: str | None = None) -> list[GridRow]:
        """The distinct data sets on which some run has the measure."""
        grid, name = self.grid.distinct(), measure or self.spec.measure
        return [row for row in grid.rows if any(len(sample.values(name)) for sample in grid.samples(row))]

    def plots(self, content: Sequence[Any], subject: str, draw: Callable[[], "Figure"], note: str = "") -> list[Plot]:
        """One figure, or none if there is no `content` to draw."""
        notes = list(filter(None, [note, self._left_out, self.spec.note]))
        return [Plot(self.spec.name, self.title(subject), draw, notes)] if content else []

    def printed(self, row: str, method: Method, statistic: str, measure: Measure | None = None) -> str | None:
        if self.paper is None or self.spec.published is None:
            return None
        return self.paper.printed(self.spec.published, row, method, measure or self.measure, statistic)

    def judge(self, row: GridRow, method: Method, measure: Measure) -> Judged | None:
        if self.paper is None or self.spec.published is None:
            return None
        if judged := self.paper.judge(self.spec.published, row, method, measure):
            self.judged.append(judged)
        return judged

"""What the builder of a table or figure is handed."""

from dataclasses import dataclass, field
from functools import cached_property

from fsbench.analysis.grid import Grid, Method, Row
from fsbench.analysis.measures import Measure
from fsbench.report.definition import Definition, Item
from fsbench.report.model import Table
from fsbench.report.published import Judged, Paper


@dataclass
class Scene:
    """A builder adds to `judged` and `findings` what the top of the page should know."""

    grid: Grid
    item: Item
    definition: Definition = field(default_factory=Definition)
    paper: Paper | None = None
    judged: list[Judged] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)

    @cached_property
    def measure(self) -> Measure:
        return self.grid.measure(self.item.measure)

    def title(self, subject: str) -> str:
        """The subject always stands, since it says which accuracy is meant."""
        return f"{self.item.title}: {subject[0].lower()}{subject[1:]}" if self.item.title else subject

    def table(self, subject: str, header: list[str], stub: int = 1) -> Table:
        table = Table(self.item.name, self.title(subject), header, stub, self.item.folded)
        table.notes += filter(None, [self.item.note])
        return table

    def printed(self, row: str, method: Method, statistic: str, measure: Measure | None = None) -> str | None:
        if self.paper is None or self.item.published is None:
            return None
        return self.paper.printed(self.item.published, row, method, measure or self.measure, statistic)

    def judge(self, row: Row, method: Method, measure: Measure) -> Judged | None:
        if self.paper is None or self.item.published is None:
            return None
        if judged := self.paper.judge(self.item.published, row, method, measure):
            self.judged.append(judged)
        return judged

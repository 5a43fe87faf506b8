"""The rule that judges our means against those that a paper prints."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from fsbench.analysis import stats
from fsbench.analysis.report_spec import Published, Remark, parse, require_known
from fsbench.analysis.runs.grid import GridRow, Method
from fsbench.analysis.runs.measures import Measure
from fsbench.basics.arrays import Floats
from fsbench.basics.errors import located

MEAN_VERDICTS = ("reproduced", "better", "worse", "not comparable", "missing")

_LEAST_SPREAD = {"fitness": 0.003, "accuracy": 0.003}
MEAN_RULE = (
    "A mean is reproduced if it lies within one STD of the paper's (the paper's STD where printed, else ours; at least "
    "0.003 for fitness and accuracy) plus half a unit of the last printed digit. Otherwise ours is better or worse."
)


@dataclass(frozen=True)
class Judged:
    """One printed mean beside ours. `errors` is the difference in standard errors."""

    row: GridRow
    method: Method
    measure: Measure
    printed: str
    printed_std: str | None
    verdict: str
    reason: str = ""
    difference: float | None = None
    errors: float | None = None

    @property
    def text(self) -> str:
        return f"{self.printed} ± {self.printed_std}" if self.printed_std else self.printed

    @property
    def is_comparable(self) -> bool:
        return self.verdict in MEAN_VERDICTS[:3]


def distinct(cells: Iterable[Judged]) -> list[Judged]:
    """Each of our means once, though a paper may print it in several tables or under two names. Times are left out.

    The first comparable print counts.
    """
    found: dict[tuple[str, str, str], Judged] = {}
    for cell in sorted(cells, key=lambda cell: not cell.is_comparable):
        sample = cell.method.sample(cell.row)
        if cell.measure.name != "seconds":
            found.setdefault((cell.row.dataset, sample.key if sample else cell.method.id, cell.measure.name), cell)
    return list(found.values())


def reproduced(cells: Iterable[Judged], method: Method | None = None) -> str:
    """Such as `11 of 12`; empty if no cell is comparable."""
    tally = Counter(cell.verdict for cell in cells if method in (None, cell.method) and cell.is_comparable)
    return f"{tally['reproduced']} of {tally.total()}" if tally else ""


def verdict(difference: float, spread: float, decimals: int, measure: Measure) -> str:
    """`difference` is ours less the paper's."""
    tolerance = max(spread, _LEAST_SPREAD.get(measure.printed_as, 0)) + 10**-decimals / 2
    if stats.settled(abs(difference) - tolerance) <= 0:
        return "reproduced"
    return "better" if measure.sign * difference < 0 else "worse"


class Paper:
    """One paper's numbers. `changed` is the reason, if any, why this run of its study compares with none of them."""

    def __init__(
        self, entry: Published, records: list[dict[str, str]], sizes: dict[str, dict[str, str]], changed: str = ""
    ) -> None:
        self.entry, self.sizes, self.changed = entry, sizes, changed
        self._optimizers = {entry.methods.get(record["method"], record["method"]) for record in records}
        self._cells: dict[tuple[int, str, str, str], list[dict[str, str]]] = defaultdict(list)
        self._finest: dict[tuple[int, str], int] = defaultdict(int)
        for record in records:
            table, metric = int(record["table"]), record["metric"]
            self._cells[table, record["dataset"], metric, record["statistic"]].append(record)
            if record["statistic"] == "mean":
                self._finest[table, metric] = max(self._finest[table, metric], _decimals(record["value"]))
        self.metrics = {(table, metric) for table, _, metric, _ in self._cells}
        self._reasons, self._errata = self._remarks("not_comparable"), self._remarks("errata")

    def printed(self, table: int, row: str, method: Method, measure: Measure, statistic: str) -> str | None:
        cells = self._cells.get((table, row, measure.printed_as, statistic), [])
        return next((record["value"] for record in cells if self._is_about(record, method)), None)

    def judge_from(self, start: int, row: GridRow, method: Method, measure: Measure) -> Judged | None:
        """By the first table, from `start` on, that prints this mean."""
        tables = sorted({table for table, _ in self.metrics if table >= start})
        return next(filter(None, (self.judge(table, row, method, measure) for table in tables)), None)

    def errata(self, table: int) -> list[str]:
        return [remark.text for remark in self._errata if remark.tables is None or table in remark.tables]

    def obstacle(self, table: int | None, row: GridRow, method: Method | None = None) -> str:
        """Why a printed cell, or a whole row, cannot be compared with ours; empty if it can."""
        for remark in self._reasons:
            names = ((table, remark.tables), (row.name, remark.rows), (method and method.optimizer, remark.methods))
            if all(among is None or name in among for name, among in names):
                return remark.text
        return self.changed

    def judge(self, table: int, row: GridRow, method: Method, measure: Measure) -> Judged | None:
        """None if the paper prints no such mean."""
        printed = self.printed(table, row.name, method, measure, "mean")
        if printed is None:
            return None
        printed_std = self.printed(table, row.name, method, measure, "std")
        cell = (row, method, measure, printed, printed_std)
        values = method.values(row, measure)
        if not len(values):
            return Judged(*cell, "missing")
        difference = stats.mean(values) - float(printed)
        if measure.name == "seconds":
            return Judged(*cell, "not comparable", "Times depend on the machine, and are not judged.", difference)
        spread = float(printed_std) if printed_std else stats.std(values)
        reason = self.obstacle(table, row, method)
        if spread is None:
            return Judged(*cell, "not comparable", reason or "One run gives no STD to judge by.", difference)
        # A bare 1 among four-decimal accuracies has lost its zeros: it does not stand for anything from 0.5 up.
        decimals = _decimals(printed) or self._finest[table, measure.printed_as]
        outcome = "not comparable" if reason else verdict(difference, spread, decimals, measure)
        return Judged(*cell, outcome, reason, difference, self._in_errors(difference, spread, values))

    def _in_errors(self, difference: float, spread: float, values: Floats) -> float | None:
        own = stats.std(values)
        error = math.sqrt(spread**2 / self.entry.runs + (spread if own is None else own) ** 2 / len(values))
        return difference / error if stats.settled(error) else None

    def _is_about(self, record: dict[str, str], method: Method) -> bool:
        if method.is_plugin or self.entry.methods.get(record["method"], record["method"]) != method.optimizer:
            return False
        pairs = (pair.split("=") for pair in record["setting"].split(";") if pair)
        return all(method.settings.get(self.entry.settings.get(name, name)) == float(value) for name, value in pairs)

    def _remarks(self, key: str) -> list[Remark]:
        with located(key):
            remarks = [parse(Remark, values) for values in getattr(self.entry, key)]
            for remark in remarks:
                require_known("table", remark.tables or (), {table for table, _ in self.metrics})
                require_known("row", remark.rows or (), self.sizes)
                require_known("method", remark.methods or (), self._optimizers)
        return remarks


def _decimals(printed: str) -> int:
    return max(0, -int(Decimal(printed).as_tuple().exponent))

"""The `report` entry of a study's YAML file, as validated settings. docs/studies.md describes each key."""

import re
from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal, TypeVar

from fsbench.analysis.runs.measures import measure_named
from fsbench.analysis.stats import NOISE_DIGITS
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.settings import Settings, setting, validated

STATISTICS = {"mean": "AVG", "std": "STD", "best": "Best", "worst": "Worst"}
Selector = str | dict | list
_S = TypeVar("_S", bound=Settings)


class View(Settings):
    """The runs that a table, figure or claim is about."""

    kind: str
    experiment: str | list | None = None
    where: Selector = field(default_factory=dict)
    across: list = field(default_factory=list)
    rows: list | None = None
    measure: str = "fitness"
    test: Literal["signed_rank", "rank_sum", "t_test"] | None = None
    run: int | None = setting(None, low=1)
    pairs: dict = field(default_factory=dict)
    averaged: bool = False
    along: str = ""
    note: str = ""

    @property
    def experiments(self) -> list[str]:
        return listed(self.experiment)

    def selectors(self) -> list[Any]:
        return [self.where, *self.pairs, *self.pairs.values()]

    def check(self) -> None:
        if measure_named(self.measure).is_held_out and self.kind == "pooled":
            raise InputError("held-out scores share their splits and cannot be pooled; use the kind across or tests")
        for selector in self.selectors():
            for part in selector if isinstance(selector, list) else listed(selector):
                validated("a choice of methods", part, str | dict)


class ItemSpec(View):
    """A table or a figure."""

    name: str
    title: str = ""
    measures: list = field(default_factory=lambda: ["fitness", "search_accuracy", "n_selected", "seconds"])
    statistics: list = field(default_factory=lambda: list(STATISTICS))
    reference: Selector | None = None
    rope: float = setting(0.01, low=0)
    down: str = ""
    steps: int = setting(100, low=1, high=10_000)
    statistic: Literal["mean", "std"] = "mean"
    published: int | None = None
    headline: bool = False
    folded: bool = False

    def selectors(self) -> list[Any]:
        return [*super().selectors(), self.reference]

    def check(self) -> None:
        super().check()
        for name in self.measures:
            measure_named(name)
        require_known("statistic", self.statistics, STATISTICS)
        if (key := {"totals": "along", "pooled": "pairs", "readings": "published"}.get(self.kind)) and not getattr(
            self, key
        ):
            raise InputError(f"the kind {self.kind} must have {key}")
        if self.kind == "curve" and not measure_named(self.measure).is_optional:
            raise InputError("the kind curve draws a list that a method logs; name it as in measure: extras.NAME")
        if not re.fullmatch(r"[\w-]+", self.name):
            raise InputError(f"name becomes a file's name, so it takes letters, digits, _ and -, not {self.name!r}")


class Claim(View):
    text: str
    section: str = ""
    headline: bool = False
    under: dict = field(default_factory=dict)
    method: Selector | None = None
    against: list = field(default_factory=list)
    order: list = field(default_factory=list)
    by: Literal["rank", "wins", "mean"] = "rank"
    statistic: str = "mean"
    count: int | list | Literal["most"] | None = None
    strictly: bool = False
    if_they_differ: bool = False  # Accepted and ignored: every verdict allows for noise.
    factor: float = setting(1, low=1)
    bounds: list = field(default_factory=list)
    outcome: Literal["better", "same", "no_worse"] = "better"
    tie_digits: int | None = setting(None, low=0, high=NOISE_DIGITS)
    runs: int | None = setting(None, low=1)

    def selectors(self) -> list[Any]:
        return [*super().selectors(), self.method, *self.against, *self.order]

    def check(self) -> None:
        super().check()
        require_known("statistic", [self.statistic], STATISTICS)
        for count in [] if self.count == "most" else listed(self.count):
            validated("count", count, int, low=0)
        if self.kind == "differs" and self.count == "most":
            raise InputError("a claim of kind differs takes numbers as its count")
        if len([validated("bounds", bound, float) for bound in self.bounds]) not in (0, 2):
            raise InputError(f"bounds must be the lowest and the highest value, not {self.bounds!r}")


class Remark(Settings):
    """A suspected error or a reason, for the printed cells that its lists name. A list left out names them all."""

    text: str
    tables: list | None = None
    rows: list | None = None
    methods: list | None = None


class Published(Settings):
    """The paper whose printed numbers stand beside ours."""

    paper: str
    credit: str
    runs: int = setting(low=1)
    rests_on: str = ""
    methods: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    not_comparable: list = field(default_factory=list)
    errata: list = field(default_factory=list)


class SectionSpec(Settings):
    """A section of the page. Its `experiment` serves the tables and figures that name none."""

    title: str
    text: str = ""
    experiment: str | list | None = None
    tables: list = field(default_factory=list)
    figures: list = field(default_factory=list)


class ReportSpec(Settings):
    """The whole entry."""

    notes: list = field(default_factory=list)
    rows: dict = field(default_factory=dict)
    labels: dict = field(default_factory=dict)
    reference: str | None = None
    continuity: bool = True
    tie_digits: int = setting(NOISE_DIGITS, low=0, high=NOISE_DIGITS)
    published: dict | None = None
    sections: list = field(default_factory=list)
    claims: list = field(default_factory=list)

    def check(self) -> None:
        for name, selector in self.labels.items():
            for part in selector if isinstance(selector, list) else [selector]:
                validated(f"labels, {name}", part, str | dict)


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def require_known(what: str, names: Any, known: Any) -> None:
    known = list(known)
    for name in names:
        if name not in known:
            raise unknown(what, name, map(str, known))


def parse(kind: type[_S], values: Any, /, **defaults: Any) -> _S:
    if not isinstance(values, Mapping):
        raise InputError(f"expected keys with values, not {values!r}")
    return kind.build(defaults | dict(values))

"""Samples laid out as data sets × methods, within one context."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.measures import MEASURES, Measure
from fsbench.analysis.samples import Sample
from fsbench.arrays import Floats

METHOD_GROUPS = ("optimizer", "chaotic_map", "transfer")
_ROW_KEYS = ("dataset", "dataset.function")


class GridRow(NamedTuple):
    """A data set under the name that a table shows. A paper may list one data set twice, under two names."""

    name: str
    dataset: str
    checksum: str


@dataclass(frozen=True, eq=False)
class Method:
    """An optimizer with its settings. `varied` holds those in which it differs from its namesakes."""

    optimizer: str
    settings: dict[str, Any]
    varied: dict[str, Any]
    is_plugin: bool
    samples: dict[tuple[str, str], Sample] = field(repr=False)

    @property
    def label(self) -> str:
        return labels.method_label(self.optimizer, self.varied)

    def sample(self, row: GridRow) -> Sample | None:
        return self.samples.get((row.dataset, row.checksum))

    def values(self, row: GridRow, measure: Measure) -> Floats:
        return sample.values(measure.name) if (sample := self.sample(row)) else np.empty(0)

    def mean(self, row: GridRow, measure: Measure) -> float | None:
        return stats.mean(values) if len(values := self.values(row, measure)) else None


@dataclass(frozen=True)
class Grid:
    """`context` holds the settings that all its methods share."""

    rows: list[GridRow]
    methods: list[Method]
    context: dict[str, Any]

    def samples(self, row: GridRow | None = None) -> list[Sample]:
        """Those that have runs, in one row or in all."""
        rows = [row] if row else self.distinct().rows
        return [sample for r in rows for method in self.methods if (sample := method.sample(r)) and len(sample.runs)]

    def has(self, name: str) -> bool:
        return any(len(sample.values(name)) for sample in self.samples())

    def measure(self, name: str) -> Measure:
        """Labelled with the kind of accuracy that these runs hold."""
        measure = MEASURES[name]
        kinds = sorted({sample.first("metric") or "accuracy" for sample in self.samples()}) or ["accuracy"]
        return replace(measure, label=measure.label.replace("accuracy", " or ".join(kinds).replace("_", " ")))

    def distinct(self) -> Self:
        """With each data set once."""
        last = {(row.dataset, row.checksum): row for row in self.rows}
        return replace(self, rows=[row for row in self.rows if row in last.values()])

    def only(self, methods: Iterable[Method]) -> Self:
        return replace(self, methods=list(methods))

    def select(self, selector: Any) -> list[Method]:
        return [method for method in self.methods if matches(method.settings, selector)]

    def comparable(self, row: GridRow, measure: Measure) -> bool:
        """Times from different machines are not."""
        return measure.name != "seconds" or len(set().union(*(s.machines for s in self.samples(row)))) < 2

    def losses(self, measure: Measure) -> tuple[list[GridRow], Floats]:
        """The rows in which all methods can be ranked, and their means with the lowest best."""
        means = {row: [method.mean(row, measure) for method in self.methods] for row in self.rows}
        whole = [row for row in self.rows if None not in means[row] and self.comparable(row, measure)]
        table = np.array([means[row] for row in whole], dtype=float).reshape(len(whole), len(self.methods))
        return whole, measure.sign * table

    def leader(self, measure: Measure) -> Method:
        """The method of the best mean rank or, where no row is whole, the one with the most rows."""
        rows, losses = self.distinct().losses(measure)
        if rows:
            return self.methods[int(stats.ranks(losses).mean(axis=0).argmin())]
        return max(self.methods, key=lambda method: sum(method.mean(row, measure) is not None for row in self.rows))

    def reference(self, name: str | None = None) -> Method | None:
        """The method that the others are tested against: the optimizer of this name, or else the plugin.

        Of several settings of one optimizer, it is the one with the best search fitness.
        """
        named = [method for method in self.methods if method.optimizer == name]
        found = named or [method for method in self.methods if method.is_plugin]
        if not found:
            return None
        return self.only(m for m in found if m.optimizer == found[0].optimizer).leader(MEASURES["fitness"])

    def best(self, row: GridRow, measure: Measure, digits: int = stats.NOISE_DIGITS) -> list[Method]:
        """The methods with a row's best mean; none if there is nothing to compare."""
        means = {method: mean for method in self.methods if (mean := method.mean(row, measure)) is not None}
        if len(means) < 2 or not self.comparable(row, measure):
            return []
        shares = stats.win_shares([measure.sign * mean for mean in means.values()], digits)
        return [method for method, share in zip(means, shares, strict=True) if share]


def matches(settings: Mapping[str, Any], selector: Any) -> bool:
    """A selector is an optimizer's id, a mapping from keys to a value or list of values, or a list of selectors."""
    if isinstance(selector, list):
        return any(matches(settings, part) for part in selector)
    wanted = {"optimizer": selector} if isinstance(selector, str) else selector
    return all(settings.get(key) in (value if isinstance(value, list) else [value]) for key, value in wanted.items())


def grids(samples: Iterable[Sample], across: Collection[str] = ()) -> list[Grid]:
    """One grid for each context. The keys or groups in `across` count as part of the method instead."""
    contexts: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        contexts[json.dumps(_part(sample, across, of_method=False), sort_keys=True)].append(sample)
    return [Grid(_rows(group), _methods(group, across), json.loads(context)) for context, group in contexts.items()]


def _part(sample: Sample, across: Collection[str], *, of_method: bool) -> dict[str, Any]:
    own = {*METHOD_GROUPS, *across}
    return {
        key: value
        for key, value in sample.settings.items()
        if key not in _ROW_KEYS and (key in own or key.partition(".")[0] in own) == of_method
    }


def _rows(samples: Sequence[Sample]) -> list[GridRow]:
    sources = dict.fromkeys((sample.dataset, sample.checksum) for sample in samples)
    names = [dataset for dataset, _ in sources]
    return [
        GridRow(dataset if names.count(dataset) == 1 else f"{dataset} (data {checksum[:8]})", dataset, checksum)
        for dataset, checksum in sources
    ]


def _methods(samples: Sequence[Sample], across: Collection[str]) -> list[Method]:
    families: dict[str, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in samples:
        variant = _part(sample, across, of_method=True) | {"code": sample.code}
        families[sample.optimizer][json.dumps(variant, sort_keys=True)].append(sample)
    variants = {optimizer: [json.loads(text) for text in family] for optimizer, family in families.items()}
    methods = []
    for optimizer, family in families.items():
        parts = zip(variants[optimizer], labels.differences(variants[optimizer]), family.values(), strict=True)
        found = [
            Method(optimizer, settings, varied, own[0].is_plugin, {(s.dataset, s.checksum): s for s in own})
            for settings, varied, own in parts
        ]
        methods += sorted(found, key=lambda method: [labels.in_order(value) for value in method.varied.values()])
    return methods

"""Samples laid out as data sets × methods, within one context."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.measures import MEASURES, Measure, is_loss, measure_named
from fsbench.analysis.runs.samples import Results, Sample
from fsbench.basics.arrays import Floats
from fsbench.configs import catalog

METHOD_GROUPS = ("optimizer", "chaotic_map", "transfer")
_ROW_KEYS = ("dataset", "dataset.suite", "dataset.function")
# Keys that have one value for all data sets of a comparison. The others may be decided for each user's table.
_COMMON_TERMS: tuple[str, ...] = ("seed", "budget", "max_features", "max_rows", "n_features_to_select")
_COMMON_TERMS += ("fitness.error_weight", "fitness.size_weight", "protocol.test_fraction")


class GridRow(NamedTuple):
    """A data set under the name that a table shows. A paper may list one data set twice, under two names."""

    name: str
    dataset: str
    checksum: str


@dataclass(frozen=True, eq=False)
class Method:
    """An optimizer with its settings. `varied` holds those in which it differs from its namesakes.

    `name` is what a study calls this method and no other.
    """

    optimizer: str
    settings: dict[str, Any]
    varied: dict[str, Any]
    is_plugin: bool
    samples: dict[tuple[str, str], Sample] = field(repr=False)
    name: str = ""

    @property
    def label(self) -> str:
        return self.label_with(self.varied)

    @property
    def id(self) -> str:
        """As the user typed it, such as `cbda (psi=0.8)`."""
        return f"{self.optimizer} ({labels.settings_text(self.varied)})" if self.varied else self.optimizer

    def label_with(self, settings: Mapping[str, Any]) -> str:
        """The optimizer's name with these settings after it."""
        name = next(filter(None, (sample.name or sample.display_name for sample in self.samples.values())), None)
        return self.name or labels.method_label(self.optimizer, settings, name)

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
        """Labelled with the metric of these runs."""
        declared = (sample.greater_is_better[name] for sample in self.samples() if name in sample.greater_is_better)
        return measure_named(name, next(declared, None)).under(self.metrics())

    def having(self, name: str) -> Self:
        """Without the methods that lack this measure, if it is one that only some have."""
        found = [method for method in self.methods if measure_named(name).is_optional and self.only([method]).has(name)]
        return self.only(found or self.methods)

    def metrics(self, row: GridRow | None = None) -> set[str]:
        return {sample.metric for sample in self.samples(row)}

    def unit(self, row: GridRow, measure: Measure) -> float:
        """What a data set's values are divided by before they meet another's: 1, or for a loss the methods' mean."""
        if measure.one_scale or not any(map(is_loss, self.metrics(row))):
            return 1.0
        means = [abs(mean) for method in self.methods if (mean := method.mean(row, measure))]
        return stats.mean(np.array(means)) if means else 1.0

    def distinct(self) -> Self:
        """With each data set once."""
        last = {(row.dataset, row.checksum): row for row in self.rows}
        return replace(self, rows=[row for row in self.rows if row in last.values()])

    def only(self, methods: Iterable[Method]) -> Self:
        return replace(self, methods=list(methods))

    def select(self, selector: Any) -> list[Method]:
        return [method for method in self.methods if matches(method.settings, selector)]

    def comparable(self, row: GridRow, measure: Measure) -> bool:
        """Times from different machines are not, nor are scores in different metrics, nor what has no better side."""
        if not measure.ranked:
            return False
        if measure.is_score:
            return len(self.metrics(row)) < 2
        return measure.name != "seconds" or len(set().union(*(s.machines for s in self.samples(row)))) < 2

    def losses(self, measure: Measure) -> tuple[list[GridRow], Floats]:
        """The rows in which all methods can be ranked, and their means in each row's `unit`, with the lowest best."""
        means = {row: [method.mean(row, measure) for method in self.methods] for row in self.rows}
        whole = [row for row in self.rows if None not in means[row] and self.comparable(row, measure)]
        table = np.array([means[row] for row in whole], dtype=float).reshape(len(whole), len(self.methods))
        return whole, measure.sign * table / np.reshape([self.unit(row, measure) for row in whole], (-1, 1))

    def leader(self, measure: Measure) -> Method:
        """The method of the best mean rank or, where no row is whole, the one with the most rows."""
        rows, losses = self.distinct().losses(measure)
        if rows:
            return self.methods[int(stats.ranks(losses).mean(axis=0).argmin())]
        return max(self.methods, key=lambda method: sum(method.mean(row, measure) is not None for row in self.rows))

    def reference(self, name: str | None = None) -> Method | None:
        """The method that the others are tested against: the optimizer of this name, or else the first plugin.

        Of several settings, it is the one with the best search fitness among those that use a plugin, if any does.
        """
        named = [method for method in self.methods if method.optimizer == name]
        found = [method for method in named or self.methods if method.is_plugin] or named
        if not found:
            return None
        return self.only(found).families()[0].leader(MEASURES["fitness"])

    def families(self) -> list[Self]:
        """One grid for each optimizer, with all its settings."""
        names = dict.fromkeys(method.optimizer for method in self.methods)
        return [self.only(method for method in self.methods if method.optimizer == name) for name in names]

    def at_best_settings(self) -> Self:
        """Each optimizer at the setting with the best search fitness. Held-out rows never choose a setting."""
        return self.only(family.leader(MEASURES["fitness"]) for family in self.families())

    def winner(self, measure: Measure) -> Method:
        """The `leader`, but on held-out rows each optimizer competes with one setting."""
        return (self.at_best_settings() if measure.is_held_out else self).leader(measure)

    def best(self, row: GridRow, measure: Measure, digits: int = stats.NOISE_DIGITS) -> list[Method]:
        """The methods with a row's best mean; none if there is nothing to compare."""
        means = {method: mean for method in self.methods if (mean := method.mean(row, measure)) is not None}
        if len(means) < 2 or not self.comparable(row, measure):
            return []
        shares = stats.win_shares(measure.sign * np.array([*means.values()]) / self.unit(row, measure), digits)
        return [method for method, share in zip(means, shares, strict=True) if share]


def matches(settings: Mapping[str, Any], selector: Any) -> bool:
    """A selector is an optimizer's id, a mapping from keys to a value or list of values, or a list of selectors."""
    if isinstance(selector, list):
        return any(matches(settings, part) for part in selector)
    wanted = {"optimizer": selector} if isinstance(selector, str) else selector
    return all(_value(settings, key) in (own if isinstance(own, list) else [own]) for key, own in wanted.items())


def _value(settings: Mapping[str, Any], key: str) -> Any:
    return labels.option_of(key, settings) if key in METHOD_GROUPS[1:] else settings.get(key)


def with_names(results: Results, names: Mapping[str, Any]) -> Results:
    """Each sample gets the first of the names whose selector it matches."""

    def named(sample: Sample) -> Sample:
        return replace(sample, name=next((str(n) for n, own in names.items() if matches(sample.settings, own)), ""))

    return replace(results, samples={key: named(sample) for key, sample in results.samples.items()})


def grids(samples: Iterable[Sample], across: Collection[str] = ()) -> list[Grid]:
    """One grid for each context. The keys or groups in `across` count as part of the method instead.

    A user's table gets the model, metric and splits that suit it. Methods are compared within a data set, so such a
    table still joins other data sets that have the same methods. The context then holds only what they all share.
    """
    contexts: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        contexts[json.dumps(_part(sample.identity, across, of_method=False), sort_keys=True)].append(sample)
    groups: list[list[Sample]] = []
    for own in contexts.values():
        if fitting := [group for group in groups if _may_join(group, own, across)]:
            max(fitting, key=lambda group: len(_shared([group[0], own[0]], across))).extend(own)
        else:
            groups.append(own)
    return [Grid(_rows(group), _methods(group, across), _shared(group, across)) for group in groups]


def _may_join(group: list[Sample], others: list[Sample], across: Collection[str]) -> bool:
    sides = [{sample.dataset for sample in side} for side in (group, others)]
    named = set(catalog.options("dataset"))
    first, second = (_part(side[0].identity, across, of_method=False) for side in (group, others))
    return (
        sides[0].isdisjoint(sides[1])
        and any(side.isdisjoint(named) for side in sides)
        and all(first.get(key) == second.get(key) for key in _COMMON_TERMS)
        and {_method_key(sample, across) for sample in group} == {_method_key(sample, across) for sample in others}
    )


def _shared(samples: Sequence[Sample], across: Collection[str]) -> dict[str, Any]:
    first = _part(samples[0].settings, across, of_method=False)
    return {key: first[key] for key in sorted(first) if all(s.settings.get(key, ...) == first[key] for s in samples)}


def _part(settings: Mapping[str, Any], across: Collection[str], *, of_method: bool) -> dict[str, Any]:
    own = {*METHOD_GROUPS, *across}
    return {
        key: value
        for key, value in settings.items()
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
        families[sample.optimizer][_method_key(sample, across)].append(sample)
    variants = {optimizer: [_variant(own, across) for own in family.values()] for optimizer, family in families.items()}
    methods = []
    names = Counter(own[0].name for family in families.values() for own in family.values())
    for optimizer, family in families.items():
        # An older run lacks the later settings, so one that is neutral throughout tells nothing apart.
        counting = {key for own in family.values() for key in own[0].identity} | {"code"}
        telling = [{key: value for key, value in own.items() if key in counting} for own in variants[optimizer]]
        parts = zip(variants[optimizer], labels.differences(telling), family.values(), strict=True)
        found = [
            Method(
                optimizer,
                settings,
                varied,
                own[0].is_plugin,
                {(s.dataset, s.checksum): s for s in own},
                own[0].name if names[own[0].name] == 1 else "",
            )
            for settings, varied, own in parts
        ]
        methods += sorted(found, key=lambda method: [labels.in_order(value) for value in method.varied.values()])
    return methods


def _method_key(sample: Sample, across: Collection[str]) -> str:
    return json.dumps(_part(sample.identity, across, of_method=True) | {"code": _plugin_code(sample)}, sort_keys=True)


def _variant(samples: Sequence[Sample], across: Collection[str]) -> dict[str, Any]:
    settings = {key: value for sample in samples for key, value in sample.settings.items()}
    return dict(sorted((_part(settings, across, of_method=True) | {"code": _plugin_code(samples[0])}).items()))


def _plugin_code(sample: Sample) -> str:
    """A built-in method's revision may follow the model or the metric, and so differ from one table to the next."""
    return sample.code if sample.is_plugin else ""

"""From one combination of keys to a validated cell."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from fsbench import catalog
from fsbench.cli import keys
from fsbench.cli.sources import Sources
from fsbench.errors import InputError
from fsbench.evaluation.cec2022 import Cec2022
from fsbench.evaluation.classifiers import Estimator, Knn, make_classifier
from fsbench.evaluation.fitness import Fitness
from fsbench.evaluation.protocols import Protocol
from fsbench.optimizers import fingerprint, plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.settings import Settings, validated
from fsbench.spec import Cell, Plugin

_S = TypeVar("_S", bound=Settings)
_SUBSET_KEYS = ("protocol", "fitness", "classifier", "max_features", "max_rows")


@dataclass
class Request:
    """The keys that ask for one cell, weakest first.

    Attributes:
        background: A study's `settings`. They give way to what an optimizer brings, and count only where they apply.
        given: Each of these must apply, or it is refused.
        wishes: The user's keys for a whole study. They count only where they apply.
        applied: Filled with the keys that took effect.
    """

    background: Mapping[str, Any] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)
    wishes: Mapping[str, Any] = field(default_factory=dict)
    applied: set[str] = field(default_factory=set)

    def get(self, key: str, brought: Mapping[str, Any] | None = None) -> Any:
        self.applied.add(key)
        layers = (self.wishes, self.given, brought or {}, self.background, keys.defaults())
        return next(layer[key] for layer in layers if key in layer)

    def option(self, group: str, brought: Mapping[str, Any] | None = None) -> str:
        return validated(group, self.get(group, brought), str)

    def settings(self, group: str) -> dict[str, Any]:
        merged = {**self.background, **self.given, **self.wishes}
        return {key.removeprefix(f"{group}."): value for key, value in merged.items() if key.startswith(f"{group}.")}

    def build(self, kind: type[_S], values: Mapping[str, Any], ignored: Mapping[str, str] | None = None) -> _S:
        """An object of `kind` from its option's `values` and the dotted keys of its group."""
        asked = self.settings(kind.group)
        asked = {name: asked[name] for name in asked if name in kind.names() or kind.key(name) in self.given}
        built = kind.build({**values, **asked})
        without_effect = {**built.ignored(), **(ignored or {})}
        for name in asked.keys() & without_effect.keys():
            self.refuse(kind.key(name), without_effect[name])
            del asked[name]
            built = kind.build({**values, **asked})
        self.applied.update(map(kind.key, asked))
        return built

    def refuse(self, key: str, reason: str) -> None:
        """Raise if `key`, or a dotted key under it, was given."""
        for given, value in self.given.items():
            if value is not None and (given == key or given.startswith(f"{key}.")):
                raise InputError(f"{given} would be ignored, since {reason}; leave it out")


def resolve(request: Request, sources: Sources, plugin: Plugin | None) -> Cell:
    """Settings are checked before any data is fetched."""
    run = keys.RunKeys.build({name: request.get(name) for name in keys.RunKeys.names()}).as_dict()
    repeats = run.pop("repeats")
    name = request.option("optimizer")
    brought = registry.definition(name, plugin)
    method = brought["method"]
    used = plugin if method.startswith(plugins.PREFIX) else None
    with plugins.blamed(used):
        optimizer = _optimizer(request, name, brought, plugin, run["budget"])
    settings: dict[str, Any] = dict.fromkeys(["dataset", *_SUBSET_KEYS])
    settings |= run | registry.to_settings(method, optimizer)
    if used:
        _require_plain(settings["optimizer"])

    own = keys.TableKeys.build({key: request.get(key) for key in keys.TableKeys.names()})
    dataset = request.option("dataset")
    if own.data:
        request.refuse("dataset", "data names the table")
    else:
        for key in keys.TableKeys.names():
            request.refuse(key, "it belongs with data=FILE")
    if not own.data and "function" in catalog.load("dataset", dataset):
        settings |= _function_settings(request, dataset, name, optimizer)
        checksum = ""
    else:
        if any(key.startswith("dataset.") for key in request.given):
            request.refuse("dataset", "only CEC 2022 functions have settings")
        protocol = request.build(Protocol, catalog.values("protocol", request.option("protocol")))
        fitness = request.build(Fitness, catalog.values("fitness", request.option("fitness", brought)))
        settings |= {"protocol": protocol.as_dict(), "fitness": fitness.as_dict(), "classifier": _classifier(request)}
        if table := sources.own(own) if own.data else sources.named(dataset):
            protocol.require_fit(table, run["max_rows"])
            if fitness.metric == "balanced_accuracy":
                protocol.require_two_classes_tested(table)
            if "estimator" not in settings["classifier"]:
                protocol.require_neighbours(table, run["max_rows"], settings["classifier"]["k"])
            dim = len(table.columns)
            optimizer.require_fit(dim, min(run["max_features"] or dim, dim), run["budget"])
            dataset, checksum = table.name, table.checksum
        else:
            checksum = catalog.load("dataset", dataset)["checksum"]

    code = fingerprint.of_source(used.source) if used else fingerprint.of_method(method)
    assert code
    return Cell(
        dataset=dataset,
        optimizer=name,
        settings=settings,
        data_checksum=checksum,
        code=code,
        repeats=repeats,
        plugin=used,
    )


def _optimizer(
    request: Request, name: str, brought: dict[str, Any], plugin: Plugin | None, budget: int | None
) -> Optimizer:
    kind = registry.method_class(brought["method"], plugin)
    values = {key: value for key, value in brought.items() if key not in ("method", "fitness", *registry.PARTS)}
    for group in registry.PARTS:
        if f"optimizer.{group}" in request.given:
            raise InputError(f"write {group}=NAME, without optimizer. before it")
        if group not in kind.names():
            request.refuse(group, f"optimizer {name} takes no {group}")
            continue
        if group in request.given or group in brought:  # A wish for a whole study leaves native forms native.
            option = validated(group, request.get(group, brought), str | None)
            part = option and catalog.values(group, option)
        else:
            default = getattr(kind, group, None)  # A plugin declares its own in its class.
            part = default and registry.part_values(default)
        if part:
            values[group] = request.build(registry.part_class(group, part), part)
        else:
            request.refuse(group, f"optimizer {name} has no {group} unless {group}=NAME chooses one")
            values[group] = None
    return request.build(kind, values, {"iterations": "budget sets the run's length"} if budget else None)


def _require_plain(values: dict[str, Any]) -> None:
    for name, value in values.items():
        try:
            json.dumps(value, sort_keys=True)
        except TypeError as error:
            raise InputError(
                f"optimizer.{name} is stored with each run, so it must be a number, text or a tuple of those; "
                "remove its annotation if it is no setting"
            ) from error


def _classifier(request: Request) -> dict[str, Any]:
    option = request.option("classifier")
    values = {"estimator": option} if "." in option else catalog.values("classifier", option)
    if "estimator" not in values:
        return request.build(Knn, values).as_dict()
    arguments = request.settings("classifier")
    request.applied.update(map(Estimator.key, arguments))
    classifier = make_classifier(values | arguments)
    classifier.prepare()
    return classifier.as_dict()


def _function_settings(request: Request, dataset: str, name: str, optimizer: Optimizer) -> dict[str, Any]:
    for key in _SUBSET_KEYS:
        request.refuse(key, f"{dataset} is a function and not a table")
    if not optimizer.continuous:
        raise InputError(f"optimizer {name} chooses subsets and cannot run on {dataset}; try a continuous one, as pso")
    if "dataset.function" in request.given:
        raise InputError("write dataset=cec2022_fN to choose a function")
    task = request.build(Cec2022, catalog.values("dataset", dataset))
    task.require_library()
    return {"dataset": task.as_dict(), "max_features": None, "max_rows": None}

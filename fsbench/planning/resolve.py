"""From one combination of keys to a validated cell."""

import json
from typing import Any

from fsbench import catalog
from fsbench.errors import InputError
from fsbench.evaluation.cec2022 import Cec2022
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.planning import keys
from fsbench.planning.request import Request
from fsbench.planning.scoring import resolve_scoring
from fsbench.planning.sources import Sources
from fsbench.settings import validated
from fsbench.store import fingerprint
from fsbench.store.cells import Cell, Plugin

_SUBSET_KEYS = ("protocol", "fitness", "classifier", "max_features", "max_rows")
# `resolve_scoring` puts these in the settings only where they are used, so that they change no other run's key.
_SCORING_KEYS = ("force", "n_features_to_select")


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
    settings |= {key: value for key, value in run.items() if key not in _SCORING_KEYS}
    settings |= registry.to_settings(method, optimizer)
    if used:
        _require_plain(settings["optimizer"])

    own = keys.TableKeys.build({key: request.get(key) for key in keys.TableKeys.names()})
    dataset = request.option("dataset")
    estimator = {}
    if own.data is not None:
        request.refuse("dataset", "data names the table")
    else:
        for key in keys.TableKeys.names():
            request.refuse(key, "it belongs with data=FILE")
    if own.data is None and "function" in catalog.load("dataset", dataset):
        settings |= _function_settings(request, dataset, name, optimizer)
        checksum = ""
    else:
        if any(key.startswith("dataset.") for key in request.given):
            request.refuse("dataset", "only CEC 2022 functions have settings")
        scoring, table = resolve_scoring(request, sources, own, brought, run)
        if "estimator_object" in scoring:
            estimator["estimator"] = scoring.pop("estimator_object")
        settings |= scoring
        if table:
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
        **estimator,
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


def _function_settings(request: Request, dataset: str, name: str, optimizer: Optimizer) -> dict[str, Any]:
    for key in (*_SUBSET_KEYS, *_SCORING_KEYS, "regressor"):
        request.refuse(key, f"{dataset} is a function and not a table")
    if not optimizer.continuous:
        raise InputError(f"optimizer {name} chooses subsets and cannot run on {dataset}; try a continuous one, as pso")
    if "dataset.function" in request.given:
        raise InputError("write dataset=cec2022_fN to choose a function")
    task = request.build(Cec2022, catalog.values("dataset", dataset))
    task.require_library()
    return {"dataset": task.as_dict(), "max_features": None, "max_rows": None}

"""From one combination of keys to a validated cell."""

import json
from dataclasses import replace
from typing import Any

from fsbench.basics.errors import InputError, located
from fsbench.basics.settings import validated
from fsbench.configs import catalog
from fsbench.evaluation.problems.cec import CecFunction
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.plugins import Plugin
from fsbench.planning import keys, own_tables
from fsbench.planning.interpolation import interpolated
from fsbench.planning.own_optimizers import Configured
from fsbench.planning.request import Request
from fsbench.planning.scoring import resolve_conditions
from fsbench.planning.sources import Sources
from fsbench.store.cells import Cell
from fsbench.store.identity import code_of

_SUBSET_KEYS = ("protocol", "fitness", "classifier", "max_features", "max_rows")


def resolve(request: Request, sources: Sources, plugin: Plugin | None) -> Cell:
    """Settings are checked before any data is fetched."""
    name, brought = optimizer_definition(request, plugin)
    with plugins.blamed(plugin):
        request = interpolated(request, brought, plugin)
        brought |= request.interpolated.get(("optimizer", name), {})
        run = keys.RunKeys.build({key: request.get(key) for key in keys.RunKeys.names()})
        optimizer = _optimizer(request, name, brought, plugin, run.budget)
    settings: dict[str, Any] = dict.fromkeys(["dataset", *_SUBSET_KEYS]) | {"seed": run.seed, "budget": run.budget}
    settings |= registry.to_settings(brought["method"], optimizer)
    for group in plugins.classes_named(settings):
        _require_plain(group, settings[group])

    own, dataset, conditions, checksum = _table_keys(request), request.option("dataset"), None, ""
    if own.data is None and "function" in catalog.values("dataset", dataset):
        settings["dataset"] = _function(request, dataset, name, optimizer, run.budget).as_dict()
    else:
        if any(key.startswith("dataset.") for key in request.given):
            request.refuse("dataset", "only CEC functions have settings")
        conditions, table = resolve_conditions(request, sources, own, brought, run)
        conditions.require_search_fits(name, optimizer)
        settings |= conditions.as_settings()
        if table:
            dim, room = conditions.search_space(table)
            if room:
                optimizer.require_fit(dim, room, run.budget)
            dataset, checksum = table.name, table.checksum
        else:
            checksum = catalog.values("dataset", dataset)["checksum"]

    used = plugin.used_by(settings) if plugin else None
    cell = Cell(
        dataset=dataset,
        optimizer=name,
        settings=settings,
        data_checksum=checksum,
        code=code_of(settings, used),
        repeats=run.repeats,
        plugin=used,
        conditions=conditions,
        detailed=own.data is not None and not request.in_study,
    )
    if own.data is not None:
        sources.origins[cell] = own
    return cell


def optimizer_definition(request: Request, plugin: Plugin | None) -> tuple[str, dict[str, Any]]:
    """The optimizer's id, and its `method`, its settings and the options that it brings for other groups."""
    chosen = request.get("optimizer")
    if isinstance(chosen, Configured):
        return chosen.name, registry.definition(chosen.name, plugin) | chosen.instance.as_dict()
    if not isinstance(chosen, str):
        raise InputError(f"optimizer must be an id, or a subclass or instance of fsbench.Optimizer, not {chosen!r}")
    brought = registry.definition(chosen, plugin)
    if not isinstance(brought.get("method"), str):
        raise InputError(
            f"optimizer {chosen} names no method; to make it a variant, put `defaults: [BASE]` in its file"
        )
    return chosen, brought


def _table_keys(request: Request) -> keys.TableKeys:
    """The keys of the user's table, from `data=` or from a `dataset` option that has `data`. For a named set, none."""
    names = keys.TableKeys.names()
    if request.peek("data") is not None:
        request.refuse("dataset", "data names the table")
        return keys.TableKeys.build({key: request.get(key) for key in names})
    option = request.option("dataset")
    if "data" not in (values := request.values("dataset", option)):
        for key in names:
            request.refuse(key, "it belongs with data=FILE")
        if "function" not in values and "checksum" not in values:
            raise InputError(f"dataset {option} must name its file, as in `data: patients.csv`")
        return keys.TableKeys.build({key: keys.defaults()[key] for key in names})
    with located(f"dataset {option}"):
        own = keys.TableKeys.build({key: keys.defaults()[key] for key in names} | values)
        files = own_tables.expand([validated("data", own.data, str)], beside=catalog.path("dataset", option).parent)
        if len(files) > 1:
            raise InputError("data must be one file")
    stated = {key: request.get(key) for key in names if request.stated(key)}
    return replace(own, **stated, data=own_tables.NamedTable(option, files[0]))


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
        # An override of a whole study gives no map to an optimizer that has none. A plugin declares its own.
        chosen: Any = getattr(kind, group, None)
        if group in request.given or group in brought or (chosen and group in request.overrides):
            chosen = request.get(group, brought)
        if hasattr(chosen, "as_dict"):
            part = registry.part_values(chosen)
        else:
            option = validated(group, chosen, str | None)
            part = registry.part_definition(group, option, plugin) if option else {}
            part |= request.interpolated.get((group, option), {})
        if part:
            ignored = {} if kind._transfer_is_added else {"keep_positions": f"{name} makes its own bits"}
            with located(f"optimizer {name}"):
                values[group] = request.build(registry.part_class(group, part, plugin), part, ignored)
        else:
            request.refuse(group, f"optimizer {name} has no {group} unless {group}=NAME chooses one")
            values[group] = None
    with located(f"optimizer {name}"):
        return request.build(kind, values, {"iterations": "budget sets the run's length"} if budget else None)


def _require_plain(group: str, values: dict[str, Any]) -> None:
    for name, value in values.items():
        try:
            json.dumps(value, sort_keys=True)
        except TypeError as error:
            raise InputError(
                f"{group}.{name} is stored with each run, so it must be a number, text or a tuple of those; "
                "remove its annotation if it is no setting"
            ) from error


def _function(request: Request, dataset: str, name: str, optimizer: Optimizer, budget: int | None) -> CecFunction:
    for key in (*_SUBSET_KEYS, "force", "n_features_to_select", "tolerance", "fdr", "regressor", "transfer"):
        request.refuse(key, f"{dataset} is a function and not a table")
    if not optimizer.continuous:
        raise InputError(f"optimizer {name} chooses subsets and cannot run on {dataset}; try a continuous one, as pso")
    if {"dataset.suite", "dataset.function"} & request.given.keys():
        raise InputError("choose a function by its name, as in dataset=cec2017_f5")
    task = request.build(CecFunction, request.values("dataset", dataset))
    task.require_library()
    optimizer.require_fit(task.dimension, task.dimension, budget)
    return task

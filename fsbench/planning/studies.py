"""A study's YAML file, expanded into the cells of its experiments."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from fsbench import catalog
from fsbench.errors import DataUnavailable, InputError, unknown
from fsbench.optimizers import plugins, registry
from fsbench.planning import keys
from fsbench.planning.overrides import Sweep, combinations
from fsbench.planning.request import Request
from fsbench.planning.resolve import resolve
from fsbench.planning.sources import Sources
from fsbench.settings import validated
from fsbench.store.cells import Cell, Plugin, Study

_NARROWING = ("dataset", "optimizer")


def expand(names: list[Any], sweep: Sweep, sources: Sources, plugin: Plugin | None) -> list[Study]:
    """`dataset` and `optimizer` in `sweep` narrow the studies; any other key is set wherever it applies."""
    only = {key: sweep[key] for key in _NARROWING if key in sweep}
    wishes = {key: values[0] for key, values in sweep.items() if key not in only}
    for key in wishes:
        if key in keys.TableKeys.names():
            raise InputError(f"{key} would be ignored, since a study names its own data sets; leave it out")
        if len(sweep[key]) > 1:
            raise InputError(f"{key} cannot be swept in a study; list its values in the study's YAML file")
    definitions = dict(_read(validated("study", name, str)) for name in names)
    rows = {
        name: {title: list(_rows(name, title, parts, plugin)) for title, parts in definition["experiments"].items()}
        for name, definition in definitions.items()
    }
    everything = [row for experiments in rows.values() for listed in experiments.values() for row in listed]
    _require_listed(only, everything, plugin)

    studies, applied = [], set[str]()
    for name, definition in definitions.items():
        study = Study(name=name, definition=definition, experiments={}, overrides=only | wishes)
        for title, listed in rows[name].items():
            cells: dict[str, Cell] = {}
            for row in (row for row in listed if _chosen(row, only)):
                try:
                    cell = resolve(_request(definition, row, wishes, applied), sources, plugin)
                    cells[cell.key] = cell
                except DataUnavailable as error:
                    study.missing[row["dataset"]] = str(error)
            study.experiments[title] = list(cells.values())
        studies.append(study)
    for key in wishes.keys() - applied:
        raise InputError(f"{key} would be ignored by every run of this study; check its spelling, or leave it out")
    return studies


def _request(definition: dict[str, Any], row: dict[str, Any], wishes: dict[str, Any], applied: set[str]) -> Request:
    background, row = definition.get("settings", {}), dict(row)
    if "plugin" in row:
        background = _without_method_keys(background) | row.pop("plugin")
    if "budget" in row:  # Here the budget is the experiment's subject.
        wishes = {key: value for key, value in wishes.items() if key != "budget"}
    elif wishes.get("budget"):
        row.pop("optimizer.iterations", None)
    return Request(background, row, wishes, applied, in_study=True)


def _without_method_keys(values: dict[str, Any]) -> dict[str, Any]:
    """A plugin keeps its own settings; it shares a study's budget, not its population and iterations."""
    return {key: value for key, value in values.items() if key.partition(".")[0] not in ("optimizer", *registry.PARTS)}


def _read(name: str) -> tuple[str, dict[str, Any]]:
    if not name.endswith((".yaml", ".yml")):
        return name, catalog.load("study", name)
    path = Path(name).expanduser()
    try:
        definition = catalog.read_yaml(path)
    except (OSError, ValueError, YAMLError, OmegaConfBaseException) as error:
        raise InputError(f"study {name} cannot be read: {' '.join(str(error).split())}") from error
    validated(f"study {name}", definition, dict)
    validated(f"experiments in {name}", definition.get("experiments"), dict)
    for key in validated(f"settings in {name}", definition.get("settings", {}), dict):
        _require_run_key(key, f"settings in {name}")
    return path.stem, definition


def _rows(study: str, title: str, parts: Any, plugin: Plugin | None) -> Iterator[dict[str, Any]]:
    """Each combination of keys that an experiment lists, and then those of the plugin."""
    where = f"experiment {title} of study {study}"
    joined: list[dict[str, Any]] = []
    for part in parts if isinstance(parts, list) else [parts]:
        part = dict(validated(where, part, dict))
        terms = validated(f"plugin in {where}", part.pop("plugin", False), bool | dict)
        for key in [*part, *(terms if isinstance(terms, dict) else ())]:
            _require_run_key(key, where)
        for key in _NARROWING:
            if key not in part:
                raise InputError(f"{where} must list its {key}")
        sweep = {key: value if isinstance(value, list) else [value] for key, value in part.items()}
        yield from combinations(sweep)
        if plugin and terms:
            own: Sweep = {"optimizer": list(plugins.optimizers(plugin)), "plugin": [{} if terms is True else terms]}
            joined += combinations(_without_method_keys(sweep) | own)
    if plugin:
        kinds = plugins.optimizers(plugin)
        yield from (row for row in joined if kinds[row["optimizer"]].continuous or not _is_function(row["dataset"]))


def _is_function(dataset: str) -> bool:
    return "function" in catalog.load("dataset", dataset)


def _require_run_key(key: Any, where: str) -> None:
    keys.require_known(str(key))
    if key == "study" or key in keys.Command.names():
        raise InputError(f"{where} cannot set {key}; give it on the command line")


def _chosen(row: Mapping[str, Any], only: Sweep) -> bool:
    return all(row[key] in wanted for key, wanted in only.items())


def _require_listed(only: Sweep, rows: list[dict[str, Any]], plugin: Plugin | None) -> None:
    for key, wanted in only.items():
        listed = {str(row[key]) for row in rows}
        for value in wanted:
            if str(value) not in listed:
                raise unknown(f"{key} in this study", value, listed)
    if not any(_chosen(row, only) for row in rows):
        raise InputError("no experiment of this study has that dataset and that optimizer together")
    if plugin and not any(row["optimizer"] in plugins.optimizers(plugin) for row in rows):
        raise InputError("plugin would be ignored, since no experiment of this study admits one")

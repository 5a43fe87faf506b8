"""A study's YAML file, expanded into the cells of its experiments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fsbench.basics.errors import DataUnavailable, InputError, located, unknown
from fsbench.basics.settings import validated
from fsbench.basics.words import listing
from fsbench.configs import catalog, cec_suites
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.plugins import Plugin
from fsbench.planning import keys, own_tables
from fsbench.planning.request import Request
from fsbench.planning.resolve import resolve
from fsbench.planning.sources import Sources
from fsbench.planning.sweeps import Sweep, listed_values
from fsbench.store.cells import Cell, Study

_NARROWING = ("dataset", "optimizer")


@dataclass(eq=False)
class _Entry:
    """One combination of keys that a study lists. `part` is the mapping in its experiment that lists it."""

    study: str
    experiment: str
    part: dict[str, Any]
    row: dict[str, Any]
    cell: Cell | None = None

    @property
    def dataset(self) -> str:
        return self.row["dataset"] if "dataset" in self.row else own_tables.name_of(self.row["data"])


def expand(names: list[Any], sweep: Sweep, sources: Sources, plugin: Plugin | None) -> list[Study]:
    """`dataset` and `optimizer` in `sweep` narrow the studies and `data` joins them. Any other key is an override."""
    only = {key: sweep[key] for key in _NARROWING if key in sweep}
    added = [data for data in sweep.get("data", []) if data is not None]
    overrides = {key: values[0] for key, values in sweep.items() if key not in (*only, "data")}
    for key in overrides:
        if len(sweep[key]) > 1:
            raise InputError(f"{key} cannot be swept in a study; list its values in the study's YAML file")
    definitions = dict(_read(validated("study", name, str), added) for name in names)
    listed = [entry for name, definition in definitions.items() for entry in _entries(name, definition, plugin)]
    chosen = _narrowed(listed, only, added)

    applied: set[str] = set()
    missing: dict[str, dict[str, str]] = {name: {} for name in definitions}
    for entry in chosen:
        try:
            entry.cell = resolve(_request(definitions[entry.study], entry.row, overrides, applied), sources, plugin)
        except DataUnavailable as error:
            missing[entry.study][entry.dataset] = str(error)
    for key in overrides.keys() - applied:
        raise InputError(f"{key} would be ignored by every run of this study; check its spelling, or leave it out")
    cells = [entry.cell for entry in chosen if entry.cell]
    if plugin and cells and not any(cell.plugin for cell in cells) and not _admits(listed, plugin):
        raise InputError("plugin would be ignored, since no experiment of this study admits one")

    renamed = own_tables.with_distinct_names(cells, sources.origins)
    experiments: dict[str, dict[str, dict[str, Cell]]] = {
        name: {title: {} for title in definition["experiments"]} for name, definition in definitions.items()
    }
    for entry in chosen:
        cell = entry.cell and renamed[entry.cell]
        if cell:
            experiments[entry.study][entry.experiment][cell.key] = cell
        _declare(entry.part, cell.dataset if cell else entry.dataset)
    for entry in listed:
        _declare(entry.part, entry.dataset)
    changed = {key: [getattr(v, "name", v) for v in values] for key, values in only.items()} | overrides
    changed |= {"data": listing(map(own_tables.source_of, added), most=4)} if added else {}
    return [
        Study(
            name=name,
            definition=definition,
            experiments={title: list(found.values()) for title, found in experiments[name].items()},
            missing=missing[name],
            overrides=changed,
        )
        for name, definition in definitions.items()
    ]


def _declare(part: dict[str, Any], dataset: str) -> None:
    """A report takes its rows from each experiment's `dataset`, so the user's tables are listed there by name."""
    if dataset not in part["dataset"]:
        part["dataset"].append(dataset)


def _request(definition: dict[str, Any], row: dict[str, Any], overrides: dict[str, Any], applied: set[str]) -> Request:
    background, row = definition.get("settings", {}), dict(row)
    if "plugin" in row:
        background = _without_method_keys(background) | row.pop("plugin")
    if "budget" in row:  # Here the budget is the experiment's subject.
        overrides = {key: value for key, value in overrides.items() if key != "budget"}
    elif overrides.get("budget"):
        row.pop("optimizer.iterations", None)
    return Request(background, row, overrides, applied, in_study=True)


def _without_method_keys(values: dict[str, Any]) -> dict[str, Any]:
    """A plugin keeps its own settings; it shares a study's budget, not its population and iterations."""
    return {key: value for key, value in values.items() if key.partition(".")[0] not in ("optimizer", *registry.PARTS)}


def _read(name: str, added: list[Any]) -> tuple[str, dict[str, Any]]:
    """The study's name and its checked file, in which each experiment is a list of parts that list their tables."""
    if name.endswith((".yaml", ".yml")):
        path = Path(name).expanduser()
        definition = catalog.read_yaml(path)
        with located(f"study {name}"):
            if isinstance(definition.get("defaults"), list):  # It extends a study beside it, or a built-in one.
                from fsbench.configs import defaults_lists

                folders = [path.resolve().parent, *(folder / "study" for folder in catalog.folders())]
                definition = defaults_lists.merged(defaults_lists.compose(folders, path.name, []).files)
            definition = catalog.resolve_own_keys(definition)
    else:
        path, definition = catalog.path("study", name), catalog.load("study", name)
    experiments = validated(f"experiments in {name}", definition.get("experiments"), dict)
    settings = validated(f"settings in {name}", definition.get("settings", {}), dict)
    for key in settings:
        _require_run_key(key, f"settings in {name}")
    for key in settings.keys() & {*keys.NAME_LISTS, *keys.COLUMN_KEYS}:
        settings[key] = listed_values(key, settings[key])[0]
    shared = {"data": settings.pop("data")} if "data" in settings else {}
    for title, parts in experiments.items():
        where = f"experiment {title} of study {path.stem}"
        checked = [validated(where, part, dict) for part in (parts if isinstance(parts, list) else [parts])]
        experiments[title] = [_part(shared | part, where, path.parent) for part in checked]

    parts = [part for listed in experiments.values() for part in listed]
    parts = [part for part in parts if not (part["dataset"] and all(map(_is_function, part["dataset"])))]
    for part in ([part for part in parts if part.get("plugin")] or parts) if added else ():
        part["data"] = [*part.get("data", []), *added]
    for title, listed in experiments.items():
        if not all(part["dataset"] or part.get("data") for part in listed):
            raise InputError(f"experiment {title} of study {path.stem} must list its dataset or its data")
    return path.stem, definition


def _part(part: dict[str, Any], where: str, folder: Path) -> dict[str, Any]:
    """`part` with its named sets under `dataset`, and the user's files under `data`."""
    terms = validated(f"plugin in {where}", part.get("plugin", False), bool | dict)
    for key in [*(key for key in part if key != "plugin"), *(terms if isinstance(terms, dict) else ())]:
        _require_run_key(key, where)
    if "optimizer" not in part:
        raise InputError(f"{where} must list its optimizer")
    named: list[str] = []
    files: list[str] = []
    for key in ("dataset", "data"):
        for value in listed_values(key, part.pop(key)) if part.get(key) else ():
            value = validated(f"{key} in {where}", value, str)
            is_file = key == "data" or (value not in catalog.options("dataset") and any(c in value for c in "./*:"))
            (files if is_file else named).append(value)
    part.pop("data", None)
    with located(where):
        return (
            part
            | {"dataset": cec_suites.expanded(named)}
            | ({"data": own_tables.expand(files, beside=folder)} if files else {})
        )


def _entries(study: str, definition: dict[str, Any], plugin: Plugin | None) -> Iterator[_Entry]:
    """Each combination of keys that an experiment lists, and then those of the plugin."""
    kinds = plugins.optimizers(plugin) if plugin else {}
    for title, parts in definition["experiments"].items():
        joined = []
        for part in parts:
            sweep = {key: listed_values(key, value) for key, value in part.items() if key != "plugin" and value != []}
            yield from (_Entry(study, title, part, row) for row in own_tables.rows(sweep))
            if kinds and (terms := part.get("plugin")):
                own: Sweep = {"optimizer": list(kinds), "plugin": [{} if terms is True else terms]}
                joined += [
                    _Entry(study, title, part, row) for row in own_tables.rows(_without_method_keys(sweep) | own)
                ]
        yield from (e for e in joined if kinds[e.row["optimizer"]].continuous or not _is_function(e.row.get("dataset")))


def _is_function(dataset: str | None) -> bool:
    return dataset in catalog.options("dataset") and "function" in catalog.values("dataset", str(dataset))


def _require_run_key(key: Any, where: str) -> None:
    keys.require_known(str(key))
    if key == "study" or key in keys.COMMAND_KEYS:
        raise InputError(f"{where} cannot set {key}; give it on the command line")


def _admits(entries: list[_Entry], plugin: Plugin) -> bool:
    return any(entry.row["optimizer"] in plugins.optimizers(plugin) for entry in entries)


def _narrowed(entries: list[_Entry], only: Mapping[str, list[Any]], added: list[Any]) -> list[_Entry]:
    """The entries that `dataset` and `optimizer` ask for. Tables that the command adds stay."""
    names = {key: [getattr(value, "name", value) for value in values] for key, values in only.items()}
    for key, wanted in names.items():
        listed = {entry.dataset if key == "dataset" else str(entry.row[key]) for entry in entries}
        for value in wanted:
            if str(value) not in listed:
                raise unknown(f"{key} in this study", value, listed)
    if "dataset" in names:
        wanted = [str(name) for name in names["dataset"]]
        entries = [e for e in entries if e.dataset in wanted or any(e.row.get("data") is data for data in added)]
    if "optimizer" in names:
        entries = [
            _Entry(e.study, e.experiment, e.part, e.row | {"optimizer": value}) if value != name else e
            for e in entries
            for name, value in zip(names["optimizer"], only["optimizer"], strict=True)
            if e.row["optimizer"] == name
        ]
    if not entries:
        raise InputError("no experiment of this study has that dataset and that optimizer together")
    return entries

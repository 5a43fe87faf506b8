"""All that a command will do, checked before any of it starts."""

import tokenize
from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path

from fsbench.data.table import Table
from fsbench.errors import InputError
from fsbench.optimizers import plugins, registry
from fsbench.planning import keys, overrides, studies
from fsbench.planning.resolve import Request, resolve
from fsbench.planning.sources import Sources
from fsbench.store.cells import Cell, Plugin, Study


@dataclass(frozen=True)
class Plan:
    """The cells of a command, with their data.

    Attributes:
        tables: By checksum.
        last_searches: For each cell on a user's table, by its key, the one search on all rows that names the columns.
        files: The `data` of each user's table, by checksum.
    """

    command: keys.Command
    cells: list[Cell]
    tables: dict[str, Table]
    studies: list[Study] = field(default_factory=list)
    last_searches: dict[str, Cell] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)

    @property
    def all_cells(self) -> list[Cell]:
        return [*self.cells, *self.last_searches.values()]


def split_command(words: list[str]) -> tuple[keys.Command, overrides.Sweep]:
    """The keys that hold for the whole command, and the rest."""
    sweep = overrides.parse(words)
    values = {name: sweep.pop(name, [keys.defaults()[name]])[0] for name in keys.Command.names()}
    return keys.Command.build(values), sweep


def make_plan(command: keys.Command, sweep: overrides.Sweep, needed: Container[str] | None = None) -> Plan:
    """Of the named sets, only those `needed` are loaded; all by default."""
    sweep = dict(sweep)
    sources, plugin = Sources(command.data_folder, needed), _read_plugin(command.plugin)
    names = [name for name in sweep.pop("study", []) if name is not None]
    if names:
        from fsbench.report.build import check_study

        expanded = studies.expand(names, sweep, sources, plugin)
        for study in expanded:
            check_study(study)
        cells = [cell for study in expanded for cell in study.cells]
        return Plan(command, _distinct(cells), sources.tables, studies=expanded)

    if plugin:
        sweep.setdefault("optimizer", list(plugins.optimizers(plugin)))
        if not any(name in sweep["optimizer"] for name in plugins.optimizers(plugin)):
            own = ",".join(plugins.optimizers(plugin))
            raise InputError(f"plugin would be ignored; add {own} to optimizer, with -m, or leave optimizer out")
    cells = _distinct([resolve(Request(given=row), sources, plugin) for row in overrides.combinations(sweep)])
    last = {cell.key: _on_all_rows(cell) for cell in cells} if any(sweep.get("data", [])) else {}
    return Plan(command, cells, sources.tables, last_searches=last, files=sources.files)


def _distinct(cells: list[Cell]) -> list[Cell]:
    """One of each, with the most repeats asked of it."""
    found: dict[str, Cell] = {}
    for cell in cells:
        if cell.key not in found or cell.repeats > found[cell.key].repeats:
            found[cell.key] = cell
    if (runs := sum(cell.repeats for cell in found.values())) > keys.MAX_RUNS:
        raise InputError(f"this command has {runs:,} runs, and the limit is {keys.MAX_RUNS:,}; split it")
    return list(found.values())


def _on_all_rows(cell: Cell) -> Cell:
    protocol = cell.settings["protocol"] | {"test_fraction": 0.0}
    return replace(cell, settings=cell.settings | {"protocol": protocol}, repeats=1)


def _read_plugin(path: str | None) -> Plugin | None:
    if path is None:
        return None
    try:
        with tokenize.open(Path(path).expanduser()) as file:
            plugin = Plugin(path, file.read())
    except (OSError, SyntaxError, UnicodeError) as error:
        raise InputError(f"plugin {path} cannot be read: {error}") from error
    for name in plugins.optimizers(plugin).keys() & set(registry.ids()):
        raise InputError(f"the plugin's optimizer would be called {name}, which is built in; rename its class")
    return plugin

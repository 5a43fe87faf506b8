"""All that a command will do, checked before any of it starts."""

import math
from collections import defaultdict
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fsbench.basics.errors import InputError, unknown
from fsbench.configs import catalog, cec_suites
from fsbench.data.table import Table
from fsbench.planning import keys, own_optimizers, own_tables, studies
from fsbench.planning.command import split_command
from fsbench.planning.request import Request
from fsbench.planning.resolve import resolve
from fsbench.planning.sources import Sources
from fsbench.planning.sweeps import Sweep
from fsbench.store.cells import Cell, Study

__all__ = ["Plan", "make_plan", "split_command"]
_ROWS_IN_ALL_REPEATS, _FEWEST_REPEATS = 60_000, 10
_WORK_OF_ALL_REPEATS = 3e8  # Rows times columns times classes.


@dataclass(frozen=True)
class Plan:
    """The cells of a command, with their data. All but `tables` is looked up by a cell's key.

    Attributes
    ----------
    tables : dict
        By checksum.
    asked : dict
        The keys that the user gave for each cell of a sweep.
    last_searches : dict
        Where the command recommends columns, each cell's one search on all rows, which names them.
    outside : dict
        The table and the rows of `test_data`.
    files : dict
        Where each cell's table came from, if it is the user's own.
    """

    command: keys.Command
    cells: list[Cell]
    tables: dict[str, Table]
    studies: list[Study] = field(default_factory=list)
    asked: dict[str, dict[str, Any]] = field(default_factory=dict)
    last_searches: dict[str, Cell] = field(default_factory=dict)
    outside: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)

    @property
    def all_cells(self) -> list[Cell]:
        return [*self.cells, *self.last_searches.values()]

    def missing_note(self) -> str:
        """The data sets that the studies had to go without, and how to supply them; empty if there are none."""
        missing = {name: advice for study in self.studies for name, advice in study.missing.items()}
        advice = " ".join(dict.fromkeys(missing.values()))
        return f"Missing data sets: {', '.join(missing)}. {advice}" if missing else ""


def make_plan(
    command: keys.Command,
    sweep: Sweep,
    needed: Container[str] | None = None,
    *,
    recommend: bool = True,
    sources: Sources | None = None,
) -> Plan:
    """Check a command and expand it into cells.

    Parameters
    ----------
    needed : container of str, optional
        The named sets to load; all by default.
    recommend : bool
        Whether to name the columns of the user's tables. A command that compares settings on a table never does.
    sources : Sources, optional
        Those of an earlier plan, whose tables are not read again.
    """
    sources = sources or Sources(command.data_folder)
    sources.needed = needed
    sweep = {key: cec_suites.expanded(values) if key == "dataset" else values for key, values in sweep.items()}
    with catalog.searching(command.config_dirs):
        plugin = own_optimizers.load(command.plugin, sweep)
        if names := [name for name in sweep.pop("study", []) if name is not None]:
            expanded = studies.expand(names, sweep, sources, plugin)
            cells = _distinct([cell for study in expanded for cell in study.cells])
            plan = Plan(command, cells, sources.tables, studies=expanded)
        else:
            rows = own_tables.rows(own_optimizers.as_default(plugin, sweep))
            asked = {resolve(Request(given=row), sources, plugin): row for row in rows}
            own_optimizers.require_used(plugin, asked)
            plan = _sweep_plan(command, asked, sources, recommend)
    optimizers = {cell.optimizer for cell in plan.cells}
    if command.reference is not None and command.reference not in optimizers:
        raise unknown("reference among this command's optimizers", command.reference, optimizers)
    own = {cell: sources.origins[cell] for cell in plan.cells if cell in sources.origins}
    if not plan.last_searches and (command.predict or any(table.test_data is not None for table in own.values())):
        key = "predict" if command.predict else "test_data"
        raise InputError(f"{key} would be ignored, since a comparison recommends no columns; leave it out")
    return replace(
        plan, files={cell.key: own_tables.source_of(table.data, cell.data_checksum) for cell, table in own.items()}
    )


def _sweep_plan(command: keys.Command, asked: Mapping[Cell, dict[str, Any]], sources: Sources, recommend: bool) -> Plan:
    renamed = own_tables.with_distinct_names(asked, sources.origins)
    keys_by_table: dict[str, set[str]] = defaultdict(set)
    for cell in renamed.values():
        keys_by_table[cell.dataset].add(cell.key)
    compares = any(cell not in sources.origins for cell in asked) or any(len(k) > 1 for k in keys_by_table.values())
    if compares or not recommend:
        asked = {renamed[cell]: row for cell, row in asked.items()}
    else:
        asked = {_with_default_repeats(cell, row, sources): row for cell, row in asked.items()}
    plan = Plan(command, _distinct(list(asked)), sources.tables, asked={cell.key: row for cell, row in asked.items()})
    for cell in plan.cells if recommend and not compares else ():
        plan.last_searches[cell.key] = replace(cell.with_protocol(test_fraction=0.0), repeats=1)
        # Which other columns the new rows need is known only after the search.
        table, forced = plan.tables[cell.data_checksum], cell.settings.get("force", [])
        if (own := sources.origins[cell]).test_data is not None:
            from fsbench.data.user import with_test_data

            plan.outside[cell.key] = with_test_data(table, own.test_data, forced)
        if command.predict and table.reading:
            table.reading.encode(command.predict, forced)
    return plan


def _with_default_repeats(cell: Cell, asked: Mapping[str, Any], sources: Sources) -> Cell:
    """A tall table needs fewer repeats, since each holds out so many rows. A very slow one gets fewer too."""
    table = sources.tables[cell.data_checksum]
    work = len(table.columns) * max(len(table.classes), 1)
    enough = max(math.ceil(min(_ROWS_IN_ALL_REPEATS, _WORK_OF_ALL_REPEATS / work) / len(table.y)), _FEWEST_REPEATS)
    if "repeats" in asked or enough >= cell.repeats:
        return cell
    sources.origins[fewer := replace(cell, repeats=enough)] = sources.origins[cell]
    return fewer


def _distinct(cells: list[Cell]) -> list[Cell]:
    """One of each, with the most repeats asked of it."""
    found: dict[str, Cell] = {}
    for cell in cells:
        if cell.key not in found or cell.repeats > found[cell.key].repeats:
            found[cell.key] = cell
    if (runs := sum(cell.repeats for cell in found.values())) > keys.MAX_RUNS:
        raise InputError(f"this command has {runs:,} runs, and the limit is {keys.MAX_RUNS:,}; split it")
    return list(found.values())

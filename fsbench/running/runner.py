"""Run what the store lacks, and store each result as it arrives."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from fsbench.data.table import Table
from fsbench.store.cells import Cell, runs_of
from fsbench.store.runs import Store, Stored, run_ids

if TYPE_CHECKING:
    from fsbench.running.run import Failure


@dataclass(frozen=True)
class Task:
    cell: Cell
    repeat: int
    table: Table | None


def missing(cells: Sequence[Cell], tables: Mapping[str, Table], store: Store) -> tuple[list[Task], Stored]:
    """The runs still to do, and the ids of those that are stored. `tables` is keyed by checksum.

    All first repeats come first: a stopped command then leaves something of every cell, and the pace stays even.
    """
    stored = store.read(cells, columns=[])
    done = set(run_ids(stored.runs))
    lacking = (run for run in runs_of(cells).items() if run[0] not in done)
    tasks = (Task(cell, repeat, tables.get(cell.data_checksum)) for (_, repeat), cell in lacking)
    return sorted(tasks, key=lambda task: task.repeat), stored


def store_each(
    outcomes: Generator[tuple[Task, "dict[str, Any] | Failure"], None, None], store: Store
) -> Generator[tuple[Task, str | None], None, None]:
    """Take a pool's outcomes, and yield each task once it is stored, with None, or with the reason why it failed."""
    with closing(outcomes):
        for task, outcome in outcomes:
            if isinstance(outcome, dict):
                store.write(task.cell, outcome)
                yield task, None
            else:
                store.write_failure(task.cell, task.repeat, outcome.message, outcome.traceback)
                yield task, outcome.message

"""One command's work, from its keys to its stored runs. The command line and the Python functions both use this."""

from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from fsbench.api.progress import Progress
from fsbench.basics.errors import DataUnavailable
from fsbench.basics.words import counted, duration
from fsbench.configs import catalog
from fsbench.planning.keys import Command
from fsbench.planning.plan import Plan, make_plan
from fsbench.planning.sources import Sources
from fsbench.planning.sweeps import Sweep
from fsbench.running import rescoring, runner
from fsbench.store.cells import Cell, runs_of
from fsbench.store.runs import Store, read_archive, run_ids
from fsbench.store.schema import SCHEMA

if TYPE_CHECKING:
    import pyarrow as pa

    from fsbench.analysis.answer.recommendation import Selection
    from fsbench.running.pool import Pool


class FailedRun(NamedTuple):
    dataset: str
    optimizer: str
    repeat: int
    error: str

    def __str__(self) -> str:
        return f"{self.optimizer} on {self.dataset}, repeat {self.repeat}: {self.error}"


@dataclass(frozen=True)
class Job:
    """A checked plan, its store, the runs that it lacks, the damaged files among those, and what each archive gave."""

    plan: Plan
    store: Store
    tasks: list[runner.Task]
    damaged: dict[Path, str]
    archived: dict[Path, "pa.Table"]

    @classmethod
    def prepare(cls, command: Command, sweep: Sweep, *, recommend: bool = True) -> Self:
        """Check everything and read the data. Nothing is run or written."""
        is_study = any(sweep.get("study", []))
        store = Store(command.runs_folder, command.archives_for(sweep.get("study", [])))
        sources = Sources(command.data_folder)
        plan = make_plan(command, sweep, () if is_study else None, recommend=recommend, sources=sources)
        _check_reports(plan)
        tasks, stored = runner.missing(plan.all_cells, plan.tables, store)
        if is_study and tasks:  # Only now is it known which data sets must be fetched.
            plan = make_plan(command, sweep, {task.cell.dataset for task in tasks}, sources=sources)
            tasks, stored = runner.missing(plan.all_cells, plan.tables, store)
        return cls(plan, store, tasks, stored.damaged, stored.archived)

    def table_notes(self) -> list[str]:
        """The lines that say what each table is, and what was decided about it."""
        lines = []
        for cell in {(cell.dataset, cell.data_checksum): cell for cell in self.plan.cells}.values():
            table = self.plan.tables.get(cell.data_checksum)
            if table and (cell.key in self.plan.files or table.notes or table.warnings):
                from fsbench.report.pages.answer import opening

                lines += opening(cell.dataset, table)
        return lines

    def run(self, progress: Progress) -> list[FailedRun]:
        """Do the missing runs. One that fails stops no other."""
        for path, reason in self.damaged.items():
            progress.say(f"{path}: {reason}; running it again")
        stored = len(runs_of(self.plan.all_cells)) - len(self.tasks)
        progress.say(f"{counted(len(self.tasks), 'run')} to do, {stored:,} already stored")
        if self.archived:
            progress.say(self._archive_note())
        self.store.note_used(self.plan.cells, self.plan.files)
        self._rescore(progress)
        failures: list[FailedRun] = []
        if not self.tasks:
            return failures
        self.store.create()
        pool = self._pool()
        with (
            progress.following(self.tasks, pool.cores) as advance,
            closing(runner.store_each(pool.outcomes(self.tasks), self.store)) as results,
        ):
            for task, error in results:
                if error:
                    failures.append(FailedRun(task.cell.dataset, task.cell.optimizer, task.repeat, error))
                    progress.say(f"failed: {failures[-1]}")
                advance(task)
        return failures

    def _rescore(self, progress: Progress) -> None:
        """Give older runs the scores that they lack. Nothing is downloaded for that."""
        for runs in rescoring.unscored(self.plan.cells, self.store):
            from fsbench.data.datasets import load_dataset

            cell, folder = runs[0][0], self.plan.command.data_folder
            with suppress(DataUnavailable):  # The reports say which runs lack the scores.
                table = self.plan.tables.get(cell.data_checksum) or load_dataset(cell.dataset, folder, fetch=False)
                progress.say(f"{cell.dataset}: adding held-out F1 and ROC AUC to {counted(len(runs), 'older run')}")
                rescoring.rescore(runs, table, self.store)

    def _archive_note(self) -> str:
        """A reader who meant to reproduce a study must not take the published runs for their own."""
        times = SCHEMA.empty_table().select(["seconds", "format_version"]).schema
        found = [read_archive(path, set(run_ids(runs)), times)["seconds"] for path, runs in self.archived.items()]
        seconds = sum(value for column in found for value in column.to_pylist() if value)
        source = next(iter(self.archived)) if len(found) == 1 else f"{len(found)} archives"
        return (
            f"Of those, {sum(map(len, found)):,} were not run here: they come from {source}, as published. "
            f"To run them anew, add archives_dir=null; their searches took {duration(seconds)} on one core."
        )

    def selection(self, cell: Cell) -> "Selection | None":
        """The recommended columns, unless the runs that name them failed."""
        from fsbench.analysis.answer.recommendation import Selection

        plan = self.plan
        with catalog.searching(plan.command.config_dirs):
            table, outside = plan.tables[cell.data_checksum], plan.outside.get(cell.key)
            return Selection.of(cell, plan.last_searches[cell.key], self.store, table, outside)

    def _pool(self) -> "Pool":
        command = self.plan.command
        if command.cluster:
            from fsbench.running.cluster import ClusterPool

            return ClusterPool(command.cluster)
        from fsbench.running.pool import LocalPool

        return LocalPool(None if command.n_jobs == -1 else command.n_jobs)


def _check_reports(plan: Plan) -> None:
    for study in plan.studies:
        from fsbench.report.build import check_study

        with catalog.searching(plan.command.config_dirs):
            check_study(study)

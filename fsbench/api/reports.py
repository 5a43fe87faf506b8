"""Writing the reports of a job whose runs are stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from fsbench.api.folders import Folders
from fsbench.configs import catalog
from fsbench.planning.keys import Command
from fsbench.planning.plan import Plan
from fsbench.report import folder
from fsbench.store.cells import Cell
from fsbench.store.runs import Store
from fsbench.store.source import source_digest

if TYPE_CHECKING:
    from fsbench.analysis.answer.recommendation import Selection


def write_selection(selection: "Selection", data: str, out_dir: Path, predict: str | None = None) -> dict[str, Path]:
    """Write the answer for the table `data`, and the predictions for the file `predict`. Returns the paths by name."""
    from fsbench.report.pages.selection_page import selection_page

    written = {"Columns": folder.write_selection({"data": data, **selection.record()}, out_dir)}
    table, files = selection.table, {}
    try:
        if predict and selection.columns:
            from fsbench.api.new_rows import predictions_csv

            files[folder.PREDICTIONS] = predictions_csv(selection, predict)
            written["Predictions"] = out_dir / folder.PREDICTIONS
    finally:  # The page does not depend on the new rows.
        facts = [selection.cell.key, selection.record(), table.classes, table.levels, table.notes, table.warnings]
        inputs = repr([source_digest(), facts, files])
        written["Report"] = folder.write_if_changed(
            lambda: replace(selection_page(selection), files=files), inputs, out_dir, figures=True
        )
    return written


def write_runs(command: Command, store: Store, out_dir: Path, cells: Sequence[Cell] | None) -> Path:
    """The report on the runs of `cells`, or on all that are stored. Returns its page."""
    from fsbench.report.build import report_runs

    with catalog.searching(command.config_dirs):
        return report_runs(store, out_dir, cells, reference=command.reference)


def write_comparisons(plan: Plan, store: Store, folders: Folders) -> Iterator[Path]:
    """Yields the page of the sweep, or of each study, once it is written."""
    if folders.sweep:
        yield write_runs(plan.command, store, folders.sweep, plan.cells)
    for study in plan.studies if folders.studies else ():
        from fsbench.report.build import report_study

        with catalog.searching(plan.command.config_dirs):
            page = report_study(study, store, folders.studies[study.name], reference=plan.command.reference)
        yield page

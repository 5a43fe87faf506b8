"""The answer for a user's own table: on the terminal, as JSON, and as a page."""

import json
from dataclasses import asdict

from rich.table import Table

from fsbench.analysis.recommendation import Selection
from fsbench.cli.summary import differences
from fsbench.cli.terminal import console, print_prose
from fsbench.planning.plan import Plan
from fsbench.report.build import report_runs
from fsbench.store.runs import Store, slug, write_atomically

_SHOWN = 20


def recommend(plan: Plan, store: Store) -> None:
    out = console()
    for cell, changes in zip(plan.cells, differences(plan.cells, plan.files), strict=True):
        selection = Selection.of(cell, plan.last_searches[cell.key], store)
        if selection is None:
            continue
        folder = plan.command.reports_folder / "data" / slug(cell.dataset)
        if len(plan.cells) > 1:
            out.print(f"\n{cell.optimizer} on {cell.dataset} {changes}".rstrip())
            folder /= f"{slug(cell.optimizer)}-{cell.key}"
        print_prose(f"\n{selection.headline()}")
        out.print(_frequencies(selection))
        print_prose("\n".join(selection.remarks()))
        record = {"data": plan.files[cell.data_checksum], **asdict(selection)}
        write_atomically(folder / "selection.json", json.dumps(record, indent=2).encode())
        out.print(f"Columns: {folder / 'selection.json'}")
        lead = selection.section(plan.tables[cell.data_checksum].notes)
        out.print(f"Report: {report_runs(store, folder, [cell], lead=lead)}")


def _frequencies(selection: Selection) -> Table:
    table = Table("column", f"chosen in {selection.repeats} repeats", "", box=None, padding=(0, 0, 0, 2))
    counts, chosen = list(selection.times_chosen.items()), set(selection.columns)
    for column, count in counts[:_SHOWN]:
        table.add_row(column, f"{count / selection.repeats:.0%}", "recommended" * (column in chosen))
    if len(counts) > _SHOWN:
        table.add_row(f"and {len(counts) - _SHOWN:,} more, in the report")
    return table

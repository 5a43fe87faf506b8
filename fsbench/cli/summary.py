"""The few lines that a command prints about its runs."""

import json
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from rich import box
from rich.table import Table

from fsbench.cli.terminal import console, print_prose
from fsbench.store.cells import Cell, flatten
from fsbench.store.runs import Store
from fsbench.words import counted

Runs = list[dict[str, Any]]

# Each column with its name and format; "accuracy" becomes the run's metric.
_MEASURES = {
    "fitness": ("fitness", ".4f"),
    "search_accuracy": ("search accuracy", ".4f"),
    "test_accuracy": ("held-out accuracy", ".4f"),
    "all_features_test_accuracy": ("held-out accuracy, all features", ".4f"),
    "n_selected": ("features selected", ".1f"),
    "seconds": ("CPU seconds per run", ".3f"),
}


def print_summary(cells: Sequence[Cell], store: Store, files: Mapping[str, str]) -> None:
    runs: dict[str, Runs] = defaultdict(list)
    for run in store.read(cells, [*_MEASURES, "n_features", "metric", "extras"]).runs.to_pylist():
        runs[run["key"]].append(run)
    out = console()
    if len(cells) == 1:
        _print_one(cells[0], runs[cells[0].key])
    else:
        table = _comparison(cells, runs, files, narrow=False)
        if out.measure(table, options=out.options.update_width(1000)).maximum > out.width:
            table = _comparison(cells, runs, files, narrow=True)
        out.print(table, soft_wrap=False)
    if any(run["search_accuracy"] is not None and run["test_accuracy"] is None for own in runs.values() for run in own):
        print_prose("Without held-out rows, the accuracy is the score that guided the search, and it flatters.")
    steps = {json.loads(run["extras"]).get("map_collapsed_at") for own in runs.values() for run in own} - {None}
    if steps:
        where = "" if len(cells) == 1 else " in some of these runs"
        at = ", ".join(map(str, sorted(steps)))
        print_prose(f"The chaotic map collapsed{where}: it is constant from step {at}, so it adds no chaos.")


def spread(runs: Runs, column: str, form: str = ".4f") -> str:
    """Mean ± standard deviation; empty if the runs have no such measure."""
    values = [run[column] for run in runs if run[column] is not None]
    if len(values) < 2:
        return "".join(format(value, form) for value in values)
    return f"{statistics.fmean(values):{form}} ± {statistics.stdev(values):{form}}"


def differences(cells: Sequence[Cell], files: Mapping[str, str]) -> list[str]:
    """For each cell, the settings in which it differs from others of the same optimizer."""
    flat = [flatten(cell.settings) for cell in cells]
    if len({cell.dataset for cell in cells}) < len(files):  # Two files have one name.
        flat = [own | {"data": files.get(cell.data_checksum)} for cell, own in zip(cells, flat, strict=True)]
    seen: dict[tuple[str, str], set[str]] = defaultdict(set)
    every_key = sorted({key for settings in flat for key in settings} - {"dataset.function"})
    for cell, settings in zip(cells, flat, strict=True):
        for key in every_key:
            seen[cell.optimizer, key].add(repr(settings.get(key)))
    return [
        " ".join(f"{k}={own[k]}" for k in every_key if len(seen[cell.optimizer, k]) > 1 and own.get(k) is not None)
        for cell, own in zip(cells, flat, strict=True)
    ]


def _print_one(cell: Cell, runs: Runs) -> None:
    if not runs:
        return
    of = "" if len(runs) == cell.repeats else f" of {cell.repeats}"
    width = f" ({counted(runs[0]['n_features'], 'feature')})" if runs[0]["n_features"] else ""
    out = console()
    out.print(f"{cell.optimizer} on {cell.dataset}{width}, {counted(len(runs), 'run')}{of}: mean ± standard deviation")
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for column, (name, form) in _MEASURES.items():
        if text := spread(runs, column, form):
            table.add_row(_named(name, runs), text)
    out.print(table)


def _comparison(cells: Sequence[Cell], runs: dict[str, Runs], files: Mapping[str, str], *, narrow: bool) -> Table:
    """The narrow form fits 80 columns: one column names the cell, and each deviation stands below its mean."""
    everything = [run for own in runs.values() for run in own]
    shown = {column: about for column, about in _MEASURES.items() if any(r[column] is not None for r in everything)}
    padding = 0 if narrow else (0, 1, 0, 0)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=padding, caption="mean ± standard deviation")
    for name in [""] if narrow else ["dataset", "optimizer", "runs"]:
        table.add_column(name, overflow="fold")
    for name in (_named(name, everything) for name, _ in shown.values()):
        heading = textwrap.fill(name.replace(",", ""), 8) if narrow else name
        table.add_column(heading, no_wrap=True)
    for cell, changes in zip(cells, differences(cells, files), strict=True):
        own = runs[cell.key]
        count = str(len(own)) if len(own) == cell.repeats else f"{len(own)} of {cell.repeats}"
        measures = [spread(own, column, form) for column, (_, form) in shown.items()]
        if narrow:
            label = f"{cell.optimizer} on {cell.dataset}\n{changes} runs={count}".replace("\n ", "\n")
            table.add_row(label, *(text.replace(" ± ", "\n±") for text in measures))
        else:
            table.add_row(cell.dataset, f"{cell.optimizer} {changes}".strip(), count, *measures)
    return table


def _named(name: str, runs: Runs) -> str:
    balanced = all(run["metric"] == "balanced_accuracy" for run in runs)
    return name.replace("accuracy", "balanced accuracy") if balanced else name

"""The few lines that a command prints about its runs."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.table import Table

from fsbench.basics.terminal import console, print_prose
from fsbench.basics.words import counted
from fsbench.cli.swept_keys import swept_values, value_text
from fsbench.evaluation.metrics.registry import METRICS
from fsbench.evaluation.models.backends import BACKENDS, stored_backend
from fsbench.planning.plan import Plan
from fsbench.store.cells import Cell
from fsbench.store.runs import Store

Runs = list[dict[str, Any]]
Columns = dict[str, list[str]]

_WIDTH = 100
# Each stored column with its name in a list, its heading in a table, and its format.
_MEASURES = {
    "fitness": ("fitness", "fitness", ".4f"),
    "search_score": ("search {metric}", "search", ".4f"),
    "test_score": ("held-out {metric}", "held-out", ".4f"),
    "all_features_test_score": ("held-out {metric}, all features", "held-out,\nall features", ".4f"),
    "n_selected": ("features selected", "features\nselected", ".1f"),
    "seconds": ("CPU seconds per run", "CPU\nseconds", ".3f"),
}
# A table that is too wide first loses these deviations, in this order.
_DISPENSABLE = ("seconds", "all_features_test_score", "n_selected", "search_score", "fitness", "test_score")


def print_summary(plan: Plan, store: Store) -> None:
    runs: dict[str, Runs] = defaultdict(list)
    columns = [*_MEASURES, "n_features", "metric", "model", "extras"]
    for run in store.read(plan.cells, columns).runs.to_pylist():
        runs[run["key"]].append(run)
    everything = [run for own in runs.values() for run in own]
    if not everything:
        return
    if len(plan.cells) == 1:
        _print_one(plan.cells[0], everything)
    else:
        _print_sweep(plan, runs)
    if models := dict.fromkeys(_model(cell, run) for cell in plan.cells for run in runs[cell.key] if run["metric"]):
        print_prose(f"Scored by: {'; '.join(models)}")
    if any(run["search_score"] is not None and run["test_score"] is None for run in everything):
        print_prose(
            f"Without held-out rows, the {_metric(everything)} is the score that guided the search, and it flatters."
        )
    if steps := {json.loads(run["extras"]).get("map_collapsed_at") for run in everything} - {None}:
        where = "" if len(plan.cells) == 1 else " in some of these runs"
        at = ", ".join(map(str, sorted(steps)))
        print_prose(f"The chaotic map collapsed{where}: it is constant from step {at}, so it adds no chaos.")


def _spread(runs: Runs, column: str, *, deviation: bool = True) -> str:
    """Mean ± standard deviation; empty if the runs have no such measure."""
    if not (values := [run[column] for run in runs if run[column] is not None]):
        return ""
    mean, form = statistics.fmean(values), _MEASURES[column][2]
    if column.endswith("score") and mean and not 1e-3 <= abs(mean) < 1e4:  # A squared error has the target's scale.
        form = ".3e"
    elif abs(mean) >= 1e6:
        form = ".4e"
    return f"{mean:{form}} ± {statistics.stdev(values):{form}}" if deviation and len(values) > 1 else f"{mean:{form}}"


def _print_one(cell: Cell, runs: Runs) -> None:
    of = "" if len(runs) == cell.repeats else f" of {cell.repeats}"
    width = f" ({counted(runs[0]['n_features'], 'feature')})" if runs[0]["n_features"] else ""
    out = console()
    out.print(f"{cell.optimizer} on {cell.dataset}{width}, {counted(len(runs), 'run')}{of}: mean ± standard deviation")
    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for column, (name, _, _) in _MEASURES.items():
        if text := _spread(runs, column):
            table.add_row(name.format(metric=_metric(runs)), text)
    out.print(table)


def _print_sweep(plan: Plan, runs: dict[str, Runs]) -> None:
    """One row for each cell and one column for each swept key. What all rows share goes in the title."""
    cells, out = plan.cells, console()
    own = [runs[cell.key] for cell in cells]
    leading = {
        "dataset": [cell.dataset for cell in cells],
        "optimizer": [cell.optimizer for cell in cells],
        **_swept_columns(swept := swept_values(cells, plan.asked)),
        "metric": [_metric(stored) if _scores(stored) else "" for stored in own],
        "runs": [f"{len(r)}" + f" of {c.repeats}" * (len(r) < c.repeats) for c, r in zip(cells, own, strict=True)],
    }
    if all(values.get("fitness.metric") in METRICS for values in swept):  # Its own column names the metric.
        leading["metric"] = [""] * len(cells)
    shared = {}
    for name in ("dataset", "optimizer", "metric", "runs"):
        if len(texts := set(leading[name]) - {""}) <= 1:
            shared[name] = "".join(texts)
            del leading[name]
    width = min(_WIDTH, out.width)
    for measures in _layouts(own):
        if _width(leading | measures) <= width:
            break
    title = shared.get("optimizer", "Sweep") + (f" on {shared['dataset']}" if "dataset" in shared else "")
    title += f", {shared['runs']} run{'s' * (shared['runs'] != '1')} each" if "runs" in shared else ""
    title += ": mean ± standard deviation" if "±" in repr(measures) else ": means"
    print_prose(title + (f"; scores are {shared['metric']}" if shared.get("metric") else ""))
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for heading in leading:
        table.add_column(heading, overflow="fold")
    for heading in measures:
        table.add_column(heading, no_wrap=True)
    for line in zip(*leading.values(), *measures.values(), strict=True):
        table.add_row(*line)
    out.print(table, width=width, soft_wrap=False)


def _swept_columns(swept: Sequence[dict[str, Any]]) -> Columns:
    """Each swept key's values, under the last part of its name unless that would be ambiguous."""
    keys = list(dict.fromkeys(key for values in swept for key in values))
    short = ["dataset", "optimizer", "metric", "runs", "fitness", *(key.rpartition(".")[2] for key in keys)]
    headings = {key: key.rpartition(".")[2] if short.count(key.rpartition(".")[2]) == 1 else f"{key}=" for key in keys}
    return {
        heading.replace(".", ".\n"): [value_text(values[key]) if key in values else "" for values in swept]
        for key, heading in headings.items()
    }


def _layouts(own: list[Runs]) -> Iterator[Columns]:
    """The columns of measures in ever narrower forms: without some deviations, then without the lesser measures."""
    shown = [name for name in _MEASURES if any(run[name] is not None for runs in own for run in runs)]
    whole = {name: [_spread(runs, name) for runs in own] for name in shown}
    yield {_MEASURES[name][1]: texts for name, texts in whole.items()}
    for name in _DISPENSABLE:
        if name in whole:
            whole[name] = [_spread(runs, name, deviation=False) for runs in own]
            yield {_MEASURES[name][1]: texts for name, texts in whole.items()}
    for name in _DISPENSABLE[:2]:
        whole.pop(name, None)
        yield {_MEASURES[name][1]: texts for name, texts in whole.items()}


def _width(columns: Columns) -> int:
    return sum(2 + max(map(cell_len, [*heading.split("\n"), *texts])) for heading, texts in columns.items()) - 2


def _scores(runs: Runs) -> bool:
    """False for a test function, which has no model and no metric."""
    return bool(runs and runs[0]["metric"])


def _metric(runs: Runs) -> str:
    names = {run["metric"] for run in runs} - {None}
    return METRICS[names.pop()].label if len(names) == 1 and names <= METRICS.keys() else "score"


def _model(cell: Cell, run: dict[str, Any]) -> str:
    """Which model scored the subsets, and by which path."""
    settings = cell.settings.get("regressor") or cell.settings.get("classifier") or {}
    backend = BACKENDS.get(run["model"]) or stored_backend(settings)
    if backend and backend.compiled:
        return f"{backend.label} (compiled)"
    return f"{settings.get('estimator', 'the model').rpartition('.')[2]} (refitted for each subset)"

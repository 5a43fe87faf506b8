"""A comparison's tables as data frames of numbers, for use from Python."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.contests.comparisons import Outcome, compare, contrasts
from fsbench.analysis.contests.standings import mean_ranks
from fsbench.analysis.report_spec import STATISTICS
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import Grid, Method, grids
from fsbench.analysis.runs.loading import load
from fsbench.analysis.runs.measures import Measure, measure_named
from fsbench.analysis.runs.samples import Results, collect, require_reference
from fsbench.basics.errors import InputError
from fsbench.store.cells import Cell
from fsbench.store.runs import Store

if TYPE_CHECKING:
    import pandas as pd


def results_of(store: Store, cells: Sequence[Cell] | None = None) -> Results:
    """The stored runs of `cells`, or all current ones, as the functions below take them."""
    return collect(load(store, cells), cells)


def summary_frame(results: Results, measure: str = "fitness") -> "pd.DataFrame":
    """One row for each data set and method, with the columns `runs`, `mean`, `std`, `best` and `worst`."""

    def lines(grid: Grid, own: Measure) -> Iterator[dict[str, Any]]:
        for row, method in product(grid.rows, grid.methods):
            if len(values := method.values(row, own)):
                numbers = {name: own.statistic(name, values) for name in STATISTICS}
                yield {"dataset": row.name, "method": method.id, "runs": len(values), **numbers}

    return _frame(results, measure, lines, ["dataset", "method"], ["runs", *STATISTICS])


def ranks_frame(results: Results, measure: str = "fitness") -> "pd.DataFrame":
    """One row for each method, the best first, with the columns `mean_rank`, `wins`, `datasets` and `friedman_p`.

    A column for each data set follows, with the rank there. Only those on which every method has runs are ranked.
    """

    def lines(grid: Grid, own: Measure) -> Iterator[dict[str, Any]]:
        rows, losses = grid.losses(own)
        wins, p = stats.win_shares(losses).sum(axis=0), stats.friedman(losses)
        for method, rank in mean_ranks(grid, own).items():
            index = grid.methods.index(method)
            line = {"method": method.id, "mean_rank": rank, "wins": wins[index], "datasets": len(rows), "friedman_p": p}
            names = (f"{row.name} (data set)" if row.name in (*line, "context") else row.name for row in rows)
            yield line | dict(zip(names, stats.ranks(losses)[:, index], strict=True))

    return _frame(results, measure, lines, ["method"], ["mean_rank", "wins", "datasets", "friedman_p"])


def tests_frame(results: Results, measure: str = "fitness", reference: str | None = None) -> "pd.DataFrame":
    """The reference against each other method, with one row for each data set.

    The columns are described at `Comparison.tests`.

    The reference is by default the plugin, or else the method of the best mean rank.
    """
    require_reference(results, reference)

    def lines(grid: Grid, own: Measure) -> Iterator[dict[str, Any]]:
        first = grid.reference(reference) or grid.winner(own)
        for row, other in product(grid.rows, grid.methods):
            a, b = first.mean(row, own), other.mean(row, own)
            if other is not first and a is not None and b is not None:
                outcome = compare(grid, row, first, other, own)
                yield _test_line(row.name, first, other, own.sign * (b - a), outcome)
        for found in contrasts(grid, own, [first]):
            yield _test_line("(all)", first, found.second, float(np.median(found.leads)), found.outcome)

    return _frame(results, measure, lines, ["dataset", "reference", "method"], ["lead", "p", "outcome", "would_take"])


def _test_line(dataset: str, first: Method, other: Method, lead: float, outcome: Outcome | None) -> dict[str, Any]:
    p, sign, fewest = (outcome.p, outcome.direction, outcome.would_take) if outcome else (None, 0, 0)
    names = {"dataset": dataset, "reference": first.id, "method": other.id}
    return names | {"lead": lead, "p": p, "outcome": sign, "would_take": fewest}


def _frame(
    results: Results,
    measure: str,
    lines: Callable[[Grid, Measure], Iterator[dict[str, Any]]],
    index: list[str],
    columns: list[str],
) -> "pd.DataFrame":
    """If the runs have several contexts, the index starts with the settings that tell them apart."""
    import pandas as pd

    held_out = measure_named(measure).is_held_out
    contexts = [grid for grid in grids(results.samples.values()) if grid.has(measure)]
    if not contexts:
        advice = "; choose a protocol that holds rows out, such as protocol=nested" * held_out
        raise InputError(f"none of these runs has the measure {measure}{advice}")
    contexts = [grid.having(measure) for grid in contexts]
    if "mean" not in columns and not all(grid.measure(measure).ranked for grid in contexts):
        raise InputError(f"{measure} has no better direction; a plugin gives its own measures one in greater_is_better")
    found = [
        {"context": labels.settings_text(varied, in_full=True), **line}
        for grid, varied in zip(contexts, labels.differences([grid.context for grid in contexts]), strict=True)
        for line in lines(grid, grid.measure(measure))
    ]
    names = list(dict.fromkeys(["context", *index, *columns, *(name for line in found for name in line)]))
    frame, columns = pd.DataFrame(found, columns=names), names[1 + len(index) :]
    frame = frame.set_index(["context"] * (len(contexts) > 1) + index)[columns]
    counts = ("runs", "datasets", "outcome", "would_take")
    return frame.astype({name: int if name in counts else float for name in columns})

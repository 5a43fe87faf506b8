"""A comparison's tables as data frames of numbers, for use from Python."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.analysis import labels, stats
from fsbench.analysis.comparisons import SIGNS, Outcome, compare, contrasts
from fsbench.analysis.grid import Grid, grids
from fsbench.analysis.loading import load
from fsbench.analysis.measures import MEASURES, Measure
from fsbench.analysis.report_spec import STATISTICS, require_known
from fsbench.analysis.samples import Results, collect, require_reference
from fsbench.analysis.standings import mean_ranks
from fsbench.errors import InputError
from fsbench.store.cells import Cell
from fsbench.store.runs import Store

if TYPE_CHECKING:
    import pandas as pd


def results_of(store: Store, cells: Sequence[Cell] | None = None) -> Results:
    """The stored runs of `cells`, or all current ones, as the functions below take them."""
    return collect(load(store, cells), cells)


def summary_frame(results: Results, measure: str = "fitness") -> "pd.DataFrame":
    """One row for each data set and method, with the columns `runs`, `mean`, `std`, `best` and `worst`."""

    def lines(grid: Grid, own: Measure) -> Iterator[list[Any]]:
        for row, method in product(grid.rows, grid.methods):
            if len(values := method.values(row, own)):
                yield [row.name, method.label, len(values), *(own.statistic(name, values) for name in STATISTICS)]

    return _frame(results, measure, lines, ["dataset", "method"], ["runs", *STATISTICS])


def ranks_frame(results: Results, measure: str = "fitness") -> "pd.DataFrame":
    """One row for each method, the best first, with the columns `mean_rank`, `wins`, `datasets` and `friedman_p`.

    Only the data sets on which every method has runs are ranked.
    """

    def lines(grid: Grid, own: Measure) -> Iterator[list[Any]]:
        rows, losses = grid.losses(own)
        wins, p = stats.win_shares(losses).sum(axis=0), stats.friedman(losses)
        for method, rank in mean_ranks(grid, own).items():
            yield [method.label, rank, wins[grid.methods.index(method)], len(rows), p]

    return _frame(results, measure, lines, ["method"], ["mean_rank", "wins", "datasets", "friedman_p"])


def tests_frame(results: Results, measure: str = "fitness", reference: str | None = None) -> "pd.DataFrame":
    """The reference against each other method, with one row for each data set.

    The columns are `lead`, the difference in means, positive where the reference is the better; `p`, of the rank-sum
    test or, for held-out scores, the corrected t-test; and `outcome`: 1 if the reference is significantly better, -1
    if it is worse, else 0. With several data sets, the rows of "(all)" hold the signed-rank test across them, with
    its median lead and Holm's adjusted p.

    The reference is by default the plugin, or else the method of the best mean rank.
    """
    require_reference(results, reference)

    def lines(grid: Grid, own: Measure) -> Iterator[list[Any]]:
        first = grid.reference(reference) or grid.leader(own)
        for row, other in product(grid.rows, grid.methods):
            a, b = first.mean(row, own), other.mean(row, own)
            if other is not first and a is not None and b is not None:
                outcome = compare(grid, row, first, other, own, "rank_sum", True)
                yield [row.name, first.label, other.label, own.sign * (b - a), *_numbers(outcome)]
        for found in contrasts(grid, own, [first]):
            yield ["(all)", first.label, found.second.label, np.median(found.leads), *_numbers(found.outcome)]

    return _frame(results, measure, lines, ["dataset", "reference", "method"], ["lead", "p", "outcome"])


def _numbers(outcome: Outcome | None) -> tuple[float, int]:
    return (outcome.p, 1 - SIGNS.index(outcome.sign)) if outcome else (np.nan, 0)


def _frame(
    results: Results,
    measure: str,
    lines: Callable[[Grid, Measure], Iterator[list[Any]]],
    index: list[str],
    columns: list[str],
) -> "pd.DataFrame":
    """If the runs have several contexts, the index starts with the settings that tell them apart."""
    import pandas as pd

    require_known("measure", [measure], MEASURES)
    contexts = [grid for grid in grids(results.samples.values()) if grid.has(measure)]
    if not contexts:
        advice = "; choose a protocol that holds rows out, such as protocol=nested" * ("test_" in measure)
        raise InputError(f"none of these runs has the measure {measure}{advice}")
    found = [
        [labels.settings_text(varied, in_full=True), *line]
        for grid, varied in zip(contexts, labels.differences([grid.context for grid in contexts]), strict=True)
        for line in lines(grid, grid.measure(measure))
    ]
    frame = pd.DataFrame(found, columns=["context", *index, *columns])
    frame = frame.set_index(["context"] * (len(contexts) > 1) + index)[columns]
    return frame.astype({name: int if name in ("runs", "datasets", "outcome") else float for name in columns})

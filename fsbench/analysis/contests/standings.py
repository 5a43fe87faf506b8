"""Each method in a few numbers, over all data sets."""

from typing import Any, NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.analysis.runs import labels
from fsbench.analysis.runs.grid import Grid, GridRow, Method
from fsbench.analysis.runs.measures import MEASURES, Measure
from fsbench.basics.arrays import Floats
from fsbench.basics.words import listing

_MORE_EFFORT = 1.5  # From this ratio of evaluations on, a win is reported together with the ratio.


class Totals(NamedTuple):
    """Means summed over `rows`. `losses` is names × steps, NaN where a method was not run at a step."""

    names: list[str]
    steps: list[Any]
    losses: Floats
    rows: list[GridRow]


def mean_ranks(grid: Grid, measure: Measure) -> dict[Method, float]:
    """The best first, over the data sets on which all methods compare. Empty if there is none."""
    rows, losses = grid.distinct().losses(measure)
    if not rows:
        return {}
    ranks = stats.ranks(losses).mean(axis=0)
    return {grid.methods[i]: float(ranks[i]) for i in ranks.argsort(kind="stable")}


def ranks_by_budget(grid: Grid, measure: Measure) -> dict[int, dict[str, float]]:
    """For each budget, the mean rank of each optimizer."""
    found = {}
    for budget in sorted({budget for method in grid.methods if (budget := method.settings.get("budget"))}):
        own = grid.only(grid.select({"budget": budget}))
        if ranks := mean_ranks(own, measure):
            found[budget] = {method.optimizer: ranks[method] for method in own.methods}
    return found


def by_last_rank(ranks: dict[int, dict[str, float]]) -> list[str]:
    last = {optimizer: rank for own in ranks.values() for optimizer, rank in own.items()}
    return sorted(last, key=last.__getitem__)


def overall_mean(method: Method, rows: list[GridRow], measure: Measure) -> float | None:
    """The mean of a method's means on these data sets; None if they are not on one scale."""
    return _average([method.mean(row, measure) for row in rows]) if measure.one_scale or len(rows) == 1 else None


def mean_ratio(method: Method, base: Method, rows: list[GridRow], measure: Measure) -> float | None:
    """The geometric mean, over data sets, of one method's mean divided by another's."""
    pairs = [(method.mean(row, measure), base.mean(row, measure)) for row in rows]
    logs = [np.log(mine / theirs) for mine, theirs in pairs if mine and theirs]
    return float(np.exp(np.mean(logs))) if logs else None


def extra_effort(grid: Grid, method: Method, rivals: list[Method]) -> str:
    """Such as `2.7 times as many evaluations as AHA`. Empty if no rival made far fewer, or all had one budget."""
    if grid.context.get("budget"):
        return ""
    evaluations = MEASURES["evaluations"]
    searching = [rival for rival in rivals if (overall_mean(rival, grid.rows, evaluations) or 0) > 1]
    ratios = {rival.label: mean_ratio(method, rival, grid.rows, evaluations) or 0 for rival in searching}
    if not (ratios := {label: ratio for label, ratio in ratios.items() if ratio >= _MORE_EFFORT}):
        return ""
    span = dict.fromkeys(f"{end(ratios.values()):,.1f}" for end in (min, max))
    return f"{' to '.join(span)} times as many evaluations as {listing(ratios, 6)}"


def mean_stability(method: Method, rows: list[GridRow]) -> float | None:
    return _average([stability(method, row) for row in rows])


def stability(method: Method, row: GridRow) -> float | None:
    sample = method.sample(row)
    if sample is None or not len(sample.values("n_selected")):
        return None
    return stats.nogueira_stability(sample.column("selected").tolist(), sample.first("n_features"))


def front_ends(method: Method, row: GridRow) -> list[float]:
    """The means of a front's number of points, its lowest search error and the size there. Empty without fronts."""
    fronts = filter(None, sample.fronts) if (sample := method.sample(row)) else ()
    ends = np.array([(len(front.sizes), front.search_errors[-1], front.sizes[-1]) for front in fronts])
    return [stats.mean(column) for column in ends.T]


def totals(grid: Grid, measure: Measure, key: str) -> Totals | None:
    """Along the values of the setting `key`. None if no data set has all the methods that have this setting."""
    grid = grid.distinct().only(method for method in grid.methods if key in method.settings)
    rows, losses = grid.losses(measure)
    if not rows or not grid.methods:
        return None
    sums: dict[str, dict[Any, float]] = {}
    for method, total in zip(grid.methods, losses.sum(axis=0), strict=True):
        name = method.label_with({k: v for k, v in method.varied.items() if k != key})
        sums.setdefault(name, {})[method.settings[key]] = total
    steps = sorted({method.settings[key] for method in grid.methods}, key=labels.in_order)
    cells = np.array([[own.get(step, np.nan) for step in steps] for own in sums.values()])
    return Totals(list(sums), steps, cells, rows)


def _average(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return stats.mean(np.array(known)) if known else None

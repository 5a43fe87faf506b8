"""What a reader expects of a survival model: hazard ratios, and the curves of its risk groups."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsbench.analysis.answer.chance import HeldOut, centred_ranks
from fsbench.analysis.answer.predictions import mean_predictions
from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.table import Table
from fsbench.data.target import Survival

_PENALTY = 0.1  # It keeps a ratio finite where a category has no event.
_MOST_LEVELS = 12
RISK_GROUPS = ("low", "middle", "high")


class HazardRatio(NamedTuple):
    """The factor on the hazard for a `change` in the `column`, such as "per 12.5" or "male against female"."""

    column: str
    change: str
    ratio: float


def hazard_ratios(table: Table, columns: Sequence[int]) -> list[HazardRatio]:
    """From one Cox model of these columns, in their own units, on all rows."""
    from fsbench.cox import CoxRegression

    terms = [(table.columns[j], *term) for j in columns for term in _terms(table, j)]
    if not terms:
        return []
    names, changes, values = zip(*terms, strict=True)
    weights = None if table.weights is None else table.weights / table.weights.mean()
    model = CoxRegression(alpha=_PENALTY).fit(np.column_stack(values), table.y, weights)
    return [*map(HazardRatio, names, changes, np.exp(model.coef_).tolist())]


def risk_groups(repeats: Sequence[HeldOut]) -> dict[str, Ints]:
    """The held-out rows in thirds. A row's risk counts by its rank in each repeat, since each has its own model."""
    rows, risks = mean_predictions([own._replace(predicted=centred_ranks(own.predicted[None])[0]) for own in repeats])
    parts = np.array_split(rows[risks.argsort(kind="stable")], len(RISK_GROUPS))
    return {name: part for name, part in zip(RISK_GROUPS, parts, strict=True) if len(part)}


def kaplan_meier(y: Array, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Each distinct time, and the share of the rows that is free of the event after it."""
    times, hazards = Survival(y).hazards(weights)
    return times, np.cumprod(1 - hazards)


def _terms(table: Table, column: int) -> list[tuple[str, Floats]]:
    """A category is set against the commonest. A number counts in standard deviations, or from one of two values."""
    values = np.asarray(table.X)[:, column]
    missing = np.isnan(values)
    levels, counts = np.unique(values[~missing], return_counts=True)
    gaps = [("blank", missing.astype(float))] if missing.any() else []
    if len(levels) < 2:
        return gaps
    if table.categorical[column]:
        names = table.levels[table.columns[column]]
        usual, *others = levels[(-counts).argsort(kind="stable")[:_MOST_LEVELS]].astype(int)
        members = {names[own]: values == own for own in sorted(others)}
        members |= {"all others": ~missing & ~np.isin(values, [usual, *others])} if len(levels) > _MOST_LEVELS else {}
        return [(f"{name} against {names[usual]}", rows * 1.0) for name, rows in members.items()] + gaps
    centred = np.where(missing, 0, values - np.median(values[~missing]))
    if len(levels) == 2:
        return [(f"{levels[1]:g} against {levels[0]:g}", centred / np.ptp(levels)), *gaps]
    step = float(f"{values[~missing].std():.2g}")
    return [(f"per {step:g}", centred / step), *gaps]

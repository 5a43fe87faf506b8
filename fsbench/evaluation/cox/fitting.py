"""What the kernel needs of the columns and of the train rows, and the call itself."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import float64, intp, types

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.cox.kernel import newton
from fsbench.evaluation.metrics.concordance import outlasted


class Columns(NamedTuple):
    """A numeric column has one coefficient, and a text column one for each level, as its indicators would.

    Attributes:
        values: (columns, rows). A text column's codes count from 0.
        levels: The number of each column's levels, or 0 if it is numeric.
    """

    values: Floats
    levels: Ints

    @classmethod
    def of(cls, X: Floats, categorical: Bools) -> "Columns":
        values, levels = np.array(X.T, float, order="C"), np.zeros(X.shape[1], np.intp)
        for column in np.flatnonzero(categorical):
            codes, values[column] = np.unique(values[column], return_inverse=True)
            levels[column] = len(codes)
        return cls(values, levels)

    def times(self, coefficients: Floats, rows: Ints) -> Floats:
        """The risks of these rows. Equal rows get the very same risk, which a matrix product does not promise."""
        values = self.values.take(rows, axis=1)
        if not self.levels.any():
            return (values * coefficients[:, None]).sum(axis=0)
        widths, text = np.maximum(self.levels, 1), self.levels[:, None] > 0
        places = (widths.cumsum() - widths)[:, None] + (values * text).astype(np.intp)
        return (np.where(text, 1, values) * coefficients[places]).sum(axis=0)


class RiskSets(NamedTuple):
    """Train rows from the longest life to the shortest, so that those at risk at any time come first.

    By Efron's rule, the events at one time leave the risk set together, by equal fractions (JASA 72, 1977).

    Attributes:
        order: The rows.
        weights, observed: Each one's weight, and the same where it had the event.
        starts, ends: For each event, the places in `order` of the events at its time.
        fractions: For each event, how much of those has already left: 0, 1/d, 2/d, ... for d of them.
        shares: For each event, their mean weight.
    """

    order: Ints
    weights: Floats
    observed: Floats
    starts: Ints
    ends: Ints
    fractions: Floats
    shares: Floats

    @classmethod
    def of(cls, y: Array, weights: Floats | None, train: Ints) -> "RiskSets":
        weights = np.ones(len(y)) if weights is None else weights.astype(float)
        train = train[weights[train] > 0]
        ranks = outlasted(y[train])
        order, ranks = train[ranks.argsort(kind="stable")].astype(np.intp), np.sort(ranks)
        weights, events = weights[order], np.flatnonzero(y["event"][order])
        starts, ends = (np.searchsorted(ranks, ranks[events], side) for side in ("left", "right"))
        shares = np.bincount(starts, weights[events])[starts] / (ends - starts)
        return cls(
            order, weights, weights * y["event"][order], starts, ends, (events - starts) / (ends - starts), shares
        )


def fit(columns: Columns, risk_sets: RiskSets, alpha: float) -> Floats:
    """The coefficients that maximise the log partial likelihood less alpha / 2 times their sum of squares."""
    n, work = len(risk_sets.order), np.zeros((6, np.maximum(columns.levels, 1).sum()))
    if len(risk_sets.shares):
        _compiled()(*columns, risk_sets, alpha, np.empty((len(columns.levels), n)), np.empty((8, n + 1)), work)
    return work[0]


@cache
def _compiled() -> Callable[..., None]:
    ints, floats, table = intp[::1], float64[::1], float64[:, ::1]
    sets = types.NamedTuple([ints, floats, floats, ints, ints, floats, floats], RiskSets)
    return entry_point(newton, table, ints, sets, float64, table, table, table)

"""Harrell's concordance of predicted risks with censored times (JAMA 247, 1982), in n log n.

A pair counts if one row had the event and the other is known to have outlasted it. It is concordant if the first has
the higher risk, and half so if their risks are equal. Its weight is the product of its rows' weights.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import float64, intp

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.compiled.compiling import entry_point


def outlasted(y: Array) -> Ints:
    """Ranks from 0 by which a row outlasts all events of a higher rank. One censored at an event's time does so."""
    return np.unique(2 * np.unique(-y["time"], return_inverse=True)[1] + y["event"], return_inverse=True)[1]


class Concordance:
    """Scores risks for one set of rows.

    Attributes:
        pairs: The weight of all pairs that count. Without any, every score is NaN.
    """

    def __init__(self, y: Array, weights: Floats | None = None) -> None:
        self._ranks, self._weights = outlasted(y), np.ones(len(y)) if weights is None else weights.astype(float)
        self._observed = self._weights * y["event"]
        longer = np.append(0, np.bincount(self._ranks, self._weights).cumsum())
        self.pairs = float((self._observed * longer[self._ranks]).sum())

    def __call__(self, risks: Floats) -> Floats:
        """One score for each line of `risks`, (masks, rows)."""
        risks, sums = np.ascontiguousarray(risks, float), np.empty(len(risks))
        _compiled()(
            risks, risks.argsort(), self._ranks, self._weights, self._observed, np.empty(risks.shape[1] + 1), sums
        )
        return np.where(np.isnan(risks).any(axis=1), np.nan, sums / (self.pairs or np.nan))


def _concordant(risks: Any, orders: Any, ranks: Any, weights: Any, observed: Any, tree: Any, sums: Any) -> None:
    """Rows enter a Fenwick tree of ranks in order of risk. Each event counts those that outlast it, once before and
    once after the rows of its own risk have entered."""
    n = len(ranks)
    for mask in range(len(sums)):
        for node in range(n + 1):
            tree[node] = 0.0
        order, total, start = orders[mask], 0.0, 0
        while start < n:
            end = start + 1
            while end < n and risks[mask, order[end]] == risks[mask, order[start]]:
                end += 1
            for entered in range(2):
                for place in range(start, end):
                    row = order[place]
                    node = ranks[row] if observed[row] else 0
                    while node:
                        total += observed[row] * tree[node]
                        node &= node - 1
                for place in range(start, start if entered else end):
                    node = ranks[order[place]] + 1
                    while node <= n:
                        tree[node] += weights[order[place]]
                        node += node & -node
            start = end
        sums[mask] = total / 2


@cache
def _compiled() -> Callable[..., None]:
    floats = float64[::1]
    return entry_point(_concordant, float64[:, ::1], intp[:, ::1], intp[::1], floats, floats, floats, floats)

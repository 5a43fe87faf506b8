"""The ranking of the columns from which `auto` anneals, by ReliefF and the share of variance explained.

The count of relevant columns: Benjamini and Hochberg, J. R. Stat. Soc. B 57, 1995.
"""

import math
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, numeric, sampled
from fsbench.optimizers.filters.ranking import best_first
from fsbench.optimizers.filters.relief import relieff
from fsbench.optimizers.filters.variance import FisherScore

_MOST_ROWS = 10_000
_WEAK = 0.1  # A share of variance below this is not stretched to 1, or noise would drown what only ReliefF can see.
_POOL, _DEPTH = 400, 100  # The first 100 places are chosen one by one, from the 400 most relevant columns.
_REDUNDANCY = 4
_FALSE_DISCOVERIES = 0.1


class Survey(NamedTuple):
    """Attributes:
    order: The columns that vary, the most promising first; the first column alone if none does.
    relevant: How many columns differ between the classes by more than chance.
    """

    order: Ints
    relevant: int


def survey(rows: Rows, rng: np.random.Generator) -> Survey:
    varying = np.flatnonzero(np.ptp(rows.X, axis=0))
    rows = sampled(rows, _MOST_ROWS, rng)
    freedom, n = int(classes(rows.y).max()), len(rows.y)
    if not freedom or not len(varying):
        return Survey(varying if len(varying) else np.arange(1), 0)
    explained = 1 - 1 / (1 + FisherScore().scores(rows, rng).clip(0)[varying])  # η², the classes' share of variance
    beyond_chance = (explained - freedom / (n - 1)).clip(0)
    contrast = relieff(rows, rng).clip(0)[varying]
    relevance = contrast / (contrast.max() or 1) + beyond_chance / max(beyond_chance.max(), _WEAK)

    places = best_first(relevance)
    pool, top = places[:_POOL], varying[places[:_POOL]]
    # A categorical column's correlations are those of the indicator of its commonest category.
    standard = numeric(Rows(rows.X[:, top], rows.y, rows.categorical[top])).standardised()[:, : len(top)]
    places[:_POOL] = pool[diverse_order(relevance[pool], standard.T @ standard / n)]
    return Survey(varying[places], discoveries(explained * (n - 1), freedom))


def diverse_order(relevance: Floats, correlation: Floats) -> Ints:
    """Each next place goes to the highest relevance / (1 + 4 Σ r⁴), summed over the columns placed before."""
    waiting, discount = relevance.copy(), np.ones(len(relevance))
    placed = []
    for _ in range(min(_DEPTH, len(relevance))):
        column = (waiting / discount).argmax()
        placed.append(column)
        waiting[column] = -1
        discount += _REDUNDANCY * np.square(np.square(correlation[column]))
    return np.concatenate([placed, np.flatnonzero(waiting >= 0)])


def discoveries(chi_squares: Floats, freedom: int) -> int:
    """How many of these statistics are significant at a false discovery rate of 10%."""
    variance = 2 / (9 * freedom)  # Wilson and Hilferty's cube root is nearly normal, and saves importing SciPy.
    z = (np.cbrt(np.sort(chi_squares)[::-1] / freedom) - 1 + variance) / math.sqrt(2 * variance)
    p_values = np.array([math.erfc(value) / 2 for value in z.tolist()])
    counts = np.arange(1, len(z) + 1)
    return int(counts[p_values <= _FALSE_DISCOVERIES * counts / len(z)].max(initial=0))

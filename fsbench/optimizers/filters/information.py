"""Methods that rest on the mutual information of discretised columns. A continuous target is discretised too,
except by CFS.

Information gain: Quinlan, Mach. Learn. 1, 1986. CFS: Hall, PhD thesis, University of Waikato, 1999. FCBF: Yu and Liu,
ICML 2003. mRMR: Peng, Long and Ding, IEEE Trans. Pattern Anal. Mach. Intell. 27, 2005.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.encoding import binned, categories, classes, is_continuous, numeric, standardised
from fsbench.optimizers.filters.ranking import BestPrefix, Filter, TopShare, best_first

_DIGITS = 12  # Values that are equal but for rounding must tie, and independence must give exactly 0.
_CELLS = 1 << 18  # Cells counted at once.

# Each column's association with the target, and a function from a column to its association with every column.
Associations = tuple[Floats, Callable[[int], Floats]]


class Information:
    """Entropies, in nats, of a table's columns against one variable at a time, so that no d × d table is needed."""

    def __init__(self, rows: Rows, bins: int) -> None:
        self.y = classes(rows.y)
        self.codes = np.empty(rows.X.shape[::-1], dtype=np.uint8)
        for j, values in enumerate(rows.X.T):
            self.codes[j] = categories(values) if rows.categorical[j] else binned(values, bins)
        self.columns = np.arange(len(self.codes))
        self._levels = self.codes.max(axis=1).astype(np.intp) + 1
        shares = np.arange(1, len(self.y) + 1) / len(self.y)
        self._term = np.append(0.0, -shares * np.log(shares))  # −p log p, by count
        self._entropy = self._joint(np.zeros_like(self.y), self.columns)

    def mutual(self, other: Array, columns: Ints) -> Floats:
        return (self._apart(other, columns) - self._joint(other, columns)).round(_DIGITS)

    def uncertainty(self, other: Array, columns: Ints) -> Floats:
        """Symmetric uncertainty, 2·I(A; B) / (H(A) + H(B)), with 0/0 = 0."""
        apart = self._apart(other, columns)
        return (2 * (apart - self._joint(other, columns)) / np.where(apart > 0, apart, 1)).round(_DIGITS)

    def _apart(self, other: Array, columns: Ints) -> Floats:
        return self._entropy[columns] + self._term[np.bincount(other)].sum()

    def _joint(self, other: Array, columns: Ints) -> Floats:
        width, joint = int(other.max()) + 1, np.empty(len(columns))
        stride = max(1, _CELLS // len(other))
        for first in range(0, len(columns), stride):
            part = columns[first : first + stride]
            sizes = self._levels[part] * width
            starts = sizes.cumsum() - sizes
            cells = self.codes[part].astype(np.intp)
            cells *= width
            cells += other
            cells += starts[:, None]
            counts = np.bincount(cells.ravel(), minlength=sizes.sum())
            joint[first : first + stride] = np.add.reduceat(self._term[counts], starts)
        return joint


class Discretising(Optimizer):
    bins: int = setting(10, low=2, high=256)  # Our choice: equally full bins, for a column with more values than this.


class InformationGain(TopShare, Discretising):
    def scores(self, rows: Rows, rng: np.random.Generator) -> Floats:
        table = Information(rows, self.bins)
        return table.mutual(table.y, table.columns)


class FastCorrelation(Filter, Discretising):
    """FCBF: keeps each relevant column unless a better one says more about it than it says about the target."""

    def choose(self, rows: Rows, rng: np.random.Generator) -> Ints:
        table = Information(rows, self.bins)
        relevance = table.uncertainty(table.y, table.columns)
        # If no column says anything about the class, one is kept all the same: a subset cannot be empty.
        waiting = best_first(relevance)[: max(1, int(np.count_nonzero(relevance > 0)))]
        kept = []
        while len(waiting):
            kept.append(waiting[0])
            rest = waiting[1:]
            waiting = rest[table.uncertainty(table.codes[waiting[0]], rest) < relevance[rest]]
        return np.array(kept)


class CorrelationSubset(Filter, Discretising):
    """CFS: the subset whose columns are most associated with the target and least with each other."""

    patience: int = setting(5, low=1)

    def choose(self, rows: Rows, rng: np.random.Generator) -> Ints:
        """Forward best-first search. The queue holds only the best unexpanded child of each expanded subset."""
        relevance, overlap = _correlations(rows) if is_continuous(rows.y) else self._uncertainties(rows)
        queue: list[tuple[float, tuple[int, ...], Iterator[tuple[float, tuple[int, ...]]]]] = []
        expanded: set[frozenset[int]] = set()

        def children(subset: tuple[int, ...]) -> Iterator[tuple[float, tuple[int, ...]]]:
            members = list(subset)
            shared = sum(map(overlap, members), np.zeros(len(relevance)))
            within = sum(overlap(j)[members[:i]].sum() for i, j in enumerate(members))
            merit = (relevance[members].sum() + relevance) / np.sqrt(len(members) + 1 + 2 * (within + shared))
            merit = merit.round(_DIGITS)
            return ((merit[j], (*subset, int(j))) for j in best_first(merit) if j not in subset)

        def offer(siblings: Iterator[tuple[float, tuple[int, ...]]]) -> None:
            if child := next(siblings, None):
                heapq.heappush(queue, (-child[0], child[1], siblings))

        offer(children(()))
        best, highest, stalls = queue[0][1], -math.inf, 0
        while queue:
            negated, subset, siblings = heapq.heappop(queue)
            offer(siblings)
            if frozenset(subset) in expanded:
                continue
            # A child that beats the best so far leads the queue, so this tells whether the last expansion gained.
            if -negated > highest:
                best, highest, stalls = subset, -negated, 0
            elif (stalls := stalls + 1) == self.patience:
                break
            expanded.add(frozenset(subset))
            offer(children(subset))
        return np.array(best)

    def _uncertainties(self, rows: Rows) -> Associations:
        table = Information(rows, self.bins)
        overlap = cache(lambda j: table.uncertainty(table.codes[j], table.columns))
        return table.uncertainty(table.y, table.columns), overlap


def _correlations(rows: Rows) -> Associations:
    """Absolute correlations, as Hall (ICML 2000) has for a continuous target. Categories count by their frequency."""
    table = numeric(rows)
    Z, weight = table.standardised(), np.where(table.share < 1, table.X.mean(axis=0), 1.0)

    def with_all(values: Floats) -> Floats:
        return table.total(weight * np.abs(values @ Z) / len(Z)).round(_DIGITS)

    @cache
    def overlap(j: int) -> Floats:
        return np.sum([weight[i] * with_all(Z[:, i]) for i in np.flatnonzero(table.owner == j)], axis=0)

    return with_all(standardised(rows.y)), overlap


class MinimumRedundancy(BestPrefix, Discretising):
    """Each next column has the most information on the class, less its mean information on those before it."""

    # How many columns are chosen one by one, each for a pass over the table. The rest are sorted by their last scores.
    depth: int = setting(100, low=1)

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        table = Information(rows, self.bins)
        criterion = relevance = table.mutual(table.y, table.columns)
        # A constant column is redundant with nothing, and would otherwise pass every weak one.
        varies = table.codes.any(axis=1)
        waiting, redundancy = table.columns[varies], np.zeros(len(relevance))
        placed: list[int] = []
        while len(waiting) and len(placed) < self.depth:
            placed.append(waiting[criterion[waiting].argmax()])
            waiting = waiting[waiting != placed[-1]]
            redundancy[waiting] += table.mutual(table.codes[placed[-1]], waiting)
            criterion = relevance - redundancy / len(placed)
        return np.array([*placed, *waiting[best_first(criterion[waiting])], *table.columns[~varies]])

"""From columns to bins, learnt from train rows alone. The trees see only ordered bins, whatever a column held.

Each column has two features. In the first its missing values lie below all others, and in the second above, so a cut
can send them either way (Twala, Jones and Hand, Pattern Recognition Letters 29, 2008). The second is used only where
a train row is missing.
"""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.gbdt.kernels.edges import compiled, find_bins, find_edges
from fsbench.evaluation.gbdt.kernels.memory import LANES

_ROWS_FOR_A_LEVEL = 20  # With fewer on average, an order that is learnt from the target is mostly noise.
_PRIOR_ROWS = 5  # A level's mean is drawn toward the mean of all rows as if by this many more.


class Bins(NamedTuple):
    """The bins of some numeric columns.

    Attributes:
        edges: (columns, bins - 1), ascending, and infinite where a column needs fewer.
        gaps: Marks the columns with a missing train value, for which they keep a bin.
        medians: Stand in for a missing value in the other columns.
    """

    edges: Floats
    gaps: Bools
    medians: Floats

    @classmethod
    def learn(cls, values: Floats, weights: Floats, max_bins: int) -> "Bins":
        """`values` are (columns, train rows).

        Each distinct value gets a bin if there are enough. Otherwise half of the bins are spread evenly over the rows
        and half over the distinct values, so that a common value neither wastes bins nor swallows its neighbours.
        """
        ordered = np.ascontiguousarray(np.sort(values), float)
        upto = (weights[None] if (weights == 1).all() else weights[values.argsort()]).cumsum(axis=1, dtype=float)
        edges, medians = np.full((len(values), max_bins - 1), np.inf), np.zeros(len(values))
        compiled(find_edges)(ordered, np.ascontiguousarray(upto), max_bins, edges, medians)
        return cls(edges, np.isnan(ordered[:, -1]), medians)

    @property
    def counts(self) -> Ints:
        """How many bins each column has."""
        return np.count_nonzero(self.edges < np.inf, axis=1) + 1 + self.gaps

    def of(self, values: Floats) -> Array:
        """The two features of each column, (columns, 2, rows), from its values, (columns, rows)."""
        if values.ndim != 2 or len(values) != len(self.edges):  # The kernel checks no bounds.
            raise ValueError(f"values must be ({len(self.edges)}, rows), not {values.shape}")
        edges = np.hstack([self.edges, np.full((len(values), LANES), np.inf)])
        kinds = float, float, np.int64, bool, float
        given = map(np.ascontiguousarray, (values, edges, self.counts, self.gaps, self.medians), kinds)
        out = np.empty((len(values), 2, values.shape[1]), np.uint8)
        compiled(find_bins)(*given, out)
        return out


class Levels(NamedTuple):
    """A number for each level of a text column, which rises with the target. A missing value is a level too.

    Attributes:
        codes: The levels of the train rows, ascending.
        numbers: One for each of those, and a last one for any other level.
    """

    codes: Floats
    numbers: Floats

    def of(self, codes: Floats) -> Floats:
        codes = np.fmax(codes, -np.inf)
        places = np.searchsorted(self.codes, codes).clip(max=len(self.codes) - 1)
        return self.numbers[np.where(self.codes[places] == codes, places, -1)]


def learn_levels(codes: Floats, y: Array, weights: Floats, max_bins: int) -> tuple[Levels, Floats]:
    """The levels of one column's train rows, and the numbers that these rows train with.

    A level's number is its mean target. Where levels are many, that would give away a row's own target. Each row then
    trains with the mean of the rows before it in a fixed random order (Prokhorenkova et al., CatBoost, NeurIPS 2018).
    """
    distinct, level = np.unique(np.fmax(codes, -np.inf), return_inverse=True)
    sizes = np.bincount(level, weights)
    target = y if y.dtype.kind == "f" else _class_numbers(level, y, weights)[y]
    excess = weights * (target - (weights * target).sum() / sizes.sum())
    means = np.bincount(level, excess) / (sizes + _PRIOR_ROWS)
    if len(distinct) <= max(2, min(max_bins, sizes.sum() / _ROWS_FOR_A_LEVEL)):
        ranks = np.append(means, 0).argsort(kind="stable").argsort().astype(float)  # Equal means stay apart.
        return Levels(distinct, ranks), ranks[level]
    order = np.lexsort((np.random.default_rng(0).random(len(level)), level))
    before = np.pad([excess[order], weights[order]], [(0, 0), (1, 0)]).cumsum(axis=1)[:, :-1]
    before -= before[:, np.searchsorted(level[order], level[order])]
    trained = np.empty(len(level))
    trained[order] = before[0] / (before[1] + _PRIOR_ROWS)
    return Levels(distinct, np.append(means, 0)), trained


def _class_numbers(level: Ints, y: Ints, weights: Floats) -> Floats:
    """A number for each class, along which the levels differ most: the first principal axis of their class shares.

    After Coppersmith, Hong and Hosking, Data Mining and Knowledge Discovery 3, 1999.
    """
    if (n_classes := y.max() + 1) <= 2:
        return np.arange(2.0)
    counts = np.bincount(level * n_classes + y, weights, (level.max() + 1) * n_classes).reshape(-1, n_classes)
    sizes = counts.sum(axis=1, keepdims=True)
    excess = (counts - sizes * counts.sum(axis=0) / sizes.sum()) / np.sqrt(sizes)
    axis = np.sqrt(np.arange(n_classes))
    for _ in range(20):  # Power iteration, in sums whose order is the same on every processor.
        axis = (excess * (excess * axis).sum(axis=1, keepdims=True)).sum(axis=0)
        axis /= np.abs(axis).max() or 1
    return axis

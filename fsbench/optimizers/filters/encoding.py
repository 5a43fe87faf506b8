"""The search's rows in the forms that filters need: classes, discrete codes, and numbers in [0, 1]."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.evaluation.problems.subsets import Rows

_TARGET_BINS = 5
_MOST_CATEGORIES = 20  # More would make a column of identifiers look informative, and its indicators fill the memory.


class Numeric(NamedTuple):
    """Columns scaled to [0, 1]. One of three or more unordered codes becomes an indicator for each code.

    `owner` gives, for each column of `X`, the table's column that it came from.
    """

    X: Floats
    owner: Ints

    @property
    def share(self) -> Floats:
        """Each column's weight in a distance. Two codes differ in two indicators, so those count half."""
        return np.where(np.bincount(self.owner)[self.owner] > 1, 0.5, 1.0)

    def total(self, values: Array) -> Floats:
        """`values`, one for each column of `X`, summed for each column of the table."""
        return np.bincount(self.owner, values).astype(float)

    def standardised(self) -> Floats:
        return standardised(self.X)


def numeric(rows: Rows) -> Numeric:
    low = rows.X.min(axis=0).astype(float)
    span = rows.X.max(axis=0) - low
    X = rows.X - low
    X /= np.where(span > 0, span, 1)
    blocks, owners = [X], [np.arange(X.shape[1])]
    for column in np.flatnonzero(rows.categorical):
        codes = categories(rows.X[:, column])
        if (last := codes.max()) > 1:
            X[:, column] = codes == 0
            blocks.append(codes[:, None] == np.arange(1, last + 1))
            owners.append(np.full(last, column))
    return Numeric(np.hstack(blocks) if len(blocks) > 1 else X, np.concatenate(owners))


def is_continuous(y: Array) -> bool:
    """A regression target comes as floats, and class labels as whole-number codes."""
    return y.dtype.kind == "f"


def standardised(values: Floats) -> Floats:
    """With mean 0 and variance 1 in each column; a constant column becomes 0."""
    spread = values.std(axis=0)
    return (values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)


def classes(y: Array) -> Ints:
    """Codes 0, 1, ... with none unused. A continuous target is cut at its quantiles."""
    return np.unique(binned(y, _TARGET_BINS) if is_continuous(y) else y, return_inverse=True)[1]


def binned(values: Array, bins: int) -> Ints:
    """A code for each distinct value, or for each of `bins` equally full bins if there are more values than that."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) <= bins:
        return codes
    # Equal values go together, by their middle rank.
    return (bins * (2 * counts.cumsum() - counts) // (2 * len(values)))[codes]


def categories(values: Array) -> Ints:
    """Unordered codes renumbered from the commonest. The rarest are pooled if there are too many."""
    _, first, codes, counts = np.unique(values, return_index=True, return_inverse=True, return_counts=True)
    return np.minimum(np.lexsort((first, -counts)).argsort(), _MOST_CATEGORIES - 1)[codes]


def sampled(rows: Rows, most: int, rng: np.random.Generator) -> Rows:
    """`rows`, or `most` of them at random."""
    if len(rows.y) <= most:
        return rows
    return rows.take(np.sort(rng.choice(len(rows.y), most, replace=False)))

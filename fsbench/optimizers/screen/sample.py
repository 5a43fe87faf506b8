"""The rows that least squares works on, and how many independent rows they are worth."""

from typing import NamedTuple, Self

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints, Split
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.brief import taken
from fsbench.optimizers.screen.chi_square import critical_value
from fsbench.optimizers.screen.terms import Terms, linear_terms, standardised, targets_of

_MOST_ROWS = 20_000
_PROBES = 128  # Terms enough to tell whether the folds differ.


class Sample(NamedTuple):
    """Rows of equal weight, with their terms.

    Attributes:
        targets: (targets, rows).
        most: How many independent rows these would be worth, if they were unrelated.
        size: How many they are worth.
        freedom: The degrees of freedom that one term adds: 1, or about one less than there are classes.
        carried: The share of the row before that has been taken off each row of the terms and targets.
    """

    rows: Rows
    splits: list[Split]
    linear: Terms
    targets: Array
    most: float
    size: float
    freedom: float
    carried: float = 0.0

    def whitened(self) -> Self:
        """For a series: each row less the share of the row before that the target carries over.

        Unrelated slow series are correlated by chance, but their changes are not.
        """
        line = self.targets[0]
        sample = self._replace(carried=max(float(line[1:] @ line[:-1] / (line @ line)), 0))
        linear, targets = sample.changes(self.linear), sample._changes(self.targets)
        targets /= np.sqrt(np.square(targets).mean(axis=1).sum()) or 1
        size = min(self.most, len(self.rows.y) / _design_effect(linear, targets[0], self.splits))
        return sample._replace(linear=linear, targets=targets, size=size)

    def changes(self, terms: Terms) -> Terms:
        return terms._replace(values=standardised(self._changes(terms.values))) if self.carried else terms

    def _changes(self, lines: Array) -> Array:
        changes = np.pad(lines[:, 1:] - np.float32(self.carried) * lines[:, :-1], [(0, 0), (1, 0)])
        return changes - changes.mean(axis=1, keepdims=True)


def prepared(rows: Rows, splits: list[Split], rng: np.random.Generator, sequence: Ints | None = None) -> Sample | None:
    """None if the target is constant. Weights become copies of rows, so that no fit or test has to know of them."""
    if sequence is not None:
        rows, splits = taken(rows, splits, sequence.argsort())
    if len(rows.y) > _MOST_ROWS:
        rows, splits = taken(rows, splits, np.flatnonzero(_drawn(rows, _MOST_ROWS, rng)))
    most = float(len(rows.y))
    if (weights := rows.weights) is not None and weights.any():
        most = weights.sum() ** 2 / np.square(weights).sum()  # Kish's effective size.
        copies = np.floor(weights.cumsum() / weights.sum() * min(4 * len(weights), _MOST_ROWS) + rng.random())
        which = np.arange(len(weights)).repeat(np.diff(copies, prepend=0).astype(np.intp))
        rows, splits = taken(rows._replace(weights=None), splits, which)
    targets = targets_of(rows.y)
    if not len(targets):
        return None
    linear = linear_terms(rows, targets, splits)
    freedom = 1 / float(np.square(np.square(targets).mean(axis=1)).sum())
    size = min(most, len(rows.y) / _design_effect(linear, targets[0], splits))
    return Sample(rows, splits, linear, targets, most, size, freedom)


def sampled_splits(rows: Rows, splits: list[Split], most: int, rng: np.random.Generator) -> list[Split]:
    """The splits within about `most` of the rows."""
    kept = _drawn(rows, most, rng)
    return [split for train, test in splits if min(map(len, split := (train[kept[train]], test[kept[test]])))]


def _drawn(rows: Rows, most: int, rng: np.random.Generator) -> Bools:
    """About `most` of the rows. Rare classes keep all theirs."""
    strata = rows.target.strata()
    counts = np.bincount(strata)
    return rng.random(len(strata)) < np.maximum(most / len(strata), most / 4 / len(counts) / counts[strata])


def _design_effect(linear: Terms, target: Array, splits: list[Split]) -> float:
    """How many rows are worth one independent row.

    Folds keep copies, subjects and stretches of time together. If such rows resemble each other, a term's covariance
    with the target varies more from fold to fold than it would among independent rows.
    """
    products = linear.values[:: 1 + len(linear.values) // _PROBES] * target
    if len(splits) < 2 or not len(products):
        return 1.0
    sizes = np.array([len(test) for _, test in splits])
    means = np.column_stack([products[:, test].mean(axis=1) for _, test in splits])
    between = np.square(means - (means @ sizes / sizes.sum())[:, None]) @ sizes / (len(splits) - 1)
    ratio = float(between.sum() / max(products.var(axis=1).sum(), 1e-30))
    # Related terms vary together, so only a few of them are counted as independent evidence.
    freedom = (len(splits) - 1) * min(len(products), 8)
    return ratio if ratio > critical_value(0.01, freedom) / freedom else 1.0

"""The rows that least squares works on, and how many independent rows they are worth."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints, Split
from fsbench.evaluation.models.evaluator import Rows
from fsbench.optimizers.screen.chi_square import critical_value
from fsbench.optimizers.screen.terms import Terms, linear_terms, targets_of

_MOST_ROWS = 20_000
_PROBES = 128  # Terms enough to tell whether the folds differ.


class Sample(NamedTuple):
    """Rows of equal weight, with their terms.

    Attributes:
        targets: (targets, rows).
        size: How many independent rows these are worth.
        freedom: The degrees of freedom that one term adds: 1, or about one less than there are classes.
    """

    rows: Rows
    splits: list[Split]
    linear: Terms
    targets: Array
    size: float
    freedom: float


def prepared(rows: Rows, splits: list[Split], rng: np.random.Generator) -> Sample | None:
    """None if the target is constant. Weights become copies of rows, so that no fit or test has to know of them."""
    if len(rows.y) > _MOST_ROWS:
        rows, splits = _repeated(rows, splits, _drawn(rows, _MOST_ROWS, rng).astype(np.intp))
    size = float(len(rows.y))
    if (weights := rows.weights) is not None and weights.any():
        size = weights.sum() ** 2 / np.square(weights).sum()  # Kish's effective size.
        copies = np.floor(weights.cumsum() / weights.sum() * min(4 * len(weights), _MOST_ROWS) + rng.random())
        rows, splits = _repeated(rows._replace(weights=None), splits, np.diff(copies, prepend=0).astype(np.intp))
    targets = targets_of(rows.y)
    if not len(targets):
        return None
    linear = linear_terms(rows, targets, splits)
    freedom = 1 / float(np.square(np.square(targets).mean(axis=1)).sum())
    return Sample(
        rows, splits, linear, targets, min(size, len(rows.y) / _design_effect(linear, targets[0], splits)), freedom
    )


def sampled_splits(rows: Rows, splits: list[Split], most: int, rng: np.random.Generator) -> list[Split]:
    """The splits within about `most` of the rows."""
    kept = _drawn(rows, most, rng)
    return [split for train, test in splits if min(map(len, split := (train[kept[train]], test[kept[test]])))]


def _drawn(rows: Rows, most: int, rng: np.random.Generator) -> Bools:
    """About `most` of the rows. Rare classes keep all theirs."""
    strata = rows.target.strata()
    counts = np.bincount(strata)
    return rng.random(len(strata)) < np.maximum(most / len(strata), most / 4 / len(counts) / counts[strata])


def _repeated(rows: Rows, splits: list[Split], times: Ints) -> tuple[Rows, list[Split]]:
    """Each row so many times over, in the same parts of the same splits."""
    source = np.arange(len(times)).repeat(times)
    parts = [(np.flatnonzero(np.isin(source, train)), np.flatnonzero(np.isin(source, test))) for train, test in splits]
    return rows.take(source), [part for part in parts if min(map(len, part))]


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

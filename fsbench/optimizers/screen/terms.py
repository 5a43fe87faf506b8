"""Rows as least squares needs them: centred targets, and for each column its terms of unit variance."""

from typing import NamedTuple, Self

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Rows

_MOST_CLASSES = 100
_MOST_LEVELS = 32  # A column with more categories becomes one term: the mean target of the category's other rows.
_FEW_ROWS = 5


class Terms(NamedTuple):
    """Attributes:
    values: (terms, rows), in float32.
    owners: (terms, 2), the two columns that a term depends on, or one column twice.
    """

    values: Array
    owners: Ints

    def take(self, which: Array) -> Self:
        return type(self)(self.values[which], self.owners[which])

    def within(self, columns: Ints) -> Self:
        return self.take(np.asarray(np.isin(self.owners, columns).all(axis=1)))

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        return cls(np.vstack([part.values for part in parts]), np.vstack([part.owners for part in parts]))


def targets_of(y: Array) -> Array:
    """(targets, rows): uncorrelated, the largest first, with variances that sum to 1. None if `y` is constant.

    Classes become indicators, weighted so that each class counts about the same unless it has very few rows. A
    continuous target is clipped far outside its bulk, so that one wrong value cannot decide the fit.
    """
    if y.dtype.kind == "f":
        ordered, tail = np.sort(y), max(1, len(y) // 100) * (len(y) > 2 * _FEW_ROWS)
        low, high = ordered[tail], ordered[-1 - tail]
        lines = (y.clip(1.5 * low - high / 2, 1.5 * high - low / 2) if high > low else y)[None] - ordered[len(y) // 2]
        lines /= np.abs(lines).max() or 1
    else:
        counts = np.bincount(y)
        classes = np.argsort(-counts, kind="stable")[:_MOST_CLASSES, None]
        lines = (y == classes) / np.sqrt(counts[classes] + _FEW_ROWS)
    lines = lines - lines.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(lines @ lines.T / len(y))
    kept = np.flatnonzero(variances > 1e-9 * variances[-1])[::-1]
    return (axes[:, kept].T @ lines / np.sqrt(variances[kept].sum() or 1)).astype(np.float32)


def linear_terms(rows: Rows, targets: Array, splits: list[Split]) -> Terms:
    """A numeric column itself, an indicator of its gaps, and one for each category but the commonest."""
    numeric = np.flatnonzero(~rows.categorical & (np.ptp(rows.X, axis=0) > 0))
    numbers = rows.X.T[numeric] if len(numeric) < rows.X.shape[1] else rows.X.T
    numbers = numbers - numbers[:, :1]
    numbers /= np.maximum(numbers.max(axis=1), -numbers.min(axis=1))[:, None]  # So that float32 can hold any unit.
    parts, owners = [numbers.astype(np.float32, order="C")], [numeric]
    if rows.gaps is not None:
        owners.append(np.flatnonzero(~rows.categorical & (rows.gaps.sum(axis=0) >= _FEW_ROWS)))
        parts.append(rows.gaps.T[owners[-1]].astype(np.float32))
    for column in np.flatnonzero(rows.categorical):
        codes = rows.X[:, column].astype(np.intp)
        counts = np.bincount(codes)
        levels = np.argsort(-counts, kind="stable")[1 : np.count_nonzero(counts)]
        if len(levels) >= _MOST_LEVELS:
            parts.append(_means_of_other_folds(codes, targets[:3], splits))
        else:
            parts.append((codes == levels[: max(1, (counts[levels] >= _FEW_ROWS).sum()), None]).astype(np.float32))
        owners.append(np.full(len(parts[-1]), column))
    return Terms(standardised(np.vstack(parts)), np.concatenate(owners)[:, None].repeat(2, axis=1))


def standardised(values: Array) -> Array:
    """Each line with mean 0 and variance 1, in place. One that is all but constant becomes 0."""
    values -= values.mean(axis=1, keepdims=True)
    variances = mean_products(values, values)
    values *= (variances > 1e-8) / np.sqrt(np.maximum(variances, 1e-8))
    return values


def mean_products(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)[:, None] / a.shape[1]


def _means_of_other_folds(codes: Ints, targets: Array, splits: list[Split]) -> Floats:
    means, n_levels = np.zeros_like(targets), codes.max() + 1
    for train, test in splits:
        counts = np.bincount(codes[train], minlength=n_levels) + _FEW_ROWS
        for line, target in zip(means, targets, strict=True):
            line[test] = (np.bincount(codes[train], target[train] - target[train].mean(), n_levels) / counts)[
                codes[test]
            ]
    return means

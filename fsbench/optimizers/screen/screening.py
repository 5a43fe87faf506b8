"""From a search's rows to a path of promising subsets, in stages that each look at what the last one left."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.model_problem import Proposal
from fsbench.optimizers.screen.chi_square import normal_score
from fsbench.optimizers.screen.effects import curves, interactions, polynomials
from fsbench.optimizers.screen.path import Cases, Fit, Path
from fsbench.optimizers.screen.sample import prepared
from fsbench.optimizers.screen.terms import Terms

_POOL = 128  # On a wider table, so many columns enter the fit at first, and half as many at each later stage.
_MOST_CELLS = 10_000_000  # Rows times the terms that are tried for curves and interactions.
_FIRST = 1e6  # Added to a score, it puts the columns of the fit before all others.
_SHORTEST = 12
_LONGEST = 200
# The inverse of the variance that is expected of a weight. It grows with the number of columns, up to `_WIDE` of them.
_PRIOR, _WIDE = 300, 2000


@dataclass(frozen=True)
class Screening(Proposal):
    """Attributes:
    path: The best subset of each size.
    fit: The fit that made the path, which can rank moves from any subset.
    """

    path: Path
    fit: Fit | None = None

    @classmethod
    def of_nothing(cls, dim: int) -> Self:
        return cls(np.arange(dim), Path([np.arange(0)], np.zeros(1), np.ones(1)))

    def subset(self, size: int) -> Ints:
        """The path's subset of this size, or its last with the next columns in order."""
        subset = self.path.subsets[min(size, len(self.path.subsets) - 1)]
        return np.append(subset, self.order[~np.isin(self.order, subset)][: size - len(subset)])


def screen(
    rows: Rows,
    splits: list[Split],
    rng: np.random.Generator,
    longest: int,
    *,
    shortest: int = 0,
    n_forced: int = 0,
    flexible: bool = True,
) -> Screening:
    """The last `n_forced` columns are in every fit. Unless it is `flexible`, the fit has only linear terms."""
    dim = rows.X.shape[1] - n_forced
    forced, found = dim + np.arange(n_forced), prepared(rows, splits, rng)
    if found is None or not (found.linear.owners < dim).any():
        return Screening.of_nothing(dim)
    rows, splits, linear, targets, size, freedom = found
    sample = Cases(targets, size, freedom, len(np.unique(linear.owners[linear.owners < dim])), forced)
    longest = min(longest, max(_LONGEST, shortest))

    precision = _PRIOR + min(sample.candidates, _WIDE) / 2

    def fit(*others: Terms) -> Fit:
        own = linear.within(pool)
        return Fit(Terms.joined(own, *others), len(own.owners), sample, precision * noise / size)

    def stage(*others: Terms) -> tuple[Ints, Array, float]:
        found = fit(*others)
        path = found.path(0, _LONGEST, swaps=False)
        best = path.merits.argmax()
        return path.subsets[best], found.residuals(path.subsets[best]), path.losses[best]

    evidence = _evidence(linear, targets, freedom, dim + n_forced)
    pool, noise = np.union1d(_best(evidence, max(_POOL, 2 * shortest)), forced), 1.0
    held, residuals, noise = stage()
    left = _evidence(linear, residuals, freedom, dim + n_forced)
    pool = np.union1d(pool, _best(left, _POOL // 2))
    bent = paired = linear.take(forced[:0])
    if flexible:
        promise = np.maximum(evidence, left)
        promise[np.append(held, forced)] += _FIRST
        tried = linear.take(_best(promise[linear.owners[:, 0]], _MOST_CELLS // len(rows.y)))
        powers = polynomials(tried)
        bent, curvature = curves(tried, powers, residuals, freedom, size)
        np.maximum.at(promise, tried.owners[:, 0], curvature)
        if len(bent.owners):
            pool = np.union1d(pool, bent.owners)
            held, residuals, _ = stage(bent)
            promise[held] += _FIRST
        order, folds = _best(promise[tried.owners[:, 0]]), [test for _, test in splits]
        paired = interactions(tried, powers, residuals, freedom, size, order, folds)
        pool = np.union1d(pool, paired.owners)
    final = fit(bent, paired)
    path = final.path(max(_SHORTEST, shortest), longest)
    first = np.full(dim, len(path.subsets))
    for subset in reversed(path.subsets):
        first[subset] = len(subset)
    return Screening(np.lexsort((-evidence[:dim], first)), path, final)


def _evidence(linear: Terms, targets: Array, freedom: float, dim: int) -> Floats:
    """For each column, a normal score of its linear association with the targets."""
    squares = np.square(linear.values @ targets.T).sum(axis=1) / max(np.square(targets).sum(), 1e-30)
    counts = np.bincount(linear.owners[:, 0], minlength=dim)
    scores = normal_score(freedom * np.bincount(linear.owners[:, 0], squares, dim), freedom * counts.clip(1))
    return np.where(counts, scores, -np.inf)


def _best(scores: Floats, count: int | None = None) -> Ints:
    return np.argsort(-scores, kind="stable")[:count]

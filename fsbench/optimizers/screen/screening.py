"""From rows to a path of promising subsets, in stages that each look at what the last one left."""

from typing import NamedTuple

import numpy as np

from fsbench.basics import series
from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.problems.brief import Brief
from fsbench.optimizers.screen.chi_square import critical_score, normal_score
from fsbench.optimizers.screen.effects import curves, interactions, polynomials
from fsbench.optimizers.screen.path import Fit
from fsbench.optimizers.screen.sample import Sample, prepared
from fsbench.optimizers.screen.terms import Terms

_POOL = 128  # On a wider table, so many columns enter the fit at first, and half as many at each later stage.
_MOST_CELLS = 10_000_000  # Rows times the terms that are tried for curves and interactions.
_SHORTEST = 12
# The inverse of the variance that is expected of a weight. It grows with the number of columns, up to `_WIDE` of them.
_PRIOR, _WIDE = 300, 2000
_FLAT = 0.01  # The path is flat within this share of the geometric mean of the variance explained and that left.
_RELEVANT = 0.05


class Screening(NamedTuple):
    """What least squares finds. Columns are numbered as in the rows, and forced ones are in no subset.

    Attributes:
        subsets: The best subset of 0, 1, 2, ... columns.
        size: That of the subset whose columns pass the test. It may be 0.
        exact: The size that was demanded, or 0.
        order: All the columns that are not forced, the most promising first.
        relevant: The columns that are related to the target on their own, at a false discovery rate of 5%.
        fit: The fit that made the path; None if the target or every column is constant.
    """

    forced: Bools
    subsets: list[Ints]
    size: int
    exact: int
    order: Ints
    relevant: Ints
    fit: Fit | None

    def followed(self, all_the_way: bool) -> int:
        """Up to which size a list is the path's own subset."""
        return len(self.subsets) - 1 if all_the_way or self.exact else self.size


def screen_for(brief: Brief, rng: np.random.Generator) -> Screening:
    demands = brief.forced, brief.longest, brief.exact or 0, brief.flexible, brief.sequence
    return screen(brief.rows.plain, brief.splits, rng, *demands)


def screen(
    rows: Rows,
    splits: list[Split],
    rng: np.random.Generator,
    forced: Bools,
    longest: int,
    exact: int = 0,
    flexible: bool = True,
    sequence: Ints | None = None,
) -> Screening:
    """Unless it is `flexible`, the fit has only linear terms. `sequence` orders the rows of a series."""
    sample, held_in, free = prepared(rows, splits, rng, sequence), np.flatnonzero(forced), np.flatnonzero(~forced)
    if sample is None or forced[sample.linear.owners].all():
        return Screening(forced, [free[:0]], 0, exact, free, free[:0], None)
    linear, freedom = sample.linear, sample.freedom
    evidence = _evidence(sample, sample.targets)
    if sequence is not None:
        tracking, sample = _tracking(sample, _best(evidence, _SHORTEST)), sample.whitened()
        evidence = np.maximum(_evidence(sample, sample.targets), tracking)
    size, candidates = sample.size, int(np.isfinite(evidence[free]).sum())
    precision = _PRIOR + min(candidates, _WIDE) / 2

    def fit(*others: Terms) -> Fit:
        assert sample
        own = sample.linear.within(pool)
        terms = Terms.joined(own, *map(sample.changes, others))
        return Fit(terms, len(own.owners), sample, candidates, held_in, precision * noise / size)

    def stage(*others: Terms) -> tuple[Ints, Array, float]:
        found = fit(*others)
        path = found.path(0, len(pool), swaps=False)
        best = path.merits.argmax()
        return path.subsets[best], found.residuals(path.subsets[best]), path.losses[best]

    pool, noise = np.union1d(_best(evidence, max(_POOL, 2 * exact)), held_in), 1.0
    held, residuals, noise = stage()
    left = _evidence(sample, residuals)
    pool = np.union1d(pool, _best(left, _POOL // 2))
    bent = paired = linear.take(free[:0])
    if flexible:
        promise = np.maximum(evidence, left)
        lead = np.ptp(promise[np.isfinite(promise)]) + size  # It puts the columns of the fit before all others.
        promise[np.append(held, held_in)] += lead
        tried = linear.take(_best(promise[linear.owners[:, 0]], _MOST_CELLS // linear.values.shape[1]))
        powers = polynomials(tried)
        bent, curvature = curves(tried, powers, residuals, freedom, size)
        np.maximum.at(promise, tried.owners[:, 0], curvature)
        if len(bent.owners):
            pool = np.union1d(pool, bent.owners)
            held, residuals, _ = stage(bent)
            promise[held] += lead
        order, folds = _best(promise[tried.owners[:, 0]]), [test for _, test in sample.splits]
        paired = interactions(tried, powers, residuals, freedom, size, order, folds)
        pool = np.union1d(pool, paired.owners)
    final = fit(bent, paired)
    subsets, merits, losses = final.path(max(_SHORTEST, exact), longest)
    first = np.full(len(forced), len(subsets))
    for subset in reversed(subsets):
        first[subset] = len(subset)
    unexplained = min(losses[merits.argmax()], 1)
    passed = int((merits >= merits.max() - _FLAT * np.sqrt(unexplained * (1 - unexplained))).argmax())
    order = free[np.lexsort((-evidence[free], first[free]))]
    return Screening(forced, subsets, passed, exact, order, free[_relevant(evidence[free], candidates)], final)


def _evidence(sample: Sample, targets: Array) -> Floats:
    """For each column, a normal score of its linear association with the targets."""
    owners, dim, freedom = sample.linear.owners[:, 0], len(sample.rows.categorical), sample.freedom
    squares = np.square(sample.linear.values @ targets.T).sum(axis=1) / max(np.square(targets).sum(), 1e-30)
    squares *= sample.size / targets.shape[1]
    counts = np.bincount(owners, minlength=dim)
    scores = normal_score(freedom * np.bincount(owners, squares, dim), freedom * counts.clip(1))
    return np.where(counts, scores, -np.inf)


def _tracking(sample: Sample, columns: Ints) -> Floats:
    """Evidence that these columns follow a slow target. A noisy reading of it hardly shows in the changes."""
    terms, found = sample.linear.within(columns), np.full(len(sample.rows.categorical), -np.inf)
    scores = np.array([series.z_score(line[None], sample.targets[:1]) for line in terms.values.astype(float)])
    np.maximum.at(found, terms.owners[:, 0], normal_score(np.square(scores) / 2, 1))  # Drift doubles their variance.
    return found


def _relevant(evidence: Floats, candidates: int) -> Ints:
    """Those that pass Benjamini and Hochberg's rule."""
    order = _best(evidence, int((evidence > critical_score(_RELEVANT)).sum()))
    counts = range(len(order), 0, -1)
    return order[: next((k for k in counts if evidence[order[k - 1]] > critical_score(_RELEVANT * k / candidates)), 0)]


def _best(scores: Floats, count: int | None = None) -> Ints:
    return np.argsort(-scores, kind="stable")[:count]

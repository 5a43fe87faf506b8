"""Finds what a linear fit leaves in its residuals: curves in one column, and interactions of two.

Each test counts all the candidates that were looked at (Bonferroni), so a table without such effects seldom yields any.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.optimizers.screen.chi_square import critical_score, normal_score
from fsbench.optimizers.screen.terms import Terms, mean_products, standardised

_LEVEL = 0.02
_DEGREE, _PAIR_DEGREE = 6, 4
_MOST_CURVES, _MOST_PAIRS = 32, 48
_CLOSE = 24  # So many leading terms are also tried in products of their polynomials.
_PAIR_WORK = 4e9  # Rows times terms squared. It allows for every pair of 2,048 columns on 950 rows.
_MOST_PAIRED, _BLOCK = 2048, 256
_PAIR_TARGETS = 3
_SURFACES = 3
_REACH = 2.5  # Factors are clipped here, or a few rows would make the largest products.


def polynomials(linear: Terms) -> Array:
    """(degrees from 1, terms, rows): orthonormal polynomials in each term, once its tails are drawn in."""
    squashed = linear.values / np.sqrt(1 + np.square(linear.values) / 2)
    powers = np.zeros((_DEGREE, *squashed.shape), np.float32)
    powers[0] = standardised(squashed)
    ends = (squashed == squashed.min(axis=1, keepdims=True)) | (squashed == squashed.max(axis=1, keepdims=True))
    varied = np.flatnonzero(~ends.all(axis=1))  # A term with two values has no curve.
    powers[:, varied] = _powers_of(squashed[varied])
    return powers


def _powers_of(squashed: Array) -> Array:
    powers = np.empty((_DEGREE, *squashed.shape), np.float32)
    powers[0] = squashed
    for degree in range(1, _DEGREE):
        line = np.multiply(squashed, powers[degree - 1], out=powers[degree])
        for earlier in powers[max(degree - 2, 0) : degree]:
            line -= mean_products(line, earlier) * earlier
        standardised(line)
        # A term with few distinct values has no polynomial of this degree, and only rounding errors were left.
        line *= mean_products(line * squashed, powers[degree - 1]) > 0.03
    return powers


def curves(linear: Terms, powers: Array, residuals: Array, freedom: float, size: float) -> tuple[Terms, Floats]:
    """The significant curves, each up to the degree with the most evidence; and every term's evidence."""
    statistics = np.array([_statistics(power, residuals, freedom, size) for power in powers[1:]])
    exists = statistics > 0
    scores = normal_score(statistics.cumsum(axis=0), freedom * exists.cumsum(axis=0).clip(1))
    evidence = scores.max(axis=0)
    found = np.argsort(-evidence, kind="stable")[:_MOST_CURVES]
    found = found[evidence[found] > critical_score(_LEVEL / max(2 * exists[0].sum(), 1))]
    degrees, places = np.nonzero(exists[:, found] & (np.arange(_DEGREE - 1)[:, None] <= scores.argmax(axis=0)[found]))
    return Terms(powers[degrees + 1, found[places]], linear.owners[found[places]]), evidence


def interactions(
    linear: Terms, powers: Array, residuals: Array, freedom: float, size: float, order: Ints, folds: list[Ints]
) -> Terms:
    """The significant products of two columns' terms. `order` ranks the terms, the most promising first."""
    n_terms, n = linear.values.shape
    leading, freedom = residuals[:_PAIR_TARGETS], min(freedom, _PAIR_TARGETS)
    widest = min(_MOST_PAIRED, int((_PAIR_WORK / n / len(leading)) ** 0.5))
    lines = powers.reshape(-1, n)  # Line `degree * n_terms + term`.
    close = (order[:_CLOSE, None] + n_terms * np.arange(_PAIR_DEGREE)).ravel()
    owners = np.tile(linear.owners[:, 0], _DEGREE)

    def products(pairs: Ints) -> Array:
        return standardised(lines[pairs[:, 0]].clip(-_REACH, _REACH) * lines[pairs[:, 1]].clip(-_REACH, _REACH))

    def margins(pairs: Ints, tried: int) -> Floats:
        scores = normal_score(_statistics(products(pairs), leading, freedom, size), freedom)
        return scores - critical_score(_LEVEL / max(tried * (tried - 1) / 2, 1))

    found = []
    for tried in order[:widest], close[lines[close].any(axis=1)]:
        pairs = tried[_largest_products(lines[tried].clip(-_REACH, _REACH), owners[tried], leading)]
        found.append((np.sort(pairs, axis=1), margins(pairs, len(tried))))
    pairs, beyond = map(np.concatenate, zip(*found, strict=True))
    pairs = pairs[np.argsort(-beyond, kind="stable")[: (beyond > 0).sum()]]
    pairs = pairs[np.sort(np.unique(pairs @ [len(lines), 1], return_index=True)[1])][:_MOST_PAIRS]
    paired = Terms(products(pairs), owners[pairs])
    if len(pairs) > _MOST_PAIRS // 2:
        return paired
    return Terms.joined(paired, *_surfaces(linear, powers, leading, freedom, size, order[:_CLOSE], folds))


def _surfaces(
    linear: Terms, powers: Array, residuals: Array, freedom: float, size: float, close: Ints, folds: list[Ints]
) -> Iterator[Terms]:
    """Shapes in two columns, such as a ring, that are spread too thinly over the products for any one to show them.

    Each is yielded as its fitted values, one term for each target.
    """
    n_terms, n = linear.values.shape
    close = close[powers[_PAIR_DEGREE - 1, close].any(axis=1)]
    factors = powers[:_PAIR_DEGREE, close].clip(-_REACH, _REACH)
    flat = factors.reshape(-1, n)
    squares = sum(np.square((flat * residual) @ flat.T) for residual in residuals)
    totals = np.triu(np.reshape(squares, (_PAIR_DEGREE, len(close)) * 2).sum(axis=(0, 2)), 1)
    for place in np.argsort(-totals, axis=None, kind="stable")[: min(_SURFACES, np.count_nonzero(totals))]:
        pair = list(np.unravel_index(place, totals.shape))
        one, other = factors[:, pair[0]], factors[:, pair[1]]
        grid = standardised(np.vstack([(one[:, None] * other).reshape(-1, n), one[1:], other[1:]]))
        variances, axes = np.linalg.eigh((grid @ grid.T).astype(float) / n)
        kept = variances > 0.01
        grid = (axes[:, kept] / np.sqrt(variances[kept])).T.astype(np.float32) @ grid
        statistic = _statistics(grid, residuals, freedom, size).sum()
        if len(folds) > 1:  # A shape this free can fit a subject's own rows, so only what the folds share counts.
            sums = np.array([grid[:, fold] @ residuals[:, fold].T for fold in folds])
            whole = max(np.square(sums.sum(axis=0)).sum(), 1e-30)
            shared = (1 - np.square(sums).sum() / whole) * len(folds) / (len(folds) - 1)
            statistic = min(statistic, statistic * max(shared, 0) + freedom * len(grid))
        score = normal_score(statistic, freedom * len(grid))
        if score > critical_score(_LEVEL / (n_terms * (n_terms - 1) / 2)):
            yield Terms(
                standardised(residuals @ grid.T @ grid), np.tile(linear.owners[close[pair], 0], (len(residuals), 1))
            )


def _largest_products(factors: Array, owners: Ints, residuals: Array) -> Ints:
    """(pairs, 2): the factors of different columns whose products have the largest covariance with the residuals."""
    wanted, sizes, pairs = 2 * _MOST_PAIRS, [np.empty(0)], [np.empty((0, 2), np.intp)]
    floor = 0.0
    for start in range(0, len(factors), _BLOCK):
        block, rest = slice(start, start + _BLOCK), slice(start, None)
        squares: Any = sum(np.square((factors[block] * residual) @ factors[rest].T) for residual in residuals)
        own = squares[:, :_BLOCK]
        own[np.tri(len(own), dtype=bool)] = 0
        squares[owners[block, None] == owners[rest]] = 0
        flat = squares.ravel()
        places = np.flatnonzero(flat > floor)
        if len(places) > wanted:
            places = places[np.argpartition(flat[places], -wanted)[-wanted:]]
            floor = flat[places].min()
        sizes.append(flat[places])
        pairs.append(start + np.column_stack(np.divmod(places, squares.shape[1])))
    return np.concatenate(pairs)[np.argsort(-np.concatenate(sizes), kind="stable")[:wanted]]


def _statistics(values: Array, residuals: Array, freedom: float, size: float) -> Floats:
    """Each term's χ² against the residuals. Its variance is the pooled one, or White's if that is larger."""
    squares = np.square(residuals).sum(axis=0)
    variances = np.maximum(np.square(values) @ squares, max(squares.sum(), 1e-30))
    return freedom * size / values.shape[1] * np.square(values @ residuals.T).sum(axis=1) / variances

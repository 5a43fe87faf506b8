"""Linear algebra in NumPy, for subsets that are too wide or too nearly collinear for the kernels."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.evaluation.linear.design import Design, Mixed, gram, summed

# Shares of a column's variance that the other columns leave unexplained.
COLLINEAR = 1e-13  # Less is rounding error.
WELL_CONDITIONED = 1e-8  # With less, the normal equations lose too many digits.

_UNEVEN = 1e6  # A column with this many times the usual variance would drown the rest in products of rows.
_MAX_STEPS = 5000
_FACTORED_LEVELS = 600  # With more indicators, conjugate gradients are quicker than factors of their products.


def narrowed(design: Design) -> Design:
    """The same rows in a basis of the train rows' span, if that has fewer columns.

    A fit with an L2 penalty, or of least norm, has its weights in that span, so its predictions are the same.
    """
    train, test, _ = design
    if not design.dense or train.shape[1] <= len(train):
        return design
    squares = np.einsum("ij,ij->j", train, train)
    if squares.any() and squares.max() > _UNEVEN * np.median(squares[squares > 0]):
        basis, lengths, axes = np.linalg.svd(train.T, full_matrices=False)
        kept = lengths > COLLINEAR * lengths[0]
        return Design(axes[kept].T * lengths[kept], test @ basis[:, kept], int(kept.sum()))
    squares, axes = np.linalg.eigh(train @ train.T)
    kept = squares > COLLINEAR * squares[-1]
    axes, lengths = axes[:, kept], np.sqrt(squares[kept])
    return Design(axes * lengths, test @ train.T @ (axes / lengths), len(lengths))


def solve_scatter(
    design: Design, groups: Ints, means: Floats, penalty: float, sides: Floats, weights: Floats | None = None
) -> Floats:
    """The least-norm solution of (S + penalty I) W = sides, for the train rows' weighted scatter S within groups."""
    weights = np.ones(len(groups)) if weights is None else weights
    if design.dense:
        return _solve_dense((design.train - means[groups]) * np.sqrt(weights)[:, None], penalty, sides)
    n_numeric, shares = design.n_numeric, means[:, design.n_numeric :]
    rows = Mixed(design.train.numbers - means[groups, :n_numeric], design.train.indicators)
    counts = shares.T * np.bincount(groups, weights)  # Centring the indicators would fill them.
    if penalty and len(counts) <= _FACTORED_LEVELS + 2 * n_numeric:
        products = gram(rows, weights)
        norms = np.sqrt(products.diagonal() + penalty)
        products[n_numeric:, n_numeric:] -= counts @ shares
        if (solution := _solve_normal(products, norms, penalty, sides)) is not None:
            return solution

    def multiply(slopes: Floats) -> Floats:
        image = summed(rows, (rows @ slopes) * weights[:, None]) + penalty * slopes
        image[n_numeric:] -= counts @ (shares @ slopes[n_numeric:])
        return image

    diagonal = np.r_[weights @ rows.numbers**2, (counts * (1 - shares.T)).sum(axis=1)] + penalty
    if not penalty:  # Scaling the indicators unevenly would lead to another solution than that of least norm.
        diagonal[n_numeric:] = diagonal[n_numeric:].mean()
    diagonal[diagonal == 0] = 1
    return conjugate_gradients(multiply, sides, partial(np.multiply, 1 / diagonal[:, None]), 1e-12)


def _solve_normal(products: Floats, norms: Floats, penalty: float, sides: Floats) -> Floats | None:
    """By Cholesky's factors, or None if that would lose too many digits. `products` is overwritten."""
    from scipy import linalg

    products[np.diag_indices_from(products)] += penalty
    with suppress(np.linalg.LinAlgError):
        factor = linalg.cho_factor(products.T, lower=True, overwrite_a=True, check_finite=False)
        if (factor[0].diagonal() / norms).min() ** 2 > WELL_CONDITIONED:
            return linalg.cho_solve(factor, sides, check_finite=False)
    return None


def _solve_dense(centred: Floats, penalty: float, sides: Floats) -> Floats:
    solution, products = np.zeros(sides.shape), centred.T @ centred
    norms = np.sqrt(products.diagonal() + penalty)
    if not (used := norms > 0).any():
        return solution
    norms, sides = norms[used], sides[used]
    if (
        solved := _solve_normal(products if used.all() else products[np.ix_(used, used)], norms, penalty, sides)
    ) is None:
        unit = np.vstack([centred[:, used] / norms, np.diag(np.sqrt(penalty) / norms)])
        _, lengths, axes = np.linalg.svd(unit, full_matrices=False)
        kept, norms = lengths**2 > COLLINEAR, norms[:, None]
        whitening, null = axes[kept].T / lengths[kept] / norms, np.linalg.qr(axes[~kept].T / norms)[0]
        whitening -= null @ (null.T @ whitening)
        solved = whitening @ (whitening.T @ sides)
    solution[used] = solved
    return solution


def conjugate_gradients(
    multiply: Callable[[Floats], Floats], side: Floats, precondition: Callable[[Floats], Floats], tolerance: float
) -> Floats:
    """Solve a positive semidefinite system whose unknown has any shape."""
    solution, residual = np.zeros(side.shape), side.copy()
    direction = precondition(residual)
    size = first_size = np.vdot(residual, direction)
    for _ in range(_MAX_STEPS):
        if not size > tolerance**2 * first_size:
            break
        image = multiply(direction)
        if not (curvature := np.vdot(direction, image)) > 0:
            break
        solution += size / curvature * direction
        residual -= size / curvature * image
        scaled, previous = precondition(residual), size
        size = np.vdot(residual, scaled)
        direction = scaled + size / previous * direction
    return solution

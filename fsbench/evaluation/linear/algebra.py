"""Linear algebra in NumPy, for subsets that are too wide or too nearly collinear for the kernels."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.evaluation.linear.design import Design, group_means, group_variances

# Shares of a column's variance that the other columns leave unexplained.
COLLINEAR = 1e-13  # Less is rounding error.
WELL_CONDITIONED = 1e-8  # With less, the normal equations lose too many digits.

_UNEVEN = 1e6  # A column with this many times the usual variance would drown the rest in products of rows.
_MAX_STEPS = 5000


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
    factors = 1.0 if weights is None else weights[:, None]
    if design.dense:
        return _solve_dense((design.train - means[groups]) * np.sqrt(factors), penalty, sides)

    def multiply(slopes: Floats) -> Floats:
        values = design.train @ slopes
        return design.train.T @ ((values - group_means(values, groups, weights)[groups]) * factors) + penalty * slopes

    diagonal = np.bincount(groups, weights) @ group_variances(design, groups, means) + penalty
    if not penalty:  # Scaling the indicators unevenly would lead to another solution than that of least norm.
        diagonal[design.n_numeric :] = diagonal[design.n_numeric :].mean()
    diagonal[diagonal == 0] = 1
    precondition = partial(np.multiply, 1 / diagonal[:, None])
    return np.hstack([conjugate_gradients(multiply, side[:, None], precondition, 1e-12) for side in sides.T])


def _solve_dense(centred: Floats, penalty: float, sides: Floats) -> Floats:
    solution = np.zeros(sides.shape)
    norms = np.sqrt(np.einsum("ij,ij->j", centred, centred) + penalty)
    if not (used := norms > 0).any():
        return solution
    norms, sides = norms[used, None], sides[used]
    unit, ridge = centred[:, used] / norms.T, np.diag(np.sqrt(penalty) / norms[:, 0])
    gram = unit.T @ unit + ridge**2
    with suppress(np.linalg.LinAlgError):
        if np.linalg.cholesky(gram).diagonal().min() ** 2 > WELL_CONDITIONED:
            solution[used] = np.linalg.solve(gram, sides / norms) / norms
            return solution
    _, lengths, axes = np.linalg.svd(np.vstack([unit, ridge]), full_matrices=False)
    kept = lengths**2 > COLLINEAR
    whitening, null = axes[kept].T / lengths[kept] / norms, np.linalg.qr(axes[~kept].T / norms)[0]
    whitening -= null @ (null.T @ whitening)
    solution[used] = whitening @ (whitening.T @ sides)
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

"""Logistic regression in NumPy, for the subsets that are too wide for the kernel.

Weights are (1 + columns, classes), with the intercepts in the first line. What belongs to the rows is (classes, rows),
because NumPy is slow along a short last axis.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.evaluation.linear.algebra import conjugate_gradients
from fsbench.evaluation.linear.design import Matrix, Mixed, gram, summed

TRACE = 1e-10  # The penalty where C is infinite. A column with a variance below 1 has that share of it.
_TOLERANCE = 1e-7  # On the error of a row's logit.
_LARGE = 2**18  # With more cells and several classes, float32 saves a third of the time.
_FIRM = 1e-3  # With a weaker penalty, against the largest square, float32 could lose the Hessian's flat directions.
_MAX_STEPS = 300
_MAX_BLOCK_CELLS = 2**25


def logits_of(rows: Matrix, weights: Floats) -> Floats:
    if weights.shape[1] == 2:  # The two classes' weights are opposite, and a product with one vector is far quicker.
        return np.array([-(second := rows @ weights[1:, 1] + weights[0, 1]), second])
    return np.add((rows @ weights[1:]).T, weights[0, :, None], order="C")


def _sums(rows: Matrix, values: Floats, first: int = -1) -> Floats:
    """The products of `values` with a column of ones, and with each column of `rows`.

    Of two classes, the first one's values are `first` times the second's.
    """
    if len(values) == 2:
        return np.outer(np.append(values[1].sum(), summed(rows, values[1])), [first, 1])
    return np.vstack([values.sum(axis=1), summed(rows, values.T)])


class Loss:
    """The penalised loss on one split's train rows."""

    def __init__(self, train: Matrix, y: Ints, row_weights: Floats, penalty: float) -> None:
        self._train, self._row_weights = train, row_weights
        self._squares = Mixed(train.numbers**2, train.indicators**2) if isinstance(train, Mixed) else train**2
        self._rough = train  # For products with the Hessian. A step needs few digits, as the next one corrects it.
        is_large = isinstance(train, np.ndarray) and train.size > _LARGE and y.max() > 1
        if is_large and _FIRM * max(np.abs(train).max() ** 2 * row_weights.max(), 1) < penalty < 1 / _FIRM:
            self._rough = train.astype(np.float32)
        self._products = 0  # With the Hessian, in the latest Newton step.
        self._truth = (y == np.arange(y.max() + 1)[:, None]).astype(float)
        evenly = np.full(len(y), 1 / len(y))
        variances = summed(self._squares, evenly) - summed(train, evenly) ** 2
        penalties = np.full(len(variances), penalty) if penalty else TRACE * variances.clip(0, 1)
        # Two classes have opposite weights, and scikit-learn penalises their difference.
        self._penalties = np.r_[0, penalties][:, None] * (2 if y.max() == 1 else 1)

    def minimum(self) -> Floats:
        """Newton's method, with each step solved by conjugate gradients and halved until it lowers the loss."""
        weights = np.zeros((len(self._penalties), len(self._truth)))
        weights[0] = np.log(self._truth @ self._row_weights)
        weights[0] -= weights[0].mean()
        logits = logits_of(self._train, weights)
        loss, shares = self._at(weights, logits)
        accuracy, stalls, blocks, width = 0.1, 0, None, len(weights)
        # Inverting the blocks takes about as long as so many products with the Hessian.
        worth_blocks = 20 + width / 10 * (1 + 3 * width / shares.shape[1])
        for _ in range(_MAX_STEPS):
            gradient = _sums(self._train, self._row_weights * (shares - self._truth)) + self._penalties * weights
            gradient -= gradient.mean(axis=1, keepdims=True)
            if self._products > worth_blocks and weights.size * width < _MAX_BLOCK_CELLS:
                blocks = self._by_blocks(shares)
            self._products = 0
            times_hessian = partial(self._times_hessian, shares, self._row_weights * shares)
            step = conjugate_gradients(times_hessian, -gradient, blocks or self._by_diagonal(shares), accuracy)
            shifts, promised = logits_of(self._train, step), -np.vdot(gradient, step)
            change = np.abs(shifts).max()
            stalls += promised < 1e-15 * self._row_weights.sum()  # Such a gain may be only rounding error.
            # A step misses the minimum by what its solution left, and by about its own square.
            if not change * (accuracy + change) > _TOLERANCE or stalls > 20:
                return weights + step
            # So near the minimum that rounding hides the gain, a whole step is safe.
            while (trial := self._at(weights + step, logits + shifts))[0] > loss * (
                1 + 1e-12
            ) + 1e-12 and change > 1e-3:
                step, shifts, change = step / 2, shifts / 2, change / 2
            weights, logits, (loss, shares) = weights + step, logits + shifts, trial
            accuracy = np.clip(promised, 1e-8, 1e-2) ** 0.5
        return weights

    def _at(self, weights: Floats, logits: Floats) -> tuple[float, Floats]:
        """The loss, and each train row's probabilities."""
        logits = logits - logits.max(axis=0)
        totals = (odds := np.exp(logits)).sum(axis=0)
        losses = np.log(totals) - np.einsum("ij,ij->j", logits, self._truth)
        return losses @ self._row_weights + (self._penalties * weights**2).sum() / 2, odds / totals

    def _curvatures(self, shares: Floats) -> Floats:
        return self._row_weights * (shares * (shares[::-1] if len(shares) == 2 else 1 - shares) + 1e-30)

    def _by_diagonal(self, shares: Floats) -> Callable[[Floats], Floats]:
        """The inverse of the Hessian's diagonal, with each column centred on the rows that are still in doubt."""
        curvatures = self._curvatures(shares)
        sums = _sums(self._train, curvatures, first=1)
        centres, squares = sums[1:] / sums[0], _sums(self._squares, curvatures, first=1)
        squares[1:] = np.maximum(squares[1:] - centres * sums[1:], 1e-14 * squares[1:])
        squares += self._penalties
        inverses = np.divide(1, squares, out=np.zeros(squares.shape), where=squares > 0)

        def apply(residual: Floats) -> Floats:
            step = inverses * np.vstack([residual[0], residual[1:] - centres * residual[0]])
            step[0] -= (centres * step[1:]).sum(axis=0)
            return step - step.mean(axis=1, keepdims=True)

        return apply

    def _by_blocks(self, shares: Floats) -> Callable[[Floats], Floats]:
        """The inverse of each class's own part of the Hessian, which undoes the overlap of related columns."""
        inverses = []
        for own in self._curvatures(shares)[: 1 if len(shares) == 2 else None]:
            sums = _sums(self._train, own[None])
            block = np.block([[sums.T], [sums[1:], gram(self._train, own)]])
            block[np.diag_indices_from(block)] = block.diagonal() * (1 + 1e-10) + self._penalties[:, 0] + 1e-100
            inverses.append(np.linalg.inv(block))
        stacked = np.array(inverses)

        def apply(residual: Floats) -> Floats:
            step = (stacked @ residual.T[:, :, None])[:, :, 0].T
            return step - step.mean(axis=1, keepdims=True)

        return apply

    def _times_hessian(self, shares: Floats, weighted_shares: Floats, step: Floats) -> Floats:
        self._products += 1
        kind = getattr(self._rough, "dtype", float)
        changes = logits_of(self._rough, step.astype(kind, copy=False))
        if len(changes) == 2:  # The difference below would lose the digits of a row that is all but certain.
            changes *= 2 * shares[0] * weighted_shares[1]
        else:
            changes -= np.einsum("ij,ij->j", shares, changes)
            changes *= weighted_shares
        image = _sums(self._rough, changes) + self._penalties * step
        return image - image.mean(axis=1, keepdims=True)

"""Logistic regression with an L2 penalty, for two classes or more."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.linear.algebra import conjugate_gradients, narrowed
from fsbench.evaluation.linear.design import Design, Matrix, Mixed, gram, summed
from fsbench.evaluation.linear.linear_evaluator import LinearEvaluator, checked
from fsbench.evaluation.linear.needs import MAX_HESSIAN, Needs, solved_width
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

_TRACE = 1e-10  # The penalty where C is infinite. A column with a variance below 1 has that share of it.
_MAX_NEWTON_STEPS = 300
_MAX_BLOCK_CELLS = 2**25
_NARROW = 128  # Up to so many columns, the kernel is the quicker even without a Hessian.
_MAX_DENSE_CATEGORIES = 200  # Each step passes over all indicators, so more are quicker in a sparse array.


class LogisticEvaluator(LinearEvaluator):
    """scikit-learn's `LogisticRegression`, fitted until it has converged.

    Args:
        C: The inverse of the L2 penalty. It may be infinite: a trace of a penalty keeps separable classes finite.
        class_weight: A weight for each class code, or "balanced" for weights that make a split's classes equal.
        scales: (splits, columns). Each split sees its numeric columns multiplied by these.
    """

    _kernel_name = "logistic_kernel:logistic_outputs"
    _takes_weights = True

    def __init__(
        self,
        rows: Rows,
        splits: list[Split],
        scorer: Scorer,
        *,
        C: float = 1.0,
        class_weight: Floats | str | None = None,
        scales: Floats | None = None,
    ) -> None:
        super().__init__(rows, splits, scorer, scales)
        self.C = checked("C", C, 1e-100, np.inf)
        self._balanced = isinstance(class_weight, str) and class_weight == "balanced"
        self._class_weights = np.ones(scorer.n_classes)
        if class_weight is not None and not self._balanced:
            given = np.asarray(class_weight)
            if given.shape != self._class_weights.shape or not (
                np.isfinite(given).all() and given.min() >= 0 < given.max()
            ):
                raise InputError(f"class_weight must be 'balanced', or a weight for each class, not {class_weight!r}")
            self._class_weights[:] = given

    def _needs(self) -> Needs:
        widest = max(MAX_HESSIAN // max(self.scorer.n_classes - 1, 1) - 1, _NARROW)
        return Needs(min(solved_width(len(self.rows.X)), widest), _MAX_DENSE_CATEGORIES, targets=True)

    def _model(self, bank: "Bank") -> "Filled":
        from fsbench.evaluation.linear.kernels.logistic_memory import memory

        sizes = bank.class_sizes[: len(self._class_weights), : len(bank.splits)].T
        weights = self._class_weights * (sizes > 0)
        if self._balanced:
            weights *= (
                sizes.sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True) / np.where(sizes > 0, sizes, 1)
            )
        return memory(bank.cohorts, bank.max_width, self.rows.y, weights, weights * sizes, 1 / self.C, _TRACE)

    def _counted(self, train: Ints) -> Ints:
        weighted = train[self._class_weights[self.rows.y[train]] > 0]
        return weighted if len(weighted) else train[:1]

    def _fit(self, design: Design, y: Array, classes: Ints, weights: Floats) -> Floats:
        balanced = weights.sum() / len(classes) / np.bincount(y, weights)
        class_weights = balanced if self._balanced else self._class_weights[classes]
        train, test, _ = narrowed(design)
        return _logits(test, _Loss(train, y, class_weights[y] * weights, 1 / self.C).minimum()).T


def _logits(rows: Matrix, weights: Floats) -> Floats:
    return rows @ weights[1:] + weights[0]


class _Loss:
    """The penalised loss of weights (1 + columns, classes), whose first line holds the intercepts."""

    def __init__(self, train: Matrix, y: Ints, row_weights: Floats, penalty: float) -> None:
        self._train, self._row_weights = train, row_weights[:, None]
        self._squares = Mixed(train.numbers**2, train.indicators) if isinstance(train, Mixed) else train**2
        self._products = 0  # With the Hessian, in the latest Newton step.
        self._truth = y[:, None] == np.arange(y.max() + 1)
        evenly = np.full(len(y), 1 / len(y))
        variances = summed(self._squares, evenly) - summed(train, evenly) ** 2
        penalties = np.full(len(variances), penalty) if penalty else _TRACE * variances.clip(0, 1)
        # Two classes have opposite weights, and scikit-learn penalises their difference.
        self._penalties = np.r_[0, penalties][:, None] * (2 if y.max() == 1 else 1)

    def minimum(self) -> Floats:
        """Newton's method, with each step solved by conjugate gradients and halved until it lowers the loss."""
        weights = np.zeros((len(self._penalties), self._truth.shape[1]))
        weights[0] = np.log((self._truth * self._row_weights).sum(axis=0))
        weights[0] -= weights[0].mean()
        loss, shares = self._at(weights)
        accuracy, stalls, blocks, width = 0.1, 0, None, len(weights)
        # Inverting the blocks takes about as long as so many products with the Hessian.
        worth_blocks = (
            20 + width / 10 * (1 + 3 * width / len(shares)) if weights.size * width < _MAX_BLOCK_CELLS else np.inf
        )
        for _ in range(_MAX_NEWTON_STEPS):
            gradient = _with_ones(self._train, self._row_weights * (shares - self._truth)) + self._penalties * weights
            gradient -= gradient.mean(axis=1, keepdims=True)
            times_hessian = partial(self._times_hessian, shares)
            if self._products > worth_blocks:
                blocks = self._by_blocks(shares)
            self._products = 0
            step = conjugate_gradients(times_hessian, -gradient, blocks or self._by_diagonal(shares), accuracy)
            change, promised = np.abs(_logits(self._train, step)).max(), -np.vdot(gradient, step)
            stalls += promised < 1e-15 * self._row_weights.sum()  # Such a gain may be only rounding error.
            if not change > 1e-7 or stalls > 20:
                return weights + step
            # So near the minimum that rounding hides the gain, a whole step is safe.
            while (trial := self._at(weights + step))[0] > loss * (1 + 1e-12) + 1e-12 and change > 1e-3:
                step, change = step / 2, change / 2
            weights, (loss, shares), accuracy = weights + step, trial, np.clip(promised, 1e-8, 1e-2) ** 0.5
        return weights

    def _at(self, weights: Floats) -> tuple[float, Floats]:
        """The loss, and each train row's probabilities."""
        logits = _logits(self._train, weights)
        logits -= logits.max(axis=1, keepdims=True)
        totals = (odds := np.exp(logits)).sum(axis=1)
        losses = np.log(totals) - logits[self._truth]
        return losses @ self._row_weights[:, 0] + (self._penalties * weights**2).sum() / 2, odds / totals[:, None]

    def _by_diagonal(self, shares: Floats) -> Callable[[Floats], Floats]:
        """The inverse of the Hessian's diagonal, with each column centred on the rows that are still in doubt."""
        curvatures = self._row_weights * (shares * (1 - shares) + 1e-30)
        sums = _with_ones(self._train, curvatures)
        centres, squares = sums[1:] / sums[0], _with_ones(self._squares, curvatures)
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
        curvatures, inverses = self._row_weights * (shares * (1 - shares) + 1e-30), []
        for own in curvatures.T[: 1 if shares.shape[1] == 2 else None]:
            sums = _with_ones(self._train, own[:, None])
            block = np.block([[sums.T], [sums[1:], gram(self._train, own)]])
            block[np.diag_indices_from(block)] = block.diagonal() * (1 + 1e-10) + self._penalties[:, 0] + 1e-100
            inverses.append(np.linalg.inv(block))
        stacked = np.array(inverses)

        def apply(residual: Floats) -> Floats:
            step = (stacked @ residual.T[:, :, None])[:, :, 0].T
            return step - step.mean(axis=1, keepdims=True)

        return apply

    def _times_hessian(self, shares: Floats, step: Floats) -> Floats:
        self._products += 1
        if step.shape[1] == 2:  # The two classes' steps are opposite, and BLAS is far quicker with one vector.
            changes = 2 * self._row_weights[:, 0] * shares[:, 0] * shares[:, 1] * _logits(self._train, step[:, 1])
            return np.outer(np.r_[changes.sum(), summed(self._train, changes)], [-1, 1]) + self._penalties * step
        changes = shares * _logits(self._train, step)
        changes -= shares * changes.sum(axis=1, keepdims=True)
        image = _with_ones(self._train, self._row_weights * changes) + self._penalties * step
        return image - image.mean(axis=1, keepdims=True)


def _with_ones(rows: Matrix, values: Floats) -> Floats:
    """The products of `values` with a column of ones, and with each column of `rows`."""
    return np.vstack([values.sum(axis=0), summed(rows, values)])

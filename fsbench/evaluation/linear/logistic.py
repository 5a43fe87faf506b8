"""Logistic regression with an L2 penalty, for two classes or more."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.linear.algebra import narrowed
from fsbench.evaluation.linear.design import Design, thinned
from fsbench.evaluation.linear.linear_evaluator import LinearEvaluator, checked
from fsbench.evaluation.linear.needs import MAX_HESSIAN, Needs, solved_width
from fsbench.evaluation.linear.newton import TRACE, Loss, logits_of
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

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
        return memory(bank.cohorts, bank.max_width, self.rows.y, weights, weights * sizes, 1 / self.C, TRACE)

    def _counted(self, train: Ints) -> Ints:
        weighted = train[self._class_weights[self.rows.y[train]] > 0]
        return weighted if len(weighted) else train[:1]

    def _fit(self, design: Design, y: Array, classes: Ints, weights: Floats) -> Floats:
        balanced = weights.sum() / len(classes) / np.bincount(y, weights)
        class_weights = balanced if self._balanced else self._class_weights[classes]
        train, test, _ = narrowed(thinned(design, self._dense_cells))
        return logits_of(test, Loss(train, y, class_weights[y] * weights, 1 / self.C).minimum())

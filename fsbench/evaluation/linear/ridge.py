"""Ridge regression, and least squares as its limit."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.evaluation.linear.algebra import COLLINEAR, WELL_CONDITIONED, narrowed, solve_scatter
from fsbench.evaluation.linear.design import Design, Matrix, group_means, summed
from fsbench.evaluation.linear.linear_evaluator import LinearEvaluator, checked
from fsbench.evaluation.linear.needs import MAX_SOLVED, Needs, solved_width
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

_QUICK_WIDTH = 256  # Wider factors leave the processor's cache, and pay only where they spare passes over many rows.


class RidgeEvaluator(LinearEvaluator):
    """scikit-learn's `Ridge`, or on classes its `RidgeClassifier`, whose decision values are the outputs.

    Args:
        alpha: The L2 penalty. With 0, the fit is the least-squares solution of least norm.
        scales: (splits, columns). Each split sees its numeric columns multiplied by these.
    """

    _kernel_name = "ridge_kernel:ridge_outputs"
    _takes_weights = True

    def __init__(
        self, rows: Rows, splits: list[Split], scorer: Scorer, *, alpha: float = 1.0, scales: Floats | None = None
    ) -> None:
        super().__init__(rows, splits, scorer, scales)
        self.alpha = checked("alpha", alpha, 0, 1e300)
        alike = np.array_equal(rows.weights, scorer.weights)  # type: ignore[arg-type]
        self._from_products = alike and (
            scorer.metric.name == "neg_mean_squared_error"
            or (
                # Where a split's test rows are all equal, R² is not a linear function of the squared error.
                scorer.metric.name == "r2" and scorer.squared_error_weights[1].all()
            )
        )

    def scores(self, masks: Bools) -> Floats:
        if not self._from_products:
            return super().scores(masks)
        masks = self._checked(masks)
        scores, undone = np.empty(len(masks)), 0
        for store, system, start, _, _ in self._calls:
            undone += self._score_kernel(store, system, masks, scores, start)
        if undone:
            for mask in np.flatnonzero(np.isnan(scores)):
                scores[mask] = self.scorer.scores(self.outputs_in_numpy(masks[mask], range(len(self.splits)))[None])[0]
        return scores

    @cached_property
    def _score_kernel(self) -> Callable[..., int]:
        from fsbench.evaluation.linear.kernels.entry import compiled

        return compiled("ridge_kernel:ridge_scores", dimensions=1)

    def _needs(self) -> Needs:
        # The kernel takes as long for one split as for eight, and NumPy keeps many categories sparse.
        shared, n_train = min(128 * len(self.splits), MAX_SOLVED), sum(len(train) for train, _ in self.splits)
        widest = min(solved_width(len(self.rows.X)), max(shared, _QUICK_WIDTH + n_train // 16))
        return Needs(widest, shared, targets=True)

    def _model(self, bank: "Bank") -> "Filled":
        from fsbench.evaluation.linear.kernels.cholesky import system

        perfect, weights = 0.0, np.zeros(bank.class_sizes.shape[1])
        if self._from_products:
            perfect, by_split = self.scorer.squared_error_weights
            weights[: len(bank.splits)] = by_split[bank.splits]
        return system(bank.max_width, self.alpha, COLLINEAR, WELL_CONDITIONED, perfect=perfect, error_weights=weights)

    def _fit(self, design: Design, y: Array, classes: Ints, weights: Floats) -> Floats:
        targets = np.where(y[:, None] == np.arange(len(classes)), 1.0, -1.0) if self.logits else y[:, None]
        if self.scorer.n_classes == 2:  # The output is the difference of the two classes' values.
            targets = targets / 2
        if design.dense and design.n_numeric < design.train.shape[1]:  # A span must be that of centred rows.
            means = _mean(design.train, weights)
            design = Design(design.train - means, design.test - means, means.size)
        design, everyone = narrowed(design), np.zeros(len(y), dtype=np.intp)
        means, level = _mean(design.train, weights), _mean(targets, weights)
        sides = summed(design.train, (targets - level) * weights[:, None])
        slopes = solve_scatter(design, everyone, means, self.alpha, sides, weights)
        return (design.test @ slopes + (level - means @ slopes)).T


def _mean(matrix: Matrix, weights: Floats) -> Floats:
    return group_means(matrix, np.zeros(len(weights), dtype=np.intp), weights)

"""Ridge regression, and least squares as its limit."""

import numpy as np

from fsbench.arrays import Array, Floats, Ints, Split
from fsbench.evaluation.evaluator import Rows
from fsbench.evaluation.linear.algebra import narrowed, solve_scatter
from fsbench.evaluation.linear.backend import LinearEvaluator, checked
from fsbench.evaluation.linear.design import Design, group_means
from fsbench.evaluation.metrics import Scorer


class RidgeEvaluator(LinearEvaluator):
    """scikit-learn's `Ridge`, or on classes its `RidgeClassifier`, whose decision values are the outputs.

    Args:
        alpha: The L2 penalty. With 0, the fit is the least-squares solution of least norm.
        scales: (splits, columns). Each split sees its numeric columns multiplied by these.
    """

    def __init__(
        self, rows: Rows, splits: list[Split], scorer: Scorer, *, alpha: float = 1.0, scales: Floats | None = None
    ) -> None:
        super().__init__(rows, splits, scorer, scales)
        self.alpha = checked("alpha", alpha, 0, 1e300)

    def _fit(self, design: Design, y: Array, classes: Ints) -> Floats:
        targets = np.where(y[:, None] == np.arange(len(classes)), 1.0, -1.0) if self.logits else y[:, None]
        if self.scorer.n_classes == 2:  # The output is the difference of the two classes' values.
            targets = targets / 2
        everyone = np.zeros(len(y), dtype=np.intp)
        if design.dense and design.n_numeric < design.train.shape[1]:  # A span must be that of centred rows.
            means = group_means(design.train, everyone)
            design = Design(design.train - means, design.test - means, means.size)
        design = narrowed(design)
        means, level = group_means(design.train, everyone), group_means(targets, everyone)
        weights = solve_scatter(design, everyone, means, self.alpha, design.train.T @ (targets - level))
        return (design.test @ weights + (level - means @ weights)).T

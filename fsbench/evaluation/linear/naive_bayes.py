"""Gaussian naive Bayes."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.evaluation.linear.design import Design, dense, group_means, group_variances, parts
from fsbench.evaluation.linear.linear_evaluator import LinearEvaluator, checked
from fsbench.evaluation.linear.needs import MAX_SOLVED, Needs
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

_LEAST_SMOOTHING = 1e-100  # Keeps the density finite in a class where a column is constant.


class NaiveBayesEvaluator(LinearEvaluator):
    """scikit-learn's `GaussianNB`, with the train rows' class shares as priors.

    Args:
        var_smoothing: The share of the subset's largest variance that is added to every variance.
        scales: (splits, columns). Each split sees its numeric columns multiplied by these.
    """

    _kernel_name = "naive_bayes_kernel:naive_bayes_outputs"
    _dense_cells = 0

    def __init__(
        self,
        rows: Rows,
        splits: list[Split],
        scorer: Scorer,
        *,
        var_smoothing: float = 1e-9,
        scales: Floats | None = None,
    ) -> None:
        super().__init__(rows, splits, scorer, scales)
        self.var_smoothing = max(checked("var_smoothing", var_smoothing, 0, 1e100), _LEAST_SMOOTHING)

    def _needs(self) -> Needs:
        return Needs(self.rows.X.shape[1] + 8 * MAX_SOLVED, by_class=True, products=False)

    def _model(self, bank: "Bank") -> "Filled":
        from fsbench.evaluation.linear.kernels.naive_bayes_kernel import densities

        return densities(bank.max_width, self.var_smoothing)

    def _fit(self, design: Design, y: Array, classes: Ints, _: Floats) -> Floats:
        priors, n = np.bincount(y) / len(y), design.n_numeric
        means = group_means(design.train, y)
        variances = group_variances(design, y, means)
        overall = priors @ (variances + (means - means[0] - priors @ (means - means[0])) ** 2)
        # A column that is constant on the train rows would add the same to every class.
        variances = np.where(overall > 0, variances + self.var_smoothing * overall.max(), 1.0)
        precisions = (overall > 0) / variances
        numbers, indicators = parts(design.test, n)
        distances = np.array([(numbers - means[c, :n]) ** 2 @ precisions[c, :n] for c in range(len(classes))])
        # An indicator adds share² × precision where it is 0, and (1 - share)² × precision where it is 1.
        shares, weights = means[:, n:], precisions[:, n:]
        certain = (shares == 1).any(axis=0)  # Their precision is so high that the sum below would lose the rest.
        for c, (share, weight) in enumerate(zip(shares, weights * ~certain, strict=True)):
            distances[c] += share**2 @ weight + indicators @ ((1 - 2 * share) * weight)
            distances[c] += (dense(indicators[:, certain]) - share[certain]) ** 2 @ weights[c, certain]
        return (np.log(priors) - np.log(variances).sum(axis=1) / 2)[:, None] - distances / 2

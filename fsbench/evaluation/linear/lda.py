"""Linear discriminant analysis."""

from typing import TYPE_CHECKING

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.linear.algebra import COLLINEAR, WELL_CONDITIONED, narrowed, solve_scatter
from fsbench.evaluation.linear.design import Categories, Design, group_means, group_variances
from fsbench.evaluation.linear.linear_evaluator import LinearEvaluator, checked
from fsbench.evaluation.linear.needs import Needs, solved_width
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

NEGLIGIBLE = 1e-8  # Without shrinkage, a direction in which standardised columns have less variance is left out.
_MAX_RANK, _MAX_CELLS = 2000, 10**8  # Of the indicators' dense matrix, which only the model without shrinkage needs.


class LdaEvaluator(LinearEvaluator):
    """scikit-learn's `LinearDiscriminantAnalysis`, with the train rows' class shares as priors.

    Args:
        shrinkage: None for the default solver, or a number from 0 to 1 as for the solvers `lsqr` and `eigen`.
        scales: (splits, columns). Each split sees its numeric columns multiplied by these.
    """

    _kernel_name = "lda_kernel:lda_outputs"

    def __init__(
        self,
        rows: Rows,
        splits: list[Split],
        scorer: Scorer,
        *,
        shrinkage: float | None = None,
        scales: Floats | None = None,
    ) -> None:
        super().__init__(rows, splits, scorer, scales)
        self.shrinkage = None if shrinkage is None else checked("shrinkage", shrinkage, 0, 1)
        if not shrinkage:  # The pseudo-inverse of a covariance needs a dense decomposition.
            self._dense_cells = np.inf
            n_rows, found = len(rows.X), int(Categories.of(rows).counts.sum())
            limit = _MAX_CELLS // n_rows if n_rows <= _MAX_RANK else min(_MAX_CELLS // n_rows, _MAX_RANK)
            if found > limit:
                raise InputError(
                    f"without shrinkage, linear discriminant analysis takes at most {limit:,} categories on "
                    f"{n_rows:,} rows, and the text columns have {found:,}. Set a shrinkage above 0, or leave out "
                    "the columns with the most categories"
                )

    def _needs(self) -> Needs:
        return Needs(solved_width(len(self.rows.X)), by_class=True, standardised=self.shrinkage is None)

    def _model(self, bank: "Bank") -> "Filled":
        from fsbench.evaluation.linear.kernels.cholesky import system

        if self.shrinkage is None:  # Pivots only hint at the variances, so those near the limit are left to NumPy.
            return system(bank.max_width, 0.0, NEGLIGIBLE / 100, NEGLIGIBLE * 100)
        return system(bank.max_width, self.shrinkage, COLLINEAR, WELL_CONDITIONED)

    def _fit(self, design: Design, y: Array, classes: Ints, _: Floats) -> Floats:
        priors = np.bincount(y) / len(y)
        variances = priors @ group_variances(design, y, group_means(design.train, y))
        if self.shrinkage is None:
            factors = np.divide(1, np.sqrt(variances), out=np.zeros(len(variances)), where=variances > 0)
            design = Design(design.train * factors, design.test * factors, len(factors))
        design = narrowed(design)
        means = group_means(design.train, y)
        centre = priors @ means
        offsets = (means - centre).T
        if self.shrinkage is None:
            within = design.train - means[y]
            spreads, axes = np.linalg.eigh(within.T @ within / len(y))
            kept = spreads > NEGLIGIBLE
            weights = axes[:, kept] / spreads[kept] @ (axes[:, kept].T @ offsets)
        elif not variances.any():
            weights = np.zeros(offsets.shape)
        elif self.shrinkage == 1:
            weights = offsets / variances.mean()
        else:
            unit = len(y) / (1 - self.shrinkage)
            weights = unit * solve_scatter(design, y, means, unit * self.shrinkage * variances.mean(), offsets)
        intercepts = np.log(priors) - (offsets * weights).sum(axis=0) / 2 - centre @ weights
        return (design.test @ weights + intercepts).T

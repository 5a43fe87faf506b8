"""The Cox model as a scikit-learn estimator. It makes the same fit as the backend that scores subsets."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError
from fsbench.basics.settings import validated
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.cox.fitting import Columns, RiskSets, fit
from fsbench.evaluation.metrics.concordance import Concordance
from fsbench.evaluation.models.estimators import row_weights


class CoxRegression(RegressorMixin, BaseEstimator):
    """Cox's proportional hazards model, with a ridge penalty and Efron's rule for tied times.

    `y` is a record array whose first field tells whether the event was seen, and whose second is the time.

    Parameters
    ----------
    alpha : float, default=1.0
        The fit maximises the log partial likelihood less `alpha / 2` times the sum of the squared coefficients.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        The logarithm of the hazard ratio for one unit of each column.

    Examples
    --------
    >>> import numpy as np
    >>> from fsbench import CoxRegression
    >>> X, y = [[3], [2], [1]], np.array([(True, 5), (True, 9), (False, 12)], [("event", bool), ("days", float)])
    >>> CoxRegression().fit(X, y).score(X, y)
    1.0
    """

    def __init__(self, *, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        y, weights = _checked(X, y, sample_weight)
        if not weights[y["event"]].any():
            raise InputError("y has no event, so there is nothing to fit")
        columns, risk_sets = Columns.of(X, np.zeros(X.shape[1], bool)), RiskSets.of(y, weights, np.arange(len(y)))
        self.coef_ = fit(columns, risk_sets, validated("alpha", self.alpha, float, low=0))
        return self

    def predict(self, X: Any) -> Floats:
        """Each row's risk: the logarithm of its hazard, relative to a row of zeros."""
        check_is_fitted(self)
        return (validate_data(self, X, dtype=np.float64, reset=False) * self.coef_).sum(axis=1)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Harrell's concordance."""
        risks = self.predict(X)
        return float(Concordance(*_checked(risks, y, sample_weight))(risks[None])[0])


def _checked(X: Floats, y: Any, sample_weight: Any) -> tuple[Array, Floats]:
    y = np.asarray(y)
    if (
        y.ndim != 1
        or len(y.dtype.names or ()) != 2
        or y.dtype[0].kind != "b"
        or not np.isfinite(y[y.dtype.names[1]]).all()
    ):
        raise InputError("y must be a record array of two fields: true or false for the event, and a finite time")
    check_consistent_length(X, y)
    return y.astype(SURVIVAL), row_weights(sample_weight, len(X))

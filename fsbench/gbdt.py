"""Boosted trees as scikit-learn estimators. They make the same trees as the backend that scores subsets."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsbench.basics.arrays import Array, Floats
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.gbdt.booster import Booster
from fsbench.evaluation.models.estimators import row_weights
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.gbdt_options import Options

_NUMBERS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


@dataclass(kw_only=True, repr=False, eq=False)
class _Gbdt(BaseEstimator):
    n_estimators: int = Options.n_estimators
    learning_rate: float = Options.learning_rate
    max_depth: int | None = Options.max_depth
    min_samples_leaf: int | None = Options.min_samples_leaf
    max_bins: int = Options.max_bins
    l2_regularization: float = Options.l2_regularization
    column_share: float = Options.column_share
    categorical_features: Any = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fit(self, X: Floats, y: Array, n_classes: int, sample_weight: Any, class_weight: Any = None) -> Self:
        options = Options(**{name: getattr(self, name) for name in Options.names()})
        weights = row_weights(sample_weight, len(X))
        categorical = np.zeros(X.shape[1], bool)
        if self.categorical_features is not None and len(self.categorical_features):
            categorical[np.asarray(self.categorical_features)] = True
        split = np.arange(len(X)), np.arange(0)
        booster = Booster(Rows(X, y, categorical, weights), split, n_classes, options, class_weight)
        self._trees = booster.fit(np.ones(X.shape[1], bool))
        self._bins, self._levels, self._start = (
            booster.bins,
            booster.levels,
            booster.objective.outputs(booster.objective.start[None])[:, 0],
        )
        gains = self._trees.gains(X.shape[1])
        self.feature_importances_ = gains / (gains.sum() or 1)
        return self

    def _outputs(self, X: Any) -> Floats:
        """(rows, outputs): values or logits."""
        check_is_fitted(self)
        values = np.array(validate_data(self, X, reset=False, **_NUMBERS).T, order="C")
        for column, levels in self._levels.items():
            values[column] = levels.of(values[column])
        return self._start + self._trees.added(self._bins.of(values).reshape(-1, values.shape[1]))


@dataclass(kw_only=True, repr=False, eq=False)
class GBDTClassifier(ClassifierMixin, _Gbdt):
    """Gradient-boosted trees for two or more classes. `X` may have missing values.

    Parameters
    ----------
    n_estimators : int, default=100
        The number of trees, however many classes there are.
    learning_rate : float, default=0.1
        The share of its Newton step that each leaf takes.
    max_depth : int from 1 to 8, optional
        By default it grows with the number of rows, from 3 to 7.
    min_samples_leaf : int, optional
        A leaf holds at least as much hessian as this many average rows. By default a fifteenth of the rows, from 3
        to 20.
    max_bins : int from 2 to 255, default=32
        The most bins of a column, including one for its missing values.
    l2_regularization : float, default=1.0
        The ridge penalty on the leaves' values.
    column_share : float, default=1.0
        The share of the columns that each tree may cut.
    categorical_features : array-like of int or bool, optional
        The columns that hold unordered codes, as positions or as a mask.
    class_weight : "balanced" or dict, optional
        A factor on the weights of each class's rows. "balanced" gives every class the same total.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    feature_importances_ : ndarray of shape (n_features,)
        Each column's share of the gain of all cuts.

    Examples
    --------
    >>> from fsbench import GBDTClassifier
    >>> X = [[x] for x in range(20)]
    >>> GBDTClassifier().fit(X, ["low"] * 10 + ["high"] * 10).predict([[2], [17]]).tolist()
    ['low', 'high']
    """

    class_weight: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        factors = self.class_weight
        if factors not in (None, "balanced"):
            factors = compute_class_weight(factors, classes=self.classes_, y=y)
        return self._fit(X, codes, len(self.classes_), sample_weight, factors)

    def predict_proba(self, X: Any) -> Floats:
        logits = self._outputs(X)
        if len(self.classes_) > 2:
            return softmax(logits, axis=1)
        return expit(np.hstack([-logits, logits]))[:, : len(self.classes_)]

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class GBDTRegressor(RegressorMixin, _Gbdt):
    """Gradient-boosted trees for a continuous target, by least squares.

    It has the parameters of `GBDTClassifier`, except for `class_weight`. Given records of (event, time), it fits their
    martingale residuals, and so predicts a risk.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True, **_NUMBERS)
        return self._fit(X, y.astype(SURVIVAL if y.dtype.names else float), 0, sample_weight)

    def predict(self, X: Any) -> Floats:
        return self._outputs(X)[:, 0]

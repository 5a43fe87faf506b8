"""Scoring subsets with any scikit-learn estimator and scorer, on a scale that suits the fitness."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import check_scoring
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.utils import _safe_indexing

from fsbench.arrays import Array, Bools, Floats, Split
from fsbench.errors import InputError

WORST_ERROR = 2.0


class ScorerEvaluator:
    """The error is the score's distance from that of perfect predictions.

    Where that has a unit (a regressor's loss, or a classifier's score whose best is not 1) it is divided by a
    dummy's, so that the weight on size means the same for any target. An error above 1 is squeezed below 2.
    """

    def __init__(
        self, estimator: Any, scoring: Any, select: Callable[[Bools], Any], y: Array, splits: list[Split]
    ) -> None:
        classifies = is_classifier(estimator)
        self._estimator, self._select, self._y, self._splits = estimator, select, y, splits
        self._scorer = check_scoring(estimator, scoring or ("accuracy" if classifies else "neg_mean_squared_error"))
        # The nearest neighbour by row number, fitted on every row, predicts perfectly whatever the scorer asks of it.
        numbers = np.arange(len(y), dtype=float)[:, None]
        oracle = (KNeighborsClassifier if classifies else KNeighborsRegressor)(n_neighbors=1).fit(numbers, y)
        self._perfect = self._mean_score(lambda X, y: oracle, numbers)
        self._unit = 1.0
        if not (classifies and self._perfect == 1):
            dummy = DummyClassifier() if classifies else DummyRegressor()
            self._unit = self._perfect - self._mean_score(dummy.fit, numbers)
        if not self._unit > 0:
            raise InputError("scoring rates a constant prediction as high as a perfect one; is the target constant?")

    def errors(self, masks: Bools) -> Floats:
        scores = np.array([self._mean_score(self._fit, self._select(mask)) for mask in masks])
        errors = np.maximum(self._perfect - scores, 0) / self._unit
        return np.where(errors > 1, WORST_ERROR - 1 / np.maximum(errors, 1), errors)

    def _fit(self, X: Any, y: Array) -> Any:
        return clone(self._estimator).fit(X, y)

    def _mean_score(self, fit: Callable[[Any, Array], Any], X: Any) -> float:
        y = self._y
        scores = [
            self._scorer(fit(_safe_indexing(X, train), y[train]), _safe_indexing(X, test), y[test])
            for train, test in self._splits
        ]
        if np.isnan(scores).any():
            raise InputError("scoring gave NaN on a split; use fewer folds, so that each has enough rows of each class")
        return float(np.mean(scores))

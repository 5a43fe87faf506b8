"""A scorer of scikit-learn's that has no compiled twin, such as the user's own function."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from fsbench.basics.arrays import Array, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.metrics.registry import Metric
from fsbench.evaluation.metrics.scorer import Scorer


class CustomScorer(Scorer):
    """Scores fitted estimators, so it needs the refitting backend. `labels` are the targets as the user wrote them."""

    def __init__(self, score: Callable[..., float], plain: Scorer, labels: Array) -> None:
        super().__init__(plain.metric.name, plain.y, plain.splits, n_classes=plain.n_classes, weights=plain.weights)
        self.metric = Metric("custom", "score", "labels" if self.n_classes else "values", np.nan)
        self._labels, self.measure = labels, _Checked(score)
        self._row_numbers = np.arange(len(labels), dtype=float)[:, None]
        if not self._perfect > self.chance and self._perfect != 1:
            raise InputError("scoring rates a constant prediction as high as a perfect one; is the target constant?")

    @cached_property
    def chance(self) -> float:
        return self._mean_score((DummyClassifier() if self.n_classes else DummyRegressor()).fit)

    @cached_property
    def _perfect(self) -> float:
        """The nearest neighbour by row number, fitted on every row, predicts perfectly whatever is asked of it."""
        nearest = (KNeighborsClassifier if self.n_classes else KNeighborsRegressor)(n_neighbors=1)
        nearest.fit(self._row_numbers, self._labels)
        return self._mean_score(lambda X, y: nearest)

    def _mean_score(self, fit: Callable[[Array, Array], Any]) -> float:
        X, y = self._row_numbers, self._labels
        splits: list[Split] = self.splits
        return float(np.mean([self.measure(fit(X[train], y[train]), X[test], y[test]) for train, test in splits]))


class _Checked:
    """A class of its own, so that workers are sent the scorer without the rows."""

    def __init__(self, score: Callable[..., float]) -> None:
        self._score = score

    def __call__(self, *arguments: Any, **params: Any) -> float:
        if np.isnan(score := self._score(*arguments, **params)):
            raise InputError("scoring gave NaN on a split; use fewer folds, so that each has enough rows of each class")
        return score

"""A scorer of scikit-learn's that has no compiled twin, such as the user's own function."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from fsbench.basics.arrays import Array, Floats
from fsbench.basics.errors import InputError
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.metrics.concordance import Concordance, outlasted
from fsbench.evaluation.metrics.registry import Metric
from fsbench.evaluation.metrics.scorer import Scorer

Fit = Callable[[Array, Array], Any]


class CustomScorer(Scorer):
    """Scores fitted estimators, so it needs the refitting backend. `labels` are the targets as the user wrote them.

    It keeps the weights of `plain` if it is to `weigh`, and `score` takes a `sample_weight`.
    """

    def __init__(self, score: Callable[..., float], plain: Scorer, labels: Array, weigh: bool = True) -> None:
        weights = plain.weights if weigh else None
        super().__init__(plain.metric.name, plain.y, plain.splits, n_classes=plain.n_classes, weights=weights)
        self.metric = Metric("custom", "score", "labels" if self.n_classes else "values", np.nan)
        self._labels, self.measure = labels, _Checked(score)
        self._row_numbers = np.arange(len(labels), dtype=float)[:, None]
        self._constant_fit, self._perfect_model = _EXTREMES[plain.target.task](self._row_numbers, labels)
        try:
            chance = self.chance
        except TypeError:  # Only a call tells whether a scorer's metric takes weights.
            self.weights = None
            chance = self.chance
        if not self._perfect > chance and self._perfect != 1:
            raise InputError("scoring rates a constant prediction as high as a perfect one; is the target constant?")

    @cached_property
    def chance(self) -> float:
        return self._mean_score(self._constant_fit)

    @cached_property
    def _perfect(self) -> float:
        return self._mean_score(lambda X, y, **_: self._perfect_model)

    def _mean_score(self, fit: Fit) -> float:
        def part(rows: Array) -> dict[str, Floats]:
            return {} if self.weights is None else {"sample_weight": self.weights[rows]}

        X, y = self._row_numbers, self._labels
        scores = [self.measure(fit(X[a], y[a], **part(a)), X[b], y[b], **part(b)) for a, b in self.splits]
        return float(np.mean(scores))


class _Risks(BaseEstimator):
    """Looks up each row's risk by its number."""

    def __init__(self, risks: Floats) -> None:
        self.risks = risks

    def predict(self, X: Floats) -> Floats:
        return self.risks[X[:, 0].astype(int)]

    def score(self, X: Floats, y: Array, sample_weight: Floats | None = None) -> float:
        return float(Concordance(y.astype(SURVIVAL), sample_weight)(self.predict(X)[None])[0])


# How to fit a constant, and a model that predicts each row perfectly from its number.
_EXTREMES: dict[str, Callable[[Floats, Array], tuple[Fit, Any]]] = {
    "classification": lambda X, y: (DummyClassifier().fit, KNeighborsClassifier(1).fit(X, y)),
    # A deviance refuses a prediction of exactly 0.
    "regression": lambda X, y: (DummyRegressor().fit, KNeighborsRegressor(1).fit(X, np.where(y == 0, 1e-300, y))),
    "survival": lambda X, y: (lambda *_, **__: _Risks(0 * X[:, 0]), _Risks(1.0 * outlasted(y.astype(SURVIVAL)))),
}


class _Checked:
    """A class of its own, so that workers are sent the scorer without the rows."""

    def __init__(self, score: Callable[..., float]) -> None:
        self._score = score

    def __call__(self, *arguments: Any, **params: Any) -> float:
        if np.isnan(score := self._score(*arguments, **params)):
            raise InputError("scoring gave NaN on a split; use fewer folds, so that each has enough rows of each class")
        return score

"""Scoring subsets by refitting a scikit-learn classifier."""

import json
import warnings
from collections.abc import Callable, Mapping
from functools import cache
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier
from sklearn.exceptions import ConvergenceWarning

from fsbench.arrays import Array, Bools, Floats, Ints, Split
from fsbench.errors import InputError, unknown
from fsbench.evaluation.fitness import Metric, confusion_matrix, error_of
from fsbench.evaluation.subsets import Rows


class EstimatorEvaluator:
    """`KnnEvaluator`'s interface over any classifier."""

    def __init__(self, estimator: Any, rows: Rows, splits: list[Split], metric: Metric) -> None:
        self._estimator, self._y, self._splits, self._metric = estimator, rows.y, splits, metric
        self._n_classes = int(rows.y.max()) + 1
        self._select = indicator_columns(rows)

    def errors(self, masks: Bools) -> Floats:
        return np.array([self._error(mask) for mask in masks])

    def predict(self, mask: Bools) -> list[Array]:
        X = self._select(mask)
        return [self._fit_predict(X, train, test) for train, test in self._splits]

    def predict_holdouts(self, masks: Bools, tests: Ints) -> Array:
        everyone = np.arange(len(self._y))
        pairs = zip(masks, tests, strict=True)
        return np.array([self._fit_predict(self._select(m), np.setdiff1d(everyone, test), test) for m, test in pairs])

    def _error(self, mask: Bools) -> float:
        pairs = zip(self._splits, self.predict(mask), strict=True)
        confusions = [confusion_matrix(self._y[test], predicted, self._n_classes) for (_, test), predicted in pairs]
        return float(np.mean([error_of(confusion, self._metric) for confusion in confusions]))

    def _fit_predict(self, X: Floats, train: Ints, test: Ints) -> Array:
        labels = self._y[train]
        if labels.min() == labels.max():  # A rare class can leave a fold with one label, which most classifiers refuse.
            return np.full(len(test), labels[0])
        # A search tries thousands of poor subsets, such as a constant column; each would warn.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(all="ignore"):
            return clone(self._estimator).fit(X[train], labels).predict(X[test])


def indicator_columns(rows: Rows) -> Callable[[Bools], Floats]:
    """A function that gives a subset's columns, with one indicator for each category of a categorical column."""
    columns = [
        column[:, None] == np.unique(column) if unordered else column[:, None]
        for column, unordered in zip(rows.X.T, rows.categorical, strict=True)
    ]
    return lambda mask: np.hstack([columns[j] for j in np.flatnonzero(mask)], dtype=float)


def import_classifier(path: str, arguments: Mapping[str, Any]) -> Any:
    """The classifier, seeded, after a trial fit has shown that its arguments are valid."""
    return _import_classifier(path, json.dumps(arguments, sort_keys=True))


def seeded(estimator: Any, seed: int) -> Any:
    """A copy in which every unset `random_state` is `seed`, so that a subset has one score."""
    unset = [name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


@cache
def _import_classifier(path: str, arguments_json: str) -> Any:
    try:
        kind = resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"classifier {path!r} cannot be imported: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, BaseEstimator | ClassifierMixin)):
        raise InputError(f"classifier {path!r} is not a scikit-learn classifier")
    arguments = json.loads(arguments_json)
    known = signature(kind).parameters
    for name in set() if "kwargs" in known else arguments.keys() - known.keys():
        raise unknown("key", f"classifier.{name}", (f"classifier.{other}" for other in known))
    try:
        estimator = seeded(kind(**arguments), 0)
        if not is_classifier(estimator):
            raise ValueError("it is not a classifier")
        with warnings.catch_warnings(action="ignore"):
            clone(estimator).fit(np.random.default_rng(0).random((60, 4)), np.arange(60) % 2)
    except (TypeError, ValueError) as error:
        raise InputError(f"classifier {path!r} cannot be used: {' '.join(str(error).split())}") from error
    return estimator

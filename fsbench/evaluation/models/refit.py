"""The backend for any scikit-learn estimator: it is fitted anew for each split of each subset."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from time import process_time
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.parallel import Parallel, delayed

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.metrics import ACCURACIES, Scorer
from fsbench.evaluation.metrics.confusion import label_error
from fsbench.evaluation.metrics.custom import CustomScorer
from fsbench.evaluation.models.estimators import seeded, weights_argument
from fsbench.evaluation.models.evaluator import Evaluator, Rows

_MOST_DENSE_INDICATORS = 10_000_000  # Cells. Past this, text columns become a sparse matrix.


@dataclass(frozen=True)
class Inputs:
    """What the selector was given, for an estimator that is to see it unchanged.

    Attributes:
        X: A data frame, array or sparse matrix; None if the estimator is to see the prepared rows after all.
        order: For each prepared row, its position in X and y.
        fit_params, score_params: Passed on with each fit and each score. Those with an entry per row are cut to it.
    """

    X: Any
    y: Array
    order: Ints
    fit_params: Mapping[str, Any] = field(default_factory=dict)
    score_params: Mapping[str, Any] = field(default_factory=dict)

    def numbers(self) -> Floats:
        return np.asarray(self.X.toarray() if sparse.issparse(self.X) else self.X, dtype=float)[self.order]

    def cut(self, params: Mapping[str, Any], rows: Ints) -> dict[str, Any]:
        def per_row(value: Any) -> bool:
            return not isinstance(value, str | Mapping) and np.shape(value)[:1] == self.y.shape[:1]

        return {name: _safe_indexing(value, rows) if per_row(value) else value for name, value in params.items()}


class RefitEvaluator(Evaluator):
    """`threads` worker processes share the fits of one call.

    Attributes:
        worker_seconds: The CPU time that those processes have spent.
    """

    def __init__(
        self,
        rows: Rows,
        splits: list[Split],
        scorer: Scorer,
        *,
        estimator: Any,
        threads: int = 1,
        inputs: Inputs | None = None,
    ) -> None:
        super().__init__(rows, splits, scorer)
        self._estimator, self._threads, self.worker_seconds = seeded(estimator, 0), threads, 0.0
        self._inputs = inputs or Inputs(None, rows.y, np.arange(len(rows.y)))
        self._labels = self._inputs.y[self._inputs.order]
        self._is_accuracy = scorer.metric.name in ACCURACIES and scorer.weights is None
        # The user's own estimator gets its weights with the other arguments of its fit.
        self._weights_argument = rows.weights is not None and self._inputs.X is None and weights_argument(estimator)
        needs, has_probabilities = scorer.metric.needs, hasattr(estimator, "predict_proba")
        decides = needs == "ranking" and hasattr(estimator, "decision_function")
        self._method = "predict_proba" if needs in ("ranking", "probabilities") else "predict"
        if decides and (scorer.n_classes == 2 or not has_probabilities):
            self._method, self.logits = "decision_function", scorer.n_classes == 2

    def outputs(self, masks: Bools) -> Floats:
        return np.array([np.hstack(parts) for parts in self._fit_each(masks, self._method)])

    def scores(self, masks: Bools) -> Floats:
        if self._is_accuracy:
            return 1 - self.errors(masks)
        if isinstance(self.scorer, CustomScorer):
            by_split = np.array(self._fit_each(masks, self.scorer.measure))
        else:
            by_split = self.scorer.by_split(self.outputs(masks), self.logits)[self.scorer.defined].T
        return np.array([own.mean() for own in np.ascontiguousarray(by_split)])

    def errors(self, masks: Bools) -> Floats:
        if not self._is_accuracy:
            return super().errors(masks)
        scorer, truths = self.scorer, [self.rows.y[test] for _, test in self.splits]
        error = partial(label_error, metric=scorer.metric.name)
        fits = self._fit_each(masks, "predict")
        return np.array([np.mean([*map(error, truths, map(scorer.labels, parts))]) for parts in fits])

    def _fit_each(self, masks: Bools, method: str | Callable[..., float]) -> list[list[Any]]:
        """For each mask and split, the outputs of the fitted estimator's `method`, or what a scorer makes of it."""
        fits = (fit for mask in masks for fit in self._fits(mask, method))
        if self._threads > 1:
            timed = Parallel(self._threads)(delayed(_timed)(fit) for fit in fits)
            self.worker_seconds += sum(seconds for _, seconds in timed)
            results = [result for result, _ in timed]
        else:
            results = [fit.run() for fit in fits]
        return [results[start : start + len(self.splits)] for start in range(0, len(results), len(self.splits))]

    def _fits(self, mask: Bools, method: str | Callable[..., float]) -> Iterator["_Fit"]:
        inputs = self._inputs
        if own := inputs.X is not None:
            X = inputs.X.iloc[:, mask] if hasattr(inputs.X, "iloc") else inputs.X[:, mask]
        else:
            X = with_indicators(self.rows, mask, self._estimator)
        for train, test in self.splits:
            if own:  # The user's order of rows may matter to the estimator.
                train = train[inputs.order[train].argsort()]
            given_train, given_test = inputs.order[train], inputs.order[test]
            fit_params = inputs.cut(inputs.fit_params, given_train)
            if self._weights_argument and self.rows.weights is not None:
                fit_params[self._weights_argument] = self.rows.weights[train]
            score_params = inputs.cut(inputs.score_params, given_test)
            if self.scorer.weights is not None:
                score_params["sample_weight"] = self.scorer.weights[test]
            yield _Fit(
                estimator=self._estimator,
                method=method,
                n_classes=self.scorer.n_classes,
                codes=self.rows.y[train],
                train=(_safe_indexing(X, given_train if own else train), self._labels[train]),
                test=(_safe_indexing(X, given_test if own else test), self._labels[test]),
                fit_params=fit_params,
                score_params=score_params,
            )


@dataclass(frozen=True)
class _Fit:
    """One fit and its test. `codes` are the train rows' classes as the scorer numbers them."""

    estimator: Any
    method: str | Callable[..., float]
    n_classes: int
    codes: Array
    train: tuple[Any, Array]
    test: tuple[Any, Array]
    fit_params: dict[str, Any]
    score_params: dict[str, Any]

    def run(self) -> Any:
        estimator = self.estimator
        if self.n_classes and self.codes.min() == self.codes.max():
            from sklearn.dummy import DummyClassifier

            estimator = DummyClassifier()  # A rare class can leave a fold with one label, which most models refuse.
        # A search tries thousands of poor subsets, such as a constant column; each would warn.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(all="ignore"):
            warnings.filterwarnings("ignore", "X does not have valid feature names")  # LightGBM invents names.
            fitted = clone(estimator).fit(*self.train, **self.fit_params if estimator is self.estimator else {})
            if callable(self.method):
                return self.method(fitted, *self.test, **self.score_params)
            return self._outputs(fitted, self.method if hasattr(fitted, self.method) else "predict_proba")

    def _outputs(self, fitted: Any, method: str) -> Floats:
        """The predictions, (outputs, test rows), with classes in the scorer's order."""
        predicted = getattr(fitted, method)(self.test[0])
        if not self.n_classes:
            # So scikit-survival marks the models that predict a time, which falls as the risk rises.
            return np.reshape(predicted, (1, -1)) * (1.0 if getattr(fitted, "_predict_risk_score", True) else -1.0)
        labels, first = np.unique(self.train[1], return_index=True)
        codes = self.codes[first]
        if method == "predict":
            return codes[labels.searchsorted(np.ravel(predicted))][None].astype(float)
        outputs = np.full((self.n_classes, len(predicted)), -np.inf if method == "decision_function" else 0.0)
        outputs[codes] = [-predicted, predicted] if predicted.ndim == 1 else predicted.T
        return outputs[1:] if self.n_classes == 2 else outputs


def _timed(fit: _Fit) -> tuple[Any, float]:
    start = process_time()
    return fit.run(), process_time() - start


def with_indicators(rows: Rows, mask: Bools, estimator: Any) -> Any:
    """A subset's columns, with one indicator for each category of a categorical column."""
    if not rows.categorical[mask].any():
        return np.ascontiguousarray(rows.X[:, mask], dtype=float)
    blocks, everyone = [], np.arange(len(rows.y))
    for column, unordered in zip(rows.X.T[mask], rows.categorical[mask], strict=True):
        place = np.unique(column, return_inverse=True)[1] if unordered else np.zeros_like(everyone)
        blocks.append((np.ones(len(column)) if unordered else column, place))
    starts = np.cumsum([0, *(place.max() + 1 for _, place in blocks)])
    values = np.column_stack([entries for entries, _ in blocks])
    places = (np.column_stack([place for _, place in blocks]) + starts[:-1]).astype(np.int32)
    ends = np.arange(0, values.size + 1, len(blocks), dtype=np.int32)
    X = sparse.csr_matrix((values.ravel(), places.ravel(), ends), shape=(len(everyone), starts[-1]))
    if len(everyone) * (starts[-1] - len(blocks)) <= _MOST_DENSE_INDICATORS:
        return X.toarray()
    if not get_tags(estimator).input_tags.sparse:
        raise InputError(
            f"the text columns have {starts[-1]:,} categories, too many for {type(estimator).__name__}, which takes no "
            "sparse matrix; leave out the column with the most, by drop="
        )
    return X

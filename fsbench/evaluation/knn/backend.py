"""k-nearest neighbours as a model backend, for any metric and for regression."""

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.evaluation.knn.evaluator import KnnEvaluator
from fsbench.evaluation.metrics import ACCURACIES, Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows


class KnnBackend(Evaluator):
    """Predicts the share of each class among a test row's k nearest train rows, or the mean of their targets.

    The neighbours are those of `KnnEvaluator`. Their targets are added in the order of their rows, and divided once.

    Args:
        k: How many neighbours count. If a train part is smaller, all its rows do.
        threads: How many threads share one large call. Results do not depend on it.
    """

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer, *, k: int = 5, threads: int = 1) -> None:
        super().__init__(rows, splits, scorer)
        X, y, categorical = rows[:3]
        self._is_accuracy = scorer.metric.name in ACCURACIES
        metric = scorer.metric.name if self._is_accuracy else "accuracy"
        labels = y if scorer.n_classes else np.zeros(len(y), np.intp)
        self._knn = KnnEvaluator(X, labels, splits, k, categorical=categorical, metric=metric, threads=threads)
        self._targets = y[self._knn.setup.row_of].astype(np.int32 if scorer.n_classes else np.float64)

    def outputs(self, masks: Bools) -> Floats:
        return self._knn.averages(masks, None, self._targets, self.scorer.n_outputs)

    def scores(self, masks: Bools) -> Floats:
        if self._is_accuracy:
            return 1 - self._knn.errors(masks)
        if self.scorer.metric.needs != "labels":
            return super().scores(masks)
        step = self._masks_at_once * self.scorer.n_outputs
        parts = (self._labels(masks[first : first + step]) for first in range(0, len(masks), step))
        return np.concatenate([self.scorer.scores(labels) for labels in parts])

    def errors(self, masks: Bools) -> Floats:
        return self._knn.errors(masks) if self._is_accuracy else super().errors(masks)

    def split_errors(self, mask: Bools) -> Floats:
        if self._is_accuracy:
            setup = self._knn.setup
            weights, wrong = setup.weights, np.concatenate(self.predict(mask)) != self.scorer.truth
            return np.bincount(setup.split_of, weights * wrong) / np.bincount(setup.split_of, weights)
        if self.scorer.metric.needs != "labels":
            return super().split_errors(mask)
        return self.scorer.errors(self.scorer.by_split(self._labels(mask[None]))[self.scorer.defined, 0])

    def predict(self, mask: Bools) -> list[Array]:
        return self._knn.predict(mask) if self.scorer.n_classes else super().predict(mask)

    def predict_holdouts(self, masks: Bools, tests: Ints) -> Array:
        """The classes or values, (masks, test rows), that mask i predicts for rows `tests[i]` from all other rows."""
        if self.scorer.n_classes:
            return self._knn.predict_holdouts(masks, tests)
        return self._knn.averages(masks, tests, self._targets, 1)[:, 0]

    def _labels(self, masks: Bools) -> Floats:
        """The predicted classes as a single output, which takes no more memory for many classes than for two."""
        return self._knn.setup.classes.astype(float).take(self._knn.votes(masks, None))[:, None]

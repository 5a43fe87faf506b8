"""k-nearest neighbours as a model, for any metric and for regression."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from fsbench.basics.arrays import Array, Bools, Floats, Split
from fsbench.evaluation.knn import inputs
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise.stages import compiled_stages
from fsbench.evaluation.knn.search import NeighbourSearch
from fsbench.evaluation.metrics import ACCURACIES, Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows


class KnnEvaluator(Evaluator):
    """The k-nearest-neighbour error of column subsets, over fixed splits.

    Distance is Σ(a − b)² in float64 on X as given. Among equally distant rows the lower row number wins, and a tied
    vote goes to the lowest label.

    Parameters
    ----------
    X : array-like of shape (rows, columns)
        Finite numbers.
    y : array-like of shape (rows,)
        Labels of any one type.
    splits : iterable of (train, test)
        Pairs of arrays of row numbers, which may overlap. A row given twice counts twice.
    k : int, default=5
        How many neighbours vote. If a train part is smaller, all its rows do.
    categorical : array-like of shape (columns,), optional
        True for columns of category codes. Such a column adds 1 to the distance where codes differ.
    metric : {"accuracy", "balanced_accuracy"}, default="accuracy"
        Balanced accuracy is the mean recall of the classes among a split's test rows.
    threads : int, default=1
        How many threads share one large call. Results do not depend on it.

    Examples
    --------
    >>> X, y = [[0, 9], [1, 0], [8, 1], [9, 8]], ["a", "a", "b", "b"]
    >>> KnnEvaluator(X, y, [([0, 2], [1, 3])], k=1).errors([[True, False], [False, True]])
    array([0., 1.])
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        splits: Iterable[tuple[ArrayLike, ArrayLike]],
        k: int = 5,
        *,
        categorical: ArrayLike | None = None,
        metric: str = "accuracy",
        threads: int = 1,
    ) -> None:
        setup = KnnSetup(X, y, splits, k, categorical, metric, threads)
        scorer = Scorer(metric, setup.labels, setup.splits, n_classes=len(setup.classes))
        super().__init__(Rows(setup.values, setup.labels, setup.categorical), setup.splits, scorer)
        self.search, self._is_accuracy = NeighbourSearch(setup), True

    @classmethod
    def of(cls, rows: Rows, splits: list[Split], scorer: Scorer, *, k: int = 5, threads: int = 1) -> Self:
        """With any scorer. The outputs are the neighbours' shares of each class, or the mean of their targets."""
        is_accuracy = scorer.metric.name in ACCURACIES and scorer.weights is None
        metric = scorer.metric.name if is_accuracy else "accuracy"
        labels = rows.y if scorer.n_classes else np.zeros(len(rows.y), np.intp)
        evaluator = cls(rows.X, labels, splits, k, categorical=rows.categorical, metric=metric, threads=threads)
        Evaluator.__init__(evaluator, rows, splits, scorer)
        evaluator._is_accuracy = is_accuracy
        return evaluator

    def outputs(self, masks: Bools) -> Floats:
        return self.search.averages(masks, None, self._targets, self.scorer.n_outputs)

    def scores(self, masks: Bools) -> Floats:
        if self._is_accuracy:
            return 1 - self.search.errors(masks)
        if self.scorer.metric.needs != "labels":
            return super().scores(masks)
        step = self._masks_at_once * self.scorer.n_outputs
        parts = (self._labels(masks[first : first + step]) for first in range(0, len(masks), step))
        return np.concatenate([self.scorer.scores(labels) for labels in parts])

    def errors(self, masks: ArrayLike) -> Floats:
        """The mean error over the splits for each of `masks`, (masks, columns) booleans."""
        return self.search.errors(masks) if self._is_accuracy else super().errors(np.asarray(masks))

    def predict(self, mask: ArrayLike) -> list[Array]:
        """For each split, the labels or values that one mask predicts for its test rows, in their order."""
        setup = self.search.setup
        flags = inputs.as_flags("mask", mask, 1, setup.n_columns)
        if not self.scorer.n_classes:
            return super().predict(flags)
        return setup.by_split(setup.classes[self.search.votes(flags[None], None)[0]])

    def predict_holdouts(self, masks: ArrayLike, tests: ArrayLike) -> Array:
        """The classes or values, (masks, test rows), that mask i predicts for rows `tests[i]` from all other rows."""
        if self.scorer.n_classes:
            return self.search.setup.classes.take(self.search.votes(masks, tests))
        return self.search.averages(masks, tests, self._targets, 1)[:, 0]

    def _labels(self, masks: Bools) -> Floats:
        """The predicted classes as a single output, which takes no more memory for many classes than for two."""
        return self.search.setup.classes.astype(float).take(self.search.votes(masks, None))[:, None]

    @cached_property
    def _targets(self) -> Array:
        return self.rows.y[self.search.setup.row_of].astype(np.int32 if self.scorer.n_classes else np.float64)


def warm_up() -> None:
    """Compile the pairwise search, or load it from disk, so that no later call pays for it.

    The kernels for tall tables, class shares and regression are compiled when they are first needed.
    """
    compiled_stages()

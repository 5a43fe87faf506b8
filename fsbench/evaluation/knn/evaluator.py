"""The evaluator's public face."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from fsbench.arrays import Array, Bools, Floats, Ints
from fsbench.errors import InputError, unknown
from fsbench.evaluation.knn import inputs
from fsbench.evaluation.knn.kernels import classify

METRICS = ("accuracy", "balanced_accuracy")


class KnnEvaluator:
    """The k-NN error of column subsets over fixed splits."""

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
        self._columns = np.array(inputs.as_table(X).T, order="C")
        d, n = self._columns.shape
        self._classes, self._codes = inputs.as_classes(y, n)
        self._splits = [(np.sort(train), test) for train, test in inputs.as_splits(splits, n)]
        self._k, self._threads = inputs.as_count("k", k), inputs.as_count("threads", threads)
        self._categorical = inputs.as_flags("categorical", np.zeros(d) if categorical is None else categorical, 1, d)
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        denominators = []
        for _, test in self._splits:
            groups = self._codes[test] * (metric == "balanced_accuracy")
            sizes = np.bincount(groups)
            denominators.append(sizes[groups] * np.count_nonzero(sizes) * len(self._splits))
        self._denominators, self._groups = np.unique(np.concatenate(denominators), return_inverse=True)
        self._truth = np.concatenate([self._codes[test] for _, test in self._splits])

    def errors(self, masks: ArrayLike) -> Floats:
        """Each mask's mean error over the splits."""
        errors = []
        for mask in self._masks(masks, 2):
            wrong = np.concatenate([self._classify(mask, *split) for split in self._splits]) != self._truth
            counts = np.bincount(self._groups[wrong], minlength=len(self._denominators))
            errors.append((counts / self._denominators).sum())
        return np.array(errors)

    def predict(self, mask: ArrayLike) -> list[Array]:
        """For each split, the labels predicted for its test rows."""
        flags = self._masks(mask, 1)
        return [self._classes[self._classify(flags, *split)] for split in self._splits]

    def predict_holdouts(self, masks: ArrayLike, tests: ArrayLike) -> Array:
        """The labels that mask i predicts for rows `tests[i]` when trained on all other rows."""
        flags, rows = self._masks(masks, 2), inputs.as_rows("tests", tests, 2, len(self._codes))
        out = np.empty_like(rows)
        for i, (mask, test) in enumerate(zip(flags, rows, strict=True)):
            train = np.ones(len(self._codes), bool)
            train[test] = False
            if not train.any():
                raise InputError("tests leaves no row to train on")
            out[i] = self._classify(mask, np.flatnonzero(train), test)
        return self._classes[out]

    def _masks(self, masks: ArrayLike, ndim: int) -> Bools:
        flags = inputs.as_flags("masks", masks, ndim, len(self._columns))
        if not flags.any(axis=-1).all():
            raise InputError("a mask is empty; each must select at least one column")
        return flags

    def _classify(self, mask: Bools, train: Ints, test: Ints) -> Ints:
        out = np.empty_like(test)
        classify(self._columns, self._categorical, self._codes, self._k, mask, train, test, out)
        return out


@cache
def warm_up() -> None:
    """Compile the kernels, or load them from disk, so that no later call pays for it."""
    KnnEvaluator([[0.0], [1.0]], [0, 1], [([0], [1])]).errors([[True]])

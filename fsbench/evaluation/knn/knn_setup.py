"""What an evaluator was given, checked and copied, in the form that its searches share."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fsbench.basics.arrays import Array, Ints
from fsbench.basics.errors import unknown
from fsbench.evaluation.knn import inputs

NO_ROW = 2**32 - 1  # In place of a row number.
METRICS = ("accuracy", "balanced_accuracy")


class KnnSetup:
    """The table, its splits and k.

    A *query* is one test row of one split. Queries are counted through the splits in order.

    A row that some train part lists several times, as a bootstrap does, votes that often, so the searches give it as
    many *numbers* in a run. Without such rows, a row's number is its position in X. Of equally distant rows, the one
    with the lower number is the nearer.

    Attributes:
        labels: Each row's position among the sorted `classes`.
        repeats: How many numbers each row has.
        trains: (splits, numbers) whether the split trains on that row.
        first_numbers: The first of each row's numbers.
        row_of: The row of X that has each number.
        tested: The row of X for each query.
        split_of: The split of each query.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        splits: Iterable[tuple[ArrayLike, ArrayLike]],
        k: int,
        categorical: ArrayLike | None,
        metric: str,
        threads: int,
    ) -> None:
        self.values = inputs.as_table(X).copy()
        n_rows, n_columns = self.n_rows, self.n_columns = self.values.shape
        self.classes, self.labels = inputs.as_classes(y, n_rows)
        self.splits = pairs = inputs.as_splits(splits, n_rows)
        flags = np.zeros(n_columns) if categorical is None else categorical
        self.categorical = inputs.as_flags("categorical", flags, 1, n_columns).copy()
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        self._balanced = metric == "balanced_accuracy"

        self.repeats = np.ones(n_rows, np.intp)
        self.trains = np.zeros((len(pairs), n_rows), bool)
        for line, (train, _) in zip(self.trains, pairs, strict=True):
            line[train] = True
            if np.count_nonzero(line) < len(train):
                np.maximum(self.repeats, np.bincount(train, minlength=n_rows), out=self.repeats)
        self.row_of = self.first_numbers = np.arange(n_rows)
        if self.repeats.max() > 1:
            self.row_of, self.first_numbers = self.row_of.repeat(self.repeats), self.repeats.cumsum() - self.repeats
            earlier = np.arange(len(self.row_of)) - self.first_numbers[self.row_of]
            self.trains = np.array([earlier < np.bincount(a, minlength=n_rows)[self.row_of] for a, _ in pairs])

        self.k = min(inputs.as_count("k", k), len(self.row_of))
        self.threads = inputs.as_count("threads", threads)
        self.tested = np.concatenate([test for _, test in pairs])
        self.test_sizes = [len(test) for _, test in pairs]
        self.split_of = np.arange(len(pairs), dtype=np.uint32).repeat(self.test_sizes)
        self.weights = self._error_weights()
        self.total_weight = int(self.weights.sum())

    def n_queries(self, holdouts: Ints | None) -> int:
        """How many queries each mask has: those of the splits, or else a line of `holdouts`."""
        return len(self.tested) if holdouts is None else holdouts.shape[-1]

    def by_split(self, answers: Array) -> list[Array]:
        """Cut an array with an item for each query into one for each split."""
        return np.split(answers, np.cumsum(self.test_sizes[:-1], dtype=int))

    @cached_property
    def labels_by_number(self) -> Array:
        return self.labels[self.row_of].astype(np.int32)

    def _error_weights(self) -> Ints:
        """What a wrong label costs, for each query. Splits weigh the same, and if balanced, so do a split's classes.

        Whole numbers add up alike in any order, so equal errors give the very same float.
        """
        if not self._balanced:
            return _whole_reciprocals(np.array(self.test_sizes) * len(self.test_sizes)).repeat(self.test_sizes)
        parts = []
        for labels in self.by_split(self.labels[self.tested]):
            sizes = np.bincount(labels)
            parts.append(sizes[labels] * np.count_nonzero(sizes) * len(self.test_sizes))
        return _whole_reciprocals(np.concatenate(parts))


def _whole_reciprocals(numbers: Ints) -> Array:
    return min(math.lcm(*np.unique(numbers).tolist()), 2**62) // numbers.astype(np.int64)

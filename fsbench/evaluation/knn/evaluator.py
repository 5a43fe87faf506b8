"""The evaluator's public face."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fsbench.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.knn import inputs
from fsbench.evaluation.knn.averages import average, room_for_neighbours
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise import PairwiseSearch
from fsbench.evaluation.knn.scoring import compiled_score

NEIGHBOURS_AT_ONCE = 2**18  # Few enough to stay in the processor's cache until they are averaged.


class KnnEvaluator:
    """The k-nearest-neighbour error of column subsets, over fixed splits.

    Distance is Σ(a − b)² in float64 on X as given. Among equally distant rows the lower row number wins, and a tied
    vote goes to the lowest label.

    Args:
        X: (rows, columns) finite numbers.
        y: (rows,) labels of any one type.
        splits: (train, test) pairs of row numbers, which may overlap. A row given twice counts twice.
        k: How many neighbours vote. If a train part is smaller, all its rows do.
        categorical: (columns,) true for columns of codes. Such a column adds 1 to the distance where codes differ.
        metric: "accuracy", or "balanced_accuracy" for the mean recall of the classes among a split's test rows.
        threads: How many threads share one large call. Results do not depend on it.

    Example:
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
        self.setup = KnnSetup(X, y, splits, k, categorical, metric, threads)

    def errors(self, masks: ArrayLike) -> Floats:
        """The mean error over the splits for each of `masks`, (masks, columns) booleans."""
        flags = inputs.as_flags("masks", masks, 2, self.setup.n_columns)
        return self._pairwise.costs(flags) / self.setup.total_weight

    def predict(self, mask: ArrayLike) -> list[Array]:
        """For each split, the labels that one mask predicts for its test rows, in their order."""
        flags = inputs.as_flags("mask", mask, 1, self.setup.n_columns)
        return self.setup.by_split(self.setup.classes[self._votes(flags[None], None)[0]])

    def predict_holdouts(self, masks: ArrayLike, tests: ArrayLike) -> Array:
        """The labels, (masks, test rows), that mask i predicts for rows `tests[i]` when trained on all other rows."""
        return self.setup.classes.take(self.votes(masks, tests))

    def votes(self, masks: ArrayLike, tests: ArrayLike | None) -> Array:
        """Each query's winner as a position in `setup.classes`, (masks, queries), on the splits or on hold-outs."""
        return self._votes(*self._checked(masks, tests))

    def averages(self, masks: ArrayLike, tests: ArrayLike | None, targets: Array, n_outputs: int) -> Floats:
        """(masks, n_outputs, queries): see `averages.average`. `targets` has an item for each row number."""
        flags, holdouts = self._checked(masks, tests)
        n_queries = len(self.setup.tested) if holdouts is None else holdouts.shape[1]
        outputs = np.zeros((len(flags), n_outputs, n_queries))
        step = max(self.setup.threads, NEIGHBOURS_AT_ONCE // (self.setup.k * n_queries))
        for first in range(0, len(flags), step):
            part = slice(first, first + step)
            neighbours = room_for_neighbours(len(flags[part]), n_queries, self.setup.k)
            self._pairwise.find(flags[part], None if holdouts is None else holdouts[part], neighbours)
            average(neighbours, targets, outputs[part])
        return outputs

    def _checked(self, masks: ArrayLike, tests: ArrayLike | None) -> tuple[Bools, Ints | None]:
        flags = inputs.as_flags("masks", masks, 2, self.setup.n_columns)
        return flags, None if tests is None else inputs.as_holdouts(tests, len(flags), self.setup.n_rows)

    def _votes(self, masks: Bools, tests: Ints | None) -> Array:
        return self._pairwise.labels(masks, tests)

    @cached_property
    def _pairwise(self) -> PairwiseSearch:
        return PairwiseSearch(self.setup)


def warm_up() -> None:
    """Compile the kernels, or load them from disk, so that no later call pays for it. Only the first call does work."""
    compiled_score()

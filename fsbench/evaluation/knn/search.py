"""Check the masks, and hand each to the quicker of two exact searches."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.knn import inputs
from fsbench.evaluation.knn.from_neighbours import average, room_for_neighbours, winners
from fsbench.evaluation.knn.kd_tree import tree_search
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise.pair_search import PairwiseSearch

NEIGHBOURS_AT_ONCE = 2**18  # Few enough to stay in the processor's cache until they are averaged.


class NeighbourSearch:
    """Answers the setup's queries under each mask. Given `tests`, mask i is asked about rows `tests[i]` instead."""

    def __init__(self, setup: KnnSetup) -> None:
        self.setup = setup
        self._is_tall = self.setup.n_rows >= tree_search.FEWEST_ROWS

    def errors(self, masks: ArrayLike) -> Floats:
        """The mean error over the splits for each of `masks`, (masks, columns) booleans."""
        flags = inputs.as_flags("masks", masks, 2, self.setup.n_columns)
        setup = self.setup
        if not self._is_tall:
            return self._pairwise.costs(flags) / setup.total_weight
        costs, truth = np.empty(len(flags), np.int64), setup.labels[setup.tested]
        for first in range(0, len(flags), setup.threads):
            part = slice(first, first + setup.threads)
            costs[part] = [setup.weights @ (labels != truth) for labels in self._votes(flags[part], None)]
        return costs / setup.total_weight

    def votes(self, masks: ArrayLike, tests: ArrayLike | None) -> Array:
        """Each query's winner as a position in `setup.classes`, (masks, queries), on the splits or on hold-outs."""
        return self._votes(*self._checked(masks, tests))

    def averages(self, masks: ArrayLike, tests: ArrayLike | None, targets: Array, n_outputs: int) -> Floats:
        """(masks, n_outputs, queries): see `from_neighbours.average`. `targets` goes by row number."""
        flags, holdouts = self._checked(masks, tests)
        n_queries = self.setup.n_queries(holdouts)
        outputs = np.zeros((len(flags), n_outputs, n_queries))
        step = max(self.setup.threads, NEIGHBOURS_AT_ONCE // (self.setup.k * n_queries))
        for first in range(0, len(flags), step):
            part = slice(first, first + step)
            average(self._neighbours(flags[part], None if holdouts is None else holdouts[part]), targets, outputs[part])
        return outputs

    def _checked(self, masks: ArrayLike, tests: ArrayLike | None) -> tuple[Bools, Ints | None]:
        flags = inputs.as_flags("masks", masks, 2, self.setup.n_columns)
        return flags, None if tests is None else inputs.as_holdouts(tests, len(flags), self.setup.n_rows)

    def _votes(self, masks: Bools, tests: Ints | None) -> Array:
        labels = np.empty((len(masks), self.setup.n_queries(tests)), np.int32)
        self._answer(masks, tests, labels, PairwiseSearch.write_labels, self._winners)
        return labels

    def _winners(self, neighbours: Array) -> Array:
        return winners(neighbours, self.setup.labels_by_number, len(self.setup.classes))

    def _neighbours(self, masks: Bools, tests: Ints | None) -> Array:
        neighbours = room_for_neighbours(len(masks), self.setup.n_queries(tests), self.setup.k)
        self._answer(masks, tests, neighbours, PairwiseSearch.write_neighbours, np.asarray)
        return neighbours

    def _answer(
        self,
        masks: Bools,
        tests: Ints | None,
        answers: Array,
        by_pairs: Callable[..., None],
        from_neighbours: Callable[[Array], Array],
    ) -> None:
        """Fill a line of `answers` for each mask: from a tree's neighbours where that is quicker, or else by pairs."""
        if not self._is_tall:
            by_pairs(self._pairwise, masks, tests, answers)
            return
        rest = []
        for i, neighbours in enumerate(tree_search.search_each(self.setup, masks, tests)):
            if neighbours is None:
                rest.append(i)
            else:
                answers[i] = from_neighbours(neighbours)
        if rest:
            remaining = np.empty_like(answers[: len(rest)])
            by_pairs(self._pairwise, masks[rest], None if tests is None else tests[rest], remaining)
            answers[rest] = remaining

    @cached_property
    def _pairwise(self) -> PairwiseSearch:
        return PairwiseSearch(self.setup)

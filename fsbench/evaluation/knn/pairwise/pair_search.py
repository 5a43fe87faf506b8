"""The search that compares every pair of rows, as the evaluator calls it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.evaluation.knn import inputs
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise import arrangement
from fsbench.evaluation.knn.pairwise.quantizing import store_rows
from fsbench.evaluation.knn.pairwise.scratch import PER_QUERY, memory, scratch_size
from fsbench.evaluation.knn.pairwise.stages import compiled_stages
from fsbench.evaluation.knn.pairwise.structures import EXCLUDED, Workload

# Work is counted in cells read: one prediction reads its columns once, and its search costs as much as a few columns.
SEARCH_COLUMNS = 16
WORTH_THREADS = 10**8  # Below this, starting threads takes longer than they save.
LONGEST_CALL = 4 * 10**10  # Python can only act on Ctrl-C between calls.

_NO_LABELS = np.empty((0, 0), np.int32)
_NO_NEIGHBOURS = np.empty((0, 0, 0), np.uint32)


class PairwiseSearch:
    """Answers the setup's queries. Given `tests`, mask i predicts rows `tests[i]` from all other rows instead."""

    def __init__(self, setup: KnnSetup) -> None:
        self._setup = setup
        folds, apart = arrangement.folds_of(setup)
        numbers = arrangement.arrange(setup, folds * apart)
        rows = setup.row_of[numbers]
        self._stored = store_rows(setup.values, rows, setup.labels[rows], numbers, setup.categorical)
        self._position_of = self._stored.by_number[setup.first_numbers]
        self._all_train = arrangement.exclusions((setup.first_numbers[rows] == numbers)[None])
        self._holdout_depth = arrangement.depth_needed(setup.k)
        test_rows = self._position_of[setup.tested]
        order = np.argsort(test_rows, kind="stable")
        self._workload = Workload(
            test_rows=test_rows[None, order].copy(),
            splits=setup.split_of[None, order].copy(),
            folds=folds[None, rows].astype(np.uint32, order="C"),
            excluded=arrangement.exclusions(setup.trains.take(numbers, axis=1)),
            places=order.astype(np.uint32),
            weights=setup.weights,
            depth=arrangement.depth_for(setup, folds),
        )
        self._scratch_size = scratch_size(self._stored)

    def costs(self, masks: Bools) -> Array:
        """Each mask's total weight of wrong labels."""
        return self._run(self._workload, masks, _NO_LABELS, _NO_NEIGHBOURS)

    def write_labels(self, masks: Bools, tests: Ints | None, labels: Array) -> None:
        """Fill `labels`, (masks, queries) int32, with the predictions."""
        self._run(self._workload if tests is None else self._holdouts(tests), masks, labels, _NO_NEIGHBOURS)

    def write_neighbours(self, masks: Bools, tests: Ints | None, neighbours: Array) -> None:
        """Fill `neighbours`, (masks, queries, k) uint32, with row numbers."""
        self._run(self._workload if tests is None else self._holdouts(tests), masks, _NO_LABELS, neighbours)

    def _holdouts(self, tests: Ints) -> Workload:
        test_rows, n_masks = self._position_of.take(tests), len(tests)
        splits, places, weights = arrangement.one_split_each(*tests.shape)
        excluded = self._all_train.repeat(n_masks, axis=0)
        excluded.put(
            test_rows if n_masks == 1 else test_rows + np.arange(n_masks)[:, None] * excluded.shape[1], EXCLUDED
        )
        return Workload(test_rows, splits, excluded.astype(np.uint32), excluded, places, weights, self._holdout_depth)

    def _run(self, workload: Workload, masks: Bools, labels: Array, neighbours: Array) -> Array:
        """Returns the costs. Also fills `labels` or `neighbours`, unless empty."""
        setup, predictions = self._setup, len(masks) * len(workload.places)
        if predictions * setup.n_rows * (setup.n_columns + SEARCH_COLUMNS) < WORTH_THREADS:
            return self._run_piece(workload, masks, labels, neighbours)
        work = setup.n_rows * (int(np.count_nonzero(masks)) // len(masks) + SEARCH_COLUMNS)
        threads = min(setup.threads, 1 + predictions * work // WORTH_THREADS)
        most = min(-(-predictions // threads), 1 + LONGEST_CALL // work)
        if most == predictions:
            return self._run_piece(workload, masks, labels, neighbours)
        pieces = list(arrangement.pieces(workload, len(masks), most))

        def run(piece: tuple[slice, Workload]) -> Array:
            which, part = piece
            return self._run_piece(part, masks[which], labels[which], neighbours[which])

        costs = np.zeros(len(masks), np.int64)
        with ThreadPoolExecutor(threads) as pool:
            for piece, cost in zip(pieces, (pool.map if threads > 1 else map)(run, pieces), strict=True):
                costs[piece[0]] += cost
        return costs

    def _run_piece(self, workload: Workload, masks: Bools, labels: Array, neighbours: Array) -> Array:
        costs = np.empty(len(masks), np.int64)
        scratch = memory(self._scratch_size + PER_QUERY * len(workload.places))
        if not compiled_stages()(self._stored, workload, self._setup.k, masks, scratch, labels, neighbours, costs):
            raise inputs.empty_mask()
        return costs

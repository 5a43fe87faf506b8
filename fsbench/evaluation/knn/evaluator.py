"""The evaluator's public face."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

from fsbench.arrays import Array, Bools, Floats
from fsbench.errors import InputError, unknown
from fsbench.evaluation.knn import inputs, plans
from fsbench.evaluation.knn.layout import EXCLUDED, Plan
from fsbench.evaluation.knn.levels import build_table
from fsbench.evaluation.knn.scoring import compiled_score
from fsbench.evaluation.knn.scratch import PER_ENTRY, memory, scratch_size

METRICS = ("accuracy", "balanced_accuracy")

# Work is counted in cells read: one prediction reads its columns once, and its search costs as much as a few columns.
SEARCH_COLUMNS = 16
WORTH_THREADS = 10**8  # Below this, starting threads takes longer than they save.
LONGEST_CALL = 4 * 10**10  # Python can only act on Ctrl-C between calls.

_NO_LABELS = np.empty((0, 0), np.int32)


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
        values = inputs.as_table(X)
        n_rows, n_columns = self._n_rows, self._n_columns = values.shape
        self._classes, labels = inputs.as_classes(y, n_rows)
        pairs = inputs.as_splits(splits, n_rows)
        coded = inputs.as_flags(
            "categorical", np.zeros(n_columns) if categorical is None else categorical, 1, n_columns
        )
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        copies = plans.copies_needed(pairs, n_rows)
        self._k = min(inputs.as_count("k", k), int(copies.sum()))
        self._threads = inputs.as_count("threads", threads)

        tests = [test for _, test in pairs]
        folds, apart = plans.folds_of(pairs, n_rows)
        numbers, originals, ranks = plans.arrange(copies, np.concatenate(tests), folds * apart)
        self._table = build_table(values.take(originals, axis=0), labels[originals], numbers, coded)
        self._first_copy = self._table.by_number[np.cumsum(copies) - copies]
        self._all_train = plans.exclusions(np.ones_like(copies), originals, ranks)[None]
        self._holdout_depth = plans.depth_needed(self._k)

        self._test_sizes = [len(test) for test in tests]
        weights, self._total_weight = plans.error_weights([labels[test] * (metric != "accuracy") for test in tests])
        queries = self._first_copy[np.concatenate(tests)]
        self._order = np.argsort(queries, kind="stable")
        counts = (np.bincount(train, minlength=n_rows) for train, _ in pairs)
        self._plan = Plan(
            queries=queries[None, self._order].copy(),
            splits=np.repeat(np.arange(len(tests), dtype=np.uint32), self._test_sizes)[None, self._order].copy(),
            folds=folds[None, originals].astype(np.uint32, order="C"),
            excluded=np.array([plans.exclusions(count, originals, ranks) for count in counts]),
            weights=weights[self._order],
            depth=plans.depth_for(self._k, pairs, folds, copies),
        )
        self._scratch_size = scratch_size(self._table)

    def errors(self, masks: ArrayLike) -> Floats:
        """The mean error over the splits for each of `masks`, (masks, columns) booleans."""
        flags = inputs.as_flags("masks", masks, 2, self._n_columns)
        return self._score(self._plan, flags, _NO_LABELS) / self._total_weight

    def predict(self, mask: ArrayLike) -> list[Array]:
        """For each split, the labels that one mask predicts for its test rows, in their order."""
        labels = np.empty(len(self._order), np.int32)
        labels[self._order] = self._predict(self._plan, inputs.as_flags("mask", mask, 1, self._n_columns)[None])[0]
        return np.split(self._classes[labels], np.cumsum(self._test_sizes[:-1], dtype=int))

    def predict_holdouts(self, masks: ArrayLike, tests: ArrayLike) -> Array:
        """The labels, (masks, test rows), that mask i predicts for rows `tests[i]` when trained on all other rows."""
        flags = inputs.as_flags("masks", masks, 2, self._n_columns)
        queries = self._first_copy.take(inputs.as_rows("tests", tests, 2, self._n_rows))
        n_masks, n_tests = queries.shape
        if n_masks != len(flags):
            raise InputError(f"tests must have a line for each of the {len(flags)} masks, not {n_masks}")
        splits, weights = plans.one_split_each(n_masks, n_tests)
        excluded = self._all_train.repeat(n_masks, axis=0)
        excluded.put(queries if n_masks == 1 else queries + np.arange(n_masks)[:, None] * excluded.shape[1], EXCLUDED)
        if n_tests >= self._n_rows and excluded.all(axis=1).any():
            raise InputError("tests holds every row of X; at least one must be left to train on")
        plan = Plan(queries, splits, excluded.astype(np.uint32), excluded, weights, self._holdout_depth)
        return self._classes.take(self._predict(plan, flags))

    def _predict(self, plan: Plan, masks: Bools) -> Array:
        labels = np.empty((len(masks), len(plan.weights)), np.int32)
        self._score(plan, masks, labels)
        return labels

    def _score(self, plan: Plan, masks: Bools, labels: Array) -> Array:
        """Each mask's total weight of wrong labels. Also fills `labels`, unless that is empty."""
        predictions = len(masks) * len(plan.weights)
        if predictions * self._n_rows * (self._n_columns + SEARCH_COLUMNS) < WORTH_THREADS:
            return self._score_piece(plan, masks, labels)
        work = self._n_rows * (int(np.count_nonzero(masks)) // len(masks) + SEARCH_COLUMNS)
        threads = min(self._threads, 1 + predictions * work // WORTH_THREADS)
        pieces = list(plans.pieces(plan, len(masks), min(-(-predictions // threads), 1 + LONGEST_CALL // work)))

        def run(piece: tuple[slice, slice, Plan]) -> Array:
            which, entries, part = piece
            return self._score_piece(part, masks[which], labels[which, entries])

        costs = np.zeros(len(masks), np.int64)
        with ThreadPoolExecutor(threads) as pool:
            for piece, cost in zip(pieces, (pool.map if threads > 1 else map)(run, pieces), strict=True):
                costs[piece[0]] += cost
        return costs

    def _score_piece(self, plan: Plan, masks: Bools, labels: Array) -> Array:
        costs = np.empty(len(masks), np.int64)
        scratch = memory(self._scratch_size + PER_ENTRY * len(plan.weights))
        if not compiled_score()(self._table, plan, self._k, masks, scratch, labels, costs):
            raise InputError("a mask is empty; each must select at least one column")
        return costs


def warm_up() -> None:
    """Compile the kernels, or load them from disk, so that no later call pays for it. Only the first call does work."""
    compiled_score()

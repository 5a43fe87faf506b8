"""Decide the order in which rows are stored and how long shortlists are, and cut a large workload into pieces."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise.structures import EXCLUDED, GROUP, MAX_DEPTH, Workload


def exclusions(trains: Bools) -> Array:
    """`Workload.excluded`, from a flag for each split and row that says whether the split trains on it."""
    n_splits, n_rows = trains.shape
    excluded = np.full((n_splits, n_rows + -n_rows % GROUP), EXCLUDED, np.int8)
    excluded[:, :n_rows] += trains
    return excluded


def arrange(setup: KnnSetup, folds: Ints) -> Ints:
    """The row numbers in the order in which the rows are stored.

    Test rows come first, fold by fold, so that whole blocks can be skipped. Within a fold the order is random, as
    shortlists do best when a block's rows are not alike.
    """
    never_tested = np.ones(len(setup.row_of), bool)
    never_tested[setup.first_numbers[setup.tested]] = False
    return np.lexsort((np.random.default_rng(0).random(len(never_tested)), folds[setup.row_of], never_tested))


def folds_of(setup: KnnSetup) -> tuple[Ints, bool]:
    """A fold for each row, and whether these are the splits' own test parts. If those overlap, each row is a fold."""
    folds = np.full(setup.n_rows, len(setup.trains))
    folds[setup.tested] = setup.split_of
    if (folds[setup.tested] != setup.split_of).any():
        return np.arange(setup.n_rows), False
    return folds, True


def depth_needed(k: int, share: float = 1.0) -> int:
    """How many rows nearly always hold k + 1 train rows, if those are `share` of all rows. 0 if that is too many."""
    depth = math.ceil((k + 1 + 2 * math.sqrt((k + 1) * (1 - share))) / share)
    return depth if depth <= MAX_DEPTH else 0


def depth_for(setup: KnnSetup, folds: Ints) -> int:
    """`Workload.depth`. A row is never on its own shortlist, so lists fail a split that trains on a test row."""
    if setup.trains[setup.split_of, setup.first_numbers[setup.tested]].any():
        return 0
    outside = len(setup.row_of) - np.bincount(folds, setup.repeats)[folds[setup.tested]]
    return depth_needed(setup.k, (np.count_nonzero(setup.trains, axis=1)[setup.split_of] / outside).min())


@lru_cache(maxsize=4)
def one_split_each(n_masks: int, n_tests: int) -> tuple[Array, Array, Array]:
    """A workload's splits, places and weights where each mask has a hold-out of its own."""
    splits = np.arange(n_masks, dtype=np.uint32).repeat(n_tests).reshape(n_masks, n_tests)
    return splits, np.arange(n_tests, dtype=np.uint32), np.zeros(n_tests, np.int64)


def pieces(workload: Workload, n_masks: int, most: int) -> Iterator[tuple[slice, Workload]]:
    """Pieces of about `most` predictions: which masks, and a workload with some or all of their queries."""
    n_queries = len(workload.places)
    step = max(most // n_queries, 1)
    for first in range(0, n_masks, step):
        masks = slice(first, first + step)
        lines = masks if len(workload.test_rows) > 1 else slice(None)
        for start in range(0, n_queries, most):
            queries = slice(start, start + most)  # Less than all only with one mask, so the arrays stay contiguous.
            test_rows, splits = workload.test_rows[lines, queries], workload.splits[lines, queries]
            yield (
                masks,
                workload._replace(
                    test_rows=test_rows, splits=splits, folds=workload.folds[lines], places=workload.places[queries]
                ),
            )

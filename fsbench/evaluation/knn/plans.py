"""Turn splits into plans, and cut a large job into pieces."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from fsbench.arrays import Array, Ints, Split
from fsbench.evaluation.knn.layout import EXCLUDED, GROUP, MAX_DEPTH, Plan


def copies_needed(splits: list[Split], n_rows: int) -> Ints:
    """How often each row must stand in the table: a row that a train part repeats (a bootstrap) votes that often."""
    copies = np.ones(n_rows, np.intp)
    for train, _ in splits:
        np.maximum(copies, np.bincount(train, minlength=n_rows), out=copies)
    return copies


def exclusions(counts: Ints, originals: Ints, ranks: Ints) -> Array:
    """A line of `Plan.excluded` that trains on each row of X `counts` times.

    Row i of the table is copy `ranks[i]` of row `originals[i]` of X.
    """
    line = np.full(len(ranks) + -len(ranks) % GROUP, EXCLUDED, np.int8)
    line[: len(ranks)][ranks < counts[originals]] = 0
    return line


def arrange(copies: Ints, tested: Ints, folds: Ints) -> tuple[Ints, Ints, Ints]:
    """For each row of the table: its number, its row of X, and which copy of that it is.

    Queries come first, fold by fold, so that whole blocks can be skipped. Within a fold the order is random, as
    shortlists do best when a block's rows are not alike.
    """
    originals = np.arange(len(copies)).repeat(copies)
    ranks = np.arange(len(originals)) - (np.cumsum(copies) - copies)[originals]
    idle = (ranks > 0) | (np.bincount(tested, minlength=len(copies)) == 0)[originals]
    numbers = np.lexsort((np.random.default_rng(0).random(len(ranks)), folds[originals], idle))
    return numbers, originals[numbers], ranks[numbers]


def folds_of(splits: list[Split], n_rows: int) -> tuple[Ints, bool]:
    """A fold for each row, and whether these are the splits' own test parts. If those overlap, each row is a fold."""
    folds = np.full(n_rows, len(splits))
    for i, (_, test) in enumerate(splits):
        if (folds[test] < i).any():
            return np.arange(n_rows), False
        folds[test] = i
    return folds, True


def depth_needed(k: int, share: float = 1.0) -> int:
    """How many rows nearly always hold k + 1 train rows, if that is their share of all. 0 if it is too many."""
    depth = math.ceil((k + 1 + 2 * math.sqrt((k + 1) * (1 - share))) / share)
    return depth if depth <= MAX_DEPTH else 0


def depth_for(k: int, splits: list[Split], folds: Ints, copies: Ints) -> int:
    """`Plan.depth`. Shortlists pass over a query's own row, so they cannot serve a split that trains on a test row."""
    if any((np.bincount(train, minlength=len(folds))[test]).any() for train, test in splits):
        return 0
    outside = copies.sum() - np.bincount(folds, copies)[folds]
    return depth_needed(k, min(len(train) / outside[test].max() for train, test in splits))


@lru_cache(maxsize=4)
def one_split_each(n_masks: int, n_tests: int) -> tuple[Array, Array]:
    """`Plan.splits` and `Plan.weights` where each mask has a hold-out of its own."""
    return np.arange(n_masks, dtype=np.uint32).repeat(n_tests).reshape(n_masks, n_tests), np.zeros(n_tests, np.int64)


def error_weights(strata: list[Ints]) -> tuple[Array, int]:
    """Whole weights, and their total, that give each split the same share and each of its strata the same within it.

    Whole numbers add up alike in any order, so equal errors give the very same float.
    """
    parts = []
    for stratum in strata:
        sizes = np.bincount(stratum)
        parts.append(sizes[stratum] * np.count_nonzero(sizes) * len(strata))
    denominators = np.concatenate(parts)
    weights = min(math.lcm(*set(denominators.tolist())), 2**62) // denominators.astype(np.int64)
    return weights, int(weights.sum())


def pieces(plan: Plan, n_masks: int, most: int) -> Iterator[tuple[slice, slice, Plan]]:
    """Which masks, which entries and the plan for them, in pieces of about `most` predictions."""
    n_entries = len(plan.weights)
    step = max(most // n_entries, 1)
    for first in range(0, n_masks, step):
        masks = slice(first, first + step)
        lines = masks if len(plan.queries) > 1 else slice(None)
        for start in range(0, n_entries, most):
            entries = slice(start, start + most)  # Less than all only with one mask, so the arrays stay contiguous.
            queries, splits = plan.queries[lines, entries], plan.splits[lines, entries]
            yield (
                masks,
                entries,
                Plan(queries, splits, plan.folds[lines], plan.excluded, plan.weights[entries], plan.depth),
            )

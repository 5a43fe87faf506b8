"""Turn splits into plans, and cut a large job into pieces."""

import math
from collections.abc import Iterator

import numpy as np

from fsbench.arrays import Array, Ints, Split
from fsbench.evaluation.knn.layout import EXCLUDED, GROUP, Plan


def copies_needed(splits: list[Split], n_rows: int) -> Ints:
    """How often each row must stand in the table: a row that a train part repeats (a bootstrap) votes that often."""
    copies = np.ones(n_rows, np.intp)
    for train, _ in splits:
        np.maximum(copies, np.bincount(train, minlength=n_rows), out=copies)
    return copies


def exclusions(counts: Ints, copies: Ints) -> Array:
    """A line of `Plan.excluded` that trains on each row `counts` times."""
    ends = np.cumsum(copies)
    line = np.full(ends[-1] + -ends[-1] % GROUP, EXCLUDED, np.int8)
    line[np.flatnonzero(np.arange(ends[-1]) < np.repeat(ends - copies + counts, copies))] = 0
    return line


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
            yield masks, entries, Plan(queries, splits, plan.excluded, plan.weights[entries])

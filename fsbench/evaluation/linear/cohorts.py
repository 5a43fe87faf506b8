"""How the kernels arrange the rows for up to eight splits.

A cohort is a set of rows that every split treats alike, such as one fold of a cross-validation. Any split's sums over
its train or test rows are then sums over cohorts, so each row is visited once for all the splits.
"""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Floats, Ints, Split

_ROOMY = 2**40  # A key below this can take in another count without overflowing.


class Cohorts(NamedTuple):
    starts: Ints  # Each cohort's first position, and the last one's end. Cohorts are padded to whole vectors.
    sizes: Ints
    groups: Ints
    row_at: Ints  # The row at each position, or -1 in the padding.
    in_train: Floats  # (cohorts, lanes): how often a split lists each of the cohort's rows among its train rows.
    in_test: Floats
    weight_at: Floats  # The weight of the row at each position.
    weights: Floats  # Their sum for each cohort.


def cohorts_of(splits: list[Split], groups: Ints, lanes: int, weights: Floats | None) -> Cohorts:
    """Rows of different `groups` never share a cohort. A row of weight 0, or one that no split lists, is in none."""
    counts = np.array([[np.bincount(split[side], minlength=len(groups)) for split in splits] for side in (0, 1)])
    used = np.flatnonzero(counts.any(axis=(0, 1)) & (True if weights is None else weights > 0))
    if (n_rows := len(used)) < len(groups):
        counts, groups = counts[:, :, used], groups[used]
    keys, bound, base = groups, int(groups.max()) + 1, int(counts.max()) + 1
    for line in counts.reshape(-1, n_rows):
        if bound > _ROOMY:
            keys, bound = np.unique(keys, return_inverse=True)[1], n_rows
        keys, bound = keys * base + line, bound * base
    order = keys.astype(np.min_scalar_type(bound)).argsort(kind="stable")
    ordered = keys[order]
    bounds = np.concatenate([[0], np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, [n_rows]])
    sizes, examples = bounds[1:] - bounds[:-1], order[bounds[:-1]]
    starts = np.concatenate([[0], (sizes + -sizes % lanes).cumsum()])
    row_at = np.full(starts[-1], -1)
    row_at[np.arange(n_rows) + (starts - bounds)[:-1].repeat(sizes)] = used[order]
    in_train, in_test = listed = np.zeros((2, len(sizes), lanes))
    listed[:, :, : len(splits)] = counts[:, :, examples].transpose(0, 2, 1)
    weight_at = (row_at >= 0) * (1.0 if weights is None else weights[row_at])
    totals = np.add.reduceat(weight_at, starts[:-1])
    return Cohorts(starts, sizes, groups[examples], row_at, in_train, in_test, weight_at, totals)

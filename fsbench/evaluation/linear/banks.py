"""Setting up a column store for each eight splits. This copies no column: the kernels load those that they need."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Floats, Ints, Split
from fsbench.compiled.structs import Filled
from fsbench.evaluation.linear.cohorts import Cohorts, cohorts_of
from fsbench.evaluation.linear.design import Categories
from fsbench.evaluation.linear.kernels.column_store import GROUPS, PER_GROUP, STORE
from fsbench.evaluation.linear.kernels.lanes import CHUNK, LANES
from fsbench.evaluation.linear.needs import Needs
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows

_KEPT_VALUES = 2**25  # Columns are kept up to this many numbers, or as many as the widest subset takes.
_KEPT_PAIRS = 2**18
_ALWAYS = 64  # A design of so many columns is taken whatever the number of rows.


class Bank(NamedTuple):
    """Up to eight consecutive splits, which a kernel fits together."""

    splits: range
    store: Filled
    cohorts: Cohorts
    max_width: int
    class_sizes: Floats  # (classes, lanes), the weight of the train rows.


def banks_of(rows: Rows, splits: list[Split], scorer: Scorer, scales: Floats | None, needs: Needs) -> list[Bank]:
    weights = rows.weights
    X = np.require(rows.X, float, ["A", "F" if rows.X.flags.f_contiguous else "C"])
    _require_bounds(rows, splits, scorer)
    first_column, codes = _design_columns(rows, scorer, needs)
    n_sources, n_columns = X.shape[1], int(first_column[-1])
    n_targets = n_columns - int(first_column[-2])
    groups = rows.y if needs.by_class else np.zeros(len(X), dtype=np.intp)
    n_groups, n_banks = max(scorer.n_classes, 2) if needs.by_class else 1, -(-len(splits) // LANES)
    n_pairs = min(n_columns * (n_columns + 1) // 2, _KEPT_PAIRS // n_banks) if needs.products else 1
    n_pairs = 1 << (n_pairs - 1).bit_length()
    shared = {
        "table": X.ravel("K"),
        "row_stride": X.strides[0] // 8,
        "column_stride": X.strides[1] // 8,
        "n_sources": n_sources,
        "target": rows.y.astype(float),
        "weighted": weights is not None,
        "scaled": scales is not None,
        "standardised": needs.standardised,
        "first_column": first_column,
        "codes": codes,
        "n_targets": n_targets,
        "n_groups": n_groups,
        "n_used": 0,
        "slot_of": n_columns,
        "counted": n_groups,
        "pair_mask": n_pairs - 1,
        "pair_tags": n_pairs,
        "pairs": 2 * n_pairs,
        "sources": n_sources + 1,
    }
    banks = []
    for first in range(0, len(splits), LANES):
        own = splits[first : first + LANES]
        cohorts, test_rows = cohorts_of(own, groups, LANES, weights), np.concatenate([test for _, test in own])
        if not len(test_rows):
            continue
        class_sizes = np.zeros((max(scorer.n_classes, 2), LANES))
        for lane, (train, _) in enumerate(own if scorer.n_classes else []):
            own_weights = None if weights is None else weights[train]
            class_sizes[:, lane] = np.bincount(rows.y[train], own_weights, len(class_sizes))
        tests_at = _whole_vectors(len(cohorts.row_at) + len(cohorts.sizes))
        # An odd number of vectors, so that columns do not compete for the same lines of the processor's cache.
        slot_length = _whole_vectors(tests_at + len(test_rows) + CHUNK) | LANES
        summary_length = GROUPS + PER_GROUP * n_groups
        room = _KEPT_VALUES // n_banks // (slot_length + summary_length * LANES)
        max_width = min(needs.max_width, n_columns - n_targets, max(n_sources + room, _ALWAYS))
        n_slots = min(n_columns, max(room, max_width + n_targets))
        store = STORE.fill(
            **shared,
            scales=0 if scales is None else scales[first:],
            n_cohorts=len(cohorts.sizes),
            cohort_starts=cohorts.starts,
            cohort_sizes=cohorts.sizes,
            cohort_weights=cohorts.weights,
            weight_at=cohorts.weight_at,
            cohort_groups=cohorts.groups,
            row_at=cohorts.row_at,
            in_train=cohorts.in_train,
            in_test=cohorts.in_test,
            group_sizes=class_sizes if needs.by_class else cohorts.weights @ cohorts.in_train,
            n_splits=len(own),
            test_rows=test_rows,
            test_starts=scorer.bounds[first : first + LANES + 1] - scorer.bounds[first],
            log_priors=_log_priors(class_sizes),
            n_slots=n_slots,
            values=n_slots * slot_length,
            ones=n_slots * slot_length // 8 + 8,
            slot_length=slot_length,
            tests_at=tests_at,
            summaries=n_slots * summary_length,
            max_width=max_width,
            columns=max_width + n_targets,
            slots=max_width + n_targets,
        )
        banks.append(Bank(range(first, first + len(own)), store, cohorts, max_width, class_sizes))
    return banks


def _require_bounds(rows: Rows, splits: list[Split], scorer: Scorer) -> None:
    """The kernels check no bounds."""
    n_rows, listed = len(rows.X), np.concatenate([side for split in splits for side in split])
    if len(rows.y) != n_rows or (scorer.n_classes and not 0 <= rows.y.min() <= rows.y.max() < scorer.n_classes):
        raise ValueError("y must have one value for each row, and its classes must be the scorer's")
    if np.diff(scorer.bounds).tolist() != [len(test) for _, test in splits]:
        raise ValueError("the scorer must be made for the same splits")
    if listed.min() < 0 or listed.max() >= n_rows or not all(len(train) for train, _ in splits):
        raise ValueError(f"each split must have train rows, and list rows by their numbers from 0 to {n_rows - 1}")


def _design_columns(rows: Rows, scorer: Scorer, needs: Needs) -> tuple[Ints, Floats]:
    """Where each source's columns begin in the design, with the target last, and the code that each one indicates."""
    counts, codes = Categories.of(rows)
    taken = counts <= needs.max_categories
    widths = np.maximum(counts, 1) * taken
    indicated = np.full(widths.sum(), np.nan)
    indicated[rows.categorical.repeat(widths)] = codes[taken.repeat(counts)]
    classes = np.arange(max(scorer.n_classes, 2))[-scorer.n_outputs :] if scorer.n_classes else [np.nan]
    targets = classes if needs.targets else []
    return np.concatenate([[0], widths, [len(targets)]]).cumsum(), np.concatenate([indicated, targets])


def _log_priors(class_sizes: Floats) -> Floats:
    with np.errstate(all="ignore"):
        logs = np.log(class_sizes / class_sizes.sum(axis=0))
        return logs if len(logs) > 2 else logs[1:] - logs[:1]


def _whole_vectors(length: int) -> int:
    return length + -length % LANES

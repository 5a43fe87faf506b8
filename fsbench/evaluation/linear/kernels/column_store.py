"""The design's columns and their products, for up to eight splits, each computed when a subset first needs it.

A short vector holds one number for each split. What is kept here has the same value whenever it is computed, so results
do not depend on which subsets came before.
"""

import math
from typing import Any

import numpy as np

from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.lowering import Vector
from fsbench.compiled.structs import FLOATS, INT, INTS, Struct, pointer
from fsbench.compiled.vectors import (
    bits,
    count_bits,
    full,
    lane,
    load,
    maximum,
    reinterpret,
    sqrt,
    store_until,
    total,
    where,
)
from fsbench.evaluation.linear.kernels.lanes import CHUNK, LANES, LONG, SHORT, VECTORS

_TINY = 1e-300  # Stands in for a divisor of 0.
_EIGHT_BYTES, _WORD = Vector(np.uint8, 8), Vector(np.int64, 1)

STORE = Struct(
    "store",
    # The table. Its columns are the sources, and the target is one more source after them.
    table=FLOATS,
    row_stride=INT,
    column_stride=INT,
    n_sources=INT,
    target=FLOATS,
    scales=FLOATS,  # (splits, sources), if `scaled`.
    scaled=INT,
    standardised=INT,  # Whether each column is instead scaled to a scatter of 1.
    # The design: one column for a numeric source, and one for each category of another.
    first_column=INTS,  # For each source. One with too many categories has no column.
    codes=FLOATS,  # For each column, the category that it indicates, or NaN.
    n_targets=INT,
    # The rows, as in `Cohorts`. Means and scatter are taken within groups, which are the classes or all the rows.
    n_cohorts=INT,
    cohort_starts=INTS,
    cohort_sizes=INTS,
    cohort_weights=FLOATS,
    weight_at=FLOATS,
    weighted=INT,  # Whether any of those is not 1.
    cohort_groups=INTS,
    row_at=INTS,
    in_train=VECTORS,
    in_test=VECTORS,
    n_groups=INT,
    group_sizes=VECTORS,
    n_splits=INT,
    test_rows=INTS,
    test_starts=INTS,
    log_priors=VECTORS,  # For each output; with two classes, the log-odds.
    # A slot holds one column's values: those of the cohorts, less each cohort's mean; those means; and from `tests_at`
    # the test rows, centred and scaled as each one's split has it.
    n_slots=INT,
    n_used=INT,
    slot_of=INTS,  # For each column, 1 + its slot, or 0.
    values=FLOATS,
    slot_length=INT,
    tests_at=INT,
    ones=pointer(np.uint8),  # For an indicator, a bit for each value above its cohort's mean.
    summaries=VECTORS,
    counted=VECTORS,
    # Products of two columns, over the train and the test rows. A newer pair may take an older one's place.
    pair_mask=INT,
    pair_tags=INTS,
    pairs=VECTORS,
    # The subset in hand, followed by the target's columns.
    max_width=INT,
    sources=INTS,
    columns=INTS,
    slots=INTS,
)
store_at = STORE.at

# A slot's summary. The scale and the means are in the table's units, and the rest is scaled.
SCALE, MEAN, REACH, GROUPS = range(4)  # The reach is the farthest that any row lies from the mean.
GROUP_MEAN, GROUP_SCATTER, PER_GROUP = range(3)


@kernel
def summary_of(store: Any, slot: int) -> Any:
    return store.summaries + slot * (GROUPS + PER_GROUP * store.n_groups)


@kernel
def _read(numbers: Any, place: int, code: float) -> float:
    return numbers[place] if code != code else 1.0 if numbers[place] == code else 0.0


@routine
def _load(store: Any, source: int, column: int, slot: int) -> None:
    is_target, code = source == store.n_sources, store.codes[column]
    numbers = store.target if is_target else store.table + source * store.column_stride
    stride = 1 if is_target else store.row_stride
    values, summary = store.values + slot * store.slot_length, summary_of(store, slot)
    groups, cohort_means = summary + GROUPS, values + store.cohort_starts[store.n_cohorts]
    for group in range(store.n_groups):
        store.counted[group] = groups[PER_GROUP * group] = groups[PER_GROUP * group + GROUP_SCATTER] = full(0.0, SHORT)
    # Means are built from differences, so that a constant's mean is exact and its scatter is 0.
    mean = rows = scatter = full(0.0, SHORT)
    low, high = math.inf, -math.inf
    for cohort in range(store.n_cohorts):
        start, size = store.cohort_starts[cohort], store.cohort_sizes[cohort]
        first, excess, squares = _read(numbers, store.row_at[start] * stride, code), 0.0, 0.0
        for at in range(start, start + size):
            values[at] = value = _read(numbers, store.row_at[at] * stride, code)
            excess += (value - first) * store.weight_at[at]
            low, high = value if value < low else low, value if value > high else high
        cohort_means[cohort] = cohort_mean = first + excess / store.cohort_weights[cohort]
        for at in range(start, store.cohort_starts[cohort + 1]):
            values[at] = value = values[at] - cohort_mean if at < start + size else 0.0
            squares += value * value * store.weight_at[at]
        weight, own = store.in_train[cohort] * store.cohort_weights[cohort], store.cohort_groups[cohort]
        rows += weight
        mean += (cohort_mean - mean) * (weight / maximum(rows, _TINY))
        before, group_summary = store.counted[own], groups + PER_GROUP * own
        store.counted[own] = before + weight
        share, shift = weight / maximum(before + weight, _TINY), cohort_mean - group_summary[GROUP_MEAN]
        added = store.in_train[cohort] * squares + shift * share * shift * before
        group_summary[GROUP_MEAN] += shift * share
        group_summary[GROUP_SCATTER] += added
        scatter += added
    for at in range(0, store.cohort_starts[store.n_cohorts] if code == code else 0, LANES):
        store.ones[(slot * store.slot_length + at) >> 3] = bits(load(values, at, SHORT) > 0.0)

    scale = full(1.0, SHORT)
    if store.standardised:
        scale = where(scatter > 0.0, 1.0 / sqrt(scatter), 0.0)
    elif store.scaled and code != code and not is_target:
        for split in range(store.n_splits):  # The test rows' place is free until they are written below.
            values[store.tests_at + split] = store.scales[split * store.n_sources + source]
        for split in range(store.n_splits, LANES):
            values[store.tests_at + split] = 1.0
        scale = load(values, store.tests_at, SHORT)
    summary[SCALE], summary[MEAN], summary[REACH] = scale, mean, maximum(high - mean, mean - low) * scale
    for group in range(store.n_groups):
        groups[PER_GROUP * group + GROUP_SCATTER] *= scale * scale
    tests = values + store.tests_at
    for split in range(store.n_splits):
        centre, factor = lane(mean, split), lane(scale, split)
        for at in range(store.test_starts[split], store.test_starts[split + 1]):
            tests[at] = (_read(numbers, store.test_rows[at] * stride, code) - centre) * factor


@routine
def select(store: Any, mask: Any) -> int:
    """Take up a subset, and return the number of its design's columns, or 0 if the kernels cannot take so many."""
    n_sources, sources, found = store.n_sources, store.sources, 0
    for start in range(0, n_sources, 8):
        if start + 8 > n_sources or bits(load(mask, start, _EIGHT_BYTES) != 0):
            for source in range(start, start + 8 if start + 8 < n_sources else n_sources):
                sources[found] = source
                found += mask[source]
    sources[found] = n_sources
    first_column, slot_of, width = store.first_column, store.slot_of, 0
    for i in range(found):
        count = first_column[sources[i] + 1] - first_column[sources[i]]
        width += count if count else store.max_width + 1
    if width > store.max_width:
        return 0
    n_columns = first_column[n_sources + 1]
    if store.n_slots < n_columns and store.n_used + width + store.n_targets > store.n_slots:
        store.n_used = 0
        for column in range(n_columns):
            slot_of[column] = 0
    place = 0
    for i in range(found + 1):
        for column in range(first_column[sources[i]], first_column[sources[i] + 1]):
            if not slot_of[column]:
                _load(store, sources[i], column, store.n_used)
                store.n_used += 1
                slot_of[column] = store.n_used
            store.columns[place], store.slots[place] = column, slot_of[column] - 1
            place += 1
    return width


@kernel
def _count_together(a: Any, b: Any, start: int, end: int, size: int) -> float:
    """Two indicators' product about their means, from their bits, which are a 64th of the memory to read."""
    of_a = of_b = both = 0
    for at in range(start >> 3, end >> 3, 8):
        own = -1 if 8 * at + 64 <= end else (1 << end - 8 * at) - 1
        x, y = _word(a, at) & own, _word(b, at) & own
        of_a, of_b, both = of_a + count_bits(x), of_b + count_bits(y), both + count_bits(x & y)
    return (both * size - of_a * of_b) / size


@kernel
def _word(flags: Any, at: int) -> int:
    return lane(reinterpret(load(flags, at, _EIGHT_BYTES), _WORD), 0)


@routine
def _multiply(store: Any, i: int, j: int, pair: Any) -> None:
    slot, other, code = store.slots[i], store.slots[j], store.codes[store.columns[i]] + store.codes[store.columns[j]]
    a, b = store.values + slot * store.slot_length, store.values + other * store.slot_length
    of_a, of_b, means_at = summary_of(store, slot), summary_of(store, other), store.cohort_starts[store.n_cohorts]
    weighted, weight_at = store.weighted, store.weight_at
    train = test = full(0.0, SHORT)
    for cohort in range(store.n_cohorts):
        start, end = store.cohort_starts[cohort], store.cohort_starts[cohort + 1]
        if code == code and not weighted:
            ones, length = store.ones, store.slot_length >> 3
            within = _count_together(
                ones + slot * length, ones + other * length, start, end, store.cohort_sizes[cohort]
            )
        else:
            sums = full(0.0, SHORT)
            for at in range(start, end, LANES):
                own = load(a, at, SHORT)
                sums += (own * load(weight_at, at, SHORT) if weighted else own) * load(b, at, SHORT)
            within = total(sums)
        mean = GROUPS + PER_GROUP * store.cohort_groups[cohort] + GROUP_MEAN
        shifts = (a[means_at + cohort] - of_a[mean]) * (b[means_at + cohort] - of_b[mean])
        product = shifts * store.cohort_weights[cohort] + within
        train += store.in_train[cohort] * product
        test += store.in_test[cohort] * product
    scale = of_a[SCALE] * of_b[SCALE]
    pair[0], pair[1] = train * scale, test * scale


@kernel
def products(store: Any, i: int, j: int) -> Any:
    """For the subset's columns i ≥ j, their product over the train rows and over the test rows, about train means."""
    high = store.columns[i]
    tag = (high * (high + 1) >> 1) + store.columns[j]
    place = tag & store.pair_mask
    if store.pair_tags[place] != tag + 1:
        store.pair_tags[place] = tag + 1
        _multiply(store, i, j, store.pairs + 2 * place)
    return store.pairs + 2 * place


@kernel
def group_offset(store: Any, j: int, group: int) -> Any:
    """A group's mean less that of all train rows, scaled, in the subset's column j. It is 0 for an absent group."""
    summary = summary_of(store, store.slots[j])
    offset = (summary[GROUPS + PER_GROUP * group + GROUP_MEAN] - summary[MEAN]) * summary[SCALE]
    return where(store.group_sizes[group] > 0.0, offset, 0.0)


@kernel
def load_tests(store: Any, j: int, at: int) -> Any:
    return load(store.values, store.slots[j] * store.slot_length + store.tests_at + at, LONG)


@kernel
def predict(store: Any, split: int, width: int, weights: Any, stride: int, intercept: float, out: Any) -> None:
    """Write a linear function of one split's test rows. Column j's weight is `weights[j * stride]`."""
    end = store.test_starts[split + 1]
    for at in range(store.test_starts[split], end, CHUNK):
        sums = full(0.0, LONG)
        for j in range(width):
            sums += load_tests(store, j, at) * weights[j * stride]
        store_until(out, at, sums + intercept, end)

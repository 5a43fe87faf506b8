"""Gaussian naive Bayes from each class's means and scatter."""

import math
from typing import Any

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.compiling import kernel
from fsbench.compiled.structs import FLOAT, Filled, Struct, lanes_of, start_of
from fsbench.compiled.vectors import full, lane, log, maximum, store_until, where
from fsbench.evaluation.linear.kernels.column_store import (
    GROUP_SCATTER,
    GROUPS,
    PER_GROUP,
    group_offset,
    load_tests,
    select,
    store_at,
    summary_of,
)
from fsbench.evaluation.linear.kernels.lanes import CHUNK, LANES, LONG, SHORT, VECTORS

_DENSITIES = Struct(
    "densities",
    smoothing=FLOAT,
    variances=VECTORS,  # Of each column, over all train rows.
    # (columns, classes) for one class, or for both of two: a row's logit gains factor × (value - mean)².
    means=VECTORS,
    factors=VECTORS,
)
densities_at = _DENSITIES.at


def densities(max_width: int, smoothing: float) -> Filled:
    return _DENSITIES.fill(smoothing=smoothing, variances=max_width, means=2 * max_width, factors=2 * max_width)


@kernel
def _scatter(store: Any, j: int, group: int) -> Any:
    return summary_of(store, store.slots[j])[GROUPS + PER_GROUP * group + GROUP_SCATTER]


@kernel
def _largest_variance(store: Any, model: Any, width: int) -> Any:
    largest = full(0.0, SHORT)
    for j in range(width):
        scatter = n_rows = full(0.0, SHORT)
        for group in range(store.n_groups):
            offset, size = group_offset(store, j, group), store.group_sizes[group]
            scatter += _scatter(store, j, group) + size * offset * offset
            n_rows += size
        model.variances[j] = variance = scatter / n_rows
        largest = maximum(variance, largest)
    return largest


@kernel
def _write(store: Any, model: Any, width: int, two: bool, constant: Any, out: Any) -> None:
    for split in range(store.n_splits):
        means, factors = lanes_of(model.means) + split, lanes_of(model.factors) + split
        end = store.test_starts[split + 1]
        for at in range(store.test_starts[split], end, CHUNK):
            sums = full(0.0, LONG)
            for j in range(width):
                values, place = load_tests(store, j, at), 2 * j * LANES
                distance = values - means[place]
                sums += distance * distance * factors[place]
                if two:
                    distance = values - means[place + LANES]
                    sums += distance * distance * factors[place + LANES]
            store_until(out, at, sums + lane(constant, split), end)


def naive_bayes_outputs(store_address: int, model_address: int, masks: Bools, out: Floats, start: int) -> int:
    store, model, undone = store_at(store_address), densities_at(model_address), 0
    n_masks, n_outputs, n_tests = out.shape
    two = n_outputs == 1  # The one output of two classes is the second's logit less the first's.
    for mask in range(n_masks):
        lines = start_of(out) + (mask * n_outputs * n_tests + start)
        width = select(store, start_of(masks) + mask * store.n_sources)
        if not width:
            lines[0] = math.nan
            undone += 1
            continue
        added = _largest_variance(store, model, width) * model.smoothing
        for output in range(n_outputs):
            constant = store.log_priors[output]
            for turn in range(2 if two else 1):
                group, half = output + turn, 0.5 if two and not turn else -0.5
                per_row = 1.0 / maximum(store.group_sizes[group], 1.0)
                for j in range(width):  # A column that is constant on the train rows is left out.
                    variance = where(model.variances[j] > 0.0, _scatter(store, j, group) * per_row + added, 1.0)
                    model.means[2 * j + turn] = group_offset(store, j, group)
                    model.factors[2 * j + turn] = where(model.variances[j] > 0.0, half / variance, 0.0)
                    constant += log(variance) * half
            _write(store, model, width, two, constant, lines + output * n_tests)
    return undone

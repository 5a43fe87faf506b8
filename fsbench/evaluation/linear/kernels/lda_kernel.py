"""Linear discriminant analysis from the products of columns about their classes' means."""

import math

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.structs import lanes_of, start_of
from fsbench.compiled.vectors import full, lane
from fsbench.evaluation.linear.kernels.cholesky import factorise, solve, system_at
from fsbench.evaluation.linear.kernels.column_store import group_offset, predict, products, select, store_at
from fsbench.evaluation.linear.kernels.lanes import LANES, SHORT


def lda_outputs(store_address: int, system_address: int, masks: Bools, out: Floats, start: int) -> int:
    store, system, undone = store_at(store_address), system_at(system_address), 0
    n_masks, n_outputs, n_tests = out.shape
    shrinkage, weights, n_rows = system.setting, system.weights, full(0.0, SHORT)
    for group in range(store.n_groups):
        n_rows += store.group_sizes[group]
    # With two classes, the one output is the second class's logit less the first's.
    shift, baseline = (1, 1.0) if n_outputs == 1 else (0, 0.0)
    for mask in range(n_masks):
        lines = start_of(out) + (mask * n_outputs * n_tests + start)
        width, trace = select(store, start_of(masks) + mask * store.n_sources), full(0.0, SHORT)
        for j in range(width):
            trace += products(store, j, j)[0]
        if not (width and factorise(system, store, width, 1.0 - shrinkage, trace * (shrinkage / width))):
            lines[0] = math.nan
            undone += 1
            continue
        for output in range(n_outputs):
            for j in range(width):
                weights[j] = (group_offset(store, j, output + shift) - group_offset(store, j, 0) * baseline) * n_rows
            solve(system, width)
            middle = full(0.0, SHORT)
            for j in range(width):
                middle += (group_offset(store, j, output + shift) + group_offset(store, j, 0) * baseline) * weights[j]
            intercept = store.log_priors[output] - middle * 0.5
            for split in range(store.n_splits):
                own = lanes_of(weights) + split
                predict(store, split, width, own, LANES, lane(intercept, split), lines + output * n_tests)
    return undone

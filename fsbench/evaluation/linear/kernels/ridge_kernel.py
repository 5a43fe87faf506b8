"""Ridge regression from the products of columns. Its squared error needs no pass over the rows."""

import math
from typing import Any

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.compiling import kernel
from fsbench.compiled.structs import lanes_of, start_of
from fsbench.compiled.vectors import full, lane, maximum, total, where
from fsbench.evaluation.linear.kernels.cholesky import factorise, solve, system_at
from fsbench.evaluation.linear.kernels.column_store import MEAN, predict, products, select, store_at, summary_of
from fsbench.evaluation.linear.kernels.lanes import LANES, SHORT


@kernel
def _fit(store: Any, system: Any, width: int, target: int) -> None:
    for j in range(width):
        system.weights[j] = products(store, width + target, j)[0]
    solve(system, width)


def ridge_outputs(store_address: int, system_address: int, masks: Bools, out: Floats, start: int) -> int:
    store, system, undone = store_at(store_address), system_at(system_address), 0
    n_masks, n_outputs, n_tests = out.shape
    for mask in range(n_masks):
        lines = start_of(out) + (mask * n_outputs * n_tests + start)
        width = select(store, start_of(masks) + mask * store.n_sources)
        if not (width and factorise(system, store, width, 1.0, full(system.setting, SHORT))):
            lines[0] = math.nan
            undone += 1
            continue
        for output in range(n_outputs):
            _fit(store, system, width, output)
            intercept = summary_of(store, store.slots[width + output])[MEAN]
            code = store.codes[store.columns[width + output]]
            if code == code:  # From a class's indicator to targets of -1 and 1.
                prior = store.log_priors[output]
                intercept = where(math.inf > prior * prior, 2.0 * intercept - 1.0, prior)
                for j in range(width):
                    system.weights[j] *= 2.0
            for split in range(store.n_splits):
                weights = lanes_of(system.weights) + split
                predict(store, split, width, weights, LANES, lane(intercept, split), lines + output * n_tests)
    return undone


def ridge_scores(store_address: int, system_address: int, masks: Bools, out: Floats, start: int) -> int:
    """Subtract the splits' weighted sums of squared errors from `out`, or in the first bank from a perfect score."""
    store, system, undone = store_at(store_address), system_at(system_address), 0
    weights, scores = system.weights, start_of(out)
    for mask in range(out.shape[0]):
        width = select(store, start_of(masks) + mask * store.n_sources)
        if not (width and factorise(system, store, width, 1.0, full(system.setting, SHORT))):
            scores[mask] = math.nan
            undone += 1
            continue
        _fit(store, system, width, 0)
        squares = products(store, width, width)[1]
        for i in range(width):
            sums = products(store, i, i)[1] * weights[i] * 0.5 - products(store, width, i)[1]
            for j in range(i):
                sums += products(store, i, j)[1] * weights[j]
            squares += sums * weights[i] * 2.0
        loss = total(maximum(0.0, squares) * system.error_weights[0])
        scores[mask] = (scores[mask] if start else system.perfect) - loss
    return undone

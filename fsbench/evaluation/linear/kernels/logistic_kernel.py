"""Logistic regression, fitted on each split from weights of 0.

Starting from another split's weights would be quicker. But those were fitted on this split's test rows, and the trace
of them that a tolerance leaves is enough to break ties between test rows in their labels' favour.

The first gradient and Hessian come from the stored products of columns, without a pass over the rows. L-BFGS corrects
that Hessian step by step, and a true one replaces it whenever that is expected to save more passes than it costs.
"""

import math
from typing import Any

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.structs import start_of
from fsbench.compiled.vectors import full, lane, load, total
from fsbench.compiled.vectors import store as put
from fsbench.evaluation.linear.kernels.column_store import (
    REACH,
    predict,
    products,
    select,
    store_at,
    summary_of,
)
from fsbench.evaluation.linear.kernels.lanes import LANES, SHORT
from fsbench.evaluation.linear.kernels.logistic_memory import logistic_at
from fsbench.evaluation.linear.kernels.logistic_passes import coupling, pack, padded, take_gradient, take_hessian
from fsbench.evaluation.linear.kernels.quasi_newton import add_multiple, dot, find_step, invert, remember
from fsbench.evaluation.linear.needs import MAX_HESSIAN

_TOLERANCE = 3e-6  # On the error of a row's logit.
_ROUNDING = 1e-15  # A step that promises a smaller gain for each row may follow only rounding errors,
_MAX_STALLS = 20  # so the fit ends after this many.
_MAX_PASSES = 2000
_MAX_BLIND_PASSES = 400  # Without a Hessian, a fit that needs more is left to NumPy, which inverts parts of one.
_CAUTIOUS = 40  # After this many passes, a long step must be certain to lower the loss.


@kernel
def _class_sum(store: Any, model: Any, split: int, number: int, j: int) -> float:
    """The weighted sum of the subset's column j over one class's train rows."""
    place, two = split * model.n_classes + number, store.n_targets == 1  # Of two classes, only one has an indicator.
    product = lane(products(store, model.block - 1 + (0 if two else model.classes[place]), j)[0], split)
    return model.class_weights[place] * (-product if two and not number else product)


@routine
def _prepare(store: Any, model: Any, split: int) -> float:
    """Set the first weights, gradient and Hessian, and return the sum of the rows' weights."""
    block, n_blocks, totals = model.block, model.n_blocks, model.totals + split * model.n_classes
    model.length = length = block * n_blocks
    model.labels_at = split * model.capacity
    for vector in model.weights, model.gradient, model.reach, model.step, model.left, model.right:
        for at in range(0, length + LANES, LANES):
            put(vector, at, full(0.0, SHORT))
    weight = squares = 0.0
    for c in range(n_blocks + 1):
        weight += totals[c]
        squares += totals[c] * totals[c]
    # The penalty's shape across classes is taken to be their covariance's, as it is for two classes or equal ones.
    relative = coupling(n_blocks, True) * (n_blocks + 1) / (weight - squares / weight)
    hessian, stride, n_rows = model.hessian, padded(block), lane(store.group_sizes[0], split)
    hessian[0], model.penalties[0], model.reach[0] = 1.0, 0.0, 1.0
    for i in range(1, block):
        hessian[i] = 0.0
        for j in range(1, i + 1):
            hessian[j * stride + i] = lane(products(store, i - 1, j - 1)[0], split) / n_rows
        variance = hessian[i * stride + i]
        model.penalties[i] = model.penalty if model.penalty else model.trace * (variance if variance < 1 else 1.0)
        model.reach[i] = lane(summary_of(store, store.slots[i - 1])[REACH], split)
        hessian[i * stride + i] += model.penalties[i] * relative
    invert(model, block)
    for c in range(n_blocks):
        model.weights[c * block] = math.log(totals[c + 1] / totals[0])
        for j in range(block):
            model.reach[c * block + j] = model.reach[j]
    for j in range(1, block):
        everyone = 0.0
        for c in range(n_blocks + 1):
            everyone += _class_sum(store, model, split, c, j - 1)
        for c in range(n_blocks):
            own = _class_sum(store, model, split, c + 1, j - 1)
            model.gradient[c * block + j] = everyone * totals[c + 1] / weight - own
    return weight


@kernel
def _size_of_step(model: Any) -> float:
    """About the most that the step changes any row's logit."""
    sums = full(0.0, SHORT)
    for at in range(0, model.length, LANES):
        change = load(model.step, at, SHORT) * load(model.reach, at, SHORT)
        sums += change * change
    return math.sqrt(total(sums))


@kernel
def _hessian_cost(model: Any) -> float:
    """The time to form and invert a Hessian, in passes for a gradient."""
    length, n_chunks = model.length, model.n_chunks
    one_pass = n_chunks * (5.0 * length + 60.0 * model.n_blocks) + 25.0 * length + 200.0
    pairs = (length + model.block) * (length + model.n_blocks) / 4.0
    return (
        math.inf
        if length > MAX_HESSIAN
        else (pairs * (2.2 * n_chunks + 6.0) + length * length * length / 12.0) / one_pass
    )


@routine
def _minimise(model: Any, split: int, weight: float) -> bool:
    length, weights, step, gradient = model.length, model.weights, model.step, model.gradient
    cost, exact = _hessian_cost(model), False
    passes = stalls = count = 0  # `count` is the number of steps since the Hessian was formed,
    drift, stretch, last_size, rate = 1.0, 1.0, math.inf, 0.0  # and `drift` is their total size.
    while passes < (_MAX_PASSES if length <= MAX_HESSIAN else _MAX_BLIND_PASSES):
        find_step(model, split, exact, count, stretch)
        size, promised = _size_of_step(model), dot(gradient, step, length)
        if not size < math.inf:
            return False
        # The share of the step that it may be wrong by. A Hessian changes about as fast as the logits.
        doubt = 4.0 if not exact else drift + size if drift + size < 2.0 else 2.0
        stalls += promised < _ROUNDING * weight
        if size * doubt < _TOLERANCE or stalls > _MAX_STALLS or promised <= 0:
            add_multiple(weights, weights, -1.0, step, length)
            return True
        if count:
            latest = size / last_size
            rate = latest if count == 1 else math.sqrt(rate * latest)
            remaining = math.log(_TOLERANCE / (size * doubt)) / math.log(rate) if rate < 1.0 else math.inf
            # Near the minimum one Hessian serves to the end, so it is bought early; a dear one needs more evidence.
            if remaining > cost + 3.0 and count >= (cost / 3.0 - 5.0 if size < 0.5 else cost):
                take_hessian(model)
                invert(model, length)
                exact, count, drift, stretch = True, 0, 0.0, 1.0
                continue

        share = 1.0
        if not passes:  # The first step is a least-squares fit, and this turns it into a discriminant analysis.
            explained = promised / (weight * model.n_blocks)
            share = 1.0 / (1.0 - explained) if explained < 0.75 else 4.0
        for at in range(0, length, LANES):
            put(model.previous, at, load(gradient, at, SHORT))
        while passes < _MAX_PASSES:
            add_multiple(model.trial, weights, -share, step, length)
            take_gradient(model, model.trial)
            passes += 1
            # The loss is convex, so its slope at the step's end tells whether the step went too far.
            rise = -dot(gradient, step, length) / promised
            if rise <= (0.9 if share * size < 0.1 else 0.4 if passes < _CAUTIOUS else 0.0):
                break
            share *= 0.5 if rise < 1.0 else 1.0 / (1.0 + rise) if rise < 9.0 else 0.1
        add_multiple(weights, weights, -share, step, length)
        stretch = remember(model, split, exact, count, share)
        count, drift, last_size = count + 1, drift + share * size, size
    return False


@kernel
def _write(store: Any, model: Any, split: int, n_outputs: int, n_tests: int, lines: Any) -> None:
    block, n_blocks, own = model.block, model.n_blocks, model.left
    classes = model.classes + split * model.n_classes
    for output in range(n_outputs if n_blocks + 1 < model.n_classes or not n_blocks else 0):
        missing = math.inf if n_outputs == 1 and classes[0] else -math.inf
        for at in range(store.test_starts[split], store.test_starts[split + 1]):
            lines[output * n_tests + at] = missing
    for c in range(1 if n_outputs == 1 else 0, n_blocks + 1):
        for j in range(block):  # Logits of several classes are shifted to a sum of 0, as scikit-learn's are.
            mean = 0.0
            for other in range(n_blocks if n_outputs > 1 else 0):
                mean += model.weights[other * block + j] / (n_blocks + 1)
            own[j] = (model.weights[(c - 1) * block + j] if c else 0.0) - mean
        predict(store, split, block - 1, own + 1, 1, own[0], lines + (classes[c] * n_tests if n_outputs > 1 else 0))


def logistic_outputs(store_address: int, model_address: int, masks: Bools, out: Floats, start: int) -> int:
    store, model, undone = store_at(store_address), logistic_at(model_address), 0
    n_masks, n_outputs, n_tests = out.shape
    for mask in range(n_masks):
        lines = start_of(out) + (mask * n_outputs * n_tests + start)
        width = select(store, start_of(masks) + mask * store.n_sources)
        model.block, done = width + 1, width > 0
        for split in range(store.n_splits):
            model.n_blocks = model.n_present[split] - 1
            if done and model.n_blocks > 0:
                weight = _prepare(store, model, split)
                pack(store, model, split)
                done = _minimise(model, split, weight)
            done = done and model.n_blocks >= 0
            if done:
                _write(store, model, split, n_outputs, n_tests, lines)
        if not done:
            lines[0] = math.nan
            undone += 1
    return undone

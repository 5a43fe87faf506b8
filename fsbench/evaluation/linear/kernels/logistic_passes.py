"""The logistic kernel's passes over one split's train rows: packing them, the gradient and the Hessian."""

from typing import Any

from fsbench.compiled.compiling import kernel
from fsbench.evaluation.linear.kernels.column_store import MEAN, SCALE, routine, summary_of
from fsbench.evaluation.linear.kernels.simd import (
    CHUNK,
    LANES,
    add_products,
    exp,
    if_equal,
    lane,
    larger,
    load_long,
    load_short,
    long,
    prefetch_long,
    put,
    short,
    total,
)

_TILE = 128  # Rows are packed this many at a time, so that what is written stays in the processor's cache.
_NEAR = 2**16  # More packed values than this do not fit the processor's nearer caches.


@kernel
def padded(length: int) -> int:
    return (length + LANES - 1) & -LANES


@kernel
def coupling(n_blocks: int, same: bool) -> float:
    """How the penalty ties two blocks together.

    scikit-learn penalises the one block of two classes, but with more classes each one's difference from their mean.
    """
    return 1.0 if n_blocks == 1 else (1.0 if same else 0.0) - 1.0 / (n_blocks + 1)


@routine
def pack(store: Any, model: Any, split: int) -> None:
    packed, block, done, means_at = model.packed, model.block, 0, store.cohort_starts[store.n_cohorts]
    for cohort in range(store.n_cohorts):
        if not lane(store.in_train[cohort], split):
            continue
        last = store.cohort_starts[cohort + 1]
        for start in range(store.cohort_starts[cohort], last, _TILE):
            end = start + _TILE if start + _TILE < last else last
            for j in range(block - 1):
                values, summary = store.values + store.slots[j] * store.slot_length, summary_of(store, store.slots[j])
                shift, scale = values[means_at + cohort] - lane(summary[MEAN], split), lane(summary[SCALE], split)
                for at in range(start + _TILE, last if last < end + _TILE else end + _TILE, CHUNK):
                    prefetch_long(values, at)
                for at in range(start, end, LANES):
                    row = done + at - start
                    place = (row & -CHUNK) * block + (j + 1) * CHUNK + (row & (CHUNK - 1))
                    put(packed, place, (load_short(values, at) + shift) * scale)
            done += end - start
    model.direction = 1
    model.n_chunks = n_chunks = (done + CHUNK - 1) // CHUNK
    for chunk in range(n_chunks):
        put(packed, chunk * block * CHUNK, long(1.0))
    for row in range(done, n_chunks * CHUNK, LANES):
        for j in range(1, block):
            put(packed, (row & -CHUNK) * block + j * CHUNK + (row & (CHUNK - 1)), short(0.0))


@kernel
def _turn(model: Any) -> tuple[int, int]:
    """The first chunk and the direction of a pass. It starts where the last one ended, among rows still in cache."""
    model.direction = -model.direction
    return 0 if model.direction > 0 else model.n_chunks - 1, model.direction


@kernel
def _logits(rows: Any, weights: Any, block: int) -> Any:
    even, odd = long(weights[0]), long(0.0)
    for j in range(1, block - 1, 2):
        odd += load_long(rows, j * CHUNK) * weights[j]
        even += load_long(rows, (j + 1) * CHUNK) * weights[j + 1]
    if not block & 1:
        odd += load_long(rows, (block - 1) * CHUNK) * weights[block - 1]
    return even + odd


@kernel
def _softmax(shares: Any, n_blocks: int, top: Any) -> None:
    sums = exp(0.0 - top)
    for c in range(n_blocks):
        odds = exp(load_long(shares, c * CHUNK) - top)
        put(shares, c * CHUNK, odds)
        sums += odds
    inverse = 1.0 / sums
    for c in range(n_blocks):
        put(shares, c * CHUNK, load_long(shares, c * CHUNK) * inverse)


@routine
def take_gradient(model: Any, weights: Any) -> None:
    """Set the gradient of the penalised loss, and the rows' probabilities."""
    block, n_blocks, sums, gradient = model.block, model.n_blocks, model.sums, model.gradient
    labels, row_weights = model.all_labels + model.labels_at, model.all_row_weights + model.labels_at
    far = model.n_chunks * block * CHUNK > _NEAR
    for i in range(model.length):
        sums[i] = short(0.0)
    first, direction = _turn(model)
    for done in range(model.n_chunks):
        chunk = first + direction * done
        rows, shares = model.packed + chunk * block * CHUNK, model.shares + chunk * n_blocks * CHUNK
        if n_blocks == 1:
            put(shares, 0, 1.0 / (1.0 + exp(0.0 - _logits(rows, weights, block))))
        else:
            top = long(0.0)
            for c in range(n_blocks):
                logits = _logits(rows, weights + c * block, block)
                put(shares, c * CHUNK, logits)
                top = larger(logits, top)
            _softmax(shares, n_blocks, top)
        for c in range(n_blocks):
            truth = if_equal(load_long(labels, chunk * CHUNK), c + 1, 1.0, 0.0)
            residuals = (load_long(shares, c * CHUNK) - truth) * load_long(row_weights, chunk * CHUNK)
            own = sums + c * block
            own[0] = add_products(own[0], residuals, long(1.0))
            for j in range(1, block):
                own[j] = add_products(own[j], residuals, load_long(rows, j * CHUNK))
                if far and not c:
                    prefetch_long(rows, (2 * direction * block + j) * CHUNK)
    shared = coupling(n_blocks, False) if n_blocks > 1 else 0.0
    for j in range(block):
        across = 0.0
        for i in range(j, model.length, block):
            across += weights[i]
        for i in range(j, model.length, block):
            gradient[i] = total(sums[i]) + model.penalties[j] * (weights[i] + shared * across)


@routine
def take_hessian(model: Any) -> None:
    """Set the Hessian's upper triangle, at the latest gradient's weights."""
    block, n_blocks, sums, stride = model.block, model.n_blocks, model.sums, padded(model.length)
    row_weights = model.all_row_weights + model.labels_at
    for a in range(n_blocks):
        for b in range(a, n_blocks):
            for i in range(block * (block + 1) >> 1):
                sums[i] = short(0.0)
            first, direction = _turn(model)
            for done in range(model.n_chunks):
                chunk = first + direction * done
                rows, shares = model.packed + chunk * block * CHUNK, model.shares + chunk * n_blocks * CHUNK
                curvatures = load_long(shares, a * CHUNK) * ((a == b) * 1.0 - load_long(shares, b * CHUNK))
                _add_outer_products(rows, block, curvatures * load_long(row_weights, chunk * CHUNK), sums, direction)
            corner, tie = model.hessian + (a * stride + b) * block, coupling(n_blocks, a == b)
            for i in range(block):
                own = sums + (i * (i + 1) >> 1)
                for j in range(i + 1):
                    corner[i * stride + j] = corner[j * stride + i] = total(own[j])
                corner[i * stride + i] += tie * model.penalties[i]


@kernel
def _add_outer_products(rows: Any, block: int, weights: Any, sums: Any, direction: int) -> None:
    """Add to a lower triangle, two lines at a time so that each load of a column serves both."""
    if block & 1:
        sums[0] = add_products(sums[0], weights, long(1.0))
    for i in range(block & 1, block, 2):
        column = load_long(rows, (i + 1) * CHUNK)
        first, second = load_long(rows, i * CHUNK) * weights, column * weights
        prefetch_long(rows, (direction * block + i) * CHUNK)
        prefetch_long(rows, (direction * block + i + 1) * CHUNK)
        upper = sums + (i * (i + 1) >> 1)
        lower = upper + (i + 1)
        for j in range(i + 1):
            other = load_long(rows, j * CHUNK)
            upper[j], lower[j] = add_products(upper[j], first, other), add_products(lower[j], second, other)
        lower[i + 1] = add_products(lower[i + 1], second, column)

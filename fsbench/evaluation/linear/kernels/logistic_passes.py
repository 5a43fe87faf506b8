"""The logistic kernel's passes over one split's train rows: packing them, the gradient and the Hessian."""

from typing import Any

from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.vectors import exp, full, lane, load, maximum, prefetch, total, where
from fsbench.compiled.vectors import store as put
from fsbench.evaluation.linear.kernels.column_store import MEAN, SCALE, summary_of
from fsbench.evaluation.linear.kernels.lanes import CHUNK, LANES, LONG, SHORT, add_products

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


@kernel
def _prefetch_chunk(numbers: Any, at: int) -> None:
    for start in range(0, CHUNK, LANES):
        prefetch(numbers, at + start)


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
                    _prefetch_chunk(values, at)
                for at in range(start, end, LANES):
                    row = done + at - start
                    place = (row & -CHUNK) * block + (j + 1) * CHUNK + (row & (CHUNK - 1))
                    put(packed, place, (load(values, at, SHORT) + shift) * scale)
            done += end - start
    model.direction = 1
    model.n_chunks = n_chunks = (done + CHUNK - 1) // CHUNK
    for chunk in range(n_chunks):
        put(packed, chunk * block * CHUNK, full(1.0, LONG))
    for row in range(done, n_chunks * CHUNK, LANES):
        for j in range(1, block):
            put(packed, (row & -CHUNK) * block + j * CHUNK + (row & (CHUNK - 1)), full(0.0, SHORT))


@kernel
def _turn(model: Any) -> tuple[int, int]:
    """The first chunk and the direction of a pass. It starts where the last one ended, among rows still in cache."""
    model.direction = -model.direction
    return 0 if model.direction > 0 else model.n_chunks - 1, model.direction


@kernel
def _logits(rows: Any, weights: Any, block: int) -> Any:
    even, odd = full(weights[0], LONG), full(0.0, LONG)
    for j in range(1, block - 1, 2):
        odd += load(rows, j * CHUNK, LONG) * weights[j]
        even += load(rows, (j + 1) * CHUNK, LONG) * weights[j + 1]
    if not block & 1:
        odd += load(rows, (block - 1) * CHUNK, LONG) * weights[block - 1]
    return even + odd


@kernel
def _softmax(shares: Any, n_blocks: int, top: Any) -> None:
    sums = exp(0.0 - top)
    for c in range(n_blocks):
        odds = exp(load(shares, c * CHUNK, LONG) - top)
        put(shares, c * CHUNK, odds)
        sums += odds
    inverse = 1.0 / sums
    for c in range(n_blocks):
        put(shares, c * CHUNK, load(shares, c * CHUNK, LONG) * inverse)


@routine
def take_gradient(model: Any, weights: Any) -> None:
    """Set the gradient of the penalised loss, and the rows' probabilities."""
    block, n_blocks, sums, gradient = model.block, model.n_blocks, model.sums, model.gradient
    labels, row_weights = model.all_labels + model.labels_at, model.all_row_weights + model.labels_at
    far = model.n_chunks * block * CHUNK > _NEAR
    for i in range(model.length):
        sums[i] = full(0.0, SHORT)
    first, direction = _turn(model)
    for done in range(model.n_chunks):
        chunk = first + direction * done
        rows, shares = model.packed + chunk * block * CHUNK, model.shares + chunk * n_blocks * CHUNK
        if n_blocks == 1:
            put(shares, 0, 1.0 / (1.0 + exp(0.0 - _logits(rows, weights, block))))
        else:
            top = full(0.0, LONG)
            for c in range(n_blocks):
                logits = _logits(rows, weights + c * block, block)
                put(shares, c * CHUNK, logits)
                top = maximum(logits, top)
            _softmax(shares, n_blocks, top)
        for c in range(n_blocks):
            truth = where(load(labels, chunk * CHUNK, LONG) == c + 1, 1.0, 0.0)
            residuals = (load(shares, c * CHUNK, LONG) - truth) * load(row_weights, chunk * CHUNK, LONG)
            own = sums + c * block
            own[0] = add_products(own[0], residuals, full(1.0, LONG))
            for j in range(1, block):
                own[j] = add_products(own[j], residuals, load(rows, j * CHUNK, LONG))
                if far and not c:
                    _prefetch_chunk(rows, (2 * direction * block + j) * CHUNK)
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
                sums[i] = full(0.0, SHORT)
            first, direction = _turn(model)
            for done in range(model.n_chunks):
                chunk = first + direction * done
                rows, shares = model.packed + chunk * block * CHUNK, model.shares + chunk * n_blocks * CHUNK
                curvatures = load(shares, a * CHUNK, LONG) * ((a == b) * 1.0 - load(shares, b * CHUNK, LONG))
                _add_outer_products(rows, block, curvatures * load(row_weights, chunk * CHUNK, LONG), sums, direction)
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
        sums[0] = add_products(sums[0], weights, full(1.0, LONG))
    for i in range(block & 1, block, 2):
        column = load(rows, (i + 1) * CHUNK, LONG)
        first, second = load(rows, i * CHUNK, LONG) * weights, column * weights
        _prefetch_chunk(rows, (direction * block + i) * CHUNK)
        _prefetch_chunk(rows, (direction * block + i + 1) * CHUNK)
        upper = sums + (i * (i + 1) >> 1)
        lower = upper + (i + 1)
        for j in range(i + 1):
            other = load(rows, j * CHUNK, LONG)
            upper[j], lower[j] = add_products(upper[j], first, other), add_products(lower[j], second, other)
        lower[i + 1] = add_products(lower[i + 1], second, column)

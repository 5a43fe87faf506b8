"""One tree from the rows' packed gradients and hessians.

Rows are never reordered. Each has the number of its leaf in a byte, and test rows follow the cuts as they are made.
"""

from typing import Any

import numpy as np

from fsbench.compiled.compiling import kernel
from fsbench.compiled.vectors import Vector, bits, count_bits, first_bit, full, load, store, where
from fsbench.evaluation.gbdt.kernels.histograms import LOW, best_cut, fill
from fsbench.evaluation.gbdt.kernels.memory import LANES, LONGS, WORD

_BYTES = Vector(np.uint8, WORD)


@kernel
def grow(fit: Any, tree: int, offer: Any, n_features: int) -> int:
    """Cut leaves, depth first, and return their number. An open leaf's histogram has the leaf's place on the stack."""
    n_blocks, sums, sizes, depths = (n_features + LANES - 1) // LANES, fit.sums, fit.sizes, fit.depths
    length = n_blocks * fit.n_bins * LANES
    for row in range(0, fit.n_rows, WORD):
        store(fit.leaves, row, full(0, _BYTES))
    fill(fit, fit.histograms, fit.everyone, fit.n_train, n_blocks)
    fit.open[0] = depths[0] = sums[0] = top = 0
    for at in range(fit.n_bins):
        sums[0] += fit.histograms[at * LANES]
    sizes[0], n_leaves, least = fit.n_train, 1, int((sums[0] & LOW) * fit.leaf_share - 1e-3) + 1

    while top >= 0:
        leaf, histogram = fit.open[top], fit.histograms + top * length
        top -= 1
        if sums[leaf] & LOW < 2 * least:
            continue
        gain, place, last = best_cut(fit, histogram, n_blocks, sums[leaf], least)
        if not gain:
            continue
        new, cut, below = n_leaves, (tree << fit.max_depth) + n_leaves, 0
        n_leaves += 1
        fit.cuts[3 * cut], fit.cuts[3 * cut + 1], fit.cuts[3 * cut + 2] = leaf, offer[place], last
        fit.gains[cut] = gain * (fit.hessian_scale / fit.gradient_scale) / fit.gradient_scale / 2
        for at in range(last + 1):
            below += histogram[(place // LANES * fit.n_bins + at) * LANES + place % LANES]
        moved = _move_rows(fit, fit.features + offer[place] * fit.n_rows, last, leaf, new)
        sums[new], sums[leaf] = sums[leaf] - below, below
        sizes[new], sizes[leaf] = moved, sizes[leaf] - moved
        depths[new] = depths[leaf] = depths[leaf] + 1
        if depths[leaf] < fit.max_depth:
            small = new if moved < sizes[leaf] else leaf
            _list_rows(fit, small)
            fill(fit, histogram + length, fit.listed, sizes[small], n_blocks)
            for at in range(0, length, LANES):
                store(histogram, at, load(histogram, at, LONGS) - load(histogram, length + at, LONGS))
            top += 2
            fit.open[top - 1], fit.open[top] = new + leaf - small, small
    return n_leaves


@kernel
def _move_rows(fit: Any, bins: Any, last: int, leaf: int, new: int) -> int:
    """Move a leaf's rows above the bin `last` to the leaf `new`, and count the train rows among them."""
    leaves, trained, count = fit.leaves, fit.trained, 0
    for row in range(0, fit.n_rows, WORD):
        before = load(leaves, row, _BYTES)
        moving = (before == leaf) & (load(bins, row, _BYTES) > last)
        store(leaves, row, where(moving, full(new, _BYTES), before))
        count += count_bits(bits(moving) & trained[row // WORD])
    return count


@kernel
def _list_rows(fit: Any, leaf: int) -> None:
    leaves, trained, listed = fit.leaves, fit.trained, fit.listed
    for row in range(0, fit.n_train, WORD):
        members, out = bits(load(leaves, row, _BYTES) == leaf) & trained[row // WORD], listed
        listed = listed + count_bits(members)
        while members:  # Eight at a time, for fewer mispredicted branches. Any surplus is overwritten.
            for place in range(8):
                out[place] = row + first_bit(members)
                members &= members - 1
            out = out + 8

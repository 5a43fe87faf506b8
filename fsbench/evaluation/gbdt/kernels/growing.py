"""One tree from the rows' gradients and hessians.

Both are rounded to whole numbers and packed in one word. So one addition puts a row in a histogram, sums are exact in
any order, and a leaf's histogram less that of one child is exactly the other child's.
"""

from typing import Any

import numpy as np

from fsbench.compiled.compiling import kernel
from fsbench.evaluation.gbdt.kernels.memory import BLOCK, WORD
from fsbench.evaluation.gbdt.kernels.stopgap import *
from fsbench.evaluation.linear.kernels.simd import LANES, larger, load_short, short, total

LOW = 2**32 - 1


@kernel
def pack(fit: Any) -> int:
    """Scale by powers of two that bring the sums just below 2³⁰, round, and return the sum of all rows."""
    gradients, hessians, weights, packed = fit.gradients, fit.hessians, fit.weights, fit.packed
    all_g = all_h = short(0.0)
    for row in range(0, fit.n_train, LANES):
        g, weight = load_short(gradients, row), load_short(weights, row)
        all_g += larger(g, 0.0 - g) * weight
        all_h += load_short(hessians, row) * weight
    fit.gradient_scale = g_scale = power_below(2.0**30 / (total(all_g) + 1e-200))
    fit.hessian_scale = h_scale = power_below(2.0**30 / (total(all_h) + 1e-200))
    for row in range(0, fit.n_train, LANES):
        g, h = load_short(gradients, row) * g_scale, load_short(hessians, row) * h_scale
        put_packed(packed, row, g, h, load_short(weights, row))


@kernel
def lay_out(fit: Any, offer: Any, n_features: int) -> None:
    """Put a row's bins side by side. The last block is filled up with its last feature, which never wins a tie."""
    for first in range(0, n_features, BLOCK):
        cells = fit.cells + first // BLOCK * fit.n_rows
        for lane in range(BLOCK):
            feature = first + BLOCK - 1 - lane
            bins = fit.features + offer[feature if feature < n_features else n_features - 1] * fit.n_rows
            for row in range(0, fit.n_train, LANES):
                spread(cells + row, bins + row, lane)


@kernel
def list_rows(fit: Any, leaf: int) -> None:
    leaves, trained, listed = fit.leaves, fit.trained, fit.listed
    for row in range(0, fit.n_train, WORD):
        bits, out = rows_in(leaves + row, leaf) & trained[row >> 6], listed
        listed = listed + count_ones(bits)
        while bits:  # Eight at a time, for fewer mispredicted branches. Any surplus is overwritten.
            for place in range(8):
                out[place] = row + lowest_one(bits)
                bits &= bits - 1
            out = out + 8


@kernel
def fill(fit: Any, histogram: Any, rows: Any, n_rows: int, n_blocks: int) -> None:
    packed = fit.packed
    for block in range(n_blocks):
        sums, cells = histogram + block * fit.n_bins * BLOCK, fit.cells + block * fit.n_rows
        for at in range(0, fit.n_bins * BLOCK, BLOCK):
            clear8(sums + at)
        for place in range(n_rows):
            word, both = cells[rows[place]], packed[rows[place]]
            for lane in range(BLOCK):
                sums[(word >> 8 * lane & 255) * BLOCK + lane] += both


@kernel
def best_cut(fit: Any, histogram: Any, n_blocks: int, both: int, least: int) -> tuple[float, int, int]:
    """The gain, the feature's place in the offer, and the bin. Ties go to the first feature and the lowest bin."""
    gains, places, n_bins, l2 = fit.best_gains, fit.best_places, fit.n_bins, fit.l2 * fit.hessian_scale
    for lane in range(BLOCK):
        gains[lane] = places[lane] = 0
    for block in range(n_blocks):
        scan_block(histogram, n_bins, block * n_bins, both, l2, least, gains, places)
    best, feature, last = 0.0, 0, 0
    for lane in range(BLOCK):
        if gains[lane] >= best:
            block = places[lane] // n_bins
            if gains[lane] > best or block * BLOCK + lane < feature:
                best, feature, last = gains[lane], block * BLOCK + lane, places[lane] - block * n_bins
    g = float(both >> 32)
    gain = best - g * g / ((both & LOW) + l2)
    return gain if gain > best * 2.0**-20 else 0.0, feature, last  # Any less is within the rounding of `best`.


@kernel
def grow(fit: Any, tree: int, offer: Any, n_features: int) -> int:
    """Cut leaves, depth first, and return their number. The histogram of an open leaf has its place on the stack."""
    n_blocks = (n_features + BLOCK - 1) // BLOCK
    size, leaves, sums = n_blocks * fit.n_bins * BLOCK, fit.leaves, fit.sums
    for row in range(fit.n_rows):
        leaves[row] = 0
    fill(fit, fit.histograms, fit.everyone, fit.n_train, n_blocks)
    fit.open[0] = fit.depths[0] = sums[0] = top = 0
    for at in range(0, fit.n_bins * BLOCK, BLOCK):
        sums[0] += fit.histograms[at]
    fit.sizes[0], n_leaves = fit.n_train, 1
    least = int((sums[0] & LOW) * (fit.leaf_share if fit.leaf_share < 1 else 1.0) - 1e-3) + 1
    while top >= 0:
        leaf, histogram = fit.open[top], fit.histograms + top * size
        top -= 1
        if sums[leaf] & LOW < 2 * least:
            continue
        gain, place, last = best_cut(fit, histogram, n_blocks, sums[leaf], least)
        if not gain > 0:
            continue
        new, cut, stay, moved = n_leaves, (tree << fit.max_depth) - tree + n_leaves - 1, 0, 0
        n_leaves += 1
        fit.cuts[3 * cut], fit.cuts[3 * cut + 1], fit.cuts[3 * cut + 2] = leaf, offer[place], last
        fit.gains[cut] = gain * (fit.hessian_scale / fit.gradient_scale) / fit.gradient_scale / 2
        for step in range(last + 1):
            stay += histogram[(place // BLOCK * fit.n_bins + step) * BLOCK + place % BLOCK]
        bins, trained = fit.features + offer[place] * fit.n_rows, fit.trained
        for row in range(0, fit.n_rows, WORD):
            moved += count_ones(move_rows(leaves + row, bins + row, leaf, last, new) & trained[row >> 6])
        sums[new], sums[leaf] = sums[leaf] - stay, stay
        fit.sizes[new], fit.sizes[leaf] = moved, fit.sizes[leaf] - moved
        fit.depths[new] = fit.depths[leaf] = fit.depths[leaf] + 1
        if fit.depths[leaf] < fit.max_depth:
            small, large = (new, leaf) if moved < fit.sizes[leaf] else (leaf, new)
            list_rows(fit, small)
            fill(fit, histogram + size, fit.listed, fit.sizes[small], n_blocks)
            for at in range(0, size, BLOCK):
                subtract8(histogram + at, histogram + size + at)
            top += 2
            fit.open[top - 1], fit.open[top] = large, small
    return n_leaves

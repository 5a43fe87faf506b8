"""Sums of gradients and hessians by bin, and the best cut that they show.

Both are rounded to whole numbers and packed in one word. So one addition puts a row in a histogram, sums are exact in
any order, and a leaf's histogram less that of one child is exactly the other child's.
"""

from typing import Any

import numpy as np

from fsbench.compiled.compiling import kernel, routine
from fsbench.compiled.vectors import (
    Vector,
    bits,
    count_bits,
    full,
    lane,
    load,
    maximum,
    reinterpret,
    rint,
    store,
    total,
    where,
)
from fsbench.evaluation.gbdt.kernels.memory import DOUBLES, LANES, LONGS, PAIRED_BINS

LOW = 2**32 - 1  # The half of a word that holds a hessian.
_PAIRS = LANES // 2
_PLACES, _OF_ROW, _WORD = Vector(np.uint16, LANES * _PAIRS), Vector(np.uint16, _PAIRS), Vector(np.int64, 1)
_SINGLES, _WHOLES, _HALF = Vector(np.float32, LANES), Vector(np.int32, LANES), Vector(np.int64, _PAIRS)


@kernel
def pack(fit: Any) -> None:
    """Scale by the powers of two that bring the sums of all rows' sizes to at most 2³⁰, and round."""
    gradients, hessians, weights, packed = fit.gradients, fit.hessians, fit.weights, fit.packed
    all_g = all_h = full(0.0, DOUBLES)
    for row in range(0, fit.n_train, LANES):
        all_g += abs(load(gradients, row, DOUBLES)) * load(weights, row, DOUBLES)
        all_h += load(hessians, row, DOUBLES) * load(weights, row, DOUBLES)
    fit.gradient_scale = g_scale = _scale(total(all_g))
    fit.hessian_scale = h_scale = _scale(total(all_h))
    for row in range(0, fit.n_train, LANES):
        # Rounded before it is weighted, so that a weight of 2 is exactly two copies.
        g = rint(rint(load(gradients, row, DOUBLES) * g_scale) * load(weights, row, DOUBLES))
        h = rint(rint(load(hessians, row, DOUBLES) * h_scale) * load(weights, row, DOUBLES))
        store(packed, row, full(full(g, _WHOLES), LONGS) << 32 | full(full(h, _WHOLES), LONGS))


@kernel
def _scale(size: float) -> float:
    exponent = reinterpret(full(2.0**30 / (size + 1e-200), DOUBLES), LONGS) >> 52
    return lane(reinterpret(exponent << 52, DOUBLES), 0)


@kernel
def lay_out(fit: Any, offer: Any, n_features: int) -> None:
    """Work out where each row adds to a block's histograms, four places to a word.

    The last block is filled up with copies of the last feature, which never win a tie.
    """
    features, n_rows, last = fit.features, fit.n_rows, n_features - 1
    for first in range(0, n_features, LANES):
        cells = fit.cells + first // LANES * 3 * n_rows * _PAIRS
        busy = 0
        for row in range(0, fit.n_train, LANES):
            low = high = full(0, LONGS)
            for pair in range(_PAIRS):
                one, other = first + pair, first + pair + _PAIRS
                low |= load(features, offer[one if one < last else last] * n_rows + row, LONGS) << 16 * pair
                high |= load(features, offer[other if other < last else last] * n_rows + row, LONGS) << 16 * pair
            store(cells, row * _PAIRS, reinterpret(low * LANES, _PLACES))
            store(cells, (n_rows + row) * _PAIRS, reinterpret(high * LANES, _PLACES))
            store(cells, (2 * n_rows + row) * _PAIRS, reinterpret((high * PAIRED_BINS + low) * _PAIRS, _PLACES))
            busy += count_bits(bits(low | high != 0))
        fit.sparse[first // LANES] = 5 * busy < fit.n_train


@kernel
def _keep_busy(fit: Any, pairs: Any, rows: Any, count: int) -> tuple[int, int]:
    """List the rows that are above the lowest bin in any feature of a block. Gives their number and the others' sum."""
    packed, busy, kept, rest = fit.packed, fit.busy, 0, 0
    for place in range(count):
        busy[kept] = row = rows[place]
        idle = lane(reinterpret(load(pairs, row * _PAIRS, _OF_ROW), _WORD), 0) == 0
        kept += 1 - idle
        rest += packed[row] * idle
    return kept, rest


@routine
def fill(fit: Any, histogram: Any, listed: Any, n_listed: int, n_blocks: int) -> None:
    """Many rows are first summed by pairs of features, which takes half as many additions."""
    packed, paired, n_bins, length = fit.packed, fit.paired, fit.n_bins, fit.n_rows * _PAIRS
    for block in range(n_blocks):
        sums, low = histogram + block * n_bins * LANES, fit.cells + block * 3 * length
        high, pairs = low + length, low + 2 * length
        for at in range(0, n_bins * LANES, LANES):
            store(sums, at, full(0, LONGS))
        rows, count = listed, n_listed
        if fit.sparse[block]:
            rows, (count, rest) = fit.busy, _keep_busy(fit, pairs, listed, n_listed)
            store(sums, 0, full(rest, LONGS))
        if n_bins > PAIRED_BINS or 2 * count < n_bins * n_bins:
            for place in range(count):
                at, both = rows[place] * _PAIRS, packed[rows[place]]
                for pair in range(_PAIRS):
                    sums[low[at + pair] + pair] += both
                    sums[high[at + pair] + pair + _PAIRS] += both
            continue
        for place in range(count):
            at, both = rows[place] * _PAIRS, packed[rows[place]]
            for pair in range(_PAIRS):
                paired[pairs[at + pair] + pair] += both
        for other in range(n_bins):
            line, line_sums = paired + other * PAIRED_BINS * _PAIRS, full(0, _HALF)
            for one in range(n_bins):
                own = load(line, one * _PAIRS, _HALF)
                line_sums += own
                store(sums, one * LANES, load(sums, one * LANES, _HALF) + own)
                store(line, one * _PAIRS, full(0, _HALF))
            store(sums, other * LANES + _PAIRS, load(sums, other * LANES + _PAIRS, _HALF) + line_sums)


@kernel
def best_cut(fit: Any, histogram: Any, n_blocks: int, both: int, least: int) -> tuple[float, int, int]:
    """The gain, the feature's place in the offer, and the bin. Ties go to the first feature and the lowest bin.

    `both` is the leaf's sum, and `least` the hessian that each side must have.
    """
    n_bins, l2 = fit.n_bins, fit.l2 * fit.hessian_scale
    all_g, all_h, scores, cuts = (
        full(both >> 32, _WHOLES),
        full(both & LOW, _WHOLES),
        full(0, _SINGLES),
        full(0, _WHOLES),
    )
    for block in range(n_blocks):
        left = full(0, LONGS)
        for at in range(block * n_bins, (block + 1) * n_bins - 1):
            left += load(histogram, at * LANES, LONGS)
            g, h = full(left >> 32, _WHOLES), full(left, _WHOLES)
            g_left, g_right = full(g, _SINGLES), full(all_g - g, _SINGLES)
            h_left, h_right = full(h, _SINGLES) + l2, full(all_h - h, _SINGLES) + l2
            score = (g_left * g_left * h_right + g_right * g_right * h_left) / (h_left * h_right)
            score = where((h >= least) & (all_h - h >= least), score, 0)
            cuts, scores = where(score > scores, full(at, _WHOLES), cuts), maximum(score, scores)
    best, place, last = 0.0, 0, 0
    for own in range(LANES):
        if lane(scores, own) >= best:
            block = lane(cuts, own) // n_bins
            if lane(scores, own) > best or block * LANES + own < place:
                best, place, last = lane(scores, own), block * LANES + own, lane(cuts, own) - block * n_bins
    gain = best - (both >> 32) * float(both >> 32) / ((both & LOW) + l2)
    return gain if gain > best * 2.0**-20 else 0.0, place, last  # Any less is within the rounding of `best`.

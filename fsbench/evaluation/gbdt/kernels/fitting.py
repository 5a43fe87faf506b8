"""The loop over trees, compiled for one loss at a time."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import int64

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.compiled import elementary
from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.gbdt.kernels.growing import grow, lay_out, pack
from fsbench.evaluation.gbdt.kernels.losses import LOSSES
from fsbench.evaluation.gbdt.kernels.memory import BLOCK, FIT, WORD, fit_at
from fsbench.evaluation.gbdt.objectives import Squared


@cache
def compiled(loss: str) -> Callable[[int], None]:
    differentiate, step = LOSSES[loss]

    def boost(address: int) -> None:
        fit = fit_at(address)
        for tree in range(fit.n_trees):
            turn = tree % fit.n_offers
            offer, n_features = fit.offers + fit.offer_starts[turn], fit.offer_starts[turn + 1] - fit.offer_starts[turn]
            if tree == 0 or fit.n_offers > 1:
                lay_out(fit, offer, n_features)
            differentiate(fit, tree)
            pack(fit)
            step(fit, tree, grow(fit, tree, offer, n_features))

    boost.__name__ = f"boost_{loss}"
    return entry_point(boost, int64, uses=[elementary.SOURCE])


def fit(objective: Squared, weights: Floats, features: Array, offers: Ints, starts: Ints, **s: Any) -> tuple[Array, ...]:
    n_train, n_rows, n_outputs = len(weights), features.shape[2], len(objective.start)
    width = 1 if n_outputs == 1 else -(-n_outputs // 8) * 8
    n_trees, most = s["n_trees"], 2 ** s["max_depth"]
    n_blocks = -(-np.diff(starts).max() // BLOCK)
    scores, (y, padded) = np.zeros((n_rows, width)), np.zeros((2, n_rows))
    scores[:, :n_outputs], y[:n_train], padded[:n_train] = objective.start, objective.y, weights
    cuts, gains, values = np.zeros((n_trees, most - 1, 3), int), np.zeros((n_trees, most - 1)), np.zeros((n_trees, most, width))
    cuts[:, :, 2] = 255
    sides = np.zeros((n_trees, width))
    if width > 1:
        sides[:, :n_outputs] = np.random.default_rng(0).permuted(np.tile(np.arange(n_outputs) % 2, (n_trees, 1)), axis=1)
    memory = FIT.fill(
        **s, longest=objective.longest_step, n_train=n_train, n_rows=n_rows, width=width, y=y, weights=padded,
        trained=np.packbits(padded > 0, bitorder="little").view(np.int64), features=features, n_offers=len(starts) - 1,
        offers=offers, offer_starts=starts, sides=sides,
        indicator=1.0 * (np.arange(2 * width) == width), gradients=np.zeros(n_rows), hessians=np.zeros(n_rows), gradient_scale=0,
        hessian_scale=0, packed=n_rows, cells=n_blocks * n_rows, leaves=n_rows, everyone=np.arange(n_train, dtype=np.int32),
        listed=n_rows + WORD, histograms=s["max_depth"] * n_blocks * s["n_bins"] * BLOCK, open=16, depths=most, sizes=most,
        sums=most, best_gains=BLOCK, best_places=BLOCK, steps=2 * most * width, scores=scores, cuts=cuts, gains=gains, values=values,
    )  # fmt: skip
    compiled(objective.name)(memory.address)
    return cuts, gains, values[:, :, :n_outputs], scores[:, :n_outputs]

"""The loop over trees, compiled for one loss at a time."""

from collections.abc import Callable
from functools import cache

from numba import int64

from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.gbdt.kernels.growing import grow
from fsbench.evaluation.gbdt.kernels.histograms import lay_out, pack
from fsbench.evaluation.gbdt.kernels.losses import LOSSES
from fsbench.evaluation.gbdt.kernels.memory import fit_at


@cache
def compiled(loss: str) -> Callable[[int], None]:
    """It takes the address of a filled `FIT`."""
    differentiate, step = LOSSES[loss]

    def boost(address: int) -> None:
        fit = fit_at(address)
        for tree in range(fit.n_trees):
            starts = fit.offer_starts + tree % fit.n_offers
            offer, n_features = fit.offers + starts[0], starts[1] - starts[0]
            if tree < fit.n_offers:
                lay_out(fit, offer, n_features)
            differentiate(fit, tree)
            pack(fit)
            step(fit, tree, grow(fit, tree, offer, n_features))

    boost.__name__ = f"boost_{loss}"
    return entry_point(boost, int64, unroll=True)

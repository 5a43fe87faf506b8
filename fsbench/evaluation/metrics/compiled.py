"""The metrics' entry points. Each is compiled, or loaded from disk, when it is first asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numba import boolean, float64, intp

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.metrics import label_kernels, loss_kernels, ranking_kernels

_OUTPUTS, _FLOATS, _INTS, _BY_SPLIT = float64[:, :, ::1], float64[::1], intp[::1], float64[:, ::1]


@cache
def of_classes(needs: str) -> tuple[Callable[..., None], tuple[str, ...]]:
    """The kernel for metrics of `labels` or of a `ranking`, and the names of those metrics in its order."""
    module: Any = label_kernels if needs == "labels" else ranking_kernels
    types = _OUTPUTS, boolean, intp, intp, _INTS, intp[:, ::1], _FLOATS, _INTS, _BY_SPLIT
    return entry_point(module.score, *types, unroll=needs == "ranking"), module.NAMES


@cache
def of_losses() -> tuple[Callable[..., None], tuple[str, ...]]:
    types = _OUTPUTS, intp, _FLOATS, _INTS, _FLOATS, _FLOATS, _BY_SPLIT
    return entry_point(loss_kernels.score, *types), loss_kernels.NAMES


@cache
def probabilities() -> Callable[..., None]:
    return entry_point(loss_kernels.probabilities, _OUTPUTS, _FLOATS, _OUTPUTS)


def _mean_of_splits(by_split: Floats, counted: Bools, means: Floats) -> None:
    for mask in range(len(means)):
        total = splits = 0.0
        for split in range(len(counted)):
            total += by_split[split, mask] if counted[split] else 0.0
            splits += counted[split]
        means[mask] = total / splits


@cache
def mean_of_splits() -> Callable[..., None]:
    return entry_point(_mean_of_splits, _BY_SPLIT, boolean[::1], _FLOATS)

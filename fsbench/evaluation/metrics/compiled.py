"""The metrics' entry points. Each is compiled, or loaded from disk, when it is first asked for."""

from collections.abc import Callable
from functools import cache

from numba import boolean, float64, intp

from fsbench.basics.arrays import Bools, Floats
from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.metrics import label_kernels, loss_kernels, ranking_kernels, weighted_ranking

_OUTPUTS, _FLOATS, _INTS, _TABLE = float64[:, :, ::1], float64[::1], intp[::1], float64[:, ::1]


def mean_of_splits(by_split: Floats, counted: Bools, means: Floats) -> None:
    for mask in range(len(means)):
        total = splits = 0.0
        for split in range(len(counted)):
            total += by_split[split, mask] if counted[split] else 0.0
            splits += counted[split]
        means[mask] = total / splits


_ARGUMENTS: dict[Callable[..., None], tuple[object, ...]] = {
    label_kernels.score: (_OUTPUTS, boolean, intp, intp, _INTS, _FLOATS, _INTS, _TABLE, _FLOATS, _INTS, _INTS, _TABLE),
    ranking_kernels.score: (_OUTPUTS, intp, intp, _INTS, intp[:, ::1], _FLOATS, _INTS, _TABLE),
    weighted_ranking.score: (_OUTPUTS, intp[:, :, ::1], boolean, intp, _INTS, _FLOATS, _FLOATS, _FLOATS),
    loss_kernels.score: (_OUTPUTS, intp, _FLOATS, _FLOATS, _INTS, _FLOATS, _FLOATS, _TABLE),
    loss_kernels.probabilities: (_OUTPUTS, _FLOATS, _OUTPUTS),
    mean_of_splits: (_TABLE, boolean[::1], _FLOATS),
}


@cache
def load(function: Callable[..., None]) -> Callable[..., None]:
    return entry_point(function, *_ARGUMENTS[function], unroll=function is ranking_kernels.score)

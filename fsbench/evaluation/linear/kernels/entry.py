"""The signature that the four models' kernels share."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from numba import boolean, float64, int64

from fsbench.compiled.compiling import entry_point
from fsbench.evaluation.linear import needs


@cache
def compiled(name: str, dimensions: int = 3) -> Callable[..., int]:
    """Compile "module:function". It takes (store, model, masks, out, start), the first two as addresses of structs.

    With three dimensions, `out` is (masks, outputs, test rows), and the store's test rows begin at `start`. It returns
    the number of masks that it has left undone, and writes NaN in the first place of each.
    """
    function = resolve_name(f"{__package__}.{name}")
    out = float64[:, :, ::1] if dimensions == 3 else float64[::1]
    return entry_point(function, int64, int64, boolean[:, ::1], out, int64, uses=[Path(needs.__file__)], unroll=True)

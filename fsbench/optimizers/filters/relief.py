"""ReliefF scores (Kononenko, "Estimating attributes: analysis and extensions of RELIEF", ECML 1994)."""

import numpy as np

from fsbench.arrays import Floats
from fsbench.evaluation.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, numeric, sampled

# A column's range is rounded to this many steps. Sums of whole numbers are quick and the same on every machine, and
# halves, thirds, ... tenths stay exact.
_STEPS = 5040
_MOST_ROWS = 10_000
_FEWEST_QUERIES, _MOST_QUERIES = 200, 2500
_WORK = 2_500_000_000  # queries × rows × columns


def prepare_relieff() -> None:
    """Load the compiled loop, so that the first call of `relieff` is as quick as the rest."""
    import fsbench.optimizers.filters.relief_kernel  # noqa: F401


def relieff(rows: Rows, rng: np.random.Generator, neighbours: int = 10) -> Floats:
    """Each column's score in [-1, 1]: how much more it differs among near rows of other classes than of a row's own.

    Nearness is Manhattan distance over ranges, and unordered codes differ by 0 or 1. Among equally near rows the
    earlier wins. A constant column scores 0. `rng` is used only on a large table, of which a sample of the rows is
    searched, from a sample of those.
    """
    from fsbench.optimizers.filters.relief_kernel import contrasts

    rows = sampled(rows, _MOST_ROWS, rng)
    table, y = numeric(rows), classes(rows.y)
    grid = table.X  # Our own copy, so it may be changed in place.
    grid *= table.share * _STEPS
    by_class = np.rint(grid, out=grid).astype(np.int16, order="C")[y.argsort(kind="stable")]
    count = min(max(_WORK // grid.size, _FEWEST_QUERIES), _MOST_QUERIES)
    queries = np.arange(len(y)) if len(y) <= count else np.sort(rng.choice(len(y), count, replace=False))
    starts = np.append(0, np.bincount(y).cumsum())
    return table.total(contrasts(by_class, starts, queries, neighbours)) / (_STEPS * len(queries))

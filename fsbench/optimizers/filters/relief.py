"""ReliefF scores, and RReliefF scores for a continuous target.

Kononenko, "Estimating attributes: analysis and extensions of RELIEF", ECML 1994. Robnik-Šikonja and Kononenko, "An
adaptation of Relief for attribute estimation in regression", ICML 1997.
"""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, is_continuous, numeric, sampled

# A column's range is rounded to this many steps. Sums of whole numbers are quick and the same on every machine, and
# halves, thirds, ... tenths stay exact.
_STEPS = 5040
_MOST_ROWS = 10_000
_FEWEST_QUERIES, _MOST_QUERIES = 200, 2500
_WORK = 2_500_000_000  # The limit on queries × rows × columns. A query is a row whose neighbours are sought.


def prepare_relieff() -> None:
    """Load the compiled loop, so that the first call of `relieff` is as quick as the rest."""
    import fsbench.optimizers.filters.relief_kernel  # noqa: F401


def relieff(rows: Rows, rng: np.random.Generator, neighbours: int = 10) -> Floats:
    """Each column's score in [-1, 1]: how much more it differs among near rows of other classes than of a row's own.

    For a continuous target: how much more it differs among near rows when their targets differ than when they agree.
    Nearness is Manhattan distance over ranges, and unordered codes differ by 0 or 1. Among equally near rows the
    earlier wins. A constant column scores 0. `rng` is used only on a large table, of which a sample of the rows is
    searched, from a sample of those.
    """
    from fsbench.optimizers.filters.relief_kernel import contrasts, regression_kernel

    rows = sampled(rows, _MOST_ROWS, rng)
    table, y = numeric(rows), classes(rows.y)
    grid = table.X  # Our own copy, so it may be changed in place.
    grid *= table.share * _STEPS
    X = np.rint(grid, out=grid).astype(np.int16, order="C")
    count = min(max(_WORK // grid.size, _FEWEST_QUERIES), _MOST_QUERIES)
    queries = np.arange(len(y)) if len(y) <= count else np.sort(rng.choice(len(y), count, replace=False))
    if is_continuous(rows.y):
        target = (rows.y - rows.y.min()) / (np.ptp(rows.y) or 1.0)
        return table.total(regression_kernel()(X, target.astype(float), queries, neighbours)) / _STEPS
    by_class, starts = X[y.argsort(kind="stable")], np.append(0, np.bincount(y).cumsum())
    return table.total(contrasts(by_class, starts, queries, neighbours)) / (_STEPS * len(queries))

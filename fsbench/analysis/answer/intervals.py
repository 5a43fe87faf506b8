"""95% intervals from the repeats' held-out scores.

The repeats share their rows, so the variance of their mean does not vanish with their number. It is corrected as by
Nadeau and Bengio (Machine Learning 52, 2003).
"""

import math
from typing import NamedTuple

import numpy as np

from fsbench.analysis import stats
from fsbench.basics.arrays import Floats
from fsbench.data.table import Table
from fsbench.evaluation.metrics.registry import Metric

Interval = list[float]
_SHARES = ("labels", "ranking", "risks")  # Their metrics are shares of rows or of pairs, or are bounded as those are.


class Repeats(NamedTuple):
    """How much the repeats can tell.

    Attributes:
        overlap: The ratio of held-out rows to training rows, which stands for how alike two repeats' errors are.
        units: The number of independent rows.
    """

    overlap: float
    units: int

    @classmethod
    def of(cls, table: Table, n_train: float, n_test: float) -> "Repeats":
        units = table.n_units
        if len(table.classes) == 2:  # A rare class limits what the other's many rows can tell.
            units = min(units, 2 * int(np.bincount(table.y).min()))
        # Forward in time, two repeats hold out about half of the same rows.
        return cls(n_test / n_train if table.time is None else 1.0, units)

    def difference(self, differences: Floats) -> Interval | None:
        """For the mean of paired differences. One repeat gives none."""
        if len(differences) < 2:
            return None
        mean, half = stats.mean(differences), _quantile(differences) * self._error(differences)
        return [mean - half, mean + half]

    def score(self, scores: Floats, metric: Metric) -> Interval | None:
        """For the mean score. Near a perfect score the repeats vary less, so the interval reaches further down."""
        if len(scores) < 2:
            return None
        mean, error, t = stats.mean(scores), self._error(scores), _quantile(scores)
        if metric.needs in _SHARES:
            worst = -1 if metric.name == "matthews_corrcoef" else 0
            share, variance = (mean - worst) / (1 - worst), (error / (1 - worst)) ** 2
            rows = min(share * (1 - share) / variance, self.units) if variance else self.units
            return [worst + (1 - worst) * end for end in _wilson(share, rows, t)]
        # A loss varies in proportion to its size, so its logarithm gets the interval.
        loss = max(metric.best - mean, 1e-300)
        factor = math.exp(min(t * error / loss, 30))
        return [metric.best - loss * factor, metric.best - loss / factor]

    def _error(self, values: Floats) -> float:
        return (stats.std(values) or 0) * math.sqrt(1 / len(values) + self.overlap)


def _quantile(values: Floats) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(len(values) - 1, 1 - stats.ALPHA / 2))


def _wilson(share: float, rows: float, t: float) -> Interval:
    """Wilson's interval (1927) for a share of so many rows."""
    centre, half = rows * share + t**2 / 2, t * math.sqrt(rows * share * (1 - share) + t**2 / 4)
    return [max((centre - half) / (rows + t**2), 0), min(max((centre + half) / (rows + t**2), share), 1)]

"""Filters that compare two spreads of a column.

Fisher score: Duda, Hart and Stork, Pattern Classification, 2001. SPEC: Zhao and Liu, ICML 2007.
"""

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.encoding import categories, classes, is_continuous, numeric, sampled, standardised
from fsbench.optimizers.filters.ranking import TopShare

_SAME_ROW = 1e-9  # A squared distance that is only rounding.


class FisherScore(TopShare):
    def scores(self, rows: Rows, rng: np.random.Generator) -> Floats:
        """The spread between classes over that within them. A constant column comes last.

        For a continuous target it is the share of its variance that the column explains, which ranks as F does.
        """
        if is_continuous(rows.y):
            return _explained_share(rows)
        table, y = numeric(rows), classes(rows.y)
        centre = table.X.mean(axis=0)
        between, within = np.zeros((2, len(centre)))
        for label in range(y.max() + 1):
            members = table.X[y == label]
            between += len(members) * (members.mean(axis=0) - centre) ** 2
            within += len(members) * members.var(axis=0)
        signal, noise = table.total(between), table.total(within)
        return np.divide(signal, noise, out=np.where(signal > 0, np.inf, -np.inf), where=noise > 0)


class Spectrum(TopShare):
    """SPEC: prefers columns that vary little between similar rows. It does not use the target."""

    graph_rows: int = setting(4000, low=2, high=20_000)  # The graph joins all pairs, so a longer table is sampled.

    def scores(self, rows: Rows, rng: np.random.Generator) -> Floats:
        """−gᵀΛg / (1 − (gᵀξ)²), up to a common factor: smooth columns come first, and constant ones last.

        That ratio equals ½ Σ W_ab (x_a − x_b)² over the variance of x weighted by degree. On a wide table the weights
        between distinct rows vanish beside the diagonal's 1, so they are kept apart and relative to the largest.
        """
        table = numeric(sampled(rows, self.graph_rows, rng))
        X = (table.X - table.X.mean(axis=0)) * np.sqrt(table.share)
        squares = X * X
        lengths = squares.sum(axis=1)
        graph = X @ X.T
        graph *= -2
        graph += lengths
        graph += lengths[:, None]
        same = graph < _SAME_ROW
        if same.all():
            return np.full(rows.X.shape[1], -np.inf)
        graph[same] = np.inf
        nearest = graph.min()
        np.exp(np.subtract(nearest, graph, out=graph), out=graph)
        reach = graph.sum(axis=1)
        degree = same.sum(axis=1) + reach * np.exp(-nearest)
        roughness = table.total(reach @ squares - (X * (graph @ X)).sum(axis=0))
        spread = table.total(degree @ squares - (degree @ X) ** 2 / degree.sum())
        return np.divide(-roughness, spread, out=np.full(len(spread), -np.inf), where=spread > 0)


def _explained_share(rows: Rows) -> Floats:
    """R² of a line in each column, or of a mean for each category, adjusted for the number of parameters."""
    y, n = standardised(rows.y), len(rows.y)
    explained, parameters = (y @ standardised(rows.X) / n) ** 2, np.full(rows.X.shape[1], 2)
    for column in np.flatnonzero(rows.categorical):
        codes = categories(rows.X[:, column])
        explained[column] = (np.bincount(codes, y) ** 2 / np.bincount(codes)).sum() / n
        parameters[column] = codes.max() + 1
    adjusted = 1 - (1 - explained) * (n - 1) / np.maximum(n - parameters, 1)
    return np.where(np.ptp(rows.X, axis=0) > 0, adjusted, -np.inf)

"""Tables whose true columns are known: seven planted families, and the non-linear benchmark of Passemiers et al.
(Sci. Rep. 14, 2024)."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints

FAMILIES = ("linear", "rare", "skewed", "copies", "xor", "genes", "friedman")
NONLINEAR = {"ring": 2, "xor": 2, "ring+xor": 4, "ring+xor+sum": 6}  # With the number of true columns.
_NONLINEAR_ROWS = 833  # The paper's train part: five sixths of 1,000 rows.


class Planted(NamedTuple):
    """`source` gives for each column the true column that it is or copies, or -1."""

    X: Floats
    y: Array
    source: Ints

    def found(self, chosen: Array) -> tuple[int, int]:
        """How many of the true columns these stand for, and how many others they hold."""
        sources = self.source[chosen]
        true = len(set(sources.tolist()) - {-1})
        return true, len(sources) - true


def planted(family: str, seed: int) -> Planted:
    rng = np.random.default_rng([seed, FAMILIES.index(family)])
    shape = {"rare": (600, 40), "genes": (100, 2000), "friedman": (500, 50)}.get(family, (400, 40))
    n, true = shape[0], {"copies": 3, "xor": 2, "genes": 8}.get(family, 5)
    X, source = rng.normal(size=shape), list(range(true))
    if family == "xor":
        y = (X[:, 0] * X[:, 1] < 0) ^ (rng.random(n) < 0.05)
    elif family == "genes":
        y = rng.random(n) < 0.5
        X[:, :true] += y[:, None]
    elif family == "friedman":
        X = rng.random(shape)
        a, b, c, d, e = X.T[:5]
        y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + rng.normal(size=n)
    else:
        slope, shift = {"linear": (0.8, 0), "rare": (0.8, -3.3), "skewed": (1, 0), "copies": (1.5, 0)}[family]
        y = rng.logistic(size=n) < slope * X[:, :true].sum(axis=1) + shift
    if family == "skewed":
        X[:, :true] = np.exp(1.5 * X[:, :true])
    if family == "copies":
        source *= 5
        X[:, true:15] = X[:, source[true:]] + 0.2 * X[:, true:15]
    return _shuffled(X, y, source, rng)


def nonlinear(name: str, width: int, seed: int) -> Planted:
    rng = np.random.default_rng([seed, width, list(NONLINEAR).index(name)])
    X = rng.random((_NONLINEAR_ROWS, width))
    centred = X.T - 0.5
    off_ring = np.abs(np.hypot(centred[0], centred[1]) - 0.35)
    if name == "ring":
        y = off_ring <= 0.1151
    elif name == "xor":
        y = centred[0] * centred[1] <= 0
    elif name == "ring+xor":
        y = (off_ring <= 0.0704) | (-centred[2] * centred[3] >= 0.0337)
    else:
        total = X[:, 4] + X[:, 5] + rng.normal(0, 0.2, len(X))
        y = (off_ring <= 0.0479) | (-centred[2] * centred[3] >= 0.0598) | (total >= 1.4074)
    return _shuffled(2 * X - 1, y, list(range(NONLINEAR[name])), rng)


def widths(name: str) -> list[int]:
    """The number of true columns, and each larger power of two up to 2,048."""
    return [NONLINEAR[name], *(2**power for power in range(12) if 2**power > NONLINEAR[name])]


def _shuffled(X: Floats, y: Array, source: list[int], rng: np.random.Generator) -> Planted:
    order = rng.permutation(X.shape[1])
    sources = np.append(source, np.full(X.shape[1] - len(source), -1))
    return Planted(X[:, order], y.astype(np.intp) if y.dtype == bool else y, sources[order])

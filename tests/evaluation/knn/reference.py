"""The distance and tie rules written out plainly, and columns and splits that are built to strain them."""

import numpy as np


def nearest(X, train, test, mask, k, categorical):
    train = np.sort(train)
    distances = np.zeros((len(test), len(train)))
    with np.errstate(over="ignore", under="ignore"):
        for j in np.flatnonzero(mask):
            a, b = X[test, j, None], X[train, j]
            distances += (a != b) if categorical[j] else (a - b) * (a - b)
    return train[distances.argsort(axis=1, kind="stable")[:, :k]]


def reference(X, y, train, test, mask, k, categorical):
    return [np.bincount(y[rows]).argmax() for rows in nearest(X, train, test, mask, k, categorical)]


def scaled_levels(rng, n, levels):
    return rng.integers(levels + 1, size=n) / levels


COLUMNS = {
    "continuous": lambda rng, n: rng.normal(size=n),
    "binary": lambda rng, n: rng.integers(2, size=n),
    "sparse": lambda rng, n: rng.random(n) < 0.03,
    "whole": lambda rng, n: rng.integers(-3, 4, size=n),
    "wide whole": lambda rng, n: rng.integers(4, size=n) * 2 ** rng.integers(16) + rng.integers(2, size=n),
    "bytes": lambda rng, n: rng.choice([0, 1, 127, 128, 254, rng.choice([255, 256])], size=n),
    "same level": lambda rng, n: rng.choice([0, 1e-30, 1], size=n),
    "no distance": lambda rng, n: rng.choice([0, 1e-200, 1], size=n),
    "quarters": lambda rng, n: scaled_levels(rng, n, 4),
    "thirds": lambda rng, n: scaled_levels(rng, n, 3),
    "ninths": lambda rng, n: scaled_levels(rng, n, 9),
    "shifted binary": lambda rng, n: rng.integers(2, size=n) + rng.choice([0.1, 1e-20, 1e15, 2.0**53]),
    "constant": lambda rng, n: np.full(n, rng.choice([0, 0.1, -1e300])),
    "offset": lambda rng, n: 1e6 + rng.normal(size=n) * 1e-3,
    "scales": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-6, 10),
    "scaled thirds": lambda rng, n: scaled_levels(rng, n, 3) * 10.0 ** rng.integers(-6, 10),
    "near ties": lambda rng, n: rng.integers(3, size=n) + rng.normal(size=n) * 10.0 ** rng.integers(-16, -2),
    # Half-way between two coarse levels, so that rounding is at its worst, and in either direction.
    "half levels": lambda rng, n: np.r_[0, 2**14, rng.integers(3, size=n) + 0.5 + rng.normal(size=n) / 999][:n],
    "heavy tail": lambda rng, n: np.exp(rng.normal(size=n) * 5),
    "beyond float32": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.choice([-100, -30, 30, 100]),
    "overflow": lambda rng, n: rng.uniform(-1, 1, size=n) * rng.choice([1e153, 2e154, 1e200, 1.7e308]),
    "underflow": lambda rng, n: rng.integers(5, size=n) * rng.choice([5e-324, 2.0**-600, 1e-162, 1e-160]),
    "few codes": lambda rng, n: rng.integers(3, size=n),
    "many codes": lambda rng, n: rng.integers(300, size=n) * 65536.5,
}


def draw_split(rng, n):
    order, cut = rng.permutation(n), rng.integers(1, n)
    test = order[cut:][:60]
    return [
        (order[:cut], test),
        (order[:cut], rng.integers(n, size=20)),  # Test rows that repeat, or are train rows too.
        (rng.integers(n, size=n), test),
        (order[: rng.integers(1, 5)], test),
        (np.arange(0, n, 16), test),  # All in one vector lane.
    ][rng.choice(5, p=[0.6, 0.1, 0.1, 0.1, 0.1])]


def draw_scheme(rng, n):
    """Splits of the usual kinds, which shortlists serve."""
    order, folds = rng.permutation(n), rng.integers(rng.choice([2, 5, 40]), size=n)
    tests = [
        [np.flatnonzero(folds == fold) for fold in np.unique(folds)],
        [order[: n // rng.choice([2, 5])]],
        [rng.permutation(n)[: n // 10] for _ in range(10)],
        [rng.permutation(n)[: n // 3] for _ in range(3)],
    ][rng.integers(4)]
    trains = [np.setdiff1d(order, test) for test in tests]
    if rng.random() < 0.2:
        trains = [rng.choice(train, size=len(train)) for train in trains]
    return list(zip(trains, tests, strict=True))

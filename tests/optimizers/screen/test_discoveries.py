"""`fdr` on tables whose true columns are known."""

import numpy as np
import pytest

from benchmarks.discoveries import correlated, passed, plant
from fsbench import WrapperSelector


@pytest.mark.parametrize(
    ("shape", "labels", "correlation", "power"),
    [("bump", False, 0.5, 0.8), ("line", True, 0.5, 0.6), ("line", False, 0.9, 0.1)],
)
def test_the_share_of_false_columns_is_held(shape, labels, correlation, power):
    found = []
    for seed in range(12):
        X = correlated(500, 60, correlation, rng := np.random.default_rng(seed))
        y, true = plant(X, shape, labels, rng)
        right = np.isin(passed(X, y), true)
        found.append((right.sum() / len(true), (~right).sum() / max(len(right), 1)))
    assert np.mean(found, axis=0)[0] >= power
    assert np.mean(found, axis=0)[1] <= 0.12


def test_neither_of_two_copies_is_claimed():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 12))
    X[:, 7] = X[:, 2] + 0.01 * X[:, 7]
    assert passed(X, X[:, 2] + X[:, 4] + rng.normal(size=400)) == [4]


def test_the_selector_keeps_a_column_when_none_passes():
    table = np.random.default_rng(0).normal(size=(200, 11))
    selector = WrapperSelector(fdr=0.01, random_state=0).fit(table[:, 1:], table[:, 0])
    assert (len(selector.discoveries_), selector.support_.sum()) == (0, 1)

"""Robust scaling keeps straight lines, and a preparation can be applied again."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LinearRegression

from fsbench.data.target import Numbers
from fsbench.evaluation.splitting.preprocess import prepare


def skewed(seed, sigma=1.5):
    """Column 2 is a noisy copy of the skewed column 1, and 3 is skewed and unrelated."""
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(500, 5))
    return np.c_[z[:, 0], np.exp(sigma * np.c_[z[:, 1], z[:, 1] + 0.4 * z[:, 2], z[:, 3]])], 0.1 * z[:, 4]


def held_out_r2(X, y):
    X, trained = X.copy(), Numbers(y[:400]).tamed(straight=True)
    prepare(X, 400, np.zeros(X.shape[1], bool), "robust", y=y[:400])
    return LinearRegression().fit(X[:400], trained).score(X[400:], y[400:])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sigma", [0.7, 1.5])
@pytest.mark.parametrize("weights", [[1, 2, 0, 0], [1, 2, -2, 0], [1, 2, 0, 0.5]])
def test_a_straight_relation_between_skewed_columns_stays_straight(weights, sigma, seed):
    X, noise = skewed(seed, sigma)
    assert held_out_r2(X, X @ weights + noise) > 0.99


@pytest.mark.parametrize("seed", range(5))
def test_a_logarithmic_relation_still_gets_its_logarithm(seed):
    X, noise = skewed(seed)
    assert held_out_r2(X, X[:, 0] + np.log(X[:, 1]) + noise) > 0.95


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("wild", [1e6, -9999])
@pytest.mark.parametrize(("row", "column"), [(7, 0), (7, 1), (450, 0), (450, 1), (7, None)])
def test_one_wild_value_does_no_harm(row, column, wild, seed):
    X, noise = skewed(seed)
    X[row] = np.median(X, axis=0)  # What the row itself would have told is lost in any case.
    y = X @ [1, 2, 0, 0] + noise
    if column is None:
        y[row] = wild
    else:
        X[row, column] = wild
    assert held_out_r2(X, y) > 0.98


@pytest.mark.parametrize("scale", [False, True, "robust"])
def test_further_rows_are_prepared_as_held_out_ones_are(scale):
    X, noise = skewed(0)
    y, X = X[:, 1] + noise, np.c_[X, np.arange(500) % 7 // 2]
    X[::9, 0], X[410:415, 1:], X[420, 1] = np.nan, np.nan, 1e9
    categorical, whole = np.arange(5) == 4, X.copy()
    prepare(whole, 400, categorical, scale, y=y[:400])
    preparation = pickle.loads(pickle.dumps(prepare(X[:400].copy(), 400, categorical, scale, y=y[:400])))
    assert_array_equal(preparation.apply(X), whole)

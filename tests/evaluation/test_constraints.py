"""Forced columns and an exact size, with any optimizer."""

import numpy as np
import pytest

from fsbench import WrapperSelector
from fsbench.basics.errors import InputError

OPTIMIZERS = ["auto", "cbda", "pso", "sffs", "mrmr", "fcbf", "nsga2", "all_features"]


@pytest.fixture
def planted():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 12))
    return X, X[:, 3] + X[:, 8] > 0


def kept(X, y, optimizer="auto", **settings):
    settings = {"estimator": "knn", "scoring": "accuracy", "budget": 300, "random_state": 0} | settings
    return WrapperSelector(optimizer, **settings).fit(X, y).get_support(indices=True).tolist()


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_forced_columns_are_kept_and_count_toward_the_cap(planted, optimizer):
    columns = kept(*planted, optimizer, force=[0, 11], max_features=4)
    assert {0, 11} <= set(columns) and len(columns) <= 4


@pytest.mark.parametrize("settings", [{}, {"estimator": None, "scoring": None}])
def test_the_search_builds_on_the_forced_columns(planted, settings):
    assert kept(*planted, force=[3, 5], max_features=3, **settings) == [3, 5, 8]


@pytest.mark.parametrize("optimizer", ["auto", "cbda"])
def test_nothing_is_added_to_forced_columns_that_suffice(planted, optimizer):
    assert kept(*planted, optimizer, force=[3, 8], estimator="logistic", scoring=None) == [3, 8]


@pytest.mark.parametrize("settings", [{"force": range(12)}, {"force": [1, 2], "n_features_to_select": 2}])
def test_forced_columns_may_leave_no_choice(planted, settings):
    assert kept(*planted, estimator=None, **settings) == list(settings["force"])


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize(("size", "budget"), [(1, 100), (5, 100), (11, 1)])
def test_an_exact_size_is_met(planted, optimizer, size, budget):
    assert len(kept(*planted, optimizer, n_features_to_select=size, budget=budget)) == size


def test_an_exact_size_holds_the_true_columns(planted):
    columns = kept(*planted, n_features_to_select=5, force=[0], estimator=None, scoring=None)
    assert {0, 3, 8} <= set(columns) and len(columns) == 5


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_features_to_select": 13}, "only 12 feature"),
        ({"n_features_to_select": 3, "max_features": 2}, "above max_features"),
        ({"force": [0, 1, 2], "max_features": 2}, "count toward max_features"),
        ({"force": [12]}, "a position in force"),
        ({"force": ["x99"]}, "unknown column in force"),
    ],
)
def test_demands_that_cannot_be_met_are_refused(planted, settings, message):
    with pytest.raises(InputError, match=message):
        kept(*planted, **settings)

"""The least-squares screening and its ranking, against exhaustive search and SciPy."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import KFold

from fsbench.evaluation.models.evaluator import Rows
from fsbench.optimizers.screen.chi_square import critical_value
from fsbench.optimizers.screen.ranking import Ranking
from fsbench.optimizers.screen.screening import screen


def screened(X, y, *, forced=(), weights=None, **demands):
    rows, dim = Rows(X, y, np.zeros(X.shape[1], bool), weights), X.shape[1]
    mask = np.isin(np.arange(dim), forced)
    return screen(rows, list(KFold(5).split(X)), np.random.default_rng(0), mask, dim - len(forced), **demands)


def unexplained(X, y, columns):
    terms = np.column_stack([np.ones(len(y)), X[:, list(columns)]])
    return np.var(y - terms @ np.linalg.lstsq(terms, y)[0]) / np.var(y)


@pytest.mark.parametrize("seed", range(8))
def test_the_path_comes_close_to_the_best_subset_of_each_size(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(5000, 9)) @ (np.eye(9) + 0.3 * rng.normal(size=(9, 9)))
    y = X @ (rng.normal(size=9) * (np.arange(9) < 5)) + rng.normal(size=len(X))
    subsets = screened(X, y, flexible=False).subsets
    for size in range(1, 7):
        best = min(unexplained(X, y, own) for own in combinations(range(9), size))
        assert len(subsets[size]) == size
        assert unexplained(X, y, subsets[size]) <= best + 0.01


def test_a_swap_undoes_a_greedy_first_step():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 6))
    X[:, 2] = X[:, 0] + X[:, 1] + 0.7 * X[:, 2]
    found = screened(X, X[:, 0] + X[:, 1] + 0.2 * rng.normal(size=len(X)))
    assert [own.tolist() for own in found.subsets[1:3]] == [[2], [0, 1]]
    assert found.size == 2


def test_noise_seldom_passes():
    tables = (np.random.default_rng(seed).normal(size=(200, 21)) for seed in range(60))
    assert np.mean([screened(own[:, 1:], own[:, 0]).size > 0 for own in tables]) < 0.25


def test_the_relevant_columns_are_those_that_scipy_finds():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 30))
    y = X[:, :6] @ np.linspace(0.2, 0.5, 6) + rng.normal(size=len(X))
    passed = stats.false_discovery_control([stats.pearsonr(column, y).pvalue for column in X.T]) <= 0.05
    assert sorted(screened(X, y).relevant) == np.flatnonzero(passed).tolist()


@pytest.mark.parametrize("freedom", [1, 3, 20])
def test_critical_values_are_near_scipys(freedom):
    assert critical_value(0.01, freedom) == pytest.approx(stats.chi2.isf(0.01, freedom), rel=0.01)


def test_rows_without_weight_decide_nothing():
    X = np.random.default_rng(0).normal(size=(600, 4))
    counts = np.arange(600) % 2 == 0
    found = screened(X, np.where(counts, X[:, 1], 3 * X[:, 3]), weights=counts.astype(float))
    assert found.subsets[found.size].tolist() == [1]


def test_in_a_series_a_small_effect_passes_and_drifts_do_not():
    found = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X, order = rng.normal(size=(300, 10)).cumsum(axis=0), rng.permutation(300)
        X[:, 0] = rng.normal(size=300)
        y = X[:, 0] + rng.normal(size=300).cumsum()
        screening = screened(X[order], y[order], sequence=order)
        found.append(screening.subsets[screening.size].tolist())
    assert all(0 in own for own in found)
    assert np.mean([len(own) for own in found]) < 1.5


def test_a_long_list_follows_the_gains_and_takes_copies_last():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 6))
    X[:, 1] = X[:, 0] + 0.1 * X[:, 1]
    found = screened(X, 3 * X[:, 0] + 0.1 * rng.normal(size=500), forced=[5])
    ranking = Ranking(found, np.array([8.0, 9, 1, 3, 2, 0]))
    lists = [np.flatnonzero(ranking.subset(size)).tolist() for size in range(1, 6)]
    assert lists == [[0, 5], [0, 3, 5], [0, 3, 4, 5], [0, 2, 3, 4, 5], [0, 1, 2, 3, 4, 5]]
    assert np.flatnonzero(ranking.subset(1, by_gain=True)).tolist() == [1, 5]

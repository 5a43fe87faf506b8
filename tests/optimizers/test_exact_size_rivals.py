"""The usual ways to pick exactly k columns, against scikit-learn's and on planted tables."""

import sys

import numpy as np
import pytest
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, lars_path
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import scale

from fsbench.basics.errors import InputError
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.registry import make_optimizer

NAMES = ["lasso_path", "boosted_rfe", "abess", "forward"]


class LeastSquares:
    """The share of the target's variance that a subset leaves, with an indicator for each category and class."""

    def __init__(self, rows):
        self.rows = rows

    def errors(self, masks):
        X, y, categorical = self.rows[:3]
        target = y[:, None] if y.dtype == float else np.eye(y.max() + 1)[y]
        blocks = [x[:, None] == np.unique(x) if text else x[:, None] for x, text in zip(X.T, categorical, strict=True)]
        designs = (np.hstack([np.ones((len(y), 1)), *(blocks[j] for j in np.flatnonzero(mask))]) for mask in masks)
        return np.array([np.var(target - A @ np.linalg.lstsq(A, target)[0]) / np.var(target) for A in designs])


def chosen(name, rows, size, evaluator=LeastSquares, **settings):
    if name == "abess":
        pytest.importorskip("abess")
    rng = np.random.default_rng(0)
    problem = SubsetProblem(evaluator(rows), rows, Fitness(error_weight=1), rng, max_features=size)
    problem.exact_size = size
    make_optimizer(name, **settings).run(problem, rng)
    return np.flatnonzero(problem.best_of_each_size()[-1][0]).tolist()


def correlated(seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((150, 10)) + 0.7 * rng.standard_normal((150, 1))
    y = X @ rng.permutation(0.6 ** np.arange(10) * (-1) ** np.arange(10)) + 0.1 * rng.standard_normal(150)
    return Rows(X, y, np.zeros(10, dtype=bool))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_a_text_column_counts_once_and_in_any_order_of_its_codes(name, classes):
    rng = np.random.default_rng(classes)
    X = rng.random((400, 64))
    X[:, 0], X[:, 5], X[:, 9] = 0.5, np.arange(400) % 3, rng.integers(6, size=400)
    signal = 3 * X[:, 62] - 3 * X[:, 20] + 2 * (X[:, 5] == 1) + 0.3 * rng.standard_normal(400)
    y = signal.argsort().argsort() * classes // 400 if classes else signal
    assert chosen(name, Rows(X, y, np.isin(np.arange(64), [5, 9])), 3) == [5, 20, 62]


@pytest.mark.parametrize("name", NAMES)
def test_the_size_is_exact_where_few_columns_vary(name):
    X = np.zeros((40, 6))
    X[:, 4] = np.arange(40)
    found = chosen(name, Rows(X, np.arange(40) // 20, np.zeros(6, dtype=bool)), 3)
    assert len(found) == 3 and 4 in found


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [2, 4])
def test_the_lasso_gives_the_first_columns_of_the_exact_path(seed, size):
    rows = correlated(seed)
    active = lars_path(scale(rows.X), scale(rows.y), method="lasso")[2].T != 0
    assert chosen("lasso_path", rows, size) == np.flatnonzero(active[active.sum(axis=1) == size][0]).tolist()


def test_forward_selection_is_scikit_learns():
    class CrossValidated(LeastSquares):
        def errors(self, masks):
            X, y = self.rows[:2]
            return np.array([1 - cross_val_score(LinearRegression(), X[:, m], y, cv=KFold(2)).mean() for m in masks])

    rows = correlated(0)
    theirs = SequentialFeatureSelector(LinearRegression(), n_features_to_select=3, cv=KFold(2)).fit(rows.X, rows.y)
    assert chosen("forward", rows, 3, CrossValidated) == theirs.get_support(indices=True).tolist()


@pytest.mark.parametrize("seed", range(4))
def test_the_shortlist_leads_with_the_column_that_least_squares_would_add(seed):
    rows = correlated(seed)
    assert chosen("forward", rows, 6, candidates=1) == chosen("forward", rows, 6)


def test_elimination_keeps_columns_that_matter_only_together():
    X = np.random.default_rng(0).random((600, 12))
    y = ((X[:, 3] > 0.5) ^ (X[:, 8] > 0.5)).astype(np.intp)
    assert chosen("boosted_rfe", Rows(X, y, np.zeros(12, dtype=bool)), 2) == [3, 8]


def test_abess_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "abess.linear", None)
    with pytest.raises(InputError, match=r"pip install 'fsbench\[abess\]'"):
        make_optimizer("abess").prepare()

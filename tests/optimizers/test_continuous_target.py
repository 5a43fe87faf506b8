import numpy as np
import pytest
from sklearn.feature_selection import f_regression

from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.relief import relieff
from fsbench.optimizers.registry import make_optimizer


def table(seed, scale=1.0):
    rng = np.random.default_rng(seed)
    X = rng.random((300, 12))
    return Rows(X, scale * (3 * X[:, 7] - 2 * X[:, 2] + 0.2 * rng.standard_normal(300)), np.zeros(12, dtype=bool))


def order(name, rows):
    optimizer, rng = make_optimizer(name), np.random.default_rng(0)
    return (optimizer.rank if hasattr(optimizer, "rank") else optimizer.choose)(rows, rng).tolist()


@pytest.mark.parametrize(
    "name", ["f_score", "ig", "cfs", "fcbf", "mrmr", "relieff", "l1_logistic", "forest_importance"]
)
@pytest.mark.parametrize(("seed", "scale"), [(0, 1.0), (1, 1e-9), (2, 1e9)])
def test_the_columns_that_make_the_target_come_first_in_any_unit(name, seed, scale):
    assert set(order(name, table(seed, scale))[:2]) == {7, 2}


def test_the_f_score_ranks_as_scikit_learns():
    rows = table(3)
    assert order("f_score", rows) == np.argsort(-f_regression(rows.X, rows.y)[0])[:6].tolist()


def test_the_f_score_sees_categories_in_any_order():
    rows = table(4)
    rows.X[:, 0], rows.categorical[0] = np.arange(300) % 3, True
    assert order("f_score", Rows(rows.X, rows.y + 5 * (rows.X[:, 0] == 1), rows.categorical))[0] == 0


def test_rrelieff_follows_its_formula():
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 5041, (40, 4)) / 5040, np.append(rng.random(38), [0, 1])
    X[:2] = [[0], [1]]
    differences = np.abs(X[:, None] - X)
    near = (differences.sum(axis=2) + 9 * np.eye(40)).argsort(axis=1)[:, :5]
    d_column, d_target = differences[np.arange(40)[:, None], near], np.abs(y[:, None] - y[near])[..., None]
    n_dc, n_da, n_dcda = d_target.sum() / 5, d_column.sum((0, 1)) / 5, (d_target * d_column).sum((0, 1)) / 5
    expected = n_dcda / n_dc - (n_da - n_dcda) / (40 - n_dc)
    assert relieff(Rows(X, y, np.zeros(4, dtype=bool)), rng, 5) == pytest.approx(expected)


def test_the_network_sees_only_the_targets_order():
    rows = table(5)
    assert order("cnn_cnn", rows) == order("cnn_cnn", Rows(rows.X, np.exp(9 * rows.y), rows.categorical))

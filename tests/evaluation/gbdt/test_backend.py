"""Boosted trees as a backend: the written rule, independent programs, and what must not change a result."""

import pickle

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.ensemble import HistGradientBoostingRegressor

from fsbench.basics.errors import InputError
from fsbench.evaluation.gbdt import GbdtEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows
from tests.evaluation.gbdt.reference import boost


def folds(n, k=3):
    return [(np.flatnonzero(np.arange(n) % k != fold), np.arange(fold, n, k)) for fold in range(k)]


def evaluator(X, y, splits=None, *, categorical=(), weights=None, gaps=None, **options):
    n_classes, splits = 0 if y.dtype == float else y.max() + 1, splits or folds(len(y))
    rows = Rows(X, y, np.isin(range(X.shape[1]), categorical), weights, gaps)
    scorer = Scorer("roc_auc" if n_classes else "r2", y, splits, n_classes=n_classes)
    return GbdtEvaluator(rows, splits, scorer, **options)


def table(seed, n, columns, n_classes):
    """Continuous, tied, mostly zero and partly missing columns, of which the first three matter."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, columns))
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=n) / 2
    X[:, 1::4] = X[:, 1::4].round()
    X[:, 2::4] = np.maximum(X[:, 2::4], 0.5)
    X[:, ::5] = np.where(random.random(X[:, ::5].shape) < 0.1, np.nan, X[:, ::5])
    X[0, 1] = np.nan  # Missing in one split's test rows alone.
    return X, y.argsort().argsort() * n_classes // n if n_classes else y


def everything(X):
    return np.ones((1, X.shape[1]), bool)


@pytest.mark.parametrize("n_classes", [0, 2, 3, 11])
@pytest.mark.parametrize(
    ("n", "columns", "depth", "leaf", "bins"),
    [(60, 3, 2, 1, 255), (96, 9, 8, 2, 7), (333, 19, 4, 10, 32), (3000, 11, 3, 20, 32), (900, 5, 3, 5, 3)],
)
def test_it_follows_the_written_rule(n_classes, n, columns, depth, leaf, bins):
    X, y = table(n + n_classes, n, columns, n_classes)
    weights = np.random.default_rng(0).integers(1, 4, n) * 1.0 if columns % 3 else np.ones(n)
    options = {"n_estimators": 8, "learning_rate": 0.3, "max_depth": depth, "min_samples_leaf": leaf}
    options |= {"max_bins": bins, "l2_regularization": 0.5}
    splits = folds(n)[:2]
    outputs, gains = evaluator(X, y, splits, weights=weights, **options).outputs_and_gains(everything(X)[0])
    fits = [boost(X, y, n_classes, train, weights, **options) for train, _ in splits]
    expected = np.vstack([scores[test] for (scores, _), (_, test) in zip(fits, splits, strict=True)]).T
    if n_classes > 2:
        outputs, expected = softmax(outputs, axis=0), softmax(expected, axis=0)
    np.testing.assert_allclose(outputs, expected, atol=1e-9)
    np.testing.assert_allclose(gains, [own for _, own in fits], rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(("n_classes", "bins"), [(0, 32), (2, 3), (3, 100)])
def test_columns_that_are_nearly_all_zero_follow_it_too(n_classes, bins):
    X, y = table(n_classes, 2000, 29, n_classes)
    random = np.random.default_rng(0)
    X[:, 3:] = random.integers(1, 50, (2000, 26)) * (random.random((2000, 26)) < 0.004)
    X[:, 20] = (y > np.median(y)) * (random.random(2000) < 0.2)
    options = {"n_estimators": 8, "learning_rate": 0.3, "max_depth": 4, "min_samples_leaf": 2}
    options |= {"max_bins": bins, "l2_regularization": 0.5}
    splits = folds(len(X))[:1]
    (gains,) = evaluator(X, y, splits, **options).gains(everything(X)[0])
    _, expected = boost(X, y, n_classes, splits[0][0], np.ones(len(X)), **options)
    assert expected[20] > 0
    np.testing.assert_allclose(gains, expected, rtol=1e-6, atol=1e-9)


def test_it_predicts_as_scikit_learn_where_both_have_the_same_bins():
    random = np.random.default_rng(0)
    X = random.integers(0, 6, (3000, 4)) * 1.0
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=len(X))
    train, test = split = folds(len(X))[0]
    shared = {"max_depth": 3, "min_samples_leaf": 20, "l2_regularization": 1.0}
    theirs = HistGradientBoostingRegressor(max_iter=20, **shared).fit(X[train], y[train]).predict(X[test])
    ours = evaluator(X, y, [split], n_estimators=20, **shared).outputs(everything(X))
    np.testing.assert_allclose(ours[0, 0], theirs, atol=1e-4)


def test_the_gains_of_a_full_step_are_the_fall_in_the_loss():
    X, y = table(0, 200, 4, 0)
    rows = np.arange(200)
    fitted = evaluator(X, y, [(rows, rows)], n_estimators=3, learning_rate=1, l2_regularization=0)
    outputs, gains = fitted.outputs_and_gains(np.ones(4, bool))
    assert gains.sum() == pytest.approx((np.square(y - y.mean()).sum() - np.square(y - outputs).sum()) / 2, rel=1e-4)


@pytest.mark.parametrize("n_classes", [0, 2, 5])
@pytest.mark.parametrize("share", [1, 0.4])
def test_a_subset_has_the_same_bits_in_any_batch_order_or_copy(n_classes, share):
    X, y = table(1, 150, 20, n_classes)
    X[:, 3] = np.arange(150) % 40
    masks = (np.random.default_rng(0).random((5, 20)) < np.linspace(0.1, 0.9, 5)[:, None]) | np.eye(5, 20, dtype=bool)
    used = evaluator(X, y, categorical=[3], n_estimators=10, column_share=share)
    together = used.outputs(masks)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(used)).outputs(masks[::-1]), together[::-1])
    for mask, expected in zip(masks, together, strict=True):
        text = np.flatnonzero(np.flatnonzero(mask) == 3)
        alone = evaluator(X[:, mask], y, categorical=text, n_estimators=10, column_share=share)
        np.testing.assert_array_equal(alone.outputs(everything(X[:, mask]))[0], expected)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_test_rows_teach_nothing(n_classes):
    X, y = table(2, 300, 6, n_classes)
    X[:, 3], X[:, 4] = np.arange(300) % 70, np.arange(300) % 4
    _, test = split = folds(300)[0]
    other_X, other_y = X.copy(), y.copy()
    other_X[test[1:]], other_y[test] = np.where(np.arange(6) == 2, np.nan, 99), y[test[::-1]]
    (first, gains), (second, other_gains) = (
        evaluator(*own, [split], categorical=[3, 4]).outputs_and_gains(np.ones(6, bool))
        for own in ((X, y), (other_X, other_y))
    )
    np.testing.assert_array_equal(gains, other_gains)
    np.testing.assert_array_equal(first[:, 0], second[:, 0])


def test_imputed_cells_count_as_missing():
    X = np.random.default_rng(0).normal(size=(300, 2))
    gaps = np.random.default_rng(1).random(X.shape) < 0.3
    assert evaluator(X, gaps[:, 1] * 1, gaps=gaps).scores(everything(X))[0] == 1


@pytest.mark.parametrize("n_classes", [0, 2, 6])
@pytest.mark.parametrize("levels", [12, 300])
def test_text_is_learnt_whatever_its_codes_and_noise_in_many_levels_is_not(n_classes, levels):
    random = np.random.default_rng(0)
    X = random.integers(0, [levels, 1000, 10**6], (4500, 3)) * 1.0
    hidden = random.permutation(levels)[X[:, 0].astype(int)] % (n_classes or 3)
    y = np.where(random.random(len(X)) < 0.8, hidden, random.permutation(hidden)) * (1 if n_classes else 1.0)
    fitted = evaluator(X, y, categorical=[0, 1, 2], max_depth=3)
    true, with_noise = fitted.scores(np.array([[1, 0, 0], [1, 1, 1]], bool))
    assert true > (0.8 if n_classes else 0.55)  # Chance is 0.5 and 0; knowing each level gives 0.9 and 0.64.
    assert with_noise > true - 0.02
    gains = fitted.gains(np.ones(3, bool)).sum(axis=0)
    assert gains[0] > 10 * gains[1:].sum()


def test_weights_that_are_no_counts_are_only_relative_and_zero_leaves_a_row_out():
    X, y = table(3, 240, 4, 0)
    weights = np.random.default_rng(0).random(240) * (np.arange(240) > 30)
    small = evaluator(X, y, weights=weights / 2**20).outputs(everything(X))
    large = evaluator(X, np.where(weights > 0, y, 1e9), weights=weights * 2**20).outputs(everything(X))
    np.testing.assert_array_equal(small, large)
    assert small.std() > 0.5


def test_a_share_of_the_columns_spreads_the_gain_over_copies():
    x = np.random.default_rng(0).normal(size=300)
    X = np.tile(x, (4, 1)).T
    assert not evaluator(X, x).gains(np.ones(4, bool))[:, 1:].any()
    assert evaluator(X, x, column_share=0.25).gains(np.ones(4, bool)).all()


@pytest.mark.parametrize("unit", [2.0**-100, 2.0**100])
def test_the_unit_of_the_target_does_not_matter(unit):
    X, y = table(4, 200, 4, 0)
    plain, scaled = (evaluator(X, own).outputs(everything(X)) for own in (y, y * unit))
    np.testing.assert_array_equal(plain * unit, scaled)


@pytest.mark.parametrize("y", [[0, 0, 0, 1], [0, 1, 1, 2], [2.0, 2.0, 2.0, 5.0]])
def test_a_class_or_value_that_no_train_row_has_is_not_predicted(y):
    X = np.array([[0, np.nan, 1], [1, np.nan, 1], [2, np.nan, 1], [3, 0, np.inf]])
    fitted = evaluator(X, np.array(y), [(np.arange(3), np.array([3]))], l2_regularization=0, min_samples_leaf=1)
    assert np.isfinite(fitted.outputs(everything(X))).all()
    assert fitted.predict(np.ones(3, bool))[0] == y[2]


@pytest.mark.parametrize("n_classes", [2, 5])
def test_separable_classes_stay_finite_without_a_penalty(n_classes):
    y = np.arange(200) % n_classes
    fitted = evaluator(y[:, None] * 1.0, y, n_estimators=2000, learning_rate=1, l2_regularization=0)
    assert np.isfinite(fitted.outputs(np.ones((1, 1), bool))).all()
    assert fitted.scores(np.ones((1, 1), bool))[0] == 1


def test_wrong_settings_and_masks_are_refused():
    X, y = table(0, 30, 3, 2)
    with pytest.raises(InputError, match="max_depth must be"):
        evaluator(X, y, max_depth=9)
    with pytest.raises(ValueError, match="a mask must mark some of 3 columns"):
        evaluator(X, y).outputs(np.zeros((1, 3), bool))

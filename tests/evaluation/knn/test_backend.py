"""Class shares, regression and every metric, against scikit-learn and against the float64 rules."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from fsbench import KnnEvaluator
from fsbench.evaluation.metrics import METRICS, Scorer
from fsbench.evaluation.models.evaluator import Rows
from tests.evaluation.knn.reference import COLUMNS, draw_scheme, draw_split, nearest


def backend(X, y, splits, metric, categorical=None, n_classes=None, **settings):
    n_classes = 0 if y.dtype == float else n_classes or y.max() + 1
    rows = Rows(X, y, np.zeros(X.shape[1], bool) if categorical is None else categorical)
    return KnnEvaluator.of(rows, splits, Scorer(metric, y, splits, n_classes=n_classes), **settings)


def means_in_row_order(y, neighbours):
    return y[np.sort(neighbours)].cumsum(axis=1)[:, -1] / neighbours.shape[1]


@pytest.mark.parametrize("kind", COLUMNS)
def test_shares_and_means_follow_the_float64_rules(kind):
    rng = np.random.default_rng(list(kind.encode()))
    for others in [], [], [], [], ["binary"], ["few codes"], [rng.choice(list(COLUMNS))]:
        n, d, k = rng.choice([20, 70, 300]), rng.choice([1, 2, 3, 8, 30]), rng.choice([1, 2, 5, 5, 6, 17, 40])
        chosen = rng.choice([kind, *others], size=d)
        X = np.column_stack([COLUMNS[name](rng, n) for name in chosen]).astype(float)
        splits = draw_scheme(rng, n) if rng.random() < 0.7 else [draw_split(rng, n), draw_split(rng, n)]
        masks, categorical = rng.random((2, d)) < [[0.5], [1]], np.char.endswith(chosen, "codes")
        masks[:, 0] = True
        found = [[nearest(X, *split, mask, k, categorical) for split in splits] for mask in masks]

        values = rng.normal(size=n)
        regression = backend(X, values, splits, "r2", categorical, k=k)
        expected = [[np.concatenate([means_in_row_order(values, rows) for rows in parts])] for parts in found]
        np.testing.assert_array_equal(regression.outputs(masks), expected)
        tests = np.array([rng.permutation(n)[: n // 5] for _ in masks])
        for mask, test, means in zip(masks, tests, regression.predict_holdouts(masks, tests), strict=True):
            rows = nearest(X, np.setdiff1d(np.arange(n), test), test, mask, k, categorical)
            np.testing.assert_array_equal(means, means_in_row_order(values, rows))

        n_classes = rng.choice([2, 3, 26])
        y, shown = rng.integers(n_classes, size=n), np.arange(n_classes == 2, n_classes)[:, None, None]
        expected = [np.hstack([(y[rows] == shown).mean(axis=2) for rows in parts]) for parts in found]
        shares = backend(X, y, splits, "roc_auc", categorical, n_classes, k=k).outputs(masks)
        np.testing.assert_array_equal(shares, expected)


@pytest.mark.parametrize("metric", [name for name in METRICS if METRICS[name].task != "survival"])
@pytest.mark.parametrize("k", [4, 5])
def test_scores_equal_scikit_learn_without_ties(metric, k):
    rng = np.random.default_rng(k)
    X, mask = rng.normal(size=(203, 9)), np.arange(9) % 3 < 2
    y, model = X[:, 0] + rng.normal(size=203), KNeighborsRegressor(k)
    if METRICS[metric].needs != "values":
        y, model = (y > 0.5).astype(np.intp), KNeighborsClassifier(k)
    splits = list(KFold(4).split(X))
    expected, ours = (
        cross_val_score(model, X[:, mask], y, cv=splits, scoring=metric),
        backend(X, y, splits, metric, k=k),
    )
    assert ours.scores(mask[None]) == pytest.approx([expected.mean()], abs=1e-12)
    for (train, test), predicted in zip(splits, ours.predict(mask), strict=True):
        assert predicted == pytest.approx(model.fit(X[train][:, mask], y[train]).predict(X[test][:, mask]), abs=1e-12)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy"])
def test_accuracy_is_the_evaluators_to_the_last_bit(metric):
    rng = np.random.default_rng(0)
    X, y, masks = rng.integers(4, size=(150, 8)) / 3, rng.integers(3, size=150), np.tri(8, dtype=bool)
    splits = list(KFold(7).split(X))
    expected = KnnEvaluator(X, y, splits, metric=metric).errors(masks)
    assert backend(X, y, splits, metric).errors(masks).tolist() == expected.tolist()


def test_accuracy_compiles_no_metric_kernel():
    work = """
import sys, numpy as np
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.knn import KnnEvaluator, from_neighbours
from fsbench.evaluation.metrics import Scorer
y, splits, masks = np.arange(9) % 2, [(np.arange(6), np.arange(6, 9))], np.ones((1, 9), bool)
knn = KnnEvaluator.of(Rows(np.eye(9), y, ~masks[0]), splits, Scorer("accuracy", y, splits, n_classes=2))
knn.errors(masks), knn.scores(masks), knn.predict(masks[0])
assert "fsbench.evaluation.metrics.compiled" not in sys.modules and not from_neighbours._compiled.cache_info().misses
"""
    subprocess.run([sys.executable, "-c", work], check=True)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "f1", "matthews_corrcoef"])
def test_a_metric_of_labels_needs_no_array_of_classes_by_rows(metric):
    y, masks = np.arange(4000) // 2, np.ones((1, 1), bool)
    ours = backend(y[:, None] * 1.0, y, [(np.arange(0, 4000, 2), np.arange(1, 4000, 2))], metric, k=1)
    ours.scores(masks)
    tracemalloc.start()
    scores, errors, peak = ours.scores(masks), ours.errors(masks), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (scores, errors) == (pytest.approx([1]), pytest.approx([0])) and peak < 10**6

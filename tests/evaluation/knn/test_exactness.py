"""The evaluator against the distance and tie rules written out plainly."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fsbench import KnnEvaluator
from fsbench.compiled.processor import FEATURES
from tests.evaluation.knn.reference import COLUMNS, draw_scheme, draw_split, reference


def check_random_table(rng, kinds):
    n, d = rng.choice([2, 7, 33, 64, 65, 150, 400]), rng.choice([1, 2, 3, 6, 12, 31, 70])
    chosen = rng.choice(kinds, size=d)
    X = np.column_stack([COLUMNS[kind](rng, n) for kind in chosen]).astype(float)
    if rng.random() < 0.3:
        X = X[rng.integers(n // 4 + 1, size=n)]
    categorical = np.char.endswith(chosen, "codes")
    y = rng.integers(rng.choice([2, 3, 26]), size=n)
    k = rng.choice([1, 2, 3, 4, 5, 5, 5, 10, 11, 17, 40, 1000])
    splits = [draw_split(rng, n) for _ in range(rng.integers(1, 4))]
    masks = rng.random((3, d)) < [[0.1], [0.5], [1]]
    masks[:, rng.integers(d)] = True

    evaluator = KnnEvaluator(X, y, splits, k, categorical=categorical)
    for mask, error in zip(masks, evaluator.errors(masks), strict=True):
        expected = [reference(X, y, train, test, mask, k, categorical) for train, test in splits]
        assert [labels.tolist() for labels in evaluator.predict(mask)] == expected
        shares = [np.mean(labels != y[test]) for labels, (_, test) in zip(expected, splits, strict=True)]
        assert error == pytest.approx(np.mean(shares), abs=1e-15)
    tests = np.array([rng.permutation(n)[: n // 10 + 1] for _ in masks]) if n > 2 else np.array([[0], [1], [0]])
    for mask, test, labels in zip(masks, tests, evaluator.predict_holdouts(masks, tests), strict=True):
        assert labels.tolist() == reference(X, y, np.setdiff1d(np.arange(n), test), test, mask, k, categorical)


@pytest.mark.parametrize("kind", COLUMNS)
def test_one_kind_of_column_follows_the_float64_rules(kind):
    for seed in range(20):
        check_random_table(np.random.default_rng(seed), [kind])


@pytest.mark.parametrize("seed", range(10))
def test_mixed_columns_follow_the_float64_rules(seed):
    rng = np.random.default_rng(seed)
    for _ in range(30):
        check_random_table(rng, rng.choice(list(COLUMNS), size=rng.integers(2, 5)))


def check_random_scheme(rng, kinds):
    n, d = rng.choice([20, 70, 250, 500]), rng.choice([1, 2, 3, 5, 8, 20, 40])
    chosen = rng.choice(kinds, size=d)
    X = np.column_stack([COLUMNS[kind](rng, n) for kind in chosen]).astype(float)
    y, categorical = rng.integers(rng.choice([2, 3, 26]), size=n), np.char.endswith(chosen, "codes")
    k, splits, mask = rng.choice([1, 2, 3, 5, 5, 6, 15, 30]), draw_scheme(rng, n), np.ones(d, bool)
    predicted = KnnEvaluator(X, y, splits, k, categorical=categorical).predict(mask)
    assert [labels.tolist() for labels in predicted] == [reference(X, y, *s, mask, k, categorical) for s in splits]


@pytest.mark.parametrize("kind", COLUMNS)
def test_folds_and_hold_outs_of_plain_and_mixed_columns_follow_the_float64_rules(kind):
    rng = np.random.default_rng(list(kind.encode()))
    for others in [], [], [], [], [], ["binary"], ["few codes"], ["thirds"], [rng.choice(list(COLUMNS))]:
        check_random_scheme(rng, [kind, *others])


@pytest.mark.parametrize(("kind", "d"), [("continuous", 4), ("binary", 12), ("thirds", 6)])
def test_cross_validation_on_many_rows_follows_the_float64_rules(kind, d):
    """Here a stretch of rows is longer than a block."""
    rng = np.random.default_rng(0)
    X = np.column_stack([COLUMNS[kind](rng, 1700) for _ in range(d)]).astype(float)
    check_cross_validation(rng, X, np.zeros(d, bool))


@pytest.mark.parametrize("n", [300, 2000, 2040, 2080])
def test_neighbours_that_stand_side_by_side_in_the_table_change_nothing(n):
    """The worst case for shortlists, which take only two rows from a stretch."""
    rng = np.random.default_rng(n)
    train, test, y = np.arange(400, 400 + n), np.arange(400), rng.integers(3, size=400 + n)
    X = np.zeros((400 + n, 1))
    order = KnnEvaluator(X, y, [(train, test)]).search._pairwise._stored.numbers[400 : 400 + n]
    X[order, 0], X[test, 0] = np.arange(n), rng.random(400) * np.resize([n, 60], 400) + np.resize([0, n - 60], 400)
    assert KnnEvaluator(X, y, [(train, test)]).predict([True])[0].tolist() == reference(X, y, train, test, [1], 5, [0])


@pytest.mark.parametrize("kind", ["continuous", "binary", "thirds", "wide whole", "few codes"])
@pytest.mark.parametrize("shape", [(70_000, 4), (5000, 40), (70, 5000)])
def test_tall_and_wide_tables_follow_the_float64_rules(kind, shape):
    rng = np.random.default_rng(0)
    n, d = shape
    X = np.column_stack([COLUMNS[kind](rng, n) for _ in range(d)]).astype(float)
    X[-1], X[-2] = X.min(axis=0), X.max(axis=0)  # The largest key that there can be.
    y, mask, categorical = rng.integers(3, size=n), np.ones(d, bool), np.full(d, kind == "few codes")
    train, test = np.r_[0 : n - 15, n - 2], np.arange(n - 15, n)
    (labels,) = KnnEvaluator(X, y, [(train, test)], categorical=categorical).predict(mask)
    assert labels.tolist() == reference(X, y, train, test, mask, 5, categorical)


@pytest.mark.parametrize("kinds", [["continuous"], ["binary"], ["thirds", "few codes"], ["heavy tail", "many codes"]])
@pytest.mark.parametrize("n", [96, 121, 250])
def test_cross_validation_on_many_columns_follows_the_float64_rules(kinds, n):
    """Here keys are summed in several chunks."""
    rng = np.random.default_rng(n)
    chosen = np.resize(kinds, 151)
    X = np.column_stack([COLUMNS[kind](rng, n) for kind in chosen]).astype(float)
    check_cross_validation(rng, X, np.char.endswith(chosen, "codes"))


@pytest.mark.parametrize("d", [2, 9, 80])
@pytest.mark.parametrize("kind", ["continuous", "thirds", "near ties", "few codes"])
@pytest.mark.parametrize("outlier", [1e4, 1e6, 1e8])
def test_an_outlier_that_blurs_coarse_keys_changes_nothing(d, kind, outlier):
    """Here float32 keys take over. The outlier is below the rest, which gives those the most rounding."""
    rng = np.random.default_rng(d)
    X = np.column_stack([rng.integers(3, size=200) / 3] + [COLUMNS[kind](rng, 200) for _ in range(d - 1)])
    X[0] = -outlier
    check_cross_validation(rng, X, (np.arange(d) > 0) & (kind == "few codes"))


def check_cross_validation(rng, X, categorical):
    n, d = X.shape
    y, mask, folds = rng.integers(4, size=n), np.ones(d, bool), rng.integers(5, size=n)
    splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(5)]
    predicted = KnnEvaluator(X, y, splits, categorical=categorical).predict(mask)
    assert [labels.tolist() for labels in predicted] == [reference(X, y, *s, mask, 5, categorical) for s in splits]


@pytest.mark.parametrize("d", [1, 2, 16, 61])
def test_rounding_that_all_points_the_wrong_way_changes_nothing(d):
    """On a grid of whole numbers, every column rounds so that the nearer row seems a level farther."""
    nudge = 1 / 1024
    query, nearer, farther = 1000.5 - nudge, 1100.5 + nudge, 900.5 - 4 * nudge
    X = np.repeat([[0], [2**14], [farther], [nearer], [query]], d, axis=1)
    assert KnnEvaluator(X, [0, 0, 0, 1, 0], [([0, 1, 2, 3], [4])], k=1).predict(np.ones(d))[0] == [1]


def test_whole_distances_too_long_for_a_shortlist_entry_are_told_apart():
    X = [[255, 1], [255, 0], *[[256, 256]] * 600, [0, 0]]
    y = ["farther", "nearer", *["other"] * 601]
    assert KnnEvaluator(X, y, [(range(602), [602])], k=1).predict([True, True])[0] == ["nearer"]


def test_distances_are_summed_in_column_order():
    """2**54 swallows each 1 that comes after it, but not four that come before."""
    X = [[1, 1, 1, 1, 2**27, 0, 0, 0, 0], [0, 0, 0, 0, 2**27, 1, 1, 1, 1], [0] * 9]
    assert KnnEvaluator(X, ["before", "after", "?"], [([0, 1], [2])], k=1).predict(np.ones(9))[0] == ["after"]


@pytest.mark.parametrize("closeness", [1e-3, 1e-6, 1e-7, 1e-9, 1e-16, 0])
def test_near_ties_in_a_wide_table_follow_the_float64_rules(closeness):
    """Here doubtful rows are first ranked in float32. Rows are shuffles of one another, so equally far from zero."""
    rng = np.random.default_rng(0)
    mask, categorical = np.arange(1100) % 3 > 0, np.arange(1100) == 0
    X = rng.normal(size=(60, 1100)) * 100
    X[:, mask] = rng.permuted(np.tile(rng.normal(size=mask.sum()), (60, 1)), axis=1)
    X[40:, mask], X[:, 0] = rng.normal(size=(20, 1)), rng.choice([0, 1e300], size=60)
    X[:, 1:] += rng.normal(size=(60, 1099)) * closeness
    y, split = np.arange(60), (np.arange(40), np.arange(40, 60))
    for k, scale in (1, 1), (5, 1), (1, np.where(mask, 1, 0.01)), (5, np.where(mask, 1, 0.01)):
        (labels,) = KnnEvaluator(X * scale, y, [split], k, categorical=categorical).predict(mask)
        assert labels.tolist() == reference(X * scale, y, *split, mask, k, categorical)


def test_narrower_processors_follow_the_float64_rules():
    """Four lanes run the portable code that ARM gets."""
    targets = [("generic", "", 4)]
    if "avx2" in FEATURES:
        targets.append(("haswell", "+avx2,+fma" + ",+avxvnni" * ("avxvnni" in FEATURES), 8))
    check = """
import sys, pytest
from fsbench.evaluation.knn.instructions import WIDTH
assert WIDTH == int(sys.argv[2])
sys.exit(pytest.main([sys.argv[1], "-qx", "-p", "no:cacheprovider", "-k", sys.argv[3]]))
"""
    chosen = "mixed or cross_validation or outlier or near_ties or shares_and_means"
    processes = [
        subprocess.Popen(
            [sys.executable, "-c", check, Path(__file__).parent, str(width), chosen],
            env=os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": features},
        )
        for cpu, features, width in targets
    ]
    assert [process.wait() for process in processes] == [0] * len(targets)

"""The evaluator against scikit-learn, and against the distance and tie rules written out plainly."""

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier

from fsbench import KnnEvaluator


def reference(X, y, train, test, mask, k, categorical):
    train = np.sort(train)
    distances = np.zeros((len(test), len(train)))
    with np.errstate(over="ignore", under="ignore"):
        for j in np.flatnonzero(mask):
            a, b = X[test, j, None], X[train, j]
            distances += (a != b) if categorical[j] else (a - b) * (a - b)
    return [np.bincount(y[train[line]]).argmax() for line in distances.argsort(axis=1, kind="stable")[:, :k]]


def scaled_levels(rng, n, levels):
    return rng.integers(levels + 1, size=n) / levels


COLUMNS = {
    "continuous": lambda rng, n: rng.normal(size=n),
    "binary": lambda rng, n: rng.integers(2, size=n),
    "sparse": lambda rng, n: rng.random(n) < 0.03,
    "whole": lambda rng, n: rng.integers(-3, 4, size=n),
    "wide whole": lambda rng, n: rng.integers(4, size=n) * 2 ** rng.integers(16) + rng.integers(2, size=n),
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
    for seed in range(25):
        check_random_table(np.random.default_rng(seed), [kind])


@pytest.mark.parametrize("seed", range(10))
def test_mixed_columns_follow_the_float64_rules(seed):
    rng = np.random.default_rng(seed)
    for _ in range(30):
        check_random_table(rng, rng.choice(list(COLUMNS), size=rng.integers(2, 5)))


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


@pytest.mark.parametrize("k", [1, 4, 5, 25])
@pytest.mark.parametrize("splitter", [KFold(4), ShuffleSplit(4, test_size=0.3, random_state=0)])
@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true")
def test_equals_scikit_learn_without_ties(k, splitter):
    rng = np.random.default_rng(k)
    X, y = rng.normal(size=(203, 12)), rng.choice(["ash", "elm", "oak", "yew"], size=203, p=[0.5, 0.3, 0.19, 0.01])
    splits, mask = list(splitter.split(X)), np.arange(12) % 3 > 0
    expected = [KNeighborsClassifier(k).fit(X[a][:, mask], y[a]).predict(X[b][:, mask]) for a, b in splits]
    truths = [y[test] for _, test in splits]

    evaluator = KnnEvaluator(X, y, splits, k)
    np.testing.assert_array_equal(np.concatenate(evaluator.predict(mask)), np.concatenate(expected))
    accuracy = np.mean([np.mean(truth == labels) for truth, labels in zip(truths, expected, strict=True)])
    assert evaluator.errors([mask]) == pytest.approx([1 - accuracy], abs=1e-14)
    balanced = np.mean(list(map(balanced_accuracy_score, truths, expected)))
    errors = KnnEvaluator(X, y, splits, k, metric="balanced_accuracy").errors([mask])
    assert errors == pytest.approx([1 - balanced], abs=1e-14)

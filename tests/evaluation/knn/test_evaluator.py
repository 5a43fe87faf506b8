"""The evaluator's interface."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier

from fsbench import KnnEvaluator
from fsbench.basics.errors import InputError
from fsbench.evaluation.knn import warm_up
from fsbench.evaluation.knn.pairwise import pair_search


def random_case(n=150, d=10, n_classes=3):
    rng = np.random.default_rng(0)
    X, y = rng.integers(4, size=(n, d)) / 3, rng.integers(n_classes, size=n)
    masks = rng.random((7, d)) < 0.5
    masks[:, 0] = True
    return X, y, list(ShuffleSplit(5, test_size=0.2, random_state=0).split(X)), masks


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


def test_the_lower_row_wins_a_tie_and_the_lower_label_wins_a_vote():
    X, y = [[1], [-1], [0]], ["pear", "apple", "?"]
    assert KnnEvaluator(X, y, [([1, 0], [2])], k=1).predict([True])[0] == ["pear"]
    assert KnnEvaluator(X, y, [([1, 0], [2])], k=2).predict([True])[0] == ["apple"]


def test_equal_totals_of_wrong_rows_give_the_very_same_float():
    X, y, splits, _ = random_case()
    masks = (np.arange(1, 300)[:, None] >> np.arange(10)) & 1
    evaluator = KnnEvaluator(X, y, splits)
    truth = np.concatenate([y[test] for _, test in splits])
    wrong = [np.count_nonzero(np.concatenate(evaluator.predict(mask)) != truth) for mask in masks]
    assert evaluator.errors(masks).tolist() == [count / len(truth) for count in wrong]


def test_balanced_error_holds_where_class_sizes_have_no_small_common_multiple():
    sizes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59]
    y = np.repeat(np.arange(len(sizes)), sizes)
    X, rows = y[:, None] + np.random.default_rng(0).normal(size=(len(y), 1)), np.arange(len(y))
    evaluator = KnnEvaluator(X, y, [(rows[::2], rows)], metric="balanced_accuracy")
    expected = 1 - balanced_accuracy_score(y, evaluator.predict([True])[0])
    assert evaluator.errors([[True]]) == pytest.approx([expected], abs=1e-14)


def test_a_test_rows_own_label_never_changes_its_prediction():
    for n_classes in (2, 5):
        X, y, splits, masks = random_case(n_classes=n_classes)
        changed = y.copy()
        changed[splits[0][1]] = (y[splits[0][1]] + 1) % n_classes
        for k in (4, 5):
            before, after = (KnnEvaluator(X, labels, splits[:1], k).predict(masks[0]) for labels in (y, changed))
            np.testing.assert_array_equal(before, after)


@pytest.mark.parametrize("threads", [1, 2, 5])
@pytest.mark.parametrize("longest_call", [20_000, 10**6, 10**12])
@pytest.mark.parametrize("n_masks", [1, 7])
def test_threads_and_pieces_change_nothing(monkeypatch, threads, longest_call, n_masks):
    X, y, splits, masks = random_case()
    masks, tests = masks[:n_masks], np.random.default_rng(0).integers(len(X), size=(n_masks, 30))

    def results(evaluator):
        return [evaluator.errors(masks), evaluator.predict(masks[0]), evaluator.predict_holdouts(masks, tests)]

    expected = results(KnnEvaluator(X, y, splits))
    monkeypatch.setattr(pair_search, "WORTH_THREADS", 1)
    monkeypatch.setattr(pair_search, "LONGEST_CALL", longest_call)
    np.testing.assert_equal(results(KnnEvaluator(X, y, splits, threads=threads)), expected)


def test_callers_can_share_one_evaluator_between_threads():
    X, y, splits, masks = random_case(n=600)
    evaluator = KnnEvaluator(X, y, splits)
    batches = [np.roll(masks, shift, axis=0) for shift in range(20)]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_equal(list(pool.map(evaluator.errors, batches)), list(map(evaluator.errors, batches)))


def test_layouts_types_pickling_and_later_edits_change_nothing():
    X, y, splits, masks = random_case()
    expected = KnnEvaluator(X, y, splits).errors(masks)
    for table in (np.asfortranarray(X), np.repeat(X, 2, axis=1)[:, ::2], X.astype(">f8"), X.astype(object)):
        evaluator = KnnEvaluator(table, list(y), ((a.astype(np.uint8), list(b)) for a, b in splits), np.int8(5))
        table[:] = 0
        evaluator = pickle.loads(pickle.dumps(evaluator))
        for flags in (np.asfortranarray(masks), masks[::-1].copy()[::-1], masks * 1.0, masks.tolist()):
            np.testing.assert_array_equal(evaluator.errors(flags), expected)
    assert evaluator.errors(masks[:0]).shape == (0,)


@pytest.mark.parametrize(("n", "d", "k"), [(64, 1, 64), (64, 90, 5), (4100, 3, 4100), (128, 300, 28)])
@pytest.mark.parametrize("folds", [False, True])
def test_kernels_stay_inside_their_memory_and_ignore_what_it_held(monkeypatch, n, d, k, folds):
    X = random_case(n, d)[0]
    splits = KFold(4).split(X) if folds and n < 1000 else [(np.arange(n), np.arange(64))]
    evaluator = KnnEvaluator(X, np.arange(n), splits, k, categorical=np.ones(d))
    expected, guards = evaluator.predict(np.ones(d)), []

    def guarded(size):
        whole = np.full(size + 2000, 7, np.uint32)
        guards.extend([whole[:1000], whole[-1000:]])
        return whole[1000:-1000]

    monkeypatch.setattr(pair_search, "memory", guarded)
    np.testing.assert_equal(evaluator.predict(np.ones(d)), expected)
    assert guards and (np.concatenate(guards) == 7).all()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_a_process_with_a_tall_or_wide_table_stays_far_below_a_gigabyte():
    """A fresh hold-out takes the most room, as it needs a second copy of the packed rows."""
    work = """
import numpy as np
from fsbench import KnnEvaluator
for n, d in (100_000, 100), (200, 20_000):
    X, rows, masks = np.random.default_rng(0).random((n, d)), np.arange(n), np.ones((1, d), bool)
    evaluator = KnnEvaluator(X, X[:, 0] > 0.5, [(rows[50:], rows[:50])])
    evaluator.errors(masks), evaluator.predict_holdouts(masks, [rows[-50:]])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    warm_up()
    assert int(subprocess.check_output([sys.executable, "-c", work])) < 512 * 1024


GOOD = {"X": [[0, 1], [1, 0], [2, 2]], "y": [0, 1, 0], "splits": [([0, 1], [2])]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0, 1], [1, np.nan], [2, 2]]}, "nan at row 1, column 1"),
        ({"X": [[0, 1], [1, 0], [-np.inf, 2]]}, "-inf at row 2, column 0"),
        ({"X": [0, 1, 2]}, r"X must have shape \(rows, columns\)"),
        ({"X": np.empty((3, 0))}, "at least one of each"),
        ({"X": [["a", 1], [1, 0], [2, 2]]}, "X must be a rectangular array of numbers"),
        ({"X": np.broadcast_to(0.0, (10**5, 10**5))}, "too large"),
        ({"y": [0, 1]}, "one label for each of the 3 rows"),
        ({"y": [0, np.nan, 1]}, "y has NaN"),
        ({"y": ["a", None, "b"]}, "y has missing values"),
        ({"splits": []}, "splits must be a non-empty list"),
        ({"splits": 5}, "splits must be a non-empty list"),
        ({"splits": [([0, 3], [2])]}, "train of split 0 has row 3"),
        ({"splits": [([0, 1], [-1])]}, "test of split 0 has row -1"),
        ({"splits": [([], [2])]}, "train of split 0 must be a non-empty"),
        ({"splits": [([True, True, False], [2])]}, "array of row numbers"),
        ({"splits": [([0.5], [2])]}, "array of row numbers"),
        ({"k": 0}, "k must be a whole number"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"threads": 0}, "threads must be a whole number"),
        ({"categorical": [True]}, r"categorical must have shape \(2,\)"),
        ({"metric": "balanced"}, "did you mean 'balanced_accuracy'"),
    ],
)
def test_bad_settings_are_named(change, message):
    with pytest.raises(InputError, match=message):
        KnnEvaluator(**GOOD | change)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("errors", [[True, False]], r"masks must have shape \(any, 2\)"),
        ("errors", [[[True, False, True]]], r"masks must have shape \(any, 2\)"),
        ("errors", [[[0.3, 0.9]]], "only True and False"),
        ("errors", [[[True, True], [False, False]]], "a mask is empty"),
        ("predict", [[False, False]], "a mask is empty"),
        ("predict", [[[True, True]]], r"mask must have shape \(2,\)"),
        ("predict_holdouts", [[[True, True]], [[3]]], "tests has row 3"),
        ("predict_holdouts", [[[True, True]], [[0], [1]]], "a line for each of the 1 masks"),
        ("predict_holdouts", [[[True, True]], [[0, 1, 2]]], "at least one must be left"),
    ],
)
def test_bad_calls_are_named(method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(KnnEvaluator(**GOOD), method)(*arguments)

"""What holds for all four backends: repeatable results, no leak of test labels, and bounded memory."""

import copy
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from benchmarks import models
from fsbench.basics.errors import InputError
from fsbench.evaluation.linear import LdaEvaluator, LogisticEvaluator, NaiveBayesEvaluator, RidgeEvaluator, banks
from tests.evaluation.linear.linear_cases import hard_case, plain_case, scorer_for

KINDS = [RidgeEvaluator, LogisticEvaluator, LdaEvaluator, NaiveBayesEvaluator]
every_kind = pytest.mark.parametrize("kind", KINDS)


@every_kind
@pytest.mark.parametrize(("seed", "n_classes"), [(0, 2), (7, 4)])
def test_results_are_the_same_for_any_batch_order_and_memory(kind, seed, n_classes, monkeypatch):
    case = hard_case(seed, n_classes)
    rng, (X, _, categorical) = np.random.default_rng(seed), case.rows[:3]
    masks = rng.random((30, X.shape[1])) < 0.2
    masks[:, -1] = True
    evaluator = case.evaluator(kind)
    together = evaluator.outputs(masks)
    np.testing.assert_array_equal(copy.deepcopy(evaluator).outputs(masks), together)
    # With room for hardly any columns or products, they are dropped and computed again all the time.
    monkeypatch.setattr(banks, "_KEPT_PAIRS", 8)
    cramped = case._replace(rows=case.rows._replace(X=np.asfortranarray(X))).evaluator(kind)
    widest = max(sum(len(np.unique(X[:, j])) if categorical[j] else 1 for j in np.flatnonzero(m)) for m in masks)
    needs = cramped._needs()._replace(max_width=widest)
    monkeypatch.setattr(cramped, "_needs", lambda: needs)
    monkeypatch.setattr(banks, "_KEPT_VALUES", 1)
    for row in rng.permutation(len(masks)):
        np.testing.assert_array_equal(cramped.outputs(masks[row : row + 1])[0], together[row])


@every_kind
@pytest.mark.parametrize("n_classes", [2, 3])
def test_test_labels_leave_no_trace_in_their_own_outputs(kind, n_classes):
    case = hard_case(0, n_classes)
    y, test = case.rows.y.copy(), case.splits[2][1]
    y[test] = (y[test] + 1) % n_classes
    changed = case._replace(rows=case.rows._replace(y=y), scorer=scorer_for(y, case.splits))
    before, after = (each.evaluator(kind).outputs(case.masks) for each in (case, changed))
    own = slice(*case.scorer.bounds[2:4])
    np.testing.assert_array_equal(before[..., own], after[..., own])
    assert not np.array_equal(before, after)


@every_kind
@pytest.mark.parametrize("n_rows", [45, 600])
@pytest.mark.parametrize("column", ["constant", "identifier"])
def test_a_column_without_information_ties_all_test_rows(kind, n_rows, column):
    y = np.random.default_rng(0).integers(2, size=n_rows)
    X = np.full((n_rows, 1), 0.1) if column == "constant" else np.arange(n_rows, dtype=float)[:, None]
    case = plain_case(X, y, categorical=[] if column == "constant" else [0], metric="roc_auc")
    assert case.evaluator(kind).scores(case.masks)[0] == 0.5


@every_kind
@pytest.mark.parametrize("n_classes", [2, 3])
def test_a_split_that_trains_on_one_class_predicts_it(kind, n_classes):
    y = np.arange(60) % n_classes
    splits = [(np.flatnonzero(y == label), np.arange(9)) for label in range(n_classes)]
    case = plain_case(np.random.default_rng(0).normal(size=(60, 2)), y, splits=splits)
    evaluator, expected = case.evaluator(kind), np.eye(n_classes).repeat(9, axis=1)[-case.scorer.n_outputs :]
    for outputs in evaluator.outputs(case.masks), evaluator.outputs_in_numpy(case.masks[0], range(n_classes))[None]:
        np.testing.assert_array_equal(case.scorer.probabilities(outputs)[0], expected)


def many_categories(n_classes):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.permutation(20_000) % 17_000, rng.normal(size=20_000)])
    y = X[:, 1] + rng.normal(size=20_000)
    splits = [(np.arange(16_000), np.arange(16_000, 20_000))]
    return plain_case(X, (y > 0).astype(np.intp) if n_classes else y, categorical=[0], splits=splits)


def very_wide():
    X = np.random.default_rng(0).normal(size=(60, 20_000))
    return plain_case(X, (X[:, 0] > 0).astype(np.intp))


@every_kind
@pytest.mark.parametrize("table", [lambda: many_categories(2), very_wide], ids=["categories", "wide"])
def test_large_designs_take_little_memory(kind, table):
    case, settings = table(), {"shrinkage": 0.5} if kind is LdaEvaluator else {}
    hard_case(0, 2).evaluator(kind).outputs(hard_case(0, 2).masks)  # Compiling is slow while memory is traced.
    tracemalloc.start()
    outputs = case.evaluator(kind, **settings).outputs(case.masks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(outputs).all()
    assert peak < 200e6


def test_ridge_with_thousands_of_categories_is_exact():
    case = many_categories(0)
    (X, y, _), [(train, test)] = case.rows[:3], case.splits
    design = sparse.hstack([sparse.eye_array(17_000, format="csr")[X[:, 0].astype(int)], X[:, 1:]], format="csr")
    expected = Ridge(tol=1e-12).fit(design[train], y[train]).predict(design[test])
    np.testing.assert_allclose(case.evaluator(RidgeEvaluator).outputs(case.masks)[0, 0], expected, atol=1e-6)


def test_limits_are_refused_at_once():
    with pytest.raises(InputError, match="at most 2,000 categories on 20,000 rows, and the text columns have 17,000"):
        many_categories(2).evaluator(LdaEvaluator)
    for kind in KINDS:
        with pytest.raises(InputError, match="20,000 classes, and this model takes at most 1,000"):
            plain_case(np.zeros((20_000, 1)), np.arange(20_000)).evaluator(kind)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (RidgeEvaluator, "alpha", -1),
        (RidgeEvaluator, "alpha", np.nan),
        (LogisticEvaluator, "C", 0),
        (LogisticEvaluator, "class_weight", "equal"),
        (LogisticEvaluator, "class_weight", [1, -1]),
        (LdaEvaluator, "shrinkage", "auto"),
        (NaiveBayesEvaluator, "var_smoothing", "1"),
    ],
)
def test_a_bad_setting_is_named(kind, name, value):
    with pytest.raises(InputError, match=f"{name} must be"):
        hard_case(0, 2).evaluator(kind, **{name: value})


def test_what_the_kernels_would_read_out_of_bounds_is_refused():
    case = hard_case(0, 2)
    with pytest.raises(ValueError, match="masks must be"):
        case.evaluator(RidgeEvaluator).outputs(case.masks[:, 1:])
    with pytest.raises(ValueError, match="the same splits"):
        case._replace(splits=case.splits[1:]).evaluator(RidgeEvaluator).outputs(case.masks)
    with pytest.raises(ValueError, match="list rows by their numbers"):
        case._replace(splits=[(a + 999, b) for a, b in case.splits]).evaluator(RidgeEvaluator).outputs(case.masks)


def test_importing_loads_no_heavy_library():
    code = "import sys, fsbench.evaluation.linear; sys.exit(len({'numba', 'scipy', 'sklearn'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("name", models.MODELS)
def test_the_benchmark_s_three_sides_agree(name):
    """`measure` asserts that their scores do."""
    assert len(models.measure(models.MODELS[name], (90, 12, 3 if name == "multinomial" else 2), 5, 0)) == 5

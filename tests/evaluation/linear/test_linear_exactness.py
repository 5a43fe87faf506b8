"""Each backend's outputs are scikit-learn's, in the kernels and in NumPy."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.naive_bayes import GaussianNB

from fsbench.evaluation.linear import (
    LdaEvaluator,
    LogisticEvaluator,
    NaiveBayesEvaluator,
    RidgeEvaluator,
    algebra,
    newton,
)
from tests.evaluation.linear.linear_cases import comparable, hard_case, plain_case, refitted, scorer_for


def converged(**settings):
    return LogisticRegression(solver="newton-cholesky", tol=1e-13, max_iter=200, **settings)


MODELS = {
    "ridge": (RidgeEvaluator, {"alpha": 0.3}, Ridge(alpha=0.3, solver="svd"), [0]),
    "least squares": (RidgeEvaluator, {"alpha": 0}, LinearRegression(tol=1e-11), [0]),
    "ridge classifier": (RidgeEvaluator, {}, RidgeClassifier(solver="svd"), [2, 4]),
    "logistic": (LogisticEvaluator, {"C": 2}, converged(C=2), [2, 3, 5]),
    "balanced": (LogisticEvaluator, {"class_weight": "balanced"}, converged(class_weight="balanced"), [2, 4]),
    "weighted": (LogisticEvaluator, {"class_weight": [3, 1, 0.5]}, converged(class_weight={0: 3, 1: 1, 2: 0.5}), [3]),
    "lda": (LdaEvaluator, {}, LinearDiscriminantAnalysis(), [2, 4]),
    "shrunk lda": (LdaEvaluator, {"shrinkage": 0.2}, LinearDiscriminantAnalysis("lsqr", 0.2), [2, 4]),
    "diagonal lda": (LdaEvaluator, {"shrinkage": 1}, LinearDiscriminantAnalysis("eigen", 1.0), [3]),
    "naive bayes": (NaiveBayesEvaluator, {}, GaussianNB(), [2, 4]),
}
VARIANTS = [(name, n_classes) for name, model in MODELS.items() for n_classes in model[3]]


def assert_matches(case, name, compiled=True):
    kind, settings, estimator, _ = MODELS[name]
    evaluator = case.evaluator(kind, **settings)
    # Naive Bayes divides by variances near 0, and scikit-learn's own sums are then this inexact.
    relative, absolute = (1e-9, 1e-3) if kind is NaiveBayesEvaluator and case.rows.categorical.any() else (1e-10, 1e-5)
    in_numpy = evaluator.outputs_in_numpy
    if compiled:
        evaluator.outputs_in_numpy = lambda *_: pytest.fail("the kernel left a subset to NumPy")
    for mask, outputs in zip(case.masks, evaluator.outputs(case.masks), strict=True):
        expected = comparable(refitted(case, estimator, mask))
        for found in outputs, in_numpy(mask, range(len(case.splits))):
            np.testing.assert_allclose(comparable(found), expected, rtol=relative, atol=absolute)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("name", "n_classes"), VARIANTS)
def test_hard_tables_on_any_splits(name, n_classes, seed):
    # Without a penalty, rounding can hide from the kernel whether columns are collinear.
    assert_matches(hard_case(seed + 5 * n_classes, n_classes), name, compiled=name != "least squares")


def with_weights(case, seed):
    rng, n = np.random.default_rng(seed), len(case.rows.y)
    weights = rng.lognormal(seed - 3, size=n) * (rng.random(n) > 0.1)
    scorer = case.scorer.on(case.rows.y, case.splits, weights=weights)
    return case._replace(rows=case.rows._replace(weights=weights), scorer=scorer)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("name", "n_classes"), [(name, n) for name, n in VARIANTS if MODELS[name][0]._takes_weights])
def test_row_weights_are_scikit_learns(name, n_classes, seed, monkeypatch):
    monkeypatch.setattr(MODELS[name][0], "_dense_cells", 0 if seed == 3 else np.inf)
    assert_matches(with_weights(hard_case(seed + 5 * n_classes, n_classes), seed), name, name != "least squares")


@pytest.mark.parametrize("seed", range(5))
def test_ridge_weighs_the_test_rows_when_it_scores_without_predicting(seed):
    case = with_weights(hard_case(seed, 0), seed)
    (_, y, _, weights, _), parts = (
        case.rows,
        np.split(refitted(case, Ridge(), case.masks[2])[0], case.scorer.bounds[1:]),
    )
    scores = [
        r2_score(y[test], own, sample_weight=weights[test]) for own, (_, test) in zip(parts, case.splits, strict=False)
    ]
    assert case.evaluator(RidgeEvaluator).scores(case.masks)[2] == pytest.approx(np.mean(scores))


@pytest.mark.parametrize("width", [40, 150])
@pytest.mark.parametrize(("name", "n_classes"), VARIANTS)
def test_more_columns_than_rows(name, n_classes, width):
    rng = np.random.default_rng(width)
    X = rng.normal(size=(36, width)) + 3
    X[:, 0] = rng.integers(4, size=36)
    y = np.arange(36) % n_classes if n_classes else X[:, 1] + rng.normal(size=36)
    assert_matches(plain_case(X, y, categorical=[0]), name, compiled=False)


@pytest.mark.parametrize(("name", "n_classes"), [(name, model[3][0]) for name, model in MODELS.items()])
@pytest.mark.parametrize("factored", [0, 600])
def test_indicators_in_a_sparse_array(name, n_classes, factored, monkeypatch):
    monkeypatch.setattr(algebra, "_FACTORED_LEVELS", factored - 100)
    monkeypatch.setattr(MODELS[name][0], "_dense_cells", 0)
    assert_matches(hard_case(5, n_classes), name)


@pytest.mark.parametrize(("n_classes", "categorical"), [(2, []), (3, [0]), (11, []), (11, [0])])
def test_columns_that_nearly_always_have_one_value_are_kept_sparse(n_classes, categorical, monkeypatch):
    rng = np.random.default_rng(n_classes)
    X = rng.integers(1, 4, (300, 30)) * (rng.random((300, 30)) < 0.04) + rng.normal(size=30)
    X[:, 0], X[:, 7], X[:, 8] = rng.integers(5, size=300), rng.normal(size=300), 1
    case = plain_case(X, (np.arange(300) + (X[:, 1] > X[:, 1].min())) % n_classes, categorical=categorical)
    fitted, set_up = [], newton.Loss.__init__
    monkeypatch.setattr(newton.Loss, "__init__", lambda *given: fitted.append(given[1]) or set_up(*given))
    monkeypatch.setattr(LogisticEvaluator, "_dense_cells", 0)
    assert_matches(case, "logistic")
    assert {train.numbers.shape[1] for train in fitted} == {2 - len(categorical)}


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize("unit", [1e-4, 0.3, 1e3])
def test_steps_in_single_precision_reach_the_same_minimum(C, unit, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((400, 5)) @ rng.random((5, 40)) + rng.random((400, 40)) / 100
    case = plain_case(X * unit, (X[:, :4] - X[:, :4].mean(axis=0) + rng.random((400, 4))).argmax(axis=1))
    monkeypatch.setattr(newton, "_LARGE", 0)
    found = case.evaluator(LogisticEvaluator, C=C).outputs_in_numpy(case.masks[0], range(3))
    np.testing.assert_allclose(comparable(found), comparable(refitted(case, converged(C=C), case.masks[0])), atol=1e-5)


@pytest.mark.parametrize(("name", "n_classes"), VARIANTS)
def test_rows_that_no_split_lists_change_nothing(name, n_classes):
    rng, (kind, settings, *_) = np.random.default_rng(0), MODELS[name]
    X, y = rng.normal(size=(120, 4)), np.arange(120) % n_classes if n_classes else rng.normal(size=120)
    splits, outputs = [(np.arange(20, 80), np.arange(90, 120))], []
    for factor in 1, 1e9:
        X[:20] *= factor
        case = plain_case(X, y)
        case = case._replace(splits=splits, scorer=case.scorer.on(case.rows.y, splits))
        outputs.append(case.evaluator(kind, **settings).outputs(case.masks))
    np.testing.assert_array_equal(*outputs)
    assert_matches(case, name)


@pytest.mark.parametrize(("n_classes", "dense_cells"), [(2, 0), (4, 0), (4, np.inf)])
def test_overlapping_levels_under_a_weak_penalty_take_few_steps(n_classes, dense_cells, monkeypatch):
    rng = np.random.default_rng(0)
    X = np.minimum(rng.geometric(0.2, (900, 1)) + (rng.random((900, 6)) < 0.05) * rng.integers(9, size=(900, 6)), 20)
    case = plain_case(X * 1.0, (X[:, 0] + (rng.random(900) < 0.1)) % n_classes, categorical=range(6))
    products, times_hessian = [], newton.Loss._times_hessian
    monkeypatch.setattr(newton.Loss, "_times_hessian", lambda *given: products.append(1) or times_hessian(*given))
    monkeypatch.setattr(LogisticEvaluator, "_dense_cells", dense_cells)
    found = case.evaluator(LogisticEvaluator, C=100).outputs_in_numpy(case.masks[0], range(3))
    expected = refitted(case, converged(C=100), case.masks[0])
    np.testing.assert_allclose(comparable(found), comparable(expected), atol=1e-5)
    with_blocks = len(products)
    monkeypatch.setattr(newton, "_MAX_BLOCK_CELLS", 0)
    case.evaluator(LogisticEvaluator, C=100).outputs_in_numpy(case.masks[0], range(3))
    assert 2 * with_blocks < len(products) - with_blocks


@pytest.mark.parametrize("name", ["ridge", "least squares", "logistic", "lda", "shrunk lda", "naive bayes"])
def test_raw_columns_with_an_offset_and_a_far_outlier(name):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 4))
    y = X.sum(axis=1) + rng.normal(size=90)
    X = X * [1, 1e4, 1e-3, 1] + [1e4, 0, 0, 0]
    X[0, 3] = 1e5  # The split that tests this row must not lose the column's other values to it.
    case = plain_case(X, (y > 0).astype(np.intp) if MODELS[name][3][0] else y)
    kind, settings, estimator, _ = MODELS[name]
    centred = case._replace(rows=case.rows._replace(X=X - [1e4, 0, 0, 0]))  # scikit-learn needs this help.
    found = case.evaluator(kind, **settings).outputs(case.masks)[0]
    np.testing.assert_allclose(found, refitted(centred, estimator, case.masks[0]), rtol=1e-7, atol=1e-5)


@pytest.mark.parametrize("name", ["least squares", "lda"])
@pytest.mark.parametrize("noise", [1e-3, 2e-5, 3e-6])
def test_nearly_collinear_columns(name, noise):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(80, 4))
    y = X[:, 0] + rng.normal(size=80)
    X[:, 3] = X[:, 0] - X[:, 1] + noise * X[:, 3]
    assert_matches(plain_case(X, y if name == "least squares" else (y > 0).astype(np.intp)), name, compiled=False)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_separable_classes(n_classes):
    rng = np.random.default_rng(2)
    y = np.arange(90) % n_classes
    case = plain_case(rng.normal(size=(90, 3)) + 20 * np.eye(3)[y], y)
    assert_matches(case, "logistic")
    unpenalised = case.evaluator(LogisticEvaluator, C=np.inf)
    assert np.isfinite(unpenalised.outputs(case.masks)).all()
    assert unpenalised.scores(case.masks)[0] > -1e-6


@pytest.mark.parametrize("n_classes", [2, 3])
def test_logistic_regression_without_a_penalty(n_classes):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(200, 4))
    case = plain_case(X * [1e-4, 1, 1e3, 1], (X[:, :n_classes] + rng.gumbel(size=(200, n_classes))).argmax(axis=1))
    evaluator, expected = case.evaluator(LogisticEvaluator, C=np.inf), refitted(case, converged(C=np.inf), [1] * 4)
    for found in evaluator.outputs(case.masks)[0], evaluator.outputs_in_numpy(case.masks[0], range(3)):
        np.testing.assert_allclose(comparable(found), comparable(expected), atol=1e-5)


@pytest.mark.parametrize("metric", ["r2", "neg_mean_squared_error"])
@pytest.mark.parametrize("alpha", [0, 0.5])
@pytest.mark.parametrize("seed", range(5))
def test_ridge_scores_without_predicting(seed, alpha, metric):
    case = hard_case(seed, 0)
    case = case._replace(scorer=scorer_for(case.rows.y, case.splits, metric))
    X = case.rows.X
    X[:, 9] = X[:, 6] + 1e-5 * X[:, 6].std() * X[:, 9] / X[:, 9].std()  # Some subsets are then left to NumPy.
    estimator = Ridge(alpha=alpha, solver="svd") if alpha else LinearRegression(tol=1e-11)
    truths, score = [case.rows.y[test] for _, test in case.splits], r2_score if metric == "r2" else mean_squared_error
    for mask, found in zip(case.masks, case.evaluator(RidgeEvaluator, alpha=alpha).scores(case.masks), strict=True):
        predictions = np.split(refitted(case, estimator, mask)[0], case.scorer.bounds[1:-1])
        expected = np.mean(list(map(score, truths, predictions))) * (1 if metric == "r2" else -1)
        assert found == pytest.approx(expected, rel=1e-6, abs=1e-7)

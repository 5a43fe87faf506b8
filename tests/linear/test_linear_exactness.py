"""Each backend's outputs are scikit-learn's, in the kernels and in NumPy."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from fsbench.evaluation.linear import LdaEvaluator, LogisticEvaluator, NaiveBayesEvaluator, RidgeEvaluator
from tests.linear.linear_cases import comparable, hard_case, plain_case, refitted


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


def assert_matches(case, name, estimator=None):
    kind, settings, usual, _ = MODELS[name]
    evaluator = case.evaluator(kind, **settings)
    # Naive Bayes divides by variances near 0, and scikit-learn's own sums are then this inexact.
    relative, absolute = (1e-9, 1e-3) if kind is NaiveBayesEvaluator and case.rows.categorical.any() else (1e-10, 1e-5)
    for mask, outputs in zip(case.masks, evaluator.outputs(case.masks), strict=True):
        expected = comparable(refitted(case, estimator or usual, mask))
        for found in outputs, evaluator.outputs_in_numpy(mask, range(len(case.splits))):
            np.testing.assert_allclose(comparable(found), expected, rtol=relative, atol=absolute)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("name", "n_classes"), VARIANTS)
def test_hard_tables_on_any_splits(name, n_classes, seed):
    assert_matches(hard_case(seed + 5 * n_classes, n_classes), name)


@pytest.mark.parametrize("width", [40, 150])
@pytest.mark.parametrize(("name", "n_classes"), VARIANTS)
def test_more_columns_than_rows(name, n_classes, width):
    rng = np.random.default_rng(width)
    X = rng.normal(size=(36, width)) + 3
    X[:, 0] = rng.integers(4, size=36)
    y = np.arange(36) % n_classes if n_classes else X[:, 1] + rng.normal(size=36)
    assert_matches(plain_case(X, y, categorical=[0]), name)

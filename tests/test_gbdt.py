"""`GBDTClassifier` and `GBDTRegressor`, alone and as the model of a selection."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsbench import GBDTClassifier, GBDTRegressor, WrapperSelector
from fsbench.evaluation.gbdt import GbdtEvaluator
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.estimators import describe
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.recognition import recognise


@parametrize_with_checks([GBDTClassifier(), GBDTRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("n_classes", [0, 2, 9])
def test_an_estimator_predicts_as_the_backend(n_classes):
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(400, 3)), random.integers(0, [4, 150], (400, 2))])
    y = X[:, 1] + X[:, 3] % 2
    y = y.argsort().argsort() * n_classes // 400 if n_classes else y
    X[random.random(X.shape) < 0.05] = np.nan
    text, weights, (train, test) = np.arange(5) > 2, random.random(400), np.split(np.arange(400), [300])
    scorer = Scorer("accuracy" if n_classes else "r2", y, [(train, test)], n_classes=n_classes)
    outputs = GbdtEvaluator(Rows(X, y, text, weights), [(train, test)], scorer).outputs(np.ones((1, 5), bool))[0]
    model = (GBDTClassifier if n_classes else GBDTRegressor)(categorical_features=text)
    model.fit(X[train], y[train], weights[train])
    if n_classes:
        expected = softmax(outputs, axis=0) if n_classes > 2 else expit([-outputs[0], outputs[0]])
        np.testing.assert_allclose(model.predict_proba(X[test]), expected.T, atol=1e-12)
    else:
        np.testing.assert_allclose(model.predict(X[test]), outputs[0], atol=1e-12)
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert set(model.feature_importances_.argsort()[-2:]) == {1, 3}


def test_an_estimator_object_runs_on_the_backend_unless_it_cannot():
    assert recognise(*describe(GBDTRegressor(max_depth=2))) == ("gbdt", {"max_depth": 2})
    assert recognise(*describe(GBDTClassifier(max_depth=0))) is None


@pytest.mark.parametrize("estimator", ["gbdt", GBDTClassifier(n_estimators=30)])
def test_a_selection_finds_an_interaction(estimator):
    X = np.random.default_rng(0).normal(size=(400, 5))
    selector = WrapperSelector(estimator=estimator, optimizer="exhaustive", max_features=2)
    assert selector.fit(X, X[:, 1] * X[:, 3] > 0).get_support(indices=True).tolist() == [1, 3]


@pytest.mark.parametrize(("class_weight", "share"), [(None, 0.1), ("balanced", 0.5), ({"rare": 3}, 0.25)])
def test_class_weights_set_the_shares(class_weight, share):
    X, y = np.zeros((100, 1)), ["rare"] * 10 + ["usual"] * 90
    assert GBDTClassifier(class_weight=class_weight).fit(X, y).predict_proba(X)[0, 0] == pytest.approx(share)

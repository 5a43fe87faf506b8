"""Which path an estimator takes, and that both paths give scikit-learn's score."""

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, QuantileTransformer, RobustScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from fsbench import WrapperSelector
from fsbench.basics.errors import InputError
from fsbench.data.target import Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.model import make_model

CV = KFold(4, shuffle=True, random_state=0)
TIGHT = {"tol": 1e-10, "max_iter": 10_000, "solver": "newton-cholesky"}


def table(n_classes):
    rng = np.random.default_rng(n_classes)
    X = rng.normal(size=(160, 4))
    signal = X[:, 0] - X[:, 1] + rng.normal(size=160)
    y = np.array(["b", "a", "c"])[np.digitize(signal, [0.8, -0.5][: n_classes - 1])] if n_classes else signal
    return X * [1, 30, 0.1, 5] + [0, 100, 0, 0], y


def fitted(estimator, scoring, X, y, **params):
    return WrapperSelector("all_features", estimator, scoring, CV, random_state=0).fit(X, y, **params)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    ("estimator", "backend"),
    [
        (LogisticRegression(C=2, **TIGHT), "logistic"),
        (make_pipeline(StandardScaler(), LogisticRegression(C=0.05, class_weight={"a": 3}, **TIGHT)), "logistic"),
        (make_pipeline(MinMaxScaler(), LogisticRegression(class_weight="balanced", **TIGHT)), "logistic"),
        (make_pipeline(RobustScaler(), KNeighborsClassifier(7)), "knn"),
        (KNeighborsClassifier(3), "knn"),
        (GaussianNB(), "naive_bayes"),
        (LinearDiscriminantAnalysis(), "lda"),
        (make_pipeline(MaxAbsScaler(), LinearDiscriminantAnalysis("lsqr", 0.2)), "lda"),
        (KNeighborsClassifier(weights="distance"), "refit"),
        (make_pipeline(QuantileTransformer(n_quantiles=9), GaussianNB()), "refit"),
        (DecisionTreeClassifier(max_depth=2, random_state=0), "refit"),
    ],
    ids=str,
)
def test_a_classifiers_error_is_that_of_cross_val_score(estimator, backend, n_classes):
    X, y = table(n_classes)
    for scoring in ("roc_auc_ovr" if n_classes > 2 else "roc_auc", "balanced_accuracy"):
        selector = fitted(estimator, scoring, X, y)
        assert selector.model_ == backend
        expected = cross_val_score(estimator, X, y, cv=CV, scoring=scoring).mean()
        assert 1 - selector.search_error_ == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("estimator", "backend"),
    [
        (LinearRegression(), "ridge"),
        (Ridge(30), "ridge"),
        (make_pipeline(StandardScaler(), Ridge(30)), "ridge"),
        (make_pipeline(StandardScaler(), KNeighborsRegressor()), "knn"),
        (Ridge(fit_intercept=False), "refit"),
        (DecisionTreeRegressor(max_depth=2, random_state=0), "refit"),
    ],
    ids=str,
)
def test_a_regressors_loss_counts_relative_to_the_mean(estimator, backend):
    from sklearn.dummy import DummyRegressor

    X, y = table(0)
    scoring = "neg_mean_absolute_error"
    selector = fitted(estimator, scoring, X, y)
    own, dummy = (cross_val_score(e, X, y, cv=CV, scoring=scoring).mean() for e in (estimator, DummyRegressor()))
    assert (selector.model_, selector.search_error_) == (backend, pytest.approx(own / dummy))


@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(solver="liblinear"), LogisticRegression(max_iter=3), LogisticRegression(fit_intercept=False)],
    ids=str,
)
def test_another_model_than_the_backends_is_refitted(estimator):
    assert fitted(estimator, "roc_auc", *table(2)).model_ == "refit"


def test_a_subclass_is_refitted():
    class Ridge(RidgeClassifier):
        pass

    assert (make_model({}, RidgeClassifier()).id, make_model({}, Ridge()).id) == ("ridge", "refit")


@pytest.mark.parametrize("labels", [(0, 1), (1, 2), (True, False)])
@pytest.mark.parametrize("scoring", ["f1", "average_precision"])
def test_scikit_learns_positive_class_is_kept(scoring, labels):
    X, y = table(2)
    y = np.where(y == "a", *labels)
    expected = cross_val_score(GaussianNB(), X, y, cv=CV, scoring=scoring).mean()
    assert 1 - fitted(GaussianNB(), scoring, X, y).search_error_ == pytest.approx(expected)


@pytest.mark.parametrize("names", [("a", "b"), ("b", "a")])
def test_otherwise_the_rarer_class_is_positive(names):
    X, y = table(2)
    rare = y == "a"
    assert rare.mean() < 0.4
    expected = cross_val_score(GaussianNB(), X, rare, cv=CV, scoring="f1").mean()
    assert 1 - fitted(GaussianNB(), "f1", X, np.where(rare, *names)).search_error_ == pytest.approx(expected)


def test_a_model_without_probabilities_is_ranked_by_its_decisions():
    X, y = table(2)
    estimator = make_pipeline(StandardScaler(), SVC())
    expected = cross_val_score(estimator, X, y, cv=CV, scoring="roc_auc").mean()
    assert 1 - fitted(estimator, None, X, y).search_error_ == pytest.approx(expected)
    with pytest.raises(InputError, match="neg_log_loss needs probabilities"):
        fitted(estimator, "neg_log_loss", X, y)


def test_sample_weights_reach_the_estimator():
    X, y = table(2)
    weights = np.random.default_rng(0).exponential(size=len(y)) ** 3
    scores = []
    for train, test in CV.split(X):
        model = GaussianNB().fit(X[train], y[train], sample_weight=weights[train])
        scores.append(roc_auc_score(y[test], model.predict_proba(X[test])[:, 1], sample_weight=weights[test]))
    expected = np.mean(scores)
    assert 1 - fitted(GaussianNB(), "roc_auc", X, y, sample_weight=weights).search_error_ == pytest.approx(expected)
    assert 1 - fitted(GaussianNB(), "roc_auc", X, y).search_error_ != pytest.approx(expected)


def test_workers_share_the_fits_and_change_nothing():
    X, y = table(3)
    selector = WrapperSelector("random", DecisionTreeClassifier(), budget=4, random_state=0)
    errors = [selector.set_params(n_jobs=n).fit(X, y).search_error_ for n in (1, 2)]
    assert errors[0] == errors[1]


def test_an_error_over_text_names_the_column():
    X, y = table(2)
    frame = pd.DataFrame({"age": X[:, 0], "city": np.where(X[:, 1] > 100, "Oslo", "Lima")})
    with pytest.raises(InputError, match=r"'city'.*OneHotEncoder"):
        fitted(LogisticRegression(), None, frame, y)


def test_many_categories_reach_a_refitted_model_as_a_sparse_matrix():
    y = np.arange(8000) % 2
    rows = Rows(np.arange(8000.0)[:, None] % 4000, y, np.array([True]))
    splits = [(np.arange(4000), np.arange(4000, 8000))]
    scorer, mask = Scorer("accuracy", y, splits, n_classes=2), np.ones((1, 1), dtype=bool)
    model = make_model({"estimator": "sklearn.naive_bayes.BernoulliNB"}).for_table(
        Target.of(rows.y, ("a", "b")), rows.categorical
    )
    assert model.evaluator(rows, splits, scorer).errors(mask) == 0
    dense_only = make_model({"estimator": "sklearn.naive_bayes.CategoricalNB"}).for_table(
        Target.of(rows.y, ("a", "b")), rows.categorical
    )
    with pytest.raises(InputError, match="4,000 categories"):
        dense_only.evaluator(rows, splits, scorer).errors(mask)

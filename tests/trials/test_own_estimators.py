"""The user's estimator, scorer and weights count as they do in scikit-learn, which gives every expected value here."""

import builtins

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression, MultiTaskLasso, PoissonRegressor, Ridge
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import fsbench
from fsbench import GBDTClassifier, WrapperSelector
from fsbench.basics.errors import InputError
from fsbench.trials import guard

FOLDS = KFold(5, shuffle=True, random_state=0)
RNG = np.random.default_rng(1)
X = pd.DataFrame(RNG.normal(size=(300, 5)), columns=list("abcde"))
LABEL = (X.a + X.b + RNG.normal(size=300) > 0).astype(int)
FIRST = np.arange(300) < 100
NUMBER = np.where(FIRST, X.a, 3 * X.b) + 0.2 * RNG.normal(size=300)
LARGE = np.c_[5e7 + 2e7 * X.a, X.b, X.c], X.a + X.b + X.c + 0.1 * X.d
WIDE = RNG.normal(size=(40, 60)) + np.arange(40)[:, None] % 2, np.arange(40) % 2

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def kept(X, y, params=None, **keys):
    return list(WrapperSelector(random_state=0, **keys).fit(X, y, **params or {}).get_feature_names_out())


def run_of(frame, **keys):
    keys = {"target": "y", "repeats": 1, "n_jobs": 1, "runs_dir": None, "optimizer": "all_features", **keys}
    return fsbench.compare(data=frame, verbose=False, **keys).runs.iloc[0]


@pytest.mark.parametrize(
    "estimator, scoring, table, optimizer",
    [
        (LogisticRegression(solver="saga", random_state=0), "accuracy", load_wine(return_X_y=True), "auto"),
        (LinearDiscriminantAnalysis(), "average_precision", load_iris(return_X_y=True), "auto"),
        (LinearRegression(), "r2", LARGE, "auto"),
        (Ridge(solver="lsqr"), "r2", LARGE, "auto"),
        (LinearDiscriminantAnalysis("lsqr"), "accuracy", WIDE, "all_features"),
    ],
    ids=["saga", "average precision of three classes", "a large column", "lsqr", "singular"],
)
def test_an_estimator_that_falls_short_of_the_ideal_model_gets_its_real_score(estimator, scoring, table, optimizer):
    selector = WrapperSelector(optimizer, estimator, scoring, FOLDS, budget=6, random_state=0).fit(*table)
    theirs = cross_val_score(estimator, table[0][:, selector.support_], table[1], cv=FOLDS, scoring=scoring).mean()
    if scoring == "r2":  # It counts relative to the score of the train rows' mean, which is close to 0.
        assert 1 - selector.search_error_ == pytest.approx(theirs, abs=0.03)
    else:
        assert 1 - selector.search_error_ == pytest.approx(theirs)


@pytest.mark.parametrize("solver", ["lbfgs", "saga", "newton-cg"])
def test_a_solver_that_converges_keeps_the_compiled_path(solver):
    estimator = make_pipeline(StandardScaler(), LogisticRegression(solver=solver, max_iter=2000))
    assert WrapperSelector(estimator=estimator, random_state=0).fit(*load_wine(return_X_y=True)).model_ == "logistic"


def test_the_subset_that_was_found_is_checked_too(monkeypatch):
    monkeypatch.setattr(guard, "_probes", lambda trial: np.array([[True, False, False, False, False]]))
    selector = WrapperSelector(estimator=LinearRegression(positive=True), random_state=0).fit(X, X.a - X.b)
    assert selector.model_ == "refit" and selector.support_[0] and selector.search_error_ > 0.3


@pytest.mark.parametrize(
    "keys, path",
    [
        ({"classifier": LogisticRegression(solver="saga"), "protocol.scale": False}, "refit"),
        ({"classifier": "logistic", "classifier.solver": "saga", "protocol.scale": False}, "refit"),
        ({"classifier": "logistic", "classifier.solver": "newton-cg"}, "logistic"),
        ({"classifier": "logistic", "classifier.C": 2, "protocol.scale": False}, "logistic"),
    ],
    ids=str,
)
def test_the_command_checks_settings_that_are_the_users_own(keys, path):
    columns, y = load_wine(return_X_y=True, as_frame=True)
    assert run_of(columns.assign(y=y), **keys)["model"] == path


@pytest.mark.parametrize(
    "estimator", [None, "ridge", "knn", "forest", Ridge(), make_pipeline(StandardScaler(), Ridge())], ids=str
)
def test_a_row_of_weight_zero_is_absent(estimator):
    keys = {"estimator": estimator, "max_features": 1, "budget": 2}
    assert kept(X, NUMBER, {"sample_weight": FIRST * 1.0}, **keys) == ["a"]


@pytest.mark.parametrize("estimator", [None, Ridge(), KNeighborsRegressor()], ids=str)
def test_light_rows_count_for_little_in_the_screening(estimator):
    weights = np.where(FIRST, 1, 1e-4)
    assert kept(X, NUMBER, estimator=estimator, max_features=1) == ["b"]
    assert kept(X, NUMBER, {"sample_weight": weights}, estimator=estimator, max_features=1) == ["a"]


@pytest.mark.parametrize("scoring", ["accuracy", "roc_auc", "f1_macro"])
@pytest.mark.parametrize(
    "estimator",
    [LogisticRegression(tol=1e-10), GaussianNB(), DecisionTreeClassifier(max_depth=2, random_state=0)],
    ids=str,
)
def test_weights_reach_the_fit_and_the_score(estimator, scoring):
    weights, scores = np.random.default_rng(0).exponential(size=300) ** 2, []
    for train, test in FOLDS.split(X):
        estimator.fit(X.iloc[train], LABEL[train], sample_weight=weights[train])
        scores.append(get_scorer(scoring)(estimator, X.iloc[test], LABEL[test], sample_weight=weights[test]))
    selector = WrapperSelector("all_features", estimator, scoring, FOLDS).fit(X, LABEL, sample_weight=weights)
    assert 1 - selector.search_error_ == pytest.approx(np.mean(scores))


def test_a_scorer_or_a_model_that_takes_no_weights_still_runs():
    def plain(estimator, X, y):
        return estimator.score(X, y)

    selector = WrapperSelector("all_features", KNeighborsClassifier(), plain, FOLDS)
    selector.fit(X, LABEL, sample_weight=1.0 + FIRST)
    assert 1 - selector.search_error_ == pytest.approx(
        cross_val_score(KNeighborsClassifier(), X, LABEL, cv=FOLDS).mean()
    )
    assert "takes no sample_weight" in selector.notes_[-1]


def test_routed_weights_reach_the_default_model_on_request():
    with config_context(enable_metadata_routing=True):
        selector = WrapperSelector(max_features=1, random_state=0).set_fit_request(sample_weight=True)
        make_pipeline(selector, Ridge().set_fit_request(sample_weight=True)).fit(X, NUMBER, sample_weight=FIRST * 1.0)
        assert kept(X, NUMBER, {"sample_weight": FIRST * 1.0}, max_features=1) == ["a"]
    assert list(selector.get_feature_names_out()) == ["a"]


@pytest.mark.parametrize("name", ["tree", "naive_bayes"])
def test_the_commands_weights_reach_a_refitted_model(name):
    # The heavy third of the rows follows a, and the rest goes against it.
    frame = X[["a"]].assign(y=(X.a > 0) == FIRST, w=np.where(FIRST, 1, 1e-4))
    depth = {"classifier.max_depth": 1} if name == "tree" else {}
    assert run_of(frame, weights="w", classifier=name, time="none", groups="none", **depth)["test_score"] > 0.9


def test_a_deviance_scores_counts_with_zeros():
    counts = np.random.default_rng(0).poisson(np.exp(0.5 * X.c + 0.5 * X.d))
    assert kept(X, counts, estimator=PoissonRegressor(alpha=0), scoring="neg_mean_poisson_deviance") == ["c", "d"]


def test_listed_columns_get_advice():
    by_name = make_column_transformer((OneHotEncoder(), ["shade"]), (StandardScaler(), list("abcde")))
    with pytest.raises(InputError, match="make_column_selector"):
        kept(X.assign(shade=np.where(FIRST, "dark", "pale")), LABEL, estimator=make_pipeline(by_name, GaussianNB()))


@pytest.mark.parametrize("estimator", [Ridge(), MultiTaskLasso(0.01)], ids=str)
def test_several_targets_each_get_their_column(estimator):
    assert kept(X, np.c_[X.a, X.c], estimator=estimator) == ["a", "c"]


def test_several_targets_on_a_wide_table_and_as_labels():
    wide = np.random.default_rng(0).normal(size=(120, 80))
    assert kept(wide, wide[:, [7, 70]], estimator=Ridge(), max_features=2) == ["x7", "x70"]
    assert kept(X, X[["a", "c"]] > 0, estimator=DecisionTreeClassifier()) == ["a", "c"]
    with pytest.raises(InputError, match="y has 2 columns; give an estimator"):
        kept(X, X[["a", "c"]])
    with pytest.raises(InputError, match="need one target"):
        kept(X, X[["a", "c"]], estimator=Ridge(), fdr=0.1)


@pytest.mark.parametrize("kind", [LogisticRegression, GBDTClassifier, RandomForestClassifier])
def test_true_and_false_weigh_the_classes_one_and_zero(kind):
    def error(weights):
        selector = WrapperSelector("all_features", kind(class_weight=weights), "neg_brier_score", 2, random_state=0)
        return selector.fit(X, LABEL).search_error_

    assert error({False: 5, True: 1}) == error({0: 5, 1: 1}) != error({0: 1, 1: 5})


@pytest.mark.parametrize("unit", [1e155, 1e-170])
@pytest.mark.parametrize("estimator", [None, "ridge", Ridge(), KNeighborsRegressor(weights="distance")], ids=str)
def test_a_target_of_extreme_size_gives_the_same_columns(estimator, unit):
    y = X.a + X.c + np.random.default_rng(0).normal(size=300) / 2
    usual, extreme = (WrapperSelector(estimator=estimator, random_state=0).fit(X, y * size) for size in (1, unit))
    assert list(extreme.get_feature_names_out()) == ["a", "c"] and not any("leak" in note for note in extreme.notes_)
    assert extreme.search_error_ == pytest.approx(usual.search_error_)


def test_a_misspelt_setting_of_lightgbm_is_refused_and_an_alias_is_not():
    with pytest.raises(InputError, match=r"num_leafs.*did you mean 'num_leaves'"):
        run_of(X.assign(y=LABEL), classifier="boosting", **{"classifier.num_leafs": 4})
    with pytest.raises(InputError, match="num_leafs"):
        kept(X, LABEL, estimator=make_pipeline(StandardScaler(), LGBMClassifier(num_leafs=4)))
    assert run_of(X.assign(y=LABEL), classifier="boosting", **{"classifier.lambda_l2": 4})["test_score"] > 0.7


@pytest.mark.parametrize("keys", [{"optimizer": "boosted_rfe"}, {"estimator": "boosting"}], ids=str)
def test_without_openmp_lightgbm_says_what_to_install(monkeypatch, keys):
    def importing(name, *arguments, real=builtins.__import__, **keywords):
        if name == "lightgbm":
            raise OSError("libgomp.so.1: cannot open shared object file")
        return real(name, *arguments, **keywords)

    monkeypatch.setattr(builtins, "__import__", importing)
    with pytest.raises(InputError, match="apt install libgomp1"):
        kept(X, LABEL, **keys)

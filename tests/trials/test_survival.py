"""Survival times, from a table or a record array to the chosen columns."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler

import fsbench
from fsbench import CoxRegression, WrapperSelector
from fsbench.basics.errors import InputError
from fsbench.configs import catalog


def follow_up(seed=0, rows=240):
    """x0 shortens life and x1 lengthens it."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(rows, 6))).add_prefix("x")
    life, study = rng.exponential(100 * np.exp(X.x1 - X.x0)), rng.exponential(200, rows)
    y = np.array(
        [*zip(life <= study, np.ceil(np.minimum(life, study)), strict=True)], [("dead", bool), ("days", float)]
    )
    return X, y


def frame(event=lambda dead: dead.astype(int)):
    X, y = follow_up()
    return X.assign(days=y["days"], status=event(y["dead"]))


def compare(data=None, **keys):
    keys = {"target": "days", "event": "status", "repeats": 1, "n_jobs": 1, "runs_dir": None, **keys}
    return fsbench.compare(data=frame() if data is None else data, verbose=False, **keys)


@pytest.mark.parametrize("estimator", [None, "cox", "gbdt", CoxRegression(alpha=3)], ids=str)
def test_the_selector_finds_what_drives_survival(estimator):
    selector = WrapperSelector(estimator=estimator, random_state=0)
    times_kept = sum(selector.fit(*follow_up(seed)).support_ for seed in range(10))
    assert times_kept[:2].tolist() == [10, 10] and times_kept[2:].max() <= 5


@pytest.mark.parametrize("first, backend", [(StandardScaler(), "cox"), (QuantileTransformer(n_quantiles=9), "refit")])
def test_a_pipeline_is_scored_as_scikit_learn_scores_it(first, backend):
    (X, y), model, folds = follow_up(), make_pipeline(first, CoxRegression()), KFold(3)
    selector = WrapperSelector("forward", model, cv=folds, random_state=0).fit(X.to_numpy(), y)
    theirs = cross_val_score(model, X.to_numpy()[:, selector.support_], y, cv=folds).mean()
    # The error of a constant prediction, whose concordance is a half, is 1.
    assert selector.model_ == backend and selector.search_error_ == pytest.approx((1 - theirs) / 0.5)


class Lifetime(BaseEstimator):
    """Predicts a time, as some of scikit-survival's models do, so that more is better."""

    def fit(self, X, y):
        self.cox_ = CoxRegression().fit(X, y)
        return self

    def predict(self, X):
        return -self.cox_.predict(X)

    def score(self, X, y):
        return self.cox_.score(X, y)


class MarkedLifetime(Lifetime):
    _predict_risk_score = False


def test_the_command_turns_scikit_survivals_predicted_times_into_risks():
    scores = [compare(regressor=model).runs["test_score"][0] for model in (MarkedLifetime(), "cox")]
    assert scores[0] == pytest.approx(scores[1], abs=0.03) and scores[0] > 0.7


@pytest.mark.parametrize("estimator, scoring", [(Lifetime(), None), (None, lambda model, X, y: model.score(X, y))])
def test_an_estimators_own_score_or_a_function_guides_the_search(estimator, scoring):
    selector = WrapperSelector("forward", estimator, scoring, max_features=2, random_state=0).fit(*follow_up())
    assert selector.support_[:2].all() and selector.search_error_ < 0.6


@pytest.mark.parametrize("name", catalog.options("optimizer"))
def test_every_optimizer_finds_the_strongest_columns(name):
    selector = WrapperSelector(name, budget=150, random_state=0).fit(*follow_up())
    # Two filters use no target, and FCBF takes one of the two columns for redundant.
    assert selector.support_[:2].sum() >= {"spectrum": 0, "variance": 0, "fcbf": 1}.get(name, 2)


@pytest.mark.parametrize(
    "estimator, named",
    [("knn", "k-NN"), (Ridge(), "ridge"), ("forest", "RandomForest"), (RandomForestRegressor(2), "RandomForest")],
)
def test_a_model_that_cannot_take_survival_times_is_refused_by_name(estimator, named):
    with pytest.raises(InputError, match=f"{named}.* survival times"):
        WrapperSelector(estimator=estimator).fit(*follow_up())


@pytest.mark.parametrize("name, named", [("knn", "k-NN"), ("ridge", "ridge"), ("forest", "RandomForest")])
def test_the_command_refuses_such_a_model_before_any_run(name, named):
    with pytest.raises(InputError, match=f"{named}.* survival times"):
        compare(regressor=name)


def test_cox_regression_is_refused_without_events():
    with pytest.raises(InputError, match="Cox regression cannot predict a continuous target"):
        compare(event=None, regressor="cox")


@pytest.mark.parametrize("target", ["days,status", ["days", "status"]], ids=str)
def test_two_targets_point_to_event(target):
    with pytest.raises(InputError, match="target=days event=status"):
        fsbench.select(frame(), target, verbose=False)


def test_every_coding_of_events_gives_the_same_run():
    codings = (lambda dead: dead, lambda dead: dead.astype(int), lambda dead: dead + 1)
    runs = [compare(frame(coding)).runs.iloc[0] for coding in codings]
    assert len({run["test_score"] for run in runs}) == 1 and runs[0]["test_score"] > 0.7
    assert runs[0]["metric"] == "concordance" and runs[0]["chance_test_score"] == 0.5
    assert {"x0", "x1"} <= set(runs[0]["selected"])


@pytest.mark.parametrize(
    "keys",
    [{"protocol": name} for name in catalog.options("protocol")]
    + [{"protocol.second_opinions": True}, {"force": ["x5"]}, {"fdr": 0.1}, {"n_features_to_select": 2}],
    ids=str,
)
def test_the_other_keys_work_on_survival_times(keys):
    (selected,) = compare(**keys).runs["selected"]
    assert {"x0", "x1"} <= set(selected)

"""What `select` returns: one list, its effects and intervals, and predictions for new rows."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, roc_auc_score

import fsbench

QUIET = {"n_jobs": 1, "verbose": False}


def patients(seed=0, rows=300):
    """`score` rises with dose and weight and falls with age. It is higher in ward c, and where `lab` is blank."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)).round(3), columns=["age", "lab", "n1", "n2"])
    dose, weight, ward = rng.lognormal(size=rows).round(2), rng.normal(70, 9, rows).round(1), rng.choice([*"abc"], rows)
    frame.loc[blank := rng.random(rows) < 0.3, "lab"] = np.nan
    score = dose - frame.age + weight / 9 + 2 * (ward == "c") + 2 * blank + rng.normal(size=rows)
    return frame.assign(dose=dose, weight=[f"{kg} kg" for kg in weight], ward=ward, score=score.round(3))


def labelled(frame, names=("well", "ill")):
    return frame.assign(score=np.array(names)[np.digitize(frame.score, [10.5, 12][: len(names) - 1])])


@pytest.fixture(scope="module")
def result():
    return fsbench.select(patients(), "score", repeats=8, **QUIET)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", [lambda frame: frame, labelled, lambda frame: labelled(frame, [*"xyz"])])
def test_select_and_the_selector_recommend_one_list(kind, seed):
    frame = kind(patients(seed, 200))
    selector = fsbench.WrapperSelector(random_state=seed).fit(frame.drop(columns="score"), frame.score)
    assert fsbench.select(frame, "score", seed=seed, repeats=3, **QUIET).columns == [*selector.get_feature_names_out()]


def test_effects_give_the_planted_directions_and_costs(result):
    expected = {"age": "falls", "dose": "rises", "weight": "rises", "ward": "highest for c", "lab": "higher if blank"}
    effects = result.effects
    assert effects.direction[[*expected]].to_dict() == expected and effects.index[0] == "dose"
    assert effects.drop_cost.age == pytest.approx(1 / patients().score.var(), rel=0.4)
    assert effects.share.dose == 1 and not effects.forced.any()


def test_a_share_that_levels_off_is_not_called_curved():
    frame = load_breast_cancer(as_frame=True).frame[["area error", "worst radius", "worst concave points", "target"]]
    result = fsbench.select(frame, n_features_to_select=3, repeats=3, **QUIET)
    assert set(result.effects.direction) == {"falls"}  # Larger and more concave nuclei are less often benign.


def test_a_direction_is_with_the_others_held_fixed_and_may_be_curved():
    a, b, c, noise = np.random.default_rng(0).normal(size=(4, 600))
    frame = pd.DataFrame({"a": a, "b": a + 0.6 * b, "c": c})
    frame["y"] = 3 * frame.b - 2 * frame.a + c**2 + 0.3 * noise
    assert frame.a.corr(frame.y) > 0.3
    found = fsbench.select(frame, repeats=3, **QUIET).effects.direction.to_dict()
    assert found == {"a": "falls", "b": "rises", "c": "curved"}


def test_all_near_copies_are_named():
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    frame = pd.DataFrame(x[:, None] + 0.01 * rng.normal(size=(200, 9))).assign(y=x + rng.normal(size=200))
    ((column, copies),) = fsbench.select(frame, max_features=1, repeats=3, **QUIET).effects.near_copies.items()
    assert sorted([column, *copies]) == [*range(9)]


def test_the_curve_names_the_columns_of_each_size(result):
    lists = result.curve["columns"]
    assert lists[1] == ["dose"] and lists[len(result.columns)] == result.columns
    assert all(len(own) == size for size, own in lists.items())


def test_the_intervals_lie_about_their_estimates(result):
    fresh = patients(1, 5000)
    assert result.interval[0] < min(result.score, r2_score(fresh.score, result.predict(fresh)))
    assert max(result.score, r2_score(fresh.score, result.predict(fresh))) < result.interval[1] < 1
    assert result.difference_interval[0] <= result.difference <= result.difference_interval[1]


@pytest.mark.parametrize("model", ["auto", "gbdt", "knn", "linear", "forest"])
@pytest.mark.parametrize("labels", [False, True])
def test_predictions_have_the_score_reported_for_test_data(model, labels):
    """The compiled backends score `test_data`, and scikit-learn's estimators predict."""
    train, new = (labelled(frame) if labels else frame for frame in (patients(), patients(1)))
    name = ("logistic" if labels else "ridge") if model == "linear" else model
    keys = {"classifier" if labels else "regressor": name, "optimizer": "all_features", "protocol": "all_rows"}
    found = fsbench.select(train, "score", test_data=new, repeats=1, **keys, **QUIET)
    new = new[found.columns[::-1]].assign(score=new.score)
    score = (
        roc_auc_score(new.score, found.predict_proba(new)[:, 1]) if labels else r2_score(new.score, found.predict(new))
    )
    assert score == pytest.approx(found.test_data["score"], abs=0.02 if model == "forest" else 5e-4) and score > 0.5


def test_new_rows_need_only_the_recommended_columns(result, tmp_path):
    new = patients(1, 40).set_index(np.arange(40) + 100)
    new[result.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    assert np.array_equal(result.predict(tmp_path / "new.csv"), result.predict(new))
    assert result.predict(new[:1]) == pytest.approx(result.predict(new)[:1])
    expected = new[result.columns].assign(weight=new.weight.str[:-3].astype(float))
    pd.testing.assert_frame_equal(result.transform(new), expected)
    pd.testing.assert_frame_equal(result.transform(tmp_path / "new.csv"), expected.reset_index(drop=True))
    assert np.isfinite(result.predict(new.assign(ward="unheard of", dose=np.nan))).all()
    with pytest.raises(ValueError, match="lacks the training table's column 'dose'"):
        result.predict(new.drop(columns="dose"))
    with pytest.raises(ValueError, match="no class probabilities"):
        result.predict_proba(new)


def test_test_data_needs_only_the_recommended_columns():
    keys = {"max_features": 1, "repeats": 3, **QUIET}
    found = fsbench.select(patients(), "score", test_data=patients(1)[["score", "dose"]], **keys)
    assert found.test_data["score"] > 0.3 and found.test_data["all_features"] is None
    assert (
        "clearly below all columns"
        in str(fsbench.select(patients(), "score", **keys | {"repeats": 10})).splitlines()[0]
    )
    with pytest.raises(ValueError, match="test_data lacks 'dose'"):
        fsbench.select(patients(), "score", test_data=patients(1)[["score", "age"]], **keys)


@pytest.mark.parametrize("names", [(True, False), (10, 2), ("10", "2", "b"), ("well", "ill")])
def test_classes_come_back_as_they_were_given_and_in_sorted_order(names):
    frame = labelled(patients(), names)
    found = fsbench.select(frame, "score", repeats=3, **QUIET)
    assert found.model.classes_.tolist() == sorted(names) and (found.predict(frame) == frame.score).mean() > 0.7
    assert np.array_equal(found.model.classes_[found.predict_proba(frame).argmax(axis=1)], found.predict(frame))


def test_a_result_survives_pickling(result, tmp_path, no_figures):
    loaded, new = pickle.loads(pickle.dumps(result)), patients(1, 20)
    assert np.array_equal(loaded.predict(new), result.predict(new)) and str(loaded) == str(result)
    assert loaded.effects.equals(result.effects) and len(loaded.runs) == 8
    assert json.loads(loaded.report(tmp_path).with_name("selection.json").read_text())["interval"] == result.interval


def test_without_a_signal_there_is_no_model():
    found = fsbench.select(patients()[["n1", "n2", "score"]], "score", repeats=3, **QUIET)
    assert pickle.loads(pickle.dumps(found)).columns == [] and found.effects.empty
    with pytest.raises(ValueError, match="no column is recommended"):
        found.predict(patients())


def test_weights_reach_the_list_the_fit_and_the_score():
    """Most rows follow b, but those that count follow a."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 3)), columns=[*"abc"]).assign(w=np.where(np.arange(500) % 3, 0.001, 1))
    frame["y"] = np.where(frame.w == 1, frame.a, frame.b - frame.a / 2) + 0.2 * rng.normal(size=500)
    found = fsbench.select(frame, weights="w", repeats=5, **QUIET)
    expected = LinearRegression().fit(frame[["a"]], frame.y, frame.w).predict(frame[["a"]])
    assert found.columns == ["a"] and found.score > 0.9 and found.effects.direction.a == "rises"
    assert found.predict(frame) == pytest.approx(expected, abs=0.1)


def test_a_model_that_takes_no_weights_still_predicts():
    frame = labelled(patients()).assign(w=np.arange(300) % 3 + 1)
    found = fsbench.select(frame, "score", weights="w", classifier="lda", repeats=2, **QUIET)
    assert (found.predict(frame) == frame.score).mean() > 0.8


def test_without_room_for_other_columns_nothing_is_said_of_them():
    found = fsbench.select(patients(), "score", force=["dose"], max_features=1, repeats=2, **QUIET)
    assert (found.columns, found.adds_to_forced) == (["dose"], None) and "add" not in str(found)


@pytest.mark.parametrize("size", [1e155, 1e-170, 1e-12])
def test_the_size_of_the_target_changes_nothing(result, size):
    found = fsbench.select(patients().assign(score=patients().score * size), "score", repeats=8, **QUIET)
    assert (found.signal, found.columns, found.directions) == (True, result.columns, result.directions)
    assert found.interval == pytest.approx(result.interval, abs=1e-6)
    assert found.predict(patients(1)) / size == pytest.approx(result.predict(patients(1)), rel=1e-6)


def test_what_the_others_add_to_forced_columns():
    found = fsbench.select(patients(), "score", force=["n1", "n2"], repeats=8, **QUIET)
    assert found.adds_to_forced and 0 < found.added_value_interval[0] < found.added_value
    assert found.held_out["forced columns"]["mean"] == pytest.approx(found.score - found.added_value)
    assert found.effects.forced[lambda forced: forced].index.sort_values().tolist() == ["n1", "n2"]
    assert "add to the forced n1, n2" in str(found) and found.added_value > 0.7


def test_only_forced_columns_are_recommended_if_the_others_add_nothing():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 15))).add_prefix("x")
    frame["y"] = frame.x0 + rng.normal(size=200)
    found = fsbench.select(frame, force=["x0"], optimizer="all_features", regressor="ridge", repeats=8, **QUIET)
    assert (found.columns, found.adds_to_forced, found.signal) == (["x0"], False, True)
    assert found.score == found.held_out["forced columns"]["mean"] and "No column was shown to add" in str(found)
    assert found.model[-1].coef_.shape == (1,)


def test_under_fdr_near_copies_are_named_as_a_group():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 6)), columns=[*"abcdef"])
    frame = frame.assign(twin=frame.b + 0.01 * rng.normal(size=300), y=frame.a + frame.b + rng.normal(size=300))
    found = fsbench.select(frame, fdr=0.1, repeats=3, **QUIET)
    assert found.columns == ["a"] and [*map(sorted, found.undecided)] == [["b", "twin"]]
    alone = fsbench.select(frame.drop(columns="a"), fdr=0.1, repeats=3, **QUIET)
    assert alone.columns == [] and "One or more of b, twin matter" in str(alone) and "No column passes" in str(alone)


def test_many_categories_become_a_sparse_matrix_with_the_same_predictions(monkeypatch):
    def model():
        return fsbench.select(labelled(patients()), "score", classifier="logistic", repeats=2, **QUIET).model

    dense, new = model(), patients(1)
    monkeypatch.setattr("fsbench.analysis.answer.fitted._MOST_DENSE_INDICATORS", 0)
    assert (thin := model())[0].transform(new).format == "csr"
    assert thin.predict_proba(new) == pytest.approx(dense.predict_proba(new), abs=1e-4)
    assert "ward=c" in dense[0].get_feature_names_out() and len(dense[0].get_feature_names_out()) == dense[1].coef_.size

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, minmax_scale
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from fsbench import WrapperSelector


@parametrize_with_checks([WrapperSelector(budget=50), WrapperSelector(estimator=LinearRegression(), cv=2, budget=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def planted(seed=0, rows=200, columns=6):
    """Columns 1 and 4 decide the label together, with a margin; the others are noise on a far larger scale."""
    rng = np.random.default_rng(seed)
    X, high = rng.normal(size=(rows, columns)) * 1000, rng.random((rows, 2)) < 0.7
    X[:, [1, 4]] = high + rng.uniform(0, 0.3, (rows, 2))
    return X, np.where(high.all(axis=1), "yes", "no")


@pytest.mark.parametrize("seed", range(10))
def test_planted_columns_are_found(seed):
    selector = WrapperSelector(estimator="knn", scoring="accuracy", random_state=seed, budget=300).fit(*planted(seed))
    assert selector.get_support(indices=True).tolist() == [1, 4]
    assert selector.n_evaluations_ == 300


@pytest.mark.parametrize(
    ("estimator", "scoring"), [("knn", "accuracy"), ("knn", "roc_auc"), ("knn", "f1_macro"), (GaussianNB(), "roc_auc")]
)
def test_the_error_is_that_of_cross_val_score(estimator, scoring):
    X, y = planted()
    cv = KFold(4, shuffle=True, random_state=0)
    selector = WrapperSelector("random", estimator, scoring, cv, budget=4, random_state=0, scale=True).fit(X, y)
    chosen = minmax_scale(selector.transform(X)) if estimator == "knn" else selector.transform(X)
    scores = cross_val_score(
        KNeighborsClassifier() if estimator == "knn" else estimator, chosen, y, cv=cv, scoring=scoring
    )
    assert selector.search_error_ == pytest.approx(1 - scores.mean())


@pytest.mark.parametrize("scoring", [None, "r2", "neg_mean_absolute_error"])
def test_a_regression_targets_unit_does_not_matter(scoring):
    X, _ = planted(rows=80)
    y = X[:, 1] - 2 * X[:, 4] + np.random.default_rng(1).normal(0, 0.1, 80)
    selector = WrapperSelector("auto", LinearRegression(), scoring, cv=2, budget=30, random_state=0, size_weight=0.1)
    errors = []
    for unit in (1e-6, 1e6):
        assert selector.fit(X, y * unit).get_support(indices=True).tolist() == [1, 4]
        errors.append(selector.search_error_)
    assert errors[0] == pytest.approx(errors[1]) and errors[0] < 0.1


@pytest.mark.parametrize("cv", [5, GroupKFold(5)])
def test_groups_keep_near_copies_together(cv):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 6)
    X, y = rng.random((100, 4))[groups] + rng.normal(0, 1e-4, (600, 4)), rng.integers(0, 2, 100)[groups]
    selector = WrapperSelector(estimator="knn", scoring="accuracy", budget=10, random_state=0)
    assert selector.set_params(cv=KFold(5, shuffle=True, random_state=0)).fit(X, y).search_error_ < 0.1
    assert selector.set_params(cv=cv).fit(X, y, groups=groups).search_error_ > 0.3


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.random(120), "city": rng.choice(list("abcdef"), 120), "noise": rng.random(120)})
    table.loc[::9, "age"] = np.nan
    return table, table.city.isin(["a", "c", "e"])


def test_a_frame_with_text_and_gaps_keeps_its_names(frame):
    selector = WrapperSelector(scoring="accuracy", budget=20, random_state=0).set_output(transform="pandas").fit(*frame)
    again = pickle.loads(pickle.dumps(selector))
    pd.testing.assert_frame_equal(again.transform(frame[0]), frame[0][["city"]])
    assert selector.search_error_ == 0


def test_columns_are_read_as_select_reads_them():
    rng = np.random.default_rng(0)
    mass = rng.normal(70, 10, 200).round(2)
    X = pd.DataFrame({"id": np.argsort(np.argsort(mass)), "noise": rng.random(200), "mass": [f"{m} kg" for m in mass]})
    X.loc[:119, "noise"] = np.nan
    selector = WrapperSelector(random_state=0).fit(X, mass + rng.normal(size=200))
    assert selector.support_.tolist() == [False, False, True] and selector.search_error_ < 0.05
    assert "left out column 'id'" in selector.notes_[-2] and "'noise' (120 of 200 rows)" in selector.notes_[-1]
    assert selector.set_params(force=["id"]).fit(X, mass).support_[0]


def test_an_estimator_gets_the_frames_own_columns(frame):
    encode = make_column_transformer(
        (OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number")), remainder="passthrough"
    )
    estimator = make_pipeline(encode, DecisionTreeClassifier())
    selector = WrapperSelector(estimator=estimator, cv=2, budget=12, random_state=0).fit(*frame)
    assert selector.get_feature_names_out().tolist() == ["city"]


def test_in_a_grid_search():
    pipeline = make_pipeline(WrapperSelector(budget=60, random_state=0), LogisticRegression())
    search = GridSearchCV(pipeline, {"wrapperselector__max_features": [1, 2]}, cv=3).fit(*planted())
    assert search.best_params_ == {"wrapperselector__max_features": 2} and search.best_score_ > 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": "cbdaa"}, "did you mean 'cbda'"),
        ({"budget": 0}, "budget must be a whole number"),
        ({"max_features": 0.5}, "max_features must be a whole number"),
        ({"cv": 1}, r"cv must be a whole number \(at least 2"),
        ({"size_weight": 1}, "size_weight must be a number"),
        ({"scoring": "acuracy"}, "scoring"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        WrapperSelector(**settings).fit(*planted())


def test_routed_groups_reach_the_selector_unasked():
    X, y = planted(rows=60)
    selector = WrapperSelector(cv=GroupKFold(3), budget=60, random_state=0)
    with config_context(enable_metadata_routing=True):
        model = make_pipeline(selector, GaussianNB()).fit(X, y, groups=np.arange(60) // 4)
    assert model[0].get_support(indices=True).tolist() == [1, 4]


def test_an_arrow_table_with_text_equals_its_frame(frame):
    X, y = frame
    fitted = [WrapperSelector(budget=30, random_state=0).fit(table, y) for table in (X, pa.Table.from_pandas(X))]
    assert fitted[0].get_feature_names_out().tolist() == fitted[1].get_feature_names_out().tolist()
    assert fitted[0].fitness_ == fitted[1].fitness_


@pytest.mark.parametrize(
    ("settings", "groups", "message"),
    [
        ({"cv": 2, "estimator": "knn"}, None, "k-NN scores every subset the same"),
        ({}, [np.nan, *range(9)], "groups has a missing value"),
        ({}, pd.array([pd.NA, *range(9)]), "groups has a missing value"),
        ({"scoring": ["f1", "accuracy"]}, None, "scoring must be one scorer"),
        ({"estimator": GaussianNB}, None, "estimator must be a classifier or a regressor"),
        ({"estimator": "logistics"}, None, "did you mean 'logistic'"),
    ],
)
def test_a_search_without_meaning_is_refused(settings, groups, message):
    with pytest.raises(ValueError, match=message):
        WrapperSelector(**settings).fit(np.eye(10), np.arange(10) % 2, groups)


def test_a_frame_with_dates_is_transformed():
    X, y = planted()
    frame = pd.DataFrame(X).add_prefix("x").assign(seen=pd.date_range("2024-01-01", periods=len(y)))
    selector = WrapperSelector(random_state=0).fit(frame, y)
    assert np.array_equal(selector.transform(frame), X[:, [1, 4]])
    selector.set_params(force=["seen"]).set_output(transform="pandas")
    pd.testing.assert_frame_equal(selector.fit_transform(frame, y), frame[["x1", "x4", "seen"]])


def test_a_column_of_subjects_makes_the_folds_and_is_not_chosen():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(60), 5)
    frame = pd.DataFrame(rng.random((300, 3))).add_prefix("x").assign(patient_id=[f"p{n}" for n in patient])
    selector = WrapperSelector(scoring="roc_auc", random_state=0).fit(frame, rng.integers(2, size=60)[patient])
    assert selector.search_error_ > 0.3 and selector.ranking_[-1] == selector.ranking_.max()
    assert "patient_id" in " ".join(selector.notes_)


def test_a_continuous_target_is_no_set_of_classes():
    X = np.random.default_rng(0).normal(size=(200, 8))
    selector = WrapperSelector(random_state=0).fit(X, X[:, 2] - X[:, 5])
    assert selector.get_support(indices=True).tolist() == [2, 5] and selector.search_error_ < 0.1


def test_the_ranking_puts_the_kept_columns_first_and_then_the_next_best():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 6))
    selector = WrapperSelector(max_features=2, random_state=0).fit(X, X @ [0, 3, 0, 1, 3, 0] + rng.normal(size=300))
    assert selector.ranking_[[1, 4, 3]].tolist() == [1, 1, 2] and sorted(selector.ranking_) == [1, 1, 2, 3, 4, 5]


@pytest.mark.parametrize("estimator", [None, LogisticRegression(), DecisionTreeClassifier()])
def test_a_sparse_matrix_gives_the_same_columns_and_stays_sparse(estimator):
    X = (np.random.default_rng(0).random((200, 8)) < 0.3) * np.random.default_rng(1).uniform(1, 2, (200, 8))
    y, selector = X[:, 2] + X[:, 6] > 0, WrapperSelector(estimator=estimator, budget=60, random_state=0)
    kept = selector.fit_transform(sparse.csr_matrix(X), y)
    assert sparse.issparse(kept) and np.array_equal(kept.toarray(), X[:, [2, 6]])


def test_routed_weights_reach_the_estimator_that_asks_for_them():
    X, y = planted()
    weights = np.random.default_rng(0).exponential(size=len(y)) ** 3
    direct = WrapperSelector("all_features", GaussianNB(), "neg_log_loss", random_state=0)
    expected = direct.fit(X, y, sample_weight=weights).search_error_
    with config_context(enable_metadata_routing=True):
        direct.set_params(estimator=GaussianNB().set_fit_request(sample_weight=True))
        model = make_pipeline(direct, GaussianNB().set_fit_request(sample_weight=False))
        assert model.fit(X, y, sample_weight=weights)[0].search_error_ == expected != direct.fit(X, y).search_error_


def test_verbose_says_which_path_ran(capsys):
    WrapperSelector("all_features", LogisticRegression(C=2)).fit(*planted())
    assert not capsys.readouterr().out
    for estimator, words in [(LogisticRegression(C=2), "(compiled)"), (DecisionTreeClassifier(), "(refitted")]:
        WrapperSelector("all_features", estimator, verbose=1).fit(*planted())
        assert words in capsys.readouterr().out


def test_flags_are_numbers_to_an_estimator_and_in_the_output():
    X, y = planted()
    frame = pd.DataFrame({"flag": X[:, 1] > 0.5, "size": X[:, 4], "count": pd.array(np.arange(200) % 3, dtype="Int64")})
    selector = WrapperSelector("all_features", LogisticRegression()).fit(frame, y)
    assert selector.model_ == "logistic" and selector.transform(frame).dtype == float


def test_a_feature_that_also_marks_subjects_can_be_chosen():
    rng = np.random.default_rng(0)
    income = np.repeat(rng.choice(90_000, 60, replace=False), 4)
    frame = pd.DataFrame(rng.normal(size=(240, 3))).add_prefix("f").assign(income=income)
    assert WrapperSelector(random_state=0).fit(frame, income > 45_000).get_feature_names_out().tolist() == ["income"]


def test_a_categorical_target_of_numbers_holds_classes():
    y = pd.Series(100 + 7 * (np.arange(300) % 30), dtype="category")
    X = np.column_stack([np.asarray(y), np.random.default_rng(0).random(300)])
    assert WrapperSelector("all_features", random_state=0).fit(X, y).model_ == "logistic"  # A number would get ridge.

"""The default answer for a user's table: its metric, its verdict, and what can be asked of it."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import r2_score
from sklearn.tree import DecisionTreeClassifier

import fsbench
from fsbench.data.named.records import BUNDLED
from fsbench.evaluation.metrics import METRICS

pytestmark = pytest.mark.usefixtures("no_figures")
QUIET = {"n_jobs": 1, "verbose": False}


def table(seed=0, rows=200, signal=2.0):
    """`amount` and `ill` follow columns a and b."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)).round(4), columns=list("abcdef"))
    amount = (signal * (frame.a - frame.b) + rng.normal(size=rows)).round(4)
    return frame.assign(amount=amount), frame.assign(ill=np.where(amount > 1, "yes", "no"))


def answer(cli, tmp_path, frame, words=""):
    frame.to_csv(tmp_path / "t.csv", index=False)
    finished = cli(f"data=t.csv target={frame.columns[-1]}", words if "repeats" in words else f"repeats=6 {words}")
    assert finished.status == 0, finished.err
    return json.loads((tmp_path / "reports/data/t/selection.json").read_text()), finished


@pytest.mark.parametrize(("kind", "metric", "chance"), [(0, "r2", 0), (1, "roc_auc", 0.5)])
def test_the_target_decides_the_metric(cli, tmp_path, kind, metric, chance):
    record, finished = answer(cli, tmp_path, table()[kind])
    assert (record["columns"], record["signal"], record["metric"]) == (["a", "b"], True, metric)
    assert record["chance"] == pytest.approx(chance, abs=0.02) and record["score"] > 0.75
    held_out = finished.runs.dropna(subset="test_score")
    assert held_out.test_score.mean() == pytest.approx(record["score"])
    assert held_out.test_accuracy.notna().all() == (metric == "roc_auc")
    lines = (finished.out + finished.err).splitlines()
    assert len(lines) <= 25 and max(map(len, lines)) <= 100


@pytest.mark.parametrize("kind", [0, 1])
def test_noise_has_no_signal_and_no_columns(cli, tmp_path, kind):
    record, finished = answer(cli, tmp_path, table(signal=0)[kind])
    assert (record["signal"], record["columns"]) == (False, [])
    assert "no signal" in finished.out and "no signal" in (tmp_path / "reports/data/t/index.html").read_text()


def test_a_rating_is_settled_by_naming_a_classifier_or_a_regressor(cli, tmp_path):
    frame = table()[0]
    frame["amount"] = pd.qcut(frame.amount, 5, labels=False) + 1
    metrics = [answer(cli, tmp_path, frame, words)[0]["metric"] for words in ("classifier=lda", "regressor=ridge")]
    assert metrics == ["roc_auc", "r2"]


@pytest.mark.parametrize("words", ["protocol=cmpa", "classifier.k=5 fitness.metric=accuracy protocol.scale=true"])
def test_a_papers_protocol_or_the_keys_bring_back_knn_and_accuracy(cli, tmp_path, words):
    runs = answer(cli, tmp_path, table()[1], f"budget=20 repeats=2 {words}")[1].runs
    settings = json.loads(runs.settings[0])
    assert set(runs.model) == {"knn"} and set(runs.metric) == {"accuracy"}
    assert settings["protocol"]["scale"] is ("scale" in words)


def test_force_and_an_exact_size(cli, tmp_path):
    record, finished = answer(cli, tmp_path, table()[1], "force=F,e n_features_to_select=5")
    assert len(record["columns"]) == 5 and set("abef") < set(record["columns"])
    assert all(len(own) == 5 and {"e", "f"} < set(own) for own in finished.runs.selected)


def test_an_outside_table_scores_the_recommended_columns(cli, tmp_path):
    train, outside = table()[0], table(seed=1, rows=50)[0]
    outside[outside.columns[::-1]].to_csv(tmp_path / "new.csv", index=False)
    record, finished = answer(cli, tmp_path, train, "test_data=new.csv regressor=ridge protocol.scale=false")
    model = Ridge().fit(train[record["columns"]], train.amount)
    expected = r2_score(outside.amount, model.predict(outside[record["columns"]]))
    assert record["test_data"]["score"] == pytest.approx(expected) and f"{expected:.3f}" in finished.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fitness.metric=r2", "regression needs numbers"),
        ("classifier=knn regressor=knn", "both given"),
        ("classifier=svm fitness.metric=neg_log_loss", "needs probabilities"),
        ("classifier=auto classifier.C=2", "classifier.C would be ignored"),
        ("classifier=logistic classifier.C=-1", "cannot be used"),
        ("classifier=logistic classifier.class_weight={maybe:2}", "unknown class in class_weight"),
        ("force=ab", "unknown column in force"),
    ],
)
def test_what_cannot_work_is_refused_before_any_run(cli, tmp_path, words, message):
    table()[1].to_csv(tmp_path / "t.csv", index=False)
    finished = cli("data=t.csv target=ill", words)
    assert finished.status == 2 and message in finished.err and not finished.runs_dir.exists()


@pytest.mark.parametrize("classifier", ["logistic", "tree"])
def test_class_weights_go_by_name_or_by_position(cli, tmp_path, classifier):
    def fitness(words):
        words = f"classifier={classifier} optimizer=all_features repeats=1 runs_dir=r{len(words)} {words}"
        return answer(cli, tmp_path, table(signal=0.5)[1], words)[1].runs.fitness.sum()

    assert fitness("classifier.class_weight={0:1,1:5}") == fitness("classifier.class_weight={yes:5}") != fitness("")


@pytest.mark.parametrize("protocol", ["nested", "cdmo", "emary"])
@pytest.mark.parametrize("metric", [name for name in METRICS if METRICS[name].task != "survival"])
def test_every_metric_runs_under_each_kind_of_protocol(metric, protocol):
    frame = table()[METRICS[metric].task == "classification"]
    keys = {"fitness.metric": metric, "protocol": protocol, "optimizer": "all_features", "repeats": 1}
    keys |= {"classifier": "lda"} if METRICS[metric].needs == "probabilities" else {}
    (run,) = fsbench.select(frame[["a", "b", frame.columns[-1]]], 2, **keys, **QUIET).runs.itertuples()
    assert run.metric == metric and run.search_score < METRICS[metric].best + 1e-9 and run.fitness < 0.6


@pytest.mark.parametrize(
    ("keys", "settings"),
    [
        ({}, {}),
        ({"classifier": "knn", "fitness.metric": "accuracy"}, {"estimator": "knn", "scoring": "accuracy"}),
        ({"optimizer": "cbda", "classifier": "lda"}, {"optimizer": "cbda", "estimator": "lda"}),
    ],
)
def test_the_command_select_and_the_selector_make_one_search(cli, tmp_path, keys, settings):
    frame = table(signal=0.5)[1]
    frame["c"] = np.where(frame.c > 0, "high", "low")
    frame.loc[::9, "a"] = np.nan
    keys = keys | {"protocol": "all_rows", "repeats": 1, "seed": 3, "budget": 100}
    (command,) = answer(cli, tmp_path, frame, " ".join(f"{k}={v}" for k, v in keys.items()))[1].runs.itertuples()
    (function,) = fsbench.select(frame, "ill", **keys, **QUIET).runs.itertuples()
    selector = fsbench.WrapperSelector(**settings, budget=100, random_state=3).fit(frame.drop(columns="ill"), frame.ill)
    assert command.fitness == function.fitness == selector.fitness_
    assert list(command.selected) == list(function.selected) == list(selector.get_feature_names_out())


def test_an_estimator_object_scores_alike_in_select_and_the_selector():
    frame, tree = table(signal=0.5)[1], DecisionTreeClassifier(max_depth=3, max_features=2)
    keys = {"protocol": "all_rows", "protocol.scale": False, "repeats": 1, "seed": 3, "optimizer": "all_features"}
    function = fsbench.select(frame, "ill", classifier=tree, **keys, **QUIET).runs
    selector = fsbench.WrapperSelector("all_features", tree, random_state=3).fit(frame.drop(columns="ill"), frame.ill)
    assert function.fitness[0] == pytest.approx(selector.fitness_, abs=1e-12)


def test_the_curve_and_the_frequencies_are_numbers():
    result = fsbench.select(table()[0], "amount", repeats=6, **QUIET)
    assert result.curve.score[2] > result.curve.score[1] + 0.2
    assert result.frequencies.share[["a", "b"]].tolist() == [1, 1] and len(result.frequencies) == 6


def test_a_forced_column_may_matter_only_with_another():
    frame = table(rows=300)[1]
    frame["ill"] = (frame.a > 0) ^ (frame.b > 0)
    assert fsbench.select(frame, "ill", force=["a"], repeats=5, **QUIET).columns == ["a", "b"]


def test_a_file_equal_to_a_named_set_gets_its_curve():
    result = fsbench.select(BUNDLED / "wine.parquet", repeats=3, **QUIET)
    assert result.signal and len(result.curve) > 1


def test_a_rare_class_is_predicted_under_a_balanced_metric():
    frame = table(rows=400, signal=0.6)[0]
    frame["amount"] = frame.amount > frame.amount.quantile(0.92)
    assert fsbench.select(frame, "amount", repeats=5, **{"fitness.metric": "balanced_accuracy"}, **QUIET).score > 0.7


def test_one_wild_target_is_named_and_hides_nothing(cli, tmp_path):
    frame = table()[0]
    frame.loc[7, "amount"] = -9999
    record, finished = answer(cli, tmp_path, frame, "repeats=10")
    assert {"a", "b"} <= set(record["columns"]) and finished.out.startswith("Warning: target 'amount'")
    assert "row 9 (-9999)" in finished.out  # The header is the first row.


def test_one_row_of_a_class_shows_no_signal():
    frame = table()[1].assign(ill=np.arange(200) == 0)
    result = fsbench.select(frame, "ill", repeats=3, **QUIET)
    assert (result.signal, result.columns) == (False, []) and "no signal" in repr(result)


def test_weights_by_class_follow_the_names_into_the_key(cli, tmp_path):
    words = "classifier=logistic classifier.class_weight={b:30} optimizer=all_features repeats=1"
    frame = table()[1]
    scores = [
        answer(cli, tmp_path, frame.replace({"no": first, "yes": second}), words)[1].runs.key.nunique()
        for first, second in ("ab", "bc")
    ]
    assert scores == [2, 4]  # Each command has a repeat and a search on all rows.


def test_predictions_are_written_beside_the_report_and_labels_stay_text(cli, tmp_path):
    frame, new = table()[1].replace({"yes": "=1+1"}), table(seed=1, rows=40)[1]
    new.drop(columns="ill").to_csv(tmp_path / "new.csv", index=False)
    finished = answer(cli, tmp_path, frame, "predict=new.csv")[1]
    written = pd.read_csv(path := tmp_path / "reports/data/t/predictions.csv")
    assert "predictions.csv" in finished.out and written.row.tolist() == [*range(2, 42)]
    assert [*written] == ["row", "prediction", "probability_=1+1", "probability_no"]
    assert (written.prediction.replace({"'=1+1": "yes"}) == new.ill).mean() > 0.75
    answer(cli, tmp_path, frame)
    assert not path.exists()  # It would belong to another answer than the page's.
    path.write_text("mine")
    finished = cli("data=t.csv target=ill repeats=6 predict=new.csv")
    assert finished.status == 2 and path.read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("predict=none.csv", "no such file"),
        ("predict=t.csv reports_dir=null", "needs a reports_dir"),
        ("-m predict=t.csv optimizer=pso,auto", "predict would be ignored"),
    ],
)
def test_predictions_that_cannot_be_made_are_refused_before_any_run(cli, tmp_path, words, message):
    table()[1].to_csv(tmp_path / "t.csv", index=False)
    finished = cli(words, "data=t.csv target=ill")
    assert finished.status == 2 and message in finished.err and not finished.runs_dir.exists()


def test_a_score_below_chance_names_the_row_behind_it(cli, tmp_path):
    rng = np.random.default_rng(0)
    middle, spread = rng.normal(size=200), rng.normal(0.5, 0.05, 200)
    y, spread[4] = 100 * spread + rng.normal(size=200), 5
    frame = pd.DataFrame({"upper": middle + spread, "lower": middle - spread, "y": y})
    record, finished = answer(
        cli, tmp_path, frame, "repeats=20 optimizer=all_features regressor=ridge regressor.alpha=0"
    )
    assert record["score"] < 0 < record["odd_row"]["score_without"] and "except in row 6" in finished.out


@pytest.mark.parametrize(("each", "columns"), [(7, ["a"]), (5, [])])
def test_a_perfect_column_needs_enough_rows(each, columns):
    frame = table(rows=2 * each)[1].iloc[:, :5].assign(y=np.arange(2 * each) % 2)
    result = fsbench.select(frame.assign(a=frame.a + 10 * frame.y), repeats=10, **QUIET)
    assert result.columns == columns and ("too few rows to tell" in str(result)) != bool(columns)


def test_a_daily_cycle_on_a_trend_is_a_signal():
    rng, hours = np.random.default_rng(0), np.arange(960)
    frame = pd.DataFrame({"date": pd.Timestamp("2023-03-01") + pd.to_timedelta(hours // 24, "D"), "hour": hours % 24})
    frame["wind"] = rng.normal(size=960)
    frame["rides"] = 20 * np.cos(np.pi * hours / 12) + hours / 30 + 3 * rng.normal(size=960)
    result = fsbench.select(frame, "rides", repeats=5, **QUIET)
    assert "split by time" in "".join(result.notes) and result.columns == ["hour"]


def test_all_columns_get_the_model_that_suits_them():
    """One column is straight and allows a linear model. With the second, which is curved, trees do better."""
    frame = table(rows=600)[0]
    frame["amount"] = 2 * frame.a + frame.b**2 + frame.amount / 20
    result = fsbench.select(frame, "amount", max_features=1, repeats=3, **QUIET)
    assert result.score < 0.75 < 0.85 < result.held_out["all features"]["mean"]


def test_a_wide_table_of_many_classes_is_repeated_less_often():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 1000))).add_prefix("x")
    frame["y"] = [f"c{row % 50}" for row in range(600)]
    assert fsbench.select(frame, optimizer="all_features", classifier="naive_bayes", **QUIET).repeats == 10


@pytest.mark.parametrize(("keys", "repeats"), [({}, 12), ({"repeats": 30}, 30)])
def test_a_tall_table_is_repeated_less_often_unless_asked(keys, repeats):
    frame = table(rows=5000)[0]
    assert (
        fsbench.select(frame, "amount", optimizer="all_features", regressor="ridge", **keys, **QUIET).repeats == repeats
    )

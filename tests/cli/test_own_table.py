import json

import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.usefixtures("no_figures")


def selection_of(finished, name):
    assert finished.status == 0, finished.err
    return json.loads((finished.runs_dir.parent / "reports" / "data" / name / "selection.json").read_text())


def planted(rows, columns, chosen, seed=0):
    """The label is the majority of three columns that each fall into two clusters."""
    rng = np.random.default_rng(seed)
    X, high = rng.random((rows, columns)), rng.random((rows, 3)) < 0.5
    X[:, chosen] = 0.7 * high + 0.3 * X[:, chosen]
    frame = pd.DataFrame(X.round(4), columns=[f"c{j}" for j in range(columns)])
    return frame.assign(Diagnosis=np.where(high.sum(axis=1) >= 2, "malin", "bénin"))


def test_planted_columns_are_found_in_a_messy_file_as_in_a_clean_one(cli, tmp_path):
    frame = planted(200, 30, [3, 11, 27])
    frame.loc[::17, "c5"] = np.nan
    frame.to_csv(tmp_path / "clean.csv", index=False)
    body = frame.rename(columns={"c3": " c3 "}).to_csv(sep=";", decimal=",", na_rep="?", lineterminator="\r\n")
    (tmp_path / "données (1)=b.csv").write_bytes(f"Export du 2 janvier\r\n\r\n{body}\r\n;;;\r\n".encode("cp1252"))

    options = "target=diagnosis max_features=8 repeats=3"
    clean = selection_of(cli("data=clean.csv", options), "clean")
    finished = cli(["data=données (1)=b.csv"], options)
    assert clean["columns"] == ["c3", "c11", "c27"] and [clean["times_chosen"][name] for name in clean["columns"]] == [
        3,
        3,
        3,
    ]
    assert selection_of(finished, "données_1_b") | {"dataset": "clean", "data": "clean.csv"} == clean
    for text in ("columns (3): c3, c11, c27", "chance 0.500", "each choosing its own columns", "Nogueira"):
        assert text in finished.out
        assert text in (tmp_path / "reports/data/données_1_b/index.html").read_text()
    assert "below that of all" not in finished.out
    assert "200 rows, 30 features, target 'Diagnosis' with 2 classes" in finished.out


def test_a_sorted_file_with_a_saved_index_scores_chance(cli, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (600, 6))).add_prefix("noise")
    frame.assign(label=np.repeat(["a", "b"], 300)).to_csv(tmp_path / "sorted.csv")
    held_out = selection_of(cli("data=sorted.csv repeats=10 budget=100"), "sorted")["held_out"]
    assert held_out["selected columns"]["mean"] == pytest.approx(0.5, abs=0.06)


def test_near_copies_score_chance_when_their_groups_are_given(cli, tmp_path):
    rng = np.random.default_rng(0)
    person = rng.permutation(np.repeat(np.arange(300), 5))
    frame = pd.DataFrame(rng.random((300, 5))[person] + rng.normal(0, 1e-4, (1500, 5))).add_prefix("x")
    frame.assign(person=person, label=rng.permutation(300)[person] % 2).to_csv(tmp_path / "copies.csv", index=False)

    def accuracy(option):
        runs = cli(f"data=copies.csv repeats=10 budget=30 classifier=knn {option} runs_dir={option[:4]}").runs
        return runs.search_accuracy.mean(), runs.test_accuracy.mean()

    assert min(accuracy("drop=person groups=none time=none")) > 0.75
    assert accuracy("groups=person") == pytest.approx((0.5, 0.5), abs=0.09)


def test_harm_is_said_plainly(cli, tmp_path):
    planted(200, 3, [0, 1, 2]).to_csv(tmp_path / "all.csv", index=False)
    finished = cli("data=all.csv target=3 max_features=1 repeats=10 budget=20")
    assert "below that of all features" in finished.out and selection_of(finished, "all")["below_all_features"]


@pytest.mark.parametrize(("optimizer", "least"), [("auto", 3), ("cbda", 1), ("pso", 1)])
def test_a_cap_of_5_among_2000_columns_still_finds_signal(cli, tmp_path, optimizer, least):
    """Five columns drawn blindly would hold a planted one less than once in a hundred times."""
    frame, chosen = planted(150, 2000, [7, 700, 1700]), ["c7", "c700", "c1700"]
    frame.assign(Diagnosis=(frame[chosen] > 0.5) @ [1, 2, 4]).to_parquet(tmp_path / "wide.parquet")
    runs = cli(f"data=wide.parquet target=diagnosis max_features=5 repeats=2 optimizer={optimizer}").runs
    assert runs.n_selected.max() <= 5
    assert runs.selected.map(lambda names: len(set(chosen) & set(names))).mean() >= least


def test_names_stay_text_and_steer_no_path(cli, tmp_path):
    names = {"c0": "=1+1", "c1": "<script>alert(1)</script>", "c2": "[bold]x"}
    planted(100, 3, [0, 1, 2]).rename(columns=names).to_csv(tmp_path / "...csv", index=False)
    finished = cli("data=...csv target=3 repeats=2 budget=20")
    assert selection_of(finished, "table")["columns"] == list(names.values()) and "[bold]x" in finished.out
    report = tmp_path / "reports/data/table"
    assert "<script>" not in (report / "index.html").read_text()
    assert not pd.read_csv(report / "tables/columns.csv").Column.str.startswith("=").any()
    assert {path.name for path in tmp_path.iterdir()} == {"...csv", "reports", "runs"}


def majority_scores(cli, tmp_path, labels, options="", **columns):
    planted(len(labels), 3, [0, 1, 2]).assign(Diagnosis=labels, **columns).to_csv(tmp_path / "rare.csv", index=False)
    return cli("data=rare.csv target=diagnosis fitness.metric=balanced_accuracy budget=2 repeats=12", options)


@pytest.mark.parametrize("rare", [1, 3, 4, 5, 6])
def test_a_constant_prediction_never_has_a_balanced_accuracy_above_a_half(cli, tmp_path, rare):
    finished = majority_scores(cli, tmp_path, np.where(np.arange(200) < rare, "ill", "well"))
    if rare < 5:
        assert finished.status == 2 and "too few rows of class 'ill'" in finished.err
    else:
        assert set(finished.runs.majority_test_accuracy.dropna()) == {0.5}


def test_groups_that_hold_a_rare_class_are_dealt_to_both_sides(cli, tmp_path):
    row = np.arange(250)
    finished = majority_scores(cli, tmp_path, (row % 10 == 0) & (row < 50), "groups=person", person=row // 10)
    assert set(finished.runs.majority_test_accuracy.dropna()) == {0.5}


@pytest.mark.parametrize("content", ['{"ke', "[]", "{}"])
def test_a_damaged_record_of_a_failure_stops_no_report(cli, tmp_path, content):
    planted(50, 3, [0, 1, 2]).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "runs/_failed").mkdir(parents=True)
    (tmp_path / "runs/_failed/old-0.json").write_text(content)
    assert selection_of(cli("data=t.csv target=3 budget=3 repeats=1"), "t")["repeats"] == 1


def test_files_of_one_name_are_told_apart(cli, tmp_path):
    for seed, folder in enumerate(["one", "two"]):
        (tmp_path / folder).mkdir()
        planted(50, 3, [0, 1, 2], seed).to_csv(tmp_path / folder / "t.csv", index=False)
    finished = cli("-m data=one/t.csv,two/t.csv target=3 budget=3 repeats=1")
    assert "auto on t data=one/t.csv" in finished.out and "auto on t data=two/t.csv" in finished.out
    written = {json.loads(path.read_text())["data"] for path in tmp_path.rglob("selection.json")}
    assert written == {"one/t.csv", "two/t.csv"}

import numpy as np
import pandas as pd
import pytest

FEATURES = ("âge", "weight", "income", "city", "smoker")
SHUFFLED = np.random.default_rng(1).permutation(40)


@pytest.mark.parametrize("target", ["smoker", " SMOKER ", "4", "-2"])
def test_the_target_is_a_name_or_a_position(load, patients, target):
    assert load(patients, target=target).y.tolist() == patients.smoker.tolist()


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        (lambda f: f.rename(columns={"class": "outcome"}), {}, "the columns are 'âge', 'weight', 'income'"),
        (lambda f: f.assign(y=1), {}, "'class', 'y' could each be the label"),
        (lambda f: f.rename(columns={"city": "class"}), {"target": "class"}, "positions 3, 5"),
        (lambda f: f, {"target": "smokr"}, "did you mean 'smoker'"),
        (lambda f: f, {"drop": ["6"]}, "positions run from 0 to 5"),
        (lambda f: f, {"drop": ["class"]}, "both target and drop"),
        (lambda f: f, {"groups": "class"}, "both target and groups"),
        (lambda f: f, {"groups": "city"}, "column 'city', row 7: no group"),
        (lambda f: f, {"target": "income", "task": "classification"}, "looks continuous"),
        (lambda f: f, {"target": "city", "task": "regression"}, "regression needs numbers"),
        (lambda f: f.assign(**{"class": "sick"}), {}, "only the class 'sick'"),
        (lambda f: f.assign(**{"class": [f"p{n}" for n in f.index]}), {}, "40 classes in 40 rows"),
        (lambda f: f[:9], {}, "9 rows with a label in 'class'; at least 10"),
        (lambda f: f[["class"]].assign(id=SHUFFLED), {}, "no column is left"),
    ],
)
def test_refusals(refusal, patients, change, settings, message):
    assert message in refusal(change(patients), **settings)


@pytest.mark.parametrize("labels", [["a", "b"], [1, 2]])
def test_rows_without_a_label_are_left_out(load, patients, labels):
    patients["class"] = pd.Series(labels * 20, dtype=object)
    expected = load(patients[3:])
    patients.loc[:2, "class"] = ["", "?", "NA"]
    table = load(patients)
    assert table.checksum == expected.checksum
    assert table.notes[0] == "left out rows 2, 3, 4: no label in 'class'"


def test_numeric_labels_sort_by_value_however_written(load):
    table = load("a,class\n" + "0.5,10\n0.5,2.0\n1.5, 2\n" * 4)
    assert (table.classes, table.y[:3].tolist()) == (("2", "10"), [1, 0, 0])


@pytest.mark.parametrize(
    ("name", "position", "values"),
    [
        ("", 0, SHUFFLED * 3),
        ("", 0, np.arange(40) % 20),
        ("Unnamed: 0", 2, SHUFFLED * 3),
        ("X", 0, SHUFFLED + 1),
        ("n", 3, SHUFFLED + 1000),
        ("n", 3, np.arange(40) * 10),
        ("n", 0, np.cumsum(SHUFFLED + 1)),
        ("PatientID", 2, SHUFFLED * 7919),
        ("site_id", 2, SHUFFLED // 3),
        ("id", 2, [n if n % 5 else f"A{n}" for n in range(40)]),
        ("name", 2, [f"p{n % 36}" for n in range(40)]),
    ],
)
def test_identifiers_are_left_out_and_can_be_kept(load, patients, name, position, values):
    patients = patients.sort_values("class")
    clean = load(patients)
    patients.insert(position, name, values)
    table = load(patients)
    assert table.checksum == clean.checksum
    assert table.notes[0].startswith(f"left out column {name or 'x0'!r}")
    assert load(patients, keep=[str(position)]).columns[position] == (name or "x0")


def test_measurements_are_not_taken_for_identifiers(load, patients):
    more = {"salary": SHUFFLED * 977, "lipid": SHUFFLED * 31, "sorted": np.sqrt(np.arange(40)), "site_id": SHUFFLED % 3}
    assert load(patients.assign(**more)).columns == (*FEATURES, *more)


def test_repeated_and_missing_names_become_distinct(load, patients):
    table = load(patients.set_axis(["a", "a", "a.1", "", "=x", "class"], axis=1))
    assert table.columns == ("a", "a.2", "a.1", "x3", "=x")


def test_groups_and_drop(load, patients):
    table = load(patients.assign(who=["007", "7", "A-1", "7"] * 10, blank=None), groups="WHO", drop=["city", "0"])
    assert table.groups[:4].tolist() == [0, 1, 2, 1]
    assert table.columns == ("weight", "income", "smoker")
    assert table.notes[:2] == ("left out columns 'âge', 'city': named in drop=", "left out column 'blank': no values")


@pytest.mark.parametrize("rows", [40, 2000])
def test_perfect_predictors_are_pointed_out(load, rows):
    rng = np.random.default_rng(rows)
    y = rng.integers(3, size=rows)
    frame = pd.DataFrame(rng.normal(size=(rows, 5))).add_prefix("noise")
    frame["range"] = y + rng.random(rows)
    frame["code"] = np.array([*"abcdef"])[y + 3 * rng.integers(2, size=rows)]
    (warning,) = load(frame.assign(y=y)).warnings
    assert warning.startswith("likely leak: columns 'range', 'code' alone predict 'y' perfectly")
    assert warning.endswith("drop=range,code")

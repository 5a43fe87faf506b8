"""Copies, subjects, time and leaks are found where they are, and nowhere else."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from benchmarks import leaks
from benchmarks.leaks import KINDS, frame
from fsbench import WrapperSelector
from fsbench.data.in_memory import table_from_arrays
from fsbench.data.named.records import load_named
from fsbench.data.related.inference import relate
from fsbench.data.table import Table
from fsbench.data.target import SURVIVAL
from fsbench.data.user import load_table


def rng_of(seed=0):
    return np.random.default_rng(seed)


def dates(days):
    return pd.Timestamp("2022-01-01") + pd.to_timedelta(days, "D")


def same_partition(a, b):
    return np.array_equal(pd.factorize(np.asarray(a))[0], pd.factorize(np.asarray(b))[0])


def both_ways(rows):
    """The table as the command reads it, and as the selector does."""
    return load_table(rows), table_from_arrays(rows.drop(columns="y"), rows.y)


@pytest.mark.parametrize("kind", ["repeated", "oversampled", "visits", "subjects", "daily", "replicates"])
def test_random_labels_score_chance_and_a_planted_signal_is_found(kind):
    naive, honest, found = [], [], []
    for rng in map(rng_of, range(12)):
        rows = KINDS[kind](rng)
        naive.append(leaks.search(leaks.naive(rows), rng)[0])
        honest.append(leaks.search(load_table(rows), rng)[0])
        found.append("f0" in leaks.search(load_table(leaks.planted(rows, rng)), rng)[1])
    assert np.mean(honest) < 0.58 < np.mean(naive)
    assert all(found)


@pytest.mark.parametrize("kind", ["repeated", "oversampled", "repeated_with_id"])
def test_copies_are_grouped(kind):
    rows = KINDS[kind](rng_of())
    rows.loc[rows.f1 > 1, "f2"] = np.nan
    for table in both_ways(rows):
        assert same_partition(table.groups, rows.f0.astype(str) + rows.f1.astype(str))
        assert "copies stay on one side" in " ".join(table.notes)


def test_oversampled_rows_of_binary_columns_are_copies():
    rng = rng_of()
    source = np.concatenate([np.arange(300), rng.integers(30, size=240)])
    table = table_from_arrays(rng.integers(2, size=(300, 12))[source], source < 30)
    assert (table.groups == table.groups[source]).all()


@pytest.mark.parametrize(
    ("rows", "columns", "levels", "correlation"),
    [(500, 3, 3, 0), (1000, 10, 2, 0), (300, 12, 2, 0), (1000, 5, 4, 0.6), (400, 2, 10, 0.8), (5000, 6, 3, 0.3)],
)
def test_rows_that_are_equal_by_chance_are_not_copies(rows, columns, levels, correlation):
    for rng in map(rng_of, range(5)):
        z = correlation**0.5 * rng.normal(size=(rows, 1)) + (1 - correlation) ** 0.5 * rng.normal(size=(rows, columns))
        X = np.digitize(z, np.quantile(z, np.arange(1, levels) / levels))
        assert table_from_arrays(X, X[:, 0] > X[:, 1]).groups is None


@pytest.mark.parametrize(
    ("kind", "column"),
    [
        ("visits", "patient_id"),
        ("subjects", "patient"),
        ("unequal_visits_unnamed", "kod"),
        ("visits_text_unnamed", "kod"),
        ("subjects_numeric_unnamed", "kod"),
        ("visits_continuous", "kod"),
    ],
)
def test_subjects_become_groups(kind, column):
    rows = KINDS[kind](rng_of())
    read, given = both_ways(rows)
    for table in (read, given):
        assert table.group_columns == (column,)
        assert same_partition(table.groups, rows[column])
        assert any(note.startswith(f"grouped by {column!r}") for note in table.notes)
    assert column not in read.columns
    assert given.columns == read.columns


@pytest.mark.parametrize("shops", [10, 40])
def test_the_series_of_a_panel_are_subjects_if_each_has_a_target_of_its_own(shops):
    rows = leaks.panel(rng_of(), shops, 40)
    rows["y"] = pd.factorize(rows.shop)[0] % 2
    assert [table.group_columns for table in both_ways(rows)] == [("shop",), ("shop",)]


def test_what_the_user_states_wins():
    rows = KINDS["customers_in_time"](rng_of()).assign(site=np.arange(600) % 7)
    assert same_partition(load_table(rows, groups="site").groups, rows.site)
    off = load_table(rows, groups="none", time="None")
    assert (off.groups, off.time) == (None, None)
    assert load_table(rows, infer=False).checksum == off.checksum
    assert load_table(rows, time="f3", infer=False).time.tolist() == rows.f3.tolist()
    assert "customer" in load_table(rows, keep=["customer"]).columns


def test_dropping_a_column_does_not_hide_the_dependence():
    rows = KINDS["customers_in_time"](rng_of())
    table = load_table(rows, drop=["customer", "date"])
    assert (table.group_columns, table.time_column) == (("customer",), "date")


def test_several_subject_columns_are_all_kept_whole():
    rng, row = rng_of(), np.arange(600)
    rows = frame(rng.normal(size=(600, 3)), rng.integers(2, size=600), patient_id=row // 4, sample_id=row // 6)
    assert same_partition(load_table(rows).groups, row // 12)
    crossed = load_table(rows.assign(sample_id=rng.integers(100, size=600)))
    assert same_partition(crossed.groups, row // 4)
    assert "'sample_id' marks subjects too" in crossed.warnings[0]


def test_a_row_without_a_subject_is_its_own():
    rows = KINDS["subjects"](rng_of())
    rows.loc[[0, 6], "patient"] = None
    assert load_table(rows).groups.max() + 1 == 102


def test_an_attribute_of_the_subjects_stays_a_feature():
    rng, who = rng_of(), np.arange(240) // 6
    rows = frame(rng.normal(size=(240, 3)), who % 2, patient=who, age=rng.integers(20, 90, 40)[who])
    table = load_table(rows)
    assert (table.group_columns, table.columns[-1]) == (("patient",), "age")


@pytest.mark.parametrize("seed", range(5))
def test_places_grades_and_measurements_are_no_subjects(seed):
    rng = rng_of(seed)
    place, year = rng.integers(40, size=400), rng.integers(1950, 2010, 400)
    effect = rng.normal(size=40)[place]
    X = np.column_stack([year / 10 + 0.2 * rng.normal(size=400), rng.normal(size=(400, 2))])
    text = [f"n{code}" for code in place]
    for rows in (
        frame(X, effect + rng.normal(size=400), quartier=text),
        frame(X, effect + 0.4 * rng.normal(size=400), Neighborhood=text),
        frame(X, year + 3 * rng.normal(size=400), built=year),
        frame(X, year > 1980, built=year),
    ):
        assert [table.groups for table in both_ways(rows)] == [None, None]


@pytest.mark.parametrize("name", ["sonar", "glass", "vowel", "tic_tac_toe", "arrhythmia", "heartew", "diabetes", "zoo"])
def test_bundled_tables_have_no_subjects_and_no_leak(name):
    named = load_named(name)
    table = table_from_arrays(named.X, named.y)
    assert (table.group_columns, table.time, table.warnings) == ((), None, ())


@pytest.mark.parametrize(
    "kind", ["daily", "daily_shuffled", "several_a_day", "panel_of_5", "panel_of_40", "daily_continuous"]
)
def test_a_target_that_persists_is_split_by_time(kind):
    rows = KINDS[kind](rng_of())
    days = (rows.date - pd.Timestamp(0)).dt.days.tolist()
    as_text = rows.assign(date=rows.date.dt.strftime("%d.%m.%Y"))
    for table in (*both_ways(rows), *both_ways(as_text), *both_ways(as_text.astype({"date": "category"}))):
        assert (table.time_column, table.time.tolist()) == ("date", days)
        assert table.persistence > 0
        assert any(note.startswith("split by time") for note in table.notes)


@pytest.mark.parametrize(("name", "start", "step"), [("timestamp", 1.7e9, 60.5), ("ts", 1.7e12, 1), ("Date", 45000, 1)])
def test_dates_stored_as_numbers(name, start, step):
    rows = KINDS["daily"](rng_of()).drop(columns="date").assign(**{name: start + step * np.arange(600)})
    read, given = both_ways(rows)
    assert (read.time_column, given.time_column, name in read.columns) == (name, name, False)


def test_the_selector_sees_a_date_in_the_index():
    rows = KINDS["daily"](rng_of()).set_index("date")
    assert table_from_arrays(rows.drop(columns="y"), rows.y).time_column == "date"


@pytest.mark.parametrize("seed", range(20))
def test_independent_rows_with_a_date_are_left_alone(seed):
    rng = rng_of(seed)
    y = [rng.integers(2, size=400), rng.permutation(400) < 8, rng.normal(size=400), rng.integers(5, size=400)][seed % 4]
    rows = frame(rng.normal(size=(400, 4)), y, date=dates(rng.integers([5, 50, 900][seed % 3], size=400)))
    table = load_table(rows.sort_values("y"))
    assert (table.time, table.groups, table.warnings) == (None, None, ())


def test_a_file_sorted_by_class_is_no_time_series():
    rows = frame(rng_of().normal(size=(300, 4)), np.arange(300) // 100, date=dates(np.arange(300)))
    table = load_table(rows)
    assert (table.time, table.warnings) == (None, ())
    walks = load_table(frame(rng_of().normal(size=(300, 4)).cumsum(axis=0), rows.y, date=rows.date))
    assert "the drift will look like signal" in walks.warnings[-1]


def test_neither_birth_dates_nor_one_patients_visits_make_a_time_series():
    rng = rng_of()
    age = rng.uniform(20, 80, 500)
    rows = frame(rng.normal(size=(500, 3)), age + 5 * rng.normal(size=500) > 50, birth_date=dates(-365 * age))
    assert load_table(rows).time is None
    rows = KINDS["visits"](rng)
    admitted = rng.integers(700, size=150)[pd.factorize(rows.patient_id)[0]]
    assert load_table(rows.assign(date=dates(admitted + rng.integers(5, size=600)))).time is None


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "labels",
    [
        None,
        [f"{1950 + i // 4}Q{1 + i % 4}" for i in range(300)],
        [199501 + i // 12 * 100 + i % 12 for i in range(300)],
        1950 + np.arange(300) / 4,
        [f"T{1 + i % 4} '{i // 4:02}" for i in range(300)],
    ],
)
def test_random_walks_are_split_forward_with_any_date_or_none(labels, seed):
    rows = leaks.walks(rng_of(seed))
    for table in both_ways(rows if labels is None else rows.assign(when=labels)):
        assert (np.diff(table.time) > 0).all()
        assert table.columns == tuple(rows.columns.drop("y"))
    assert load_table(rows, time="none").time is None


def test_a_counter_puts_shuffled_rows_back_in_order():
    rows = leaks.walks(rng_of()).assign(step=range(300)).sample(frac=1, random_state=0)
    assert load_table(rows).time.tolist() == rows.step.tolist()


@pytest.mark.parametrize("stacked", [True, False])
def test_a_few_parallel_series_go_forward_together(stacked):
    rng, periods = rng_of(), [f"T{1 + i % 4} {2000 + i // 4}" for i in range(80)]
    rows = pd.concat([leaks.walks(rng, 80).assign(firm=firm, when=periods) for firm in "ABCD"])
    rows = rows if stacked else rows.sort_index(kind="stable")
    table = load_table(rows.reset_index(drop=True))
    assert (table.groups, table.time_column) == (None, "when")
    assert np.array_equal(np.unique(table.time, return_inverse=True)[1], rows.index)


@pytest.mark.parametrize("by", ["y", "f0"])
@pytest.mark.parametrize(("rows", "correlation"), [(30, 0.5), (100, 0.999), (300, 0.9), (3000, 0.99)])
def test_a_table_that_is_merely_sorted_is_ordinary(rows, correlation, by):
    for rng in map(rng_of, range(5)):
        X = correlation * rng.normal(size=(rows, 1)) + (1 - correlation**2) ** 0.5 * rng.normal(size=(rows, 8))
        table = load_table(frame(X, np.sin(2 * X[:, 0]) + 0.1 * rng.normal(size=rows)).sort_values(by))
        assert (table.time, table.group_columns, len(table.columns)) == (None, (), 8)


@pytest.mark.parametrize(
    "hours", [range(24), [f"{hour:02}:00:00" for hour in range(24)], list("abcdefghijklmnopqrstuvwx")]
)
def test_the_hour_stays_a_feature_under_any_name(hours):
    rng, (day, hour) = rng_of(), np.divmod(np.arange(1200), 24)
    y = rng.normal(size=24)[hour] + 0.1 * rng.normal(size=1200)
    for table in both_ways(frame(rng.normal(size=(1200, 2)), y, date=dates(day), uhr=np.array(hours)[hour])):
        assert (table.groups, table.columns) == (None, ("f0", "f1", "uhr"))


@pytest.mark.parametrize("levels", [8, 30, 100])
@pytest.mark.parametrize("spelling", [int, "kind {}".format])
def test_a_strong_category_stays_a_feature_even_if_the_table_is_sorted_by_it(levels, spelling):
    rng = rng_of(levels)
    kind = np.sort(rng.integers(levels, size=900))
    y = rng.normal(size=levels)[kind] + 0.3 * rng.normal(size=900)
    table = load_table(frame(rng.normal(size=(900, 4)), y, kind=list(map(spelling, kind))))
    assert (table.groups, table.time, table.columns[-1]) == (None, None, "kind")


@pytest.mark.parametrize("visits", [360, 280])
def test_subjects_that_are_numbered_by_arm(visits):
    rows = leaks.numbered_by_arm(rng_of()).sample(visits, random_state=0)
    for table in both_ways(rows.assign(tag=rows.tree.map("tree {}".format))):
        assert same_partition(table.groups, rows.tree)
        assert table.columns[-2:] == ("f11", "week")
        assert any(note.startswith("left out columns 'tree', 'tag'") for note in table.notes)


@pytest.mark.parametrize("drop", [[], ["run"]])
def test_batches_are_kept_whole(drop):
    rows = leaks.batches(rng_of(), 8).sample(180, random_state=0)
    table = load_table(rows, drop=drop)
    assert same_partition(table.groups, rows.run) and "run" not in table.columns


@pytest.mark.parametrize(("samples", "each", "width"), [(40, 5, 12), (100, 2, 12), (12, 3, 2000), (30, 10, 12)])
def test_replicates_are_found_without_their_names(samples, each, width):
    rng = rng_of()
    which = rng.permutation(samples * each) % samples
    X = rng.normal(size=(samples, width))[which] + 0.2 * rng.normal(size=(len(which), width))
    assert same_partition(table_from_arrays(X, which % 2).groups, which)
    assert table_from_arrays(X, which).groups is None  # Clusters that are the classes are no replicates.


def test_noisy_replicates_are_found_by_their_names():
    rng, which = rng_of(), np.arange(200) // 4
    X = rng.normal(size=(50, 6))[which] + rng.normal(size=(200, 6))
    rows = frame(X, which % 2, name=[f"S{row // 4}_rep{row % 4}" for row in range(200)])
    assert same_partition(load_table(rows).groups, which)


@pytest.mark.parametrize(("rare", "common", "width"), [(40, 400, 12), (20, 80, 200), (150, 250, 20)])
def test_interpolated_rows_are_left_out(rare, common, width):
    rows = leaks.smote(rng_of(), rare, common, width)
    for table in both_ways(rows):
        kept = rows.f1.isin(table.X[:, 1]) & rows.f2.isin(table.X[:, 2])
        assert kept[: rare + common].all() and len(table.y) <= rare + common + 2
        assert "SMOTE" in " ".join(table.notes)
    assert len(load_table(rows, groups="none").y) == len(rows)


def test_the_selector_fits_an_estimator_without_the_interpolated_rows():
    rows = leaks.smote(rng_of(), signal=2).sample(frac=1, random_state=0)
    selector = WrapperSelector("forward", GaussianNB(), n_features_to_select=1, scoring="roc_auc", random_state=0)
    selector.fit(rows.drop(columns="y"), rows.y, sample_weight=np.ones(len(rows)))
    assert selector.get_feature_names_out().tolist() == ["f0"] and selector.search_error_ < 0.2


def test_points_along_a_curve_are_not_interpolated():
    x = rng_of().random(300)
    assert len(table_from_arrays(x[:, None] ** np.arange(1, 6), x > 0.7).y) == 300


def test_numbers_that_avoid_ties_are_identifiers_and_counts_are_not():
    rng = rng_of()
    rows = frame(rng.normal(size=(220, 2)), rng.integers(2, size=220), count=rng.integers(660, size=220))
    more = {"n": rng.choice(660, 220, replace=False), "again": np.r_[1:121, 1:101]}
    for table in both_ways(rows.assign(**more)):
        assert (table.columns, table.groups) == (("f0", "f1", "count"), None)


def test_survival_times_have_subjects_too():
    rng, who = rng_of(), np.arange(240) // 4
    y = np.zeros(240, SURVIVAL)
    y["event"], y["time"] = rng.random(60)[who] < 0.7, rng.exponential(size=60)[who]
    X = np.column_stack([rng.normal(size=(240, 2)), who])
    table = Table(name="t", X=X, y=y, columns=("a", "b", "k"), classes=(), categorical=np.zeros(3, dtype=bool))
    table, left_out = relate(table)
    assert same_partition(table.groups, who) and list(left_out) == ["k"]


@pytest.mark.parametrize("form", ["code", "number", "missing", "continuous"])
@pytest.mark.parametrize("events", [0.02, 0.13, 0.5])
def test_a_column_that_nearly_gives_the_target_away_is_named(form, events):
    rng = rng_of()
    y = rng.random(1000) < events
    told = y ^ (np.arange(1000) % 200 == 0)
    if form == "continuous":
        y = rng.lognormal(size=1000)
    after = {
        "code": np.where(told, "morgue", rng.choice(["home", "ward"], 1000)),
        "number": told + rng.random(1000),
        "missing": np.where(told, rng.random(1000), np.nan),
        "continuous": np.log(y + 1e-9) + 0.05 * rng.normal(size=1000),
    }[form]
    rows = frame(rng.normal(size=(1000, 5)), y, after=after, strong=2 * np.minimum(y, 2) + rng.normal(size=1000))
    for table in both_ways(rows):
        assert table.warnings[0].startswith("likely leak: column 'after' alone predicts 'y'")
        assert table.warnings[0].endswith("drop=after")


def test_luck_among_many_columns_is_no_leak():
    assert table_from_arrays(rng_of().normal(size=(14, 5000)), np.arange(14) % 2).warnings == ()

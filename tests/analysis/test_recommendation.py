"""The verdict, the intervals, and the numbers behind the page."""

from dataclasses import replace

import numpy as np
import pytest

from fsbench.analysis.answer import chance, predictions, survival
from fsbench.analysis.answer.intervals import Repeats
from fsbench.analysis.answer.near_copies import likeness
from fsbench.analysis.answer.single_columns import strongest_column
from fsbench.data.target import SURVIVAL
from fsbench.evaluation.metrics import METRICS


def repeats_of(scores, count=30):
    """Held-out predictions of a fixed model, on random fifths of the rows."""
    rng = np.random.default_rng(0)
    picks = (rng.permutation(len(scores))[: len(scores) // 5] for _ in range(count))
    return [chance.HeldOut(rows, (scores[rows] > 0).astype(float), scores[None, rows]) for rows in picks]


def test_one_hold_out_gives_the_rank_sum_test(make_table):
    from scipy.stats import mannwhitneyu

    rng = np.random.default_rng(0)
    y = np.arange(400) % 2
    scores = rng.normal(size=400) + 0.2 * y
    held_out = chance.HeldOut(np.arange(400), y * 0.0, scores[None])
    expected = mannwhitneyu(scores[y == 1], scores[y == 0], use_continuity=False, alternative="greater").pvalue
    assert chance.p_value(make_table(np.zeros((400, 1)), y), [held_out]) == pytest.approx(expected)


@pytest.mark.parametrize("unit", ["row", "group", "spell"])
def test_chance_passes_for_signal_at_most_as_often_as_the_level_allows(make_table, unit):
    """Scores and labels are unrelated, but each stays the same within a group or a spell of twenty rows."""
    rng, alarms = np.random.default_rng(0), []
    of_row = np.arange(400) // (1 if unit == "row" else 20)
    structure = {"group": {"groups": of_row}, "spell": {"time": np.arange(400.0)}}.get(unit, {})
    for _ in range(100):
        table = make_table(np.zeros((400, 1)), (rng.permutation(of_row[-1] + 1) % 2)[of_row], **structure)
        repeats = repeats_of(rng.normal(size=400)[of_row], 10)
        alarms.append([chance.p_value(t, repeats) <= 0.02 for t in (table, replace(table, groups=None, time=None))])
    counted, ignored = np.sum(alarms, axis=0)
    assert counted <= 4 and (unit == "row" or ignored > 15)


def test_a_few_rare_events_can_show_a_signal(make_table):
    y = np.arange(300) < 8
    assert chance.p_value(make_table(np.zeros((300, 1)), y), repeats_of(y + np.arange(300) / 999)) < 0.01


def walks(make_table, rng, drift=0.0):
    X = (rng.normal(size=(300, 9)) + drift).cumsum(axis=0)
    return replace(make_table(X[:, 1:], np.zeros(300), time=np.arange(300.0)), y=X[:, 0], classes=())


@pytest.mark.parametrize("drift", [0, 0.3])
def test_unrelated_walks_do_not_go_together(make_table, drift):
    tables = (walks(make_table, np.random.default_rng(seed), drift) for seed in range(40))
    assert sum(strongest_column(table, np.ones(8, bool)).p <= 0.01 for table in tables) <= 2


def test_a_noisy_copy_of_a_walk_is_found_only_if_it_was_chosen(make_table):
    found = []
    for rng in map(np.random.default_rng, range(20)):
        table = walks(make_table, rng)
        table.X[:, 0] = table.y / table.y.std() + 0.7 * rng.normal(size=300)
        found.append([strongest_column(table, chosen).p <= 0.01 for chosen in (np.arange(8) < 3, np.arange(8) > 0)])
    with_it, without = np.sum(found, axis=0)
    assert with_it >= 17 and without <= 2


def test_with_one_column_of_few_rows_the_test_is_the_exact_rank_sum_test(make_table):
    from scipy.stats import mannwhitneyu

    y = np.arange(16) % 2
    x = np.random.default_rng(0).normal(size=16) + 1.2 * y
    expected = mannwhitneyu(x[y == 1], x[y == 0], method="exact").pvalue
    assert strongest_column(make_table(x[:, None], y), np.ones(1, bool)).p == pytest.approx(expected, rel=0.2)


def test_among_many_columns_a_perfect_one_proves_nothing(make_table):
    """Of the 3,432 ways to deal out seven and seven, each column separates two."""
    y = np.arange(14) % 2
    X = np.column_stack([y + np.arange(14) / 99, np.random.default_rng(0).normal(size=(14, 999))])
    test = strongest_column(make_table(X, y), np.arange(1000) == 0)
    assert test.p == test.lowest == pytest.approx(1 - (1 - 2 / 3432) ** 1000, abs=0.07)


def test_the_interval_of_a_difference_is_that_of_the_corrected_t_test():
    from scipy.stats import t

    differences = np.array([0.02, 0.05, -0.01, 0.04])
    half = t.ppf(0.975, 3) * differences.std(ddof=1) * np.sqrt(1 / 4 + 20 / 80)
    assert Repeats(20 / 80, 100).difference(differences) == pytest.approx([0.025 - half, 0.025 + half])


def test_a_perfect_score_on_few_rows_still_has_an_interval():
    from scipy.stats import binomtest

    expected = binomtest(20, 20).proportion_ci(method="wilson")
    assert Repeats(0.25, 20).score(np.ones(5000), METRICS["accuracy"]) == pytest.approx(expected, abs=1e-3)


def test_kaplan_meier_agrees_with_scipy():
    from scipy.stats import CensoredData, ecdf

    rng = np.random.default_rng(0)
    y = np.rec.fromarrays([rng.random(80) < 0.6, rng.integers(1, 20, 80)], dtype=SURVIVAL)
    times, shares = survival.kaplan_meier(y)
    assert shares == pytest.approx(ecdf(CensoredData.right_censored(y["time"], ~y["event"])).sf.evaluate(times))


def test_hazard_ratios_are_those_planted(make_table):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.uniform(0, 35, 6000), rng.choice(3, 6000, p=[0.3, 0.5, 0.2]), rng.integers(2, size=6000)])
    hazard = 2 ** (X[:, 0] / 10) * np.array([3, 1, 0.5])[X[:, 1].astype(int)] * 1.5 ** X[:, 2]
    y = np.rec.fromarrays([np.ones(6000, bool), rng.exponential(1 / hazard)], dtype=SURVIVAL)
    table = make_table(X, X[:, 2], categorical=np.arange(3) == 1, levels={"x1": ("a", "b", "c")})
    _, changes, ratios = zip(*survival.hazard_ratios(replace(table, y=y, classes=()), range(3)), strict=True)
    assert changes == ("per 10", "a against b", "c against b", "1 against 0")
    assert ratios == pytest.approx([2, 3, 0.5, 1.5], rel=0.11)  # Three standard errors of the rarest category's.


def test_text_columns_are_alike_if_each_tells_the_other(make_table):
    codes = np.arange(120) % 6
    X = np.column_stack([codes, (5 * codes + 2) % 6, codes // 2, np.arange(120) // 20]).astype(float)
    alike = likeness(make_table(X, codes % 2, categorical=np.ones(4, dtype=bool)), [0])
    assert (alike[0] > 0.9).tolist() == [True, True, False, False]


def test_the_roc_curve_has_the_area_of_the_auc(make_table):
    from sklearn.metrics import roc_auc_score

    rng = np.random.default_rng(0)
    y = rng.integers(2, size=500)
    repeats = repeats_of(np.round(y + rng.normal(size=500)), 3)
    expected = np.mean([roc_auc_score(y[rows], confidence[0]) for rows, _, confidence in repeats])
    for label in (0, 1):
        curve = predictions.mean_roc(make_table(np.zeros((500, 1)), y), repeats, label)
        assert np.trapezoid(curve, predictions.FALSE_POSITIVE_RATES) == pytest.approx(expected, abs=0.003)

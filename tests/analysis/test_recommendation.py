"""The verdict, and the columns that the repeats agree on."""

from dataclasses import replace

import numpy as np
import pytest

from fsbench.analysis.answer import chance, consensus, predictions
from fsbench.analysis.answer.near_copies import likeness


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


@pytest.fixture
def table(make_table):
    """Columns 1 and 2 are near-copies of column 0."""
    X = np.random.default_rng(0).normal(size=(200, 7))
    X[:, 1:3] = -np.exp(X[:, :1] + 0.1 * X[:, 1:3])
    return make_table(X, np.arange(200) % 2)


def votes(*subsets):
    return np.array([np.isin(np.arange(7), subset) for subset in subsets])


def test_a_rarely_chosen_column_goes_and_a_usual_one_comes(table):
    chosen = votes(*[[3, 4]] * 8, [3, 5], [3])
    assert consensus.agreed(table, [3, 5], chosen, None, None) == [3, 4]
    assert consensus.agreed(table, [3], chosen, 1, None) == [3]
    assert consensus.agreed(table, [3, 5, 6], chosen, None, 3) == [3, 4, 5]


def test_near_copies_pool_their_votes(table):
    chosen = votes(*[[1]] * 3, *[[2]] * 2, [0], *[[]] * 4)
    assert consensus.agreed(table, [0], chosen, None, None) == [1]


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

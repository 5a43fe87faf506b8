"""Splits in time, of continuous targets and of the user's own, and robust scaling."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import spearmanr

from fsbench.basics.errors import InputError
from fsbench.data.in_memory import table_from_arrays
from fsbench.evaluation.splitting import preprocess
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.evaluation.splitting.splits import Splitter


def rng_of(seed=0):
    return np.random.default_rng(seed)


def table_of(y, **settings):
    return table_from_arrays(np.arange(len(y), dtype=float)[:, None], y, infer=False, **settings)


@pytest.mark.parametrize("seed", range(24))
def test_every_split_goes_forward_and_keeps_groups_whole(seed):
    rng = rng_of(seed)
    time = rng.integers([12, 100, 10_000][seed % 3], size=500)
    groups = [None, rng.integers(40, size=500), time // 3 * 10 + rng.integers(10, size=500), None][seed % 4]
    y = rng.normal(size=500) if seed % 5 == 0 else rng.integers(3, size=500)
    table = table_of(y, time=time, groups=groups)
    protocol = Protocol(validation="holdout" if seed % 7 == 0 else "kfold")
    protocol.require_fit(table, None)
    layout = protocol.lay_out(table, rng, max_rows=150 if seed > 11 else None)
    assert_array_equal(layout.time, time[layout.order])
    for train, test in (*layout.splits, layout.final):
        assert layout.time[train].max() < layout.time[test].min()
        assert groups is None or not set(layout.groups[train]) & set(layout.groups[test])


def test_each_repeat_has_its_own_cut_off_after_a_gap():
    table = replace(table_of(np.arange(600) // 20 % 2, time=np.arange(600)), persistence=15)
    layouts = [Protocol().lay_out(table, rng_of(seed)) for seed in range(10)]
    assert len({layout.time[layout.final[1]].min() for layout in layouts}) >= 8
    for layout in layouts:
        assert (len(layout.final[1]), len(layout.splits)) == (120, 5)
        for train, test in (*layout.splits, layout.final):
            assert layout.time[test].min() - layout.time[train].max() == 16


@pytest.mark.parametrize("changes", [(100, 130), (500, 560), (20, 580), (300, 303)])
def test_a_target_that_seldom_changes_is_still_tested_on_both_classes(changes):
    table = table_of(np.searchsorted(changes, np.arange(600)) % 2, time=np.arange(600))
    for seed in range(5):
        layout = Protocol().lay_out(table, rng_of(seed))
        train, test = layout.final
        assert set(layout.y[train]) == set(layout.y[test]) == {0, 1}
        assert layout.time[train].max() < layout.time[test].min()
        assert layout.splits


def test_time_that_cannot_be_split_is_refused():
    with pytest.raises(InputError, match=r"cannot be split forward in time.*time=none"):
        Protocol().require_fit(table_of(np.arange(100) // 50, time=np.arange(100)), None)
    with pytest.raises(InputError, match="fresh_holdout cannot go forward in time"):
        Protocol(validation="fresh_holdout").require_fit(table_of(np.arange(100) % 2, time=np.arange(100)), None)


def test_a_continuous_target_is_stratified_by_its_deciles():
    y = rng_of().lognormal(size=500)
    layout = Protocol().lay_out(table_of(y), rng_of())
    assert np.bincount(y.argsort().argsort()[layout.order[layout.final[1]]] // 50).tolist() == [10] * 10


def test_the_users_own_splits_and_test_rows():
    table, own = table_of(np.arange(30) % 2), [(range(10), [10, 11, 12]), ([20, 3, 4], [29])]
    layout = Protocol().lay_out(table, rng_of(), splits=own)
    assert layout.final is None
    assert [[set(layout.order[part]) for part in split] for split in layout.splits] == [
        [set(a), set(b)] for a, b in own
    ]
    layout = Protocol().lay_out(table, rng_of(), held_out=np.arange(24, 30))
    assert layout.order[layout.final[1]].tolist() == list(range(24, 30))
    assert_allclose(layout.X[:, 0], layout.order / 23)
    for wrong in ([], [([0], [30])], [([0], [])]):
        with pytest.raises(InputError, match="split"):
            Protocol().lay_out(table, rng_of(), splits=wrong)


def test_many_classes_in_many_groups_take_little_memory():
    tracemalloc.start()
    Splitter(np.arange(60_000) % 20_000, np.arange(60_000) // 3).folds(5, rng_of())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def robust(column, known=None):
    X = np.array(column, dtype=float).reshape(len(column), -1)
    preprocess.prepare(X, known or len(X), np.zeros(X.shape[1], dtype=bool), "robust")
    return X.squeeze()


@pytest.mark.parametrize("seed", range(5))
def test_well_behaved_columns_are_min_max_scaled(seed):
    rng = rng_of(seed)
    X = np.column_stack(
        [rng.normal(50, 9, 400), rng.random(400), rng.integers(1, 6, 400), rng.random(400) < 0.02, np.arange(400) == 7]
    )
    assert_allclose(robust(X), (X - X.min(axis=0)) / np.ptp(X, axis=0), atol=1e-12)


@pytest.mark.parametrize("rows", [[3], [399], range(0, 400, 10)])
@pytest.mark.parametrize("extreme", [-9999, 1e30])
def test_extreme_values_squeeze_no_others(rows, extreme):
    for column in (rng_of().normal(size=400), (rng_of().random(400) < 0.3) * 1.0):
        if len(rows) > 1 and set(column) == {0, 1}:
            continue  # So many are a third value of that column.
        others = np.setdiff1d(np.arange(400), rows)
        column[list(rows)] = extreme
        scaled = robust(column, known=300)
        assert np.corrcoef(scaled[others], column[others])[0, 1] > 0.9999
        assert np.ptp(scaled[others]) >= 1
        assert np.abs(scaled - 0.5).max() < 1


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", range(5))
def test_a_skewed_column_is_straightened(sign, seed):
    z = rng_of(seed).normal(size=400)
    scaled = sign * robust(sign * np.exp(1.5 * z))
    assert np.corrcoef(scaled, z)[0, 1] > 0.97
    assert spearmanr(scaled, z).statistic > 0.999


def test_robust_scaling_learns_nothing_from_new_rows_and_spares_categories():
    X = np.column_stack([rng_of().lognormal(0, 2, 200), np.arange(200) % 9])
    other = np.vstack([X[:150], 1000 * X[150:]])
    for matrix in (X, other):
        preprocess.prepare(matrix, 150, np.array([False, True]), "robust")
    assert_array_equal(X[:150], other[:150])
    assert_array_equal(X[:, 1], np.arange(200) % 9)

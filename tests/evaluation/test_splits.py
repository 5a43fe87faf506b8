import numpy as np
import pytest
from sklearn.model_selection import ShuffleSplit

from fsbench.evaluation.splitting.splits import Splitter, fixed_shuffles, share, shuffled


@pytest.mark.parametrize("n", [32, 73, 208, 569, 768])
def test_fixed_shuffles_are_scikit_learns(n):
    theirs = ShuffleSplit(10, test_size=0.1, random_state=0).split(np.zeros(n))
    for ours, expected in zip(fixed_shuffles(n, 10, 0.1), theirs, strict=True):
        assert [part.tolist() for part in ours] == [part.tolist() for part in expected]


@pytest.mark.parametrize("seed", range(20))
def test_every_class_gets_its_share_to_within_one_row(seed):
    rng = np.random.default_rng(seed)
    sizes = np.array([1, 2, *rng.integers(3, 60, 3)])
    y = rng.permutation(np.repeat(np.arange(5), sizes))
    size = share(0.2, len(y))
    train, test = Splitter(y).holdout(size, rng)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert len(test) == size
    assert (abs(np.bincount(y[test], minlength=5) - sizes * size / len(y)) < 1).all()

    folds = Splitter(y).folds(5, rng)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    assert all((abs(np.bincount(y[test], minlength=5) - sizes / 5) < 1).all() for _, test in folds)


def test_a_class_of_one_row_is_tested_as_often_as_any_other():
    splitter, rng = Splitter(np.array([0] + [1] * 19)), np.random.default_rng(0)
    assert np.mean([0 in splitter.holdout(4, rng)[1] for _ in range(2000)]) == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("seed", range(10))
def test_groups_stay_whole(seed):
    rng = np.random.default_rng(seed)
    y, groups = rng.integers(0, 3, 90), rng.integers(100, 120, 90)
    splitter = Splitter(y, groups)
    for train, test in [splitter.holdout(4, rng), *splitter.folds(5, rng)]:
        assert len(train) + len(test) == 90 and len(test)
        assert not set(groups[train]) & set(groups[test])


def test_shuffling_keeps_each_row_in_its_part():
    order, [(train, test)] = shuffled(9, [(np.array([0, 2, 4]), np.array([7, 8]))], np.random.default_rng(0))
    assert (set(order[train]), set(order[test])) == ({0, 2, 4}, {7, 8})


@pytest.mark.parametrize("groups", [None, np.arange(900) % 301])
def test_holdouts_drawn_ahead_are_those_drawn_one_by_one(groups):
    splitter, rng = Splitter(np.arange(900) % 3, groups), np.random.default_rng(0)
    ahead = splitter.endless_tests(40, np.random.default_rng(0))
    for _ in range(60):
        assert next(ahead).tolist() == splitter.holdout(40, rng)[1].tolist()

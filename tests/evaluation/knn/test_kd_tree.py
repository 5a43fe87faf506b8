"""The search for tall tables against the float64 rules, and the choice between it and comparing all pairs."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import KFold, TimeSeriesSplit

from fsbench import KnnEvaluator
from fsbench.basics.errors import InputError
from fsbench.evaluation.knn.kd_tree import tree_search
from fsbench.evaluation.knn.kd_tree.construction import KdTree
from fsbench.evaluation.knn.search import NeighbourSearch
from tests.evaluation.knn.reference import COLUMNS, draw_scheme, draw_split, nearest, reference


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_tree_of_plain_or_mixed_columns_follows_the_float64_rules(monkeypatch, kind):
    monkeypatch.setattr(tree_search, "FEWEST_ROWS", 0)
    monkeypatch.setattr(tree_search, "pairwise_time", lambda *sizes: np.inf)
    monkeypatch.delattr(NeighbourSearch, "_pairwise")
    rng = np.random.default_rng(list(kind.encode()))
    for others in [], [], [], [], ["binary"], ["few codes"], [rng.choice(list(COLUMNS))]:
        n, d, k = rng.choice([20, 33, 200, 700]), rng.choice([1, 2, 3, 8]), rng.choice([1, 2, 5, 5, 8, 9, 17, 900])
        chosen = rng.choice([kind, *others], size=d)
        X = np.column_stack([COLUMNS[name](rng, n) for name in chosen]).astype(float)
        if rng.random() < 0.3:
            X = X[rng.integers(n // 9, size=n)] * rng.choice([-1, 1], size=(n, 1))  # Zeros get either sign.
        splits = draw_scheme(rng, n) if rng.random() < 0.5 else [draw_split(rng, n), draw_split(rng, n)]
        y, categorical = rng.integers(rng.choice([2, 26]), size=n), np.char.endswith(chosen, "codes")
        mask = (rng.random(d) < 0.8) | (np.arange(d) == 0)
        evaluator = KnnEvaluator(X, y, splits, k, categorical=categorical, threads=rng.integers(1, 3))

        found = [np.sort(nearest(X, *split, mask, k, categorical)) for split in splits]
        targets = rng.normal(size=n)
        means = np.concatenate([targets[rows].cumsum(axis=1)[:, -1] / rows.shape[1] for rows in found])
        np.testing.assert_array_equal(
            evaluator.search.averages([mask], None, targets[evaluator.search.setup.row_of], 1), [[means]]
        )
        expected = [[np.bincount(y[rows]).argmax() for rows in part] for part in found]
        assert [labels.tolist() for labels in evaluator.predict(mask)] == expected
        tests = rng.integers(n, size=(2, 9))
        for test, labels in zip(tests, evaluator.predict_holdouts([mask, mask], tests), strict=True):
            assert labels.tolist() == reference(X, y, np.setdiff1d(np.arange(n), test), test, mask, k, categorical)


@pytest.mark.parametrize(("metric", "threads"), [("accuracy", 1), ("balanced_accuracy", 3)])
def test_a_tall_table_gives_the_very_same_results_by_either_search(monkeypatch, metric, threads):
    rng = np.random.default_rng(0)
    X, y, splits = rng.normal(size=(9001, 30)).round(2), rng.integers(3, size=9001), list(KFold(5).split(range(9001)))
    masks = np.arange(30) < [[1], [30], [2], [12]]

    def results():
        evaluator = KnnEvaluator(X, y, splits, metric=metric, threads=threads)
        served = [found is not None for found in tree_search.search_each(evaluator.search.setup, masks, None)]
        assert served == [True, False, True, False]
        with pytest.raises(InputError, match="a mask is empty"):
            evaluator.errors(~masks)
        return evaluator.errors(masks), evaluator.search.averages(masks, None, y.astype(np.int32), 3)

    mixed = results()
    monkeypatch.setattr(tree_search, "FEWEST_ROWS", 10**9)
    np.testing.assert_equal(mixed, results())


TALL = {
    "continuous": lambda rng, n: rng.random((n, 2)),
    "constant": lambda rng, n: np.zeros((n, 1)),
    "mostly zero": lambda rng, n: rng.random((n, 2)) * (rng.random((n, 2)) < 0.1),
    "flags and numbers": lambda rng, n: np.c_[rng.random((n, 3)) < 0.3, rng.random(n)],
    "heavy tails": lambda rng, n: np.exp(rng.normal(size=(n, 2)) * 3),
    "trend": lambda rng, n: np.arange(n)[:, None],
    "distinct codes": lambda rng, n: rng.permutation(n)[:, None],
}


@pytest.mark.parametrize("kind", TALL)
@pytest.mark.parametrize("splitter", [KFold(5), TimeSeriesSplit(5)])
def test_ten_times_the_rows_take_little_more_work_for_each(kind, splitter):
    def visits_per_row(n):
        X = TALL[kind](np.random.default_rng(0), n)
        setup = KnnEvaluator(
            X, np.zeros(n), splitter.split(X), categorical=[kind.endswith("codes")] * X.shape[1]
        ).search.setup
        tree = KdTree(setup, np.ones(X.shape[1], bool), None)
        return tree.estimate_visits(np.empty((len(setup.tested), 5), np.uint32)) / n

    assert visits_per_row(100_000) < 2.5 * visits_per_row(10_000)


def test_each_search_is_compiled_only_for_a_table_that_uses_it():
    work = """
import sys, numpy as np
from fsbench import KnnEvaluator
from fsbench.evaluation.knn.kd_tree.construction import _compiled
from fsbench.evaluation.knn.pairwise.stages import compiled_stages
rows = np.arange(int(sys.argv[1]))
KnnEvaluator(rows[:, None], rows % 2, [(rows[::2], rows[1::2])]).errors([[True]])
print(compiled_stages.cache_info().misses, _compiled.cache_info().misses)
"""
    loaded = [subprocess.check_output([sys.executable, "-c", work, n], text=True) for n in ("5000", "30000")]
    assert loaded == ["1 0\n", "0 1\n"]

"""`auto` and the choice of a model on tables whose true columns are known."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.tree import DecisionTreeClassifier

from benchmarks.planted import NONLINEAR, nonlinear, planted
from fsbench import WrapperSelector
from fsbench.optimizers.anneal.optimizer import Anneal
from fsbench.optimizers.auto import Auto
from fsbench.optimizers.screen.optimizer import Screen

# The fewest true columns, as a mean over seeds.
WANTED = {"linear": 4.7, "rare": 4.5, "skewed": 4.7, "copies": 3, "xor": 2, "genes": 5.5, "friedman": 4.5}


def fitted(X, y, **settings):
    return WrapperSelector(random_state=0, **settings).fit(X, y)


def kept(X, y, **settings):
    return fitted(X, y, **settings).get_support(indices=True).tolist()


def normal(rows, columns):
    rng = np.random.default_rng(0)
    return rng.normal(size=(rows, columns)), rng.normal(size=rows)


@pytest.mark.parametrize("family", WANTED)
def test_planted_columns_are_found_with_few_others(family):
    tables = [planted(family, seed) for seed in range(20)]
    true, others = np.mean([table.found(fitted(table.X, table.y).support_) for table in tables], axis=0)
    assert true >= WANTED[family]
    assert others <= 1.5


@pytest.mark.parametrize("name", NONLINEAR)
def test_rings_and_exclusive_ors_are_found(name):
    for width in NONLINEAR[name], 8, 64:
        table = nonlinear(name, width, 0)
        assert table.found(fitted(table.X, table.y, max_features=NONLINEAR[name]).support_) == (NONLINEAR[name], 0)


@pytest.mark.parametrize(("family", "model"), [("linear", "logistic"), ("xor", "gbdt"), ("friedman", "gbdt")])
def test_the_model_suits_the_table(family, model):
    assert fitted(*planted(family, 0)[:2]).model_ == model


def test_well_separated_classes_get_few_columns():
    assert len(kept(*load_wine(return_X_y=True))) <= 7


def test_a_parity_of_three_columns_is_found():
    X = np.random.default_rng(0).integers(2, size=(600, 12))
    assert kept(X, X[:, [2, 7, 11]].sum(axis=1) % 2) == [2, 7, 11]


def test_a_named_linear_model_gets_no_column_that_it_cannot_use():
    X, noise = normal(600, 10)
    y = X[:, 0] + 2 * X[:, 1] * X[:, 2] + 0.3 * noise
    assert {0, 1, 2} <= set(kept(X, y))
    assert 0 in (linear := kept(X, y, estimator="ridge"))
    assert not {1, 2} <= set(linear)


def test_a_forced_column_stands_in_for_its_copy_and_reveals_its_partner():
    X, noise = normal(500, 30)
    X[:, 5] = X[:, 0] + 0.05 * X[:, 5]
    assert kept(X, X[:, 0] + X[:, 1] * X[:, 2] + 0.3 * noise, force=[1, 5]) == [1, 2, 5]


def test_a_wrong_target_value_hides_no_column():
    X, noise = normal(300, 20)
    y = X[:, 3] + X[:, 4] + 0.5 * noise
    y[0] = -9999
    assert {3, 4} <= set(kept(X, y))


@pytest.mark.parametrize("levels", [6, 80])
def test_categories_count_by_their_effect_and_not_by_their_number(levels):
    rng = np.random.default_rng(0)
    codes = rng.integers(levels, size=(1200, 4))
    y = rng.normal(size=levels)[codes[:, 2]] + rng.normal(size=len(codes))
    assert kept(pd.DataFrame(codes).map("c{}".format).add_prefix("x"), y) == [2]


def test_a_slow_model_is_fitted_for_few_subsets():
    table = planted("xor", 0)
    selector = fitted(table.X, table.y, estimator=DecisionTreeClassifier(min_samples_leaf=10))
    assert selector.n_evaluations_ <= 24
    assert table.found(selector.support_)[0] == 2


@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_gives_a_subset_within_the_limits(seed):
    rng = np.random.default_rng(seed)
    rows, dim = rng.choice([15, 40, 150]), rng.choice([1, 2, 5, 30, 300])
    X = rng.normal(size=(rows, dim)).round(rng.choice([0, 3])) * rng.choice([0, 1, 1e9], dim)
    X[:, -1] = X[:, 0]
    y = X[:, 0] + rng.normal(size=rows) if seed % 3 == 0 else np.arange(rows) % (1 + seed % 3)
    size, budget = int(rng.integers(1, dim + 1)), int(rng.choice([1, 3, 20, 2400]))
    limit = rng.choice(["max_features", "n_features_to_select"])
    force = [0] if seed % 4 == 0 else None
    selector = fitted(X, y, budget=budget, force=force, estimator=[None, "knn"][seed % 2], **{limit: size})
    assert selector.n_evaluations_ <= budget
    assert (size if limit == "n_features_to_select" else 1) <= selector.support_.sum() <= size
    assert selector.support_[0] or not force


def test_only_the_benchmarks_search_keeps_its_first_revision():
    def revision(model, **fitness):
        return Auto.revision_for({"classifier": model, "fitness": fitness})

    assert revision({"k": 5}) == revision({"k": 1}, metric="balanced_accuracy") == 1
    assert revision({"k": 5}, metric="roc_auc") == revision({"model": "auto"}, metric="accuracy") == 3
    assert revision({"k": 5}, metric="accuracy", search_metric="auto") == 3


def test_a_new_revision_of_either_search_outdates_only_its_own_runs(monkeypatch):
    annealed, screened = {"classifier": {"k": 5}}, {"classifier": {"model": "auto"}}
    before = Auto.revision_for(screened)
    monkeypatch.setattr(Anneal, "revision", 7)
    assert (Auto.revision_for(annealed), Auto.revision_for(screened)) == (7, before)
    monkeypatch.setattr(Screen, "revision", 9)
    assert (Auto.revision_for(annealed), Auto.revision_for(screened)) == (7, 9)


def test_the_tolerance_decides_how_many_weak_columns_stay():
    X, noise = normal(4000, 16)
    y = 3 * X[:, 0] + 0.45 * X[:, 1:7].sum(axis=1) + noise  # Each of the six explains 1.8% of the variance.
    assert kept(X, y) == list(range(7))
    assert kept(X, y, tolerance=0.2) == [0]


def test_columns_beside_a_perfect_rule_are_dropped():
    rng = np.random.default_rng(0)
    X = rng.integers(2, size=(500, 6))
    y = X[:, 1] == X[:, 4]
    X[:, 0] = y ^ (rng.random(500) < 0.2)
    assert kept(X, y) == [1, 4]


def test_very_many_classes_get_no_neighbours_model():
    rng = np.random.default_rng(0)
    y = np.arange(1100) % 110
    X = rng.normal(size=(1100, 5))
    X[:, :2] += 20 * rng.normal(size=(110, 2))[y]
    selector = fitted(X, np.char.add("c", y.astype(str)))
    assert selector.model_ in ("logistic", "gbdt")
    assert selector.support_[:2].all()

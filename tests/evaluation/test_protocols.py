import itertools
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, precision_recall_fscore_support
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from fsbench.basics.errors import InputError
from fsbench.configs import catalog
from fsbench.data.named.records import load_named
from fsbench.evaluation.metrics.confusion import class_measures
from fsbench.evaluation.models.model import make_model
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting import preprocess
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers.registry import make_optimizer
from fsbench.trials.conditions import Conditions
from fsbench.trials.measurement import measure
from fsbench.trials.trial import Trial


def protocol(name, **changes):
    return Protocol(**{key: value for key, value in catalog.values("protocol", name).items() if key != "k"} | changes)


def trial_on(table, name="nested", seed=0, fitness=None, classifier=None, **options):
    rng = np.random.default_rng(seed)
    model = make_model(classifier or {}).for_table(table.target, table.categorical)
    return Trial(table, Conditions(protocol=protocol(name), fitness=fitness or Fitness(), model=model, **options), rng)


def searched(trial, seed=0):
    make_optimizer("cbda").run(trial.problem, np.random.default_rng(seed))
    return measure(trial)


@pytest.fixture
def noise(make_table):
    rng = np.random.default_rng(0)
    return make_table(rng.normal(size=(150, 8)), rng.integers(0, 2, 150))


@pytest.mark.parametrize(
    ("name", "sizes", "columns", "accuracy", "fitness"),
    [("diabetes", range(1, 9), [1, 2, 5, 7], 575 / 770, 0.2557), ("wdbc", [2], [1, 22], 548 / 570, 0.0389)],
)
def test_the_cbda_papers_anchors(name, sizes, columns, accuracy, fitness):
    trial = trial_on(load_named(name), "cbda_as_run")
    everything = np.arange(trial.problem.dim)
    subsets = [subset for size in sizes for subset in itertools.combinations(everything, size)]
    trial.problem.evaluate(np.array([np.isin(everything, subset) for subset in subsets]))
    verdict = measure(trial)
    assert verdict["selected_index"] == columns
    assert verdict["search_accuracy"] == pytest.approx(accuracy, abs=1e-12)
    assert round(verdict["fitness"], 4) == fitness
    assert "test_accuracy" not in verdict


@pytest.mark.parametrize(
    ("name", "train", "validation", "fitted", "test"),
    [
        ("nested", 96, 24, 120, 30),
        ("cbda_stated", 96, 24, 120, 30),
        ("emary", 50, 50, 50, 50),
        ("cbda_as_run", 135, 15, None, None),
        ("cmpa", 75, 75, None, None),
        ("nbba", 105, 45, None, None),
    ],
)
def test_part_sizes(noise, name, train, validation, fitted, test):
    layout = protocol(name).lay_out(noise, np.random.default_rng(0))
    assert {tuple(map(len, split)) for split in layout.splits} == {(train, validation)}
    assert (tuple(map(len, layout.final)) if layout.final else (None, None)) == (fitted, test)


def test_as_run_is_the_same_in_every_run(noise):
    first, second = (protocol("cbda_as_run").lay_out(noise, np.random.default_rng(seed)) for seed in (0, 1))
    assert np.array_equal(first.X, second.X) and not np.array_equal(first.X, noise.X)


def test_nothing_in_the_test_rows_reaches_the_search(noise):
    X = noise.X.copy()
    X[::7, 2] = np.nan
    X[:, 0] = np.arange(150)
    table = replace(noise, X=X)
    tested = protocol("nested", scale=False).lay_out(table, np.random.default_rng(0)).X[120:, 0].astype(int)
    spoiled = X.copy()
    spoiled[tested] = 1e6
    before, after = (trial_on(replace(table, X=values)).problem.rows.X for values in (X, spoiled))
    assert np.array_equal(before, after)
    assert (before.min(axis=0) == 0).all() and (before.max(axis=0) == 1).all()


def test_random_labels_flatter_the_search_and_not_the_held_out_rows(make_table):
    verdicts = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        table = make_table(rng.random((100, 40)), rng.permutation(100) % 2)
        verdicts.append(searched(trial_on(table, seed=seed, budget=600), seed))
    assert np.mean([verdict["search_accuracy"] for verdict in verdicts]) > 0.65
    # 600 test rows in all: three standard errors are 0.06.
    assert np.mean([verdict["test_accuracy"] for verdict in verdicts]) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize(
    ("classifier", "reference"), [({"k": 5}, KNeighborsClassifier()), ({"estimator": "sklearn.svm.SVC"}, SVC())]
)
def test_scores_match_scikit_learn(noise, classifier, reference):
    fitness = Fitness(metric="balanced_accuracy")
    verdict = searched(trial_on(noise, fitness=fitness, classifier=classifier, budget=5))
    layout = protocol("nested").lay_out(noise, np.random.default_rng(0))

    def score(columns, train, test):
        X = layout.X[:, columns]
        return balanced_accuracy_score(layout.y[test], reference.fit(X[train], layout.y[train]).predict(X[test]))

    chosen = verdict["selected_index"]
    assert verdict["search_accuracy"] == pytest.approx(np.mean([score(chosen, *split) for split in layout.splits]))
    assert verdict["test_accuracy"] == pytest.approx(score(chosen, *layout.final))
    assert verdict["all_features_test_accuracy"] == pytest.approx(score(slice(None), *layout.final))
    assert verdict["majority_test_accuracy"] == 0.5


def test_fresh_holdouts_are_never_cached_and_do_not_depend_on_batches(noise):
    masks = np.ones((20, 8), dtype=bool)
    together, apart = trial_on(noise, "cdmo"), trial_on(noise, "cdmo")
    values = together.problem.evaluate(masks)
    assert len(set(values)) > 3
    assert values.tolist() == [apart.problem.evaluate_one(mask) for mask in masks]
    assert measure(together)["fitness"] == values.min()


@pytest.mark.parametrize("name", ["zoo", "lymphography", "arrhythmia", "hepatitis"])
@pytest.mark.parametrize("option", catalog.options("protocol"))
def test_tiny_classes_and_gaps_work(name, option):
    table = load_named(name)
    verdict = searched(trial_on(table, option, budget=24))
    assert verdict["search_accuracy"] > 0.8 * np.bincount(table.y).max() / len(table.y)


def test_max_rows_samples_the_search_but_not_the_final_fit(noise):
    layout = protocol("nested").lay_out(noise, np.random.default_rng(0), max_rows=40)
    assert (layout.n_search, *map(len, layout.final)) == (40, 120, 30)
    assert abs(layout.y[:40].mean() - noise.y.mean()) < 0.04


def test_gaps_take_the_known_rows_median_or_commonest_category():
    nan = np.nan
    X = np.array([[1, 2, nan], [2, 2, nan], [9, 0, nan], [nan, nan, nan], [100, 1, 5], [100, 1, nan]])
    preprocess.prepare(X, 4, np.array([False, True, False]))
    assert X[3].tolist() == [2, 2, 0]


def test_too_few_rows_are_refused(make_table):
    with pytest.raises(InputError, match="too few rows in made: the search would get 4, and its splits need 5"):
        protocol("nested").require_fit(make_table(np.eye(6), np.arange(6) % 2), None)


@pytest.mark.parametrize(("classes", "average"), [(2, "binary"), (4, "macro")])
def test_class_measures_match_scikit_learn(classes, average):
    truth, predicted = np.random.default_rng(0).integers(0, classes, (2, 80))
    ours = class_measures(truth, predicted, classes)
    expected = precision_recall_fscore_support(truth, predicted, average=average)[:3]
    assert [ours["precision"], ours["sensitivity"], ours["f_score"]] == pytest.approx(expected)
    specificities = [np.mean(predicted[truth != label] != label) for label in range(classes)]
    assert ours["specificity"] == pytest.approx(specificities[1] if classes == 2 else np.mean(specificities))

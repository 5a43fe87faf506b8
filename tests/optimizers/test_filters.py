"""Filters, rankings and the other yardsticks, against scikit-learn or a plain transcription of their formulas."""

from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.feature_selection import f_classif
from sklearn.metrics import mutual_info_score, normalized_mutual_info_score

from fsbench.basics.errors import InputError
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.checks import PlantedSubset, planted_problem
from fsbench.optimizers.filters.convolution import Network
from fsbench.optimizers.filters.encoding import binned, categories, classes
from fsbench.optimizers.filters.ranking import prefix_sizes
from fsbench.optimizers.filters.relief import relieff
from fsbench.optimizers.registry import make_optimizer

SUPERVISED = ["ig", "f_score", "cfs", "fcbf", "relieff", "mrmr", "l1_logistic", "forest_importance"]


def rng(seed=0):
    return np.random.default_rng(seed)


def rows_of(X, y, categorical=()):
    return Rows(np.array(X, dtype=float), np.array(y), np.isin(np.arange(np.shape(X)[1]), categorical))


def discrete(seed, n=60, d=8):
    """Three classes, and columns of four levels that copy the class, or the column before, now and then."""
    draw = rng(seed)
    y, X = draw.integers(0, 3, n), draw.integers(0, 4, (n, d))
    for j in range(d):
        X[:, j] = np.where(draw.random(n) < draw.random() * 0.7, X[:, j - 1] if j % 3 == 2 else y, X[:, j])
    return X, y


def run(name, rows, evaluator=None, **limits):
    evaluator = evaluator or PlantedSubset(np.arange(rows.X.shape[1]) == 0)
    problem = SubsetProblem(evaluator, rows, Fitness(error_weight=1.0), rng(), **limits)
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        few_trees = {"trees": 15} if name == "forest_importance" and problem.dim < 100 else {}
        make_optimizer(name, **few_trees).run(problem, rng())
    return problem


def chosen(problem):
    return np.flatnonzero(problem.result()[0]).tolist()


def test_many_values_are_cut_into_equally_full_bins_and_few_are_not():
    assert binned(np.exp(np.arange(30.0)), 10).tolist() == np.arange(10).repeat(3).tolist()
    assert binned(np.array([5, 0.1, 0.1, 0.1, 7]), 3).tolist() == [1, 0, 0, 0, 2]
    assert binned(np.append(np.arange(10.0), [99] * 190), 10).tolist() == [0] * 10 + [5] * 190


def test_a_float_target_is_cut_at_its_quantiles_and_codes_are_not():
    assert classes(np.arange(10.0) ** 3).tolist() == np.arange(5).repeat(2).tolist()
    assert classes(np.arange(10) * 2).tolist() == list(range(10))


def test_rare_categories_are_pooled():
    codes = categories(np.append(np.arange(500.0), [499, 499, 7]))
    assert (codes[499], codes[7], codes.max()) == (0, 1, 19)


def test_information_gain_is_mutual_information():
    X, y = discrete(0)
    expected = [mutual_info_score(column, y) for column in X.T]
    assert make_optimizer("ig").scores(rows_of(X, y), rng()) == pytest.approx(expected)


def test_the_fisher_score_is_the_anova_statistic_but_for_a_factor():
    X, y = discrete(1)
    X = (X + rng().random(X.shape)) * 10.0 ** np.arange(8)
    assert make_optimizer("f_score").scores(rows_of(X, y), rng()) * 57 / 2 == pytest.approx(f_classif(X, y)[0])


def test_rankers_keep_the_better_half_with_ties_to_the_lower_index():
    y = np.arange(12) % 2
    X = np.column_stack([np.ones(12), np.arange(12) // 6, y, np.arange(12) // 6, 1 - y])
    assert chosen(run("f_score", rows_of(X, y))) == [1, 2, 4]
    assert chosen(run("ig", rows_of(X, y))) == [0, 2, 4]


def test_spectrum_follows_the_normalised_laplacian():
    X = rng().random((30, 6)) ** np.arange(1, 7)
    X[1] = X[0]
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    W = np.exp(-((unit[:, None] - unit) ** 2).sum(axis=2))
    root = np.sqrt(W.sum(axis=1))
    laplacian, xi = np.eye(30) - W / np.outer(root, root), root / np.linalg.norm(root)
    vectors = [root * column / np.linalg.norm(root * column) for column in unit.T]
    expected = np.array([g @ laplacian @ g / (1 - (g @ xi) ** 2) for g in vectors])
    scores = make_optimizer("spectrum").scores(rows_of(np.column_stack([X * 50, np.ones(30)]), np.zeros(30)), rng())
    assert -scores[:6] / abs(scores[0]) == pytest.approx(expected / expected[0])
    assert scores[6] == -np.inf


def test_spectrum_still_ranks_a_table_so_wide_that_its_weights_underflow():
    X = rng().random((20, 10_000))
    X[:, 9000:] = np.arange(20)[:, None] % 2
    assert set(range(9000, 10_000)) <= set(chosen(run("spectrum", rows_of(X, np.zeros(20)))))


def uncertainties(X, y):
    """Symmetric uncertainty by column number; −1 is the class."""
    table = np.column_stack([X, y])
    return cache(lambda i, j: normalized_mutual_info_score(table[:, i], table[:, j]))


@pytest.mark.parametrize("seed", range(5))
def test_cfs_is_a_best_first_search_on_merit(seed):
    X, y = discrete(seed)
    su = uncertainties(X, y)

    def merit(subset):
        within = sum(su(i, j) for i, j in combinations(sorted(subset), 2))
        return sum(su(j, -1) for j in subset) / np.sqrt(len(subset) + 2 * within) if subset else 0

    waiting, seen, best, stale = [frozenset()], set(), frozenset(), 0
    while waiting and stale < 5:
        waiting.sort(key=merit)
        parent = waiting.pop()
        children = {parent | {j} for j in range(8) if j not in parent} - seen
        seen |= children
        waiting += children
        leader = max([best, *children], key=merit)
        best, stale = leader, stale + 1 if leader == best else 0
    assert chosen(run("cfs", rows_of(X, y))) == sorted(best)


@pytest.mark.parametrize("seed", range(5))
def test_fcbf_drops_what_a_kept_column_explains_better_than_the_class(seed):
    X, y = discrete(seed)
    su, kept = uncertainties(X, y), []
    for j in sorted(range(8), key=lambda j: -su(j, -1)):
        if all(su(i, j) < su(j, -1) for i in kept):
            kept.append(j)
    assert make_optimizer("fcbf").choose(rows_of(X, y), rng()).tolist() == kept


@pytest.mark.parametrize("depth", [2, 100])
def test_mrmr_trades_relevance_against_mean_redundancy(depth):
    X, y = discrete(3)
    order, information = [], cache(lambda i, j: mutual_info_score(X[:, i], y if j < 0 else X[:, j]))

    def criterion(j):
        return information(j, -1) - np.mean([information(j, i) for i in order[:depth]] or [0])

    while len(order) < 8:
        order.append(max(set(range(8)) - set(order), key=criterion))
    assert make_optimizer("mrmr", depth=depth).rank(rows_of(X, y), rng()).tolist() == order


@pytest.mark.parametrize("seed", range(4))
def test_relieff_contrasts_the_nearest_misses_with_the_nearest_hits(seed):
    X, y = discrete(seed, n=40, d=37)
    y[:3] = 3, 4, 4  # Classes with fewer rows than neighbours.
    gaps = abs(X[:, None] - X) / np.ptp(X, axis=0)
    gaps[:, :, 1] = X[:, None, 1] != X[:, 1]
    prior, expected = np.bincount(y) / 40, np.zeros(37)
    for i in range(40):
        by_distance = gaps[i].sum(axis=1).round(9).argsort(kind="stable")
        for label in range(5):
            if near := [j for j in by_distance if y[j] == label and j != i][:3]:
                expected += gaps[i, near].mean(axis=0) * (-1 if label == y[i] else prior[label] / (1 - prior[y[i]]))
    assert relieff(rows_of(X * 7 - 2, y, [1]), rng(), 3) == pytest.approx(expected / 40)


def test_relieff_samples_a_long_table_reproducibly_and_sees_an_interaction():
    X = rng().random((100_000, 6))
    rows = rows_of(X, ((X[:, 2] > 0.5) ^ (X[:, 4] > 0.5)).astype(int))
    scores = relieff(rows, rng())
    assert set(scores.argsort()[-2:]) == {2, 4}
    assert scores.tolist() == relieff(rows, rng()).tolist()
    assert (rows.X == X).all()


def test_the_network_descends_the_gradient_of_its_cross_entropy():
    X, y = rng().standard_normal((5, 4)), np.array([0, 1, 2, 1, 0])
    network = Network(4, 2, 3, rng())
    weights = {name: rng(1).standard_normal(getattr(network, name).shape) for name in ("kernel", "dense", "bias")}
    vars(network).update({name: values.copy() for name, values in weights.items()})

    def loss(kernel, dense, bias):
        maps = [[np.correlate(row, taps[:3], "same") + taps[3] for taps in kernel.T] for row in X]
        logits = np.maximum(maps, 0).transpose(0, 2, 1).reshape(5, -1) @ dense + bias
        return np.mean(np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(5), y])

    network.descend(X, y, 0.1)
    for name, values in weights.items():
        for cell in np.ndindex(values.shape):
            nudged = values.copy()
            nudged[cell] += 1e-7
            slope = (loss(**weights | {name: nudged}) - loss(**weights)) / 1e-7
            assert values[cell] - getattr(network, name)[cell] == pytest.approx(0.1 * slope, abs=1e-6)


def test_the_network_ranks_a_column_of_no_activation_last_and_every_prefix_is_scored():
    X, y = discrete(0, d=9)
    X[:, 3:6] = 1
    evaluator = PlantedSubset(np.ones(9, dtype=bool))
    run("cnn_cnn", rows_of(X, y), evaluator)
    assert [mask.sum() for mask in evaluator.seen] == list(range(1, 10))
    assert np.flatnonzero(~evaluator.seen[-2]).tolist() == [4]


def test_prefixes_are_all_tried_or_thin_out_towards_the_longest():
    assert prefix_sizes(1000, 4) == [1, 10, 100, 1000]
    assert prefix_sizes(10_000, 500)[:100] == list(range(1, 101))
    for longest, count in rng().integers(2, 300, (200, 2)).tolist():
        sizes = prefix_sizes(longest, count)
        assert (len(sizes), sizes[0], sizes[-1]) == (min(longest, count), 1, longest)
        assert all(a < b for a, b in pairwise(sizes))


@pytest.mark.parametrize("name", ["relieff", "mrmr", "l1_logistic", "forest_importance"])
def test_a_ranking_is_cut_where_the_fitness_is_best(name):
    problem, _ = planted_problem(9, None)
    make_optimizer(name).run(problem, rng())
    assert (chosen(problem), problem.evaluations) == ([0, 3, 6], 9)


@pytest.mark.parametrize("name", SUPERVISED)
@pytest.mark.parametrize("case", ["unscaled", "regression", "unordered", "wide"])
def test_the_one_telling_column_comes_first(name, case):
    y = np.arange(80) % 2
    X = rng().random((80, 10_000 if case == "wide" else 6)) * 1e6
    X[:, 0], X[:, 3] = 0.1, (y + rng(1).random(80) / 10) * 1e-6
    if case == "regression":
        X[:, 3] = rng(1).random(80)
        y = np.exp(5 * X[:, 3])
    elif case == "unordered":  # The codes of the two classes have one mean.
        X[:, 3] = np.where(y, 1, np.arange(80) % 4)
    else:
        y[0] = 2
    assert chosen(run(name, rows_of(X, y, [3] if case == "unordered" else []), max_features=1)) == [3]


@pytest.mark.parametrize("name", [*SUPERVISED, "spectrum", "cnn_cnn"])
@pytest.mark.parametrize("y", [[0, 1, 2, 3], [0, 0, 0, 0], [0.5, 0.5, 0.5, 0.5]])
@pytest.mark.parametrize("X", [np.full((4, 3), 0.1), np.eye(4, 3)], ids=["constant", "varied"])
def test_a_table_that_says_nothing_still_gives_a_subset(name, X, y):
    assert 1 <= len(chosen(run(name, rows_of(X, y, [1]), max_features=2))) <= 2


class Listed:
    """Errors by subset, and 0.9 for the rest."""

    def __init__(self, errors):
        self.listed = errors

    def errors(self, masks):
        return np.array([self.listed.get(tuple(np.flatnonzero(mask)), 0.9) for mask in masks])


def test_sffs_drops_an_early_choice_that_plain_forward_selection_would_keep():
    errors = {(0,): 0.5, (0, 1): 0.4, (0, 1, 2): 0.3, (1, 2): 0.2, (1, 2, 3): 0.1, (0, 1, 2, 4): 0.25}
    assert chosen(run("sffs", rows_of(np.eye(6), range(6)), Listed(errors))) == [1, 2, 3]


def test_sffs_stops_well_past_its_best_size():
    problem, evaluator = planted_problem(30, None)
    make_optimizer("sffs", patience=3).run(problem, rng())
    assert max(mask.sum() for mask in evaluator.seen) == 10 + 3


def test_hill_climbing_needs_one_pass_where_columns_do_not_interact_and_then_restarts():
    problem, evaluator = planted_problem(30, 31)
    make_optimizer("hill_climbing").run(problem, rng())
    assert problem.result()[1].error == 0
    problem, evaluator = planted_problem(30, 32, flat=True)
    make_optimizer("hill_climbing").run(problem, rng())
    distances = (np.array(evaluator.seen) != evaluator.seen[0]).sum(axis=1)
    assert distances[1:31].tolist() == [1] * 30
    assert distances[31] > 2


@pytest.mark.parametrize(
    ("dim", "cap", "budget", "count"),
    [(10, None, None, 1023), (40, 2, None, 820), (4, None, 15, 15), (4, None, 14, 14)],
)
def test_exhaustive_scores_each_subset_once(dim, cap, budget, count):
    problem, evaluator = planted_problem(dim, budget, max_features=cap)
    make_optimizer("exhaustive").run(problem, rng())
    assert problem.evaluations == len(evaluator.seen) == count


@pytest.mark.parametrize(("dim", "cap", "advice"), [(21, None, 10), (10_000, None, 1), (60, 5, 4)])
def test_exhaustive_refuses_too_many_subsets_before_scoring_any(dim, cap, advice):
    problem, _ = planted_problem(dim, None, max_features=cap)
    with pytest.raises(InputError, match=f"set max_features={advice} or less"):
        make_optimizer("exhaustive").require_fit(problem.dim, problem.max_features, None)


def test_all_features_scores_the_whole_table_once():
    problem = run("all_features", rows_of(np.eye(5), range(5)))
    assert (chosen(problem), problem.evaluations) == ([0, 1, 2, 3, 4], 1)


@pytest.mark.parametrize("name", ["f_score", "mrmr"])
def test_a_ranking_scores_only_the_size_that_is_asked_for(name):
    problem, evaluator = planted_problem(12, None)
    problem.exact_size = 9
    make_optimizer(name).run(problem, np.random.default_rng(0))
    assert [mask.sum() for mask in evaluator.seen] == [9] and evaluator.seen[0][::3].all()

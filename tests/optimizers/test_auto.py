import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from fsbench.basics.errors import InputError
from fsbench.evaluation.knn import KnnEvaluator
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.anneal.annealing import NONE, Chain
from fsbench.optimizers.anneal.optimizer import consensus, corrections, nominate, prune
from fsbench.optimizers.anneal.relevance import discoveries, diverse_order, survey
from fsbench.optimizers.auto import Auto
from fsbench.optimizers.checks import planted_problem


class Errors:
    def __init__(self, error_of):
        self.error_of = error_of

    def errors(self, masks):
        return np.array([self.error_of(mask) for mask in masks], dtype=float)


def rows_of(X, y, categorical=()):
    return Rows(np.asarray(X, dtype=float), np.asarray(y), np.isin(np.arange(X.shape[1]), categorical))


def problem_of(rows, evaluator=None, fitness=None, **limits):
    if evaluator is None:
        fold = np.arange(len(rows.y)) % 5
        splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]
        evaluator = KnnEvaluator(rows.X, rows.y, splits, categorical=rows.categorical)
    return SubsetProblem(evaluator, rows, fitness or Fitness(), np.random.default_rng(0), **limits)


def chosen(problem, seed=100, **settings):
    Auto(**settings).run(problem, np.random.default_rng(seed))
    return np.flatnonzero(problem.result()[0]).tolist()


def chain_on(problem, start):
    mask = np.isin(np.arange(problem.dim), start)
    return Chain(problem, np.arange(problem.dim), mask, problem.evaluate_one(mask), np.random.default_rng(100))


def test_a_near_copy_ranks_below_a_weaker_but_different_column():
    correlation = np.array([[1, 0.9, 0], [0.9, 1, 0], [0, 0, 1]])
    # The copy is left with 0.9 / (1 + 4 * 0.9 ** 4) = 0.248.
    assert diverse_order(np.array([1, 0.9, 0.25]), correlation).tolist() == [0, 2, 1]
    assert diverse_order(np.array([1, 0.9, 0.24]), correlation).tolist() == [0, 1, 2]


@pytest.mark.parametrize("freedom", [1, 2, 9])
def test_discoveries_are_near_scipys(freedom):
    rng = np.random.default_rng(100)
    statistics = np.append(rng.chisquare(freedom, 500), rng.noncentral_chisquare(freedom, 20, 60))
    expected = (stats.false_discovery_control(stats.chi2.sf(statistics, freedom)) <= 0.1).sum()
    assert discoveries(statistics, freedom) == pytest.approx(expected, abs=2)


def test_the_survey_ranks_every_varying_column_once_and_no_constant_one():
    rng = np.random.default_rng(100)
    X, y = rng.random((60, 700)), np.arange(60) % 2
    X[:, 5], X[:, 650] = 3, y
    order, relevant = survey(rows_of(X, y), rng)
    assert (order[0], relevant) == (650, 1)
    assert sorted(order) == [column for column in range(700) if column != 5]


def test_the_survey_reads_codes_as_unordered_and_floats_as_a_regression():
    rng = np.random.default_rng(100)
    X = rng.integers(6, size=(300, 8))
    assert survey(rows_of(X, X[:, 6] % 2, categorical=range(8)), rng).order[0] == 6
    assert survey(rows_of(X, X[:, 3] + rng.normal(size=300)), rng).order[0] == 3


def test_a_worse_move_is_accepted_with_metropolis_probability():
    chain = chain_on(planted_problem(9, None)[0], [0])
    chain.typical_change = 0.02
    assert np.mean([chain.accepts(0.01, 0.25) for _ in range(20_000)]) == pytest.approx(math.exp(-2), abs=0.01)
    assert chain.accepts(0, 0.25)


def test_columns_that_helped_are_favoured():
    chain = chain_on(planted_problem(12, None)[0], [0, 1])
    chain.steps = 1
    chain.learn(11, NONE, -0.1)
    chain.learn(NONE, 0, 0.1)
    weights = 1 / (np.arange(12) + 8)
    in_three_draws = 1 - (1 - weights[11] / weights.sum()) ** 3
    newcomers = Counter(chain.newcomer() for _ in range(10_000))
    assert newcomers[11] / 10_000 == pytest.approx(in_three_draws, abs=0.015)
    assert not newcomers.keys() & {0, 1}
    assert np.mean([chain.leaver() == 0 for _ in range(10_000)]) == pytest.approx(0.25, abs=0.015)


def test_the_chain_keeps_its_books_and_seldom_repeats_a_subset():
    problem, evaluator = planted_problem(60, None, max_features=15)
    chain, held = chain_on(problem, [1, 2]), []
    for _ in range(400):
        held.append(chain.mask.copy())
        chain.step(1.0)
        assert sorted(chain.held) == np.flatnonzero(chain.mask).tolist()
        assert chain.fitness == problem.score_of(chain.mask).fitness
    np.testing.assert_allclose(chain.shares(), np.mean(held, axis=0))
    assert len(evaluator.seen) >= 395


def test_a_lucky_score_does_not_hold_a_noisy_chain():
    scores = iter([0.0])
    problem = problem_of(planted_problem(9, None)[0].rows, Errors(lambda mask: next(scores, 0.5)), noisy=True)
    chain = chain_on(problem, [0])
    for _ in range(8):
        chain.step(0.01)
    assert chain.fitness > 0.49


def test_pruning_drops_the_useless_columns_least_held_first():
    problem, _ = planted_problem(6, None)  # Columns 0 and 3 are planted.
    problem.evaluate_one(np.ones(6, dtype=bool))
    prune(problem, np.array([0.1, 0.2, 0.9, 0.3, 0.4, 0.5]), 5)
    assert np.flatnonzero(problem.best).tolist() == [0, 2, 3]


@pytest.mark.parametrize("seed", range(100, 110))
def test_a_short_search_keeps_no_useless_column_beside_ones_that_matter_greatly(seed):
    X = np.random.default_rng(seed).normal(size=(150, 15))
    worth = np.append([0.6, 0.25, 0.1, 0.02], np.zeros(11))
    rows = rows_of(X, X @ np.sqrt(worth))
    assert chosen(problem_of(rows, Errors(lambda mask: 0.003 + worth[~mask].sum()), budget=120), seed) == [0, 1, 2, 3]


def test_consensus_adds_the_rankings_vote_to_the_chains():
    order, shares = np.array([2, 0, 1]), np.array([0.1, 0.9, 0])
    assert consensus(order, shares, 0.02).tolist() == [1, 0, 2]
    assert consensus(order, shares, 1).tolist() == [1, 2, 0]  # 0.9 + 1/3, then 0 + 1, then 0.1 + 1/2


def test_corrections_follow_their_formula():
    errors, sizes = np.array([0.3, 0.15, 0.05]), np.array([1, 40, 3])
    luck, credit = np.array([0, math.log(6), math.log(3) + 2]), np.log([16, 35, 18])
    np.testing.assert_allclose(corrections(errors, sizes, np.zeros(100, int), 20), 0.04 * luck - 0.1 * credit)
    regression = math.sqrt(0.003 * 0.153) * luck - 0.03 * credit
    np.testing.assert_allclose(corrections(errors, sizes, np.zeros(100), 20), regression)


@pytest.mark.parametrize(
    ("relevant", "error_weight", "best_error", "size"),
    [(40, 0.99, 0.1, 40), (0, 0.99, 0.1, 5), (40, 0.1, 0.1, 5), (0, 0.99, 0, 6)],
    ids=["more relevant columns", "no padding with noise", "a heavy weight on size", "a clearly better best"],
)
def test_the_nominee(relevant, error_weight, best_error, size):
    evaluator = Errors(lambda mask: best_error if mask.sum() == 6 else 0.11)
    rows = rows_of(np.zeros((200, 200)), np.arange(200) % 2)
    problem = problem_of(rows, evaluator, Fitness(error_weight=error_weight))
    nominate(problem, np.arange(200) < np.array([[5], [40], [6]]), relevant)
    assert problem.result()[1].size == size


@pytest.mark.parametrize("seed", range(100, 110))
def test_finds_a_parity_that_no_single_column_shows(seed):
    X = np.random.default_rng(seed).integers(2, size=(300, 15))
    assert chosen(problem_of(rows_of(X, X[:, [2, 7, 11]].sum(axis=1) % 2), budget=300), seed) == [2, 7, 11]


def test_finds_five_of_two_thousand_under_a_cap():
    X, y = np.random.default_rng(100).normal(size=(150, 2000)), np.arange(150) % 6
    planted = [3, 400, 900, 1500, 1999]
    X[:, planted] += 4 * (y[:, None] == np.arange(5))
    assert chosen(problem_of(rows_of(X, y), budget=300, max_features=5)) == planted


def test_a_large_optimum_is_improved_from_the_best_prefix():
    problem, _ = planted_problem(900, 400)
    chosen(problem)
    assert problem.curve[-1][0] > 100
    assert problem.best.sum() > 250


def test_returns_best_gives_the_best_subset_scored():
    rng = np.random.default_rng(100)
    y = np.arange(50) % 2
    rows = rows_of(rng.normal(size=(50, 200)) + y[:, None], y)
    best, agreed = problem_of(rows, budget=500), problem_of(rows, budget=500)
    assert chosen(best, returns="best") == np.flatnonzero(best.best).tolist()
    assert len(chosen(agreed)) > agreed.best.sum()


@pytest.mark.parametrize("budget", [None, 1, 2, 4, 7, 49, 50, 51, 121, 333])
@pytest.mark.parametrize("noisy", [False, True])
def test_spends_exactly_its_budget(budget, noisy):
    problem = problem_of(planted_problem(30, None)[0].rows, budget=budget, noisy=noisy)
    chosen(problem)
    assert problem.evaluations == (budget or 2400)


@pytest.mark.parametrize(("X", "y"), [(np.ones((20, 4)), np.arange(20) % 2), (np.eye(20), np.zeros(20, int))])
def test_a_table_with_nothing_to_learn_gives_one_column(X, y):
    with np.errstate(all="raise"):
        assert len(chosen(problem_of(rows_of(X, y), budget=100))) == 1


def test_refuses_to_warm_up():
    with pytest.raises(InputError, match="last_temperature must be at most"):
        Auto(last_temperature=1)

"""Single steps of the beluga, the bald eagle, the particle swarms, harmony search and the ants."""

import math

import numpy as np
import pytest

from fsbench.basics.errors import InputError
from fsbench.optimizers.checks import ShiftedSphere, planted_problem
from fsbench.optimizers.registry import make_optimizer
from fsbench.optimizers.swarm.ant_tours import tours

X = np.array([[1, 0, 1], [0, 0, 1]], dtype=bool)
MEAN, ANCHOR = np.array([0.5, 0, 1]), np.array([1, 1, 0])


def test_belugas_swim_by_sine_and_cosine_along_shuffled_coordinates(scripted):
    rng = scripted(random=[[0.9, 0.1, 0.5], [[[0.5]], [[1 / 12]]]])  # The order is 1, 2, 0; the angle is 30°.
    y = make_optimizer("bwo").swim(np.array([[1.0, 0, 0]]), np.array([[0.0, 1, 0]]), rng)
    assert y[0] == pytest.approx([1.5 * 0.5, 1.5 * math.sqrt(3) / 2, 1])


def test_belugas_prey_near_the_best_with_a_levy_flight(scripted):
    rng = scripted(random=[[[[0.5]], [[0.25]]]], standard_normal=[2.0, 8.0])
    y = make_optimizer("bwo").prey(np.array([[1.0, 0, 1]]), np.array([[0.0, 1, 1]]), ANCHOR, 0.2, rng)
    flight = 2 * 0.25 * 0.8 * 0.05 * 0.696575 * 2 / 4
    assert y[0] == pytest.approx([0.25 - flight, 0.5 + flight, -0.25])


def test_a_whale_fall_shrinks_as_the_run_goes_on(scripted):
    y = make_optimizer("bwo").fall(X[:1], X[1:], 0.075, 0.5, scripted(random=[[[[0.5]], [[0.2]], [[0.8]]]]))
    assert y[0] == pytest.approx(np.array([0.5, 0, 0.3]) + 0.8 * math.exp(-2 * 24 * 0.075 * 0.5))


def test_belugas_turn_the_move_into_bits_and_keep_only_gains(scripted):
    problem, _ = planted_problem(3, None)  # Column 0 alone is right.
    bits = X.copy()
    f = problem.evaluate(bits)
    y = np.array([[1.1, -0.1, 0.9], [-0.1, 0.1, 1.1]])
    make_optimizer("bwo").try_moves(problem, bits, f, y, 0.5, scripted(random=[0.5]))
    assert bits.tolist() == [[1, 0, 0], [0, 0, 1]]


@pytest.mark.parametrize(("name", "cost"), [("bwo", 1.1), ("bes", 3), ("rths", 2), ("aco", 1), ("tournament_ga", 0.7)])
def test_an_iteration_costs_what_the_method_says(name, cost):
    problem, _ = planted_problem(8, None)
    make_optimizer(name, population=20, iterations=50).run(problem, np.random.default_rng(0))
    start = 0 if name == "aco" else 20
    assert (problem.evaluations - start) / 1000 == pytest.approx(cost, abs=0.03 if name == "bwo" else 1e-9)


def test_eagles_select_around_the_best(scripted):
    own, pull = make_optimizer("bes").select(X, scripted(random=[0.25]))
    assert (own + pull * ANCHOR).tolist() == [[0.75, 1, 0], [1.25, 1, 0]]


def test_eagles_search_along_a_spiral(scripted):
    own, pull = make_optimizer("bes").spiral(X, scripted(random=[[[0.025], [0.075]], 0.5]))
    ratio = (math.pi / 4 + 0.75) / (3 * math.pi / 4 + 0.75)  # The angles are 45° and 135°.
    x = X * 1.0
    expected = [x[0] + ratio * (x[0] - ANCHOR) + ratio * (x[0] - MEAN), x[1] - (x[1] - ANCHOR) + (x[1] - MEAN)]
    assert own + pull * ANCHOR == pytest.approx(np.array(expected))


def test_eagles_swoop_along_a_hyperbola(scripted):
    own, pull = make_optimizer("bes", a=0.5).swoop(X, scripted(random=[[[0.0], [math.log(2)]], 0.3]))
    sinh, cosh = (curve(math.pi / 2) / (2 * curve(math.pi)) for curve in (math.sinh, math.cosh))
    expected = [
        0.3 * ANCHOR + s * (x - 2 * MEAN) + c * (x - 2 * ANCHOR) for x, s, c in [(X[0], sinh, cosh), (X[1], 1, 1)]
    ]
    assert own + pull * ANCHOR == pytest.approx(np.array(expected))


def test_an_eagle_follows_a_best_found_earlier_in_the_same_pass(scripted):
    problem, _ = planted_problem(3, None)
    x = np.array([[0, 1, 1], [0, 1, 1]], dtype=bool)
    f = problem.evaluate(x)
    aim = np.array([[9.0, -9, -9], [-5, -5, -5]]), np.array([[0], [10]])
    make_optimizer("bes").sweep(problem, x, f, aim, None, 0.5, scripted(random=[0.5]))
    assert x.tolist() == [[1, 0, 0], [1, 0, 0]]


def sphere_with_best(best):
    problem = ShiftedSphere(len(best), None)
    problem.evaluate_one(np.array(best))
    return problem


def test_a_particle_is_drawn_to_both_bests_within_half_the_box(scripted):
    x, v, own = np.array([[0.0, -90]]), np.array([[10.0, 0]]), np.array([[4.0, 50]])
    rng = scripted(random=[[[[0.5]], [[0.25]]]])
    y, v = make_optimizer("pso").move(sphere_with_best([-8.0, 50]), x, np.ones(1), v, own, 0.5, rng)
    assert v.tolist() == [[9 + 4 - 4, 100]]
    assert y.tolist() == [[9, 10]]


@pytest.mark.parametrize(
    ("f", "expected", "speeds"),
    [
        ([9, 1, 6, 9], [5 + 100 / math.e, 20.9, 25.45, 32.725], [1, 0.9, 1, 1]),
        ([3] * 4, [10.9, 20.9, 30.9, 40.9], [0.9] * 4),
    ],
)
def test_worse_agents_move_as_a_chain_of_salps(scripted, f, expected, speeds):
    x, rng = np.array([[10.0], [20], [30], [40]]), scripted(random=[0.0, 0.75, 0.1])
    y, v = make_optimizer("ssapso").move(sphere_with_best([5.0]), x, np.array(f), np.ones((4, 1)), x, 0.25, rng)
    assert y.ravel() == pytest.approx(expected)
    assert v.ravel() == pytest.approx(speeds)


def test_harmonies_start_with_one_to_half_of_the_columns():
    x = make_optimizer("rths", population=300).start(9, np.random.default_rng(0))
    assert set(x.sum(axis=1)) == {1, 2, 3, 4}
    assert x.mean(axis=0) == pytest.approx(2.5 / 9, abs=0.1)


def test_an_improvised_harmony_replaces_the_worst(scripted):
    problem, _ = planted_problem(3, None)
    x = np.array([[1, 1, 0], [0, 0, 1]], dtype=bool)
    make_optimizer("rths").improvise(problem, x, problem.evaluate(x), scripted(integers=[[[0, 1, 0], [0, 0, 0]]]))
    assert x.tolist() == [[1, 1, 0], [1, 0, 0]]


@pytest.mark.parametrize(("coin", "expected"), [(0.1, [0, 0, 0, 1, 1]), (0.9, [0, 1, 0, 1, 1])])
def test_harmonies_combine_modulo_two(scripted, coin, expected):
    problem, _ = planted_problem(5, None)
    x = np.array([[1, 0, 1, 0, 0], [1, 1, 0, 1, 0], [0, 0, 1, 1, 0], [1, 0, 1, 1, 1]], dtype=bool)
    before, rng = x.copy(), scripted(integers=[[0, 1, 2, 3]], random=[coin, [0.21, 0.21, 0.21, 0.19, 0.19]])
    make_optimizer("rths").combine(problem, x, np.array([-1, -1, -1, 9.0]), rng)
    assert x.tolist() == [*before[:3].tolist(), expected]


def test_an_ant_moves_to_an_unvisited_column_in_proportion_to_the_pheromone():
    pheromone = np.array([[50.0, 1, 3, 6], [50, 1, 1, 1], [50, 1, 1, 1], [50, 1, 4, 1]])
    draws = np.random.default_rng(0).random((4000, 3)) * [0.25, 1, 1]
    paths, masks = tours(pheromone, np.full(4000, 3), draws)
    assert (paths[:, 0] == 0).all()
    assert np.bincount(paths[:, 1]) / 4000 == pytest.approx([0, 0.1, 0.3, 0.6], abs=0.03)
    assert (paths[paths[:, 1] == 3, 2] == 2).mean() == pytest.approx(0.8, abs=0.03)
    assert (masks.sum(axis=1) == 3).all()
    assert np.take_along_axis(masks, paths, axis=1).all()


def test_pheromone_evaporates_and_closed_tours_renew_it():
    pheromone = np.ones((3, 3))
    make_optimizer("aco").deposit(pheromone, [(np.array([0, 2, 1]), 1.0), (np.array([2, 0]), 0.25)])
    assert pheromone - 0.8 == pytest.approx(np.array([[0, 0, 1.3], [0.5, 0, 0], [0.8, 0.5, 0]]))


def test_the_ants_refuse_a_table_too_wide_for_their_pheromone():
    with pytest.raises(InputError, match="at most 2,500 columns, not 10,000"):
        make_optimizer("aco").require_fit(10_000, 10_000, None)


def mean_best(optimizer, make_problem):
    problems = [make_problem() for _ in range(3)]
    for seed, problem in enumerate(problems):
        optimizer.run(problem, np.random.default_rng(seed))
    return np.mean([problem.best_fitness for problem in problems])


SEARCHERS = "pso bpso ssapso ga rths tournament_ga niche_ga inertia_bpso niche_pso ba nbba nsga2 hill_climbing sffs"


@pytest.mark.parametrize(
    ("name", "settings"),
    [(name, {}) for name in [*SEARCHERS.split(), "aco"]]
    # Their own set rule makes a fair coin of a bit that does not move, so they do about as well as random search.
    + [("bwo", {"transfer": "v2"}), ("bes", {"transfer": "v2"})],
)
def test_beats_random_search_on_a_planted_subset(name, settings):
    ours, chance = (
        mean_best(optimizer, lambda: planted_problem(40, 2400)[0])
        for optimizer in (make_optimizer(name, **settings), make_optimizer("random"))
    )
    assert ours < chance


@pytest.mark.parametrize("name", ["pso", "ssapso"])
def test_beats_random_search_on_a_sphere(name):
    ours, chance = (mean_best(make_optimizer(each), lambda: ShiftedSphere(10, 2400)) for each in (name, "random"))
    assert ours < chance

"""One step of each rule on hand-placed agents. Expected values are the formulas worked through with scalars."""

from itertools import product
from math import cos, e, exp, pi, sin

import numpy as np
import pytest
from pytest import approx

from fsbench.evaluation.problems.problem import Tick
from fsbench.optimizers.checks import ShiftedSphere
from fsbench.optimizers.operators.random_walks import walk_readings
from fsbench.optimizers.registry import make_optimizer as make
from fsbench.optimizers.swarm.grey_wolf import wolf_move
from fsbench.optimizers.swarm.hummingbird import VisitTable
from fsbench.optimizers.swarm.whale import whale_move

LEVY = 0.696575  # A flight when both normal draws are 1


def col(*values):
    return np.array(values, dtype=float)[:, None]


def each(*values):
    """One value for each of several blocks drawn in one call."""
    return col(*values)[:, None]


@pytest.fixture
def box():
    """f(x) = x² on [-100, 100]."""
    problem = ShiftedSphere(1, None)
    problem.centre[:] = 0
    return problem


def test_mongoose_trials_see_earlier_ones_and_count_failures(box, scripted):
    x, f, failures = col(4, 2), np.array([16.0, 4]), [5, 0]
    rng = scripted(random=[0.25], integers=[1])
    changes = make("dmo").forage(box, x, f, failures, np.arange(2), rng)  # 4 → 3, then 2 → 2.5
    assert (x.tolist(), failures, changes) == ([[3], [2]], [5, 1], approx([-7 / 16, 2.25 / 6.25]))


def test_mound_move_and_babysitters(box, scripted):
    dmo, rng = make("dmo"), scripted(random=[0.75])
    assert dmo.mound_move(col(5), np.ones(1), np.array([0.4]), True, 0.5, rng) == approx(col(5 - 0.5 * 0.5 * 0.4 * 4))
    x = col(1, 1, 1, 1)
    dmo.exchange(box, x, np.ones(4), [2, 1, 2, 9], rng)
    assert x == approx(col(50, 1, 50, 1))


@pytest.mark.parametrize(
    ("q", "z", "expected"),
    [
        (0, 0.9, [2 + 0.25 * 8, 4 + 0.25 * 6]),
        (0.5, None, [2 + 0.25 * 0.05 * LEVY * (10 - 0.1 * LEVY), 10 + 0.25 * 6]),
        (0.5, 0.9, [2 + 0.45 * 0.05 * LEVY * (10 - 0.1 * LEVY), 10 + 0.25 * 6]),
        (0.75, 0.9, [10 + 0.5 * 0.125 * 0.05 * LEVY * (0.5 * LEVY - x) for x in (2, 4)]),
    ],
)
def test_chaos_reaches_only_the_prey_of_the_middle_phase(scripted, q, z, expected):
    rng = scripted(random=[0.5], standard_normal=[1.0])
    assert make("mpa").hunt(col(2, 4), np.array([10.0]), z, q, rng) == approx(col(*expected))


@pytest.mark.parametrize(("draws", "expected"), [([0.1, 0.75, col(0.1, 0.3)], [27, 4]), ([0.5], [3.2, 2.8])])
def test_predators_drift(box, scripted, draws, expected):
    rng = scripted(random=draws, permutation=[[1, 0], [0, 1]])
    assert make("mpa").drift(box, col(2, 4), 0.5, rng) == approx(col(*expected))


def test_wolf_takes_the_mean_of_three_pulls(scripted):
    expected = sum(g - 1.2 * 0.5 * abs(1.5 * g - 4) for g in (1, 2, 6)) / 3
    assert wolf_move(col(4), col(1, 2, 6), 1.2, scripted(random=[0.75])) == approx(col(expected))


@pytest.mark.parametrize(("stretch", "first"), [(True, (0.7 - 0.487) / (0.9194 - 0.487)), (False, 0.7)])
def test_a_map_is_stretched_to_the_unit_range(box, stretch, first):
    values = make("cgwo", chaotic_map="sinusoidal", stretch=stretch).chaotic_values({}, np.random.default_rng(0))
    assert next(values) == approx(first)


@pytest.mark.parametrize(("t", "steps"), [(1, 1), (1, 2), (3, 7), (4, 12), (11, 11)])
def test_walk_readings_match_every_walk_counted(t, steps):
    walks = np.array([np.cumsum([0, *signs]) for signs in product((-1, 1), repeat=steps)])
    expected = (walks[:, t] - walks.min(axis=1)) / np.ptp(walks, axis=1)
    drawn = walk_readings(t, steps, (np.arange(2**steps) + 0.5) / 2**steps)
    assert sorted(drawn) == sorted(expected)


def test_long_walk_readings_match_walks_taken():
    rng, quantiles = np.random.default_rng(0), np.linspace(0.1, 0.9, 9)
    walks = np.pad(rng.choice([-1, 1], (8000, 400)).cumsum(axis=1), ((0, 0), (1, 0)))
    expected = np.quantile((walks[:, 90] - walks.min(axis=1)) / np.ptp(walks, axis=1), quantiles)
    assert np.quantile(walk_readings(90, 400, rng.random(10**5)), quantiles) == approx(expected, abs=0.025)


def test_ants_walk_in_shrinking_traps(box, scripted):
    alo = make("alo")
    assert [1 / alo.radius(p) for p in (0.1, 0.5, 0.6, 0.8, 0.95, 1)] == approx([1, 51, 601, 8001, 95001, 1000001])
    ants = alo.ants(box, col(2, 6), np.array([0, 1]), each(0.75, 1), 0.1, scripted(random=[0.1]))
    assert ants == approx(col((7 + 12) / 2, (7 + 16) / 2))


def test_spare_moths_circle_the_last_flame(scripted):
    y = make("mfo").move(col(0, 0, 0), col(1, 2, 3), -1.5, 0.5, scripted(random=[0.2]))
    assert y == approx(col(*(flame - flame * exp(0.5) for flame in (1, 2, 2))))


@pytest.mark.parametrize(
    ("u", "coin", "expected"), [(0.6, 0.1, 10 - 0.4 * 3), (0.9, 0.1, 4 - 1.6 * 0), (0.9, 0.9, 10 - 8 * exp(0.5))]
)
def test_whale_circles_searches_or_spirals(scripted, u, coin, expected):
    rng = scripted(random=[each(u, 0.25, 0.25, coin)], integers=[1])
    assert whale_move(col(2, 4), np.array([10.0]), 0, rng)[0] == approx([expected])


@pytest.mark.parametrize(("switch", "coin", "expected"), [("serial", 0.1, 1), ("random", 0.9, 2 / 3)])
def test_hybrids_follow_the_wolf_move_with_a_whale_move(scripted, switch, coin, expected):
    rng = scripted(random=[coin] * (switch == "random") + [0.5, each(0.5, 0.5, 0.5, 0.1)])
    assert make("hsgw", switch=switch).move(col(0) > 0, col(1, 1, 0) > 0, 0.6, rng) == approx(col(expected))


@pytest.mark.parametrize(
    ("energy", "coin", "expected", "dives"),
    [
        (1.6, 0.1, 4 - 0.2 * 1, False),
        (1.6, 0.9, 10 - 3 - 0.2 * 50, False),
        (0.8, 0.1, 10 - 2 - 0.8 * 13, False),
        (0.8, 0.9, 10 - 0.8 * 13, True),
        (0.4, 0.1, 10 - 0.4 * 8, False),
        (0.4, 0.9, 10 - 0.4 * 12, True),
    ],
)
def test_hawk_rule_follows_energy_and_coin(box, scripted, energy, coin, expected, dives):
    rng = scripted(random=[each(0.5 + energy / 4, 0.75, coin, 0.2, 0.75)], integers=[1])
    y, diving = make("hho").moves(box, col(2, 4), np.array([10.0]), 0, rng)
    assert (y[0, 0], diving[0]) == (approx(expected), dives)


def test_a_failed_dive_tries_a_flight_then_stays(box, scripted):
    x, rng = col(2, 2, 2), scripted(random=[0.5], standard_normal=[1.0])
    make("hho").dive(box, x, np.full(3, 4.0), np.arange(3), col(1, -2, 3), rng)
    assert (x, box.evaluations) == (approx(col(1, LEVY / 2 - 2, 2)), 5)


def test_rabbit_detours_or_hides(scripted):
    run = e - exp(0.25)
    for u, expected in [(0.9, 5 + run * (2 - 5) + 3), (0.1, 2 + run * (0.6 * 2 * 2.5 - 2))]:
        rng = scripted(random=[each(0.25, u, 0.99, 0.6), 0.5], standard_normal=[3.0], integers=[1, 0])
        own, pull = make("aro").moves(col(2), Tick(1, 0.5, 0.5, 2), rng)
        assert own + pull * 5 == approx(col(expected))


def test_equilibrium_can_follow_the_pools_mean(scripted):
    decay = 2 * (exp(-0.25 * 0.5**0.5) - 1)
    y = make("eo").move(col(2), col(1, 2, 3, 10), 0.5, scripted(random=[0.75], integers=[4]))
    assert y == approx(col(4 - 2 * decay + 0.375 * 3.5 * decay / 0.25 * (1 - decay)))


def test_grasshopper_force_and_schedules():
    s = 0.5 * exp(-2) - exp(-3)
    assert make("goa").social_force(np.array([[0.0, 0], [3, 4]])) == approx(s * np.array([[0.6, 0.8], [-0.6, -0.8]]))
    assert make("ecgoa").comfort(0.25, 0.5) == approx(0.75001 + 0.075)
    assert make("sfecgoa").comfort(1 / 3, 0) == approx(0.75001)


def test_bees_take_a_chaotic_step_per_trial_and_scout(box, scripted):
    abc, x, f, failures = make("abc"), col(4, 2), np.array([16.0, 4]), [5, 2]
    abc.visit(box, x, f, failures, np.arange(2), iter([0.25, 0.0]), scripted(integers=[1, 0]))
    assert (x.tolist(), failures) == ([[3], [2]], [0, 3])
    abc.scout(box, x, f, failures, scripted(random=[0.75]))
    assert (x.tolist(), failures) == ([[3], [50]], [0, 0])


def test_hummingbirds_visit_the_source_left_longest(box, scripted):
    x, visits = col(8, 6, 2), VisitTable(3)
    rng = scripted(random=[[0.1, 0.9, 0.1]], standard_normal=[0.5])
    make("aha").forage(box, x, x[:, 0] ** 2, visits, np.ones((3, 1), bool), rng)  # 8 → 5; 9 and 3.5 are refused
    assert x == approx(col(5, 6, 2))
    assert visits.waits[~np.eye(3, dtype=bool)].tolist() == [1, 0, 2, 1, 0, 1]


@pytest.mark.parametrize(
    ("hunger", "coin", "expected"),
    [
        (1.5, 0.5, 10 - 1.5 * 3),
        (1.5, 0.7, 10 - 1.5 + 0.25 * 50),
        (0.6, 0.5, 1.35 * 3 - 8),
        (0.6, 0.7, 10 - 10 / pi * (0.25 * cos(2) + 0.75 * sin(2))),
        (0.3, 0.3, (10 - 6 / 6 + 6 - 3.6 / 2) / 2),
        (0.3, 0.5, 10 - 0.3 * LEVY * 8),
    ],
)
def test_vulture_rule_follows_hunger_and_coin(box, scripted, hunger, coin, expected):
    rng = scripted(random=[each(0.7, coin, 0.25, 0.75)], standard_normal=[1.0])
    assert make("avoa").move(box, col(2), col(10, 6), col(hunger), rng) == approx(col(expected))


def test_crows_follow_stay_or_scatter(box, scripted):
    rng = scripted(random=[[col(0.5, 0.5, 0.05), col(0.75, 0.75, 0.75)], 0.25], integers=[0])
    assert make("csa").move(box, col(60, 0, 0), col(80, 0, 0), rng) == approx(col(90, 0, -50))


def test_goshawks_attack_then_chase(box, scripted):
    x = col(8, 2)
    make("ngo").hunt(box, x, np.array([64.0, 4]), 0.5, scripted(random=[0.25], integers=[[1, 0], 2]))
    assert x == approx(col(4.5 * 0.995, (2 + 0.25 * (2 - 4.5 * 0.995)) * 0.995))


def test_bowerbirds_approach_or_mutate(box, scripted):
    rng = scripted(random=[0.9, col(0.5, 0.01)], standard_normal=[0.5])
    y = make("sbo").move(box, col(2, 4), np.array([0.0, 3]), np.array([10.0]), rng)
    assert y == approx(col(2 + 0.94 / 1.2 * 5, 4 + 2))


def test_sine_cosine_move_vertex_and_rounding(scripted):
    arsca, x = make("arsca"), col(4.4, 7)
    y = arsca.move(col(2), np.array([10.0]), 0.25, scripted(random=[each(0.1, 0.9), 0.25]))
    assert y == approx(col(2 + 1.5 * cos(0.2 * pi) * 3))
    for u, expected in [(0.1, col(3, 3)), (0.9, col(4, 7))]:
        rng = scripted(random=[u], integers=[1, 0])
        assert arsca.trials(x, (x[:, 0] - 3) ** 2, np.array([2.0]), 1, 0.5, rng) == approx(expected)


def test_archimedes_accelerates_then_moves(scripted):
    scaoa, bodies = make("scaoa"), np.array([col(0, 0.5, 1), col(1, 1, 1), col(0, 0, 0)])
    scaoa.accelerate(bodies, each(1, 1, 1), 0.5, scripted(random=[0.5]))  # raw: 8, 16/3, 4
    assert bodies[2] == approx(col(1, 0.4, 0.1))
    x, best, rng = col(2, 4), np.array([10.0]), scripted(random=[0.25], integers=[1])
    assert scaoa.move(x, best, 0.4, 0, rng)[0] == approx([2 + 0.2 * e * 2])
    assert scaoa.move(x, best, 0.4, 0.5, rng)[0] == approx([10 + 0.6 * (exp(0.5) - 0.5) * 8])


def best_found(name, problem, **settings):
    make(name, **settings).run(problem, np.random.default_rng(0))
    return problem.best_fitness


@pytest.mark.parametrize("name", ["cdmo", "cmpa", "cgwo", "calo", "cmfo", "ecgoa", "sfecgoa", "ecabc"])
def test_the_map_steers_the_search(name):
    maps = (None, "singer", "chebyshev")
    assert len({best_found(name, ShiftedSphere(10, 600), chaotic_map=option) for option in maps}) == 3


@pytest.mark.parametrize(
    "name",
    [
        "dmo",
        "mpa",
        "gwo",
        "alo",
        "mfo",
        "woa",
        "hho",
        "aro",
        "eo",
        "goa",
        "abc",
        "aha",
        "avoa",
        "csa",
        "ngo",
        "sbo",
        "sca",
        "arsca",
        "scaoa",
    ],
)
def test_beats_random_search_on_a_sphere(name):
    assert best_found(name, ShiftedSphere(10, 2400)) < best_found("random", ShiftedSphere(10, 2400))

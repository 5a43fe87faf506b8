"""What the loops hand to their rules, and the rules that choose among moves. Expected values are worked by hand."""

from math import exp, sqrt

import numpy as np
import pytest
from pytest import approx

from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.registry import make_optimizer as make
from fsbench.optimizers.swarm import grey_wolf
from fsbench.optimizers.swarm.hummingbird import VisitTable

SINUSOIDAL = np.array([0.7, 0.9118, 0.5233, 0.6281])
STRETCHED = (SINUSOIDAL - 0.4870) / (0.9194 - 0.4870)


class Listed(Problem):
    """Gives the listed values in turn, the last for ever, and keeps each batch."""

    def __init__(self, *values, dim=1):
        super().__init__(dim, -100.0, 100.0, None)
        self.values, self.batches = list(values), []

    def _score(self, batch):
        self.batches.append(batch.copy())
        return [self.values.pop(0) if len(self.values) > 1 else self.values[0] for _ in batch]


def col(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.fixture
def spy(monkeypatch):
    """Records a copy of one positional argument at each call of a function. A method's `self` is argument 0."""

    def watch(owner, name, position):
        seen, original = [], getattr(owner, name)

        def recording(*args):
            seen.append(np.array(args[position]))
            return original(*args)

        monkeypatch.setattr(owner, name, recording)
        return seen

    return watch


@pytest.mark.parametrize(
    ("name", "rule", "position", "native", "chaotic"),
    [
        ("gwo", "wolf_move", 2, [2, 1.5, 1, 0.5], 2 * STRETCHED),
        ("alo", "ants", 5, [1 / 26, 1 / 51, 1 / 751, 1 / 1000001], STRETCHED),
        ("mfo", "move", 3, [-1.25, -1.5, -1.75, -2], STRETCHED - 2),
    ],
)
def test_a_map_replaces_the_schedule_of_exploration(spy, name, rule, position, native, chaotic):
    seen = spy(grey_wolf if name == "gwo" else type(make(name)), rule, position)
    for option in (None, "sinusoidal"):
        make(name, iterations=4, chaotic_map=option).run(Listed(1.0), np.random.default_rng(0))
    assert np.array(seen[:4]) == approx(native)
    assert np.array(seen[4:]) == approx(chaotic, abs=5e-4)


def test_the_enemy_is_the_worst_so_far_and_the_food_the_best(spy):
    cbda, problem = make("cbda", population=2, iterations=3), Listed(5.0, 1.0, 2.0, 3.0, 0.0, 6.0, dim=40)
    food, enemy = spy(type(cbda), "next_step", 3), spy(type(cbda), "next_step", 4)
    cbda.run(problem, np.random.default_rng(0))
    first, _, last = problem.batches
    assert np.array_equal(food, [first[1], first[1], last[0]])
    assert np.array_equal(enemy, [first[0], first[0], last[1]])


def test_alpha_weights_favour_the_fittest_mongoose():
    assert make("dmo").alpha_weights(np.array([1.0, 3])) == approx([exp(-0.5), exp(-1.5)])
    assert make("dmo").alpha_weights(np.zeros(2)) == approx([1, 1])


def test_each_mound_move_takes_the_next_chaotic_value(spy):
    cdmo = make("cdmo", chaotic_map="sinusoidal", population=5, iterations=2)
    rho = spy(type(cdmo), "mound_move", 3)
    cdmo.run(Listed(1.0), np.random.default_rng(0))
    assert np.ravel(rho) == approx(SINUSOIDAL, abs=1e-4)


def test_cmpa_advances_its_map_in_every_phase(spy):
    cmpa = make("cmpa", iterations=4)
    z = spy(type(cmpa), "hunt", 3)
    cmpa.run(Listed(1.0), np.random.default_rng(0))
    assert np.array(z) == approx([0.7, 0.6591, 0.7629, 0.4624], abs=1e-4)


def test_a_predator_returns_only_from_a_worse_place():
    x, f = col(1, 2, 3), np.full(3, 5.0)
    make("mpa").settle(Listed(4.0, 5.0, 6.0), x, f, col(300, 20, 30))
    assert (x.tolist(), f.tolist()) == ([[100], [20], [3]], [4, 5, 5])


def test_an_equilibrium_agent_returns_only_from_a_worse_place(spy):
    eo, problem = make("eo", population=4, iterations=2), Listed(5.0, 5.0, 5.0, 5.0, 4.0, 5.0, 6.0, dim=10)
    x = spy(type(eo), "move", 1)
    eo.run(problem, np.random.default_rng(0))
    start, moved, _ = problem.batches
    assert np.array_equal(x[1], [*moved[:2], *start[2:]])


@pytest.mark.parametrize(("coin", "expected"), [(0.1, 1 - 0.4 * 1.5), (0.9, (2 * (1 - 0.4 * 1.5) + 0) / 3)])
def test_the_either_switch_makes_one_move_only(scripted, coin, expected):
    draws = col(0.75, 0.75, 0.5, 0.1)[:, None] if coin < 0.5 else 0.75  # A = 0.4 and C = 1.5 in both
    y = make("rsgw", switch="either").move(col(0) > 0, col(1, 1, 0) > 0, 0.6, scripted(random=[coin, draws]))
    assert y == approx(col(expected))


@pytest.mark.parametrize(
    ("q", "level"), [(0, 1.5), (1 / 3, 1 + 0.5**2.5 + sqrt(3) / 2 - 1), (2 / 3, 0.5 + 0.75**1.25 + 0.5 - 1), (1, 0)]
)
def test_vultures_share_a_level_of_hunger_and_each_scales_it(scripted, q, level):
    rng = scripted(random=[0.25, 0.75, col(0.9, 0.25)])  # 2u + 1 = 1.5 and 4u − 2 = 1
    assert make("avoa", population=2).hunger(q, rng) == approx(col(0.8 * level, -0.5 * level))


@pytest.mark.parametrize(("u", "guide"), [(0.79, 10), (0.81, 6)])
def test_one_vulture_in_five_follows_the_second_best(scripted, u, guide):
    rng = scripted(random=[col(u, 0.5, 0.25, 0.75)[:, None]], standard_normal=[1.0])
    y = make("avoa").move(Listed(1.0), col(2), col(10, 6), col(1.5), rng)
    assert y == approx(col(guide - 1.5 * (guide / 2 - 2)))


def test_a_hummingbird_flies_along_one_axis_all_or_some(scripted):
    rng = scripted(integers=[[0, 1, 2], 3], random=[[0.4, 0.1, 0.9, 0.6, 0.2]])
    assert make("aha").directions(3, 5, rng).tolist() == [[0, 1, 0, 0, 0], [1, 1, 1, 1, 1], [1, 1, 0, 0, 1]]


@pytest.mark.parametrize(("dim", "shares"), [(1, [1]), (2, [1 / 3, 2 / 3]), (5, [1 / 3, 1 / 9, 1 / 9, 1 / 9, 1 / 3])])
def test_the_three_flights_are_equally_likely(dim, shares):
    sizes = make("aha").directions(20_000, dim, np.random.default_rng(0)).sum(axis=1)
    assert np.bincount(sizes) / len(sizes) == approx([0, *shares], abs=0.015)


def test_the_worst_hummingbird_migrates_even_to_a_worse_place(scripted):
    x, f, visits, between = col(2, 8, 4), np.array([4.0, 64, 16]), VisitTable(3), ~np.eye(3, dtype=bool)
    visits.waits[between] = [1, 3, 2, 0, 5, 4]
    make("aha").migrate(Listed(2500.0), x, f, visits, scripted(random=[0.75]))
    assert (x.tolist(), f.tolist()) == ([[2], [50], [4]], [4, 2500, 16])
    assert visits.waits[between].tolist() == [4, 3, 3, 1, 5, 6]


@pytest.mark.parametrize(("iterations", "migrations"), [(5, 0), (6, 1), (11, 1), (12, 2)])
def test_hummingbirds_migrate_every_2n_iterations(iterations, migrations):
    problem = Listed(1.0)
    make("aha", population=3, iterations=iterations).run(problem, np.random.default_rng(0))
    assert problem.evaluations == 3 * (iterations + 1) + migrations


def test_early_archimedes_bodies_collide_with_a_random_one(scripted):
    bodies = np.array([col(1, 0.5, 0.25), col(1, 1, 1), col(3, 1, 0)])
    rng = scripted(random=[0.0], integers=[[1, 2, 0]])
    make("scaoa").accelerate(bodies, np.ones((3, 1, 1)), 0.2, rng)  # TF = 0.449; raw: 1.5, 0.5, 16
    assert bodies[2] == approx(col(0.1 + 0.9 / 15.5, 0.1, 1))

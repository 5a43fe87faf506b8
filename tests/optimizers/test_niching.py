"""The three steps that the niching frame runs, the frame itself, and NSGA-II."""

import math

import numpy as np
import pytest

from fsbench.configs import catalog
from fsbench.evaluation.problems.problem import Tick
from fsbench.optimizers.checks import planted_problem
from fsbench.optimizers.operators.bits import tournament, walk
from fsbench.optimizers.operators.niching import Agents, Niche, absorb, merge, start_niches
from fsbench.optimizers.operators.pareto import crowding, fronts
from fsbench.optimizers.registry import make_optimizer

TICK = Tick(2, 0.2, 0.1, 10)


def bits(text):
    return np.array([[digit == "1" for digit in word] for word in text.split()])


def words(x):
    return " ".join("".join(str(int(bit)) for bit in row) for row in x)


def placed(name, text, **settings):
    """A problem whose answer is 1001..., and one niche of these agents."""
    x, optimizer = bits(text), make_optimizer(name, **settings)
    problem, _ = planted_problem(x.shape[1], None)
    agents = optimizer.make_agents(x, problem.evaluate(x))
    return optimizer, problem, agents, Niche.of(np.arange(len(x)), agents)


def test_a_couple_swaps_tails_or_is_copied_and_then_mutates(scripted):
    rng = scripted(random=[[0.79, 0.81], [0.5, 0.5, 0.011, 0.009]], integers=[1])
    assert words(make_optimizer("ga").breed(bits("1111 0000"), np.array([[0, 0], [1, 1]]), 3, rng)) == "1001 1110 0110"


def test_the_default_mutation_of_the_tournament_form_is_one_over_d(scripted):
    rng = scripted(random=[0.99, [0.24, 0.26, 0.24, 0.26]], integers=[1])
    assert words(make_optimizer("tournament_ga").breed(bits("0000"), np.array([[0], [0]]), 1, rng)) == "1010"


def test_roulette_parents_breed_and_the_best_of_both_generations_survive(scripted):
    problem, _ = planted_problem(4, None)
    rng = scripted(random=[[[0.66], [0.67]], 0.0, 0.5], integers=[2])  # The weights are 1 and 1/2.
    x, _ = make_optimizer("ga").generation(problem, bits("1010 0101"), np.array([0.0, 1.0]), rng)
    assert words(x) == "1010 1001"


def test_a_tournament_goes_to_the_better_entrant(scripted):
    assert tournament(np.array([7, 3, 5]), (2,), 2, scripted(integers=[[[2, 1], [0, 2]]])).tolist() == [7, 3]


def test_the_elite_stays_and_children_replace_the_rest_even_if_worse(scripted):
    ga, problem, agents, niche = placed("tournament_ga", "0110 1001 1110 1000")
    ga.step(problem, agents, niche, TICK, scripted(integers=[3, 1], random=[0.99]))
    assert words(agents.x) == "0110 1001 0110 1000"
    assert agents.f[2] == agents.f[0]


def test_a_binary_particle_sets_its_bits_from_its_velocity(scripted):
    swarm, problem, agents, niche = placed("inertia_bpso", "1001 0101")
    agents.velocity[1], agents.own_best[1] = [1, 1, -10, -1], bits("1101")[0]
    swarm.step(problem, agents, niche, TICK, scripted(random=[[[[0.5]], [[0.25]]], 0.55]))
    assert agents.velocity[1] == pytest.approx([0.8 + 1 + 0.5, 0.8 - 0.5, -6, -0.8])
    assert words(agents.x) == "0000 1100"


def test_a_walk_flips_22_per_cent_when_loud_and_one_bit_when_quiet():
    rng = np.random.default_rng(0)
    x = rng.random((200, 100)) < 0.5
    assert (walk(x, 0.9, rng) != x).mean() == pytest.approx(2 / 9, abs=0.01)
    assert ((walk(x, 0.5, rng) != x).sum(axis=1) == 1).all()


def test_a_bat_flips_bits_by_its_speed_and_grows_quiet_on_success(scripted):
    bat, problem, bats, niche = placed("ba", "1001 0101")
    bats.velocity[1] = [0, 5.5, 0, 0]
    # V4(−1) is 0.639 and V4(6) is 0.933. Neither bat walks, and only the second is loud enough.
    rng = scripted(random=[0.5, [0.65, 0.93, 0.5, 0.5], 0.29, 0.5, [0.91, 0.89]], integers=[0])
    bat.step(problem, bats, niche, TICK, rng)
    assert bats.velocity.tolist() == [[0, 0, 0, 0], [-1, 6, 0, 0]]
    assert words(bats.x) == "1001 0001"
    assert bats.loudness == pytest.approx([0.9, 0.81])
    assert bats.pulse_rate == pytest.approx([0.3, 0.3 * (1 - math.exp(-1.8))])


def test_a_bat_walks_from_the_leader_that_the_bat_before_it_found(scripted):
    bat, problem, bats, niche = placed("ba", "0111 0111", loudness=0.4)
    bat.step(problem, bats, niche, TICK, scripted(random=[0.35], integers=[0, 1]))
    assert words(bats.x) == "1111 1011"
    assert words([niche.leader]) == "1011"
    assert problem.evaluations == 4


def test_the_main_group_walks_greedily(scripted):
    bat, problem, agents, _ = placed("nbba", "0001 1001 0001")
    bat.roam(problem, agents, np.array([0, 1]), scripted(random=[0.5], integers=[0]))
    assert words(agents.x) == "1001 1001 0001"


def grouped(text, f, *groups):
    agents = Agents(bits(text), np.array(f, dtype=float))
    return agents, [Niche.of(np.array(group), agents) for group in groups]


def test_a_niche_remembers_its_best_and_reaches_its_farthest_member():
    agents, (niche,) = grouped("1100 1111 1000", [2, 1, 3], [0, 1, 2])
    assert (words([niche.leader]), niche.radius) == ("1111", 3)
    agents.x[1], agents.f[1] = False, 9
    niche.refresh(agents)
    assert (words([niche.leader]), niche.fitness, niche.radius) == ("1111", 1, 4)


@pytest.mark.parametrize(
    ("text", "radii"),
    [("00000 11000 00011 00111", [4]), ("00000 10000 00011 00111", [1, 1]), ("00011 00011 00011 00011", [0])],
    ids=["overlapping", "touching", "equal leaders"],
)
def test_niches_merge_under_the_better_leader(text, radii):
    agents, niches = grouped(text, [2, 3, 1, 3], [0, 1], [2, 3])
    merge(niches, agents)
    assert [niche.radius for niche in niches] == radii
    assert (words([niches[-1].leader]), niches[-1].fitness) == ("00011", 1)
    assert sorted(np.concatenate([niche.members for niche in niches])) == [0, 1, 2, 3]


def test_an_agent_joins_the_nearest_niche_that_it_is_strictly_inside():
    agents, niches = grouped("000000 111000 000111 111111 000011 100000 011100", [1, 2, 1, 2, 5, 5, 5], [0, 1], [2, 3])
    assert absorb(niches, agents, np.array([4, 5, 6])).tolist() == [6]
    assert [niche.members.tolist() for niche in niches] == [[0, 1, 5], [2, 3, 4]]


def test_a_stagnant_agent_founds_a_niche_with_its_nearest_and_the_last_stays():
    agents, niches = grouped("0000 1111 0001", [2, 2, 1])
    assert start_niches(niches, agents, np.arange(3), np.ones(3, dtype=bool)).tolist() == [1]
    assert [(niche.members.tolist(), niche.fitness, niche.radius) for niche in niches] == [([0, 2], 1, 1)]


@pytest.mark.parametrize("name", ["niche_ga", "niche_pso", "nbba"])
def test_niches_appear_after_five_iterations_without_gain(name):
    problem, _ = planted_problem(30, None, flat=True)
    make_optimizer(name, iterations=5).run(problem, np.random.default_rng(0))
    assert problem.extras["niche_counts"] == [0, 0, 0, 0, 25]
    assert len(problem.extras["niche_leaders"]) == 25


@pytest.mark.parametrize("name", ["niche_ga", "niche_pso", "nbba"])
def test_leaders_are_kept_when_the_budget_ends_within_an_iteration(name):
    problem, evaluator = planted_problem(30, 777)
    make_optimizer(name).run(problem, np.random.default_rng(0))
    assert problem.extras["niche_leaders"]
    for leader in problem.extras["niche_leaders"]:
        error = (np.isin(np.arange(30), leader["columns"]) != evaluator.planted).mean()
        assert leader["error"] == error
        assert leader["fitness"] == pytest.approx(0.99 * error + 0.01 * len(leader["columns"]) / 30)


@pytest.mark.parametrize(
    ("family", "populations"),
    [
        ("tournament_ga moga niche_ga niche_moga", [30, 50, 50, 50]),
        ("inertia_bpso mopso niche_pso niche_mopso", [30, 30, 50, 50]),
        ("ba moba nbba mo_nbba", [30, 30, 50, 50]),
    ],
)
def test_a_family_has_plain_weighted_and_niche_forms(family, populations):
    forms = [make_optimizer(name) for name in family.split()]
    assert [form.population for form in forms] == populations
    assert [form.niches for form in forms] == [False, False, True, True]
    assert [catalog.load("optimizer", name).get("fitness") for name in family.split()] == [None, "nbba_weighted"] * 2


def test_fronts_agree_with_peeling_by_the_definition():
    rng = np.random.default_rng(0)
    for _ in range(50):
        points = rng.integers(0, 6, (2, 25)) * 1.0
        left, expected, k = set(range(25)), np.empty(25), 0
        beats = (points[:, :, None] <= points[:, None]).all(axis=0) & (points[:, :, None] < points[:, None]).any(axis=0)
        while left:
            top = {i for i in left if not beats[list(left), i].any()}
            expected[list(top)], left, k = k, left - top, k + 1
        assert fronts(points).tolist() == expected.tolist()


def test_crowding_sums_relative_gaps_and_the_last_front_is_cut_by_it():
    points = np.array([[0.2, 0.1, 0.5, 0.3, 0.9, 0.9, 0.9], [5, 9, 1, 4, 9, 9, 9]])
    inf = np.inf
    assert crowding(points, fronts(points)) == pytest.approx([0.5 + 5 / 8, inf, inf, 0.75 + 0.5, inf, 0, inf])
    kept, _ = make_optimizer("nsga2", population=6).select(np.arange(7), points)
    assert kept.tolist() == [1, 2, 3, 0, 4, 6]


@pytest.mark.parametrize("budget", [3, 33, 1010])
def test_nsga2_returns_the_lowest_error_of_all_that_it_scored(budget):
    problem, evaluator = planted_problem(12, budget)
    make_optimizer("nsga2").run(problem, np.random.default_rng(0))
    (mask, score), first = problem.result(), problem.extras["front"][0]
    assert first == {"columns": np.flatnonzero(mask).tolist(), "error": score.error, "size": score.size}
    assert score[1:] == min(problem.score_of(other)[1:] for other in evaluator.seen)


def test_nsga2_finds_the_whole_front_of_a_planted_subset():
    problem, _ = planted_problem(12, 1000)
    make_optimizer("nsga2").run(problem, np.random.default_rng(0))
    front = problem.extras["front"]
    assert {(point["error"], point["size"]) for point in front} == {((4 - size) / 12, size) for size in range(1, 5)}
    assert len({tuple(point["columns"]) for point in front}) == len(front)

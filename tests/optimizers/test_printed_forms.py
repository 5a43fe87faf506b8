"""The rules that a paper prints otherwise than we run them by default. Expected values follow the printed formulas."""

import numpy as np
import pytest
from pytest import approx

from fsbench.evaluation.problems.problem import Problem, Tick
from fsbench.optimizers.operators.niching import Niche
from fsbench.optimizers.registry import make_optimizer as make


class Recorded(Problem):
    """A sphere on the unit box that keeps every candidate."""

    def __init__(self, dim):
        super().__init__(dim, 0.0, 1.0, None)
        self.seen = []

    def _score(self, batch):
        self.seen += list(np.array(batch, dtype=float))
        return (np.array(batch, dtype=float) ** 2).sum(axis=1).tolist()


def searched(name, dim=12, **settings):
    problem = Recorded(dim)
    make(name, **settings).search(problem, np.random.default_rng(0))
    return np.array(problem.seen)


@pytest.mark.parametrize(("ranking", "share"), [("exponential", 2 / 3), ("printed", 1 / 3)])
def test_equation_13_as_printed_favours_the_worse_guide(ranking, share):
    rng, optimizer, taken = np.random.default_rng(0), make("cbda", ranking=ranking, c=0.5), []
    for _ in range(300):
        x = np.zeros((4, 100), dtype=bool)
        x[0] = True  # The better of two guides. At the end of a run hardly a bit mutates.
        optimizer.rebuild(x, 1.0, rng)
        taken += (x[2:].mean(axis=1) > 0.25).tolist()
    assert np.mean(taken) == approx(share, abs=0.06)


def test_dragonflies_in_turn_score_each_move():
    assert len(searched("cbda", iterations=3, moves="in_turn")) == 2 * len(searched("cbda", iterations=3)) == 144


def test_a_step_without_limit_and_shared_weights():
    bits, food = np.zeros((3, 1), dtype=bool), np.ones(1, dtype=bool)
    step = make("cbda", step_limit=None, weights="shared").next_step(
        bits, np.full((3, 1), 100.0), food, food, 0.0, 0.0, np.random.default_rng(0)
    )
    assert np.ptp(step) == 0 and 60 <= step[0, 0] <= 62  # ψ = 0.6 of the last step, and 2u towards the food


def test_the_mongooses_printed_rules(scripted):
    printed = make("cdmo", alpha_choice="printed", foraging="printed", mound_vector="printed")
    weights = printed.alpha_weights(np.array([1.0, 3]))
    assert weights / weights.sum() == approx([0.25, 0.75])
    x, gains = np.array([[1.0], [2]]), np.array([0.1, 0.3])
    moved = printed.mound_move(x, gains, np.ones(2), False, 0.0, scripted(random=[0.75]))  # φ = 0.5
    assert moved == approx(x + 0.5 * (x - 0.4))
    # With a partner at its own place, only the printed step moves an agent.
    for optimizer, moves in ((printed, True), (make("cdmo"), False)):
        problem = Recorded(3)
        optimizer.forage(problem, np.full((2, 3), 0.5), np.zeros(2), [0, 0], np.arange(2), np.random.default_rng(0))
        assert (np.array(problem.seen) != 0.5).any() == moves


def test_the_predators_printed_rules(scripted):
    assert (searched("cmpa", iterations=1, start="printed")[:10] == 1).all()
    x, best = np.array([[0.2], [0.3]]), np.array([0.9])
    program, printed = (
        make("mpa", middle_phase=form).hunt(x, best, None, 0.5, np.random.default_rng(0))
        for form in ("program", "printed")
    )
    assert printed - x == approx(program - [x[0], best])
    jumped = make("mpa", jump_mask="printed").drift(
        Recorded(2), np.zeros((1, 2)), 0.0, scripted(random=[0.1, 0.5, [[0.1, 0.3]]])
    )
    assert jumped.tolist() == [[0, 0.5]]


def test_an_ant_replaces_only_its_own_ant_lion():
    def kept(form):
        lions, ants = np.array([[1.0], [4]]), np.array([[2.0], [3]])
        return make("alo", replacement=form).catch(lions, lions[:, 0].copy(), np.array([0, 0]), ants, ants[:, 0])[1]

    assert kept("program").tolist() == [1, 2] and kept("printed").tolist() == [1, 4]
    assert 1 / make("alo", shrinking="printed").radius(0.5) == approx(10**2 * 0.5)


def test_a_moths_euclidean_distance(scripted):
    moved = make("mfo", distance="printed").move(np.zeros((1, 2)), np.array([[3.0, 4]]), -1, 0, scripted(random=[0.5]))
    assert moved == approx(np.array([[3 + 5, 4 + 5]]))  # The turn is 0.


def test_the_bats_printed_rules():
    assert (
        make("ba").pulse_at(1)
        < 0.3
        < make("ba", pulse="printed").pulse_at(1)
        < make("ba", pulse="printed").pulse_at(9)
        < 1
    )
    # A bat at the leader has no velocity, and a pulse rate of 1 rules out the first walk.
    for second_walk in (False, True):
        optimizer, x = make("ba", pulse_rate=1, second_walk=second_walk), np.ones((1, 20), dtype=bool)
        _, moves = optimizer.propose(
            optimizer.make_agents(x, np.zeros(1)), np.arange(1), x[0], 0.9, 0, np.random.default_rng(0)
        )
        assert moves.all() != second_walk


@pytest.mark.parametrize(("acceptance", "accepted"), [("program", True), ("printed", False)])
def test_a_printed_bat_accepts_only_a_new_best(acceptance, accepted):
    optimizer = make("ba", loudness=1, acceptance=acceptance)
    bats = optimizer.make_agents(np.ones((1, 8), dtype=bool), np.array([99.0]))
    niche = Niche(np.arange(1), np.zeros(8, dtype=bool), fitness=-1)
    optimizer.step(Recorded(8), bats, niche, Tick(1, 0.1, 0, 10), np.random.default_rng(0))
    assert (bats.f[0] < 99) == accepted

import math

import numpy as np
import pytest

from fsbench.optimizers.checks import planted_problem
from fsbench.optimizers.registry import make_optimizer
from fsbench.optimizers.swarm.dragonfly import Dragonfly

BITS = np.array([[1, 0, 1], [0, 0, 1], [1, 1, 0], [0, 1, 1]], dtype=bool)
STEP = np.array([[0.5, -1, 2], [0, 1, -2], [1, 1, 0.25], [-3, 0, 1]])
FOOD, ENEMY = np.array([True, True, False]), np.array([False, True, True])


@pytest.mark.parametrize(
    ("name", "settings", "sign", "food", "e", "inertia"),
    [
        ("cbda", {}, -1, 1, 0.3, 0.4),
        ("cbda", {"food_weight": "2u_tau"}, -1, 0.3, 0.3, 0.4),
        ("ibda", {"enemy_weight": "rising"}, -1, 0.3, 0.04, 0.4),
        ("bda", {}, 1, 1, 0.3, 0.7),
    ],
)
def test_a_step_sums_five_urges_and_inertia(scripted, name, settings, sign, food, e, inertia):
    u, tau = np.random.default_rng(0).random((4, 4, 1)), 0.3
    moved = make_optimizer(name, **settings).next_step(BITS, STEP, FOOD, ENEMY, tau, 0.4, scripted(random=[u]))
    for i, j in np.ndindex(BITS.shape):
        x, rest = int(BITS[i, j]), [k for k in range(4) if k != i]
        s, a, c, phi = 2 * u[:, i, 0]
        expected = (
            s * tau * sign * sum(x - int(BITS[k, j]) for k in rest)
            + a * tau * STEP[rest, j].mean()
            + c * tau * (BITS[rest, j].mean() - x)
            + phi * food * (int(FOOD[j]) - x)
            + e * (int(ENEMY[j]) + x)
            + inertia * STEP[i, j]
        )
        assert moved[i, j] == pytest.approx(expected)


def test_a_collapsed_map_leaves_food_and_inertia_within_the_limit(scripted):
    step = np.array([[1.0, 20, -20]] * 4)
    moved = make_optimizer("cbda").next_step(BITS, step, FOOD, ENEMY, 0.0, 0.2, scripted(random=[0.25]))
    assert moved[:2].tolist() == [[0.5, 6, -6], [1, 6, -6]]


@pytest.mark.parametrize(("name", "edge"), [("cbda", 1 / 1.9), ("ibda", 2 / 3)])
def test_guides_come_from_the_better_half_best_first(scripted, name, edge):
    x = BITS.copy()
    make_optimizer(name).rebuild(x, 0.5, scripted(random=[[edge + 0.001, edge - 0.001], 0.99, 0.0]))
    assert x.tolist() == BITS[[0, 1, 1, 0]].tolist()


@pytest.mark.parametrize(("name", "p", "taken"), [("cbda", 0.5, 0.5), ("cbda", 0.1, 0.5), ("ibda", 0.75, 0.8)])
def test_a_worse_agent_takes_bits_from_a_mutated_guide(scripted, name, p, taken):
    eta = 0.8 - 0.79 / (1 + math.exp(5 - 10 * p))
    x = np.array([[1, 1, 1, 0], [0, 0, 0, 0]], dtype=bool)
    mutate, cross = eta + np.array([1, -1, 1, -1]) / 1e3, taken + np.array([-1, -1, 1, -1]) / 1e3
    make_optimizer(name).rebuild(x, p, scripted(random=[0.0, mutate, cross]))
    assert x.tolist() == [[1, 1, 1, 0], [1, 0, 0, 1]]


def watch(monkeypatch, name, **settings):
    """Run, and return the problem with the food, the enemy and τ of each iteration."""
    calls, next_step = [], Dragonfly.next_step

    def spy(self, bits, step, food, enemy, tau, p, rng):
        calls.append((food.copy(), enemy.copy(), tau))
        return next_step(self, bits, step, food, enemy, tau, p, rng)

    monkeypatch.setattr(Dragonfly, "next_step", spy)
    problem, evaluator = planted_problem(30, None)
    make_optimizer(name, **settings).run(problem, np.random.default_rng(0))
    return problem, evaluator, *zip(*calls, strict=True)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cbda", [1, 0, 0, 0]),
        ("cbda_v1", [0.05, 0, 0, 0]),
        ("bda", [0.05, 0, 0, 0]),
        ("ibda", [0.075, 0.05, 0.025, 0]),
    ],
)
def test_tau_follows_the_map_or_the_schedule(monkeypatch, name, expected):
    assert watch(monkeypatch, name, iterations=4)[-1] == pytest.approx(expected)


def test_cbda_spends_2400_evaluations_and_reports_its_collapse(monkeypatch):
    problem, evaluator, foods, enemies, _ = watch(monkeypatch, "cbda")
    scored = [problem.score_of(mask).fitness for mask in evaluator.seen]
    assert problem.evaluations == 2400
    assert problem.extras == {"map_collapsed_at": 2}
    assert problem.score_of(foods[-1]).fitness == min(scored)
    assert problem.score_of(enemies[-1]).fitness == max(scored)

import numpy as np
import pytest

from fsbench.optimizers.checks import ShiftedSphere
from fsbench.optimizers.operators import steps


def test_only_coordinates_outside_the_box_are_clipped_or_redrawn(scripted):
    box, x = ShiftedSphere(3, None), np.array([-101.0, 100, 250])
    assert steps.clipped(box, x).tolist() == [-100, 100, 100]
    assert steps.redrawn(box, x, scripted(random=[0.75])).tolist() == [50, 100, 50]


def test_levy_follows_mantegna(scripted):
    assert steps.levy(1, scripted(standard_normal=[2.0, -8.0])) == pytest.approx([0.696575 * 2 / 4])


def test_roulette_draws_by_weight_and_never_a_zero(scripted):
    assert steps.roulette(np.array([0, 1, 0, 3.0]), 3, scripted(random=[[0, 0.24, 0.25]])).tolist() == [1, 1, 3]


def test_a_partner_is_any_agent_but_oneself():
    assert set(steps.others(np.full(99, 2), 4, np.random.default_rng(0))) == {0, 1, 3}


def test_quality_falls_as_fitness_rises():
    assert steps.quality(np.array([-1.0, 0, 3])).tolist() == [2, 1, 0.25]


def test_random_coordinates_marks_as_many_as_asked():
    counts = np.arange(1, 8)
    assert (steps.random_coordinates(counts, 7, np.random.default_rng(0)).sum(axis=1) == counts).all()


@pytest.mark.parametrize(("ties", "kept"), [(False, [7, 1, 2]), (True, [7, 8, 2])])
def test_greedy_acceptance(ties, kept):
    x = np.arange(3)
    steps.accept_better(x, np.ones(3), x + 7, np.arange(3.0), ties=ties)
    assert x.tolist() == kept


@pytest.mark.parametrize(("demote", "kept"), [(True, [9, 1, 2]), (False, [9, 2, 0])])
def test_a_beaten_leader_is_demoted_or_overwritten(demote, kept):
    leaders = steps.Leaders(np.arange(4), np.array([3.0, 1, 2, 4]), 3, demote=demote)
    leaders.update(np.array([8, 9]), np.array([2, 0.5]))
    assert leaders.x.tolist() == kept

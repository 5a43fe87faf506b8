import numpy as np
import pytest

from fsbench.evaluation.problems.problem import BudgetSpent
from fsbench.optimizers.checks import planted_problem
from fsbench.optimizers.registry import make_optimizer


def bits(*rows):
    return np.array([[digit == "1" for digit in row] for row in rows])


def test_fitness_weighs_error_and_size():
    problem, _ = planted_problem(4, None)  # Planted: 1001.
    assert problem.evaluate(bits("1001", "1100")) == pytest.approx([0.01 * 2 / 4, 0.99 * 2 / 4 + 0.01 * 2 / 4])
    assert problem.evaluate_one(np.array([0.51, 0.5, 0.0, 1.0])) == pytest.approx(0.005)


def test_repeats_count_against_the_budget_but_are_scored_once():
    problem, evaluator = planted_problem(4, 5)
    problem.evaluate(bits("1100", "1100", "0110"))
    with pytest.raises(BudgetSpent):
        problem.evaluate(bits("1100", "1101", "1001"))
    assert problem.evaluations == 5
    assert np.array_equal(evaluator.seen, bits("1100", "0110", "1101"))
    assert [evaluation for evaluation, _, _ in problem.curve] == [1, 5]


def test_an_empty_subset_is_worst_unscored_and_never_returned():
    problem, evaluator = planted_problem(4, None)
    assert problem.evaluate(bits("0110", "0000"))[1] == 1.0
    assert [values.tolist() for values in problem.objectives(bits("0000"))] == [[1.0], [4]]
    assert len(evaluator.seen) == 1
    with pytest.raises(ValueError, match="only a subset that was scored"):
        problem.nominate(bits("0000")[0])

    problem, _ = planted_problem(4, 1)
    problem.evaluate(bits("0000"))
    assert problem.result()[0].sum() == 1


def test_a_nominee_is_returned_in_place_of_the_best():
    problem, _ = planted_problem(4, None)
    problem.evaluate(bits("1001", "1000"))
    problem.nominate(bits("1000")[0])
    mask, score = problem.result()
    assert (mask.tolist(), score.error, problem.best_fitness) == ([True, False, False, False], 0.25, 0.005)


@pytest.mark.parametrize("dtype", [bool, float])
def test_candidates_are_cut_to_the_cap_in_place(dtype):
    problem, evaluator = planted_problem(30, None, max_features=4)
    candidates = np.ones((6, 30), dtype=dtype)
    problem.evaluate(candidates)
    assert ((candidates > 0.5).sum(axis=1) == 4).all()
    assert np.array_equal(evaluator.seen, candidates > 0.5)


def test_a_schedule_ends_when_the_budget_does():
    problem, _ = planted_problem(4, 50)
    problem.evaluate(np.ones((10, 4)))
    ticks = []
    for tick in problem.schedule(1000, 10):
        ticks.append(tick)
        problem.evaluate(np.ones((10, 4)))
    assert ticks == [(1, 0.25, 0.0, 4), (2, 0.5, 0.25, 4), (3, 0.75, 0.5, 4), (4, 1.0, 0.75, 4)]


def test_a_budget_equal_to_the_own_length_changes_nothing():
    curves = []
    for budget in (None, 2400):
        problem, _ = planted_problem(90, budget)
        make_optimizer("cbda").run(problem, np.random.default_rng(0))
        curves.append((problem.evaluations, problem.curve))
    assert curves[0] == curves[1]


def test_a_loop_that_scores_nothing_is_stopped():
    with pytest.raises(RuntimeError, match="without scoring anything"):
        list(planted_problem(4, 10)[0].schedule(5, 1))

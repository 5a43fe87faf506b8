"""One step of SFE, UniBFS, CSO, SparseEA and DAEA, each worked by hand from the published rule."""

import numpy as np
import pytest

from fsbench.optimizers.checks import planted_problem
from fsbench.optimizers.registry import make_optimizer


def bits(*rows):
    return np.array([[digit == "1" for digit in row] for row in rows])


def text(masks):
    return ["".join(map(str, row.astype(int))) for row in np.atleast_2d(masks)]


def test_sfe_draws_by_the_tables_width_and_with_replacement(scripted):
    # ⌈0.3 · 10⌉ = 3 draws from the members 0, 2, 4, 6, 8: the first twice, and the fourth.
    rng = scripted(random=[[0.0, 0.1, 0.7]])
    assert text(make_optimizer("sfe").move(bits("1010101010")[0], 0.0, rng)) == ["0010100010"]
    # Halfway, ⌈0.1505 · 10⌉ = 2.
    assert text(make_optimizer("sfe").move(bits("1010101010")[0], 0.5, scripted(random=[[0.3, 0.9]]))) == ["1000101000"]


def test_sfe_adds_a_column_only_where_none_would_be_left(scripted):
    assert text(make_optimizer("sfe").move(bits("0100")[0], 0.0, scripted(random=[0.5]))) == ["0110"]
    assert text(make_optimizer("sfe").move(bits("1111")[0], 1.0, scripted(random=[0.5]))) == ["1101"]


@pytest.mark.parametrize("name", ["sfe", "unibfs"])
def test_a_tie_is_accepted(name):
    problem, evaluator = planted_problem(60, 200, flat=True)
    make_optimizer(name).run(problem, np.random.default_rng(0))
    assert evaluator.seen[0].sum() > 20 and np.median([mask.sum() for mask in evaluator.seen[-10:]]) <= 3


@pytest.mark.parametrize(
    ("draws", "expected"),
    [
        ([[0.19, 0, 0], 0.7], "11001"),  # Adds the third of the unselected 2, 3, 4.
        ([[0.2, 0.3, 0]], "10000"),  # Clears two: 3, which was off, and 1.
        ([[0.2, 0.1, 0]], "11000"),  # Clears only 3.
        ([[0.2, 0.9, 0.5]], "11100"),  # Would clear all, so column 2 is switched on.
    ],
)
def test_unibfs_adds_one_or_clears_among_all_columns(scripted, draws, expected):
    rng = scripted(random=draws, permutation=[[3, 1, 0, 2, 4]])
    assert text(make_optimizer("unibfs").move(bits("11000")[0], rng)) == [expected]


def test_unibfs_prunes_at_most_a_hundredth(scripted):
    pruned = make_optimizer("unibfs").prune(np.ones(250, dtype=bool), scripted(random=[0.99, [0.0, 0.5, 0.999]]))
    assert np.flatnonzero(~pruned).tolist() == [0, 125, 249]


def test_unibfs_prunes_after_a_third_and_a_twelfth_of_the_budget(monkeypatch):
    optimizer, (problem, _), pruned_at = make_optimizer("unibfs"), planted_problem(200, 120, flat=True), []
    monkeypatch.setattr(type(optimizer), "move", lambda self, x, rng: x)
    monkeypatch.setattr(type(optimizer), "prune", lambda self, x, rng: pruned_at.append(problem.evaluations + 1) or x)
    optimizer.run(problem, np.random.default_rng(0))
    # Evaluations 41 to 51 are eleven stalls; then ten prunings, and eleven stalls again.
    assert pruned_at[:11] == [*range(52, 62), 73]


def test_cso_moves_the_loser_towards_the_winner_and_the_mean(scripted):
    cso, x = make_optimizer("cso"), np.array([[0.2], [0.8], [0.4], [0.6]])
    winners, losers = cso.compete(np.array([3.0, 1.0, 2.0, 4.0]), scripted(permutation=[[0, 2, 1, 3]]))
    assert (winners.tolist(), losers.tolist()) == ([1, 2], [0, 3])
    rng = scripted(random=[np.array([0.5, 0.25, 1.0])[:, None, None]])
    # 0.5 · 0.1 + 0.25 · (0.8 − 0.2) + 0.1 · (0.5 − 0.2), and 0.05 + 0.25 · (0.4 − 0.6) + 0.1 · (0.5 − 0.6)
    assert cso.accelerate(x, np.full((4, 1), 0.1), winners, losers, rng)[:, 0] == pytest.approx([0.23, -0.01])


def test_cso_scores_only_the_losers():
    problem, _ = planted_problem(9, None)
    make_optimizer("cso", population=11, iterations=3).run(problem, np.random.default_rng(0))
    assert problem.evaluations == 11 + 3 * 5


@pytest.mark.parametrize(
    ("coins", "expected"),
    [
        ((0.0, 0.0), "001000"),  # Loses 1, the worse of 0 and 1; then 0, the worse of 0 and 2.
        ((0.0, 0.9), "101001"),  # Loses 1; gains 5, the better of 1 and 5.
        ((0.9, 0.0), "011010"),  # Gains 4, the better of 3 and 4; loses 0, the worse of 0 and 4.
        ((0.9, 0.9), "111011"),  # Gains 4; gains 5, the better of 3 and 5.
    ],
)
def test_sparse_ea_removes_bad_picks_and_adds_good_ones(scripted, coins, expected):
    rng = scripted(random=[np.array(coins)[:, None, None], [[0.0], [0.99]]])  # Each pick is among the first and last.
    child = make_optimizer("sparse_ea").breed(bits("111000"), bits("001110"), np.array([3, 5, 0, 4, 2, 1]), rng)
    assert text(child) == [expected]


def test_sparse_ea_grades_by_dense_rank_and_keeps_one_mask_for_each_point():
    sparse, (problem, _) = make_optimizer("sparse_ea", population=4), planted_problem(6, None)
    grades, x, points = sparse.grade(problem, np.random.default_rng(0))
    assert grades.tolist() == [0, 1, 1, 0, 1, 1] and problem.evaluations == 6
    x, _ = sparse.admit(problem, x, points, bits("000100", "100100"))
    assert sorted(text(x)) == ["010000", "100000", "100100"]


def test_sparse_ea_says_when_its_budget_ends_among_the_single_columns():
    problem, _ = planted_problem(50, 30)
    make_optimizer("sparse_ea").run(problem, np.random.default_rng(0))
    assert problem.extras["ended_while_grading"] and problem.result()[1].size == 1


def test_daea_takes_some_but_not_all_of_the_differing_bits(scripted):
    # Of 4 differing bits the first child takes 1 + ⌊0.5 · 3⌋, those with the lowest keys. One differing bit stays.
    rng = scripted(random=[0.5, [0.9, 0.1, 0.8, 0.2, 0.5]])
    assert text(make_optimizer("daea").cross(bits("11000", "10000"), bits("00110", "10001"), rng)) == ["10010", "10000"]


def test_daea_mutates_by_size_one_time_in_five(scripted):
    # Balanced: a one flips below 1/3 and a zero below 1/7. Otherwise any bit flips below 1/8.
    rng = scripted(random=[[[0.19], [0.2]], [0.3, 0.4, 0.14, 0.15, 0.12, 0.9, 0.9, 0.9]])
    assert text(make_optimizer("daea").mutate(bits("11000000", "11000000"), rng)) == ["01101000", "11001000"]


def test_daea_mates_by_distance_after_scaling(scripted):
    # Scaled: (0, 0), (0.1, 1), (0.2, 0.02), (1, 0), (0.9, 0.8).
    points = np.array([[0.0, 0.01, 0.02, 0.1, 0.09], [1, 50, 2, 1, 40]])
    assert make_optimizer("daea").mates(points, scripted(integers=[0, 1], random=[0.0])).tolist() == [2, 4, 0, 2, 3]


def test_daea_spares_one_of_the_similar_masks_of_a_point(scripted):
    # Size 2 of 7: δ must reach 0.7. The first three share a column (δ = 0.5); the fourth none; the last scores apart.
    x = bits("1100000", "1010000", "1001000", "0000110", "1000001")
    points = np.array([[0.1, 0.1, 0.1, 0.1, 0.2], [2] * 5])
    assert make_optimizer("daea").duplicates(x, points, scripted(random=[0.5])) == [0, 2]


def test_daea_fills_up_with_the_rarest_sizes():
    # The first front has sizes 1, 2 and 4. Of the second, sizes 3 and 5 are new, though 1 is an extreme.
    points = np.array([[0.5, 0.3, 0.1, 0.6, 0.4, 0.35, 0.2], [1, 2, 4, 1, 2, 3, 5]])
    assert make_optimizer("daea", population=5).survivors(points) == [0, 1, 2, 6, 5]


def test_daea_starts_small_on_a_wide_table():
    sizes = make_optimizer("daea", population=20).start(planted_problem(500, None)[0], np.random.default_rng(0)).sum(1)
    assert 1 <= sizes.min() < 15 and 45 < sizes.max() <= 60

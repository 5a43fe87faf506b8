import numpy as np
import pytest
from scipy import stats as reference

from fsbench.analysis import stats
from fsbench.report.papers import records


def printed(table, statistic):
    cells = [cell for cell in records("cbda") if (cell["table"], cell["statistic"]) == (str(table), statistic)]
    return {(cell["dataset"], cell["method"]): float(cell["value"]) for cell in cells}


@pytest.mark.parametrize(
    ("table", "sign", "other_ranks", "other_wins"),
    [
        (5, 1, {"cbda": 1.3958, "cbda_v1": 1.8542}, {}),
        (7, -1, {}, {}),
        (9, 1, {}, {}),
        (10, 1, {}, {}),
        (16, 1, {"bes": 2.4583}, {}),
        (17, 1, {"cbda": 3.2292, "cnn_cnn": 3.8958}, {"bda": 15.25}),
    ],
)
def test_the_cbda_papers_means_give_its_ranks_and_wins_but_for_known_misprints(table, sign, other_ranks, other_wins):
    means = printed(table, "mean")
    datasets, methods = (list(dict.fromkeys(names)) for names in zip(*means, strict=True))
    losses = sign * np.array([[means[dataset, method] for method in methods] for dataset in datasets])
    ranks = [other_ranks.get(m, printed(table, "friedman_rank")["", m]) for m in methods]
    wins = [other_wins.get(m, printed(table, "wins")["", m]) for m in methods]
    assert stats.ranks(losses, 4).mean(axis=0) == pytest.approx(ranks, abs=5.1e-5)
    assert (np.floor(stats.win_shares(losses, 4) * 100) / 100).sum(axis=0) == pytest.approx(wins)


def test_table_14s_printed_wins_do_not_add_up():
    assert sum(printed(14, "wins").values()) == pytest.approx(21.96)


@pytest.mark.parametrize(("changed", "p"), [(1, 3.1731e-01), (2, 1.5377e-01), (3, 7.8040e-02), (4, 4.0085e-02)])
def test_rank_sum_of_nearly_constant_samples_is_the_cbda_papers(changed, p):
    assert stats.rank_sum([0] * 30, [1] * changed + [0] * (30 - changed), continuity=False) == pytest.approx(p, 5e-5)


@pytest.mark.parametrize(("pairs", "p"), [(1, 2.8701e-11), (2, 2.8683e-11)])
def test_rank_sum_of_disjoint_samples_is_the_cbda_papers(pairs, p):
    a = np.arange(30)
    a[1 : 2 * pairs : 2] -= 1
    assert stats.rank_sum(a, np.arange(100, 130), continuity=False) == pytest.approx(p, rel=5e-5, abs=0)


@pytest.mark.parametrize(("n", "continuity", "p"), [(20, True, 6.80e-8), (20, False, 6.30e-8), (10, True, 1.83e-4)])
def test_rank_sum_is_the_cmpa_papers(n, continuity, p):
    assert stats.rank_sum(range(n), range(n, 2 * n), continuity=continuity) == pytest.approx(p, 2e-3)


def test_float_noise_breaks_no_tie():
    assert stats.rank_sum([0.1 + 0.2] * 30, [0.3] * 30) == 1
    assert stats.ranks([0.1 + 0.2, 0.3]).tolist() == [1.5, 1.5]
    assert stats.friedman([[0.1 + 0.2, 0.3, 0.3]] * 5) == 1


@pytest.mark.parametrize("seed", range(10))
def test_statistics_match_scipy_in_any_order(seed):
    rng = np.random.default_rng(seed)
    d = rng.normal(0.3, 1, 5 + 2 * seed)
    n = len(d)
    t = reference.ttest_1samp(d, 0).statistic / np.sqrt(1 + n * 20 / 80)
    assert stats.corrected_t_test(d, 80, 20) == pytest.approx(2 * reference.t.sf(abs(t), n - 1))
    assert stats.corrected_t_test(rng.permutation(d), 80, 20) == stats.corrected_t_test(d, 80, 20)
    assert stats.signed_rank(rng.permutation(d))[0] == pytest.approx(reference.wilcoxon(d, method="exact").pvalue)
    tied = rng.integers(3, size=(4, 6))
    assert (stats.ranks(tied) == reference.rankdata(tied, axis=1)).all()


def test_worked_examples():
    assert stats.holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    assert stats.signed_rank([1, 2, -3, 4, 0])[1] == pytest.approx((7 - 3) / 10)
    assert stats.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)  # Demšar (2006), section 3.2.2.
    # Two of four columns vary, each with a sample variance of 1/2; half of the columns are chosen.
    assert stats.nogueira_stability([[0, 1], [0, 2]], 4) == pytest.approx(1 - (1 / 4) / (1 / 4))
    assert stats.nogueira_stability([[0, 1], [0, 1]], 4) == 1


def test_degenerate_samples_give_no_nan():
    assert stats.corrected_t_test([0.1], 80, 20) is None
    assert stats.corrected_t_test([0, 0, 0], 80, 20) == 1
    assert stats.corrected_t_test([0.1, 0.1], 80, 20) == 0.5
    assert stats.nogueira_stability([[0, 1], [0, 1]], 2) is None
    assert stats.signed_rank([0, 0]) == (1, 0)


@pytest.mark.parametrize("seed", range(8))
def test_signed_rank_with_ties_is_exact_up_to_50_and_normal_beyond(seed):
    rng = np.random.default_rng(seed)
    d = rng.choice([-3, -2, -1, 1, 1, 2, 3, 3], 9 + seed)
    ranks = reference.rankdata(abs(d))
    signs = 1 - 2 * (np.arange(2 ** len(d))[:, None] >> np.arange(len(d)) & 1)
    assert stats.signed_rank([*d, 0])[0] == pytest.approx(np.mean(abs(signs @ ranks) >= abs(np.sign(d) @ ranks)))
    many = rng.choice([-3, -2, -1, 1, 1, 2, 3, 3], 51 + seed)
    assert stats.signed_rank(many)[0] == pytest.approx(
        reference.wilcoxon(many, method="approx", correction=False).pvalue
    )


def test_the_bayesian_test_on_cases_with_a_known_posterior():
    # With the one difference far above the rope, "equivalent" has the mass w² of the prior's pair with itself, where
    # w ~ Beta(0.5, 1). That is the largest mass if w > √½, which has the probability 1 − ½^¼.
    assert stats.bayesian_signed_rank([1.0], 0.01) == pytest.approx((0.5**0.25, 1 - 0.5**0.25, 0), abs=0.01)
    assert stats.bayesian_signed_rank([0.004, -0.009, 0.01], 0.01) == (0, 1, 0)
    d = np.random.default_rng(0).normal(0.01, 0.03, 15)
    assert stats.bayesian_signed_rank(d, 0.01) == pytest.approx(stats.bayesian_signed_rank(-d, 0.01)[::-1], abs=0.015)


def test_cliques_are_the_largest_groups_within_the_critical_difference():
    assert stats.cliques([1.964, 2.0, 2.893, 3.143], 1.12) == [(0, 2), (2, 3)]
    assert stats.cliques([1, 3], 1.5) == []

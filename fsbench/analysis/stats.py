"""The statistics of the reports. SciPy is imported only by the test that needs it."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from fsbench.basics.arrays import Floats

ALPHA = 0.05
NOISE_DIGITS = 12  # Scores equal to this many decimals are tied: the rest is the order of summation.
_EXACT_UP_TO = 50  # Differences in a signed-rank test. With more, the normal approximation is close.
_POSTERIOR_DRAWS = 20_000  # A probability's standard error is then at most 0.004.
_PRIOR_WEIGHT = 0.5  # Of one imagined data set with no difference, as Benavoli et al. advise.


def settled(values: ArrayLike, digits: int = NOISE_DIGITS) -> Floats:
    return np.round(np.round(np.asarray(values, dtype=float), NOISE_DIGITS), digits)


def mean(values: Floats) -> float:
    """The same in any order of the values."""
    return math.fsum(values) / len(values)


def std(values: Floats) -> float | None:
    """The sample standard deviation, or None for one value."""
    return math.sqrt(math.fsum((values - mean(values)) ** 2) / (len(values) - 1)) if len(values) > 1 else None


def rank_sum(a: ArrayLike, b: ArrayLike, *, continuity: bool = True) -> float:
    """Two-sided p of Wilcoxon's rank-sum test, by the normal approximation with the correction for ties."""
    from scipy.stats import mannwhitneyu

    a, b = settled(a), settled(b)
    if np.ptp(np.concatenate([a, b])) == 0:
        return 1.0
    return float(mannwhitneyu(a, b, use_continuity=continuity, method="asymptotic").pvalue)


def dominance(a: ArrayLike, b: ArrayLike) -> float:
    """Cliff's delta: the share of pairs in which `a` is larger, less the share in which it is smaller."""
    a, b = settled(a), np.sort(settled(b))
    return float((b.searchsorted(a, "left") + b.searchsorted(a, "right") - len(b)).sum() / (len(a) * len(b)))


def t_test(a: Floats, b: Floats) -> float:
    """Two-sided p of Student's test for two samples of two or more values."""
    from scipy.stats import ttest_ind_from_stats

    spread_a, spread_b = std(a) or 0.0, std(b) or 0.0
    if not settled([spread_a, spread_b]).any():  # t is undefined.
        return rank_sum(a, b)
    return float(ttest_ind_from_stats(mean(a), spread_a, len(a), mean(b), spread_b, len(b)).pvalue)


def corrected_t_test(differences: ArrayLike, n_train_rows: float, n_test_rows: float) -> float | None:
    """Two-sided p of Nadeau and Bengio's (2003) test, for paired held-out scores on overlapping splits.

    One difference gives None. Equal differences leave t undefined, and give the sign test's p.

    >>> round(corrected_t_test([0.02, 0.05, -0.01, 0.04], n_train_rows=80, n_test_rows=20), 3)
    0.274
    """
    from scipy.special import stdtr

    values = settled(differences)
    n, spread = len(values), std(values)
    if spread is None:
        return None
    if np.ptp(values) == 0:
        return 2.0 ** (1 - n) if values[0] else 1.0
    t = mean(values) / (spread * math.sqrt(1 / n + n_test_rows / n_train_rows))
    return float(2 * stdtr(n - 1, -abs(t)))


def nogueira_stability(subsets: Sequence[Iterable[Hashable]], n_features: int) -> float | None:
    """The index of Nogueira, Sechidis and Brown (2018): 1 for equal subsets, about 0 for random ones.

    Each subset lists its columns, by name or number. It is None for one subset, or if all are full or all empty.

    >>> nogueira_stability([["age", "bmi"], ["age", "bmi"]], n_features=5)
    1.0
    """
    runs = len(subsets)
    counts = Counter(column for subset in subsets for column in subset).values()
    if runs < 2 or sum(counts) in (0, runs * n_features):
        return None
    share = sum(counts) / (runs * n_features)
    variance = sum(count * (runs - count) for count in counts) / (runs * (runs - 1) * n_features)
    return 1 - variance / (share * (1 - share))


def ranks(losses: ArrayLike, digits: int = NOISE_DIGITS) -> Floats:
    """Ranks along the last axis: 1 for the lowest, and their average for ties."""
    values = settled(losses, digits)
    own, other = values[..., :, None], values[..., None, :]
    return (other < own).sum(-1) + ((other == own).sum(-1) + 1) / 2


def win_shares(losses: ArrayLike, digits: int = NOISE_DIGITS) -> Floats:
    """Each row's one point, split among its lowest entries."""
    values = settled(losses, digits)
    best = values == values.min(axis=-1, keepdims=True)
    return best / best.sum(axis=-1, keepdims=True)


def friedman(losses: ArrayLike) -> float | None:
    """Friedman's p for data sets × methods; None with fewer than two data sets or three methods."""
    values = settled(losses)
    if len(values) < 2 or values.shape[1] < 3:
        return None
    from scipy.stats import friedmanchisquare

    return float(friedmanchisquare(*values.T).pvalue) if np.ptp(values, axis=1).any() else 1.0


def signed_rank(differences: ArrayLike) -> tuple[float, float]:
    """Two-sided p of Wilcoxon's signed-rank test, and the rank-biserial correlation. Zeros are dropped.

    Up to 50 differences, p is exact: it counts all choices of signs for their ranks, tied or not. With more, it is
    the normal approximation with the correction for ties and without the one for continuity. SciPy's default picks a
    method by rules that vary between its versions, and its exact method ignores ties.

    >>> signed_rank([1, 1, 2, 3])
    (0.125, 1.0)
    """
    values = np.sort(settled(differences))
    values = values[values != 0]
    if not len(values):
        return 1.0, 0.0
    own = ranks(abs(values))
    total = float(np.sign(values) @ own)
    if len(values) > _EXACT_UP_TO:
        return math.erfc(abs(total) / math.sqrt(2 * own @ own)), total / float(own.sum())
    doubled = (2 * own).astype(int)  # A tied rank may end in a half.
    ways = np.zeros(doubled.sum() + 1, dtype=np.int64)  # To reach each sum of the positive doubled ranks.
    ways[0] = 1
    for rank in doubled:
        ways[rank:] = ways[rank:] + ways[:-rank]
    tail = ways[: round(own.sum() - abs(total)) + 1].sum()
    return min(1.0, 2 * int(tail) / 2 ** len(values)), total / float(own.sum())


def fewest_pairs(tests: int = 1) -> int:
    """The number of pairs below which no signed-rank test, in a family of so many, can be significant.

    Even if one side wins all n pairs, p is 2 / 2ⁿ, and Holm's correction multiplies that by the number of tests.

    >>> fewest_pairs(), fewest_pairs(tests=4)
    (6, 8)
    """
    return math.ceil(math.log2(2 * tests / ALPHA))


def bayesian_signed_rank(differences: ArrayLike, rope: float) -> tuple[float, float, float]:
    """The Bayesian signed-rank test of Benavoli, Corani, Demšar and Zaffalon (2017), on one difference per data set.

    Returns the posterior probabilities that a difference is most likely above `rope`, within ± `rope` (the region of
    practical equivalence), or below it. They come from a fixed set of random draws.
    """
    values = np.append(0.0, np.sort(settled(differences)))
    averages = settled((values[:, None] + values) / 2)
    weights = _posterior_weights(len(values))
    above, below = (
        ((weights @ np.heaviside(settled(sign * averages - rope), 0.0)) * weights).sum(axis=1) for sign in (1, -1)
    )
    likeliest = np.argmax([above, 1 - above - below, below], axis=0)
    better, equivalent, worse = (np.bincount(likeliest, minlength=3) / _POSTERIOR_DRAWS).tolist()
    return better, equivalent, worse


@lru_cache(maxsize=1)
def _posterior_weights(n: int) -> Floats:
    # NumPy freezes the streams of RandomState, so a table has the same digits under any version.
    return np.random.RandomState(0).dirichlet([_PRIOR_WEIGHT] + [1] * (n - 1), _POSTERIOR_DRAWS)


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values, in the order given."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def critical_difference(n_methods: int, n_datasets: int) -> float:
    """The difference in mean rank that Nemenyi's test finds significant (Demšar 2006)."""
    from scipy.stats import studentized_range

    q = studentized_range.ppf(1 - ALPHA, n_methods, np.inf) / math.sqrt(2)
    return float(q * math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets)))


def cliques(mean_ranks: Sequence[float], critical: float) -> list[tuple[int, int]]:
    """The first and last index of each largest group of sorted ranks that differ by less than `critical`.

    >>> cliques([1.0, 1.5, 2.2, 4.0], critical=1)
    [(0, 1), (1, 2)]
    """
    found: list[tuple[int, int]] = []
    for first, rank in enumerate(mean_ranks):
        last = int(np.searchsorted(mean_ranks, rank + critical)) - 1
        if last > max(first, found[-1][1] if found else 0):
            found.append((first, last))
    return found

"""The statistics of the reports. SciPy is imported only by the test that needs it."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fsbench.arrays import Floats

ALPHA = 0.05
NOISE_DIGITS = 12  # Scores equal to this many decimals are tied: the rest is the order of summation.
_ENUMERATED = 13  # Up to this many differences, a signed-rank test tries every choice of signs.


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


def t_test(a: Floats, b: Floats) -> float | None:
    """Two-sided p of Student's test for two samples; None if either has one value."""
    from scipy.stats import ttest_ind_from_stats

    spread_a, spread_b = std(a), std(b)
    if spread_a is None or spread_b is None:
        return None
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
    """Two-sided p of Wilcoxon's signed-rank test, and the rank-biserial correlation. Zeros are dropped."""
    from scipy.stats import permutation_test, wilcoxon

    values = np.sort(settled(differences))
    values = values[values != 0]
    if len(values) < 2:
        return 1.0, float(np.sign(values).sum())
    signed = np.sign(values) * ranks(abs(values))
    if len(values) <= _ENUMERATED:  # `wilcoxon` gives the same p, but takes a second over it when there are ties.
        result = permutation_test((signed,), np.sum, permutation_type="samples", vectorized=True, n_resamples=np.inf)
    else:
        result = wilcoxon(values)
    return float(result.pvalue), float(signed.sum() / abs(signed).sum())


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

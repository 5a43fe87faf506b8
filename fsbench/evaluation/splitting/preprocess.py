"""Imputation and scaling, in place, learnt from the first `known` rows alone."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats

_SAMPLE = 2000  # Rows enough to judge a column's shape.
_FENCE = 3  # Tukey's outer fence, in interquartile ranges.
_MARGIN = 1 / 3  # How far outside [0, 1] a value may lie.
_SKEW = 4  # One tail this many times as long as the other calls for a logarithm. An exponential column has 3.6.


def impute(X: Floats, known: int, categorical: Bools) -> None:
    """A missing value takes its column's median, or its commonest category; 0 if the column is empty."""
    for j in np.flatnonzero(np.isnan(X).any(axis=0)):
        column = X[:, j]
        missing = np.isnan(column)
        values = column[:known][~missing[:known]]
        if not len(values):
            column[missing] = 0
        else:
            column[missing] = np.bincount(values.astype(np.intp)).argmax() if categorical[j] else np.median(values)


def scale(X: Floats, known: int, categorical: Bools) -> None:
    """Map each numeric column's range to [0, 1]. Codes of categories stay as they are."""
    low = np.where(categorical, 0, X[:known].min(axis=0))
    width = X[:known].max(axis=0) - low
    X -= low
    X /= np.where(categorical | (width == 0), 1, width)


def scale_robustly(X: Floats, known: int, categorical: Bools) -> None:
    """Map each numeric column to about [0, 1], so that neither an outlier nor a long tail squeezes its other values.

    A strongly skewed column first gets a shifted logarithm. Then the range of the values that are no outliers becomes
    [0, 1], and what lies far outside it is clipped. A well-behaved column is thus just min-max scaled. The first
    `known` rows must be in random order.
    """
    sample = np.array(X[: min(known, _SAMPLE)].T, order="C")
    sample.sort(axis=1)
    _straighten(X, sample, ~categorical)
    lower, upper = _either_side(sample, 0.5)
    reach = _FENCE * (upper - lower)
    each = np.arange(len(sample))
    low = sample[each, (sample < (lower - reach)[:, None]).sum(axis=1)]
    high = sample[each, (sample <= (upper + reach)[:, None]).sum(axis=1) - 1]
    if (flat := np.flatnonzero(low == high)).size:  # All but constant: its rare values are all that it has to tell.
        low[flat], high[flat] = X[:known, flat].min(axis=0), X[:known, flat].max(axis=0)
    X -= np.where(categorical, 0, low)
    X /= np.where(categorical | (low == high), 1, high - low)
    np.maximum(X, -_MARGIN, out=X)
    np.minimum(X, np.where(categorical, np.inf, 1 + _MARGIN), out=X)


def _straighten(X: Floats, sample: Floats, numeric: Bools) -> None:
    """Give each skewed column, here and in its sorted sample, the logarithm that makes its tails equally long.

    That is Johnson's log-normal curve, fitted to the 5th, 50th and 95th percentiles.
    """
    median = sample[:, sample.shape[1] // 2]
    tails, quartiles = (np.abs(np.array(_either_side(sample, share)) - median) for share in (0.1, 0.5))
    each, side = np.arange(len(sample)), tails.argmax(axis=0)
    long, short = tails[side, each], tails[1 - side, each]
    wide, narrow = quartiles[side, each], quartiles[1 - side, each]
    with np.errstate(all="ignore"):
        ratio, quartile_ratio = long / short, wide / narrow
        # Skew shows in due proportion between the quartiles too, unlike a code such as -9999 for missing values. A
        # log-normal column's ratio is the 2.44th power of its quartiles'. And skew has a tail, unlike a second mode.
        gradual = (quartile_ratio > 1.25) & (ratio < 20 * quartile_ratio**2.44) & (long > 2 * wide)
    skewed = np.flatnonzero(numeric & (short > 0) & (ratio > _SKEW) & gradual)
    if not skewed.size:
        return
    sign, ratio, centre = 2.0 * side[skewed] - 1, ratio[skewed], median[skewed]
    slope = sign * (ratio - 1) / long[skewed]
    for rows in (sample.T, *np.array_split(X, 1 + len(X) // _SAMPLE)):
        rows[:, skewed] = sign * np.log(np.maximum(1 + slope * (rows[:, skewed] - centre), ratio**-1.5))


def _either_side(sample: Floats, share: float) -> tuple[Floats, Floats]:
    """For each sorted line, the values that cut off `share` of those below its median and of those above.

    Leaving out ties with the median gives a spread to a column that is mostly zero. The extremes never count.
    """
    each, n = np.arange(len(sample)), sample.shape[1]
    median = sample[:, n // 2, None]
    below, above = (
        np.minimum(np.maximum(share * beyond.sum(axis=1), 1), n // 2).astype(np.intp)
        for beyond in (sample < median, sample > median)
    )
    return sample[each, below], sample[each, np.maximum(n - 1 - above, n // 2)]

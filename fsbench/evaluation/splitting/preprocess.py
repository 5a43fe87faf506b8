"""Imputation and scaling: learnt from some rows, and applied to any."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.data.extremes import plausible_range
from fsbench.data.target import Numbers

_SAMPLE = 2000  # Rows enough to judge a column's shape.
_FENCE = 3  # Tukey's outer fence, in interquartile ranges.
_MARGIN = 1 / 3  # How far outside [0, 1] a value may lie.
_SKEW = 4  # One tail this many times as long as the other calls for a logarithm. An exponential column has 3.6.
_MOST_TERMS = 30


@dataclass(frozen=True)
class Logarithms:
    """For each skewed column, the shifted logarithm that makes its tails equally long.

    That is Johnson's log-normal curve, fitted to the 5th, 50th and 95th percentiles.
    """

    columns: Ints
    sign: Floats
    centre: Floats
    slope: Floats
    floor: Floats

    def apply(self, X: Floats) -> None:
        for rows in np.array_split(X, 1 + len(X) // _SAMPLE) if len(self.columns) else ():
            shifted = 1 + self.slope * (rows[:, self.columns] - self.centre)
            rows[:, self.columns] = self.sign * np.log(np.maximum(shifted, self.floor))

    def without(self, columns: Ints) -> "Logarithms":
        stay = ~np.isin(self.columns, columns)
        return Logarithms(*(values[stay] for values in vars(self).values()))


@dataclass(frozen=True)
class Preparation:
    """What is done to each column before a model sees it, in this order. It holds no rows.

    Attributes
    ----------
    fills : ndarray of shape (features,)
        What stands in for a missing value.
    plausible : dict of int to (low, high)
        For the columns whose tails are kept. A value outside the range is a mistake, and is filled in too.
    logarithms : Logarithms or None
    low, width : ndarray of shape (features,) or None
        The range that becomes [0, 1].
    clipped : ndarray of shape (features,) or None
        The columns in which values far outside that range are clipped.
    """

    fills: Floats
    plausible: dict[int, tuple[float, float]] = field(default_factory=dict)
    logarithms: Logarithms | None = None
    low: Floats | None = None
    width: Floats | None = None
    clipped: Bools | None = None

    def apply(self, X: Floats) -> Floats:
        """Further rows with the same columns, prepared alike."""
        X = np.where(np.isnan(X), self.fills, X)
        self._scale(X)
        return X

    def _scale(self, X: Floats) -> None:
        for j, (low, high) in self.plausible.items():
            X[(X[:, j] < low) | (X[:, j] > high), j] = self.fills[j]
        if self.logarithms:
            self.logarithms.apply(X)
        if self.low is not None and self.width is not None:
            X -= self.low
            X /= self.width
        if self.clipped is not None:
            limit = np.where(self.clipped, _MARGIN, np.inf)
            np.maximum(X, -limit, out=X)
            np.minimum(X, 1 + limit, out=X)


def prepare(
    X: Floats,
    known: int,
    categorical: Bools,
    scale: bool | Literal["robust"] = False,
    *,
    fill_from: int | None = None,
    fill_all: bool = True,
    y: Floats | None = None,
) -> Preparation:
    """Impute and scale X in place, as learnt from its first `known` rows, which must be in random order.

    Parameters
    ----------
    scale : bool or "robust"
        True maps each numeric column's range to [0, 1]. "robust" does so to a well-behaved column, and sees to it that
        neither an outlier nor a long tail squeezes the other values. Codes of categories stay as they are.
    fill_from : int, optional
        How many rows the missing values are imputed from, if not `known`.
    fill_all : bool
        Whether to learn a fill for the complete columns too. Only further rows need that.
    y : ndarray of shape (known,), optional
        A continuous target. A column that it follows in a straight line then keeps its tail under robust scaling.
    """
    fills = _impute(X, fill_from or known, categorical, fill_all or y is not None)
    if scale == "robust":
        if y is not None:
            # A wild target is tamed to the median. If it is real, its row's extreme features would then mislead.
            tamed = Numbers(y).tamed(straight=True)
            X[:known][tamed != y], y = fills, tamed
        preparation = _robust(X[:known], categorical, fills, y)
    elif scale:
        preparation = Preparation(fills, **_onto_unit(X[:known].min(axis=0), X[:known].max(axis=0), categorical))
    else:
        preparation = Preparation(fills)
    preparation._scale(X)
    return preparation


def _impute(X: Floats, known: int, categorical: Bools, fill_all: bool) -> Floats:
    """A missing value takes its column's median, or its commonest category; 0 if the column is empty."""
    fills = np.median(X[: min(known, _SAMPLE)], axis=0) if fill_all else np.full(X.shape[1], np.nan)
    for j in np.flatnonzero(np.isnan(X).any(axis=0) | (categorical & fill_all)):
        missing = np.isnan(X[:, j])
        values = X[:known, j][~missing[:known]]
        if not len(values):
            fills[j] = 0
        else:
            fills[j] = np.bincount(values.astype(np.intp)).argmax() if categorical[j] else np.median(values)
        X[missing, j] = fills[j]
    return fills


def _onto_unit(low: Floats, high: Floats, categorical: Bools) -> dict[str, Any]:
    return {"low": np.where(categorical, 0, low), "width": np.where(categorical | (low == high), 1, high - low)}


def _robust(X: Floats, categorical: Bools, fills: Floats, y: Floats | None) -> Preparation:
    """A strongly skewed column gets a logarithm. Then the range of the values that are no outliers becomes [0, 1]."""
    sample = np.array(X[:_SAMPLE].T, order="C")
    sample.sort(axis=1)
    logarithms = _logarithms(sample, ~categorical)
    logarithms.apply(sample.T)
    lower, upper = _either_side(sample, 0.5)
    reach = _FENCE * (upper - lower)
    each = np.arange(len(sample))
    low = sample[each, (sample < (lower - reach)[:, None]).sum(axis=1)]
    high = sample[each, (sample <= (upper + reach)[:, None]).sum(axis=1) - 1]
    if (flat := np.flatnonzero(low == high)).size:  # All but constant: its rare values are all that it has to tell.
        low[flat], high[flat] = X[:, flat].min(axis=0), X[:, flat].max(axis=0)
    tempered = Preparation(fills, {}, logarithms, clipped=~categorical, **_onto_unit(low, high, categorical))
    bent = np.isin(each, logarithms.columns) | (~categorical & ((sample[:, 0] < low) | (sample[:, -1] > high)))
    if y is None or not bent.any():
        return tempered

    straight = _straight_columns(X[:_SAMPLE], y[:_SAMPLE], tempered, np.flatnonzero(bent))
    plausible = {j: plausible_range(X[:, j]) for j in straight.tolist()}
    for j, (least, most) in plausible.items():
        values = X[(X[:, j] >= least) & (X[:, j] <= most), j]
        # As wide as a normal column's range, so that penalties and distances weigh the two alike.
        low[j], high[j] = values.min(), values.min() + min(np.ptp(values), 6 * values.std())
    clipped = ~categorical & ~np.isin(each, straight)
    return Preparation(
        fills, plausible, logarithms.without(straight), clipped=clipped, **_onto_unit(low, high, categorical)
    )


def _straight_columns(X: Floats, y: Floats, tempered: Preparation, bent: Ints) -> Ints:
    """Those of the `bent` columns that predict y better with their tails.

    Forward selection is offered every column tempered, and these also as they are. The form that ends up with the
    greater weight wins. Judged alone, a column could not be told from the skewed ones that it is correlated with.
    """
    raw = np.array(X[:, bent])
    ordered = np.sort(raw, axis=0)
    median = ordered[len(X) // 2]
    # Only a column whose outermost values leap can hold a mistake, and a wide table has too many to ask each.
    outer = np.abs(ordered[[0, len(X) // 40 + 1, -2 - len(X) // 40, -1]] - median) if len(X) > 2 else np.ones((4, 1))
    for k in np.flatnonzero((outer[0] > 10 * outer[1]) | (outer[3] > 10 * outer[2])):
        low, high = plausible_range(ordered[:, k])
        raw[(raw[:, k] < low) | (raw[:, k] > high), k] = median[k]
    terms = np.hstack([tempered.apply(X), raw])
    terms -= terms.mean(axis=0)
    terms /= np.linalg.norm(terms, axis=0) + np.finfo(float).tiny
    residual, left, basis, chosen = y - y.mean(), np.ones(terms.shape[1]), np.empty((len(y), 0)), []
    for _ in range(min(_MOST_TERMS, len(y) // 5)):
        gains = (residual @ terms) ** 2 / np.maximum(left, 1e-6)
        # The best of so many useless terms gains about 2 log(count) times a row's variance.
        if len(y) * gains[best := int(gains.argmax())] <= (2 * np.log(len(left)) + 4) * (residual @ residual):
            break
        direction = terms[:, best] - basis @ (terms[:, best] @ basis)
        if (length := np.linalg.norm(direction)) < 1e-6:
            break
        direction /= length
        basis, residual = np.column_stack([basis, direction]), residual - direction * (direction @ residual)
        left -= (direction @ terms) ** 2
        chosen.append(best)
    weights = np.zeros(len(left))
    weights[chosen] = np.abs(np.linalg.lstsq(terms[:, chosen], y - y.mean(), rcond=None)[0])
    return bent[weights[X.shape[1] :] > weights[bent]]


def _logarithms(sample: Floats, numeric: Bools) -> Logarithms:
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
    sign, ratio = 2.0 * side[skewed] - 1, ratio[skewed]
    return Logarithms(skewed, sign, median[skewed], sign * (ratio - 1) / long[skewed], ratio**-1.5)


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

"""Whether two series go together more closely than unrelated ones would.

Two slow series often drift together by chance. What tells a real relation is that the misfit between them does not
drift. So both are filtered until that misfit has no memory (Cochrane and Orcutt, JASA 44, 1949), and compared then.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from fsbench.basics.arrays import Floats

_LAGS, _ROWS_FOR_A_LAG = 4, 10


def z_score(series: Floats, target: Floats) -> float:
    """Their covariance in standard errors. Both are (lines, rows), in the order of time."""
    if target.shape[1] < 4:
        return 0.0
    series, target = _detrended(series), _detrended(target)
    lags = min(_LAGS, target.shape[1] // _ROWS_FOR_A_LAG)
    past = sliding_window_view(_misfit(series, target), lags + 1, axis=1).reshape(-1, lags + 1)
    weights = np.append(-np.linalg.lstsq(past[:, :-1], past[:, -1], rcond=None)[0], 1)
    series, target = (_detrended(sliding_window_view(own, lags + 1, axis=1) @ weights) for own in (series, target))
    products, n = (series * target).sum(axis=0), target.shape[1]
    # Memory that is left, such as a panel's or a season's, shows over all shifts in time (Bartlett's formula).
    by_shift = np.fft.irfft((np.fft.rfft(_misfit(series, target)) * np.fft.rfft(target).conj()).sum(axis=0), n)
    # The products' own squares keep one jump that both share from passing for many.
    variance = max(np.mean(by_shift**2), products @ products)
    return float(products.sum() / np.sqrt(variance)) if variance > 0 else 0.0


def _detrended(lines: Floats) -> Floats:
    """A steady rise is no evidence, since any two series that have one share it."""
    time = np.linspace(-1, 1, lines.shape[1])
    return (lines - lines.mean(axis=1, keepdims=True) - np.outer(lines @ time / (time @ time), time)).round(12)


def _misfit(series: Floats, target: Floats) -> Floats:
    return series - target * (series * target).sum() / max(np.square(target).sum(), 1e-300)

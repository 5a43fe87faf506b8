"""Whether held-out predictions follow the target more closely than chance would have them.

The statistic is the covariance between the target and the ranks of the predictions, added up over all repeats; for two
classes that is the mean ROC AUC, less one half, on another scale. Its variance under chance comes from the rows,
so more repeats of the same rows, more rows of the same subject or more days of the same spell add no false certainty.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fsbench.basics import series
from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.cleaning.ranks import mid_ranks
from fsbench.data.table import Table

LEVEL = 0.02
_MOST_CLASSES = 100
# Choosing among many columns strengthens the effect of each row on the model. On simulated noise of 10 to 1,000
# columns, a fixed model's factor of 1 gave up to 5% of false alarms, and this one gives 2% or fewer.
_SELECTION = 2
_IN_TIME = 2  # On simulated unrelated series, the variance of the held-out z-score was from 1 to about this.


class HeldOut(NamedTuple):
    """One repeat's predictions.

    Attributes:
        rows: The held-out rows' positions in the table.
        predicted: Their predicted class codes or values.
        confidence: (1, rows) about the second of two classes, or (classes, rows); None if the model gives only labels.
    """

    rows: Ints
    predicted: Floats
    confidence: Floats | None


def p_value(table: Table, repeats: Sequence[HeldOut]) -> float:
    """One-sided: the chance of predictions this good, if no column said anything about the target."""
    counted, target = _counted_classes(table), target_lines(table)
    votes, within, times = np.zeros_like(target), np.zeros_like(target), np.zeros(len(table.y))
    for repeat in repeats:
        votes[:, repeat.rows] += centred_ranks(_outputs(repeat, counted))
        if table.time is not None:
            within[:, repeat.rows] += centred_ranks(target[:, repeat.rows])
        times[repeat.rows] += 1
    z = z_score(table, votes, target)
    if table.time is not None:  # Rows never swap roles. Each repeat's stretch of time has its own level, which goes.
        order = np.flatnonzero(times)[table.time[times > 0].argsort(kind="stable")]
        z = min(z, series.z_score(votes[:, order] / times[order], within[:, order] / times[order]) / _IN_TIME**0.5)
        return upper_tail(z)
    # A pair of rows that agree by chance counts twice when each is tested by a model that was trained on the other.
    # The share of such pairs grows toward 1 with the repeats.
    tested = times.mean() / len(repeats)
    exchanges = (len(repeats) - 1) * tested * (1 - tested)
    return upper_tail(z / math.sqrt(1 + _SELECTION * exchanges / (exchanges + 1)))


def z_score(table: Table, votes: Floats, target: Floats) -> float:
    """The covariance of centred lines in standard errors, if the order of the rows meant nothing."""
    variance = _variance_of_groups(votes, target, table.groups)
    if table.weights is not None:  # The heavy rows may be those with the boldest votes.
        variance = max(variance, np.square((votes * target).sum(axis=0)).sum())
    return (votes * target).sum() / math.sqrt(variance) if variance > 0 else -math.inf


def upper_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def target_lines(table: Table) -> Floats:
    """The target's ranks, or an indicator for each class that counts; centred, and times the rows' weights."""
    classes = _counted_classes(table)
    lines = centred_ranks(table.target.plain[None]) if classes is None else table.y == classes[:, None]
    centred = lines - np.average(lines, 1, table.weights, keepdims=True)
    return centred if table.weights is None else centred * table.weights / table.weights.mean()


def centred_ranks(values: Array) -> Floats:
    """Each line's ranks, from about −1/2 to 1/2. Equal values share theirs, and a missing value gets 0."""
    ranks = np.zeros(values.shape)
    for line, own in zip(values, ranks, strict=True):
        known = ~np.isnan(line)
        own[known] = mid_ranks(line[known]) / max(known.sum(), 1) - 0.5
    return ranks


def _counted_classes(table: Table) -> Ints | None:
    """The second of two classes, or the commonest of more; None for a continuous target."""
    if len(table.classes) <= 2:
        return np.array([1]) if table.classes else None
    return np.sort(np.bincount(table.y).argsort()[-_MOST_CLASSES:])


def _outputs(repeat: HeldOut, classes: Ints | None) -> Array:
    if classes is None:
        return repeat.predicted[None]
    if repeat.confidence is None:
        return (repeat.predicted == classes[:, None]).astype(float)
    return repeat.confidence if len(classes) == 1 else repeat.confidence[classes]


def _variance_of_groups(votes: Floats, target: Floats, groups: Ints | None) -> float:
    """With the target shuffled, but as alike within each group as it is in the table."""
    own_votes, own_target = votes @ votes.T, target @ target.T
    variance = float((own_votes * own_target).sum()) / (target.shape[1] - 1)
    if groups is None:
        return variance
    sizes = np.bincount(groups)
    group_votes, group_target = (np.array([np.bincount(groups, line) for line in part]) for part in (votes, target))
    between_pairs = (group_target @ group_target.T - own_target) / max(int(sizes @ (sizes - 1)), 1)
    return variance + max(float(((group_votes @ group_votes.T - own_votes) * between_pairs).sum()), 0)

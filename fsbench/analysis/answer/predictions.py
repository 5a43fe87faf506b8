"""The held-out predictions of all repeats, summed up for a reader."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fsbench.analysis.answer.chance import HeldOut
from fsbench.basics.arrays import Floats, Ints
from fsbench.data.table import Table
from fsbench.evaluation.metrics import Scorer

FALSE_POSITIVE_RATES = np.linspace(0, 1, 201)
_FEWEST_ROWS = 40  # Among fewer, one row often has half of the squared error by chance.


def mean_roc(table: Table, repeats: Sequence[HeldOut], label: int) -> Floats | None:
    """The true positive rate of one class against the rest at each of `FALSE_POSITIVE_RATES`, averaged over repeats."""
    curves = []
    for rows, _, confidence in repeats:
        members = table.y[rows] == label
        if confidence is None or members.all() or not members.any():
            continue
        sure = confidence[label] if len(confidence) > 1 else confidence[0] * (2 * label - 1)
        level = np.unique(-sure, return_inverse=True)[1]
        false, true = (np.append(0, np.bincount(level, part).cumsum() / part.sum()) for part in (~members, members))
        curves.append(np.interp(FALSE_POSITIVE_RATES, false, true))
    return np.mean(curves, axis=0) if curves else None


def confusion_shares(table: Table, repeats: Sequence[HeldOut], labels: Ints) -> Floats:
    """For each true class among `labels`, the share of its held-out rows that were predicted as each of `labels`."""
    truth = table.y[np.concatenate([repeat.rows for repeat in repeats])]
    predicted = np.concatenate([repeat.predicted for repeat in repeats])
    actual, called = ((codes == labels[:, None]).astype(float) for codes in (truth, predicted))
    return actual @ called.T / np.maximum(actual.sum(axis=1, keepdims=True), 1)


def mean_predictions(repeats: Sequence[HeldOut]) -> tuple[Ints, Floats]:
    """Each row that was ever held out, and the mean of its predictions."""
    rows = np.concatenate([repeat.rows for repeat in repeats])
    times = np.bincount(rows)
    sums = np.bincount(rows, np.concatenate([repeat.predicted for repeat in repeats]))
    tested = np.flatnonzero(times)
    return tested, sums[tested] / times[tested]


def odd_row(table: Table, repeats: Sequence[HeldOut], metric: str) -> dict[str, Any] | None:
    """The row with more squared error than all others together, as the user numbers it, and the score without it."""
    tested, predicted = mean_predictions(repeats)
    errors = np.square(predicted - table.y[tested]) * (1 if table.weights is None else table.weights[tested])
    if len(tested) < _FEWEST_ROWS or 2 * errors.max() <= errors.sum():
        return None
    row = tested[errors.argmax()]
    splits = [(tested, repeat.rows[repeat.rows != row]) for repeat in repeats]
    outputs = np.concatenate([repeat.predicted[repeat.rows != row] for repeat in repeats])
    score = Scorer(metric, table.y, splits, n_classes=0, weights=table.weights).scores(outputs[None, None]).item()
    return {"row": int(row + 1 if table.source_rows is None else table.source_rows[row]), "score_without": score}

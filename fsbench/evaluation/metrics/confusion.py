"""Measures of one set of predictions. They need no compiled code, and no matrix of classes × classes."""

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints


def label_error(truth: Ints, predicted: Array, metric: str) -> float:
    """1 − balanced accuracy over the classes that occur, if that is the metric, and otherwise 1 − accuracy."""
    if metric != "balanced_accuracy":
        return np.count_nonzero(truth != predicted) / len(truth)
    actual = np.bincount(truth)
    hits = np.bincount(truth, truth == predicted)
    return float(1 - np.mean(hits[actual > 0] / actual[actual > 0]))


def class_measures(truth: Ints, predicted: Array, n_classes: int) -> dict[str, float]:
    """Of two classes the last is positive; more are averaged one against the rest. 0/0 counts as 0."""
    hits, actual, called = (np.bincount(y, minlength=n_classes) for y in (truth[truth == predicted], truth, predicted))
    negatives = len(truth) - actual
    by_class = {
        "precision": _ratio(hits, called),
        "sensitivity": _ratio(hits, actual),
        "specificity": _ratio(negatives - (called - hits), negatives),
        "f_score": _ratio(2 * hits, actual + called),
    }
    return {name: float(values[-1] if n_classes == 2 else values.mean()) for name, values in by_class.items()}


def precision_recall_f1(
    truth: Ints, predicted: Array, n_classes: int, positive: int, weights: Floats | None = None
) -> list[float]:
    """As in scikit-learn: those of the `positive` of two classes, or the means over the classes that occur."""
    weights = np.ones(len(truth)) if weights is None else weights
    actual, called = (np.bincount(y, weights, n_classes) for y in (truth, predicted))
    hits = np.bincount(truth, weights * (truth == predicted), n_classes)
    counted = [positive] if n_classes == 2 else actual + called > 0
    return [float(_ratio(hits, whole)[counted].mean()) for whole in (called, actual, (actual + called) / 2)]


def roc_auc(truth: Ints, confidence: Floats, weights: Floats | None = None) -> float | None:
    """The mean over the classes that occur, each against the rest; None if only one does.

    `confidence` has a line for each class or, of two classes, one for the second.
    """
    weights, areas = np.ones(len(truth)) if weights is None else weights, []
    for label, line in enumerate(confidence, start=len(confidence) == 1):
        level = np.unique(line, return_inverse=True)[1]
        members, others = (np.bincount(level, weights * side) for side in (truth == label, truth != label))
        if pairs := members.sum() * others.sum():
            areas.append(members @ (others.cumsum() - others / 2) / pairs)  # A tie counts as half a win.
    return float(np.mean(areas)) if areas else None


def _ratio(part: Array, whole: Array) -> Floats:
    return part / np.where(whole > 0, whole, 1)

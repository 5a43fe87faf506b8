"""Measures of one set of predicted labels. They need no compiled code, and no matrix of classes × classes."""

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


def _ratio(part: Array, whole: Array) -> Floats:
    return part / np.maximum(whole, 1)

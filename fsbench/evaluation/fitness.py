"""The number that a subset search minimises, and the measures read from a confusion matrix."""

from typing import Literal

import numpy as np

from fsbench.arrays import Array, Floats, Ints
from fsbench.settings import Settings, setting

Metric = Literal["accuracy", "balanced_accuracy"]


class Fitness(Settings):
    """error_weight · (1 − metric) + size_weight · |S| / d. A null `size_weight` is 1 − error_weight."""

    group = "fitness"
    error_weight: float = setting(0.99, above=0, high=1)
    size_weight: float | None = setting(None, low=0)
    metric: Metric = "accuracy"

    @property
    def weights(self) -> tuple[float, float]:
        rest = round(1 - self.error_weight, 12)
        return self.error_weight, rest if self.size_weight is None else self.size_weight


def confusion_matrix(truth: Ints, predicted: Array, n_classes: int) -> Ints:
    """Rows are true classes and columns predicted ones."""
    return np.bincount(truth * n_classes + predicted, minlength=n_classes**2).reshape(n_classes, n_classes)


def error_of(confusion: Ints, metric: Metric) -> float:
    if metric == "accuracy":
        rows = int(confusion.sum())
        return (rows - int(confusion.trace())) / rows
    rows_by_class = confusion.sum(axis=1)
    present = rows_by_class > 0
    return float(1 - np.mean(confusion.diagonal()[present] / rows_by_class[present]))


def class_measures(confusion: Ints) -> dict[str, float]:
    """Of two classes the last is positive; more are averaged one against the rest. 0/0 counts as 0."""
    hits, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    negatives = confusion.sum() - actual
    by_class = {
        "precision": _ratio(hits, called),
        "sensitivity": _ratio(hits, actual),
        "specificity": _ratio(negatives - (called - hits), negatives),
        "f_score": _ratio(2 * hits, actual + called),
    }
    return {name: float(values[-1] if len(hits) == 2 else values.mean()) for name, values in by_class.items()}


def _ratio(part: Array, whole: Array) -> Floats:
    return part / np.maximum(whole, 1)

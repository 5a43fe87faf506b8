"""Measures of one set of predicted labels, from three counts for each class. They need no compiled code."""

from typing import NamedTuple, Self

import numpy as np

from fsbench.arrays import Array, Floats, Ints


class ClassCounts(NamedTuple):
    """The diagonal, row sums and column sums of a confusion matrix, which itself could be too large to hold."""

    hits: Ints
    actual: Ints
    predicted: Ints

    @classmethod
    def of(cls, truth: Ints, predicted: Array, n_classes: int) -> Self:
        return cls(
            *(np.bincount(codes, minlength=n_classes) for codes in (truth[truth == predicted], truth, predicted))
        )

    def error(self, metric: str) -> float:
        """1 − accuracy, or 1 − balanced accuracy over the classes that occur."""
        if metric != "balanced_accuracy":
            rows = int(self.actual.sum())
            return (rows - int(self.hits.sum())) / rows
        present = self.actual > 0
        return float(1 - np.mean(self.hits[present] / self.actual[present]))

    def measures(self) -> dict[str, float]:
        """Of two classes the last is positive; more are averaged one against the rest. 0/0 counts as 0."""
        hits, actual, predicted = self
        negatives = actual.sum() - actual
        by_class = {
            "precision": _ratio(hits, predicted),
            "sensitivity": _ratio(hits, actual),
            "specificity": _ratio(negatives - (predicted - hits), negatives),
            "f_score": _ratio(2 * hits, actual + predicted),
        }
        return {name: float(values[-1] if len(hits) == 2 else values.mean()) for name, values in by_class.items()}


def _ratio(part: Array, whole: Array) -> Floats:
    return part / np.maximum(whole, 1)

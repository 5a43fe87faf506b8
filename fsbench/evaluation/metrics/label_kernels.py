"""Compiled metrics of predicted labels: accuracy, balanced accuracy, F1 and the Matthews correlation."""

import math

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.compiled.compiling import kernel, signed, unsigned

NAMES = ("accuracy", "balanced_accuracy", "f1", "matthews_corrcoef")
_ACCURACY, _BALANCED, _F1, _MATTHEWS = range(4)


@kernel
def _count_two(values: Floats, truth: Ints, threshold: float, hits: Ints, predicted: Ints) -> None:
    ones = both = actual = 0
    for i in range(len(truth)):
        called = signed(values[i] > threshold)
        ones += called
        both += called & truth[i]
        actual += truth[i]
    predicted[0], predicted[1] = len(truth) - ones, ones
    hits[0], hits[1] = len(truth) - ones - actual + both, both


@kernel
def _highest_class(outputs: Floats, highest: Floats, labels: Ints) -> None:
    """Ties go to the lowest class. A single row of outputs holds the labels themselves."""
    for i in range(len(labels)):
        highest[i] = outputs[0, i]
        labels[i] = signed(outputs[0, i]) if len(outputs) == 1 else 0
    for label in range(1, len(outputs)):
        for i in range(len(labels)):
            labels[i] = label if outputs[label, i] > highest[i] else labels[i]
            highest[i] = max(outputs[label, i], highest[i])


@kernel
def _from_counts(which: int, positive: int, hits: Ints, predicted: Ints, starts: Ints) -> float:
    rows = float(starts[len(hits)] - starts[0])
    right = total = counted = both = actual_squares = predicted_squares = 0.0
    for label in range(len(hits)):
        actual, called = float(starts[label + 1] - starts[label]), float(predicted[label])
        right += hits[label]
        both += actual * called
        actual_squares += actual * actual
        predicted_squares += called * called
        if which == _BALANCED and actual:
            total += hits[label] / actual
            counted += 1
        elif which == _F1 and actual + called and (len(hits) > 2 or label == positive):
            total += 2 * hits[label] / (actual + called)
            counted += 1
    if which == _ACCURACY:
        return right / rows
    if which == _MATTHEWS:
        spread = (rows * rows - actual_squares) * (rows * rows - predicted_squares)
        return (right * rows - both) / math.sqrt(spread) if spread else 0.0
    return total / counted if counted else 0.0


def score(
    outputs: Floats,
    logits: bool,
    which: int,
    positive: int,
    truth: Ints,
    starts: Array,
    work: Floats,
    counts: Ints,
    out: Floats,
) -> None:
    n_classes, n_tests = starts.shape[1] - 1, len(truth)
    hits, predicted = counts[:n_classes], counts[n_classes : 2 * n_classes]
    labels = counts[2 * n_classes : 2 * n_classes + n_tests]
    for mask in range(len(outputs)):
        if n_classes > 2:
            _highest_class(outputs[mask], work, labels)
        for split in range(len(starts)):
            first, end = starts[split, 0], starts[split, n_classes]
            if n_classes == 2:
                _count_two(outputs[mask, 0, first:end], truth[first:end], 0.0 if logits else 0.5, hits, predicted)
            else:
                for label in range(2 * n_classes):
                    counts[label] = 0
                for i in range(unsigned(first), unsigned(end)):
                    predicted[unsigned(labels[i])] += 1
                    hits[unsigned(labels[i])] += labels[i] == truth[i]
            out[split, mask] = _from_counts(which, positive, hits, predicted, starts[split])

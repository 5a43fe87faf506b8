"""Compiled metrics of predicted labels: accuracy, balanced accuracy, F1 and the Matthews correlation."""

import math

from fsbench.basics.arrays import Floats, Ints
from fsbench.compiled.compiling import kernel, signed

NAMES = ("accuracy", "balanced_accuracy", "f1", "matthews_corrcoef")
_ACCURACY, _BALANCED, _F1, _MATTHEWS = range(4)


@kernel
def _count_two(values: Floats, truth: Ints, threshold: float, hits: Floats, predicted: Floats) -> None:
    ones = both = actual = 0
    for i in range(len(truth)):
        called = signed(values[i] > threshold)
        ones += called
        both += called & truth[i]
        actual += truth[i]
    predicted[0], predicted[1] = len(truth) - ones, ones
    hits[0], hits[1] = len(truth) - ones - actual + both, both


@kernel
def _count_many(labels: Ints, truth: Ints, counts: Ints, hits: Floats, predicted: Floats) -> None:
    """Adding whole numbers in memory is far quicker than adding floats."""
    for place in range(len(counts)):
        counts[place] = 0
    for i in range(len(truth)):
        counts[2 * labels[i] + (labels[i] == truth[i])] += 1
    for label in range(len(hits)):
        hits[label], predicted[label] = counts[2 * label + 1], counts[2 * label] + counts[2 * label + 1]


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
def _from_counts(which: int, positive: int, hits: Floats, predicted: Floats, totals: Floats) -> float:
    rows = all_called = right = total = counted = both = actual_squares = predicted_squares = 0.0
    for label in range(len(hits)):
        actual, called = totals[label], predicted[label]
        rows, all_called = rows + actual, all_called + called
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
        spread = (rows * rows - actual_squares) * (all_called * all_called - predicted_squares)
        return (right * rows - both) / math.sqrt(spread) if spread else 0.0
    return total / counted if counted else 0.0


def score(
    outputs: Floats,
    logits: bool,
    which: int,
    positive: int,
    truth: Ints,
    weights: Floats,
    bounds: Ints,
    totals: Floats,
    work: Floats,
    labels: Ints,
    counts: Ints,
    out: Floats,
) -> None:
    """`weights` may be empty. `totals` is (splits, classes): the weight of each class's test rows."""
    n_classes, threshold = totals.shape[1], 0.0 if logits else 0.5
    hits, predicted, highest = work[:n_classes], work[n_classes : 2 * n_classes], work[2 * n_classes :]
    for mask in range(len(outputs)):
        if n_classes > 2:
            _highest_class(outputs[mask], highest, labels)
        for split in range(len(totals)):
            first, end = bounds[split], bounds[split + 1]
            if n_classes == 2 and not len(weights):
                _count_two(outputs[mask, 0, first:end], truth[first:end], threshold, hits, predicted)
            elif not len(weights):
                _count_many(labels[first:end], truth[first:end], counts, hits, predicted)
            else:
                for label in range(2 * n_classes):
                    work[label] = 0.0
                for i in range(first, end):
                    label = labels[i] if n_classes > 2 else signed(outputs[mask, 0, i] > threshold)
                    predicted[label] += weights[i]
                    hits[label] += weights[i] * (label == truth[i])
            out[split, mask] = _from_counts(which, positive, hits, predicted, totals[split])

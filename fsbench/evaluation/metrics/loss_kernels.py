"""Compiled metrics that add up a loss for each row: log loss, the Brier score, and squared and absolute error."""

import math

from fsbench.basics.arrays import Floats, Ints
from fsbench.compiled.compiling import kernel, unsigned
from fsbench.compiled.elementary import exp, log

NAMES = ("neg_log_loss", "neg_brier_score", "neg_mean_squared_error", "neg_mean_absolute_error", "r2")
_LOG_LOSS, _BRIER, _SQUARED, _ABSOLUTE, _R2 = range(5)
_EPSILON = 2.0**-52  # scikit-learn keeps a probability this far from 0 and 1.
_LANES = 32


def probabilities(logits: Floats, work: Floats, out: Floats) -> None:
    """The logistic function of a single row of logits, or the softmax of several."""
    _, n_outputs, n_tests = logits.shape
    highest, total = work[:n_tests], work[n_tests : 2 * n_tests]
    for mask in range(len(logits)):
        if n_outputs == 1:
            for i in range(n_tests):
                out[mask, 0, i] = 1 / (1 + exp(-logits[mask, 0, i]))
            continue
        for i in range(n_tests):
            highest[i], total[i] = logits[mask, 0, i], 0.0
        for label in range(1, n_outputs):
            for i in range(n_tests):
                highest[i] = max(highest[i], logits[mask, label, i])
        for label in range(n_outputs):
            for i in range(n_tests):
                out[mask, label, i] = weight = exp(logits[mask, label, i] - highest[i])
                total[i] += weight
        for label in range(n_outputs):
            for i in range(n_tests):
                out[mask, label, i] /= total[i]


@kernel
def _sum(values: Floats) -> float:
    """Adds in a fixed order that vector instructions can follow, and overwrites `values`."""
    whole = len(values) // _LANES * _LANES
    lanes = values[:_LANES]
    for start in range(_LANES, whole, _LANES):
        block = values[start : start + _LANES]
        for lane in range(_LANES):
            lanes[lane] += block[lane]
    total = 0.0
    for i in range(min(whole, _LANES)):
        total += values[i]
    for i in range(whole, len(values)):
        total += values[i]
    return total


@kernel
def _square(x: float) -> float:
    return x * x


@kernel
def _row_losses(outputs: Floats, which: int, truth: Floats, losses: Floats) -> None:
    first = outputs[0]
    if which == _LOG_LOSS:
        if len(outputs) == 1:
            for i in range(len(truth)):
                losses[i] = first[i] if truth[i] else 1 - first[i]
        else:
            for i in range(len(truth)):
                losses[i] = outputs[unsigned(truth[i]), i]
        for i in range(len(truth)):
            losses[i] = -log(min(max(losses[i], _EPSILON), 1 - _EPSILON))
    elif which == _ABSOLUTE:
        for i in range(len(truth)):
            losses[i] = abs(first[i] - truth[i])
    elif len(outputs) == 1:
        for i in range(len(truth)):
            losses[i] = _square(first[i] - truth[i])
    else:
        for i in range(len(truth)):
            losses[i] = 0.0
        for label in range(len(outputs)):
            for i in range(len(truth)):
                losses[i] += _square(outputs[label, i] - (truth[i] == label))


def score(
    outputs: Floats,
    which: int,
    truth: Floats,
    weights: Floats,
    bounds: Ints,
    divisors: Floats,
    work: Floats,
    out: Floats,
) -> None:
    """`weights` may be empty. A split's divisor is its rows' weight or, for R², their sum of squares about the mean."""
    for mask in range(len(outputs)):
        _row_losses(outputs[mask], which, truth, work)
        for i in range(len(weights)):
            work[i] *= weights[i]
        for split in range(len(divisors)):
            total = _sum(work[bounds[split] : bounds[split + 1]])
            if which != _R2:
                out[split, mask] = -total / divisors[split]
            elif divisors[split]:
                out[split, mask] = 1 - total / divisors[split]
            else:
                out[split, mask] = 1.0 if total == 0 else 0.0 if total > 0 else math.nan

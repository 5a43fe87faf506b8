"""What each loss starts from, and what its scores mean. Its gradients are in `kernels/losses.py`, under its name."""

import math

import numpy as np

from fsbench.basics.arrays import Array, Floats

_RAREST = 1e-15  # The share of a class that no train row has.
_LONGEST_STEP = 5.0  # Of a logit. Newton's method overshoots without limit where a hessian is near 0.


class Squared:
    """A row's score is its prediction. All rows begin with the scores in `start`."""

    name, longest_step = "squared", np.inf

    def __init__(self, y: Array, weights: Floats, n_classes: int) -> None:
        self.start = np.array([(weights * y).sum() / weights.sum()])

    def outputs(self, scores: Floats) -> Floats:
        """From (rows, scores) to (outputs, rows)."""
        return scores.T


class Logistic(Squared):
    """A row's score is the logit of the second class."""

    name, longest_step = "logistic", _LONGEST_STEP

    def __init__(self, y: Array, weights: Floats, n_classes: int) -> None:
        first, second = _shares(y, weights, 2)
        self.start = np.array([math.log(second / first)])  # NumPy's logarithm differs between processors.


class Softmax(Squared):
    """A row's scores are the probabilities of the classes. A step multiplies them, which spares an `exp` for each."""

    name, longest_step = "softmax", _LONGEST_STEP

    def __init__(self, y: Array, weights: Floats, n_classes: int) -> None:
        self.start = _shares(y, weights, n_classes)

    def outputs(self, scores: Floats) -> Floats:
        return np.log(scores.T)


def objective_for(y: Array, weights: Floats, n_classes: int) -> Squared:
    return {0: Squared, 1: Logistic, 2: Logistic}.get(n_classes, Softmax)(y, weights, n_classes)


def _shares(y: Array, weights: Floats, n_classes: int) -> Floats:
    return np.maximum(np.bincount(y, weights, n_classes) / weights.sum(), _RAREST)

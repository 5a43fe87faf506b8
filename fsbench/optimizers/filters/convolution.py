"""A stand-in for CNN-CNN, built from the abstract of Alabsi, Anbar and Rihan, Sensors 23:6507, 2023.

A small convolutional network ranks the columns. The run's classifier takes the place of the second network.
"""

import math

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, is_continuous, numeric
from fsbench.optimizers.filters.ranking import BestPrefix, best_first

_LARGEST = 50_000_000


class Network:
    """Convolution of width 3 along the columns, ReLU, and a softmax layer. The kernel's last row is its bias."""

    def __init__(self, dim: int, filters: int, n_classes: int, rng: np.random.Generator) -> None:
        self.kernel = _glorot((4, filters), 3 + 3 * filters, rng)
        self.kernel[3] = 0
        self.dense = _glorot((dim * filters, n_classes), dim * filters + n_classes, rng)
        self.bias = np.zeros(n_classes, dtype=np.float32)

    def activations(self, X: Floats) -> tuple[Floats, Floats]:
        """The zero-padded window at each position, as 4 × (rows · dim), and the rows × (dim · filters) outputs."""
        windows = np.zeros((4, *X.shape), dtype=X.dtype)
        windows[0, :, 1:], windows[1], windows[2, :, :-1], windows[3] = X[:, :-1], X, X[:, 1:], 1
        flat = windows.reshape(4, -1)
        hidden = (flat.T @ self.kernel).reshape(len(X), -1)
        hidden *= hidden > 0
        return flat, hidden

    def descend(self, X: Floats, y: Array, rate: float) -> None:
        """One step down the batch's mean cross-entropy. `y` holds labels, or each row's chance of class 1."""
        windows, hidden = self.activations(X)
        logits = hidden @ self.dense + self.bias
        error = np.exp(logits - logits.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        if is_continuous(y):
            error -= np.column_stack([1 - y, y])
        else:
            error[np.arange(len(y)), y] -= 1
        error *= rate / len(y)
        back = error @ self.dense.T
        back *= hidden > 0
        self.kernel -= windows @ back.reshape(-1, self.kernel.shape[1])
        self.dense -= hidden.T @ error
        self.bias -= error.sum(axis=0)


class ConvolutionRanking(BestPrefix):
    # The CBDA paper gives these two; the rest of the network is our choice.
    learning_rate: float = setting(0.01, above=0, high=1)
    batch_size: int = setting(64, low=1)
    filters: int = setting(16, low=1, high=256)
    epochs: int = setting(50, low=1)

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        """By the mean activation at a column's position, over rows and filters."""
        table, y = numeric(rows), _quantiles(rows.y) if is_continuous(rows.y) else classes(rows.y)
        X = table.standardised().astype(np.float32)
        # No table is too wide for the default of 64 rows a batch and 16 filters.
        if (per_column := min(self.batch_size, len(y)) * self.filters) > 1024 and per_column * X.shape[1] > _LARGEST:
            raise InputError(
                f"a batch would have {per_column * X.shape[1]:,} activations, and the limit is {_LARGEST:,}; "
                "lower optimizer.batch_size or optimizer.filters"
            )
        network = Network(X.shape[1], self.filters, 2 if is_continuous(y) else y.max() + 1, rng)
        cuts = range(self.batch_size, len(y), self.batch_size)
        with np.errstate(over="ignore", invalid="ignore"):
            for _ in range(self.epochs):
                for batch in np.split(rng.permutation(len(y)), cuts):
                    network.descend(X[batch], y[batch], self.learning_rate)
            summed = sum(network.activations(part)[1].sum(axis=0, dtype=float) for part in np.split(X, cuts))
        if not np.isfinite(summed).all():
            raise InputError(f"the network diverged; set optimizer.learning_rate below {self.learning_rate}")
        return best_first(table.total(np.reshape(summed, (-1, self.filters)).sum(axis=1)) / np.bincount(table.owner))


def _quantiles(y: Floats) -> Floats:
    """Each value's middle rank in [0, 1]. Unlike a squared loss on the values, this cannot diverge on a wide table."""
    ordered = np.sort(y)
    return (ordered.searchsorted(y) + ordered.searchsorted(y, side="right")) / (2 * len(y))


def _glorot(shape: tuple[int, int], fans: int, rng: np.random.Generator) -> Floats:
    return (math.sqrt(6 / fans) * rng.uniform(-1, 1, shape)).astype(np.float32)

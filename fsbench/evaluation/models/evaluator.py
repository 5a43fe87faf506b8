"""What every model backend is: from subsets of columns to predictions on fixed splits, and so to scores."""

from abc import ABC, abstractmethod
from typing import NamedTuple, Self

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.data.target import Target
from fsbench.evaluation.metrics import Scorer

_OUTPUTS_AT_ONCE = 2**16  # Few enough to stay in the processor's cache until they are scored.


class Rows(NamedTuple):
    """Rows as a model gets them: imputed and scaled.

    Attributes:
        y: The values of a `Target`.
        categorical: Marks the columns of unordered codes.
        weights: How much each row counts, or None if all count the same.
        gaps: Marks the cells of X that were imputed, or None if models are not to know.
    """

    X: Floats
    y: Array
    categorical: Bools
    weights: Floats | None = None
    gaps: Bools | None = None

    @property
    def target(self) -> Target:
        return Target.of(self.y)

    @property
    def plain(self) -> Self:
        """With the target in its form for screening and for filters."""
        return self._replace(y=self.target.plain)

    def take(self, rows: Ints | Bools | slice) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        gaps = None if self.gaps is None else self.gaps[rows]
        return self._replace(X=self.X[rows], y=self.y[rows], weights=weights, gaps=gaps)

    def columns(self, which: Ints | Bools) -> Self:
        gaps = None if self.gaps is None else self.gaps[:, which]
        return self._replace(X=self.X[:, which], categorical=self.categorical[which], gaps=gaps)


class Evaluator(ABC):
    """Fits one model on each split's train rows, with the columns of each mask, and predicts its test rows.

    Masks are C-contiguous booleans, (masks, columns), and none is empty.

    Attributes:
        logits: Whether outputs about classes are logits, and not probabilities.
    """

    logits: bool = False

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer) -> None:
        self.rows, self.splits, self.scorer = rows, splits, scorer
        self._masks_at_once = max(1, _OUTPUTS_AT_ONCE // (scorer.n_outputs * len(scorer.truth)))

    @abstractmethod
    def outputs(self, masks: Bools) -> Floats:
        """The predictions, (masks, outputs, test rows), as `Scorer` describes them."""

    def scores(self, masks: Bools) -> Floats:
        """Each mask's mean score over the splits."""
        if len(masks) <= (step := self._masks_at_once):
            return self.scorer.scores(self.outputs(masks), self.logits)
        parts = (self.outputs(masks[start : start + step]) for start in range(0, len(masks), step))
        return np.concatenate([self.scorer.scores(outputs, self.logits) for outputs in parts])

    def errors(self, masks: Bools) -> Floats:
        """The scores on the fitness's scale, where 0 is perfect."""
        return self.scorer.errors(self.scores(masks))

    def predict(self, mask: Bools) -> list[Array]:
        """For each split, the classes or values that one mask predicts for its test rows."""
        return np.split(self.scorer.labels(self.outputs(mask[None])[0], self.logits), self.scorer.bounds[1:-1])

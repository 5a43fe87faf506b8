"""What every model backend is: from subsets of columns to predictions on fixed splits, and so to scores."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Split
from fsbench.evaluation.metrics import Scorer

_OUTPUTS_AT_ONCE = 2**16  # Few enough to stay in the processor's cache until they are scored.


class Rows(NamedTuple):
    """Rows with no missing value. `categorical` marks columns of unordered codes.

    `y` holds class codes from 0 as integers, or a continuous target as floats.
    """

    X: Floats
    y: Array
    categorical: Bools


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

    def split_errors(self, mask: Bools) -> Floats:
        """One mask's error on each split where the metric is defined."""
        return self.scorer.errors(self.scorer.by_split(self.outputs(mask[None]), self.logits)[self.scorer.defined, 0])

    def predict(self, mask: Bools) -> list[Array]:
        """For each split, the classes or values that one mask predicts for its test rows."""
        return np.split(self.scorer.labels(self.outputs(mask[None])[0], self.logits), self.scorer.bounds[1:-1])

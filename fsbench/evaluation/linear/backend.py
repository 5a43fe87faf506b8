"""What the four backends share: a kernel scores the subsets that it can, and NumPy fits the rest."""

from abc import abstractmethod

import numpy as np

from fsbench.arrays import Array, Bools, Floats, Ints, Split
from fsbench.errors import InputError
from fsbench.evaluation.evaluator import Evaluator, Rows
from fsbench.evaluation.linear.design import Design, Subset
from fsbench.evaluation.metrics import Scorer

MAX_CLASSES = 1000


class LinearEvaluator(Evaluator):
    """A model whose fit on a split depends on that split's train rows alone."""

    _dense_cells: float = 2**19  # Indicators that would fill more cells than this are kept sparse.

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer, scales: Floats | None) -> None:
        if scorer.n_classes > MAX_CLASSES:
            raise InputError(
                f"the target has {scorer.n_classes:,} classes, and this model takes at most {MAX_CLASSES:,}. "
                "If the target is a quantity, use regressor=auto; otherwise use classifier=knn"
            )
        if scales is not None and np.shape(scales) != (shape := (len(splits), rows.X.shape[1])):
            raise ValueError(f"scales must be (splits, columns) = {shape}, not {np.shape(scales)}")
        super().__init__(rows, splits, scorer)
        self.logits = scorer.n_classes > 0
        self._scales = None if scales is None else np.ascontiguousarray(scales, dtype=float)

    def outputs(self, masks: Bools) -> Floats:
        return np.array([self.outputs_in_numpy(mask, range(len(self.splits))) for mask in masks])

    def outputs_in_numpy(self, mask: Bools, splits: range) -> Floats:
        """One mask's outputs on some of the splits, (outputs, their test rows), without a kernel."""
        subset = Subset(self.rows, mask, self._dense_cells)
        return np.hstack([self._split_outputs(subset, split) for split in splits])

    def _split_outputs(self, subset: Subset, split: int) -> Floats:
        train, test = self.splits[split]
        train = self._counted(train)
        design = subset.design((train, test), None if self._scales is None else self._scales[split])
        if not self.logits:
            return self._fit(design, self.rows.y[train], np.empty(0, dtype=np.intp))
        classes, labels = np.unique(self.rows.y[train], return_inverse=True)
        logits = np.full((max(self.scorer.n_classes, 2), len(test)), -np.inf)
        logits[classes] = self._fit(design, labels, classes) if len(classes) > 1 else 0.0
        return logits if len(logits) > 2 else logits[1:] - logits[:1]

    def _counted(self, train: Ints) -> Ints:
        """The train rows that count in a fit."""
        return train

    @abstractmethod
    def _fit(self, design: Design, y: Array, classes: Ints) -> Floats:
        """The test rows' logits, (classes, test rows), or predicted values. Labels in `y` are places in `classes`."""


def checked(name: str, value: float, low: float, high: float) -> float:
    if not (isinstance(value, int | float | np.number) and low <= value <= high):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)

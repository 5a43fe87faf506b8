"""What the four backends share: a kernel scores the subsets that it can, and NumPy fits the rest."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.evaluation.linear.design import Design, Subset
from fsbench.evaluation.linear.needs import Needs
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows

if TYPE_CHECKING:
    from fsbench.compiled.structs import Filled
    from fsbench.evaluation.linear.banks import Bank

MAX_CLASSES = 1000


class LinearEvaluator(Evaluator):
    """A model whose fit on a split depends on that split's train rows alone.

    An evaluator keeps working memory, so only one thread may use it at a time.
    """

    _kernel_name: str  # module:function, within the package of kernels.
    _takes_weights = False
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
        self.logits, self._mask_shape = scorer.n_classes > 0, rows.X.shape[1:]
        self._weights = rows.weights.astype(float) if self._takes_weights and rows.weights is not None else None
        if self._weights is not None and not all(self._weights[train].any() for train, _ in splits):
            raise InputError("all train rows of a split have a weight of 0; leave out the rows that have none")
        self._levels: dict[int, Ints] = {}
        self._scales = None if scales is None else np.ascontiguousarray(scales, dtype=float)

    def outputs(self, masks: Bools) -> Floats:
        masks = self._checked(masks)
        out = np.empty((len(masks), self.scorer.n_outputs, len(self.scorer.truth)))
        for store, model, start, bank, _ in self._calls:
            if self._kernel(store, model, masks, out, start):
                for undone in np.flatnonzero(np.isnan(out[:, 0, start])):
                    outputs = self.outputs_in_numpy(masks[undone], bank.splits)
                    out[undone, :, start : start + outputs.shape[1]] = outputs
        return out

    def outputs_in_numpy(self, mask: Bools, splits: range) -> Floats:
        """One mask's outputs on some of the splits, (outputs, their test rows), without a kernel."""
        subset = Subset(self.rows, mask, self._levels_of, self._dense_cells)
        return np.hstack([self._split_outputs(subset, split) for split in splits])

    def __getstate__(self) -> dict[str, Any]:
        """Addresses mean nothing to a copy, which sets up its own."""
        return {name: value for name, value in vars(self).items() if name != "_calls" and "kernel" not in name}

    def _checked(self, masks: Bools) -> Bools:
        """The kernels check neither types nor bounds."""
        masks = np.ascontiguousarray(masks, bool)
        if masks.shape[1:] != self._mask_shape:
            raise ValueError(f"masks must be (masks, {self._mask_shape[0]}), not {masks.shape}")
        return masks

    @cached_property
    def _calls(self) -> "list[tuple[int, int, int, Bank, Filled]]":
        """For each bank, the kernel's three numbers, and then the objects that keep their memory alive."""
        from fsbench.evaluation.linear.banks import banks_of  # Loads Numba.

        banks = banks_of(
            self.rows._replace(weights=self._weights), self.splits, self.scorer, self._scales, self._needs()
        )
        return [
            (bank.store.address, model.address, int(self.scorer.bounds[bank.splits[0]]), bank, model)
            for bank, model in zip(banks, map(self._model, banks), strict=True)
        ]

    @cached_property
    def _kernel(self) -> Callable[..., int]:
        from fsbench.evaluation.linear.kernels.entry import compiled

        return compiled(self._kernel_name)

    def _levels_of(self, column: int) -> Ints:
        if column not in self._levels:
            self._levels[column] = np.unique(self.rows.X[:, column], return_inverse=True)[1]
        return self._levels[column]

    def _split_outputs(self, subset: Subset, split: int) -> Floats:
        train, test = self.splits[split]
        train = self._counted(train if self._weights is None else train[self._weights[train] > 0])
        weights = np.ones(len(train)) if self._weights is None else self._weights[train]
        design = subset.design((train, test), None if self._scales is None else self._scales[split])
        if not self.logits:
            return self._fit(design, self.rows.y[train], np.empty(0, dtype=np.intp), weights)
        classes, labels = np.unique(self.rows.y[train], return_inverse=True)
        logits = np.full((max(self.scorer.n_classes, 2), len(test)), -np.inf)
        logits[classes] = self._fit(design, labels, classes, weights) if len(classes) > 1 else 0.0
        return logits if len(logits) > 2 else logits[1:] - logits[:1]

    def _counted(self, train: Ints) -> Ints:
        """The train rows that count in a fit."""
        return train

    @abstractmethod
    def _needs(self) -> Needs: ...

    @abstractmethod
    def _model(self, bank: "Bank") -> "Filled":
        """The kernel's settings and working memory."""

    @abstractmethod
    def _fit(self, design: Design, y: Array, classes: Ints, weights: Floats) -> Floats:
        """The test rows' logits, (classes, test rows), or predicted values. Labels in `y` are places in `classes`."""


def checked(name: str, value: float, low: float, high: float) -> float:
    if not (isinstance(value, int | float | np.number) and low <= value <= high):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)

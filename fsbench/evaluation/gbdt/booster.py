"""One set of train rows, and the trees that any subset of its columns gives."""

import math
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.data.target import Target
from fsbench.evaluation.gbdt.binning import Bins, Levels, learn_levels
from fsbench.evaluation.gbdt.objectives import objective_for
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.gbdt_options import Options

_CELLS_AT_ONCE = 2**16  # Columns are binned in groups that stay in the processor's cache.
_MOST_COPIES = 10


class Trees(NamedTuple):
    """A tree starts with all rows in leaf 0. Its cut number i moves the rows above a bin from one leaf to leaf i + 1.

    Attributes:
        cuts: (trees, cuts, 3): the leaf, the feature and the bin. A cut that was not made has bin 255.
        cut_gains: (trees, cuts).
        values: (trees, leaves, outputs): what each leaf adds.
        outputs: (outputs, test rows): the values or logits that the trees predict.
    """

    cuts: Array
    cut_gains: Floats
    values: Floats
    outputs: Floats

    def gains(self, n_columns: int) -> Floats:
        return np.bincount(self.cuts[:, :, 1].ravel() // 2, self.cut_gains.ravel(), n_columns)

    def added(self, features: Array) -> Floats:
        """What all trees add, (outputs, rows), for other rows' features, (features, rows)."""
        total = np.zeros((features.shape[1], self.values.shape[2]))
        for cuts, values in zip(self.cuts.tolist(), self.values, strict=True):
            leaves = np.zeros(len(total), np.uint8)
            for new, (leaf, feature, last) in enumerate(cuts, 1):
                if last < 255:
                    np.maximum(leaves, ((leaves == leaf) & (features[feature] > last)) * np.uint8(new), out=leaves)
            total += values[leaves]
        return total.T


class Booster:
    """Fits on a split's train rows and predicts its test rows, which follow them in `features`."""

    def __init__(self, rows: Rows, split: Split, n_classes: int, options: Options) -> None:
        train, test = split
        weights = np.ones(len(train)) if rows.weights is None else rows.weights[train]
        if not weights.any():
            weights = np.ones(len(train))
        train, self.weights = train[weights > 0], _as_counts(weights[weights > 0])
        self.rows, self.options, self.order = rows, options, np.concatenate([train, test])
        self.y = Target.of(rows.y[train]).plain
        self.objective = objective_for(self.y, self.weights, n_classes)
        n_columns = rows.X.shape[1]
        self.features = np.zeros((n_columns, 2, -(-len(self.order) // 64) * 64), np.uint8)
        self.bins = Bins(np.empty((n_columns, options.max_bins - 1)), np.empty(n_columns, bool), np.empty(n_columns))
        self.levels: dict[int, Levels] = {}
        self._binned = np.zeros(n_columns, bool)

    def fit(self, mask: Bools) -> Trees:
        from fsbench.evaluation.gbdt.kernels.fitting import fit  # Loads Numba.

        if mask.shape != self._binned.shape or not mask.any():
            raise ValueError(f"a mask must mark some of {len(self._binned)} columns")
        if (new := np.flatnonzero(mask & ~self._binned)).size:
            step = max(1, _CELLS_AT_ONCE // len(self.order))
            for start in range(0, len(new), step):
                self._bin(new[start : start + step])
        options, size = self.options, self.weights.sum()
        cuts, gains, values, scores = fit(
            self.objective,
            self.weights,
            self.features,
            *self._offers(np.flatnonzero(mask)),
            n_trees=options.n_estimators,
            n_bins=options.max_bins,
            max_depth=options.depth_for(size),
            leaf_share=options.leaf_for(size) / size,
            learning_rate=options.learning_rate,
            l2=max(options.l2_regularization, 1e-9),
        )
        return Trees(cuts, gains, values, self.objective.outputs(scores[len(self.y) : len(self.order)]))

    def _bin(self, columns: Ints) -> None:
        n, rows = len(self.y), self.rows
        values = rows.X[:, columns].T.take(self.order, axis=1).astype(float, copy=False)
        if rows.gaps is not None:
            values[rows.gaps[:, columns].T.take(self.order, axis=1)] = np.nan
        for place in np.flatnonzero(rows.categorical[columns]):
            levels, values[place, :n] = learn_levels(values[place, :n], self.y, self.weights, self.options.max_bins)
            self.levels[columns[place]], values[place, n:] = levels, levels.of(values[place, n:])
        bins = Bins.learn(values[:, :n], self.weights, self.options.max_bins)
        for whole, part in zip(self.bins, bins, strict=True):
            whole[columns] = part
        self.features[columns, :, : len(self.order)] = bins.of(values)
        self._binned[columns] = True

    def _offers(self, columns: Ints) -> tuple[Ints, Ints]:
        """The features that one tree after another may cut, and where each tree's begin. A single offer serves all."""
        hands, n_trees = columns[None], self.options.n_estimators
        if (count := math.ceil(self.options.column_share * len(columns))) < len(columns):
            # Dealt from one shuffled pack after another, so that all columns are offered equally often.
            packs = np.random.default_rng(0).permuted(hands.repeat(n_trees * count // len(columns) + 1, 0), axis=1)
            hands = np.sort(packs.ravel()[: n_trees * count].reshape(n_trees, count))
        used = self.bins.gaps[hands][:, :, None] | [True, False]
        return (2 * hands[:, :, None] + [0, 1])[used], np.append(0, used.sum(axis=(1, 2)).cumsum())


def _as_counts(weights: Floats) -> Floats:
    """Small whole weights count as copies of a row. Any others are only relative, and are scaled to average 1."""
    copies = weights.mean() <= _MOST_COPIES and (weights % 1 == 0).all()
    return weights.astype(float) / (1 if copies else weights.mean())

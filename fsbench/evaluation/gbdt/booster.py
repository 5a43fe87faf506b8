"""One set of train rows, and the trees that any subset of its columns gives."""

import math
from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.settings import Settings, setting
from fsbench.data.target import Target
from fsbench.evaluation.gbdt.binning import Bins, Levels, learn_levels
from fsbench.evaluation.gbdt.objectives import objective_for
from fsbench.evaluation.models.evaluator import Rows

_CELLS_AT_ONCE = 2**16  # Columns are binned in groups that stay in the processor's cache.
_MOST_COPIES = 10


class Options(Settings):
    """The settings of `GBDTClassifier`, which describes them."""

    n_estimators: int = setting(100, low=1, high=10_000)
    learning_rate: float = setting(0.1, above=0, high=1)
    max_depth: int | None = setting(None, low=1, high=8)
    min_samples_leaf: int | None = setting(None, low=1)
    max_bins: int = setting(32, low=2, high=255)
    l2_regularization: float = setting(1.0, low=0)
    column_share: float = setting(1.0, above=0, high=1)

    def depth_for(self, rows: float) -> int:
        return self.max_depth or min(max(round(math.log(rows, 4) - 0.5), 3), 7)

    def leaf_for(self, rows: float) -> int:
        return self.min_samples_leaf or min(max(int(rows / 15), 3), 20)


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

        if (new := np.flatnonzero(mask & ~self._binned)).size:
            step = max(1, _CELLS_AT_ONCE // len(self.order))
            for start in range(0, len(new), step):
                self._bin(new[start : start + step])
        options, size = self.options, self.weights.sum()
        cuts, gains, values, scores = fit(
            self.objective,
            self.weights,
            self.features,
            self._offers(np.flatnonzero(mask)),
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

    def _offers(self, columns: Ints) -> list[Ints]:
        """The features that each tree may cut. The list is used in turn, and over again."""
        groups = [columns]
        if (count := math.ceil(self.options.column_share * len(columns))) < len(columns):
            # Dealt from one shuffled pack after another, so that all columns are offered equally often.
            random, each = np.random.default_rng(0), round(len(columns) / count)
            packs = range(-(-self.options.n_estimators // each))
            groups = [np.sort(hand) for _ in packs for hand in np.array_split(random.permutation(columns), each)]
        return [np.sort(np.concatenate([2 * group, 2 * group[self.bins.gaps[group]] + 1])) for group in groups]


def _as_counts(weights: Floats) -> Floats:
    """Small whole weights count as copies of a row. Any others are only relative, and are scaled to average 1."""
    copies = weights.mean() <= _MOST_COPIES and (weights % 1 == 0).all()
    return weights.astype(float) / (1 if copies else weights.mean())

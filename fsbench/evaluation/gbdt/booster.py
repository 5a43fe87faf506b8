"""One set of train rows, and the trees that any subset of its columns gives."""

import math
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.data.target import Target
from fsbench.evaluation.gbdt.binning import Bins, Levels, learn_levels
from fsbench.evaluation.gbdt.kernels.entry import compiled
from fsbench.evaluation.gbdt.kernels.memory import FIT, LANES, PAIRED_BINS, WORD
from fsbench.evaluation.gbdt.objectives import objective_for
from fsbench.evaluation.gbdt.trees import Trees
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.gbdt_options import Options

_CELLS_AT_ONCE = 2**15  # Columns are binned in groups that stay in the processor's cache.
_MOST_COPIES = 10  # Whole weights that average more, as a survey's do, are no counts of rows.


class Booster:
    """Fits on a split's train rows and predicts its test rows. A column is binned when a mask first has it."""

    def __init__(self, rows: Rows, split: Split, n_classes: int, options: Options, class_weight: Any = None) -> None:
        train, self._weights = _weighted(rows, split[0], class_weight)
        self._rows, self._options, self._order = rows, options, np.concatenate([train, split[1]])
        self._y = Target.of(rows.y[train]).plain
        self.objective = objective_for(self._y, self._weights, n_classes)

        n_columns, n_rows = rows.X.shape[1], _padded(len(self._order), WORD)
        self.bins = Bins(np.empty((n_columns, options.max_bins - 1)), np.zeros(n_columns, bool), np.empty(n_columns))
        self.levels: dict[int, Levels] = {}
        self._features, self._n_bins = np.zeros((n_columns, 2, n_rows), np.uint8), np.zeros(n_columns, np.intp)

        n_outputs, size = len(self.objective.start), self._weights.sum()
        width = _padded(n_outputs, LANES) if n_outputs > 1 else 1
        y, weights = np.pad([self._y, self._weights], [(0, 0), (0, n_rows - len(train))])
        halves = np.tile(np.arange(n_outputs) % 2.0, (options.n_estimators, 1))
        self._fixed = {
            "n_trees": options.n_estimators,
            "max_depth": options.depth_for(size),
            "leaf_share": min(options.leaf_for(size) / size, 1),
            "learning_rate": options.learning_rate,
            "l2": max(options.l2_regularization, 1e-9),
            "longest_step": self.objective.longest_step,
            "n_train": len(train),
            "n_rows": n_rows,
            "width": width,
            "y": y,
            "weights": weights,
            "trained": np.packbits(np.arange(n_rows) < len(train), bitorder="little").view(np.int64),
            "sides": np.pad(np.random.default_rng(0).permuted(halves, axis=1), [(0, 0), (0, width - n_outputs)]),
            "everyone": np.arange(len(train), dtype=np.int32),
        }

    def fit(self, mask: Bools) -> Trees:
        if mask.shape != self._n_bins.shape or not (columns := np.flatnonzero(mask)).size:
            raise ValueError(f"a mask must mark some of {len(self._n_bins)} columns")
        new, step = columns[self._n_bins[columns] == 0], max(1, _CELLS_AT_ONCE // len(self._order))
        for start in range(0, len(new), step):
            self._bin(new[start : start + step])

        n_trees, depth, n_rows, width = (self._fixed[name] for name in ("n_trees", "max_depth", "n_rows", "width"))
        offers, starts = self._offers(columns)
        n_features, n_bins = _padded((starts[1:] - starts[:-1]).max(), LANES), self._n_bins[columns].max()
        shape, n_outputs = (n_trees, 2**depth), len(self.objective.start)
        cuts, gains, values = np.zeros((*shape, 3), np.int64), np.zeros(shape), np.zeros((*shape, width))
        scores = np.zeros((n_rows, width))
        scores[:, :n_outputs] = self.objective.start
        memory = FIT.fill(
            **self._fixed,
            **dict.fromkeys(["packed", "leaves", "listed", "busy"], n_rows + WORD),
            **dict.fromkeys(["open", "depths", "sizes", "sums"], 2**depth),
            n_bins=n_bins,
            features=self._features,
            n_offers=len(starts) - 1,
            offers=offers,
            offer_starts=starts,
            gradients=np.zeros(n_rows),
            hessians=np.zeros(n_rows),
            gradient_scale=0,
            hessian_scale=0,
            cells=3 * n_features // 2 * n_rows,
            sparse=n_features // LANES,
            histograms=depth * n_features * n_bins,
            paired=PAIRED_BINS**2 * LANES // 2,
            class_sums=2 * 2**depth * width,
            scores=scores,
            cuts=cuts,
            gains=gains,
            values=values,
        )
        compiled(self.objective.name)(memory.address)
        outputs = self.objective.outputs(scores[len(self._y) : len(self._order), :n_outputs])
        return Trees(cuts, gains, values[:, :, :n_outputs], outputs)

    def _bin(self, columns: Ints) -> None:
        n, rows, max_bins = len(self._y), self._rows, self._options.max_bins
        values = rows.X[:, columns].T.take(self._order, axis=1).astype(float, copy=False)
        if rows.gaps is not None:
            values[rows.gaps[:, columns].T.take(self._order, axis=1)] = np.nan
        for place in np.flatnonzero(rows.categorical[columns]):
            levels, values[place, :n] = learn_levels(values[place, :n], self._y, self._weights, max_bins)
            self.levels[columns[place]], values[place, n:] = levels, levels.of(values[place, n:])
        bins = Bins.learn(values[:, :n], self._weights, max_bins)
        for whole, part in zip(self.bins, bins, strict=True):
            whole[columns] = part
        self._features[columns, :, : len(self._order)], self._n_bins[columns] = bins.of(values), bins.counts

    def _offers(self, columns: Ints) -> tuple[Array, Array]:
        """The features that one tree after another may cut, and where each tree's begin. A single offer serves all."""
        hands, n_trees = columns[None], self._options.n_estimators
        if (count := math.ceil(self._options.column_share * len(columns))) < len(columns):
            # Dealt from one shuffled pack after another, so that all columns are offered equally often.
            packs = np.random.default_rng(0).permuted(hands.repeat(n_trees * count // len(columns) + 1, 0), axis=1)
            hands = np.sort(packs.ravel()[: n_trees * count].reshape(n_trees, count))
        used = self.bins.gaps[hands][:, :, None] | [True, False]
        return (2 * hands[:, :, None] + [0, 1])[used], np.append(0, used.sum(axis=(1, 2)).cumsum())


def _weighted(rows: Rows, train: Ints, class_weight: Any) -> tuple[Ints, Floats]:
    """The train rows that count, and their weights. `class_weight` is None, "balanced" or a factor for each class.

    Small whole weights count as copies of a row. Any others are only relative, and are scaled to average 1.
    """
    weights = np.ones(len(train)) if rows.weights is None else rows.weights[train].astype(float)
    counted = np.count_nonzero(weights)
    size = weights.sum() if weights.sum() <= _MOST_COPIES * counted and (weights % 1 == 0).all() else counted
    if isinstance(class_weight, str):
        weights /= np.bincount(rows.y[train], weights)[rows.y[train]].clip(min=1e-300)
    elif class_weight is not None:
        weights *= class_weight[rows.y[train]]
    if not weights.any():
        raise InputError("every train row of a split has a weight of zero")
    return train[weights > 0], weights[weights > 0] * (size / weights.sum())


def _padded(count: int, multiple: int) -> int:
    return count + -count % multiple

"""The trees of one fit."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints


class Trees(NamedTuple):
    """A tree starts with all rows in leaf 0. Each further leaf is cut from an earlier one: the rows above some bin.

    Attributes:
        cuts: (trees, leaves, 3): the earlier leaf, the feature and the bin.
        cut_gains: (trees, leaves). It is 0 for the first leaf, and for those that the tree does not have.
        values: (trees, leaves, outputs): what each leaf adds.
        outputs: (outputs, test rows): the values or logits that the trees predict.
    """

    cuts: Ints
    cut_gains: Floats
    values: Floats
    outputs: Floats

    def gains(self, n_columns: int) -> Array:
        return np.bincount(self.cuts[:, :, 1].ravel() // 2, self.cut_gains.ravel(), n_columns)

    def added(self, features: Array) -> Floats:
        """What all trees add, (rows, outputs), for other rows' features, (features, rows)."""
        total = np.zeros((features.shape[1], self.values.shape[2]))
        for cuts, gains, values in zip(self.cuts.tolist(), self.cut_gains, self.values, strict=True):
            leaves = np.zeros(len(total), np.uint8)
            for new in np.flatnonzero(gains).astype(np.uint8):
                leaf, feature, last = cuts[new]
                np.maximum(leaves, ((leaves == leaf) & (features[feature] > last)) * new, out=leaves)
            total += values[leaves]
        return total

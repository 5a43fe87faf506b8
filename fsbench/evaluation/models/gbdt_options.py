"""The settings of boosted trees, which are checked without loading the backend."""

import math

from fsbench.basics.settings import Settings, setting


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
        return self.max_depth or min(max(int(math.log2(rows / 2.5) / 2), 3), 7)

    def leaf_for(self, rows: float) -> int:
        return self.min_samples_leaf or min(max(int(rows / 15), 3), 20)

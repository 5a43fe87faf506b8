"""The backend that scores subsets with boosted trees."""

from functools import cached_property
from typing import Any

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.evaluation.gbdt.booster import Booster
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.models.gbdt_options import Options


class GbdtEvaluator(Evaluator):
    """Each split's bins and trees come from its train rows alone. `options` are those of `Options`.

    `class_weight` is None, "balanced" or a factor for each class. Only one thread may use an evaluator at a time.
    """

    def __init__(
        self, rows: Rows, splits: list[Split], scorer: Scorer, class_weight: Any = None, **options: Any
    ) -> None:
        super().__init__(rows, splits, scorer)
        self.options, self.logits = Options(**options), scorer.n_classes > 0
        self._class_weight = class_weight

    def outputs(self, masks: Bools) -> Floats:
        return np.array([np.hstack([booster.fit(mask).outputs for booster in self._boosters]) for mask in masks])

    def gains(self, mask: Bools) -> Floats:
        """How much each column's cuts lower the loss on each split's train rows, (splits, columns)."""
        return self.outputs_and_gains(mask)[1]

    def outputs_and_gains(self, mask: Bools) -> tuple[Floats, Floats]:
        """One mask's outputs, (outputs, test rows), and its gains, from the same fits."""
        fits = [booster.fit(mask) for booster in self._boosters]
        return np.hstack([fit.outputs for fit in fits]), np.array([fit.gains(len(mask)) for fit in fits])

    @cached_property
    def _boosters(self) -> list[Booster]:
        return [
            Booster(self.rows, split, self.scorer.n_classes, self.options, self._class_weight) for split in self.splits
        ]

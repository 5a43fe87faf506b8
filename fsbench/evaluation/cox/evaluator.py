"""The backend that scores subsets with a Cox model."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.basics.settings import validated
from fsbench.evaluation.cox.fitting import Columns, RiskSets, fit
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows


class CoxEvaluator(Evaluator):
    """Predicts each test row's risk: the logarithm of its hazard, up to a constant for each split."""

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer, alpha: float = 1.0) -> None:
        super().__init__(rows, splits, scorer)
        self.alpha = validated("alpha", alpha, float, low=0)
        self._columns = Columns.of(rows.X, rows.categorical)
        self._risk_sets = [RiskSets.of(rows.y, rows.weights, train) for train, _ in splits]

    def outputs(self, masks: Bools) -> Floats:
        risks = []
        for mask in masks:
            columns = Columns(self._columns.values[mask], self._columns.levels[mask])
            for risk_sets, (_, test) in zip(self._risk_sets, self.splits, strict=True):
                risks.append(columns.times(fit(columns, risk_sets, self.alpha), test))
        return np.concatenate(risks).reshape(len(masks), 1, -1)

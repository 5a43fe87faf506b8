"""The number that a subset search minimises."""

from typing import Literal

from fsbench.basics.settings import Settings, setting
from fsbench.evaluation.metrics import MetricName


class Fitness(Settings):
    """error_weight · error + size_weight · |S| / d. A null `size_weight` is 1 − error_weight.

    `metric` is the score that is reported; "auto" stands for the one that suits the table. The error is its distance
    from a perfect score, or that of `search_metric` if one is set, where "auto" is a smooth loss that suits the model.
    """

    group = "fitness"
    error_weight: float = setting(0.99, above=0, high=1)
    size_weight: float | None = setting(None, low=0)
    metric: MetricName | Literal["auto"] = "accuracy"
    search_metric: MetricName | Literal["auto"] | None = None

    @property
    def weights(self) -> tuple[float, float]:
        rest = round(1 - self.error_weight, 12)
        return self.error_weight, rest if self.size_weight is None else self.size_weight

"""The metrics by which predictions are scored, under scikit-learn's names and with its signs."""

from fsbench.evaluation.metrics.registry import ACCURACIES, METRICS, Metric, MetricName
from fsbench.evaluation.metrics.scorer import WORST_ERROR, Scorer

__all__ = ["ACCURACIES", "METRICS", "WORST_ERROR", "Metric", "MetricName", "Scorer"]

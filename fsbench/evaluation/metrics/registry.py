"""What each metric is called, and what it needs from a model."""

from typing import Literal, NamedTuple

from fsbench.data.target import Task

MetricName = Literal[
    "accuracy",
    "balanced_accuracy",
    "roc_auc",
    "average_precision",
    "f1",
    "matthews_corrcoef",
    "neg_log_loss",
    "neg_brier_score",
    "r2",
    "neg_mean_squared_error",
    "neg_mean_absolute_error",
    "concordance",
]
_TASKS: dict[str, Task] = {"values": "regression", "risks": "survival"}


class Metric(NamedTuple):
    """A score of predictions. Higher is always better, so a loss is negated.

    Attributes:
        label: Its name in a sentence.
        needs: Predicted `labels`, a `ranking` of the rows, class `probabilities`, a continuous target's `values`, or
            the `risks` of an event.
        best: The score of perfect predictions.
    """

    name: str
    label: str
    needs: Literal["labels", "ranking", "probabilities", "values", "risks"]
    best: float

    @property
    def task(self) -> Task:
        return _TASKS.get(self.needs, "classification")


METRICS = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "accuracy", "labels", 1),
        Metric("balanced_accuracy", "balanced accuracy", "labels", 1),
        Metric("roc_auc", "ROC AUC", "ranking", 1),
        Metric("average_precision", "average precision", "ranking", 1),
        Metric("f1", "F1 score", "labels", 1),
        Metric("matthews_corrcoef", "Matthews correlation", "labels", 1),
        Metric("neg_log_loss", "negated log loss", "probabilities", 0),
        Metric("neg_brier_score", "negated Brier score", "probabilities", 0),
        Metric("r2", "R²", "values", 1),
        Metric("neg_mean_squared_error", "negated mean squared error", "values", 0),
        Metric("neg_mean_absolute_error", "negated mean absolute error", "values", 0),
        Metric("concordance", "concordance", "risks", 1),
    )
}
ACCURACIES = ("accuracy", "balanced_accuracy")

"""The registry of model backends: the code that fits a model for each subset of columns."""

from pkgutil import resolve_name
from typing import Any, NamedTuple


class Backend(NamedTuple):
    """One way to evaluate a model.

    Attributes:
        label: Its name in a sentence.
        evaluator: The import path of its `Evaluator`, which is loaded only when it is used.
        revision: Raise it whenever the backend gives other numbers. It is part of each run's key.
        loss: What guides a search with this model, where the user has named no metric.
    """

    label: str
    evaluator: str
    revision: int
    loss: str

    def load(self) -> Any:
        return resolve_name(self.evaluator)


BACKENDS = {
    # Class shares of a few neighbours are often exactly 0, which would swamp a log loss.
    "knn": Backend("k-NN", "fsbench.evaluation.knn:KnnBackend", 1, "neg_brier_score"),
    "logistic": Backend("logistic regression", "fsbench.evaluation.linear:LogisticEvaluator", 1, "neg_log_loss"),
    "ridge": Backend("ridge regression", "fsbench.evaluation.linear:RidgeEvaluator", 1, "roc_auc"),
    "lda": Backend("linear discriminant analysis", "fsbench.evaluation.linear:LdaEvaluator", 1, "neg_log_loss"),
    # Its probabilities grow overconfident with each related column, while its ranking stays good.
    "naive_bayes": Backend("naive Bayes", "fsbench.evaluation.linear:NaiveBayesEvaluator", 1, "roc_auc"),
    "refit": Backend("a refitted estimator", "fsbench.evaluation.models.refit:RefitEvaluator", 1, "neg_brier_score"),
}
# Of the rule by which `classifier=auto` and `regressor=auto` choose a model.
CHOICE_REVISION = 1

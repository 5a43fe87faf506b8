"""The registry of backends: the code that fits a model for each subset of columns, and what each one can do.

Other code asks these declarations, and never tests a backend's id.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, get_args

from fsbench.data.target import Task

_MOMENT = 1e6  # In the units of `Backend.cost`, times rows.


@dataclass(frozen=True)
class Backend:
    """One way to evaluate a model.

    Attributes:
        label: Its name in a sentence.
        evaluator: The import path of what makes its `Evaluator`, which is loaded only when it is used.
        cost: The rough time of one subset for each row, from (rows, columns, outputs). One column of a logistic
            regression costs 1.
        tasks: The kinds of target that it predicts.
        loss: What guides a search for class labels, where the user has named no metric.
        revision: Raise it whenever the backend gives other numbers. It is part of each run's key.
        compiled: If not, an estimator is refitted for each subset, and decides what can be predicted.
        candidate: Whether `classifier=auto` or `regressor=auto` may use it.
        linear: Whether the model sees only straight relations, without interactions.
        neighbours: Whether it predicts from the `k` nearest rows, and so needs more rows than that.
        probabilities: Whether it predicts those of the classes.
        weights, gaps: Whether it takes weights on rows, and missing values as they are.
        threads: Whether its evaluator takes a number of threads.
        scales: Whether its evaluator takes a factor for each split and column, to do a scaler's work.
        tolerance: How far a score may differ between processors, where the fit is iterative.
        agreement: How far its predictions may lie from those of a user's estimator that it stands in for.
    """

    label: str
    evaluator: str
    cost: Callable[[int, int, int], float]
    tasks: tuple[Task, ...] = ("classification", "regression")
    loss: str = "neg_log_loss"
    revision: int = 1
    compiled: bool = True
    candidate: bool = False
    linear: bool = False
    neighbours: bool = False
    probabilities: bool = True
    weights: bool = False
    gaps: bool = False
    threads: bool = False
    scales: bool = False
    tolerance: float = 0.0
    agreement: float = 1e-4

    def affordable(self, rows: int, columns: int, outputs: int) -> float:
        """How many subsets can be cross-validated in a moment. No clock decides, so that runs can be repeated."""
        return _MOMENT / rows / self.cost(rows, columns, outputs)

    def load(self) -> Any:
        return resolve_name(self.evaluator)


def _closed_form(rows: int, columns: int, outputs: int) -> float:
    return columns * outputs / 10 + 1


REFIT = "refit"
BACKENDS = {
    "knn": Backend(
        "k-NN",
        "fsbench.evaluation.knn:KnnEvaluator.of",
        lambda rows, columns, outputs: rows / 50,
        loss="neg_brier_score",  # Class shares of a few neighbours are often exactly 0, which would swamp a log loss.
        neighbours=True,
        threads=True,
    ),
    "logistic": Backend(
        "logistic regression",
        "fsbench.evaluation.linear:LogisticEvaluator",
        lambda rows, columns, outputs: (columns + 2) * outputs**1.5,
        candidate=True,
        tasks=("classification",),
        linear=True,
        weights=True,
        scales=True,
        tolerance=1e-5,
        agreement=0.01,  # scikit-learn's default tolerance leaves probabilities up to 0.004 from the optimum.
    ),
    "ridge": Backend(
        "ridge regression",
        "fsbench.evaluation.linear:RidgeEvaluator",
        _closed_form,
        loss="roc_auc",
        candidate=True,
        linear=True,
        probabilities=False,
        weights=True,
        scales=True,
    ),
    "lda": Backend(
        "linear discriminant analysis",
        "fsbench.evaluation.linear:LdaEvaluator",
        _closed_form,
        tasks=("classification",),
        linear=True,
        scales=True,
    ),
    "naive_bayes": Backend(
        "naive Bayes",
        "fsbench.evaluation.linear:NaiveBayesEvaluator",
        _closed_form,
        tasks=("classification",),
        loss="roc_auc",  # Its probabilities grow overconfident with each related column, while its ranking stays good.
        scales=True,
    ),
    "gbdt": Backend(
        "boosted trees",
        "fsbench.evaluation.gbdt:GbdtEvaluator",
        lambda rows, columns, outputs: (10 + 2 * columns) * (1 + 200 / rows) + 2 * outputs,
        tasks=("classification", "regression", "survival"),
        candidate=True,
        weights=True,
        gaps=True,
    ),
    "cox": Backend(
        "Cox regression",
        "fsbench.evaluation.cox:CoxEvaluator",
        lambda rows, columns, outputs: 20 + 2 * columns,
        tasks=("survival",),
        candidate=True,
        linear=True,
        weights=True,
        tolerance=1e-5,
    ),
    REFIT: Backend(
        "a refitted estimator",
        "fsbench.evaluation.models.refit:RefitEvaluator",
        lambda rows, columns, outputs: 1e6 / rows + 100 * columns,
        tasks=get_args(Task),
        loss="neg_brier_score",
        compiled=False,
        weights=True,
        threads=True,
    ),
}
# Of the rule by which `classifier=auto` and `regressor=auto` choose a model.
CHOICE_REVISION = 2


def stored_backend(settings: Mapping[str, Any]) -> Backend | None:
    """The backend that a model's stored settings name, or None if each run chose its own."""
    name = settings.get("backend", "knn" if "k" in settings and "estimator" not in settings else REFIT)
    return BACKENDS.get(name.partition("@")[0])

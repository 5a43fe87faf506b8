"""The classifier that scores subsets: the fast k-NN, or any of scikit-learn's."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Protocol

from fsbench.arrays import Array, Bools, Floats, Ints, Split
from fsbench.evaluation.fitness import Metric
from fsbench.evaluation.subsets import Rows
from fsbench.settings import Settings, setting


class Predictor(Protocol):
    """What `KnnEvaluator` and `EstimatorEvaluator` both offer."""

    def errors(self, masks: Bools) -> Floats: ...

    def predict(self, mask: Bools) -> list[Array]: ...

    def predict_holdouts(self, masks: Bools, tests: Ints) -> Array: ...


class Knn(Settings):
    group = "classifier"
    k: int = setting(5, low=1)

    def prepare(self) -> None:
        from fsbench.evaluation.knn import warm_up

        warm_up()

    def evaluator(self, rows: Rows, splits: list[Split], metric: Metric, threads: int) -> Predictor:
        from fsbench.evaluation.knn import KnnEvaluator

        X, y, categorical = rows
        return KnnEvaluator(X, y, splits, self.k, categorical=categorical, metric=metric, threads=threads)


class Estimator(Settings):
    """A scikit-learn classifier by its import path, with its constructor's arguments."""

    group = "classifier"
    estimator: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def prepare(self) -> None:
        from fsbench.evaluation.estimators import import_classifier

        import_classifier(self.estimator, self.arguments)

    def evaluator(self, rows: Rows, splits: list[Split], metric: Metric, threads: int) -> Predictor:
        from fsbench.evaluation.estimators import EstimatorEvaluator, import_classifier

        return EstimatorEvaluator(import_classifier(self.estimator, self.arguments), rows, splits, metric)

    def as_dict(self) -> dict[str, Any]:
        return {"estimator": self.estimator, **self.arguments}


Classifier = Knn | Estimator


def make_classifier(values: Mapping[str, Any]) -> Classifier:
    if "estimator" not in values:
        return Knn.build(values)
    return Estimator(estimator=values["estimator"], arguments={k: v for k, v in values.items() if k != "estimator"})

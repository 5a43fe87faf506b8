"""How a cell scores subsets: its table, protocol, fitness and model."""

from collections.abc import Mapping
from typing import Any

from fsbench import catalog
from fsbench.data.table import Table
from fsbench.evaluation.classifiers import Estimator, Knn, make_classifier
from fsbench.evaluation.fitness import Fitness
from fsbench.evaluation.protocols import Protocol
from fsbench.planning import keys
from fsbench.planning.request import Request
from fsbench.planning.sources import Sources


def resolve_scoring(
    request: Request, sources: Sources, own: keys.TableKeys, brought: Mapping[str, Any], run: Mapping[str, Any]
) -> tuple[dict[str, Any], Table | None]:
    """The cell's settings for scoring, and its table unless that is a named set which need not be loaded."""
    protocol = request.build(Protocol, catalog.values("protocol", request.option("protocol")))
    fitness = request.build(Fitness, catalog.values("fitness", request.option("fitness", brought)))
    settings = {"protocol": protocol.as_dict(), "fitness": fitness.as_dict(), "classifier": _classifier(request)}
    if table := sources.own(own) if own.data else sources.named(request.option("dataset")):
        protocol.require_fit(table, run["max_rows"])
        if fitness.metric == "balanced_accuracy":
            protocol.require_two_classes_tested(table)
        if "estimator" not in settings["classifier"]:
            protocol.require_neighbours(table, run["max_rows"], settings["classifier"]["k"])
    return settings, table


def _classifier(request: Request) -> dict[str, Any]:
    option = request.option("classifier")
    values = {"estimator": option} if "." in option else catalog.values("classifier", option)
    if "estimator" not in values:
        return request.build(Knn, values).as_dict()
    arguments = request.settings("classifier")
    request.applied.update(map(Estimator.key, arguments))
    classifier = make_classifier(values | arguments)
    classifier.prepare()
    return classifier.as_dict()

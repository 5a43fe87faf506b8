"""How a cell scores subsets: its table, protocol, fitness and model, with the defaults that suit the table.

A named data set, any table in a study, and any table under a paper's protocol is a benchmark: it keeps the field's
5-NN, accuracy and scaling, so that its numbers can be compared with the papers'. The user's own table gets a model
and a metric that suit it, and robust scaling.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fsbench.basics.errors import InputError, unknown
from fsbench.basics.settings import validated
from fsbench.configs import catalog
from fsbench.data.table import Table
from fsbench.data.target import KINDS, Labels, Numbers, Task
from fsbench.evaluation.metrics import METRICS
from fsbench.evaluation.models.model import Model, make_model
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.planning import keys
from fsbench.planning.request import Request
from fsbench.planning.sources import Sources
from fsbench.store.identity import estimator_code
from fsbench.trials.conditions import Conditions, with_default_metric
from fsbench.trials.guard import guarded, needs_check

_PAPERS_PROTOCOLS = ("cbda_as_run", "cbda_stated", "cdmo", "cmpa", "emary", "nbba")


def resolve_conditions(
    request: Request, sources: Sources, own: keys.TableKeys, brought: Mapping[str, Any], run: keys.RunKeys
) -> tuple[Conditions, Table | None]:
    """The cell's conditions, and its table unless that is a named set which need not be loaded."""
    protocol_name, is_own = request.option("protocol"), own.data is not None
    benchmark = not is_own or request.in_study or protocol_name in _PAPERS_PROTOCOLS
    values = request.values("protocol", protocol_name)
    neighbours = values.pop("k", None)  # A paper's protocol may fix k-NN's too.
    robust = not benchmark and values.get("scale", True) is True
    protocol = request.build(Protocol, values | ({"scale": "robust"} if robust else {}))
    weights = request.values("fitness", request.option("fitness", brought))
    table: Table | None
    if is_own:
        table = sources.own(own, task=_stated_task(request), infer=protocol_name not in _PAPERS_PROTOCOLS)
        target = table.target
        if not benchmark and "straight" not in request.settings("protocol"):
            protocol = protocol.for_own_table(target)
    else:
        kind = KINDS[_recorded_task(request)]
        # A command whose runs are all stored needs no table, unless its settings depend on one.
        needed = run.force or any(name.endswith("class_weight") for name in request.settings("classifier"))
        table = sources.named(request.option("dataset"), needed=bool(needed))
        target = table.target if table else kind(np.empty(0))

    default = "auto" if table and not benchmark else target.benchmark_model
    model = _model(request, target.group, default, run.seed, neighbours).for_table(target, np.zeros(0, bool))
    if table is None and needs_check(model):  # Its path, and so the run's key, depends on the table.
        table = sources.named(request.option("dataset"), needed=True)
    if table:
        model = model.for_table(table.target, table.categorical)
        model.check(unusual=needs_check(model))
    # `fitness.metric=auto` asks for the default of the user's own table, also in a study.
    fitness = request.build(Fitness, {"metric": target.benchmark_metric if benchmark else "auto"} | weights)
    conditions = Conditions(
        protocol=protocol,
        fitness=with_default_metric(fitness, target, model),
        model=model,
        force=_forced(run.force, table) if table else [],
        budget=run.budget,
        max_features=run.max_features,
        max_rows=run.max_rows,
        n_features_to_select=run.n_features_to_select,
        tolerance=run.tolerance,
        fdr=run.fdr,
    )
    if table:
        _require_fit(conditions, table)
        conditions = guarded(table, conditions)
    return conditions, table


def _recorded_task(request: Request) -> Task:
    """A named set's record tells its kind of target, so that settings are resolved without the data."""
    name = request.option("dataset")
    task: Task = catalog.values("dataset", name).get("task", "classification")
    own = KINDS[task].group
    (other,) = {kind.group for kind in KINDS.values()} - {own}
    if not (request.in_study and request.stated(own)):  # An experiment may name both, for tables of both kinds.
        request.refuse(other, f"{name} has {KINDS[task].noun}")
    return task


def _stated_task(request: Request) -> str | None:
    """Naming a classifier, a regressor or a metric settles a target that could be either labels or a number."""
    named = [kind.task for kind in (Labels, Numbers) if request.stated(kind.group) or request.settings(kind.group)]
    if len(named) == 1:
        return named[0]
    if named and not request.in_study:
        raise InputError("classifier and regressor are both given; a target is either class labels or continuous")
    metric = str(request.settings("fitness").get("metric"))
    return METRICS[metric].task if metric in METRICS else None


def _model(request: Request, group: str, default: str, seed: int, neighbours: int | None) -> Model:
    arguments = request.settings(group)
    request.applied.update([group, *(f"{group}.{name}" for name in arguments)])
    option = request.get(group) if request.stated(group) else "knn" if "k" in arguments else default
    option = option if request.stated(group) else arguments.get("estimator", option)
    if hasattr(option, "fit"):
        return _model_of_object(option, arguments, group, seed)
    option = validated(group, option, str)
    values = {"estimator": option} if "." in option else request.values(group, option)
    values |= {"k": neighbours} if neighbours and option == "knn" else {}
    # JSON, in which settings are stored, has only text keys.
    textual = {name: {str(k): v for k, v in own.items()} for name, own in arguments.items() if isinstance(own, dict)}
    return make_model(values | arguments | textual, group=group)


def _model_of_object(estimator: Any, arguments: Mapping[str, Any], group: str, seed: int) -> Model:
    from fsbench.evaluation.models.estimators import seeded

    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise InputError(f"{group} must be a name, or a scikit-learn estimator such as SVC(), not {estimator!r}")
    for name in arguments.keys() - estimator.get_params().keys():
        raise unknown("key", f"{group}.{name}", (f"{group}.{other}" for other in estimator.get_params()))
    estimator = seeded(estimator, seed).set_params(**arguments)
    return make_model({"estimator": type(estimator).__name__, "digest": estimator_code(estimator)}, estimator, group)


def _forced(names: list[str], table: Table) -> list[str]:
    """The table's own spelling of each name, in the table's order."""
    by_lower = {column.casefold(): column for column in table.columns}
    found = {name if name in table.columns else by_lower.get(name.casefold()) for name in names}
    for name in names:
        if name not in table.columns and name.casefold() not in by_lower:
            error = unknown("column in force", name, table.columns[:200])
            raise InputError(f"{error} (a column that was left out needs keep= too)")
    return [column for column in table.columns if column in found]


def _require_fit(conditions: Conditions, table: Table) -> None:
    protocol, metric = conditions.protocol, conditions.fitness.metric
    conditions.require_metric_fits(table)
    conditions.require_sizes_fit(table)
    protocol.require_fit(table, conditions.max_rows)
    if metric == "balanced_accuracy":
        protocol.require_two_classes_tested(table)
    if conditions.model.neighbours:
        protocol.require_neighbours(table, conditions.max_rows, conditions.model.neighbours)

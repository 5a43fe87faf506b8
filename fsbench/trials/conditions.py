"""All that is decided about a search before its optimizer starts, and is the same for every optimizer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fsbench.basics.arrays import Bools
from fsbench.basics.errors import InputError
from fsbench.basics.words import listing
from fsbench.data.table import Table
from fsbench.data.target import Target
from fsbench.evaluation.metrics import METRICS
from fsbench.evaluation.models.model import Model
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.splitting.protocols import Protocol
from fsbench.optimizers.base import Optimizer

TOLERANCE = 0.005


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The command, the Python functions and the selector each state their search in this form.

    Attributes:
        force: The names of the columns that are in every subset.
    """

    protocol: Protocol
    fitness: Fitness
    model: Model
    budget: int | None = None
    max_features: int | None = None
    max_rows: int | None = None
    force: Sequence[str] = ()
    n_features_to_select: int | None = None
    tolerance: float = TOLERANCE
    fdr: float | None = None

    @property
    def is_usual(self) -> bool:
        """Whether they ask nothing that only `screen` can answer."""
        return self.tolerance == TOLERANCE and self.fdr is None

    def as_settings(self) -> dict[str, Any]:
        """The form in which they are stored. What is rarely used is left out unless it is set."""
        fitness = {key: value for key, value in self.fitness.as_dict().items() if value or key != "search_metric"}
        rare = {"force": list(self.force), "n_features_to_select": self.n_features_to_select, "fdr": self.fdr}
        tolerance = {} if self.tolerance == TOLERANCE else {"tolerance": self.tolerance}
        return {
            "protocol": self.protocol.as_dict(),
            "fitness": fitness,
            self.model.target.group: self.model.as_dict(),
            "budget": self.budget,
            "max_features": self.max_features,
            "max_rows": self.max_rows,
            **tolerance,
        } | {key: value for key, value in rare.items() if value}

    def for_table(self, table: Table, model: Model | None = None) -> Self:
        """With the model set up for this table. `model` replaces their own."""
        return replace(self, model=(model or self.model).for_table(table.target, table.categorical))

    def forced(self, table: Table) -> Bools:
        names = set(self.force)
        return np.array([name in names for name in table.columns]) if names else np.zeros(len(table.columns), bool)

    def search_space(self, table: Table) -> tuple[int, int]:
        """How many columns the optimizer chooses among, and how many of them it may take."""
        dim = len(table.columns)
        return dim - len(self.force), min(self.n_features_to_select or self.max_features or dim, dim) - len(self.force)

    def require_sizes_fit(self, table: Table) -> None:
        exact, cap, forced = self.n_features_to_select, self.max_features, len(self.force)
        if exact and exact > len(table.columns):
            raise InputError(f"n_features_to_select is {exact}, but there are only {len(table.columns)} feature(s)")
        if exact and cap and exact > cap:
            raise InputError(f"n_features_to_select is {exact}, above max_features; leave max_features out")
        if forced > (exact or cap or forced):
            key = "n_features_to_select" if exact else "max_features"
            raise InputError(f"force names {forced} columns, and they count toward {key}, which is {exact or cap}")

    def require_search_fits(self, name: str, optimizer: Optimizer) -> None:
        """`tolerance` and `fdr` each decide how many columns there are, and only the screening follows them."""
        stated = {
            "tolerance": self.tolerance != TOLERANCE,
            "fdr": self.fdr,
            "n_features_to_select": self.n_features_to_select,
        }
        given = [key for key, value in stated.items() if value]
        if len(given) > 1:
            raise InputError(f"{given[0]} and {given[1]} each decide how many columns are kept; give one of them")
        if given and not self.n_features_to_select and not optimizer.screens:
            raise InputError(f"{given[0]} would be ignored by the optimizer {name}; use auto or screen")

    def require_metric_fits(self, table: Table) -> None:
        for name in filter(METRICS.__contains__, (self.fitness.metric, str(self.fitness.search_metric))):
            if (metric := METRICS[name]).task != table.target.task:
                fitting = ", ".join(other.name for other in METRICS.values() if other.task == table.target.task)
                raise InputError(
                    f"the metric {name} does not suit {table.target_name!r}, which is {table.target.noun}; "
                    f"choose {fitting}"
                )
            if not self.model.can_give(metric.needs):
                raise InputError(f"the metric {name} needs {metric.needs}, which this classifier does not predict")


def with_default_metric(fitness: Fitness, target: Target, model: Model) -> Fitness:
    """The metric "auto" as ROC AUC or R², with a smooth loss to guide the search."""
    if fitness.metric != "auto":
        return fitness
    metric: Any = target.default_metric
    if metric == "accuracy" or not model.can_give(METRICS[metric].needs):
        return replace(fitness, metric="accuracy")
    return replace(fitness, metric=metric, search_metric=fitness.search_metric or "auto")


def undecided(table: Table, extras: Mapping[str, Any]) -> list[str]:
    """A note for each group of columns that `fdr` could not tell apart, from a run's extras."""
    groups = (listing([repr(table.columns[j]) for j in group], len(group)) for group in extras.get("groups", ()))
    return [f"one or more of {group} matter, but the rows cannot tell which" for group in groups]

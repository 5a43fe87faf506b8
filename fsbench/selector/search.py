"""The selector's one search: its optimizer, and a trial that scores the user's estimator as it really behaves."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Bools
from fsbench.basics.errors import InputError
from fsbench.basics.seeds import generator
from fsbench.basics.settings import validated
from fsbench.configs import catalog
from fsbench.data.frames import encode_column
from fsbench.data.table import Table
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.optimizers import plugins, registry
from fsbench.optimizers.base import Optimizer
from fsbench.trials.conditions import Conditions
from fsbench.trials.guard import corrected
from fsbench.trials.trial import Supplied, Trial


def optimizer_of(given: Any, size_weight: Any) -> tuple[str, Optimizer, Fitness]:
    """Its id, which seeds the search, the optimizer, and the weights of its fitness."""
    optimizer, weights = validated("optimizer", given, str | Optimizer), "standard"
    if isinstance(optimizer, str):
        name, weights = optimizer, registry.definition(optimizer).get("fitness", weights)
        optimizer = registry.make_optimizer(optimizer)
    else:
        name = plugins.option_id(type(optimizer))
    size_weight = validated("size_weight", size_weight, float | None, low=0, below=1)
    values = catalog.values("fitness", weights) if size_weight is None else {"error_weight": 1 - size_weight}
    return name, optimizer, Fitness(**values)


def searched(
    table: Table,
    conditions: Conditions,
    supplied: Supplied,
    name: str,
    optimizer: Optimizer,
    *,
    seed: int,
    threads: int,
    on_start: Callable[[Trial], None],
) -> Trial:
    """The trial after its search. A backend is checked before it, and again on the subset that was found."""

    def trial_of(conditions: Conditions, supplied: Supplied | None) -> Trial:
        return Trial(table, conditions, generator("splits", seed, 0), threads=threads, supplied=supplied)

    def checked(trial: Trial, mask: Bools | None = None) -> Trial:
        conditions, supplied = corrected(trial, mask)
        return (
            trial if conditions is trial.conditions and supplied is trial.supplied else trial_of(conditions, supplied)
        )

    def search(trial: Trial) -> Bools:
        problem = trial.problem
        on_start(trial)
        if supplied.y.ndim == 2:
            problem.targets = np.column_stack(
                [encode_column(pd.Series(y))[0] for y in supplied.y[trial.layout.order].T]
            )
        if problem.has_choice:
            optimizer.require_fit(problem.dim, problem.max_features, conditions.budget)
            optimizer.run(problem, generator("search", seed, name, 0))
        return problem.in_table(problem.result()[0])

    first = trial_of(conditions, supplied)
    if conditions.model.neighbours >= max(len(train) for train, _ in first.splits):
        raise InputError(
            f"too few rows: trained on {conditions.model.neighbours} or fewer, k-NN scores every subset the same"
        )
    first = checked(first)
    if (last := checked(first, search(first))) is not first:
        search(last)
    return last

"""One seeded search on a table: its rows, its model and the problem for the optimizer."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from fsbench.basics.arrays import Array, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.data.table import Table
from fsbench.data.target import Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.models.model import Model, make_model
from fsbench.evaluation.problems.holdouts import FreshHoldouts
from fsbench.evaluation.problems.model_problem import ModelProblem, Proposal
from fsbench.evaluation.splitting.splits import Splitter, share
from fsbench.trials.conditions import Conditions, positive_class

_BALANCED = ("balanced_accuracy", "f1", "matthews_corrcoef")


@dataclass(frozen=True, kw_only=True)
class Supplied:
    """What a scikit-learn user may supply in place of fsbench's own.

    Attributes:
        X: The columns for the user's estimator, which is to see them unchanged.
        y: The targets as the user wrote them.
        splits: In the table's row numbers.
        scoring: A scorer, `(estimator, X, y) -> score`, in place of the fitness's metric.
        positive: The code of the positive class.
    """

    y: Array
    X: Any = None
    splits: list[Split] | None = None
    scoring: Callable[..., float] | None = None
    positive: int | None = None
    fit_params: Mapping[str, Any] = field(default_factory=dict)
    score_params: Mapping[str, Any] = field(default_factory=dict)


class Trial:
    """The one way from a table to scored subsets: split, impute, scale, choose the model, and pose the problem.

    `rng` draws the splits and nothing of the optimizer's, so every method that gets it meets the same ones.
    `held_out` names the test rows, in place of the protocol's.
    """

    def __init__(
        self,
        table: Table,
        conditions: Conditions,
        rng: np.random.Generator,
        *,
        threads: int = 1,
        supplied: Supplied | None = None,
        held_out: Ints | None = None,
    ) -> None:
        self.table, self.conditions, self._threads, self._supplied = table, conditions, threads, supplied
        protocol, splits = conditions.protocol, supplied.splits if supplied else None
        self.layout = layout = protocol.lay_out(table, rng, conditions.max_rows, splits=splits, held_out=held_out)
        as_given = supplied and (supplied.X is not None or supplied.scoring)
        if protocol.scale == "robust" and not as_given:  # Held-out rows keep their values.
            trained = slice(len(layout.final[0]) if layout.final else None)
            layout.y[trained] = Target.of(layout.y[trained]).tamed()
        self.rows, self.splits, self._forced = layout.search_rows, layout.splits, conditions.forced(table)
        self._tests = None
        if not layout.splits:
            splitter = Splitter(self.rows.y, None if layout.groups is None else layout.groups[: layout.n_search])
            size = share(protocol.validation_fraction, len(splitter))
            self.splits, self._tests = [splitter.holdout(size, rng)], splitter.endless_tests(size, rng)
        self._problem_rng, self._choice_rng = rng.spawn(2)
        stated = supplied.positive if supplied else None
        self.positive = positive_class(table.y) if stated is None else stated
        self._proposal: Proposal | None = None

    @cached_property
    def model(self) -> Model:
        """The model as stated, or as chosen from the search's rows."""
        model = self.conditions.model
        if model.is_open:
            from fsbench.trials.model_choice import choose_model

            room = self.conditions.search_space(self.table)[1] + len(self.conditions.force)
            scorer = self.scorer(self.rows.y, self.splits, self._search_metric(make_model({})))
            settings, self._proposal = choose_model(self.rows, self.splits, scorer, self._choice_rng, room)
            # Or a rare class would hardly ever be predicted, which these metrics punish.
            if self.conditions.fitness.metric in _BALANCED and make_model(settings).backend.linear:
                settings["class_weight"] = "balanced"
            model = self._built(settings)
        return model.refitted() if self._supplied and self._supplied.scoring else model

    @cached_property
    def search_metric(self) -> str:
        return self._search_metric(self.model)

    @cached_property
    def evaluator(self) -> Evaluator | FreshHoldouts:
        on = partial(self._detached().evaluator_for, self.rows, metric=self.search_metric)
        return on(self.splits) if self._tests is None else FreshHoldouts(on, self.splits[0], self._tests)

    @cached_property
    def problem(self) -> ModelProblem:
        if not self.evaluator.scorer.defined.any():
            raise InputError(
                f"{self.evaluator.scorer.metric.label} is undefined on every fold, as none tests "
                f"two {'classes' if self.table.classes else 'rows'}; use fewer folds, or score by accuracy"
            )
        return ModelProblem(
            self.evaluator,
            self.conditions.fitness,
            self._problem_rng,
            model=self.model.id,
            rows=self.rows,
            forced=self._forced,
            proxies=self._detached()._proxy,
            proposal=self._proposal,
            budget=self.conditions.budget,
            max_features=self.conditions.max_features,
            exact_size=self.conditions.n_features_to_select,
        )

    @cached_property
    def tester(self) -> Evaluator:
        """The model on the held-out rows, by the reported metric."""
        layout = self.layout
        assert layout.final
        rows = Rows(layout.X, layout.y, layout.categorical)
        return self.evaluator_for(rows, [layout.final], self.conditions.fitness.metric)

    def scorer(self, y: Array, splits: list[Split], metric: str) -> Scorer:
        return Scorer(metric, y, splits, n_classes=len(self.table.classes), positive=self.positive)

    def evaluator_for(self, rows: Rows, splits: list[Split], metric: str) -> Evaluator:
        """This trial's model on rows of its layout, from the first on."""
        scorer, supplied = self.scorer(rows.y, splits, metric), self._supplied
        if supplied is None or (supplied.X is None and self.model.backend.compiled):
            return self.model.evaluator(rows, splits, scorer, self._threads)
        from fsbench.evaluation.metrics.custom import CustomScorer
        from fsbench.evaluation.models.refit import Inputs

        order = self.layout.order[: len(rows.y)]
        if supplied.scoring:
            scorer = CustomScorer(supplied.scoring, scorer, supplied.y[order])
        inputs = Inputs(supplied.X, supplied.y, order, supplied.fit_params, supplied.score_params)
        return self.model.evaluator(rows, splits, scorer, self._threads, inputs)

    def _detached(self) -> Self:
        """A copy for this trial's parts to call back. With the trial itself they would form a cycle, and a tall
        table's rows would outlive their run until the next garbage collection."""
        _ = self.model  # Chosen first, so that the copy does not choose again.
        return copy(self)

    def _proxy(self, settings: Mapping[str, Any]) -> Evaluator:
        model = self._built(settings)
        metric = model.search_metric(self.conditions.fitness.metric)
        return model.evaluator(self.rows, self.splits, self.scorer(self.rows.y, self.splits, metric), self._threads)

    def _built(self, settings: Mapping[str, Any]) -> Model:
        return make_model(settings).for_table(self.table.target, self.table.categorical)

    def _search_metric(self, model: Model) -> str:
        fitness = self.conditions.fitness
        if fitness.search_metric != "auto":
            return fitness.search_metric or fitness.metric
        return model.for_table(self.table.target, self.table.categorical).search_metric(fitness.metric)

"""One seeded search on a table: its rows, its model and the problem for the optimizer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.data.table import Table
from fsbench.data.target import Target
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.models.model import Model, own_model
from fsbench.evaluation.problems.brief import Brief, Judge, Proposal
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.holdouts import FreshHoldouts
from fsbench.evaluation.problems.model_problem import ModelProblem
from fsbench.evaluation.splitting.splits import Splitter, share
from fsbench.optimizers.screen.proposal import propose
from fsbench.trials.conditions import Conditions
from fsbench.trials.model_choice import FAMILIES, choose_model, ranker

_BALANCED = ("balanced_accuracy", "f1", "matthews_corrcoef")


@dataclass(frozen=True, kw_only=True)
class Supplied:
    """What a scikit-learn user may supply in place of fsbench's own.

    Attributes:
        X: The columns for the user's estimator, which is to see them unchanged.
        y: The targets as the user wrote them.
        splits: In the table's row numbers.
        scoring: A scorer, `(estimator, X, y) -> score`, in place of the fitness's metric.
        own_scoring: The scorer that the fitness's metric stands in for.
        weigh: Whether the table's weights go to `scoring` unasked.
        positive: The code of the positive class.
    """

    y: Array
    X: Any = None
    splits: list[Split] | None = None
    scoring: Callable[..., float] | None = None
    own_scoring: Callable[..., float] | None = None
    weigh: bool = True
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
        self.table, self.conditions, self.supplied = table, conditions, supplied
        protocol, splits = conditions.protocol, supplied.splits if supplied else None
        self.layout = layout = protocol.lay_out(table, rng, conditions.max_rows, splits=splits, held_out=held_out)
        as_given = supplied and (supplied.X is not None or supplied.scoring)
        if protocol.scale == "robust" and not as_given:  # Held-out rows keep their values.
            trained = slice(len(layout.final[0]) if layout.final else None)
            layout.y[trained] = Target.of(layout.y[trained]).tamed(protocol.straight)
        self.rows, self.splits, self._forced = layout.search_rows, layout.splits, conditions.forced(table)
        self._tests = None
        if not layout.splits:
            splitter = Splitter(self.rows.y, None if layout.groups is None else layout.groups[: layout.n_search])
            size = share(protocol.validation_fraction, len(splitter))
            self.splits, self._tests = [splitter.holdout(size, rng)], splitter.endless_tests(size, rng)
        self._problem_rng, self._choice_rng = rng.spawn(2)
        stated = supplied.positive if supplied else None
        self.positive = table.target.positive if stated is None else stated
        self._evaluators = _Evaluators(table.target, self.positive, threads, layout.order, supplied)

    @cached_property
    def model(self) -> Model:
        """The model as stated, or as chosen from the search's rows for the columns that the screening proposes."""
        return self.model_for(None if self._proposal is None else self._proposal.chosen, margin=1)

    @cached_property
    def model_of_all_columns(self) -> Model:
        """What the result is compared with. Here the best guess wins, so that a short list is never flattered."""
        return self.model_for(np.ones_like(self._forced), margin=0)

    @cached_property
    def search_metric(self) -> str:
        fitness = self.conditions.fitness
        if fitness.search_metric == "auto":
            return self.model.search_metric(fitness.metric)
        return fitness.search_metric or fitness.metric

    @cached_property
    def evaluator(self) -> Evaluator | FreshHoldouts:
        on = partial(self._evaluators.make, self.model, self.rows, metric=self.search_metric)
        return on(self.splits) if self._tests is None else FreshHoldouts(on, self.splits[0], self._tests)

    @cached_property
    def problem(self) -> ModelProblem:
        if not self.evaluator.scorer.defined.any():
            raise InputError(
                f"{self.evaluator.scorer.metric.label} is undefined on every fold, as none tests "
                f"{self.table.target.needs}; use fewer folds, or another metric"
            )
        return ModelProblem(
            self.evaluator,
            self.conditions.fitness,
            self._problem_rng,
            model=self.model.id,
            brief=self._brief,
            proposal=self._proposal,
            budget=self.conditions.budget,
        )

    @cached_property
    def tester(self) -> Evaluator:
        """The model on the held-out rows, by the reported metric."""
        return self.tester_of(self.model)

    def tester_of(self, model: Model) -> Evaluator:
        layout = self.layout
        assert layout.final
        return self._evaluators.make(model, layout.rows, [layout.final], self.conditions.fitness.metric)

    def evaluator_for(self, rows: Rows, splits: list[Split], metric: str) -> Evaluator:
        """This trial's model on rows of its layout, from the first on."""
        return self._evaluators.make(self.model, rows, splits, metric)

    def on_one_split(self, model: Model, metric: str, supplied: Supplied | None) -> Evaluator:
        """Any model and scorer on the last of the search's splits."""
        return replace(self._evaluators, supplied=supplied).make(model, self.rows, self.splits[-1:], metric)

    @cached_property
    def _brief(self) -> Brief:
        conditions, evaluators, rows = self.conditions, self._evaluators, self.rows
        family, metric = FAMILIES[self.table.target.task], self.table.target.default_metric
        if is_open := conditions.model.is_open:  # Trees count double, as they are what most people go on to use.
            quick = (1, self._built(family.linear)), (2, self._built(family.trees))
            judges = [Judge(weight, partial(evaluators.plain, model, rows, metric=metric)) for weight, model in quick]
            slowest = quick[-1][1]
        else:
            slowest = self.model_for(None, margin=0)
            judges = [Judge(1, partial(evaluators.make, slowest, rows, metric=conditions.fitness.metric))]
        exact, longest = conditions.n_features_to_select, conditions.search_space(self.table)[1]
        (error_weight, size_weight), usual = conditions.fitness.weights, Fitness().weights[1]
        n_rows, outputs = len(rows.y), max(len(self.table.classes) - 1, 1)
        return Brief(
            rows=rows,
            splits=self.splits,
            sequence=self.layout.sequence,
            forced=self._forced,
            longest=longest,
            exact=exact and longest,
            tolerance=conditions.tolerance,
            price=max(size_weight - usual, 0) / error_weight / len(self._forced),  # The tolerance stands for the usual.
            fdr=conditions.fdr,
            judges=judges,
            is_usual=conditions.is_usual,
            flexible=is_open or not conditions.model.backend.linear,
            gains=partial(evaluators.gains, ranker(family, len(self._forced)), rows, metric=metric),
            affordable=lambda size: int(slowest.backend.affordable(n_rows, size, outputs)),
        )

    @cached_property
    def _proposal(self) -> Proposal | None:
        return propose(self._brief, self._choice_rng) if self.conditions.model.is_open else None

    def model_for(self, mask: Bools | None, margin: float) -> Model:
        model = self.conditions.model
        if model.is_open and mask is not None:
            target = self.table.target
            models = [self._built(settings) for settings in FAMILIES[target.task].candidates]
            on = partial(self._evaluators.plain, rows=self.rows, metric=models[0].search_metric(target.default_metric))
            model = choose_model(models, on, self.splits, mask, margin)
            if self.conditions.fitness.metric in _BALANCED:  # Or a rare class would hardly ever be predicted.
                model = self._built(model.settings | {"class_weight": "balanced"})
        return model.refitted() if self.supplied and self.supplied.scoring else model

    def _built(self, settings: Mapping[str, Any]) -> Model:
        return own_model(**settings).for_table(self.table.target, self.table.categorical)


@dataclass(frozen=True)
class _Evaluators:
    """Makes a trial's evaluators. It stands apart so that the problem can call it without keeping the trial alive."""

    target: Target
    positive: int
    threads: int
    order: Ints
    supplied: Supplied | None

    def make(self, model: Model, rows: Rows, splits: list[Split], metric: str) -> Evaluator:
        """With all that the user supplied. `rows` are those of the layout, from the first on."""
        supplied = self.supplied
        if supplied is None or (supplied.X is None and model.backend.compiled):
            return self.plain(model, rows, splits, metric)
        from fsbench.evaluation.metrics.custom import CustomScorer
        from fsbench.evaluation.models.refit import Inputs

        scorer, order = self._scorer(rows, splits, metric), self.order[: len(rows.y)]
        if supplied.scoring:
            scorer = CustomScorer(supplied.scoring, scorer, supplied.y[order], supplied.weigh)
        inputs = Inputs(supplied.X, supplied.y, order, supplied.fit_params, supplied.score_params)
        return model.evaluator(rows, splits, scorer, self.threads, inputs)

    def plain(self, model: Model, rows: Rows, splits: list[Split], metric: str) -> Evaluator:
        return model.evaluator(rows, splits, self._scorer(rows, splits, metric), self.threads)

    def gains(self, trees: Mapping[str, Any], rows: Rows, splits: list[Split], metric: str) -> Floats:
        evaluator: Any = self.plain(own_model(**trees), rows, splits, metric)
        return evaluator.gains(np.ones(len(rows.categorical), dtype=bool))

    def _scorer(self, rows: Rows, splits: list[Split], metric: str) -> Scorer:
        return Scorer(
            metric, rows.y, splits, n_classes=len(self.target.classes), positive=self.positive, weights=rows.weights
        )

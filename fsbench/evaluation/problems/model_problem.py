"""The subset problem as a trial poses it: with its model, its folds, and the user's demands on the result."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.evaluation.metrics import ACCURACIES, WORST_ERROR
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.problems.brief import Brief, Proposal
from fsbench.evaluation.problems.fitness import Fitness
from fsbench.evaluation.problems.holdouts import FreshHoldouts
from fsbench.evaluation.problems.subsets import ErrorSource, Score, SubsetProblem, as_masks, key_of

Scored = tuple[Bools, Score]


class ModelProblem(SubsetProblem):
    """Forced columns are in every subset, so the optimizer does not see them: `dim`, `rows` and all sizes and masks
    are those of the other columns. `in_table` gives a mask over all of them.

    Attributes:
        splits: The search's folds, in `rows`. With fresh hold-outs, one of them.
        forced: Which of the table's columns are forced.
        brief: The rows and demands in the form that `screen` takes.
        proposal: Its answer, if that was already needed to choose the model.
    """

    def __init__(
        self,
        evaluator: Evaluator | FreshHoldouts,
        fitness: Fitness,
        rng: np.random.Generator,
        *,
        model: str,
        brief: Brief,
        proposal: Proposal | None = None,
        budget: int | None = None,
    ) -> None:
        self.model, self.metric, self.brief, self.proposal = model, evaluator.scorer.metric.name, brief, proposal
        self.splits: list[Split] = evaluator.splits
        rows, forced, self._outputs = brief.rows.plain, brief.forced, evaluator.scorer.n_outputs
        self.forced, self._n_forced, self.has_choice = forced, int(forced.sum()), brief.longest > 0
        super().__init__(
            _WithForced(evaluator, forced) if self._n_forced else evaluator,
            rows.columns(~forced) if self._n_forced else rows,
            Fitness(error_weight=fitness.error_weight, size_weight=0) if brief.exact is not None else fitness,
            rng,
            budget=budget,
            max_features=brief.longest,
            noisy=isinstance(evaluator, FreshHoldouts),
            worst_error=1.0 if self.metric in ACCURACIES else WORST_ERROR,
            n_forced=self._n_forced,
        )
        self.exact_size = brief.exact
        self._forced_alone: Scored | None = None

    def affordable(self, size: int) -> int:
        return int(self.backend.affordable(len(self.rows.y), size + self._n_forced, self._outputs))

    def forced_alone(self) -> Scored | None:
        """The subset of the forced columns and no other, if there are any. This costs no budget."""
        if self._n_forced and self._forced_alone is None:
            self._forced_alone = self._scored_unasked(np.zeros(self.dim, dtype=bool))
        return self._forced_alone

    def nominate(self, candidate: Array) -> None:
        """Return this subset in place of the best one. It must have been scored, or be empty beside forced columns."""
        if self._n_forced and not as_masks(np.asarray(candidate)).any():
            self._nominee = np.zeros(self.dim, dtype=bool)
        else:
            super().nominate(candidate)

    def result(self) -> Scored:
        nominee = self._nominee
        if not self.has_choice or (nominee is not None and not nominee.any() and not self.exact_size):
            return self._settle_for_forced()
        mask, score = super().result()
        if self.exact_size and mask.sum() != self.exact_size:
            largest, score = super().best_of_each_size()[-1]
            return (largest, score) if score.size == self.exact_size else self._completed(largest)
        alone = None if self.exact_size or nominee is not None else self.forced_alone()
        return alone if alone and alone[1].fitness <= score.fitness else (mask, score)

    def best_of_each_size(self) -> list[Scored]:
        return [*filter(None, [self.forced_alone()]), *super().best_of_each_size()]

    def in_table(self, masks: Bools) -> Bools:
        return _in_table(masks, self.forced)

    def ranking(self) -> Ints:
        """The columns, the most valued first: the result's, then those of the best subsets from the smallest on, and
        then the rest by their association with the target."""
        place = np.full(self.dim, self.dim + 1)
        for mask, score in reversed(self.best_of_each_size()):
            place[mask] = score.size
        return np.lexsort((-association(self.rows), place, ~self.result()[0]))

    def _settle_for_forced(self) -> Scored:
        alone = self.forced_alone()
        assert alone
        if not self.evaluations:  # There was nothing to search.
            self.evaluations, self.best_fitness, self.curve = 1, alone[1].fitness, [(1, 0, alone[1].fitness)]
        return alone

    def _completed(self, mask: Bools) -> Scored:
        """A subset brought up to the exact size, for a search that never got there."""
        assert self.exact_size
        complete = np.zeros(self.dim, dtype=bool)
        complete[np.lexsort((-association(self.rows), ~mask))[: self.exact_size]] = True
        _, self._known[key_of(complete)] = scored = self._scored_unasked(complete)
        return scored

    def _scored_unasked(self, mask: Bools) -> Scored:
        return mask, self._weigh(self._evaluator.errors(mask[None]).item(), int(mask.sum()))


class _WithForced(NamedTuple):
    """Scores masks over the columns that are not forced."""

    evaluator: ErrorSource
    forced: Bools

    def errors(self, masks: Bools) -> Floats:
        return self.evaluator.errors(_in_table(masks, self.forced))


def _in_table(masks: Bools, forced: Bools) -> Bools:
    whole = np.ones((*masks.shape[:-1], len(forced)), dtype=bool)
    whole[..., ~forced] = masks
    return whole


def association(rows: Rows) -> Floats:
    """For each column, the share of variance that it and the target have in common, less what chance would give."""
    n = len(rows.y)

    def explained(values: Floats, codes: Array) -> Floats:
        order = codes.argsort(kind="stable")
        _, starts, counts = np.unique(codes[order], return_index=True, return_counts=True)
        centred = values - values.mean(axis=0)
        between = (np.add.reduceat(centred[order], starts) ** 2 / counts[:, None]).sum(axis=0)
        return between / np.maximum(np.square(centred).sum(axis=0), 1e-300) - (len(counts) - 1) / (n - 1)

    if rows.target.measured:
        X, y = rows.X - rows.X.mean(axis=0), rows.y - rows.y.mean()
        shares = (y @ X) ** 2 / np.maximum(np.square(X).sum(axis=0) * (y @ y), 1e-300) - 1 / (n - 1)
    else:
        shares = explained(rows.X, rows.y)
    target = rows.target.indicators(most=1).T
    for column in np.flatnonzero(rows.categorical):
        shares[column] = explained(target, rows.X[:, column]).item()
    return shares

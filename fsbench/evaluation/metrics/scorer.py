"""One metric on fixed splits: from a model's outputs to scores, and from scores to the fitness's errors."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.data.target import Target
from fsbench.evaluation.metrics.registry import METRICS

if TYPE_CHECKING:
    from fsbench.evaluation.metrics.concordance import Concordance

WORST_ERROR = 2.0


class Scorer:
    """Scores outputs of shape (masks, outputs, test rows), where the splits' test rows follow one another.

    A continuous target has one output, the prediction. Two classes have one too, about the second class; more have one
    for each class. Outputs about classes are probabilities, or else logits. For a metric of labels, a single output
    may also be the predicted class itself.

    A split on which the metric is undefined, such as ROC AUC on rows of one class, is left out of the mean.

    Args:
        y: The values of a `Target`.
        n_classes: 0 unless those are class codes.
        positive: Which of two classes F1 and average precision are about.
        weights: One for each row of `y`, as scikit-learn's `sample_weight`. A row of weight 0 counts as absent.
    """

    def __init__(
        self,
        metric: str,
        y: Array,
        splits: list[Split],
        *,
        n_classes: int,
        positive: int = 1,
        weights: Floats | None = None,
    ) -> None:
        if weights is not None and len(weights) != len(y):
            raise ValueError(f"there must be a weight for each of the {len(y)} rows, not {len(weights)}")
        self.metric, self.n_classes, self.positive = METRICS[metric], n_classes, positive
        self.y, self.splits, self.target = y, splits, Target.of(y, ("",) * n_classes)
        self.n_outputs = n_classes if n_classes > 2 else 1
        tested = np.concatenate([test for _, test in splits])
        self.truth, self.weights = y[tested], weights
        self._test_weights = None if weights is None else weights[tested].astype(float)
        self.bounds = np.cumsum([0, *(len(test) for _, test in splits)], dtype=np.intp)

    def on(self, y: Array, splits: list[Split], metric: str | None = None, weights: Floats | None = None) -> "Scorer":
        """A scorer for the same classes on other splits, or by another metric. Other rows need their own `weights`."""
        name, weights = metric or self.metric.name, self.weights if weights is None else weights
        return Scorer(name, y, splits, n_classes=self.n_classes, positive=self.positive, weights=weights)

    def scores(self, outputs: Floats, logits: bool = False) -> Floats:
        """Each mask's mean over the splits."""
        means = np.empty(len(outputs))
        self._mean(self.by_split(outputs, logits), self.defined, means)
        return means

    def by_split(self, outputs: Floats, logits: bool = False) -> Floats:
        """The scores, (splits, masks)."""
        if outputs.shape[2] != len(self.truth) or outputs.shape[1] not in self._widths:
            raise ValueError(f"outputs must be (masks, {self.n_outputs}, {len(self.truth)}), not {outputs.shape}")
        outputs = np.ascontiguousarray(outputs, dtype=float)
        if logits and self._needs_probabilities:
            outputs = self.probabilities(outputs)
        scores = np.empty((len(self.splits), len(outputs)))
        self._kernel(outputs, logits, scores)
        return scores

    def probabilities(self, logits: Floats) -> Floats:
        converted = np.empty_like(logits)
        self._convert(logits, self._work, converted)
        return converted

    @cached_property
    def squared_error_weights(self) -> tuple[float, Floats]:
        """R² or negated MSE is the first of these, less the splits' sums of squared errors weighted by the second."""
        divisors = self._divisors
        shares = (self.defined & (divisors > 0)) / self.defined.sum()
        return self.metric.best * float(shares.sum()), shares / np.where(divisors > 0, divisors, 1)

    def errors(self, scores: Floats) -> Floats:
        """The distance from a perfect score, on a scale that suits the weight on a subset's size.

        A loss, or any score of a continuous target, counts relative to that of a constant prediction. An error above 1
        is squeezed below 2, which is the error of a score that is not a number.
        """
        errors = (self._perfect - scores) / self._unit
        if (errors[0] if len(errors) == 1 else errors.max()) <= 1:
            return errors
        return np.where(errors <= 1, errors, WORST_ERROR - np.fmax(1 / np.maximum(errors, 1), 0))

    @cached_property
    def chance(self) -> float:
        """The score of a constant prediction: the train rows' mean, class shares or commonest class."""
        constants = np.array([self._constant(train) for train, _ in self.splits])
        return float(self.scores(constants.T.repeat(np.diff(self.bounds), axis=1)[None])[0])

    @cached_property
    def defined(self) -> Bools:
        """The splits on which the metric has a value."""
        if self.metric.needs == "risks":
            return np.array([split.pairs > 0 for split in self._concordances])
        if self.metric.needs == "ranking":
            return np.count_nonzero(self._class_totals, axis=1) > 1
        counted = np.diff(self.bounds) if self.weights is None else [*map(np.count_nonzero, self._split_weights)]
        return np.greater(counted, self.metric.name == "r2")

    def labels(self, outputs: Floats, logits: bool = False) -> Array:
        """The predicted class, or value, of each test row, from one mask's outputs."""
        if self.n_classes == 2:
            return (outputs[0] > (0 if logits else 0.5)).astype(np.intp)
        if len(outputs) > 1:
            return outputs.argmax(axis=0)
        return outputs[0].astype(np.intp) if self.n_classes else outputs[0]

    @cached_property
    def _perfect(self) -> float:
        return self.metric.best

    @cached_property
    def _unit(self) -> float:
        if self.n_classes and self._perfect == 1:
            return 1.0
        return unit if (unit := self._perfect - self.chance) > 0 else 1.0

    def _constant(self, train: Ints) -> Floats:
        shares = self.target.constant(train, self.weights)
        return np.array([shares.argmax()]) if self.metric.needs == "labels" else shares[-self.n_outputs :]

    @cached_property
    def _widths(self) -> tuple[int, ...]:
        return (self.n_outputs, 1) if self.metric.needs == "labels" else (self.n_outputs,)

    @cached_property
    def _needs_probabilities(self) -> bool:
        """Logits of two classes rank the rows as their probabilities do; those of more classes do not."""
        return self.metric.needs == "probabilities" or (self.metric.needs == "ranking" and self.n_classes > 2)

    @cached_property
    def _split_and_class(self) -> Ints:
        return np.arange(len(self.splits)).repeat(np.diff(self.bounds)) * self.n_classes + self.truth

    @cached_property
    def _class_totals(self) -> Floats:
        """(splits, classes): the weight of the test rows."""
        totals = np.bincount(self._split_and_class, self._test_weights, len(self.splits) * self.n_classes)
        return totals.reshape(len(self.splits), -1).astype(float)

    def _by_split(self, values: Array) -> list[Array]:
        return np.split(values, self.bounds[1:-1])

    @cached_property
    def _split_weights(self) -> list[Floats]:
        return self._by_split(np.ones(len(self.truth)) if self._test_weights is None else self._test_weights)

    @cached_property
    def _divisors(self) -> Floats:
        """The weight of each split's test rows or, for R², their sum of squares about their mean."""
        if self.metric.name != "r2":
            return np.array([weights.sum() for weights in self._split_weights])
        parts = zip(self._by_split(self.truth.astype(float)), self._split_weights, strict=True)
        return np.array([(w * np.square(y - np.average(y, weights=w))).sum() if w.any() else 0.0 for y, w in parts])

    @cached_property
    def _concordances(self) -> "list[Concordance]":
        from fsbench.evaluation.metrics.concordance import Concordance  # Loads Numba.

        return [*map(Concordance, self._by_split(self.truth), self._split_weights)]

    def _score_risks(self, outputs: Floats, logits: bool, scores: Floats) -> None:
        for split, concordance in enumerate(self._concordances):
            scores[split] = concordance(outputs[:, 0, self.bounds[split] : self.bounds[split + 1]])

    @cached_property
    def _work(self) -> Floats:
        return np.empty(4 * len(self.truth) + 2 * self.n_classes + 32)  # A kernel reads 32 numbers at once.

    def _score_weighted_ranks(self, outputs: Floats, logits: bool, scores: Floats) -> None:
        from fsbench.evaluation.metrics.compiled import load, weighted_ranking

        score, settings = load(weighted_ranking.score), (self.metric.name == "roc_auc", self.positive)
        for split, (weights, totals) in enumerate(zip(self._split_weights, self._class_totals, strict=True)):
            rows = slice(*self.bounds[split : split + 2])
            own, truth = np.fmax(outputs[:, :, rows], -np.inf, order="C"), self.truth[rows].astype(np.intp)
            score(own, own.argsort(), *settings, truth, weights, totals, scores[split])

    @cached_property
    def _kernel(self) -> Callable[[Floats, bool, Floats], None]:
        from fsbench.evaluation.metrics.compiled import (
            label_kernels,
            load,
            loss_kernels,
            ranking_kernels,
        )  # Loads Numba.

        name, needs, work = self.metric.name, self.metric.needs, self._work
        weights = np.empty(0) if self._test_weights is None else self._test_weights
        if needs == "risks":
            return self._score_risks
        if needs in ("probabilities", "values"):
            score, which = load(loss_kernels.score), loss_kernels.NAMES.index(name)
            fixed: tuple[Any, ...] = which, self.truth.astype(float), weights, self.bounds, self._divisors, work
        elif needs == "labels":
            score, truth = load(label_kernels.score), self.truth.astype(np.intp)
            which, counts = label_kernels.NAMES.index(name), np.empty(2 * self.n_classes, np.intp)
            fixed = which, self.positive, truth, weights, self.bounds, self._class_totals, work, truth.copy(), counts
            return lambda outputs, logits, scores: score(outputs, logits, *fixed, scores)
        elif len(weights):
            return self._score_weighted_ranks
        else:
            score, by_class = load(ranking_kernels.score), self._split_and_class.argsort(kind="stable")
            ends = self._class_totals.astype(np.intp).cumsum().reshape(len(self.splits), -1)
            starts, room = np.column_stack([self.bounds[:-1], ends]), np.empty(3 * len(by_class) + 3, np.intp)
            fixed = ranking_kernels.NAMES.index(name), self.positive, by_class, starts, work, room
        return lambda outputs, _, scores: score(outputs, *fixed, scores)

    @cached_property
    def _mean(self) -> Callable[..., None]:
        from fsbench.evaluation.metrics.compiled import load, mean_of_splits

        return load(mean_of_splits)

    @cached_property
    def _convert(self) -> Callable[..., None]:
        from fsbench.evaluation.metrics.compiled import load, loss_kernels

        return load(loss_kernels.probabilities)

"""Chooses the compiled model for `classifier=auto` and `regressor=auto`, from the search's rows alone."""

import math
from typing import Any

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models.evaluator import Evaluator, Rows
from fsbench.evaluation.models.model import make_model
from fsbench.optimizers.screen.path import Path
from fsbench.optimizers.screen.sample import sampled
from fsbench.optimizers.screen.screening import Screening, screen

_Settings = list[dict[str, Any]]
# From the most cautious model on.
_LOGISTIC: _Settings = [{"estimator": "sklearn.linear_model.LogisticRegression", "C": C} for C in (1.0, 10.0, 100.0)]
_RIDGE: _Settings = [{"estimator": "sklearn.linear_model.Ridge", "alpha": alpha} for alpha in (1.0, 0.03, 0.001)]
_NEIGHBOURS = (25, 7)
_MOST_ROWS = 2500
_MOST_CLASSES = 100  # With more, a linear model's fit for each class is too slow and rests on too few rows.
_ELIMINATION_COLUMNS = 20  # Among more columns, a row's neighbours are not near it in those that matter.
_ELIMINATION_ROWS = 800
_SURE = 3  # Standard errors by which the best of many subsets must win.


def choose_model(
    rows: Rows, splits: list[Split], scorer: Scorer, rng: np.random.Generator, max_features: int
) -> tuple[dict[str, Any], Screening]:
    """A linear model, unless k-NN is clearly better on the columns that a screening finds.

    Returns
    -------
    settings : dict
        For `make_model`.
    screening : Screening
        What was learnt about the columns, which an optimizer may start from.
    """
    screening = screen(rows, splits, rng, max_features)
    if scorer.n_classes > _MOST_CLASSES:
        return {"k": 5}, screening
    model, *others = _LOGISTIC if scorer.n_classes else _RIDGE
    contest = _Contest(rows, splits, scorer, rng, _MOST_ROWS)
    if not contest.splits:
        return dict(model), screening
    fewest = min(len(train) for train, _ in contest.splits)
    neighbours: _Settings = [{"k": k} for k in _NEIGHBOURS if 3 * k <= fewest]
    size = max(int(screening.path.merits.argmax()), 1)
    subset = screening.subset(size)
    # Weak columns help a linear model and harm k-NN, which therefore gets smaller subsets too.
    smaller = [screening.subset(own) for own in (2, 4, 6, 9) if own < size]

    losses = contest.losses(model, [subset])
    for rival in (*others, *neighbours) if screening.path.merits.max() > 0 else ():
        rival_losses = contest.losses(rival, [subset, *smaller] if "k" in rival else [subset])
        if _lead(rival_losses, losses) > 1:
            model, losses = rival, rival_losses

    if neighbours and 2 < rows.X.shape[1] <= _ELIMINATION_COLUMNS:
        found = _Contest(rows, splits, scorer, rng, _ELIMINATION_ROWS).eliminate(neighbours[-1], max_features)
        best = found.subset(max(int(found.path.merits.argmax()), 1))
        if not np.isin(best, subset).all() and _lead(contest.losses(neighbours[-1], [best]), losses) > _SURE:
            model, screening = neighbours[-1], found
    return dict(model), screening


class _Contest:
    """Compares models and subsets by their squared errors, on a sample of at most `most` rows."""

    def __init__(self, rows: Rows, splits: list[Split], scorer: Scorer, rng: np.random.Generator, most: int) -> None:
        self._rows, self.splits = sampled(rows, splits, most, rng)
        metric = "neg_brier_score" if scorer.n_classes else "neg_mean_squared_error"
        self._scorer = scorer.on(self._rows.y, self.splits or splits, metric) if self.splits else scorer

    def losses(self, model: dict[str, Any], subsets: list[Ints]) -> Floats:
        """Each test row's squared error, in its value or its class probabilities, with the best of these subsets."""
        columns, scorer = np.unique(np.concatenate(subsets)), self._scorer
        evaluator = self._evaluator(model, columns)
        outputs = evaluator.outputs(np.array([np.isin(columns, subset) for subset in subsets]))
        if evaluator.logits:
            outputs = scorer.probabilities(np.ascontiguousarray(outputs))
        truth = scorer.truth == np.arange(scorer.n_classes)[:, None] if scorer.n_classes > 2 else scorer.truth
        losses = np.square(outputs - truth).sum(axis=1)
        return losses[losses.sum(axis=1).argmin()]

    def eliminate(self, model: dict[str, Any], longest: int) -> Screening:
        """Drop the columns that are missed least, a few at a time. With k-NN this finds three or more columns that
        matter only together, as in a parity, which no test of pairs can see."""
        dim = self._rows.X.shape[1]
        if not self.splits:
            return Screening.of_nothing(dim)
        evaluator = self._evaluator(model, np.arange(dim))
        order = np.arange(dim)
        size = dim
        while size > 1:
            without: Bools = np.isin(np.arange(dim), order[:size]) & (np.arange(dim) != order[:size, None])
            order[:size] = order[np.argsort(-evaluator.errors(without), kind="stable")]
            size -= math.ceil(size / 8)
        sizes = np.arange(min(longest, dim) + 1)
        errors = np.append(1, evaluator.errors(order.argsort() < sizes[1:, None]))
        merits = 1 - errors - sizes * _SURE**2 * (errors.min() + 0.01) / len(self._rows.y)
        return Screening(order, Path([order[:size] for size in sizes], merits, errors))

    def _evaluator(self, model: dict[str, Any], columns: Ints) -> Evaluator:
        X, y, categorical = self._rows[:3]
        return make_model(model).evaluator(
            Rows(X.take(columns, axis=1), y, categorical[columns]), self.splits, self._scorer
        )


def _lead(losses: Floats, others: Floats) -> float:
    """By how many standard errors the first losses are the lower, row by row."""
    gains = others - losses
    return float(gains.mean() * np.sqrt(len(gains)) / (gains.std() or 1))

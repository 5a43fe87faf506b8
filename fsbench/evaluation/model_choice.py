"""Chooses the compiled model for `classifier=auto` and `regressor=auto`, from the search's rows alone."""

from typing import Any

import numpy as np

from fsbench.arrays import Floats, Split
from fsbench.evaluation.evaluator import Evaluator, Rows
from fsbench.evaluation.metrics import Scorer
from fsbench.evaluation.models import make_model
from fsbench.evaluation.screening.screen import Screening, sampled, screen

_LOGISTIC = [{"estimator": "sklearn.linear_model.LogisticRegression", "C": C} for C in (1.0, 10.0, 100.0)]
_RIDGE = [{"estimator": "sklearn.linear_model.Ridge", "alpha": alpha} for alpha in (1.0, 0.03, 0.001)]
_NEIGHBOURS = (7, 25)
_MOST_ROWS = 2500
_MOST_CLASSES = 100  # With more, a linear model's fit for each class is too slow and rests on too few rows.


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
    linear = _LOGISTIC if scorer.n_classes else _RIDGE
    size = int(screening.path.merits.argmax())
    rows, splits = sampled(rows, splits, _MOST_ROWS, rng)
    if not size or not splits:
        return linear[0], screening

    # Weak columns help a linear model and harm k-NN, which therefore gets smaller subsets too.
    subsets = [screening.path.subsets[own] for own in sorted({size, *(own for own in (2, 4, 6, 9) if own < size)})]
    columns = np.unique(np.concatenate(subsets))
    masks = np.array([np.isin(columns, subset) for subset in subsets])
    rows = Rows(np.ascontiguousarray(rows.X[:, columns]), rows.y, rows.categorical[columns])
    scorer = scorer.on(rows.y, splits, "neg_brier_score" if scorer.n_classes else "neg_mean_squared_error")

    def best_of(models: list[dict[str, Any]], first: int) -> tuple[dict[str, Any], Floats]:
        evaluators = (make_model(model).evaluator(rows, splits, scorer) for model in models)
        found = [min(row_losses(own, masks[first:]), key=np.sum) for own in evaluators]
        best = int(np.sum(found, axis=1).argmin())
        return models[best], found[best]

    model, losses = best_of(linear, -1)
    fewest = min(len(train) for train, _ in splits)
    if neighbours := [{"k": k} for k in _NEIGHBOURS if 3 * k <= fewest]:
        rival, rival_losses = best_of(neighbours, 0)
        gains = losses - rival_losses
        if gains.mean() > gains.std() / np.sqrt(len(gains)):
            model = rival
    return dict(model), screening


def row_losses(evaluator: Evaluator, masks: Any) -> Floats:
    """(masks, test rows): the squared error of each predicted value, or of each row's class probabilities."""
    outputs, scorer = evaluator.outputs(masks), evaluator.scorer
    if evaluator.logits:
        outputs = scorer.probabilities(np.ascontiguousarray(outputs))
    truth = scorer.truth == np.arange(scorer.n_classes)[:, None] if scorer.n_classes > 2 else scorer.truth
    return np.square(outputs - truth).sum(axis=1)

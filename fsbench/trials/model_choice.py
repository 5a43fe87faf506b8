"""The models behind `classifier=auto` and `regressor=auto`: which judge a list, and which one a run then uses."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Split
from fsbench.data.target import Task
from fsbench.evaluation.models.evaluator import Evaluator
from fsbench.evaluation.models.model import Model

Settings = Mapping[str, Any]
_QUICK = {"n_estimators": 30, "learning_rate": 0.25, "max_bins": 16}
_JUDGES_RIDGE = 0.3
_MOST_ROWS = 20_000


class Family(NamedTuple):
    """The models for one kind of target.

    Attributes:
        linear, trees: Quick forms of each, which judge lists of columns.
        candidates: Those that a run may use, from the most cautious on.
    """

    linear: Settings
    trees: Settings
    candidates: list[Settings]


def _sklearn(name: str, **arguments: Any) -> Settings:
    return {"estimator": f"sklearn.linear_model.{name}", **arguments}


_CLASSIFIER, _REGRESSOR, _COX = (
    {"estimator": f"fsbench.{name}"} for name in ("GBDTClassifier", "GBDTRegressor", "CoxRegression")
)
FAMILIES: dict[Task, Family] = {
    "classification": Family(
        _sklearn("RidgeClassifier", alpha=_JUDGES_RIDGE),
        _CLASSIFIER | _QUICK,
        [*(_sklearn("LogisticRegression", C=C) for C in (1.0, 10.0, 100.0)), _CLASSIFIER],
    ),
    "regression": Family(
        _sklearn("Ridge", alpha=_JUDGES_RIDGE),
        _REGRESSOR | _QUICK,
        [*(_sklearn("Ridge", alpha=alpha) for alpha in (1.0, 0.03, 0.001)), _REGRESSOR],
    ),
    "survival": Family(_COX, _REGRESSOR | _QUICK, [_COX]),
}


def ranker(family: Family, dim: int) -> Settings:
    """The trees that rank columns. Each sees a random share of them, so that a column does not hide behind its twin."""
    slower = {"n_estimators": 60, "learning_rate": 0.1, "max_depth": 5}
    return {**family.trees, **slower, "column_share": min(3 / dim**0.5, 1.0)}


def choose_model(
    models: list[Model], on: Callable[..., Evaluator], splits: list[Split], mask: Bools, margin: float
) -> Model:
    """The first model, or a later one whose squared errors are lower by `margin` standard errors, row by row."""
    best, *others = models
    if not others:
        return best
    n_rows, outputs = len(splits[-1][0]), max(len(best.target.classes) - 1, 1)
    affordable = min(model.backend.affordable(n_rows, int(mask.sum()), outputs) for model in models)
    splits = splits[-max(int(len(splits) * affordable), 1) :]  # The last are the longest, if they go forward in time.
    splits = [(train[:_MOST_ROWS], test) for train, test in splits]  # The rows are in random order.
    if affordable < 1 and not margin:  # On so much data the penalty hardly matters, and each fit is slow.
        others = others[-1:]
    held = _squared_errors(on(best, splits=splits), mask)
    for rival in others:
        gains = held - (errors := _squared_errors(on(rival, splits=splits), mask))
        if gains.mean() * np.sqrt(len(gains)) > margin * gains.std():
            best, held = rival, errors
    return best


def _squared_errors(evaluator: Evaluator, mask: Bools) -> Floats:
    """Each test row's, in its value or its class probabilities."""
    scorer, outputs = evaluator.scorer, evaluator.outputs(mask[None])
    if evaluator.logits:
        outputs = scorer.probabilities(np.ascontiguousarray(outputs))
    truth = scorer.truth == np.arange(scorer.n_classes)[:, None] if scorer.n_classes > 2 else scorer.truth
    errors = np.square(outputs[0] - truth).sum(axis=0)
    if (weights := evaluator.rows.weights) is not None:
        errors *= weights[np.concatenate([test for _, test in evaluator.splits])]
    return errors

"""A scikit-learn user's `estimator` and `scoring`, as the model and metric of a trial."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.compose import ColumnTransformer
from sklearn.metrics import check_scoring, get_scorer, get_scorer_names
from sklearn.pipeline import Pipeline

from fsbench.basics.arrays import Array
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.words import listing
from fsbench.configs import catalog
from fsbench.data.table import Table
from fsbench.data.target import Labels, Numbers, Task
from fsbench.evaluation.metrics import METRICS
from fsbench.evaluation.models.boosting import require_known_settings
from fsbench.evaluation.models.estimators import seeded, try_out, weights_argument
from fsbench.evaluation.models.model import Model, make_model
from fsbench.selector.inputs import Params
from fsbench.trials.trial import Supplied

_NAMED = Labels, Numbers
_OF_MANY_CLASSES = {"f1_macro": "f1", "roc_auc_ovr": "roc_auc"}


def task_of(estimator: Any, scoring: Any) -> Task | None:
    """What the two settings say about the target, or None if it is left to decide."""
    if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
        raise InputError(f"scoring must be one scorer or its name, not {scoring!r}")
    if isinstance(estimator, str):
        tasks = [kind.task for kind in _NAMED if estimator in catalog.options(kind.group)]
        if not tasks:
            raise unknown("estimator", estimator, [name for kind in _NAMED for name in catalog.options(kind.group)])
        if len(tasks) == 1:
            return tasks[0]
    elif estimator is not None:
        if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")):
            raise InputError(f"estimator must be a classifier or a regressor, such as SVC(), not {estimator!r}")
        if is_classifier(estimator) or is_regressor(estimator):
            return "classification" if is_classifier(estimator) else "regression"
    return METRICS[scoring].task if isinstance(scoring, str) and scoring in METRICS else None


def model_of(estimator: Any, table: Table, seed: int, X: Any, params: Params) -> Model:
    """An estimator object is refitted unless a compiled backend would see just what it does: plain numbers."""
    group = table.target.group
    if estimator is None or isinstance(estimator, str):
        model = make_model(catalog.values(group, estimator or "auto"), group=group)
    else:
        require_known_settings(estimator)
        model = make_model({}, seeded(estimator, seed), group)
    model = model.for_table(table.target, table.categorical)
    model.require_suits()
    if model.given is None:
        return model
    numbers = all(dtype.kind in "iufb" for dtype in getattr(X, "dtypes", [])) and not table.categorical.any()
    return model if numbers and params.are_plain(estimator) and not np.isnan(table.X).any() else model.refitted()


def notes(model: Model, table: Table, given: Supplied) -> Iterator[str]:
    """What does not reach every part of the search."""
    if given.y.ndim == 2:
        yield f"all {given.y.shape[1]} targets are scored; the folds, and any filter or screening, follow the first"
    if table.weights is not None and not model.is_open and not weights_argument(model.estimator()):
        yield "the model takes no sample_weight, so the weights count in the screening and the score, not in its fit"


def metric_of(scoring: Any, table: Table) -> tuple[str | None, Callable[..., float] | None]:
    """The compiled metric that `scoring` names, or else the scorer to call on fitted estimators."""
    if scoring is None:
        return None, None
    if isinstance(scoring, str):
        name = _OF_MANY_CLASSES.get(scoring, scoring) if len(table.classes) > 2 else scoring
        if name in METRICS and METRICS[name].task == table.target.task:
            return name, None
    return None, get_scorer(scoring)


def own_scorer(estimator: Any, scoring: Any, table: Table) -> Callable[..., float] | None:
    """What scikit-learn would score the user's estimator by, where a compiled metric is to stand in for that."""
    if not hasattr(estimator, "fit") or callable(scoring):
        return None
    if scoring in get_scorer_names():
        return get_scorer(scoring)
    # Only the estimator's `score` knows whether it predicts a risk or a time.
    is_foreign = table.target.default_metric not in get_scorer_names()
    return check_scoring(estimator) if is_foreign and hasattr(estimator, "score") else None


def positive_of(y: Array, table: Table) -> int | None:
    """scikit-learn's scorers take the label 1 as positive. None if there is no such label."""
    has_one = len(table.classes) == 2 and y.ndim == 1 and (y == 1).any()
    return int(table.y[(y == 1).argmax()]) if has_one else None


@contextmanager
def failures_explained(model: Model, X: Any) -> Iterator[None]:
    """An estimator's own complaint seldom names the cause or the way out. `X` is the user's, if it gets that."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError) or model.is_open or model.backend.compiled:
            raise
        said = str(error).strip().partition("\n")[0]
        if _lists_columns(model.given):
            raise InputError(
                f"the estimator lists its columns, and a subset lacks some of them ({said}); pick them by type or by "
                "pattern with make_column_selector, which takes those that are there"
            ) from error
        text = [repr(name) for name, dtype in getattr(X, "dtypes", {}).items() if dtype.kind not in "iufb"]
        if text and re.search("str|dtype|categ|date|time", str(error), re.I):
            raise InputError(
                f"the estimator cannot take the text or dates in {listing(text)} ({said}); give it as a pipeline that "
                "encodes them, by make_column_selector and OneHotEncoder, or name a model, as in "
                'estimator="logistic", to have them encoded for you'
            ) from error
        last = model.estimator()
        last = last[-1] if isinstance(last, Pipeline) else last
        try_out(model.target, type(last).__name__, last)
        raise


def _lists_columns(estimator: Any) -> bool:
    parts = [] if estimator is None else [estimator, *estimator.get_params().values()]
    transformers = (step for part in parts if isinstance(part, ColumnTransformer) for step in part.transformers)
    return any(not callable(columns) and not isinstance(columns, slice) for _, _, columns in transformers)

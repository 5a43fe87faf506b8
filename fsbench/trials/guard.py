"""Checks a compiled backend and metric against real fits of the user's estimator, on the table itself.

A backend fits the ideal model. An estimator may fall far short of it: a solver stops early on unscaled columns, or cuts
off a small singular value. No list of settings foresees that, so both are fitted and their predictions compared.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.seeds import generator
from fsbench.configs import catalog
from fsbench.data.table import Table
from fsbench.evaluation.models.model import Model
from fsbench.evaluation.models.recognition import is_checked, other_settings
from fsbench.evaluation.problems.model_problem import association
from fsbench.trials.conditions import Conditions
from fsbench.trials.trial import Supplied, Trial

_WIDEST, _NARROW = 200, 3  # Columns of the two subsets that are tried before a search.


def needs_check(model: Model, weighted: bool = False) -> bool:
    """The models that fsbench names, such as `logistic`, follow their written rule, unless that ignores the weights."""
    if model.is_open or not is_checked(model.id):
        return False
    if model.given is not None or (weighted and not model.backend.weights):
        return True
    named = (catalog.values(model.target.group, option) for option in catalog.options(model.target.group))
    return other_settings(model.settings) not in map(other_settings, named)


def guarded(table: Table, conditions: Conditions) -> Conditions:
    """With the model refitted for each subset, if its backend predicts otherwise than it does."""
    if not needs_check(conditions.model, table.weights is not None):
        return conditions
    return corrected(Trial(table, conditions, generator("guard")))[0]


def corrected(trial: Trial, mask: Bools | None = None) -> tuple[Conditions, Supplied | None]:
    """The trial's own, or those that take the user's estimator and scorer as they are. `mask` is a search's result."""
    conditions, supplied = trial.conditions, trial.supplied
    checks_model = needs_check(conditions.model, trial.table.weights is not None)
    if supplied and supplied.scoring:
        return conditions, supplied
    if supplied and supplied.own_scoring and mask is None:
        theirs = replace(supplied, scoring=supplied.own_scoring)
        # Where scikit-learn's scorer refuses, as F1 does for labels of text, the compiled metric has its own meaning.
        if _gap(partial(_between_scores, trial, theirs)) > 1e-6:
            return conditions, theirs
    if checks_model:
        masks = _probes(trial) if mask is None else mask[None]
        gaps = np.array([_gap(partial(_between_predictions, trial, own[None])) for own in masks])
        # An estimator may fail on one odd subset. If it takes none, refitting lets it say why.
        if (gaps > conditions.model.backend.agreement).any() or (mask is None and np.isnan(gaps).all()):
            return replace(conditions, model=conditions.model.refitted()), supplied
    return conditions, supplied


def _gap(measure: Callable[[], float]) -> float:
    """NaN if the estimator or the scorer refuses."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return measure()
    except (AttributeError, LookupError, TypeError, ValueError):
        return np.nan


def _probes(trial: Trial) -> Bools:
    """A wide and a narrow subset, of the columns that a search is likeliest to take."""
    forced, room = trial.conditions.forced(trial.table), trial.conditions.search_space(trial.table)[1]
    places = np.lexsort((-association(trial.rows.plain), forced)).argsort()
    return np.array([forced | (places < size) for size in sorted({min(room, _NARROW), min(room, _WIDEST)})])


def _between_scores(trial: Trial, theirs: Supplied) -> float:
    model, narrow = trial.model.refitted(), _probes(trial)[:1]
    ours, real = (trial.on_one_split(model, trial.search_metric, own) for own in (trial.supplied, theirs))
    score = real.scores(narrow).item()
    return abs(ours.scores(narrow).item() - score) / (abs(score) or 1)


def _between_predictions(trial: Trial, masks: Bools) -> float:
    """The root mean square difference: of probabilities, or else relative to the spread."""
    model, classes = trial.model, trial.table.classes
    probabilities = bool(classes) and model.backend.probabilities
    metric = "neg_log_loss" if probabilities else "roc_auc" if classes else trial.table.target.default_metric

    def predicted(own: Model) -> Floats:
        evaluator = trial.on_one_split(own, metric, trial.supplied)
        outputs = np.ascontiguousarray(evaluator.outputs(masks))
        if probabilities:
            return evaluator.scorer.probabilities(outputs) if evaluator.logits else outputs
        outputs[np.isneginf(outputs)] = 0  # A class that the split does not train on.
        return outputs / (np.abs(outputs).max() if classes else trial.rows.y.std())

    return float(np.sqrt(np.square(predicted(model) - predicted(model.refitted())).mean()))

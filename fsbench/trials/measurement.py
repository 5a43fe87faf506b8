"""What is recorded about the subset that a search returned. Only here are the held-out rows read."""

import math
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Split
from fsbench.evaluation.metrics import ACCURACIES
from fsbench.evaluation.metrics.confusion import class_measures, label_error, precision_recall_f1, roc_auc
from fsbench.evaluation.models.evaluator import Evaluator
from fsbench.evaluation.models.model import Model, make_model
from fsbench.evaluation.problems.holdouts import FreshHoldouts
from fsbench.evaluation.problems.model_problem import Scored
from fsbench.trials.judges import second_opinions
from fsbench.trials.trial import Trial

_MOST_SIZES = 24  # On the curve of score against size.
_MOST_OUTPUTS = 100  # With more classes, a held-out row's probabilities are not stored, and take too much memory.
_FEWEST_DROPPED = 2
_FAR_BETTER, _DEEP = 0.1, {"max_depth": 8, "n_estimators": 300}


def measure(trial: Trial, repeat: int = 0, *, detailed: bool = False) -> dict[str, Any]:
    """The run's columns in the store. If `detailed`, also all that a recommendation needs."""
    problem = trial.problem
    chosen, score = problem.result()
    mask = problem.in_table(chosen)
    columns = np.flatnonzero(mask).tolist()
    by_size = problem.best_of_each_size()
    front = _undominated(by_size)
    row = {
        "fitness": score.fitness,
        "metric": trial.conditions.fitness.metric,
        "model": trial.model.id,
        **_on_search_rows(trial, mask, score.error),
        "n_selected": len(columns),
        "selected": [trial.table.columns[j] for j in columns],
        "selected_index": columns,
        "n_features": len(mask),
        "front_size": _masks(trial, front).sum(axis=1).tolist(),
        "front_search_error": [point.error for _, point in front],
    }
    if trial.layout.final is None:
        if detailed:
            row["selected_by_size"] = [np.flatnonzero(own).tolist() for own in _masks(trial, _thinned(by_size))]
        return row
    tester = trial.tester
    row |= held_out_scores(trial, mask, detailed=detailed)
    if trial.conditions.protocol.second_opinions:
        row |= second_opinions(trial.table, tester.rows, tester.scorer, mask)
    if not tester.scorer.defined.any():
        return row
    points = front + (_thinned(by_size) if detailed else [])
    distinct, place = np.unique(_masks(trial, points), axis=0, return_inverse=True)
    scores = tester.scores(distinct)[place.ravel()]
    row["front_test_error"] = tester.scorer.errors(scores[: len(front)]).tolist()
    if detailed:
        row["sizes"] = _masks(trial, points[len(front) :]).sum(axis=1).tolist()
        row["test_score_by_size"] = scores[len(front) :].tolist()
        row["test_score_without"] = _without_each(trial, mask, repeat, row["chance_test_score"])
        if problem.forced.any():
            alone = _tester_of(trial, trial.model_for(problem.forced, margin=0))
            row |= {f"forced_{name}": value for name, value in _tested(alone, problem.forced, detailed=True)[0].items()}
    return row


def held_out_scores(trial: Trial, mask: Bools, *, detailed: bool = False) -> dict[str, Any]:
    """The scores of `mask`, of all columns and of a constant prediction, on the trial's held-out rows."""
    tester = trial.tester
    scorer, ((train, test),) = tester.scorer, tester.splits
    metric = scorer.metric.name
    row, outputs = _tested(tester, mask, detailed=detailed)
    everything = _tested(_tester_of(trial, model_of_all_columns(trial, mask)), np.ones_like(mask), detailed=False)[0]
    row |= {f"all_features_{name}": value for name, value in everything.items()}
    row |= {"n_train_rows": len(train), "n_test_rows": len(test)}
    if scorer.n_classes:
        majority = np.full(len(test), np.bincount(scorer.y[train]).argmax())
        row["majority_test_accuracy"] = 1 - label_error(scorer.truth, majority, metric)
        row |= class_scores(trial, mask, outputs)
    if "test_score" in row:
        row["chance_test_score"] = row["majority_test_accuracy"] if metric in ACCURACIES else scorer.chance
    if detailed:
        row["test_index"] = trial.layout.order[test].tolist()
    return row


def model_of_all_columns(trial: Trial, mask: Bools) -> Model:
    """What `mask` is compared with. It is chosen on the search's rows.

    Trees that do far better on a few columns than on all have lost an interaction among the rest. Deeper trees then
    get a try, or the short list would be credited with a gain that a better model of all columns also has.
    """
    usual, everything, n_rows = trial.model_of_all_columns, np.ones_like(mask), len(trial.rows.y)
    if not trial.conditions.model.is_open or trial.model.backend.linear or 2 * mask.sum() > len(mask):
        return usual
    if trial.model.backend.affordable(n_rows, len(mask), trial.evaluator.scorer.n_outputs) < 1:
        return usual
    splits = trial.splits[-1:]
    scorer = trial.evaluator.scorer.on(trial.rows.y, splits, trial.table.target.default_metric)

    def error(model: Model, columns: Bools) -> float:
        return model.evaluator(trial.rows, splits, scorer).errors(columns[None]).item()

    if not scorer.defined.all() or (held := error(usual, everything)) < error(trial.model, mask) + _FAR_BETTER:
        return usual
    deep = make_model(trial.model.settings | _DEEP).for_table(trial.table.target, trial.table.categorical)
    return deep if error(deep, everything) < held else usual


def _tester_of(trial: Trial, model: Model) -> Evaluator:
    return trial.tester if model.settings == trial.model.settings else trial.tester_of(model)


def _tested(tester: Evaluator, mask: Bools, *, detailed: bool) -> tuple[dict[str, Any], Floats | None]:
    """One subset's held-out score and accuracy, where they are defined, and its outputs if those were needed."""
    scorer, metric, outputs = tester.scorer, tester.scorer.metric.name, None
    if metric in ACCURACIES:
        row = dict.fromkeys(["test_score", "test_accuracy"], 1 - tester.errors(mask[None]).item())
    else:
        outputs = tester.outputs(mask[None])
        row = {"test_score": scorer.scores(outputs, tester.logits).item()} if scorer.defined.any() else {}
        if scorer.n_classes:
            row["test_accuracy"] = 1 - label_error(scorer.truth, scorer.labels(outputs[0], tester.logits), metric)
    return row | (_predictions(tester, mask, outputs) if detailed else {}), outputs


def _without_each(trial: Trial, mask: Bools, repeat: int, chance: float) -> list[float | None]:
    """For each column of `mask`, the score of the others. Where fits are slow, the repeats take the columns in turn."""
    columns, tester = np.flatnonzero(mask), trial.tester
    if len(columns) == 1:
        return [chance]
    affordable = trial.model.backend.affordable(len(tester.rows.y), len(columns), tester.scorer.n_outputs)
    turns = math.ceil(len(columns) / max(affordable, _FEWEST_DROPPED))
    places = np.arange(repeat % turns, len(columns), turns)
    scores = tester.scores(mask & (np.arange(len(mask)) != columns[places, None]))
    return [*map(dict(zip(places.tolist(), scores.tolist(), strict=True)).get, range(len(columns)))]


def class_scores(trial: Trial, mask: Bools, outputs: Floats | None = None) -> dict[str, float | None]:
    """Held-out precision, recall, F1 and ROC AUC, whatever the metric. `outputs`, if at hand, start with the mask's."""
    tester = ranker = trial.tester
    scorer, ((_, test),) = tester.scorer, tester.splits
    weights = None if tester.rows.weights is None else tester.rows.weights[test]
    if outputs is None and scorer.n_outputs <= _MOST_OUTPUTS:
        outputs = tester.outputs(mask[None])
    predicted = tester.predict(mask)[0] if outputs is None else scorer.labels(outputs[0], tester.logits)
    values = precision_recall_f1(scorer.truth, predicted, scorer.n_classes, scorer.positive, weights)
    row: dict[str, float | None] = dict(zip(("test_precision", "test_recall", "test_f1"), values, strict=True))
    if outputs is None or not trial.model.can_give("ranking"):
        return row
    if scorer.metric.needs == "labels" and not trial.model.backend.compiled:  # It was asked for labels alone.
        ranker = trial.evaluator_for(tester.rows, tester.splits, "roc_auc")
        outputs = ranker.outputs(mask[None])
    return row | {"test_roc_auc": roc_auc(scorer.truth, _confidence(ranker, outputs), weights)}


def _confidence(tester: Evaluator, outputs: Floats) -> Floats:
    """What ranks the rows. The log-odds of two classes are kept as they are: as probabilities, many would tie at 1."""
    return (tester.scorer.probabilities(outputs[:1]) if tester.logits and tester.scorer.n_classes > 2 else outputs)[0]


def _predictions(tester: Evaluator, mask: Bools, outputs: Floats | None) -> dict[str, Any]:
    scorer = tester.scorer
    if scorer.n_outputs > _MOST_OUTPUTS and outputs is None:
        return {"test_prediction": tester.predict(mask)[0].tolist()}
    outputs = (tester.outputs(mask[None]) if outputs is None else outputs)[:1]
    row = {"test_prediction": scorer.labels(outputs[0], tester.logits).tolist()}
    if scorer.n_classes and outputs.shape[1] == scorer.n_outputs <= _MOST_OUTPUTS:
        row["test_confidence"] = _confidence(tester, outputs).clip(-1e30, 1e30).ravel().tolist()
    return row


def _on_search_rows(trial: Trial, mask: Bools, error: float) -> dict[str, Any]:
    metric, evaluator = trial.conditions.fitness.metric, trial.evaluator
    guided = metric == trial.search_metric
    if isinstance(evaluator, FreshHoldouts) or not guided:
        splits: list[Split] = [evaluator.luckiest(mask)] if isinstance(evaluator, FreshHoldouts) else trial.splits
        evaluator = trial.evaluator_for(trial.rows, splits, metric)
    scorer = evaluator.scorer
    if guided and metric in ACCURACIES:
        score, predicted = 1 - error, np.concatenate(evaluator.predict(mask))
    else:
        outputs = evaluator.outputs(mask[None])
        score, predicted = scorer.scores(outputs, evaluator.logits).item(), scorer.labels(outputs[0], evaluator.logits)
    row = {"search_score": score if scorer.defined.any() else None}
    if not scorer.n_classes:
        return row
    row["search_accuracy"] = score if metric in ACCURACIES else _mean_accuracy(scorer.truth, predicted, scorer.bounds)
    measures = class_measures(scorer.truth, predicted, scorer.n_classes)
    return row | {f"search_{name}": value for name, value in measures.items()}


def _mean_accuracy(truth: Array, predicted: Array, bounds: Array) -> float:
    return float(np.mean(np.add.reduceat(truth == predicted, bounds[:-1], dtype=int) / np.diff(bounds)))


def _undominated(by_size: list[Scored]) -> list[Scored]:
    """The subsets that no smaller one matches."""
    front: list[Scored] = []
    for point in by_size:
        if not front or point[1].error < front[-1][1].error:
            front.append(point)
    return front


def _thinned(by_size: list[Scored]) -> list[Scored]:
    """Every small size, and of the larger ones fewer and fewer."""
    places = np.unique(np.geomspace(1, len(by_size), _MOST_SIZES).round().astype(int)) - 1
    return by_size if len(by_size) <= _MOST_SIZES else [by_size[place] for place in places]


def _masks(trial: Trial, points: list[Scored]) -> Bools:
    return trial.problem.in_table(np.array([mask for mask, _ in points]))

"""Second opinions: how other models than the search's do with the chosen columns, on the held-out rows."""

from typing import Any

from fsbench.basics.arrays import Bools
from fsbench.configs import catalog
from fsbench.data.table import Table
from fsbench.evaluation.metrics import ACCURACIES, Scorer
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.model import Model, make_model

_BY_ACCURACY = {
    "logistic_test_accuracy": {"estimator": "sklearn.linear_model.LogisticRegression", "max_iter": 1000},
    "forest_test_accuracy": {"estimator": "sklearn.ensemble.RandomForestClassifier", "n_estimators": 50},
}


def second_opinions(table: Table, rows: Rows, scorer: Scorer, mask: Bools) -> dict[str, Any]:
    """By accuracy, logistic regression and a forest judge. By any other metric, a linear and a boosted model do."""
    if not scorer.defined.any():
        return {}
    if scorer.metric.name in ACCURACIES:
        judges = {column: make_model(settings) for column, settings in _BY_ACCURACY.items()}
    else:
        boosting = make_model(catalog.values(table.target.group, "boosting"))
        judges = {"linear_test_score": _standardised_linear(table), "boosting_test_score": boosting}
    ((train, _),), y = scorer.splits, rows.target.plain.copy()
    y[train] = rows.take(train).target.plain  # From these rows alone, where a form depends on all that it is given.
    rows = rows._replace(y=y)
    fitted = {column: judge.for_table(table.target, table.categorical).refitted() for column, judge in judges.items()}
    return {c: judge.evaluator(rows, scorer.splits, scorer).scores(mask[None]).item() for c, judge in fitted.items()}


def _standardised_linear(table: Table) -> Model:
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    linear = LogisticRegression(max_iter=1000) if table.classes else Ridge()
    return make_model({}, make_pipeline(StandardScaler(with_mean=False), linear))

"""Methods that fit one model after another until the wanted number of columns is left, or has entered.

The lasso: Tibshirani, J. R. Stat. Soc. B 58, 1996. Recursive elimination: Guyon, Weston, Barnhill and Vapnik, Mach.
Learn. 46, 2002.
"""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.models.boosting import import_lightgbm
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.filters.encoding import classes, is_continuous, numeric, sampled, standardised
from fsbench.optimizers.filters.importance import ForestRanking, l1_logistic
from fsbench.optimizers.filters.ranking import BestPrefix, best_first

_PENALTIES = np.geomspace(1, 1e-3, 44)[1:]  # As shares of the penalty that keeps every column out: each is 15% lower.


class LassoPath(BestPrefix):
    """By the order in which standardised columns enter as an L1 penalty falls.

    Each class is fitted against the rest by logistic regression, and a continuous target by least squares.
    """

    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import sklearn.linear_model  # noqa: F401

    def rank_for(self, problem: SubsetProblem, rng: np.random.Generator) -> Ints:
        return self.rank(problem.rows, rng, problem.max_features)

    def rank(self, rows: Rows, rng: np.random.Generator, wanted: int | None = None) -> Ints:
        """The path ends once `wanted` columns are in the model. One that has left it again loses its place."""
        from sklearn.exceptions import ConvergenceWarning

        rows = sampled(rows, self.fit_rows, rng)
        table, dim = numeric(rows), rows.X.shape[1]
        X = table.standardised()
        path = _least_squares_path(X, rows.y) if is_continuous(rows.y) else _logistic_path(X, rows.y, rng)
        steps_in = np.zeros(dim)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for fit in path:
                weight = table.total(fit.weights)
                steps_in = np.where(weight > 0, steps_in + 1, 0)
                if np.count_nonzero(weight) >= min(wanted or dim, len(X)):
                    break
        # Columns with no weight follow in order of the loss's slope: the nearest to entering the model comes first.
        slope = np.zeros(dim)
        np.maximum.at(slope, table.owner, np.abs(fit.residuals @ X).max(axis=0))
        return np.lexsort((-slope, -weight, -steps_in))


class _PathPoint(NamedTuple):
    """The fit at one penalty: the sizes of its coefficients, and its residuals as (outputs, rows)."""

    weights: Floats
    residuals: Floats


def _least_squares_path(X: Floats, target: Floats) -> Iterator[_PathPoint]:
    from sklearn.linear_model import Lasso

    y = standardised(target)
    strongest = np.abs(y @ X).max() / len(y) or 1.0
    model = Lasso(fit_intercept=False, warm_start=True)
    for share in _PENALTIES:
        model.set_params(alpha=share * strongest).fit(X, y)
        yield _PathPoint(np.abs(model.coef_), (y - model.predict(X))[None])


def _logistic_path(X: Floats, labels: Ints, rng: np.random.Generator) -> Iterator[_PathPoint]:
    y = classes(labels)
    targets = (y == np.arange(1 if y.max() == 1 else 0, y.max() + 1)[:, None]).astype(float)
    residuals = targets - targets.mean(axis=1, keepdims=True)
    entries = np.abs(residuals @ X).max(axis=1)  # The penalty below which each class's model has a column.
    weights = np.zeros((len(targets), X.shape[1]))
    model = l1_logistic(rng).set_params(intercept_scaling=10)  # Eases liblinear's penalty on the intercept.
    for penalty in _PENALTIES * entries.max():
        for label in np.flatnonzero(entries > penalty):
            model.set_params(C=1 / penalty).fit(X, targets[label])
            weights[label], residuals[label] = model.coef_[0], targets[label] - model.predict_proba(X)[:, 1]
        yield _PathPoint(np.abs(weights).sum(axis=0), residuals)


class BoostedElimination(BestPrefix):
    """Fits boosted trees, drops the share `step` of the columns with the least gain, and starts again.

    It begins with the `start` columns that a random forest values most.
    """

    start: int = setting(60, low=1)
    step: float = setting(0.3, above=0, high=1)
    trees: int = setting(50, low=1, high=5000)
    learning_rate: float = setting(0.2, above=0, high=1)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import_lightgbm()
        ForestRanking().prepare()

    def rank_for(self, problem: SubsetProblem, rng: np.random.Generator) -> Ints:
        return self.rank(problem.rows, rng, problem.exact_size or 1)

    def rank(self, rows: Rows, rng: np.random.Generator, wanted: int = 1) -> Ints:
        """The longer a column lasts, the earlier its place. Elimination ends at `wanted` columns."""
        rows = sampled(rows, self.fit_rows, rng)
        dim, left = rows.X.shape[1], max(self.start, wanted)
        order = ForestRanking(fit_rows=self.fit_rows).rank(rows, rng) if dim > left else np.arange(dim)
        left = min(left, dim)
        while left > wanted:
            columns = order[:left]
            order[:left] = columns[best_first(self._gains(Rows(rows.X[:, columns], rows.y, rows.categorical[columns])))]
            left = max(wanted, left - max(1, int(self.step * left)))
        return order

    def _gains(self, rows: Rows) -> Floats:
        lightgbm, table = import_lightgbm(), numeric(rows)
        y: Array
        objective: dict[str, Any]
        if is_continuous(rows.y):
            y, objective = standardised(rows.y), {"objective": "regression"}
        else:
            y = classes(rows.y)
            objective = (
                {"objective": "multiclass", "num_class": y.max() + 1} if y.max() > 1 else {"objective": "binary"}
            )
        trees = {"learning_rate": self.learning_rate, "num_leaves": 8, "min_data_in_leaf": 10, "max_bin": 63}
        repeatable = {"num_threads": 1, "force_col_wise": True, "feature_pre_filter": False, "verbose": -1}
        booster = lightgbm.train(objective | trees | repeatable, lightgbm.Dataset(table.X, y), self.trees)
        return table.total(booster.feature_importance("gain"))

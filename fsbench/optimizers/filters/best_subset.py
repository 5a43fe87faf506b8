"""Best-subset selection by splicing, through its authors' package, which is optional.

abess: Zhu, Wen, Zhu, Zhang and Wang, PNAS 117, 2020; the package: Zhu et al., J. Mach. Learn. Res. 23, 2022.
"""

import warnings
from importlib import import_module
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Ints
from fsbench.basics.errors import DataUnavailable
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.model_problem import association
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.encoding import classes, is_continuous, numeric, sampled, standardised


class Abess(Optimizer):
    """The columns of the best linear, logistic or multinomial model. A text column's indicators enter together.

    Unless a size is asked for, the package's information criterion chooses one, of at most `largest` columns.
    """

    spends_budget = False
    largest: int = setting(30, low=1)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        _linear_models()

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        rows, exact = sampled(problem.rows, self.fit_rows, rng), problem.exact_size
        sizes = [exact] if exact else range(1, min(self.largest, problem.max_features) + 1)
        chosen = np.isin(np.arange(problem.dim), _support(rows, list(sizes)))
        # The package may return fewer columns than were asked for, as when some are constant.
        place = np.lexsort((-association(rows), ~chosen)).argsort()
        problem.evaluate_one(place < (exact or max(1, chosen.sum())))


def _support(rows: Rows, sizes: list[int]) -> Ints:
    table = numeric(rows)
    # The package refuses a constant column, and wants a group's columns side by side and independent of the intercept.
    baseline = (table.share < 1) & (np.arange(len(table.owner)) < rows.X.shape[1])
    used = np.flatnonzero((np.ptp(table.X, axis=0) > 0) & ~baseline)
    used = used[table.owner[used].argsort(kind="stable")]
    columns, group = np.unique(table.owner[used], return_inverse=True)
    if len(columns) <= sizes[0] or not np.ptp(rows.y):
        return columns[: sizes[0]]
    models = _linear_models()
    y: Array
    if is_continuous(rows.y):
        kind, y = models.LinearRegression, standardised(rows.y)
    else:
        y = classes(rows.y)
        kind = models.MultinomialRegression if y.max() > 1 else models.LogisticRegression
    model = kind(support_size=[size for size in sizes if size <= len(columns)], group=group, thread=1)
    with warnings.catch_warnings(action="ignore"):
        model.fit(standardised(table.X[:, used]), y)
    return np.unique(columns[group[np.reshape(model.coef_, (len(used), -1)).any(axis=1)]])


def _linear_models() -> Any:
    try:
        return import_module("abess.linear")
    except ImportError as error:
        raise DataUnavailable("optimizer abess needs its package: run pip install 'fsbench[abess]'") from error

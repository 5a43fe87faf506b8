"""The recommended model, fitted on all rows: a scikit-learn pipeline that takes new rows as the user has them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.data.table import Reader
from fsbench.evaluation.models.estimators import seeded, weights_argument
from fsbench.evaluation.models.evaluator import Rows
from fsbench.evaluation.models.gap_terms import gappy_columns
from fsbench.evaluation.models.model import Model
from fsbench.evaluation.splitting.preprocess import Preparation
from fsbench.trials.trial import Trial

_MOST_DENSE_INDICATORS = 10_000_000  # Cells.
_CONVERGED = {"max_iter": 10_000, "tol": 1e-7}


class Terms(TransformerMixin, BaseEstimator):
    """Turns new rows into what the model was trained on: read, imputed, scaled and encoded alike. It holds no rows.

    Parameters
    ----------
    columns : sequence of str
    preparation : Preparation
        Of these columns.
    levels : dict
        By position, the categories of each column that becomes indicators.
    marked, kept_missing : ndarray of int
        The columns whose missing values get an indicator, and those in which they stay missing.
    indicator : float
        The value that marks a row's category.
    sparse : bool
        Whether to give a sparse matrix.
    """

    def __init__(
        self,
        reading: Reader,
        columns: Sequence[str],
        preparation: Preparation,
        levels: dict[int, tuple[str, ...]],
        marked: Ints,
        kept_missing: Ints,
        indicator: float = 1.0,
        sparse: bool = False,
    ) -> None:
        self.reading, self.columns, self.preparation = reading, columns, preparation
        self.levels, self.marked, self.kept_missing, self.indicator = levels, marked, kept_missing, indicator
        self.sparse = sparse

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learns nothing: it was set up from the table."""
        return self

    def transform(self, X: Any) -> Any:
        """X is a data frame or a file that holds the `columns`, or an array of just those."""
        values = self.reading.encode(
            pd.DataFrame(X, columns=[*self.columns]) if isinstance(X, np.ndarray | list) else X, self.columns
        )
        return self.of_encoded(values)

    def of_encoded(self, values: Floats) -> Any:
        return self.of(self.preparation.apply(values), np.isnan(values))

    def of(self, prepared: Floats, gaps: Array) -> Any:
        prepared[:, self.kept_missing] = np.where(gaps[:, self.kept_missing], np.nan, prepared[:, self.kept_missing])
        blocks = [self._indicators(own, j) if j in self.levels else own[:, None] for j, own in enumerate(prepared.T)]
        if self.sparse:
            return sparse.hstack([*map(sparse.csr_matrix, [*blocks, gaps[:, self.marked]])], "csr", dtype=float)
        return np.hstack([*blocks, gaps[:, self.marked]])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        names = [
            [f"{name}={level}" for level in self.levels[j]] if j in self.levels else [name]
            for j, name in enumerate(self.columns)
        ]
        return np.concatenate([*names, [f"{self.columns[j]} is missing" for j in self.marked]], dtype=object)

    def _indicators(self, codes: Floats, column: int) -> Any:
        marks = self.indicator * sparse.identity(len(self.levels[column]), format="csr")[codes.astype(int)]
        return marks if self.sparse else marks.toarray()

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"Terms(columns={list(self.columns)!r})"


def fit_pipeline(trial: Trial, model: Model, columns: Ints, labels: Array | None) -> Pipeline:
    """`model` on these columns of the trial's rows. It predicts `labels` in place of the class codes."""
    table, rows = trial.table, trial.layout.rows.columns(columns)
    terms = _terms(trial, model, columns, rows)
    estimator, y = seeded(model.estimator(), 0), rows.y
    cells = len(y) * sum(map(len, terms.levels.values()))
    terms.sparse = cells > _MOST_DENSE_INDICATORS and get_tags(estimator).input_tags.sparse
    if model.backend.tolerance:  # The backend, whose scores were reported, iterates until the fit has converged.
        ends = {name: name.rpartition("__")[2] for name in estimator.get_params()}
        estimator.set_params(**{name: _CONVERGED[end] for name, end in ends.items() if end in _CONVERGED})
    if model.backend.gaps:
        estimator.set_params(categorical_features=np.flatnonzero(rows.categorical).tolist())
    if labels is not None:
        y, settings = labels[y], estimator.get_params().items()
        by_code = {name: own for name, own in settings if name.endswith("class_weight") and isinstance(own, dict)}
        estimator.set_params(**{name: {labels[k]: w for k, w in own.items()} for name, own in by_code.items()})
    weights = {argument: rows.weights} if rows.weights is not None and (argument := weights_argument(estimator)) else {}
    if (unit := table.target_unit) != 1:
        units = {"func": partial(np.multiply, 1 / unit), "inverse_func": partial(np.multiply, unit)}
        estimator, y = TransformedTargetRegressor(estimator, **units, check_inverse=False), y * unit
    gaps = np.zeros(rows.X.shape, bool) if rows.gaps is None else rows.gaps
    return Pipeline([("terms", terms), ("model", estimator.fit(terms.of(rows.X, gaps), y, **weights))])


def _terms(trial: Trial, model: Model, columns: Ints, rows: Rows) -> Terms:
    """Each backend's own treatment of text and of missing values."""
    table, backend, none = trial.table, model.backend, np.empty(0, np.intp)
    assert table.reading
    names = [table.columns[j] for j in columns]
    terms = partial(Terms, table.reading, names, _of_columns(trial.layout.preparation, columns))
    if backend.gaps:
        return terms({}, none, none if rows.gaps is None else np.arange(len(columns)))
    levels = {j: table.levels[names[j]] for j in np.flatnonzero(rows.categorical).tolist()}
    marked = gappy_columns(rows.gaps) if backend.linear or not backend.compiled else none
    # To k-NN two categories are 1 apart, and they differ in two indicators.
    return terms(levels, marked, none, 0.5**0.5 if backend.neighbours else 1.0)


def _of_columns(whole: Preparation, columns: Ints) -> Preparation:
    place = {column: j for j, column in enumerate(columns.tolist())}
    if logarithms := whole.logarithms:
        logarithms = logarithms.without(np.setdiff1d(logarithms.columns, columns))
        logarithms = replace(logarithms, columns=columns.searchsorted(logarithms.columns))
    each = {name: own[columns] for name, own in vars(whole).items() if isinstance(own, np.ndarray)}
    plausible = {place[j]: limits for j, limits in whole.plausible.items() if j in place}
    return replace(whole, **each, plausible=plausible, logarithms=logarithms)

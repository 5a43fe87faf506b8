"""The arguments of `fit`, as a table and as what the user's estimator and scorer are to get."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing
from sklearn.utils.metadata_routing import process_routing
from sklearn.utils.validation import validate_data

from fsbench.basics.arrays import Array, Ints, Split
from fsbench.basics.errors import InputError, unknown
from fsbench.basics.settings import validated
from fsbench.basics.words import listing
from fsbench.data.table import Table
from fsbench.evaluation.models.estimators import weights_argument
from fsbench.evaluation.models.refit import Inputs

_MOST_SPARSE_CELLS = 200_000_000
_WEIGHTS = "sample_weight"


def checked(selector: Any, X: Any, y: Any, *, has_estimator: bool) -> tuple[Any, Array]:
    """X and y as an estimator should get them. The selector learns the number and the names of the columns."""
    if hasattr(X, "to_pandas"):  # A polars frame or an Arrow table.
        X = X.to_pandas()
    several = len(shape := getattr(y, "shape", ()) or np.shape(y if isinstance(y, list) else 0)) == 2 and shape[1] > 1
    if several and not has_estimator:
        raise InputError(
            f"y has {shape[1]} columns; give an estimator that predicts several targets, such as Ridge(), or for "
            "survival times a record array of a boolean event and a time"
        )
    checks = {"ensure_min_samples": 2, "ensure_all_finite": "allow-nan", "estimator": selector, "multi_output": several}
    if hasattr(X, "iloc"):
        _, y = validate_data(selector, np.zeros((len(X), min(X.shape[1], 1))), y, **checks)
        validate_data(selector, X, skip_check_array=True)
    else:
        X, y = validate_data(selector, X, y, accept_sparse="csr", **checks)
    if sparse.issparse(X) and X.shape[0] * X.shape[1] > _MOST_SPARSE_CELLS:
        raise InputError(
            f"X has {X.shape[0]:,} × {X.shape[1]:,} cells, and the limit for a sparse matrix is "
            f"{_MOST_SPARSE_CELLS:,}; put a filter such as SelectKBest before the selector"
        )
    return X, y.toarray() if sparse.issparse(y) else y


def for_table(X: Any, *, has_estimator: bool) -> Any:
    if has_estimator and hasattr(X, "iloc"):  # To an estimator, a flag is a number.
        return X.astype({name: float for name, dtype in X.dtypes.items() if dtype.kind == "b"})
    return X.toarray() if sparse.issparse(X) else X


def table_target(given: Any, y: Array) -> Any:
    """A column of pandas keeps its name and its categories. Of several targets, the table has the first."""
    return y[:, 0] if y.ndim == 2 else given if isinstance(given, pd.Series | pd.Categorical) else y


def forced_positions(force: Any, names: Sequence[str]) -> set[int]:
    positions = set()
    for column in [] if force is None else np.array(force, dtype=object, ndmin=1):
        if isinstance(column, str) and column not in names:
            raise unknown("column in force", column, names[:200])
        position = names.index(column) if isinstance(column, str) else column
        positions.add(validated("a position in force", position, int, low=0, below=len(names)))
    return positions


def own_splits(cv: Any, X: Any, y: Array, groups: Any, table: Table) -> list[Split]:
    """The user's splits, in the table's row numbers."""
    place, rows = np.full(len(y), -1), source_rows(table)
    place[rows] = np.arange(len(rows))
    splitter = check_cv(cv, y, classifier=bool(table.classes))
    pairs = ((place[train], place[test]) for train, test in splitter.split(X, y, groups))
    return [(train[train >= 0], test[test >= 0]) for train, test in pairs]


def source_rows(table: Table) -> Ints:
    """The rows of X that the table has. A label such as "NA", or a weight of 0, leaves a row out."""
    assert table.source_rows is not None
    return table.source_rows - 1


def within(X: Any, rows: Ints, columns: Ints) -> Any:
    if len(rows) < X.shape[0]:
        X = _safe_indexing(X, rows)
    return X if len(columns) == X.shape[1] else _safe_indexing(X, columns, axis=1)


class Params(NamedTuple):
    """The further arguments of `fit`, by where they go.

    Attributes:
        weights: Those of the rows, which the screening and the score follow.
        weigh: Whether a scorer gets them unasked.
    """

    fit: Mapping[str, Any]
    score: Mapping[str, Any]
    weights: Any
    weigh: bool = True

    @classmethod
    def of(cls, selector: Any, estimator: Any, params: dict[str, Any]) -> "Params":
        """`estimator` is the user's own, or None."""
        weights = next((value for name, value in params.items() if _is_weights(name) and np.ndim(value)), None)
        has_consumer = estimator is not None or hasattr(selector.scoring, "set_score_request")
        if params and has_consumer and get_config()["enable_metadata_routing"]:
            routed = process_routing(selector, "fit", **params)
            fit = routed.estimator.fit if "estimator" in routed else {}
            return cls(fit, routed.scorer.score if "scorer" in routed else {}, weights, "scorer" not in routed)
        fit = {name: value for name, value in params.items() if name != _WEIGHTS}
        if fit and estimator is None:
            raise InputError(f"{listing(fit)} would be ignored; give an estimator object whose fit takes it")
        if params.get(_WEIGHTS) is not None and estimator is not None and (name := weights_argument(estimator)):
            fit[name] = params[_WEIGHTS]
        return cls(fit, {}, weights)

    def are_plain(self, estimator: Any) -> bool:
        """Whether the estimator's fit gets just what a compiled backend would: the rows' weights, if it takes any."""
        name = self.weights is not None and weights_argument(estimator)
        return self.fit.keys() in ([{name}, {_WEIGHTS}] if name else [set()])

    def cut(self, n_rows: int, rows: Ints) -> "Params":
        inputs = Inputs(None, np.empty(n_rows), rows)
        return self._replace(fit=inputs.cut(self.fit, rows), score=inputs.cut(self.score, rows))


def _is_weights(name: str) -> bool:
    return name.rpartition("__")[2] == _WEIGHTS

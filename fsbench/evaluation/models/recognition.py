"""Which scikit-learn estimators a compiled backend can stand in for. It reads their settings, and imports none."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from fsbench.basics.errors import InputError
from fsbench.evaluation.models.gbdt_options import Options

Test = Callable[[Any], bool]


class _Twin(NamedTuple):
    """An estimator's backend, with a test for each argument that may differ from its default.

    Attributes:
        options: The arguments that the backend takes too, under the same name unless `_RENAMED` gives another.
        harmless: The arguments that leave the converged model as it is.
    """

    backend: str
    options: dict[str, Test]
    harmless: dict[str, Test]


def _among(*allowed: Any) -> Test:
    return lambda value: (value is None or isinstance(value, str | Real)) and value in allowed


def _between(low: float, high: float = 1e300) -> Test:
    return lambda value: isinstance(value, Real) and not isinstance(value, bool) and low <= value <= high  # type: ignore[operator]


def _weights(value: Any) -> bool:
    return all(map(_between(1e-300), value.values())) if isinstance(value, dict) else value in (None, "balanced")


def _anything(value: Any) -> bool:
    return True


def _suits_trees(name: str) -> Test:
    def test(value: Any) -> bool:
        try:
            Options(**{name: value})
        except InputError:
            return False
        return True

    return test


_RENAMED = {"n_neighbors": "k"}
_IDLE = dict.fromkeys(["n_jobs", "verbose", "random_state", "copy_X", "warm_start", "store_covariance"], _anything)
# A fit that is cut short on purpose is another model.
_CONVERGED = {"max_iter": lambda value: value is None or _between(100)(value), "tol": _between(0, 1e-4)}
_RIDGE = _Twin(
    "ridge", {"alpha": _between(0)}, _CONVERGED | {"solver": _among("auto", "svd", "cholesky", "lsqr", "sparse_cg")}
)
_KNN = _Twin(
    "knn",
    {"n_neighbors": lambda value: _between(1)(value) and not isinstance(value, float)},
    {"algorithm": _among("auto", "brute", "kd_tree", "ball_tree"), "leaf_size": _between(1), "p": _among(2)}
    | {"metric": _among("minkowski", "euclidean", "l2"), "weights": _among("uniform")},
)
_GBDT = _Twin("gbdt", {name: _suits_trees(name) for name in Options.names()}, {})
_TWINS = {
    "LogisticRegression": _Twin(
        "logistic",
        {"C": _between(1e-300), "class_weight": _weights},
        # Not liblinear, which penalises the intercept too.
        _CONVERGED
        | {"solver": _among("lbfgs", "newton-cg", "newton-cholesky", "sag", "saga")}
        | {"penalty": _among("l2"), "l1_ratio": _among(0, None), "fit_intercept": _among(True)},
    ),
    "Ridge": _RIDGE,
    "RidgeClassifier": _RIDGE,
    "LinearRegression": _Twin("ridge", {}, {"fit_intercept": _among(True)}),
    "LinearDiscriminantAnalysis": _Twin(
        "lda",
        {"shrinkage": lambda value: value is None or _between(0, 1)(value)},
        {"solver": _among("svd", "lsqr", "eigen")},
    ),
    "GaussianNB": _Twin("naive_bayes", {"var_smoothing": _between(1e-300, math.inf)}, {}),
    "KNeighborsClassifier": _KNN,
    "KNeighborsRegressor": _KNN,
    "GBDTClassifier": _GBDT._replace(options=_GBDT.options | {"class_weight": _weights}),
    "GBDTRegressor": _GBDT,
    "CoxRegression": _Twin("cox", {"alpha": _between(0)}, {}),
}
_REGRESSORS = {"Ridge", "LinearRegression", "KNeighborsRegressor", "GBDTRegressor", "CoxRegression"}
# They only shift and stretch each column, and a shift changes none of these models.
SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}


def recognise(path: str, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The backend and its options for the class at `path` with these arguments, or None if it must be refitted."""
    name = scikit_learn_name(path)
    if (twin := _TWINS.get(name)) is None:
        return None
    tests = _IDLE | twin.harmless | twin.options
    if not all(key in tests and tests[key](value) for key, value in arguments.items()):
        return None
    if arguments.get("shrinkage") is not None and arguments.get("solver", "svd") == "svd":
        return None  # scikit-learn refuses that, in its own words.
    options = {_RENAMED.get(key, key): value for key, value in arguments.items() if key in twin.options}
    return twin.backend, options | ({"alpha": 0.0} if name == "LinearRegression" else {})


def group_of(path: str) -> str:
    """What a recognised estimator is."""
    return "regressor" if scikit_learn_name(path) in _REGRESSORS else "classifier"


def scikit_learn_name(path: str) -> str:
    """The class's own name, or nothing if it belongs neither to scikit-learn nor to fsbench."""
    return path.replace(":", ".").rpartition(".")[2] if path.startswith(("sklearn.", "fsbench.")) else ""

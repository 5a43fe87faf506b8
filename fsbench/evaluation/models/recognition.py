"""Which scikit-learn estimators a compiled backend may stand in for. It reads their settings, and imports none."""

import math
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any, NamedTuple

from fsbench.basics.errors import InputError
from fsbench.evaluation.models.gbdt_options import Options

Test = Callable[[Any], bool]


class _Twin(NamedTuple):
    """An estimator's backend.

    Attributes:
        options: The arguments that the backend takes too, each with a test of its value.
        harmless: The other arguments that are allowed. None allows any, and leaves it to a check against real fits.
    """

    backend: str
    options: dict[str, Test]
    harmless: dict[str, Test] | None = None


def _among(*allowed: Any) -> Test:
    return lambda value: isinstance(value, str | Real) and value in allowed


def _between(low: float, high: float = 1e300) -> Test:
    return lambda value: isinstance(value, Real) and not isinstance(value, bool) and low <= value <= high  # type: ignore[operator]


def _weights(value: Any) -> bool:
    return all(map(_between(1e-300), value.values())) if isinstance(value, dict) else value in (None, "balanced")


def _suits_trees(name: str) -> Test:
    def test(value: Any) -> bool:
        try:
            Options(**{name: value})
        except InputError:
            return False
        return True

    return test


_RENAMED = {"n_neighbors": "k"}
_RIDGE = _Twin("ridge", {"alpha": _between(0)})
# No fit can check k-NN, since scikit-learn leaves open which of equally near rows vote.
_KNN = _Twin(
    "knn",
    {"n_neighbors": lambda value: _between(1)(value) and not isinstance(value, float)},
    {"algorithm": _among("auto", "brute", "kd_tree", "ball_tree"), "leaf_size": _between(1), "p": _among(2)}
    | {"metric": _among("minkowski", "euclidean", "l2"), "weights": _among("uniform"), "n_jobs": lambda _: True},
)
_GBDT = _Twin("gbdt", {name: _suits_trees(name) for name in Options.names()}, {})
_REGRESSORS = {
    "Ridge": _RIDGE,
    "LinearRegression": _Twin("ridge", {}),
    "KNeighborsRegressor": _KNN,
    "GBDTRegressor": _GBDT,
    "CoxRegression": _Twin("cox", {"alpha": _between(0)}, {}),
}
_TWINS = _REGRESSORS | {
    "LogisticRegression": _Twin("logistic", {"C": _between(1e-300), "class_weight": _weights}),
    "RidgeClassifier": _RIDGE,
    "LinearDiscriminantAnalysis": _Twin("lda", {"shrinkage": lambda value: value is None or _between(0, 1)(value)}),
    "GaussianNB": _Twin("naive_bayes", {"var_smoothing": _between(1e-300, math.inf)}),
    "KNeighborsClassifier": _KNN,
    "GBDTClassifier": _GBDT._replace(options=_GBDT.options | {"class_weight": _weights}),
}
# They only shift and stretch each column, and a shift changes none of these models.
SCALERS = {"StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler"}


def recognise(path: str, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """The backend and its options for the class at `path` with these arguments, or None if it must be refitted."""
    name = scikit_learn_name(path)
    if (twin := _TWINS.get(name)) is None:
        return None
    tests = twin.options | (twin.harmless or {})
    if not all(tests[key](value) if key in tests else twin.harmless is None for key, value in arguments.items()):
        return None
    options = {_RENAMED.get(key, key): value for key, value in arguments.items() if key in twin.options}
    return twin.backend, options | ({"alpha": 0.0} if name == "LinearRegression" else {})


def is_checked(backend: str) -> bool:
    """Whether only real fits can tell that it stands in for an estimator."""
    return any(twin.backend == backend and twin.harmless is None for twin in _TWINS.values())


def other_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A model's settings, less those that its backend takes."""
    twin = _TWINS.get(scikit_learn_name(settings.get("estimator", "")))
    return {key: value for key, value in settings.items() if not (twin and key in twin.options)}


def group_of(path: str) -> str:
    """What a recognised estimator is."""
    return "regressor" if scikit_learn_name(path) in _REGRESSORS else "classifier"


def scikit_learn_name(path: str) -> str:
    """The class's own name, or nothing if it belongs neither to scikit-learn nor to fsbench."""
    return path.replace(":", ".").rpartition(".")[2] if path.startswith(("sklearn.", "fsbench.")) else ""

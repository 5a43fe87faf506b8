"""Building, inspecting and seeding scikit-learn estimators."""

import warnings
from collections.abc import Mapping
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from fsbench.basics.arrays import Floats, Split
from fsbench.basics.errors import InputError, unknown
from fsbench.data.target import Target
from fsbench.evaluation.models.boosting import import_lightgbm, is_lightgbm, require_known_settings
from fsbench.evaluation.models.recognition import SCALERS, scikit_learn_name


def build(group: str, path: str, arguments: Mapping[str, Any]) -> Any:
    """The estimator at an import path. `group` is "classifier" or "regressor", which it must be."""
    if path.startswith("lightgbm"):
        import_lightgbm()
    try:
        kind = resolve_name(path)
    except (ImportError, OSError, AttributeError, ValueError) as error:
        raise InputError(f"{group} {path!r} cannot be imported: {error}") from error
    if not (isinstance(kind, type) and issubclass(kind, BaseEstimator)):
        raise InputError(f"{group} {path!r} is not a scikit-learn {group}")
    known = signature(kind).parameters
    for name in set() if "kwargs" in known else arguments.keys() - known.keys():
        raise unknown("key", f"{group}.{name}", (f"{group}.{other}" for other in known))
    try:
        return kind(**arguments)
    except (TypeError, ValueError) as error:
        raise _unusable(group, path, error) from error


def try_out(target: Target, name: str, estimator: Any) -> None:
    """Fit a small table, so that wrong arguments are refused before any run starts."""
    require_known_settings(estimator)
    own_errors = [import_lightgbm().basic.LightGBMError] if is_lightgbm(estimator) else []
    try:
        # Estimators of survival times declare no type.
        if (
            get_tags(estimator).estimator_type or ("regressor" if hasattr(estimator, "predict") else "")
        ) != target.group:
            raise ValueError(f"it is not a {target.group}")
        y = target.example(max(60, 6 * len(target.classes)))
        with warnings.catch_warnings(action="ignore"):
            seeded(estimator, 0).fit(np.random.default_rng(0).random((len(y), 4)), y)
    except (TypeError, ValueError, *own_errors) as error:
        raise _unusable(target.group, name, error, f" for {target.noun}") from error


def seeded(estimator: Any, seed: int) -> Any:
    """A copy in which every unset `random_state` is `seed`, so that a subset has one score."""
    unset = [name for name, value in estimator.get_params().items() if name.endswith("random_state") and value is None]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def describe(estimator: Any) -> tuple[str, dict[str, Any]]:
    """An estimator's import path, and the arguments in which it differs from its defaults."""
    kind = type(estimator)
    defaults = {name: parameter.default for name, parameter in signature(kind).parameters.items()}
    given = estimator.get_params(deep=False).items()
    changed = {name: value for name, value in given if name not in defaults or repr(value) != repr(defaults[name])}
    return f"{kind.__module__}.{kind.__qualname__}", changed


def without_scaler(estimator: Any) -> tuple[Any, Any]:
    """The scaler and the model of a pipeline that has just those steps. Otherwise None and the estimator itself."""
    if type(estimator) is not Pipeline:
        return None, estimator
    *first, last = [step for _, step in estimator.steps if step not in (None, "passthrough")] or [estimator]
    if not first:
        return None, last
    path, arguments = describe(first[0]) if len(first) == 1 and hasattr(first[0], "get_params") else ("", {})
    plain = scikit_learn_name(path) in SCALERS and not arguments.get("clip")
    return (first[0], last) if plain else (None, estimator)


def scales(scaler: Any, X: Floats, splits: list[Split]) -> Floats:
    """What the scaler multiplies each column by, (splits, columns), when it is fitted on each split's train rows."""
    learnt = [clone(scaler).fit(X[train]).scale_ for train, _ in splits]
    if learnt[0] is None:
        return np.ones((len(splits), X.shape[1]))
    return np.array(learnt) if type(scaler).__name__ == "MinMaxScaler" else 1 / np.array(learnt)


def row_weights(sample_weight: Any, n_rows: int) -> Floats:
    """The argument of an estimator's `fit`: None, one number, or one for each row."""
    weights = np.asarray(1 if sample_weight is None else sample_weight, dtype=float)
    if weights.shape not in ((), (n_rows,)):
        raise InputError(
            f"sample_weight must have one number for each of {n_rows:,} rows, not the shape {weights.shape}"
        )
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("sample_weight must hold finite numbers, none of them negative and not all of them zero")
    return np.full(n_rows, weights)


def weights_argument(estimator: Any) -> str | None:
    """The name by which its `fit` takes weights on rows, if it does. In a pipeline they go to the last step."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return (inner := weights_argument(last)) and f"{name}__{inner}"
    parameters = signature(estimator.fit).parameters.values()
    return "sample_weight" if any(p.name == "sample_weight" or p.kind is p.VAR_KEYWORD for p in parameters) else None


def _unusable(group: str, name: str, error: Exception, purpose: str = "") -> InputError:
    return InputError(f"{group} {name!r} cannot be used{purpose}: {' '.join(str(error).split())}")

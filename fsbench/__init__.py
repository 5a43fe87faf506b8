"""Fast, exact wrapper feature selection with honest held-out scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fsbench.api import compare, load_runs, select
    from fsbench.basics.settings import setting
    from fsbench.cox import CoxRegression
    from fsbench.evaluation.knn import KnnEvaluator
    from fsbench.gbdt import GBDTClassifier, GBDTRegressor
    from fsbench.optimizers.base import Optimizer
    from fsbench.optimizers.checks import check_optimizer
    from fsbench.selector import WrapperSelector

__version__ = "0.3.0"
__all__ = [
    "CoxRegression",
    "GBDTClassifier",
    "GBDTRegressor",
    "KnnEvaluator",
    "Optimizer",
    "WrapperSelector",
    "check_optimizer",
    "compare",
    "load_runs",
    "select",
    "setting",
]

# Loaded on first use: Numba and scikit-learn take longer to import than a stored command takes to finish.
_HOMES = {
    "CoxRegression": "fsbench.cox",
    "GBDTClassifier": "fsbench.gbdt",
    "GBDTRegressor": "fsbench.gbdt",
    "KnnEvaluator": "fsbench.evaluation.knn",
    "Optimizer": "fsbench.optimizers.base",
    "WrapperSelector": "fsbench.selector",
    "check_optimizer": "fsbench.optimizers.checks",
    "compare": "fsbench.api",
    "load_runs": "fsbench.api",
    "select": "fsbench.api",
    "setting": "fsbench.basics.settings",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fsbench' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})

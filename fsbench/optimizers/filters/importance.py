"""Rankings that practitioners use, each cut where the fitness is best.

The L1 penalty: Tibshirani, J. R. Stat. Soc. B 58, 1996. Forest importance: Breiman, Mach. Learn. 45, 2001.
"""

import math
import warnings
from typing import Any

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, is_continuous, numeric, sampled, standardised
from fsbench.optimizers.filters.ranking import BestPrefix, best_first
from fsbench.optimizers.filters.relief import prepare_relieff, relieff


class ReliefRanking(BestPrefix):
    neighbours: int = setting(10, low=1, high=10_000)

    def prepare(self) -> None:
        prepare_relieff()

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        # A constant column's 0 would beat the slightly negative scores of weak ones.
        return best_first(np.where(np.ptp(rows.X, axis=0) > 0, relieff(rows, rng, self.neighbours), -np.inf))


class LassoRanking(BestPrefix):
    """By the size of a standardised column's coefficients under an L1 penalty, which a larger `c` weakens.

    Each class is fitted against the rest by logistic regression, and a continuous target by the lasso.
    """

    c: float = setting(1.0, above=0)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import sklearn.linear_model  # noqa: F401

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        from sklearn.exceptions import ConvergenceWarning

        rows = sampled(rows, self.fit_rows, rng)
        table = numeric(rows)
        X = table.standardised()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            weight, slope = self._regress(X, rows.y) if is_continuous(rows.y) else self._classify(X, rows.y, rng)
        # Columns with no weight follow in order of the loss's slope: the nearest to entering the model comes first.
        return np.lexsort((-table.total(slope), -table.total(weight)))

    def _regress(self, X: Floats, target: Floats) -> tuple[Floats, Floats]:
        from sklearn.linear_model import Lasso

        y = standardised(target)
        # 1/√n is the size of a chance correlation, so at c = 1 most irrelevant columns get no weight.
        model = Lasso(alpha=1 / (self.c * math.sqrt(len(y))), fit_intercept=False).fit(X, y)
        return np.abs(model.coef_), np.abs((y - model.predict(X)) @ X)

    def _classify(self, X: Floats, labels: Ints, rng: np.random.Generator) -> tuple[Floats, Floats]:
        y, model = classes(labels), l1_logistic(rng).set_params(C=self.c)
        weight, slope = np.zeros((2, X.shape[1]))
        for label in range(1 if y.max() < 2 else 0, y.max() + 1):
            model.fit(X, y == label)
            weight += np.abs(model.coef_[0])
            slope += np.abs(((y == label) - model.predict_proba(X)[:, 1]) @ X)
        return weight, slope


def l1_logistic(rng: np.random.Generator) -> Any:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(solver="liblinear", tol=1e-3, random_state=int(rng.integers(2**31)))
    # scikit-learn 1.8 replaced `penalty` by `l1_ratio`.
    return model.set_params(**{"penalty": "l1"} if model.get_params().get("penalty") == "l2" else {"l1_ratio": 1})


class ForestRanking(BestPrefix):
    """By the mean decrease in impurity."""

    trees: int = setting(100, low=1, high=5000)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import sklearn.ensemble  # noqa: F401

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        rows = sampled(rows, self.fit_rows, rng)
        table = numeric(rows)
        seed, dim = int(rng.integers(2**31)), table.X.shape[1]
        if is_continuous(rows.y):
            # Breiman's third of the columns at each split, but fewer on a wide table, where that takes minutes.
            tried = math.ceil(min(dim / 3, 3 * math.sqrt(dim)))
            forest = RandomForestRegressor(self.trees, max_features=tried, min_samples_leaf=5, random_state=seed)
            forest.fit(table.X, standardised(rows.y))
        else:
            forest = RandomForestClassifier(self.trees, random_state=seed).fit(table.X, classes(rows.y))
        return best_first(table.total(forest.feature_importances_))

"""Rankings that practitioners use, each cut where the fitness is best.

L1 logistic regression: Tibshirani, J. R. Stat. Soc. B 58, 1996. Forest importance: Breiman, Mach. Learn. 45, 2001.
"""

import warnings

import numpy as np

from fsbench.arrays import Ints
from fsbench.evaluation.subsets import Rows
from fsbench.optimizers.filters.encoding import classes, numeric, sampled
from fsbench.optimizers.filters.ranking import BestPrefix, best_first
from fsbench.optimizers.filters.relief import prepare_relieff, relieff
from fsbench.settings import setting


class ReliefRanking(BestPrefix):
    neighbours: int = setting(10, low=1, high=10_000)

    def prepare(self) -> None:
        prepare_relieff()

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        # A constant column's 0 would beat the slightly negative scores of weak ones.
        return best_first(np.where(np.ptp(rows.X, axis=0) > 0, relieff(rows, rng, self.neighbours), -np.inf))


class LassoRanking(BestPrefix):
    """By the size of a standardised column's coefficients, with each class fitted against the rest."""

    c: float = setting(1.0, above=0)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import sklearn.linear_model  # noqa: F401

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        rows = sampled(rows, self.fit_rows, rng)
        table, y = numeric(rows), classes(rows.y)
        X = table.standardised()
        model = LogisticRegression(C=self.c, solver="liblinear", tol=1e-3, random_state=int(rng.integers(2**31)))
        # scikit-learn 1.8 replaced `penalty` by `l1_ratio`.
        model.set_params(**{"penalty": "l1"} if model.get_params().get("penalty") == "l2" else {"l1_ratio": 1})
        weight, pull = np.zeros((2, X.shape[1]))
        for label in range(1 if y.max() < 2 else 0, y.max() + 1):
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(X, y == label)
            weight += np.abs(model.coef_[0])
            pull += np.abs(((y == label) - model.predict_proba(X)[:, 1]) @ X)
        # Columns with no weight follow in order of the loss's slope: the nearest to entering the model comes first.
        return np.lexsort((-table.total(pull), -table.total(weight)))


class ForestRanking(BestPrefix):
    """By the mean decrease in impurity."""

    trees: int = setting(100, low=1)
    fit_rows: int = setting(10_000, low=2)

    def prepare(self) -> None:
        import sklearn.ensemble  # noqa: F401

    def rank(self, rows: Rows, rng: np.random.Generator) -> Ints:
        from sklearn.ensemble import RandomForestClassifier

        rows = sampled(rows, self.fit_rows, rng)
        table = numeric(rows)
        forest = RandomForestClassifier(self.trees, random_state=int(rng.integers(2**31)))
        return best_first(table.total(forest.fit(table.X, classes(rows.y)).feature_importances_))

"""Sequential forward selection: Whitney, IEEE Trans. Comput. 20, 1971."""

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import Rows, SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.encoding import numeric, standardised
from fsbench.optimizers.filters.ranking import best_first
from fsbench.optimizers.local.local_search import best_flip

_EXPLAINED = 1e-9  # A column with no more than this share of its variance left adds nothing to those chosen.


class Forward(Optimizer):
    """Adds the column that gives the best fitness, and never drops one.

    Each step scores at most `candidates` columns: those that would add most to a least-squares fit.
    """

    spends_budget = False
    candidates: int = setting(50, low=1)
    patience: int = setting(20, low=1)  # Unless a size is asked for, it stops this many columns past its best subset.

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        x = np.zeros(problem.dim, dtype=bool)
        fit = _LeastSquares(problem.rows, problem.targets) if problem.dim > self.candidates else None
        for size in range(problem.max_features):
            if not problem.exact_size and size >= np.count_nonzero(problem.best) + self.patience:
                break
            grown, _ = best_flip(problem, x, fit.most_promising(~x, self.candidates) if fit else ~x, rng)
            if fit:
                fit.add(int((grown & ~x).argmax()))
            x = grown


class _LeastSquares:
    """The columns, less what the chosen ones explain of them. Classes are fitted as one indicator each."""

    def __init__(self, rows: Rows, targets: Floats | None) -> None:
        self._table = numeric(rows)
        self._X = self._table.standardised() / np.sqrt(len(rows.y))
        self._targets = rows.target.indicators() if targets is None else standardised(targets).T

    def most_promising(self, allowed: Bools, count: int) -> Bools:
        left = np.square(self._X).sum(axis=0)
        gains = np.square(self._targets @ self._X).sum(axis=0) / np.where(left > _EXPLAINED, left, np.inf)
        return allowed & (best_first(np.where(allowed, self._table.total(gains), -1)).argsort() < count)

    def add(self, column: int) -> None:
        for part in np.flatnonzero(self._table.owner == column):
            own = self._X[:, part].copy()
            if (left := own @ own) > _EXPLAINED:
                self._X -= np.outer(own, own @ self._X / left)

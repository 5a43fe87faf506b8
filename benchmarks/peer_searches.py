"""Other libraries' searches, timed. `benchmarks.selector` runs this file in their environment, which lacks fsbench.

Arguments: an .npz file of X, y and each row's fold, about how many subsets each search should score, and the
number of columns at which forward selection stops.
It prints one JSON list: a name, seconds, subsets scored and their mean size for each search.
"""

import json
import random
import sys
from importlib.metadata import version
from time import perf_counter
from typing import Any, ClassVar

import numpy as np
from mafese import FeatureSelectionProblem, MhaSelector
from mlxtend.feature_selection import SequentialFeatureSelector
from niapy.algorithms.basic import ParticleSwarmOptimization
from niapy.problems import Problem
from niapy.task import Task
from sklearn.neighbors import KNeighborsClassifier
from sklearn_genetic import GAFeatureSelectionCV

POPULATION = 10
Splits = list[tuple[np.ndarray, np.ndarray]]


class CountedKnn(KNeighborsClassifier):
    """Counts real fits, so that a library's cache hits are not taken for evaluations."""

    widths: ClassVar[list[int]] = []

    def fit(self, X: np.ndarray, y: np.ndarray) -> Any:
        self.widths.append(X.shape[1])
        return super().fit(X, y)


def with_mafese(X: np.ndarray, y: np.ndarray, splits: Splits, subsets: int) -> None:
    class OnEverySplit(FeatureSelectionProblem):
        """mafese scores on one hold-out of its own; this applies its objective to each split."""

        def obj_func(self, solution: np.ndarray) -> list[float]:
            scores = []
            for train, test in splits:
                self.data.set_train_test(X[train], y[train], X[test], y[test])
                scores.append(super().obj_func(solution))
            return np.mean(scores, axis=0).tolist()

    size = {"epoch": max(subsets // POPULATION - 1, 1), "pop_size": POPULATION}
    MhaSelector(estimator=CountedKnn(), optimizer_paras=size, seed=0, verbose=False).fit(X, y, fs_problem=OnEverySplit)


def with_niapy(X: np.ndarray, y: np.ndarray, splits: Splits, subsets: int) -> None:
    class Subsets(Problem):
        """NiaPy leaves the objective to its user. This is a bare loop, with none of `cross_val_score`'s overhead."""

        def _evaluate(self, position: np.ndarray) -> float:
            chosen = X[:, position > 0.5]
            if not chosen.size:
                return 1.0
            wrong = [CountedKnn().fit(chosen[a], y[a]).predict(chosen[b]) != y[b] for a, b in splits]
            return 0.99 * np.concatenate(wrong).mean() + 0.01 * chosen.shape[1] / X.shape[1]

    ParticleSwarmOptimization(POPULATION, seed=0).run(Task(Subsets(X.shape[1], 0, 1), max_evals=subsets))


def with_genetic_opt(X: np.ndarray, y: np.ndarray, splits: Splits, subsets: int) -> None:
    size = {"population_size": POPULATION, "generations": max(subsets // (2 * POPULATION), 1)}
    GAFeatureSelectionCV(CountedKnn(), cv=splits, scoring="accuracy", verbose=False, refit=False, **size).fit(X, y)


def with_mlxtend(X: np.ndarray, y: np.ndarray, splits: Splits, subsets: int) -> None:
    """Forward selection from no columns, as it is used. It has no budget, so it runs to a number of columns."""
    SequentialFeatureSelector(CountedKnn(), k_features=int(sys.argv[3]), cv=splits).fit(X, y)


SEARCHES = {
    "mafese": with_mafese,
    "niapy": with_niapy,
    "sklearn-genetic-opt": with_genetic_opt,
    "mlxtend": with_mlxtend,
}


def main() -> None:
    with np.load(sys.argv[1]) as table:
        X, y, fold = table["X"], table["y"], table["fold"]
    splits = [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in np.unique(fold)]
    CountedKnn().fit(X, y).predict(X[:5])  # The first call loads libraries.
    results = []
    for name, search in SEARCHES.items():
        random.seed(0)
        CountedKnn.widths.clear()
        start = perf_counter()
        search(X, y, splits, int(sys.argv[2]))
        seconds, widths = perf_counter() - start, CountedKnn.widths
        results.append([f"{name} {version(name)}", seconds, len(widths) // len(splits), np.mean(widths)])
    print(json.dumps(results))


if __name__ == "__main__":
    main()

"""`auto`, the default optimizer: `anneal` under the benchmarks' convention, and `screen` anywhere else."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fsbench.evaluation.metrics import ACCURACIES
from fsbench.evaluation.models.backends import Backend, stored_backend
from fsbench.evaluation.problems.model_problem import ModelProblem
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.anneal.optimizer import Anneal
from fsbench.optimizers.screen.optimizer import Screen


def anneals(named: Backend | None, metric: str, usual: bool) -> bool:
    """The one rule of the choice: k-NN accuracy is annealed, unless `tolerance` or `fdr` asks for the screening.

    `named` is None if each run chooses its model.
    """
    return named is not None and named.neighbours and metric in ACCURACIES and usual


class Auto(Anneal):
    """It has the settings of both searches, and the revision of the one that it makes."""

    screens = True

    @classmethod
    def revision_for(cls, settings: Mapping[str, Any]) -> int:
        fitness, model = settings.get("fitness") or {}, settings.get("classifier") or {}
        metric = fitness.get("search_metric") or fitness.get("metric", "accuracy")
        if not anneals(stored_backend(model), metric, settings.keys().isdisjoint({"tolerance", "fdr"})):
            return Screen.revision
        return Anneal.revision + ("estimator" in model)  # Stored runs of scikit-learn's k-NN are numbered from 2.

    def prepare(self) -> None:
        """Nothing: a screening must not wait for the annealing's code to compile."""

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if isinstance(problem, ModelProblem):
            named = None if problem.proposal else problem.backend
            if not anneals(named, problem.metric, problem.brief.is_usual):
                return Screen(returns=self.returns).search(problem, rng)
        return super().search(problem, rng)

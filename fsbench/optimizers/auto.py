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


def anneals(named: Backend | None, metric: str) -> bool:
    """The one rule of the choice: k-NN accuracy is annealed. `named` is None if each run chooses its model."""
    return named is not None and named.neighbours and metric in ACCURACIES


class Auto(Anneal):
    """It has the settings of both searches, and the revision of the one that it makes."""

    @classmethod
    def revision_for(cls, settings: Mapping[str, Any]) -> int:
        fitness, model = settings.get("fitness") or {}, settings.get("classifier") or {}
        if not anneals(stored_backend(model), fitness.get("search_metric") or fitness.get("metric", "accuracy")):
            return Screen.revision
        return Anneal.revision + ("estimator" in model)  # Stored runs of scikit-learn's k-NN are numbered from 2.

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if isinstance(problem, ModelProblem) and not anneals(
            None if problem.proposal else problem.backend, problem.metric
        ):
            Screen(returns=self.returns).search(problem, rng)
        else:
            super().search(problem, rng)

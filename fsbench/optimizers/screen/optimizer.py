"""`screen`: a few dozen fits choose the columns and their number, where a search would take thousands."""

from typing import Literal

import numpy as np

from fsbench.evaluation.problems.model_problem import ModelProblem
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.ranking import prefix_sizes
from fsbench.optimizers.screen.proposal import propose
from fsbench.optimizers.screen.ranking import Ranking
from fsbench.optimizers.screen.screening import screen

_MOST_SIZES = 16  # Other sizes are scored too, so that a reader sees what each column buys.


class Screen(Optimizer):
    revision = 3
    spends_budget = False
    screens = True
    returns: Literal["consensus", "best"] = "consensus"

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        if not isinstance(problem, ModelProblem):  # Without folds to judge the sizes on, the best score decides.
            ranking = Ranking(screen(problem.rows, [], rng, np.zeros(problem.dim, bool), problem.max_features), None)
            problem.evaluate(np.array([*map(ranking.subset, prefix_sizes(problem.max_features, _MOST_SIZES))]))
            return
        proposal = problem.proposal or propose(problem.brief, rng)
        problem.extras |= proposal.extras
        chosen = proposal.chosen[~problem.forced]
        if size := int(chosen.sum()):
            problem.evaluate_one(chosen)
        if self.returns == "consensus":
            problem.nominate(chosen)
        count = min(problem.affordable(size) + 3, _MOST_SIZES)
        sizes = prefix_sizes(min(max(2 * size, _MOST_SIZES), problem.max_features), count)
        if others := [proposal.subset(own)[~problem.forced] for own in sizes if own != size]:
            problem.evaluate(np.array(others))

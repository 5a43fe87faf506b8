"""fsbench's own method: annealing that starts from, and is guided by, a ReliefF ranking."""

import math

import numpy as np

from fsbench.evaluation.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.batches import affordable
from fsbench.optimizers.importance import ReliefRanking
from fsbench.optimizers.ranking import prefix_sizes
from fsbench.optimizers.relief import prepare_relieff
from fsbench.optimizers.steps import roulette
from fsbench.settings import setting


class Auto(Optimizer):
    iterations: int = setting(2400, low=1)
    temperature: float = setting(0.005, low=0)

    def prepare(self) -> None:
        prepare_relieff()

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        order = ReliefRanking().rank(problem.rows, rng)
        sizes = prefix_sizes(problem.max_features, affordable(problem, min(24, self.iterations)))
        problem.evaluate(order.argsort() < np.array(sizes)[:, None])
        x, f = problem.best, problem.best_fitness
        weights = 1 / (np.arange(problem.dim) + 20)
        for tick in problem.schedule(self.iterations - len(sizes), 1):
            held = np.flatnonzero(x)
            for column in order[roulette(weights, 5, rng)]:
                y, move = x.copy(), rng.integers(3)
                if move < 2 or len(held) == problem.max_features:
                    y[rng.choice(held)] = False
                if move > 0 or not y.any():
                    y[column] = True
                if problem.score_of(y) is None:
                    break
            fy = problem.evaluate_one(y)
            if fy <= f - self.temperature * (1 - tick.q) * math.log(1 - rng.random()):
                x, f = y, fy

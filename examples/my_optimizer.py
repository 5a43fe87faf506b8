"""An optimizer of your own: python -m fsbench study=cbda plugin=examples/my_optimizer.py"""

import numpy as np

from fsbench import Optimizer, setting


class MyOptimizer(Optimizer):
    """Learn each column's chance of belonging to a good subset from the best few of each population."""

    population: int = setting(24, low=4)
    iterations: int = setting(100, low=1)
    rate: float = setting(0.3, above=0, high=1)

    def search(self, problem, rng):
        chance = np.full(problem.dim, 0.5)
        for _ in problem.schedule(self.iterations, self.population):
            masks = rng.random((self.population, problem.dim)) < chance
            fitness = problem.evaluate(masks)
            elite = masks[np.argsort(fitness, kind="stable")[: self.population // 4]]
            chance += self.rate * (elite.mean(axis=0) - chance)
            # No column is ever ruled in or out for good.
            margin = min(0.25, 1 / problem.dim)
            chance = chance.clip(margin, 1 - margin)


if __name__ == "__main__":
    from fsbench import check_optimizer

    check_optimizer(MyOptimizer())
    print("MyOptimizer keeps the rules.")

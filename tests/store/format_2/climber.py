from steps import flipped

from fsbench import Optimizer, setting
from fsbench.optimizers.chaos import ChaoticMap


class Climber(Optimizer):
    iterations: int = setting(20, low=1)

    def search(self, problem, rng):
        problem.evaluate_one(rng.random(problem.dim) < 0.5)
        for _ in problem.schedule(self.iterations - 1, 1):
            problem.evaluate_one(flipped(problem.best, rng))


class Cubic(ChaoticMap):
    def step(self, x, k):
        return 2.59 * x * (1 - x * x)

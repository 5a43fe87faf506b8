from fsbench import Optimizer
from fsbench.optimizers.chaos import ChaoticMap, Logistic


class Threshold(Optimizer):
    iterations: int = 20
    chaotic_map: ChaoticMap = Logistic()

    def search(self, problem, rng):
        values = self.chaotic_map.stream(rng, problem.extras)
        for _ in problem.schedule(self.iterations, 1):
            problem.evaluate_one(rng.random(problem.dim) < next(values))

"""An algorithm of mealpy as a plugin: python -m fsbench plugin=examples/from_mealpy.py dataset=sonar

mealpy 3.0 asks for an old NumPy but runs on a new one, so install it with: pip install --no-deps mealpy opfunu
"""

import math

from mealpy import JA, FloatVar

from fsbench import Optimizer, setting


class MealpyJaya(Optimizer):
    display_name = "Jaya (mealpy)"
    continuous = True
    population: int = setting(20, low=5, high=10_000)
    iterations: int = setting(100, low=1, high=100_000)

    def search(self, problem, rng):
        # Under a budget, ask for enough iterations: the problem ends the search at the first evaluation past it.
        iterations = math.ceil(problem.budget / self.population) if problem.budget else self.iterations
        bounds = FloatVar(lb=[problem.lower] * problem.dim, ub=[problem.upper] * problem.dim)
        task = {"obj_func": problem.evaluate_one, "bounds": bounds, "minmax": "min", "log_to": None}
        JA.OriginalJA(epoch=iterations, pop_size=self.population).solve(task, seed=int(rng.integers(2**31)))

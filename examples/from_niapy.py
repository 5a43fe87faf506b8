"""An algorithm of NiaPy as a plugin: python -m fsbench plugin=examples/from_niapy.py dataset=sonar"""

import math

from niapy.algorithms.basic import DifferentialEvolution
from niapy.problems import Problem
from niapy.task import Task

from fsbench import Optimizer, setting


class _Objective(Problem):
    def __init__(self, problem):
        super().__init__(problem.dim, problem.lower, problem.upper)
        self.problem = problem

    def _evaluate(self, x):
        return self.problem.evaluate_one(x)


class NiapyDe(Optimizer):
    display_name = "DE (NiaPy)"
    continuous = True
    population: int = setting(20, low=4)
    iterations: int = setting(100, low=1)

    def search(self, problem, rng):
        # Under a budget there is no last iteration: the problem ends the search at the first evaluation past it.
        task = Task(problem=_Objective(problem), max_iters=math.inf if problem.budget else self.iterations)
        algorithm = DifferentialEvolution(population_size=self.population, seed=int(rng.integers(2**31)))
        algorithm.run(task)
        if algorithm.bad_run():  # In a worker process, NiaPy keeps an exception to itself.
            raise algorithm.exception

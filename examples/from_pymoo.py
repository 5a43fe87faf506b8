"""An algorithm of pymoo as a plugin: python -m fsbench plugin=examples/from_pymoo.py dataset=sonar"""

from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination

from fsbench import Optimizer, setting


class PymooGa(Optimizer):
    display_name = "GA (pymoo)"
    continuous = True
    population: int = setting(20, low=2)
    iterations: int = setting(100, low=1)

    def search(self, problem, rng):
        box = Problem(n_var=problem.dim, n_obj=1, xl=problem.lower, xu=problem.upper)
        algorithm = GA(pop_size=self.population, eliminate_duplicates=False)
        algorithm.setup(box, termination=NoTermination(), seed=int(rng.integers(2**31)))
        for _ in problem.schedule(self.iterations, self.population):
            offspring = algorithm.ask()
            x = offspring.get("X")
            fitness = problem.evaluate(x)  # This may change x, as under max_features.
            algorithm.tell(infills=offspring.set("X", x, "F", fitness[:, None]))

"""SparseEA, which minimises error and subset size together, guided by how well each column does alone.

Tian, Zhang, Wang and Jin, "An evolutionary algorithm for large-scale sparse multiobjective optimization problems",
IEEE Trans. Evol. Comput. 24, 2020.
"""

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.batches import affordable, in_batches
from fsbench.optimizers.operators.bits import tournament
from fsbench.optimizers.operators.pareto import best_spread, publish_front


class SparseEa(Optimizer):
    """A column's grade is the rank of its error alone, so lower is better. `points` is 2 × agents: errors and sizes."""

    population: int = setting(100, low=4)
    iterations: int = setting(100, low=1)

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        grades, x, points = self.grade(problem, rng)
        if n := affordable(problem, self.population):
            x, points = self.admit(problem, x, points, self.start(grades, n, rng))
        else:
            problem.extras["ended_while_grading"] = True
        for _ in problem.schedule(self.iterations, self.population):
            a, b = x[tournament(np.arange(len(x)), (2, affordable(problem, self.population)), 2, rng)]
            x, points = self.admit(problem, x, points, self.breed(a, b, grades, rng))
        publish_front(problem, x, points)

    def grade(self, problem: SubsetProblem, rng: np.random.Generator) -> tuple[Ints, Bools, Floats]:
        """Score each column alone. Returns the grades, and those single columns that can survive, with their points."""
        columns, errors = np.arange(problem.dim), np.full(problem.dim, np.inf)
        # In random order, so that a budget that ends here does not favour the table's first columns.
        for batch in in_batches(rng.permutation(problem.dim)[: affordable(problem, problem.dim)].tolist()):
            errors[batch] = problem.objectives(columns == np.array(batch)[:, None])[0]
        _, first, grades = np.unique(errors, return_index=True, return_inverse=True)
        best = first[np.isfinite(errors[first])][: self.population]
        return grades, columns == best[:, None], np.array([errors[best], np.ones(len(best))])

    def start(self, grades: Ints, n: int, rng: np.random.Generator) -> Bools:
        """Each mask is the union of 1 to d columns, each the better of two draws."""
        dim = len(grades)
        rows = np.arange(n).repeat(rng.integers(1, dim + 1, n))
        first, second = rng.integers(0, dim, (2, len(rows)))
        x = np.zeros((n, dim), dtype=bool)
        x[rows, np.where(grades[first] <= grades[second], first, second)] = True
        return x

    def breed(self, a: Bools, b: Bools, grades: Ints, rng: np.random.Generator) -> Bools:
        """One child of each row of `a`: a column in which it differs from `b` changes, and then any column."""
        children = a.copy()
        crossover_removes, mutation_removes = rng.random((2, len(a), 1)) < 0.5
        _flip_one(children, (a != b) & (a == crossover_removes), crossover_removes[:, 0], grades, rng)
        _flip_one(children, children == mutation_removes, mutation_removes[:, 0], grades, rng)
        return children

    def admit(self, problem: SubsetProblem, x: Bools, points: Floats, children: Bools) -> tuple[Bools, Floats]:
        """Score the children, and keep the best of both generations: one mask for each distinct point."""
        points = np.hstack([points, problem.objectives(children)])
        distinct = np.unique(points[0] + 1j * points[1], return_index=True)[1]
        kept = distinct[best_spread(points[:, distinct], self.population)]
        return np.vstack([x, children])[kept], points[:, kept]


def _flip_one(x: Bools, allowed: Bools, removes: Bools, grades: Ints, rng: np.random.Generator) -> None:
    """In place, for each row: of two `allowed` columns drawn at random, remove the worse or add the better."""
    counts, columns = np.count_nonzero(allowed, axis=1), allowed.nonzero()[1]
    places = counts.cumsum() - counts + (rng.random((2, len(x))) * counts).astype(np.intp)
    rows = counts.nonzero()[0]
    first, second = columns[places[:, rows]]
    takes_second = np.where(removes[rows], grades[second] > grades[first], grades[second] < grades[first])
    x[rows, np.where(takes_second, second, first)] ^= True

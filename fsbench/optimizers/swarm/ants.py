"""Ant colony optimization, with pheromone on ordered pairs of columns.

Dorigo, Maniezzo and Colorni, IEEE Trans. Syst. Man Cybern. B 26, 1996; Aghdam, Ghasem-Aghaee and Basiri, Expert Syst.
Appl. 36, 2009. The CDMO paper does not describe its form; this is that of Jingwei Too's MATLAB library.
"""

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import quality

_WIDEST = 2500  # Both the pheromone and the work of one tour grow with the square of the width.
_FAINTEST = 1e-200  # Evaporation stops here, or a long run would leave an ant with no way on.


class AntColony(Optimizer):
    """Each ant builds a subset column by column, preferring the pairs that good subsets have marked."""

    population: int = setting(20, low=1)
    iterations: int = setting(100, low=1)
    evaporation: float = setting(0.2, low=0, below=1)

    def require_fit(self, dim: int, max_features: int, budget: int | None) -> None:
        super().require_fit(dim, max_features, budget)
        if dim > _WIDEST:
            raise InputError(
                f"aco keeps pheromone for each pair of columns and takes at most {_WIDEST:,} columns, "
                f"not {dim:,}; choose another optimizer"
            )

    def prepare(self) -> None:
        import fsbench.optimizers.swarm.ant_tours  # noqa: F401

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        from fsbench.optimizers.swarm.ant_tours import tours

        n, pheromone = self.population, np.ones((problem.dim, problem.dim))
        best: tuple[Ints, float] | None = None
        for _ in problem.schedule(self.iterations, n):
            sizes = rng.integers(1, problem.max_features + 1, n)
            paths, masks = tours(pheromone, sizes, rng.random((n, sizes.max())))
            walked = [(paths[ant, : sizes[ant]], f) for ant, f in enumerate(problem.evaluate(masks).tolist())]
            best = min([best, *walked] if best else walked, key=lambda tour: tour[1])
            self.deposit(pheromone, [*walked, best])

    def deposit(self, pheromone: Floats, walked: list[tuple[Ints, float]]) -> None:
        """In place: evaporate, then add 1 / (1 + fitness) to each edge of each closed tour."""
        from fsbench.optimizers.swarm.ant_tours import lay

        pheromone *= 1 - self.evaporation
        np.maximum(pheromone, _FAINTEST, out=pheromone)
        paths, f = zip(*walked, strict=True)
        for path, amount in zip(paths, quality(np.array(f)).tolist(), strict=True):
            lay(pheromone, path, amount)

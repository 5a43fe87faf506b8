"""Binary hybrids of grey wolves and whales, reconstructed (Mafarja et al., Cogn. Comput. 12, 2020)."""

from typing import Literal

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import Leaders, coin_bits
from fsbench.optimizers.swarm.grey_wolf import wolf_move
from fsbench.optimizers.swarm.whale import whale_move
from fsbench.optimizers.transfer import Transfer


class WolfWhale(Optimizer):
    """The grey wolves' move and the whales' move, on bits."""

    population: int = setting(20, low=3)
    iterations: int = setting(100, low=1)
    transfer: Transfer
    # The whale move follows the wolf move always (HSGW) or in half the iterations (RSGW). RSGW's name suggests
    # `either`: one move or the other.
    switch: Literal["serial", "random", "either"] = "serial"

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = coin_bits(problem, self.population, rng)
        leaders = Leaders(x, problem.evaluate(x), 3)
        for tick in problem.schedule(self.iterations, self.population):
            # The transfer function takes the new position, unclipped, and not the step to it.
            x = self.transfer.apply(x, self.move(x, leaders.x, tick.q, rng), rng, tick.p)
            leaders.update(x, problem.evaluate(x))

    def move(self, bits: Bools, leaders: Bools, progress: float, rng: np.random.Generator) -> Floats:
        x, guides = bits.astype(float), leaders.astype(float)
        whales = self.switch == "serial" or rng.random() < 0.5
        if not (whales and self.switch == "either"):
            x = wolf_move(x, guides, 2 * (1 - progress), rng)
        return whale_move(x, guides[0], progress, rng) if whales else x

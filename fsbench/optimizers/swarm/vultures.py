"""African vultures optimization (Abdollahzadeh, Gharehchopogh and Mirjalili, Comput. Ind. Eng. 158, 2021)."""

import math

import numpy as np

from fsbench.basics.arrays import Floats
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.problem import Problem
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.operators.steps import Leaders, clipped, levy, uniform_positions


class Vultures(Optimizer):
    """A random hunger, which fades over the run, decides whether an agent explores or closes in on the two best."""

    continuous = True
    population: int = setting(30, low=2)
    iterations: int = setting(1000, low=1)

    def search(self, problem: Problem, rng: np.random.Generator) -> None:
        x = uniform_positions(problem, self.population, rng)
        leaders = Leaders(x, problem.evaluate(x), 2)
        for tick in problem.schedule(self.iterations, self.population):
            x = clipped(problem, self.move(problem, x, leaders.x, self.hunger(tick.q, rng), rng))
            leaders.update(x, problem.evaluate(x))

    def hunger(self, progress: float, rng: np.random.Generator) -> Floats:
        """The paper's F, as a column with one value for each agent."""
        wave = math.sin(math.pi * progress / 2) ** 2.5 + math.cos(math.pi * progress / 2) - 1
        level = (2 * rng.random() + 1) * (1 - progress) + (4 * rng.random() - 2) * wave
        return level * (2 * rng.random((self.population, 1)) - 1)

    def move(self, problem: Problem, x: Floats, leaders: Floats, hunger: Floats, rng: np.random.Generator) -> Floats:
        u_guide, coin, u1, u2 = rng.random((4, len(x), 1))
        g = np.where(u_guide < 0.8, leaders[0], leaders[1])
        distance = np.abs(2 * u1 * g - x)
        roaming = g - hunger + u1 * (problem.lower + u2 * (problem.upper - problem.lower))
        exploring = np.where(coin < 0.6, g - hunger * distance, roaming)
        rotating = g - g * x / (2 * np.pi) * (u1 * np.cos(x) + u2 * np.sin(x))
        competing = np.where(coin < 0.6, (hunger + u2) * distance - (g - x), rotating)
        flying = g - hunger * levy(x.shape, rng) * np.abs(g - x)
        attacking = np.where(coin < 0.4, self.gather(x, leaders, hunger), flying)
        return np.where(np.abs(hunger) >= 1, exploring, np.where(np.abs(hunger) >= 0.5, competing, attacking))

    def gather(self, x: Floats, leaders: Floats, hunger: Floats) -> Floats:
        g = leaders[:, None]
        divisor = g - x * x
        divisor[divisor == 0] = np.finfo(float).eps  # It is 0 on a corner of [0, 1], for example.
        return (g - hunger * g * x / divisor).sum(axis=0) / 2

"""fsbench's own method: rank the columns, anneal from the ranking's head, and return what both agree on.

docs/auto.md explains it and gives its results.
"""

import math
from typing import Literal

import numpy as np

from fsbench.arrays import Bools, Floats, Ints
from fsbench.errors import InputError
from fsbench.evaluation.subsets import SubsetProblem
from fsbench.optimizers.annealing import Chain
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.ranking import best_first, prefix_sizes
from fsbench.optimizers.relevance import survey
from fsbench.optimizers.relief import prepare_relieff
from fsbench.settings import setting

_STEPS = 24  # Evaluations in an iteration.
_PREFIXES = 24
_SMALL = 12  # The largest first subset. One column at a time, a small subset is improved much sooner than a large one.
_PROBATION = 0.25  # The share of the walk after which a chain that has not beaten every prefix starts from the best.
_RANKING_VOTE = 0.7
_BROAD = 50  # Past this many columns, more earn no credit.
_CREDIT = 3  # Rows of error forgiven for e times as many relevant columns.
_OPTIMISM = 2  # Standard errors by which the best of many scores flatters its subset.


class Auto(Optimizer):
    """Temperatures are in units of the typical change that a move makes, so they suit any fitness."""

    iterations: int = setting(100, low=1)
    first_temperature: float = setting(0.3, above=0)
    last_temperature: float = setting(0.07, above=0)
    returns: Literal["consensus", "best"] = "consensus"

    def check(self) -> None:
        if self.last_temperature > self.first_temperature:
            raise InputError("optimizer.last_temperature must be at most optimizer.first_temperature")

    def prepare(self) -> None:
        prepare_relieff()

    def search(self, problem: SubsetProblem, rng: np.random.Generator) -> None:
        budget = problem.budget or _STEPS * self.iterations
        order, relevant = survey(problem.rows, rng)
        longest = min(problem.max_features, len(order))
        prefixes = heads(order, prefix_sizes(longest, min(_PREFIXES, math.ceil(budget / 3))), problem.dim)
        fitness = problem.evaluate(prefixes)
        first = np.where(prefixes.sum(axis=1) <= _SMALL, fitness, np.inf).argmin()

        finalists = min(_PREFIXES, longest, budget // 5) if self.returns == "consensus" else 0
        chain = Chain(problem, order, prefixes[first], float(fitness[first]), rng)
        chain = self.anneal(chain, order, budget - finalists - bool(finalists), rng)
        if finalists:
            reach = min(longest, max(_BROAD, 2 * int(problem.best.sum())))
            agreed = heads(consensus(order, chain.shares()), prefix_sizes(reach, finalists), problem.dim)
            nominate(problem, np.vstack([agreed, problem.best]), relevant)

    def anneal(self, chain: Chain, order: Ints, stop: int, rng: np.random.Generator) -> Chain:
        """Walk until `stop` evaluations are spent, and return the chain that walked last."""
        problem = chain.problem
        for _ in problem.schedule(self.iterations, _STEPS):
            done = problem.evaluations / stop
            if done >= _PROBATION and chain.lowest > problem.best_fitness and not problem.noisy:
                chain = Chain(problem, order, problem.best, problem.best_fitness, rng)
            temperature = self.first_temperature * (self.last_temperature / self.first_temperature) ** done
            for _ in range(min(_STEPS, stop - problem.evaluations)):
                chain.step(temperature)
            if problem.evaluations == stop:
                break
        return chain


def heads(order: Ints, sizes: list[int], dim: int) -> Bools:
    """A mask for each size: that many columns from the front of `order`."""
    place = np.full(dim, dim)
    place[order] = np.arange(len(order))
    return place < np.array(sizes)[:, None]


def consensus(order: Ints, shares: Floats) -> Ints:
    """`order`, ranked again by two votes: how long the chain held a column, and its place against the chain's size."""
    size = max(shares.sum(), 1)
    return order[best_first(shares[order] + _RANKING_VOTE * size / (size + np.arange(len(order))))]


def nominate(problem: SubsetProblem, finalists: Bools, relevant: int) -> None:
    """Score the finalists and choose the likeliest to hold on new rows. The last is the best subset so far."""
    fitness, rows = problem.evaluate(finalists), len(problem.rows.y)
    scores = np.array([problem.score_of(mask) for mask in finalists])
    errors, sizes = scores[:, 1:].T
    # The corrections are errors, so they take the weight that the fitness gives to error.
    error_weight = np.linalg.lstsq(scores[:, 1:], scores[:, 0], rcond=None)[0][0]
    corrections = -_CREDIT / rows * np.log(np.minimum(sizes, min(max(relevant, 1), _BROAD)))
    corrections[-1] += _OPTIMISM * math.sqrt((errors[:-1].min() + 1 / rows) / rows)
    problem.nominate(finalists[(fitness + error_weight * corrections).argmin()])

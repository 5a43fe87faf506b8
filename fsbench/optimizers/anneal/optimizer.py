"""`anneal`: rank the columns, anneal from the top of that ranking, and return a subset on which both agree."""

import math
from typing import Literal

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.basics.settings import setting
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.anneal.annealing import Chain
from fsbench.optimizers.anneal.relevance import survey
from fsbench.optimizers.base import Optimizer
from fsbench.optimizers.filters.ranking import best_first, prefix_sizes
from fsbench.optimizers.filters.relief import prepare_relieff

_STEPS = 24  # Evaluations in an iteration.
_PREFIXES = 24
_SMALL = 12  # The largest first subset. One column at a time, a small subset is improved much sooner than a large one.
_RESTART = 0.25  # After this share of the budget, annealing that has not beaten every prefix restarts from the best.
_LEAST_BUDGET = 50  # A shorter search has too little to agree on, and overfits little.
# With this many rows, the ranking and the annealing count equally in the consensus. With fewer, the ranking gains.
_EVEN_VOTES = 100
_TIE_BREAK = 0.02  # The least weight of the ranking in the consensus.
_BROAD = 50  # Finalists get a bonus for each relevant column that they keep, up to this many.
_CREDIT, _CREDIT_OFFSET = 10, 15
_FEW = 6  # Finalists are penalised for the noise that each column may have fitted, up to this many columns.
_OPTIMISM = 2  # Standard errors by which the best of many scores flatters its subset.


class Anneal(Optimizer):
    """A temperature is in units of a move's typical change."""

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

        agrees = self.returns == "consensus" and budget >= _LEAST_BUDGET
        finalists = min(_PREFIXES, longest, budget // 5) if agrees else 0
        chain = Chain(problem, order, prefixes[first], float(fitness[first]), rng)
        stop = budget - finalists - agrees
        shares = self.anneal(chain, order, stop, rng).shares()
        prune(problem, shares, stop - problem.evaluations)
        if agrees:
            reach = min(longest, max(_BROAD, 2 * int(problem.best.sum())))
            vote = _TIE_BREAK + (_EVEN_VOTES / len(problem.rows.y) if relevant else 0)
            agreed = heads(consensus(order, shares, vote), prefix_sizes(reach, finalists), problem.dim)
            nominate(problem, np.vstack([agreed, problem.best]), relevant)

    def anneal(self, chain: Chain, order: Ints, stop: int, rng: np.random.Generator) -> Chain:
        """Anneal until only enough for pruning is left of `stop` evaluations. Returns the last chain."""
        problem = chain.problem
        for _ in problem.schedule(self.iterations, _STEPS):
            done = problem.evaluations / stop
            if done >= _RESTART and chain.lowest > problem.best_fitness and not problem.noisy:
                chain = Chain(problem, order, problem.best, problem.best_fitness, rng)
            temperature = self.first_temperature * (self.last_temperature / self.first_temperature) ** done
            left = stop - problem.evaluations - min(int(problem.best.sum()), stop // 5)
            for _ in range(min(_STEPS, left)):
                chain.step(temperature)
            if left <= _STEPS:
                break
        return chain


def prune(problem: SubsetProblem, shares: Floats, evaluations: int) -> None:
    """Try the best subset without each column, the least often held first.

    Annealing leaves useless columns in, as the cost of one is far below its temperature.
    """
    held = np.flatnonzero(problem.best)
    for column in np.resize(held[best_first(-shares[held])], evaluations):
        smaller = problem.best.copy()
        smaller[column] = False
        problem.evaluate_one(smaller)


def heads(order: Ints, sizes: list[int], dim: int) -> Bools:
    """A mask for each size: that many columns from the front of `order`."""
    place = np.full(dim, dim)
    place[order] = np.arange(len(order))
    return place < np.array(sizes)[:, None]


def consensus(order: Ints, shares: Floats, vote: float) -> Ints:
    """`order`, ranked again by two votes: how long the chain held a column, and its place against the chain's size."""
    size = max(shares.sum(), 1)
    return order[best_first(shares[order] + vote * size / (size + np.arange(len(order))))]


def nominate(problem: SubsetProblem, finalists: Bools, relevant: int) -> None:
    """Score the finalists and choose the likeliest to hold on new rows. The last is the best subset so far."""
    fitness = problem.evaluate(finalists)
    scores = np.array([problem.score_of(mask) for mask in finalists])
    corrected = fitness + problem.weights[0] * corrections(scores[:, 1], scores[:, 2], problem.rows.y, relevant)
    problem.nominate(finalists[corrected.argmin()])


def corrections(errors: Floats, sizes: Floats, y: Array, relevant: int) -> Floats:
    """How much more each finalist is expected to err on new rows than it did in the search, up to a constant."""
    error = errors[:-1].min()
    # What one row adds to the error: a whole miss among classes, and about twice the mean in a regression.
    one_row = (2 * error if y.dtype.kind == "f" else 1) / len(y)
    standard_error = math.sqrt(one_row * (error + one_row))
    luck = np.log(np.minimum(sizes, _FEW))  # Each of the first few columns was one more chance to fit noise.
    luck[-1] += _OPTIMISM
    # Many relevant columns average out each other's noise, which a few rows are too coarse to show.
    credit = _CREDIT * np.log(_CREDIT_OFFSET + np.minimum(sizes, min(relevant, _BROAD)))
    return standard_error * luck - one_row * credit

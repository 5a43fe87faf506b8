"""What an optimizer is handed: it scores candidates and owns the budget, the best so far and the curve."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.evaluation.problems.diversity import Diversity

_IDLE_LIMIT = 1000


class BudgetSpent(BaseException):
    """Ends a search. It is no `Exception`, so that an optimizer's own `except Exception` cannot swallow it."""


class Tick(NamedTuple):
    """One iteration: its number `t` from 1, and the share of the run done at its end (`p`) and start (`q`).

    `total` is the number of iterations in the run; under a budget it is an estimate.
    """

    t: int
    p: float
    q: float
    total: int


class Problem(ABC):
    """A minimisation over the box [lower, upper]^dim.

    Attributes:
        best: The best candidate so far, as it was submitted. It is replaced, never changed in place.
        best_scored: A copy of it for the result, which an optimizer that writes into `best` leaves alone.
        best_fitness: Its fitness.
        evaluations: The candidates scored so far.
        curve: (evaluation, iteration, fitness) at each improvement.
        extras: Plain JSON values that the optimizer wants stored with the run.
        diversity: The record of the population's diversity, if one is kept.
    """

    def __init__(self, dim: int, lower: float, upper: float, budget: int | None) -> None:
        self.dim, self.lower, self.upper, self.budget = dim, lower, upper, budget
        self.best: Array = np.empty(0)
        self.best_scored = self.best
        self.best_fitness = math.inf
        self.evaluations = 0
        self.iteration = 0
        self.curve: list[tuple[int, int, float]] = []
        self.extras: dict[str, Any] = {}
        self.diversity: Diversity | None = None
        self._unseen_until = 0

    def evaluate(self, candidates: Array) -> Floats:
        """The fitness of each row. Every row counts against the budget; the search ends at the first row past it."""
        return np.array(self._submit(candidates))

    def evaluate_one(self, candidate: Array) -> float:
        return self._submit(np.asarray(candidate)[None])[0]

    def schedule(self, iterations: int, cost: int) -> Iterator[Tick]:
        """Count a run's iterations, each of about `cost` evaluations.

        A budget replaces `iterations`: the count goes on until it is spent, and `p` and `q` are shares of what
        was left of it when the count began.
        """
        if self.budget is None:
            for t in range(1, iterations + 1):
                self.iteration += 1
                yield Tick(t, t / iterations, (t - 1) / iterations, iterations)
            return
        start = self.evaluations
        room = self.budget - start
        for t in count(1):
            spent = self.evaluations - start
            if spent == room:
                return
            if t > _IDLE_LIMIT * (spent + 1):
                raise RuntimeError("the optimizer iterates without scoring anything, so its budget would never end")
            pace = spent / (t - 1) if spent else cost
            self.iteration += 1
            yield Tick(t, min(1.0, (spent + pace) / room), spent / room, max(t, math.ceil(room / pace)))

    @abstractmethod
    def _score(self, batch: Array) -> list[float]: ...

    def _submit(self, candidates: Array) -> list[float]:
        candidates = np.asarray(candidates)
        if candidates.ndim != 2 or candidates.shape[1] != self.dim:
            raise ValueError(f"candidates must be rows of {self.dim} values, not an array of shape {candidates.shape}")
        if self.budget is not None and len(candidates) > self.budget - self.evaluations:
            self._submit(candidates[: self.budget - self.evaluations])
            raise BudgetSpent
        if not len(candidates):
            return []
        values = self._score(candidates)
        if min(values) < self.best_fitness:
            for row, value in enumerate(values):
                if value < self.best_fitness:
                    self.best, self.best_fitness = candidates[row].copy(), value
                    self.curve.append((self.evaluations + row + 1, self.iteration, value))
            self.best_scored = self.best.copy()
        if self.diversity and self.evaluations + len(values) > self._unseen_until:
            self._unseen_until = self.diversity.observe(candidates, self.evaluations)
        self.evaluations += len(values)
        return values

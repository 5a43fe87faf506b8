"""A transfer function between a continuous method and a subset problem, in place of the threshold at 0.5."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Floats, Ints
from fsbench.evaluation.problems.problem import Tick
from fsbench.evaluation.problems.subsets import SubsetProblem, as_masks
from fsbench.optimizers.transfer import Transfer

_LARGEST_STEP = 6.0  # The speed limit of the binary swarms.


class Binarising:
    """Stands in for `problem`, and replaces each position by bits, in place, before it is scored.

    Under the `set` rule the transfer function takes the position, with [0, 1] stretched to [-6, 6]. Under the `flip`
    rule it takes the step from the best subset so far, whose bits it flips; the first positions are cut at 0.5.
    """

    def __init__(self, problem: SubsetProblem, transfer: Transfer, rng: np.random.Generator) -> None:
        self._problem, self._transfer, self._rng = problem, transfer, rng
        self._share_done = 0.0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    def schedule(self, iterations: int, cost: int) -> Iterator[Tick]:
        for tick in self._problem.schedule(iterations, cost):
            self._share_done = tick.p
            yield tick

    def evaluate(self, candidates: Array) -> Floats:
        return self._problem.evaluate(self._to_bits(candidates))

    def evaluate_one(self, candidate: Array) -> float:
        return self._problem.evaluate_one(self._to_bits(candidate))

    def objectives(self, candidates: Array) -> tuple[Floats, Ints]:
        return self._problem.objectives(self._to_bits(candidates))

    def _to_bits(self, candidates: Array) -> Array:
        x = np.asarray(candidates)
        if x.dtype == bool or x.shape[-1:] != (self._problem.dim,):  # The problem names a wrong shape.
            return x
        bits = as_masks(x)
        if self._transfer.rule == "set":
            bits = self._transfer.apply(bits, _LARGEST_STEP * (2 * x - 1), self._rng, self._share_done)
        elif self._problem.evaluations:
            best = as_masks(self._problem.best_scored)
            bits = self._transfer.apply(best, x - best, self._rng, self._share_done)
        x[...] = bits
        return x

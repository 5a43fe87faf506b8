"""A transfer function between a continuous method and a subset problem, in place of the threshold at 0.5."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.problems.problem import Tick
from fsbench.evaluation.problems.subsets import Score, SubsetProblem, as_masks, key_of, mask_of
from fsbench.optimizers.transfer import Transfer

_LARGEST_STEP = 6.0  # The speed limit of the binary swarms.
_Scores = TypeVar("_Scores")


class Binarising:
    """Stands in for `problem`, and turns each position into bits before it is scored.

    The bits overwrite the position. With `keep_positions` they are only scored: the method goes on from its real
    positions, and `best` is the position whose bits scored best.

    Under the `set` rule the transfer function takes the position, with [0, 1] stretched to [-6, 6]. Under the `flip`
    rule it takes the step from `best`, and flips the bits of the best subset; the first positions are cut at 0.5.
    """

    def __init__(self, problem: SubsetProblem, transfer: Transfer, rng: np.random.Generator) -> None:
        self._problem, self._transfer, self._rng = problem, transfer, rng
        self._share_done = 0.0
        self._best_position: Array | None = None
        self._drawn: dict[int, bytes] = {}  # The latest bits of each kept position, by its hash.

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)

    @property
    def best(self) -> Array:
        return self._problem.best if self._best_position is None else self._best_position

    def schedule(self, iterations: int, cost: int) -> Iterator[Tick]:
        for tick in self._problem.schedule(iterations, cost):
            self._share_done = tick.p
            yield tick

    def evaluate(self, candidates: Array) -> Floats:
        return self._scored(self._problem.evaluate, candidates)

    def evaluate_one(self, candidate: Array) -> float:
        return float(self.evaluate(np.asarray(candidate)[None])[0])

    def objectives(self, candidates: Array) -> tuple[Floats, Ints]:
        return self._scored(self._problem.objectives, candidates)

    def score_of(self, candidate: Array) -> Score | None:
        return self._problem.score_of(self._subset_of(candidate))

    def nominate(self, candidate: Array) -> None:
        self._problem.nominate(self._subset_of(candidate))

    def _subset_of(self, candidate: Array) -> Array:
        key = self._drawn.get(hash(np.asarray(candidate).tobytes()))
        return candidate if key is None else mask_of(key, self._problem.dim)

    def _scored(self, score: Callable[[Array], _Scores], candidates: Array) -> _Scores:
        x, spent = np.asarray(candidates), self._problem.evaluations
        if x.shape[1:] != (self._problem.dim,):  # The problem names a wrong shape.
            return score(x)
        bits = x if x.dtype == bool else self._bits(x)
        if not self._transfer.keep_positions:
            if bits is not x:
                x[...] = bits
            return score(x)
        scores = score(bits)
        self._drawn |= {hash(position.tobytes()): key_of(mask) for position, mask in zip(x, bits, strict=True)}
        if len(x) and (row := self._problem.curve[-1][0] - spent - 1) >= 0:
            self._best_position = x[row].copy()
        return scores

    def _bits(self, x: Array) -> Bools:
        bits = as_masks(x)
        if self._transfer.rule == "set":
            bits = self._transfer.apply(bits, _LARGEST_STEP * (2 * x - 1), self._rng, self._share_done)
        elif self._problem.evaluations:
            best = as_masks(self._problem.best_scored)
            origin = best if self._best_position is None else self._best_position.astype(float)
            bits = self._transfer.apply(best, x - origin, self._rng, self._share_done)
        return bits

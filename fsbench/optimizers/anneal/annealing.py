"""The chain that `auto` walks: simulated annealing (Kirkpatrick, Gelatt and Vecchi, Science 220, 1983) on subsets."""

import math
from collections.abc import Callable
from itertools import chain, count
from typing import Any

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.evaluation.problems.subsets import SubsetProblem
from fsbench.optimizers.operators.steps import roulette

NONE = -1  # In place of a column, for a move that only adds or only drops.
_ADDS = _DROPS = 0.2  # The other moves are swaps.
_RANK_OFFSET = 8
_DRAWS = 3
_TRIES = 6
_RESCORE_EVERY = 8


class Merits:
    """For each column, a moving mean of its moves' gains, less the usual gain of a swap or of a single move."""

    def __init__(self, dim: int, rate: float) -> None:
        self.of, self._rate, self._usual = [0.0] * dim, rate, [0.0, 0.0]

    def note(self, column: int, gain: float, swap: bool) -> None:
        self._usual[swap] += 0.03 * (gain - self._usual[swap])
        self.of[column] += self._rate * (gain - self._usual[swap] - self.of[column])


class Chain:
    """Adds, drops or swaps one column at each step. A step is a few microseconds' work, so it is done on plain lists.

    Attributes:
        typical_change: A moving mean of how far a move shifts the fitness. It is the unit of temperature.
        lowest: The best fitness that this chain has held.
    """

    def __init__(
        self, problem: SubsetProblem, order: Ints, start: Bools, fitness: float, rng: np.random.Generator
    ) -> None:
        self.problem, self.mask, self.fitness, self.lowest = problem, start.copy(), fitness, fitness
        self.held: list[int] = np.flatnonzero(start).tolist()
        self.entering, self.staying = Merits(problem.dim, 0.1), Merits(problem.dim, 0.3)
        self.steps, self.typical_change = 0, 0.0
        self._tenure = [0] * problem.dim  # Steps at which a column left, less those at which it came.
        weights = 1 / (np.arange(len(order)) + _RANK_OFFSET)
        self._ranked = _stream(lambda: order[roulette(weights, 1024, rng)])
        self._uniform = _stream(lambda: rng.random(4096))
        # A subset is known by the XOR of its columns' tags, relative to the start. The last tag, NONE's, is 0.
        self._tags: list[int] = [*rng.integers(2**63, size=problem.dim).tolist(), 0]
        self._key, self._seen = 0, {0}

    def step(self, temperature: float) -> None:
        """Spends one evaluation."""
        self.steps += 1
        if self.problem.noisy and not self.steps % _RESCORE_EVERY:  # Else one lucky score would trap the chain.
            self.fitness = self.problem.evaluate_one(self.mask)
            return
        added, dropped = self.propose()
        self._flip(added, dropped)
        fitness = self.problem.evaluate_one(self.mask)
        change = fitness - self.fitness
        self.learn(added, dropped, change)
        if self.accepts(change, temperature):
            self._settle(added, dropped, fitness)
        else:
            self._flip(dropped, added)

    def propose(self) -> tuple[int, int]:
        """A column to add and one to drop, which lead to a new subset if a few tries can find one."""
        size, move = len(self.held), (NONE, NONE)
        for _ in range(_TRIES):
            kind, added, dropped = self._uniform(), NONE, NONE
            if (kind < 1 - _DROPS or size == 1) and (added := self.newcomer()) == NONE:
                continue
            if kind >= _ADDS or size == self.problem.max_features:
                dropped = self.leaver()
            move, key = (added, dropped), self._key ^ self._tags[added] ^ self._tags[dropped]
            if key not in self._seen:
                self._seen.add(key)
                break
        return move

    def newcomer(self) -> int:
        """Of three columns drawn by rank, the one whose additions have gained most; NONE if all are held."""
        merits, best = self.entering.of, NONE
        for _ in range(_DRAWS):
            column = self._ranked()
            if not self.mask[column] and (best == NONE or merits[column] > merits[best]):
                best = column
        return best

    def leaver(self) -> int:
        """Of two held columns, the one whose removal has cost less."""
        held, merits = self.held, self.staying.of
        one, other = held[int(self._uniform() * len(held))], held[int(self._uniform() * len(held))]
        return other if merits[other] < merits[one] else one

    def learn(self, added: int, dropped: int, change: float) -> None:
        self.typical_change += max(0.02, 1 / self.steps) * (abs(change) - self.typical_change)
        swap = NONE not in (added, dropped)
        if added != NONE:
            self.entering.note(added, (self.staying.of[dropped] if swap else 0) - change, swap)
        if dropped != NONE:
            self.staying.note(dropped, change, swap)

    def accepts(self, change: float, temperature: float) -> bool:
        """Metropolis's rule."""
        return change <= -temperature * self.typical_change * math.log(1 - self._uniform())

    def shares(self) -> Floats:
        """For each column, the share of the steps that began with it held."""
        return (np.array(self._tenure) + self.steps * self.mask) / max(self.steps, 1)

    def _flip(self, on: int, off: int) -> None:
        if on != NONE:
            self.mask[on] = True
        if off != NONE:
            self.mask[off] = False

    def _settle(self, added: int, dropped: int, fitness: float) -> None:
        if added != NONE:
            self.held.append(added)
            self._tenure[added] -= self.steps
        if dropped != NONE:
            self.held.remove(dropped)
            self._tenure[dropped] += self.steps
        self._key ^= self._tags[added] ^ self._tags[dropped]
        self.fitness, self.lowest = fitness, min(self.lowest, fitness)


def _stream(draw: Callable[[], Array]) -> Callable[[], Any]:
    """One random number at each call, from arrays of them."""
    return chain.from_iterable(draw().tolist() for _ in count()).__next__

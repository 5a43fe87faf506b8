"""How far apart a population is as the search goes on, seen from the candidates that it submits.

Diversity is the mean distance of an agent's coordinate from the population's median there (Hussain, Salleh, Cheng and
Shi, Neural Comput. Appl. 31, 2019). Subsets count as bits, and positions as shares of the box, so it is at most 0.5.
"""

from collections.abc import Callable

import numpy as np

from fsbench.basics.arrays import Array

_POINTS = 32  # About this many are recorded in a run, so that they cost little time and storage.


class Diversity:
    """Takes each `size` candidates in a row as one population, and measures some of these.

    Args:
        size: If 0, that of the first batch of several candidates.
        length: The run's evaluations, roughly; 0 if they are not known.
        scaled: Turns candidates into bits, or into coordinates in a box of side 1.

    Attributes:
        evaluations: For each of the `values`, the evaluations spent when that population was complete.
    """

    def __init__(self, size: int, length: int, scaled: Callable[[Array], Array]) -> None:
        self._size, self._length, self._scaled = size, length, scaled
        self._members: list[Array] = []
        self._start = 0
        self.evaluations: list[int] = []
        self.values: list[float] = []

    def observe(self, candidates: Array, spent: int) -> int:
        """Look at a batch that follows `spent` evaluations. Returns the evaluations that may pass unseen."""
        if not self._size:
            if len(candidates) == 1:
                return 0
            self._size, self._start = len(candidates), spent
        size = self._size
        while self._start < spent + len(candidates):
            end = self._start + size
            self._members.append(np.array(self._scaled(candidates[max(self._start - spent, 0) : end - spent])))
            if end > spent + len(candidates):
                break
            self.evaluations.append(end)
            self.values.append(_spread(np.concatenate(self._members)))
            self._members = []
            self._start += size * max(1, round(max(self._length, end) / (_POINTS * size)))
        return self._start


def _spread(population: Array) -> float:
    if population.dtype == bool:  # The same number, without sorting.
        ones = np.add.reduce(population, axis=0)
        return float(np.minimum(ones, len(population) - ones).sum() / population.size)
    return float(np.abs(population - np.median(population, axis=0)).mean())

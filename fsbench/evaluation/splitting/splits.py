"""Stratified splits that keep groups whole and accept classes of any size."""

import math
from collections.abc import Iterator

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints, Split
from fsbench.data.target import Target

_ROWS_AHEAD = 20_000


class Splitter:
    """Lines up the rows (or whole groups) by class, at random within a class, and deals them out evenly.

    Each part gets each class's share to within one row, and every row is as likely as any other to be tested.
    The classes are the target's strata, such as the deciles of a continuous one.
    """

    def __init__(self, y: Array, groups: Ints | None = None) -> None:
        units = None if groups is None else np.unique(groups, return_inverse=True)[1]
        self._y, self._labels = y, Target.of(y).strata(units)
        self._unit_of_row = np.arange(len(y)) if units is None else units

    def __len__(self) -> int:
        return len(self._labels)

    def holdout(self, size: int, rng: np.random.Generator) -> Split:
        """One split that tests `size` rows, or groups."""
        return split_of(self._holdouts(1, size, rng)[0])

    def may_test_one_class(self, size: int) -> bool:
        """Whether a hold-out of `size` can consist of a single class."""
        pure = np.ones(len(self), dtype=bool)
        pure[self._unit_of_row[self._y != self._labels[self._unit_of_row]]] = False
        dealt = -(-np.bincount(self._labels) * size // len(self))
        return bool((np.minimum(dealt, np.bincount(self._labels, pure)) >= size).any())

    def endless_tests(self, size: int, rng: np.random.Generator) -> Iterator[Ints]:
        """The test rows that calls of `holdout` would give. They are drawn ahead, so `rng` must serve nothing else."""
        while True:
            for tested in self._holdouts(1 + _ROWS_AHEAD // len(self._unit_of_row), size, rng):
                yield tested.nonzero()[0]

    def folds(self, count: int, rng: np.random.Generator) -> list[Split]:
        line = self._line_up(rng.random(len(self)))
        return [split_of(self._rows_of(line[None, fold::count])[0]) for fold in range(count)]

    def _holdouts(self, count: int, size: int, rng: np.random.Generator) -> Bools:
        n = len(self)
        draws, offsets = np.empty((count, n)), np.empty((count, 1), dtype=np.intp)
        for i in range(count):
            rng.random(out=draws[i])
            offsets[i] = rng.integers(n)
        return self._rows_of(np.take_along_axis(self._line_up(draws), (np.arange(size) * n + offsets) // size, axis=1))

    def _line_up(self, draws: Floats) -> Ints:
        return (self._labels + draws).argsort()

    def _rows_of(self, units: Ints) -> Bools:
        """For each line of units, which rows are theirs."""
        chosen = np.zeros((len(units), len(self)), dtype=bool)
        np.put_along_axis(chosen, units, True, axis=1)
        return chosen.take(self._unit_of_row, axis=1)


def split_of(tested: Bools) -> Split:
    """Test the marked rows, and train on all others."""
    return (~tested).nonzero()[0], tested.nonzero()[0]


def share(fraction: float, n: int) -> int:
    """A fraction of `n`, rounded up as scikit-learn does, but not for the noise in a product such as 0.1 · 30."""
    return math.ceil(round(fraction * n, 9))


def fixed_shuffles(n: int, count: int, fraction: float) -> list[Split]:
    """The splits of scikit-learn's `ShuffleSplit(count, test_size=fraction, random_state=0)`, without its import."""
    state, size = np.random.RandomState(0), share(fraction, n)
    orders = [state.permutation(n) for _ in range(count)]
    return [(order[size:], order[:size]) for order in orders]


def shuffled(n: int, splits: list[Split], rng: np.random.Generator) -> tuple[Ints, list[Split]]:
    """A new order for `n` rows, and the same splits in that order.

    Ties in distance go to the lower row, so a file sorted by class would otherwise favour its first class.
    """
    order = rng.permutation(n)
    place = order.argsort()
    return order, [(np.sort(place[train]), np.sort(place[test])) for train, test in splits]

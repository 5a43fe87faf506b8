"""Stratified splits that keep groups whole and accept classes of any size."""

import math

import numpy as np

from fsbench.arrays import Bools, Ints, Split


class Splitter:
    """Lines up the rows (or whole groups) by class, at random within a class, and deals them out evenly.

    Each part gets each class's share to within one row, and every row is as likely as any other to be tested.
    """

    def __init__(self, y: Ints, groups: Ints | None = None) -> None:
        if groups is None:
            self._unit_of_row, self._labels = np.arange(len(y)), y
            return
        self._unit_of_row = np.unique(groups, return_inverse=True)[1]
        counts = np.zeros((self._unit_of_row.max() + 1, y.max() + 1), dtype=np.intp)
        np.add.at(counts, (self._unit_of_row, y), 1)
        self._labels = counts.argmax(axis=1)

    def __len__(self) -> int:
        return len(self._labels)

    def holdout(self, size: int, rng: np.random.Generator) -> Split:
        """One split that tests `size` rows, or groups."""
        n = len(self)
        return self._split(self._line_up(rng)[(np.arange(size) * n + rng.integers(n)) // size])

    def folds(self, count: int, rng: np.random.Generator) -> list[Split]:
        line = self._line_up(rng)
        return [self._split(line[fold::count]) for fold in range(count)]

    def _line_up(self, rng: np.random.Generator) -> Ints:
        return (self._labels + rng.random(len(self))).argsort()

    def _split(self, tested_units: Ints) -> Split:
        tested: Bools = np.zeros(len(self), dtype=bool)
        tested[tested_units] = True
        tested = tested[self._unit_of_row]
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

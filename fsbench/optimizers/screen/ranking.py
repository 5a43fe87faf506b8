"""A list of any length: the screening's columns first, and then those that trees gain most from."""

from functools import cached_property

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.optimizers.screen.screening import Screening

_COPY = 0.95  # A column this correlated with one of the screening's waits until all others have had their turn.


class Ranking:
    """`gains` has one for each column, or is None to follow the screening all the way."""

    def __init__(self, screening: Screening, gains: Floats | None) -> None:
        self._screening, self._gains = screening, gains

    def subset(self, size: int, *, by_gain: bool = False) -> Bools:
        """The forced columns and `size` others. With `by_gain`, the trees alone rank them."""
        screening = self._screening
        if by_gain:
            return self.mask(self._by_gain[:size])
        if size <= screening.followed(self._gains is None):
            return self.mask(screening.subsets[size])
        return self.mask(self._extended[:size])

    def mask(self, columns: Ints) -> Bools:
        mask = self._screening.forced.copy()
        mask[columns] = True
        return mask

    @property
    def relevant(self) -> int:
        """How many columns pass the screening's test, or are related to the target alone and copy none that passed."""
        screening = self._screening
        return len(np.union1d(screening.subsets[screening.size], screening.relevant[~self._copies[screening.relevant]]))

    @cached_property
    def _by_gain(self) -> Ints:
        order = self._screening.order
        return order if self._gains is None else order[np.argsort(-self._gains[order], kind="stable")]

    @cached_property
    def _extended(self) -> Ints:
        screening = self._screening
        first = screening.subsets[screening.followed(self._gains is None)]
        rest = self._by_gain[~np.isin(self._by_gain, first)]
        # In a series, trees gain most from chance drifts, so columns that passed no test wait.
        waits = ~np.isin(rest, screening.relevant) & bool(screening.fit and screening.fit.sample.carried)
        return np.concatenate([first, rest[np.lexsort((waits, self._copies[rest]))]])

    @cached_property
    def _copies(self) -> Bools:
        screening, dim = self._screening, len(self._screening.forced)
        if screening.fit is None:
            return np.zeros(dim, dtype=bool)
        terms, owners = screening.fit.sample.linear.values, screening.fit.sample.linear.owners[:, 0]
        first = self.mask(screening.subsets[screening.followed(self._gains is None)])
        alike = np.abs(terms[first[owners]] @ terms.T).max(axis=0, initial=0) / terms.shape[1]
        return (np.bincount(owners, alike < _COPY, dim) == 0) & ~first

"""Splits that go forward in time: a model is tested only on rows later than all that it was trained on."""

from itertools import pairwise

import numpy as np

from fsbench.arrays import Array, Ints, Split
from fsbench.errors import InputError
from fsbench.evaluation.splits import Splitter, share

_LONGEST_GAP = 0.1  # As a share of the rows. A target with a trend stays correlated for ever.
_NEVER_TESTED = 1 / 3  # The earliest rows, which the first fold trains on.
_TESTED_GROUPS = 1 / 3  # Of the groups that have rows on both sides of a cut-off.
_DRAWS = 20


class Timeline:
    """Cuts rows at points in time. Rows of one time are never parted.

    Parameters
    ----------
    time, y : ndarray of shape (rows,)
        A target of floats is continuous.
    groups : ndarray of shape (rows,) or None
        A group with rows on both sides of a cut-off goes to one side, and its other rows are left out.
    persistence : int
        For how many rows the target stays correlated with itself. So many are left out before each cut-off, or a model
        would score by recognising the latest rows and repeating their target.
    """

    def __init__(self, time: Array, y: Array, groups: Ints | None, persistence: int) -> None:
        self._place = np.searchsorted(np.sort(time), time)  # The number of earlier rows.
        self._cuts = np.unique(self._place)[1:]
        self._y, self._groups = y, groups
        self._gap = min(persistence, int(_LONGEST_GAP * len(y)))

    def holdout(self, fraction: float, rng: np.random.Generator) -> Split:
        """Test the `fraction` of the rows that follow a cut-off, which is drawn from the last third of those possible.

        The target must vary on both sides. Where it does not, the test runs to the end and earlier cut-offs are tried.
        """
        n = len(self._y)
        size = share(fraction, n)
        for earliest, length in ((2 / 3 * (n - size), size), (2 / 3 * (n - size), n), (1 / 3 * (n - size), n)):
            cuts = self._cuts[(self._cuts >= earliest) & (self._cuts <= n - size)]
            for cut in rng.permutation(cuts if len(cuts) else self._cuts[-1:])[:_DRAWS]:
                train, test = self._split(cut, cut + length, rng)
                # The search will need folds among the training rows, so the target must vary before the last of them.
                early = train[self._place[train] < 2 / 3 * cut]
                if self._varies(early) and self._varies(test):
                    return train, test
        raise self._refusal()

    def folds(self, count: int, rng: np.random.Generator) -> list[Split]:
        """Test up to `count` successive periods, each after training on what came before it.

        A period in which the target never varies is joined to the next, as it could not tell good columns from bad.
        """
        n = len(self._y)
        for first in (_NEVER_TESTED, 2 * _NEVER_TESTED):
            wanted = np.searchsorted(self._cuts, np.linspace(first * n, n, count + 1)[:-1])
            starts = np.unique(self._cuts[np.minimum(wanted, len(self._cuts) - 1)]).tolist() if len(self._cuts) else []
            folds, dull, start = [], [], 0
            for cut, end in pairwise([*starts, n]):
                start = start or cut
                train, test = self._split(start, end, rng)
                if not self._varies(train):
                    start = 0
                elif self._varies(test):
                    folds.append((train, test))
                    start = 0
                elif len(test):
                    dull = [(train, test)]
            if folds:
                return folds
        if not dull and len(self._cuts):  # The target changed too late for any of these periods to learn from.
            train, test = self._split(self._cuts[max(0, np.searchsorted(self._cuts, 0.9 * n) - 1)], n, rng, gap=False)
            dull = [(train, test)] * (self._varies(train) and len(test) > 0)
        if not dull:
            raise self._refusal()
        return dull

    def _split(self, cut: int, end: int, rng: np.random.Generator, *, gap: bool = True) -> Split:
        train = np.flatnonzero(self._place < cut - gap * min(self._gap, cut // 4))
        test = np.flatnonzero((self._place >= cut) & (self._place < end))
        if self._groups is None:
            return train, test
        shared = test[np.isin(self._groups[test], self._groups[train])]
        if not len(shared):
            return train, test
        splitter = Splitter(self._y[shared], self._groups[shared])
        trained, tested = splitter.holdout(share(_TESTED_GROUPS, len(splitter)), rng)
        return train[~np.isin(self._groups[train], self._groups[shared[tested]])], np.setdiff1d(test, shared[trained])

    def _varies(self, rows: Ints) -> bool:
        return len(rows) > 1 and bool(np.ptp(self._y[rows]))

    def _refusal(self) -> InputError:
        return InputError(
            f"the rows cannot be split forward in time: among their {len(self._cuts) + 1:,} different times, too few "
            "cut-offs leave a target that varies both before and after; add rows, or use time=none"
        )

"""Splits that go forward in time: a model is tested only on rows later than all that it was trained on."""

from itertools import pairwise

import numpy as np

from fsbench.basics.arrays import Array, Ints, Split
from fsbench.basics.errors import InputError
from fsbench.data.related.order import possible_cuts
from fsbench.data.target import Target
from fsbench.evaluation.splitting.splits import Splitter, share

_LONGEST_GAP = 0.1  # As a share of the rows. A target with a trend stays correlated for ever.
_NEVER_TESTED = 1 / 3  # The earliest rows, which the first fold trains on.
_TESTED_GROUPS = 1 / 3  # Of the groups that have rows on both sides of a cut-off.
_DRAWS = 20


class Timeline:
    """Cuts rows at points in time. Rows of one time are never parted.

    Parameters
    ----------
    time, y : ndarray of shape (rows,)
    groups : ndarray of shape (rows,) or None
        A group with rows on both sides of a cut-off goes to one side, and its other rows are left out.
    persistence : int
        For how many rows the target stays correlated with itself. So many are left out before each cut-off, or a model
        would score by recognising the latest rows and repeating their target.
    """

    def __init__(self, time: Array, y: Array, groups: Ints | None, persistence: int) -> None:
        y = Target.of(y).plain
        self._place = np.searchsorted(np.sort(time), time)  # The number of earlier rows.
        self._cuts = possible_cuts(time, y)
        self._y, self._groups = y, groups
        self._gap = min(persistence, int(_LONGEST_GAP * len(y)))

    def holdout(self, fraction: float, rng: np.random.Generator) -> Split:
        """Test the `fraction` of the rows that follow a cut-off, which is drawn from the last third of those possible.

        The target must vary on both sides. Where it does not, the test runs to the end, then any cut-off will do, and
        at last the gap is given up.
        """
        n = len(self._y)
        size = share(fraction, n)
        late = self._cuts[(self._cuts >= 2 / 3 * (n - size)) & (self._cuts <= n - size)]
        nearest = self._cuts[np.argsort(np.abs(self._cuts - (n - size)), kind="stable")[: 1 + len(self._cuts) // 2]]
        gap = self._gap
        for cuts, length, skipped in ((late, size, gap), (late, n, gap), (nearest, n, gap), (self._cuts, n, 0)):
            for cut in np.resize(rng.permutation(cuts), _DRAWS if len(cuts) else 0):
                train, test = self._split(cut, cut + length, skipped, rng)
                if self._varies(train) and self._varies(test):
                    return train, test
        raise InputError(
            f"the rows cannot be split forward in time: no cut-off among their {len(np.unique(self._place)):,} times "
            "leaves a target that varies both before and after it; add rows, or use time=none"
        )

    def folds(self, count: int, rng: np.random.Generator) -> list[Split]:
        """Test up to `count` successive periods, each after training on what came before it.

        A period in which the target never varies is joined to the next, as it could not tell good columns from bad. If
        no period is left, the folds are stretches of time within each class, and cannot go forward.
        """
        n = len(self._y)
        wanted = np.searchsorted(self._cuts, np.linspace(_NEVER_TESTED * n, n, count + 1)[:-1])
        starts = np.unique(self._cuts.take(wanted, mode="clip")).tolist() if len(self._cuts) else []
        folds, start = [], 0
        for cut, end in pairwise([*starts, n]):
            train, test = self._split(start or cut, end, self._gap, rng)
            if self._varies(train) and self._varies(test):
                folds.append((train, test))
            start = (start or cut) if self._varies(train) and not self._varies(test) else 0
        return folds or self._stretches(count, rng)

    def _stretches(self, count: int, rng: np.random.Generator) -> list[Split]:
        if self._groups is not None or self._y.dtype.kind == "f":
            splitter = Splitter(self._y, self._groups)
            if len(splitter) < 2:
                raise InputError("too few groups come before the cut-off in time; use time=none or groups=none")
            return splitter.folds(min(count, len(splitter)), rng)
        line, sizes = np.lexsort((rng.random(len(self._y)), self._place, self._y)), np.bincount(self._y)
        fold = (line.argsort() - (np.cumsum(sizes) - sizes)[self._y]) * count // sizes[self._y]
        return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in np.unique(fold)]

    def _split(self, cut: int, end: int, gap: int, rng: np.random.Generator) -> Split:
        train = np.flatnonzero(self._place < cut - min(gap, cut // 4))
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

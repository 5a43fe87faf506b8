"""Do rows nearly repeat others, as replicates do, or lie between two others, as SMOTE's do?"""

from collections.abc import Iterable, Iterator

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.data.related.likeness import Likeness, spread_out

_PROBES = 128  # The rows that are asked first. The others are asked only if these show something.
_NEAREST = 48
_CELLS_AT_ONCE = 2_000_000
_FEWEST_COLUMNS = 4  # With fewer, rows lie close together or in line by chance.

Block = tuple[Ints, Ints, Floats]  # Some rows, their neighbours from the nearest on, and the vectors to those.


class Neighbours:
    """These `rows` as points in the space of those `columns` that have many values, each scaled to its middle 80%."""

    def __init__(self, X: Floats, rows: Ints, columns: Ints) -> None:
        columns = spread_out(columns, max(32, _CELLS_AT_ONCE // 10 // len(X)))
        some = np.sort(X[np.ix_(spread_out(rows, 500), columns)], axis=0)
        low, middle, high = some[[len(some) // 10, len(some) // 2, len(some) * 9 // 10]]
        used = ((np.diff(some, axis=0) > 0).sum(axis=0) >= 10) & (low < middle) & (middle < high)
        points = (X.take(columns[used], axis=1) - middle[used]) / (high - low)[used]
        self._points, self._rows = np.nan_to_num(points.clip(-100, 100).astype(np.float32)), rows
        self._probes = np.random.default_rng(0).permutation(rows)[:_PROBES]
        self._first_look = list(self._nearest(self._probes, rows)) if used.sum() >= _FEWEST_COLUMNS else []

    def interpolated(self, strata: Ints) -> Bools:
        """The rows that lie on the line between two others, if more do than lie merely near such a line."""
        found = np.zeros(len(strata), dtype=bool)
        if not self._first_look:
            return found
        cosines, probed = _straightest(self._first_look), strata[self._probes]
        asked, on, near = (np.bincount(probed, cosines < bar) for bar in (2, -0.998, -0.98))
        # Oversampling leaves the commonest class alone. Points along a smooth curve are in line whatever theirs.
        if on.sum() >= max(4, len(probed) / 16, 0.6 * near.sum()) and (15 * on < asked - 10).any():
            for stratum in np.flatnonzero(15 * on > asked):
                left = self._rows[strata[self._rows] == stratum]
                # A row's second parent may come into view only once the rows in between are gone.
                while len(left) > 3 and (between := _straightest(self._nearest(left, left)) < -0.995).any():
                    found[left[between]] = True
                    left = left[~between]
                for rows, others, offsets in self._nearest(left, left) if len(left) > 3 else ():
                    lengths = np.linalg.norm(offsets[:, :3], axis=2)  # Next to a parent, rounding hides the direction.
                    found[rows] |= (5 * lengths[:, 0] < lengths[:, 2]) & (others[:, 0] < rows)
        return found

    def replicates(self, likeness: Likeness) -> tuple[Ints, Ints] | None:
        """Pairs of rows from tight clusters, if many rows have such mates and share their target with those alone."""
        if not self._first_look:
            return None
        rows, mates, outsiders = _clusters(self._first_look, 7, 0, _NEAREST // 2)
        inside, outside = (likeness.distances(rows, others)[:, 0].sum() for others in (mates, outsiders))
        sizes = np.unique(rows, return_counts=True)[1]
        if 8 * len(sizes) < len(self._probes) or outside - inside < max(inside, len(rows) / 3):
            return None
        return _clusters(self._nearest(self._rows, self._rows), 3, 1, int(np.quantile(sizes, 0.8)))[:2]

    def _nearest(self, rows: Ints, among: Ints) -> Iterator[Block]:
        points = self._points[among]
        count, lengths = min(_NEAREST, len(among) - 1), (points**2).sum(axis=1) / 2
        for block in np.array_split(rows, 1 + len(rows) * max(len(among), count * points.shape[1]) // _CELLS_AT_ONCE):
            far = lengths - self._points[block] @ points.T
            far[np.arange(len(block)), np.searchsorted(among, block)] = np.inf
            others = np.argpartition(far, count, axis=1)[:, :count]
            others = np.take_along_axis(others, np.take_along_axis(far, others, axis=1).argsort(axis=1), axis=1)
            yield block, among[others], points[others] - self._points[block, None]


def _straightest(blocks: Iterable[Block]) -> Floats:
    """For each row, the cosine of the widest angle between one of its nearest few neighbours and another."""
    cosines = []
    for _, _, offsets in blocks:
        # Rows that differ in just a column or two are in line on any grid.
        oblique = np.count_nonzero(offsets, axis=2, keepdims=True) > max(_FEWEST_COLUMNS - 1, offsets.shape[2] * 2 / 3)
        directions = oblique * offsets / np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
        cosines.append((directions[:, :4] @ directions.transpose(0, 2, 1)).min(axis=(1, 2)))
    return np.concatenate(cosines)


def _clusters(blocks: Iterable[Block], surprise: float, fewest: int, most: int) -> tuple[Ints, Ints, Ints]:
    """Each row with each of up to `most` neighbours before a jump in the distances, and with the first one after it.

    Among points scattered in D dimensions, D k log(d[k+1] / d[k]) is exponential with mean 1 (Levina and Bickel, 2004).
    """
    found = []
    for rows, others, offsets in blocks:
        distances = np.linalg.norm(offsets, axis=2)
        growth = np.diff(np.log(distances + 0.02 * distances[:, -1:] + 1e-9), axis=1)
        jumps = growth * np.arange(1, others.shape[1])
        clear = (np.log(2) * jumps > surprise * np.median(jumps, axis=1, keepdims=True)) & (growth > surprise / 40)
        size = np.where(clear[:, :most].any(axis=1), (growth * clear)[:, :most].argmax(axis=1) + 1, fewest)
        row, place = np.nonzero(np.arange(most) < size[:, None])
        found.append((rows[row], others[row, place], others[row, size[row]]))
    first, second, third = np.concatenate(found, axis=1)
    return first, second, third

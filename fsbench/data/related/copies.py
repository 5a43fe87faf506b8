"""Finds rows that are copies of each other, as repeated exports and oversampling make them."""

from functools import cache

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints

_BLOCKS = 4
_FIRST_LOOK_ROWS, _FIRST_LOOK_COLUMNS = 50, 12
_CELLS_AT_ONCE = 100_000
_COMMON = 5  # A row that independent columns would produce this often is no sign of copying.


def find_copies(X: Floats, y: Array, columns: Ints | None = None) -> Ints | None:
    """A code for each row, which copies share; None if there are none, or if equal rows are as common as chance has it.

    Rows that are equal by chance come with many that are nearly equal, and copies do not. So the columns are cut into
    blocks, and the pairs of rows that differ in just one block tell how many should agree in that block too.
    """
    n = len(X)
    columns = np.setdiff1d(np.arange(X.shape[1]) if columns is None else columns, _row_labels(X))
    # Most tables are settled by the few columns that have the most different values.
    variety = np.count_nonzero(np.diff(np.sort(X[:_FIRST_LOOK_ROWS, columns], axis=0), axis=0), axis=0)
    telling = columns[np.argsort(-variety)[:_FIRST_LOOK_COLUMNS]]
    if len(columns) < 2 or np.diff(np.sort(row_hashes(X, telling))).all():
        return None
    blocks = [row_hashes(X, block) for block in np.array_split(columns, min(_BLOCKS, len(columns)))]
    whole = np.sum(blocks, axis=0)
    _, first, pattern, counts = np.unique(whole, return_index=True, return_inverse=True, return_counts=True)
    equal = counts[pattern]
    expected = n * np.prod([_times(block) / n for block in blocks], axis=0)
    unusual = (expected < _COMMON) & (5 * equal <= n)
    copied = unusual & (equal > 1)
    if not copied.any():
        return None
    pairs, by_chance = (equal[copied] - 1).sum(), _pairs_by_chance(blocks, unusual)
    # The estimate can be a few times too low. A small excess counts only if it has the signs of copies: the same
    # target, and many possible rows that never occur.
    suspicious = np.mean((y == y[first][pattern])[copied]) > 0.9 and np.median(expected) < 3
    if pairs <= (2 if suspicious else 10) * by_chance + 4 * np.sqrt(2 * by_chance):
        return None
    return np.unique(np.where(copied, first[pattern], np.arange(n)), return_inverse=True)[1]


def _pairs_by_chance(blocks: list[Array], counted: Bools) -> float:
    """How many ordered pairs of equal rows, the first among `counted`, the nearly equal rows lead one to expect."""

    @cache
    def agreeing(*ignored: int) -> int:
        """The pairs that agree outside these blocks."""
        rest = sum((block for i, block in enumerate(blocks) if i not in ignored), np.zeros_like(blocks[0]))
        return int(_times(rest)[counted].sum())

    every, estimates = range(len(blocks)), [0.0]
    for block in every:
        others = tuple(i for i in every if i != block)
        # The odds of agreeing in this block: among all unequal pairs, and, since columns are correlated, among the
        # pairs that differ in just one other block.
        for differing in (others, *((i,) for i in others)):
            agree = agreeing(*differing) - agreeing()
            differ = agreeing(*sorted((block, *differing))) - agreeing(block) - agree
            if 9 * differ > agree:  # A block that is all but constant, or follows from the rest, says too little.
                estimates.append((agreeing(block) - agreeing()) * agree / differ)
    return max(estimates)


def row_hashes(X: Floats, columns: Ints) -> Array:
    """For each row, 64 bits that depend on its values in these columns. Hashes of separate columns add up."""
    weights = np.asarray(np.random.PCG64(0).random_raw(X.shape[1]))[columns] | 1
    hashes = []
    for rows in np.array_split(X, 1 + len(X) * len(columns) // _CELLS_AT_ONCE):
        values = rows.take(columns, axis=1) + 0.0  # NaN and zero each have more than one bit pattern.
        values[np.isnan(values)] = np.nan
        bits = values.view(np.uint64)
        hashes.append((bits ^ (bits >> 32)) @ weights)
    return np.concatenate(hashes)


def _times(keys: Array) -> Ints:
    """For each row, how many rows have its key."""
    _, level, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[level]


def _row_labels(X: Floats) -> Ints:
    """The one or two columns of whole numbers that differ in every row, and so would hide copies. More are data."""
    first = X[:1000]
    whole = np.flatnonzero((first == np.rint(first)).all(axis=0))
    labels = whole[np.diff(np.sort(first[:, whole], axis=0), axis=0).all(axis=0)]
    return labels if len(labels) <= 2 and X.shape[1] > 3 * len(labels) else labels[:0]

"""The design matrix of a subset: its numeric columns, and an indicator for each category of the others."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Rows

_THIN = 0.15  # A column with more values than this share that are not its usual one is quicker kept dense.


class Mixed:
    """A matrix of numeric columns, and after them indicators in one of SciPy's CSR arrays."""

    def __init__(self, numbers: Floats, indicators: Any) -> None:
        self.numbers, self.indicators, self._transposed = numbers, indicators, indicators.T
        self.shape = len(numbers), numbers.shape[1] + indicators.shape[1]

    def __matmul__(self, weights: Floats) -> Floats:
        n_numeric = self.numbers.shape[1]
        result = self.sparse_product(weights[n_numeric:], transposed=False)
        return result + self.numbers @ weights[:n_numeric] if n_numeric else result

    def sparse_product(self, values: Floats, *, transposed: bool) -> Floats:
        if values.size == len(values):
            return (self._transposed if transposed else self.indicators) @ values
        from fsbench.evaluation.linear.kernels.sparse_products import product  # Loads Numba.

        return product(self.indicators, values, transposed=transposed)


Matrix = Any  # A NumPy array, or Mixed.


def summed(matrix: Matrix, values: Floats) -> Floats:
    """`matrix.T @ values`."""
    if isinstance(matrix, Mixed):
        return np.concatenate([matrix.numbers.T @ values, matrix.sparse_product(values, transposed=True)])
    return matrix.T @ values


def gram(matrix: Matrix, weights: Floats) -> Floats:
    """The weighted products of each two columns."""
    if not isinstance(matrix, Mixed):
        return (scaled := matrix * np.sqrt(weights)[:, None]).T @ scaled
    across = matrix.sparse_product(matrix.numbers * weights[:, None], transposed=True)
    counts = matrix._transposed.multiply(weights).tocsr() @ matrix.indicators
    return np.block([[gram(matrix.numbers, weights), across.T], [across, counts.toarray()]])


def parts(matrix: Matrix, n_numeric: int) -> tuple[Floats, Any]:
    """The numeric columns and the indicators."""
    return (
        (matrix.numbers, matrix.indicators)
        if isinstance(matrix, Mixed)
        else (matrix[:, :n_numeric], matrix[:, n_numeric:])
    )


class Design(NamedTuple):
    """One split's train and test rows. The first `n_numeric` columns are centred on the train rows' means."""

    train: Matrix
    test: Matrix
    n_numeric: int

    @property
    def dense(self) -> bool:
        return isinstance(self.train, np.ndarray)


def thinned(design: Design, dense_cells: float) -> Design:
    """Columns that nearly always have one value, such as counts of words, join the indicators, less that value.

    That changes no fit with a free intercept. It is done where it saves half the work, and over `dense_cells` cells.
    """
    n_rows, width = design.train.shape
    blocks = [(side, None) if design.dense else (side.numbers, side.indicators) for side in design[:2]]
    numbers = blocks[0][0]
    if numbers.size <= dense_cells:
        return design
    probe = np.sort(numbers[:: 1 + n_rows // 16], axis=0)
    usual = probe[len(probe) // 2]
    counts = np.count_nonzero(numbers != usual, axis=0)
    thin = counts < _THIN * n_rows
    if 2 * np.minimum(counts / _THIN, n_rows).sum() > n_rows * (min(n_rows, width) if design.dense else len(thin)):
        return design
    from scipy import sparse

    def mixed(numbers: Floats, indicators: Any) -> Mixed:
        rows, columns = np.divmod(np.flatnonzero((numbers != usual) & thin), len(thin))
        entries = numbers[rows, columns] - usual[columns], (rows, (thin.cumsum() - 1)[columns])
        own = sparse.csr_array(entries, (len(numbers), thin.sum()))
        return Mixed(numbers[:, ~thin], own if indicators is None else sparse.hstack([own, indicators], "csr"))

    return Design(mixed(*blocks[0]), mixed(*blocks[1]), int((~thin).sum()))


class Categories(NamedTuple):
    """The codes that occur in each categorical column."""

    counts: Ints  # For every column of the table: 0 if it is numeric.
    codes: Floats  # Column after column, each in ascending order.

    @classmethod
    def of(cls, rows: Rows) -> "Categories":
        counts = np.zeros(rows.X.shape[1], dtype=np.intp)
        if not rows.categorical.any():
            return cls(counts, np.empty(0))
        ordered = np.sort(rows.X.T[rows.categorical])
        first = np.diff(ordered, prepend=-np.inf) > 0
        counts[rows.categorical] = first.sum(axis=1)
        return cls(counts, ordered[first])


class Subset:
    """The columns of one mask, from which each split's design is cut."""

    def __init__(self, rows: Rows, mask: Bools, levels_of: Callable[[int], Ints], dense_cells: float) -> None:
        """`levels_of` numbers a column's categories from 0. Indicators of more than `dense_cells` stay sparse."""
        self._numeric = np.flatnonzero(mask & ~rows.categorical)
        self._numbers = np.take(rows.X, self._numeric, axis=1).astype(float, copy=False)
        levels = [levels_of(column) for column in np.flatnonzero(mask & rows.categorical).tolist()]
        *starts, self._n_levels = np.cumsum([0, *(own.max() + 1 for own in levels)])
        self._places = np.array(levels).reshape(-1, len(rows.X)).T + starts
        self._is_dense = len(rows.X) * self._n_levels <= dense_cells

    def design(self, split: Split, scales: Floats | None) -> Design:
        sides = [self._numbers[rows] for rows in split]
        for centre in lambda train: train[0].copy(), lambda train: train.mean(axis=0):  # A constant becomes exactly 0.
            shift = centre(sides[0])
            for side in sides:
                side -= shift
        if scales is not None:
            for side in sides:
                side *= scales[self._numeric]
        if self._n_levels:
            sides = [self._beside(side, self._places[rows]) for side, rows in zip(sides, split, strict=True)]
        return Design(sides[0], sides[1], len(self._numeric))

    def _beside(self, numbers: Floats, places: Ints) -> Matrix:
        from scipy import sparse

        starts = np.arange(len(places) + 1) * places.shape[1]
        indicators = sparse.csr_array((np.ones(places.size), places.ravel(), starts), (len(places), self._n_levels))
        return np.hstack([numbers, indicators.toarray()]) if self._is_dense else Mixed(numbers, indicators)


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def group_means(matrix: Matrix, groups: Ints, weights: Floats | None = None) -> Floats:
    """(groups, columns). Groups are numbered from 0, and none is empty. The mean of a constant is exact."""
    weights = np.ones(len(groups)) if weights is None else weights
    sizes = np.bincount(groups, weights)
    if isinstance(matrix, Mixed):
        return np.hstack([group_means(part, groups, weights) for part in (matrix.numbers, matrix.indicators)])
    if not isinstance(matrix, np.ndarray):
        from scipy import sparse

        members = sparse.csr_array((weights, (groups, np.arange(len(groups)))))
        return (members @ matrix).toarray() / sizes[:, None]
    rows = [groups == group for group in range(len(sizes))] if len(sizes) > 1 else [slice(None)]
    blocks = ((matrix[own], weights[own, None], size) for own, size in zip(rows, sizes, strict=True))
    return np.array([part[0] + ((part - part[0]) * own).sum(axis=0) / size for part, own, size in blocks])


def group_variances(design: Design, groups: Ints, means: Floats) -> Floats:
    """(groups, columns), given the groups' means."""
    numbers = parts(design.train, design.n_numeric)[0] - means[groups, : design.n_numeric]
    shares = means[:, design.n_numeric :]
    return np.hstack([group_means(np.square(numbers, out=numbers), groups), shares * (1 - shares)])

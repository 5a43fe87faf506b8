"""The design matrix of a subset: its numeric columns, and an indicator for each category of the others."""

from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Rows

Matrix = Any  # A NumPy array, or one of SciPy's sparse arrays.


class Design(NamedTuple):
    """One split's train and test rows. The first `n_numeric` columns are centred on the train rows' means."""

    train: Matrix
    test: Matrix
    n_numeric: int

    @property
    def dense(self) -> bool:
        return isinstance(self.train, np.ndarray)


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

    def __init__(self, rows: Rows, mask: Bools, dense_cells: float) -> None:
        """Indicators that would fill more than `dense_cells` are kept in a sparse array."""
        self._numeric = np.flatnonzero(mask & ~rows.categorical)
        self._numbers = np.take(rows.X, self._numeric, axis=1).astype(float, copy=False)
        self._indicators = _indicators(rows.X.T[mask & rows.categorical], dense_cells)

    def design(self, split: Split, scales: Floats | None) -> Design:
        parts = [self._numbers[rows] for rows in split]
        for centre in lambda train: train[0].copy(), lambda train: train.mean(axis=0):  # A constant becomes exactly 0.
            shift = centre(parts[0])
            for part in parts:
                part -= shift
        if scales is not None:
            for part in parts:
                part *= scales[self._numeric]
        if self._indicators.shape[1]:
            parts = [_beside(part, self._indicators[rows]) for part, rows in zip(parts, split, strict=True)]
        return Design(parts[0], parts[1], len(self._numeric))


def _indicators(columns: Floats, dense_cells: float) -> Matrix:
    n_columns, n_rows = columns.shape
    if not n_columns:
        return np.empty((n_rows, 0))
    from scipy import sparse

    order = columns.argsort(axis=1)
    first = np.diff(np.take_along_axis(columns, order, axis=1), prepend=-np.inf) > 0
    indicators = sparse.csr_array((np.ones(columns.size), (order.ravel(), first.cumsum() - 1)))
    return indicators.toarray() if n_rows * indicators.shape[1] <= dense_cells else indicators


def _beside(numbers: Floats, indicators: Matrix) -> Matrix:
    if isinstance(indicators, np.ndarray):
        return np.hstack([numbers, indicators])
    from scipy import sparse

    return sparse.hstack([sparse.csr_array(numbers), indicators], format="csr")


def dense(matrix: Matrix) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def group_means(matrix: Matrix, groups: Ints, weights: Floats | None = None) -> Floats:
    """(groups, columns). Groups are numbered from 0, and none is empty. The mean of a constant is exact."""
    weights = np.ones(len(groups)) if weights is None else weights
    sizes = np.bincount(groups, weights)
    if not isinstance(matrix, np.ndarray):
        from scipy import sparse

        members = sparse.csr_array((weights, (groups, np.arange(len(groups)))))
        return (members @ matrix).toarray() / sizes[:, None]
    rows = [groups == group for group in range(len(sizes))] if len(sizes) > 1 else [slice(None)]
    parts = ((matrix[own], weights[own, None], size) for own, size in zip(rows, sizes, strict=True))
    return np.array([part[0] + ((part - part[0]) * own).sum(axis=0) / size for part, own, size in parts])


def group_variances(design: Design, groups: Ints, means: Floats) -> Floats:
    """(groups, columns), given the groups' means."""
    numbers = dense(design.train[:, : design.n_numeric]) - means[groups, : design.n_numeric]
    shares = means[:, design.n_numeric :]
    return np.hstack([group_means(np.square(numbers, out=numbers), groups), shares * (1 - shares)])

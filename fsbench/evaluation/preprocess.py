"""Gap filling and scaling, in place, learnt from the first `known` rows alone."""

import numpy as np

from fsbench.arrays import Bools, Floats


def fill_gaps(X: Floats, known: int, categorical: Bools) -> None:
    """A gap takes its column's median, or its commonest category; 0 if the column is empty."""
    for j in np.flatnonzero(np.isnan(X).any(axis=0)):
        column = X[:, j]
        gaps = np.isnan(column)
        values = column[:known][~gaps[:known]]
        if not len(values):
            column[gaps] = 0
        else:
            column[gaps] = np.bincount(values.astype(np.intp)).argmax() if categorical[j] else np.median(values)


def scale(X: Floats, known: int, categorical: Bools) -> None:
    """Map each numeric column's range to [0, 1]. Codes of categories stay as they are."""
    low = np.where(categorical, 0, X[:known].min(axis=0))
    width = X[:known].max(axis=0) - low
    X -= low
    X /= np.where(categorical | (width == 0), 1, width)

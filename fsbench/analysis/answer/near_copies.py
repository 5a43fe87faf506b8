"""Columns that say nearly the same as a given one, and so could stand in for it."""

from collections.abc import Sequence

import numpy as np

from fsbench.analysis.answer.chance import centred_ranks
from fsbench.basics.arrays import Floats
from fsbench.data.table import Table

NEAR = 0.9
_MOST_ROWS = 2000


def near_copies(table: Table, kept: list[int]) -> dict[str, list[str]]:
    """For each of the `kept` columns that has any, its near-copies among the others, the nearest first."""
    found = {}
    for column, alike in zip(kept, likeness(table, kept) if kept else (), strict=True):
        alike[kept] = 0
        if others := sorted(np.flatnonzero(alike >= NEAR), key=(-alike).__getitem__):
            found[table.columns[column]] = [table.columns[j] for j in others]
    return found


def likeness(table: Table, columns: Sequence[int]) -> Floats:
    """How alike each of `columns` is to each column of the table, from 0 to 1.

    For numbers, and for text of two categories, it is the size of Spearman's correlation. For two columns of more
    categories it is how well each tells the other (Goodman and Kruskal's λ, the lower of the two ways).
    """
    X = np.asarray(table.X)[:: 1 + len(table.y) // _MOST_ROWS].T
    unordered = table.categorical & (np.nan_to_num(X).max(axis=1) > 1)
    ranks = centred_ranks(X)
    ranks[unordered] = 0
    ranks /= np.maximum(np.linalg.norm(ranks, axis=1, keepdims=True), 1e-300)
    alike = np.abs(ranks[list(columns)] @ ranks.T)
    for line, column in zip(alike, columns, strict=True):
        for other in np.flatnonzero(unordered & unordered[column]):
            line[other] = min(_tells(X[column], X[other]), _tells(X[other], X[column]))
        line[column] = 1
    return alike


def _tells(known: Floats, sought: Floats) -> float:
    """The share of the wrong guesses at `sought` that `known` saves."""
    first, second = (np.unique(codes, return_inverse=True)[1] for codes in (known, sought))
    pairs, counts = np.unique(first * len(first) + second, return_counts=True)
    right = np.zeros(first.max() + 1)
    np.maximum.at(right, pairs // len(first), counts)
    blind = np.bincount(second).max()
    return float((right.sum() - blind) / max(len(first) - blind, 1))

"""Tables in the form that the CBDA paper appears to have used, each made from another named set.

The forms are inferred from the paper's printed numbers. Three of these predict a column that is not the true target.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Array, Floats
from fsbench.data.table import Table, unnamed_columns

_LINES_OF_THREE = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
# How the 142-row copy of hepatitis that circulates differs from UCI's file.
_HEPATITIS_DROPPED = [3, 31, 41, 56, 72, 83, 92, 106, 118, 126, 141, 146, 147]
_HEPATITIS_IMPUTED = {"bilirubin": 1.42, "alk phosphate": 105, "sgot": 85, "albumin": 3.81, "protime": 61}
_HEPATITIS_LIVER_FIRM = {142: 2, 145: 1, 148: 2, 150: 1, 152: 2}


def derive(name: str, source: Table) -> Table:
    """The set `name`, from the one that its record gives as `derived_from`. A recipe puts the target last."""
    rows = _RECIPES[name](source)
    classes, y = np.unique(rows[:, -1], return_inverse=True)
    X = np.ascontiguousarray(rows[:, :-1])
    return replace(
        source,
        name=name,
        X=X,
        y=y,
        columns=unnamed_columns(X.shape[1]),
        classes=tuple(f"{label:g}" for label in classes),
        categorical=np.zeros(X.shape[1], dtype=bool),
    )


def _labels(table: Table) -> Array:
    return np.array(table.classes, dtype=float)[table.y]


def _glass(table: Table) -> Floats:
    """UCI's order, which is by class."""
    return np.column_stack([table.X, _labels(table)])[table.y.argsort(kind="stable")]


def _tic_tac_toe(table: Table) -> Floats:
    """UCI's order: x's wins, o's wins and draws, each sorted by the nine squares. x is 1 and o is 2."""
    x_wins, o_wins = ((table.X[:, _LINES_OF_THREE] == player).all(axis=2).any(axis=1) for player in (1, 2))
    return np.column_stack([table.X, x_wins])[np.lexsort([*table.X.T[::-1], ~o_wins, ~x_wins])]


def _hepatitis(table: Table) -> Floats:
    X = table.X.copy()
    for column, value in _HEPATITIS_IMPUTED.items():
        np.nan_to_num(X[:, table.columns.index(column)], copy=False, nan=value)
    X[list(_HEPATITIS_LIVER_FIRM), table.columns.index("liver firm")] = list(_HEPATITIS_LIVER_FIRM.values())
    return np.delete(np.column_stack([_labels(table), X]), _HEPATITIS_DROPPED, axis=0)


def _lung_cancer(table: Table) -> Floats:
    return np.column_stack([_labels(table), np.nan_to_num(table.X)])


def _semeion(table: Table) -> Floats:
    """UCI's file gives the digit as ten flags."""
    return np.column_stack([table.X, np.eye(10)[table.y]])


_RECIPES: dict[str, Callable[[Table], Floats]] = {
    "cbda_glass": _glass,
    "cbda_hepatitis": _hepatitis,
    "cbda_lung_cancer": _lung_cancer,
    "cbda_semeion": _semeion,
    "cbda_tic_tac_toe": _tic_tac_toe,
}

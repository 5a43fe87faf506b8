"""An exact test for a table of a few dozen rows, where even perfect held-out predictions may not prove anything.

The statistic is the strongest rank correlation of any column with the target. Shuffling the target gives its
distribution, with the choice among the columns allowed for (Westfall and Young's max-T, 1993).
"""

from typing import NamedTuple

import numpy as np

from fsbench.analysis.answer.chance import centred_ranks, target_lines
from fsbench.basics.arrays import Floats
from fsbench.basics.seeds import generator
from fsbench.data.table import Table

_MOST_UNITS = 40
_BATCHES, _BATCH = 200, 100
_ENOUGH = 200  # Shuffles that do as well. After so many, p is known closely enough (Besag and Clifford, 1991).


class Exact(NamedTuple):
    """The p-value, and the one that a column in perfect step with the target would get."""

    p: float
    lowest: float


def exact_test(table: Table) -> Exact | None:
    """None for a larger table, and for a series, whose rows cannot be shuffled. A group counts as one row."""
    units = np.arange(len(table.y)) if table.groups is None else table.groups
    if units.max() >= _MOST_UNITS or table.time is not None:
        return None
    members = (units == np.arange(units.max() + 1)[:, None]) / np.bincount(units)[:, None]
    target = target_lines(table) @ members.T
    columns = _of_unit_length(centred_ranks(centred_ranks(np.asarray(table.X).T) @ members.T))
    in_step = np.lexsort(target).argsort() - (len(members) - 1) / 2
    bars = np.array([_strongest(target[None], own)[0] for own in (columns, _of_unit_length(in_step[None]))])
    bars, rng = np.maximum.accumulate(bars) * (1 - 1e-9), generator("exact test")
    reached, tried = np.ones(2), 1
    while tried < _BATCHES * _BATCH and reached[0] < _ENOUGH:
        orders = rng.permuted(np.tile(np.arange(len(members)), (_BATCH, 1)), axis=1)
        reached += (_strongest(target[:, orders].swapaxes(0, 1), columns) >= bars[:, None]).sum(axis=1)
        tried += _BATCH
    return Exact(*(reached / tried).tolist())


def _of_unit_length(lines: Floats) -> Floats:
    return lines / np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-300)


def _strongest(targets: Floats, columns: Floats) -> Floats:
    """For each of `targets`, (targets, lines, units), the most of its squares that one column explains."""
    return np.square(np.tensordot(targets, columns, (2, 1))).sum(axis=1).max(axis=1)

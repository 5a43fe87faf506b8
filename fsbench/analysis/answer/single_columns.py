"""A second test against chance, on all rows: does the strongest of the recommended columns go with the target?

A few dozen rows, or a slow series, hold so few independent pieces that even perfect held-out predictions may prove
nothing. These tests hold no rows out, and allow for the choice among the columns instead.
"""

from typing import NamedTuple

import numpy as np

from fsbench.analysis.answer.chance import centred_ranks, target_lines, upper_tail, z_score
from fsbench.basics import series
from fsbench.basics.arrays import Bools, Floats, Ints
from fsbench.basics.seeds import generator
from fsbench.data.table import Table

_MOST_UNITS, _MOST_PAIRS = 40, 30
_IN_TIME = 1.5  # The variance of a column's z-score among 60 rows of unrelated random walks. Longer ones have less.
_BATCHES, _BATCH = 200, 100
_ENOUGH = 200  # Shuffles that do as well. After so many, p is known closely enough (Besag and Clifford, 1991).


class Test(NamedTuple):
    """The p-value, and the one that a column in perfect step with the target would get."""

    p: float
    lowest: float = 0.0


def strongest_column(table: Table, chosen: Bools) -> Test | None:
    """Of the `chosen` ones. None for a table with enough independent rows, where a group counts as one."""
    if table.time is not None:
        return _in_time(table, chosen, table.time.argsort(kind="stable"))
    units = np.arange(len(table.y)) if table.groups is None else table.groups
    return _by_shuffling(table, chosen, units) if units.max() < _MOST_UNITS else None


def _in_time(table: Table, chosen: Bools, order: Ints) -> Test:
    """With Bonferroni's correction for the columns, the classes, the two signs, and which of the two is the noisier."""
    columns, target = centred_ranks(np.asarray(table.X).T[chosen]), target_lines(table)
    closeness = np.abs(_of_unit_length(columns) @ _of_unit_length(target).T)
    z = 0.0
    for place in (-closeness).argsort(axis=None)[:_MOST_PAIRS]:
        column, line = columns[None, place // len(target)], target[None, place % len(target)]
        column = column * np.sign((column * line).sum())
        pair = column[:, order], line[:, order]
        in_time = max(series.z_score(*pair), series.z_score(*pair[::-1])) / _IN_TIME**0.5
        z = max(z, min(in_time, z_score(table, column, line)))
    return Test(min(4 * len(chosen) * len(target) * upper_tail(z), 1))


def _by_shuffling(table: Table, chosen: Bools, units: Ints) -> Test:
    """An exact test of the largest rank correlation (Westfall and Young's max-T, 1993)."""
    members = (units == np.arange(units.max() + 1)[:, None]) / np.bincount(units)[:, None]
    target = target_lines(table) @ members.T
    columns = _of_unit_length(centred_ranks(centred_ranks(np.asarray(table.X).T) @ members.T))
    in_step = np.lexsort(target).argsort() - (len(members) - 1) / 2
    bars = np.array([_strongest(target[None], own)[0] for own in (columns[chosen], _of_unit_length(in_step[None]))])
    bars, rng = np.maximum.accumulate(bars) * (1 - 1e-9), generator("exact test")
    reached, tried = np.ones(2), 1
    while tried < _BATCHES * _BATCH and reached[0] < _ENOUGH:
        orders = rng.permuted(np.tile(np.arange(len(members)), (_BATCH, 1)), axis=1)
        reached += (_strongest(target[:, orders].swapaxes(0, 1), columns) >= bars[:, None]).sum(axis=1)
        tried += _BATCH
    return Test(*(reached / tried).tolist())


def _of_unit_length(lines: Floats) -> Floats:
    return lines / np.maximum(np.linalg.norm(lines, axis=1, keepdims=True), 1e-300)


def _strongest(targets: Floats, columns: Floats) -> Floats:
    """For each of `targets`, (targets, lines, units), the most of its squares that one column explains."""
    return np.square(np.tensordot(targets, columns, (2, 1))).sum(axis=1).max(axis=1)

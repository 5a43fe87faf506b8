"""The one compiled entry point: classify a plan's entries under each mask."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import types

from fsbench.arrays import Array, Bools
from fsbench.evaluation.knn.compiling import entry_point, kernel
from fsbench.evaluation.knn.keys import pack, place_of, write_keys
from fsbench.evaluation.knn.layout import GROUP, TILE, Plan, Scratch, Table
from fsbench.evaluation.knn.neighbours import classify
from fsbench.evaluation.knn.vectors import LANES


def scratch_size(table: Table) -> int:
    """How many int32 `score` needs as working memory."""
    n_columns, n_rows = table.levels.shape
    return (1 + n_columns + TILE) * n_rows + 8 * (n_rows + GROUP) + 2 * n_columns + 2 * GROUP


@kernel
def _divide(memory: Array, table: Table) -> Scratch:
    n_columns, n_rows = table.levels.shape
    start = -np.intp(memory.ctypes.data) // 4 % LANES  # Vectors must not straddle cache lines.
    keys = start + (1 + n_columns) * n_rows
    lists, room = keys + TILE * n_rows, n_rows + GROUP  # Lists are written a little past their ends.
    columns = lists + 8 * room
    return Scratch(
        panel=memory[start:],
        keys=memory[keys:],
        minima=memory[lists:],
        groups=memory[lists + room :],
        rows=memory[lists + 2 * room :],
        row_keys=memory[lists + 3 * room :],
        voters=memory[lists + 4 * room :],
        votes=memory[lists + 5 * room :],
        distances=memory[lists + 6 * room : columns].view(np.float64),
        places=memory[columns:],
        columns=memory[columns + TILE :],
        numeric=memory[columns + TILE + n_columns + 1 :],
    )


def score(table: Table, plan: Plan, k: int, masks: Bools, memory: Array, labels: Array, costs: Array) -> bool:
    """Write each mask's predictions to `labels`, if it has room, and the weight of the wrong ones to `costs`.

    Returns False at an empty mask.
    """
    scratch = _divide(memory, table)
    for label in range(len(table.labels)):
        scratch.votes[label] = 0
    for i in range(len(masks)):
        subset = pack(table, masks[i], scratch)
        if not len(subset.columns):
            return False
        line = min(i, len(plan.queries) - 1)
        queries, splits = plan.queries[line], plan.splits[line]
        cost = first = 0
        while first < len(queries):
            end = first
            for slot in range(TILE):
                query = queries[min(end, len(queries) - 1)]
                scratch.places[slot] = place_of(query, subset)
                while end < len(queries) and queries[end] == query:
                    end += 1
            write_keys(table, subset, scratch)
            slot = 0
            for entry in range(first, end):
                query = queries[entry]
                slot += query != queries[max(entry - 1, first)]
                keys = scratch.keys[slot * table.levels.shape[1] :]
                label = classify(table, subset, query, keys, plan.excluded[splits[entry]], k, scratch)
                cost += plan.weights[entry] * (label != table.labels[query])
                if len(labels):
                    labels[i, entry] = label
            first = end
        costs[i] = cost
    return True


@cache
def compiled_score() -> Callable[..., bool]:
    matrix = types.int32[:, ::1]
    table = types.NamedTuple([types.float64[:, ::1], matrix, matrix, types.int32[::1]], Table)
    plan = types.NamedTuple([matrix, matrix, types.int8[:, ::1], types.int64[::1]], Plan)
    return entry_point(score, table, plan, types.intp, types.bool_[:, :], types.int32[::1], matrix, types.int64[::1])

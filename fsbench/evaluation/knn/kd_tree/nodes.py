"""The arrays of a k-d tree. Each node has up to FAN children, which are other nodes or leaves of up to LEAF rows.

A *branch* is one child of one node, and has the index `node * FAN + child`. A *slot* is one row of one leaf, and has
the index `leaf * LEAF + row`. Node 0 is the root, and a node's children come after it.
"""

from typing import NamedTuple

from numba import types

from fsbench.basics.arrays import Array

FAN = 16
LEAF = 32


class TreeShape(NamedTuple):
    """Which rows belong where. All is uint32."""

    order: Array  # Row numbers. The rows under any branch stand together.
    edges: Array  # (nodes, FAN + 1): child i has the rows from `order[edges[node, i]]` up to the next edge.
    children: Array  # (branches,) the node or leaf that each leads to.
    leaf_bits: Array  # (nodes,) a bit for each child that is a leaf.
    node_branches: Array  # (nodes,) the branch that leads to each node,
    leaf_branches: Array  # (leaves,) and to each leaf.


class TreeContents(NamedTuple):
    """What a search reads, laid out so that one vector holds a column of a whole leaf, or of a node's children."""

    points: Array  # (leaves, columns, LEAF) float64
    boxes: Array  # (nodes, columns, 2, FAN) float64: the lowest and the highest value under each branch.
    numbers: Array  # (slots,) uint32: the row number.
    train_bits: Array  # (splits, leaves) uint32: a bit for each row that the split trains on.
    first_trained: Array  # (splits, branches) uint32: the lowest number among the train rows, or NO_ROW.
    queries: Array  # (queries, 3) uint32, by slot: the slot, the split and where the answer belongs.


WORDS, WORD_LINES, FLOAT_LINES = types.uint32[::1], types.uint32[:, ::1], types.float64[:, ::1]
SHAPE = types.NamedTuple([WORDS, WORD_LINES, WORDS, WORDS, WORDS, WORDS], TreeShape)
CONTENTS = types.NamedTuple(
    [types.float64[:, :, ::1], types.float64[:, :, :, ::1], WORDS, WORD_LINES, WORD_LINES, WORD_LINES], TreeContents
)

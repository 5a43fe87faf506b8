"""Build a k-d tree for one mask, and answer its queries."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from numba import types

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.compiled.compiling import entry_point
from fsbench.compiled.structs import aligned_zeros
from fsbench.evaluation.knn.kd_tree.dividing import LARGE_SAMPLE, divide_rows, most_nodes
from fsbench.evaluation.knn.kd_tree.filling import fill_tree
from fsbench.evaluation.knn.kd_tree.nodes import (
    CONTENTS,
    FAN,
    FLOAT_LINES,
    LEAF,
    SHAPE,
    WORD_LINES,
    WORDS,
    TreeContents,
    TreeShape,
)
from fsbench.evaluation.knn.kd_tree.thinning import thin
from fsbench.evaluation.knn.kd_tree.walking import room_needed, walk_tree
from fsbench.evaluation.knn.knn_setup import NO_ROW, KnnSetup

SAMPLED_QUERIES = 64


class KdTree:
    """A tree for one mask, with the setup's queries or, given `test`, with those rows held out of all the others."""

    def __init__(self, setup: KnnSetup, mask: Bools, test: Ints | None) -> None:
        thin, divide_rows, fill_tree, _ = _compiled()
        trains, tested, splits = setup.trains, setup.tested, setup.split_of
        if test is not None:
            trains, tested, splits = np.zeros_like(trains[:1]), test, np.zeros(len(test), np.uint32)
            trains[0, np.delete(setup.first_numbers, test)] = True
        columns, n_rows = np.flatnonzero(mask), len(setup.row_of)
        n_columns = len(columns)
        self._k, self._categorical = setup.k, setup.categorical[columns]

        points, links, kept = np.empty((n_rows, n_columns)), _words(3, n_rows), _words(n_rows)
        hashed = _words(2 << n_rows.bit_length())
        n_kept = thin(setup.values, setup.row_of, columns, trains, setup.k, points, links, hashed, kept)
        first_identical, spare = links[0], links[1]

        room = most_nodes(n_kept)
        self._shape = TreeShape(
            kept[:n_kept], _words(room, FAN + 1), _words(room * FAN), _words(room), _words(room), _words(n_kept)
        )
        n_nodes, n_leaves = divide_rows(points, self._categorical, self._shape, spare, np.empty(LARGE_SAMPLE))

        self._contents = TreeContents(
            points=aligned_zeros((n_leaves, n_columns, LEAF)),
            boxes=aligned_zeros((n_nodes, n_columns, 2, FAN)),
            numbers=_words(n_leaves * LEAF),
            train_bits=_words(len(trains), n_leaves),
            first_trained=np.full((len(trains), n_nodes * FAN), NO_ROW, np.uint32),
            queries=_words(len(tested), 3),
        )
        rows = first_identical.take(setup.first_numbers.take(tested))
        fill_tree(
            points, trains, self._shape, self._contents, rows, splits, spare, np.zeros(n_leaves * LEAF, np.uint32)
        )

    def estimate_visits(self, neighbours: Array) -> float:
        """Answer a sample of the queries, and tell from the work how many nodes and leaves all would visit."""
        queries = self._contents.queries
        sample = queries[:: -(-len(queries) // SAMPLED_QUERIES)].copy()
        searches = min(len(queries), len(self._shape.order) * len(self._contents.train_bits))
        return searches * self._walk(sample, neighbours) / len(sample)

    def find(self, neighbours: Array, n_pieces: int, threads: int) -> None:
        """Fill `neighbours`, (queries, k), with row numbers."""
        pieces = np.array_split(self._contents.queries, n_pieces)
        with ThreadPoolExecutor(threads) as pool:
            list((pool.map if threads > 1 else map)(lambda queries: self._walk(queries, neighbours), pieces))

    def _walk(self, queries: Array, neighbours: Array) -> int:
        tree, categorical = self._contents, self._categorical
        room = room_needed(len(tree.boxes), len(categorical), len(tree.train_bits), self._k)
        return int(_compiled()[-1](self._shape, tree, categorical, queries, neighbours, *room))


def _words(*shape: int) -> Array:
    return np.empty(shape, np.uint32)


@cache
def _compiled() -> list[Callable[..., Any]]:
    ints, flags, flag_lines, floats = types.intp[::1], types.bool_[::1], types.bool_[:, ::1], types.float64[::1]
    signatures = {
        thin: (FLOAT_LINES, ints, ints, flag_lines, types.intp, FLOAT_LINES, WORD_LINES, WORDS, WORDS),
        divide_rows: (FLOAT_LINES, flags, SHAPE, WORDS, floats),
        fill_tree: (FLOAT_LINES, flag_lines, SHAPE, CONTENTS, WORDS, WORDS, WORDS, WORDS),
        walk_tree: (SHAPE, CONTENTS, flags, WORD_LINES, WORD_LINES, floats, WORDS),
    }
    return [entry_point(function, *kinds) for function, kinds in signatures.items()]

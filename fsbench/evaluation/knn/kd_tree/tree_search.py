"""Search with a k-d tree wherever that promises to be quicker than comparing all pairs of rows.

Both give the same neighbours, so a wrong estimate only costs time. Estimates are in nanoseconds on a processor with
AVX-512, and only their ratios matter.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fsbench.basics.arrays import Array, Bools, Ints
from fsbench.evaluation.knn.kd_tree.construction import KdTree
from fsbench.evaluation.knn.knn_setup import KnnSetup
from fsbench.evaluation.knn.pairwise.structures import MAX_DEPTH, MOST_LISTED_ROWS

FEWEST_ROWS = 8000  # Below this, a tree saves too little to be worth compiling.
MOST_COLUMNS = 24
LONGEST_CALL = 2e8  # Python can only act on Ctrl-C between calls.


def search_each(setup: KnnSetup, masks: Bools, tests: Ints | None) -> Iterator[Array | None]:
    """For each mask, the row numbers of its neighbours, (queries, k), or None if comparing pairs would be quicker.

    The queries are the setup's. Given `tests`, mask i predicts rows `tests[i]` from all other rows instead.
    """
    at_once = max(min(setup.threads, len(masks)), 1)

    def search(i: int) -> Array | None:
        return _search(setup, masks[i], None if tests is None else tests[i], setup.threads // at_once)

    with ThreadPoolExecutor(at_once) as pool:
        yield from (pool.map if at_once > 1 else map)(search, range(len(masks)))


def _search(setup: KnnSetup, mask: Bools, test: Ints | None, threads: int) -> Array | None:
    n_columns, n_queries = int(np.count_nonzero(mask)), setup.n_queries(test)
    if not 0 < n_columns <= MOST_COLUMNS:
        return None
    pairwise = pairwise_time(len(setup.row_of), n_queries, n_columns, setup.k)
    building, visit = len(setup.row_of) * (30 + 8 * n_columns), 16 + n_columns
    usual_visits = 3 * 1.5**n_columns  # Where columns are independent and continuous. Others need far fewer.
    if min(building + n_queries * usual_visits * visit, 10 * building) > pairwise:
        return None
    tree, neighbours = KdTree(setup, mask, test), np.empty((n_queries, setup.k), np.uint32)
    walking = tree.estimate_visits(neighbours) * visit
    if walking > pairwise:
        return None
    tree.find(neighbours, threads * (1 + int(walking / LONGEST_CALL)), threads)
    return neighbours


def pairwise_time(n_rows: int, n_queries: int, n_columns: int, k: int) -> float:
    """Two test rows share the work on their pair. Without shortlists there is no sharing, and a slower scan."""
    listed = n_rows <= MOST_LISTED_ROWS and k < MAX_DEPTH
    pairs = n_queries * n_rows * (max(1 - n_queries / n_rows / 2, 0.5) if listed else 2)
    return pairs * (0.08 + 0.005 * n_columns)

"""Find each query's neighbours, starting in its own leaf and climbing to the root.

Distances are those of the float64 rule itself. The distance to a box is that rule applied to the box's nearest point.
Rounding never reverses an order, so no row in the box can come out nearer, and no margin is needed.
"""

from typing import Any, NamedTuple

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.compiled.lowering import Vector
from fsbench.compiled.structs import aligned_zeros
from fsbench.compiled.vectors import bits, count_bits, first_bit, full, load, maximum, minimum, store, where
from fsbench.evaluation.knn.instructions import LANES, SIXTEEN
from fsbench.evaluation.knn.kd_tree.instructions import RUN, insert_in_order, reached_by
from fsbench.evaluation.knn.kd_tree.nodes import FAN, LEAF, TreeContents, TreeShape
from fsbench.evaluation.knn.knn_setup import NO_ROW

_LEAF_FLOATS, _FAN_FLOATS, _RUN = (Vector(np.float64, lanes) for lanes in (LEAF, FAN, RUN))
_LEAF_WORDS, _FAN_WORDS = (Vector(np.uint32, lanes) for lanes in (LEAF, FAN))


class Walk(NamedTuple):
    """The state of one query's search."""

    point: Floats
    categorical: Bools
    split: int
    k: int
    distances: Floats  # The k nearest train rows so far, in order,
    numbers: Array  # and their numbers. Free places hold infinity and NO_ROW.
    lanes: Floats  # Room for the distances to a leaf's rows, and then to a node's boxes.


def room_needed(n_nodes: int, n_columns: int, n_splits: int, k: int) -> tuple[Floats, Array]:
    """The last two arguments of `walk_tree`."""
    return aligned_zeros((LEAF + FAN + k + RUN + n_columns + n_nodes,)), np.full(
        k + LANES + n_splits + n_nodes, NO_ROW, np.uint32
    )


def walk_tree(
    shape: TreeShape,
    tree: TreeContents,
    categorical: Bools,
    queries: Array,
    neighbours: Array,
    floats: Floats,
    words: Array,
) -> int:
    """Write the `neighbours` of some of `tree.queries`, and return how many nodes and leaves that visited."""
    n_columns, k, visits = len(categorical), neighbours.shape[1], 0
    lanes, distances, rest = floats, floats[LEAF + FAN :], floats[LEAF + FAN + k + RUN :]
    point, waiting_distances = rest[:n_columns], rest[n_columns:]
    numbers, latest, waiting = (
        words,
        words[k + LANES :],
        words[k + LANES + len(tree.train_bits) :],
    )  # `latest` is each split's last query.
    for i in range(len(queries)):
        slot, split, answer = signed(queries[i, 0]), queries[i, 1], neighbours[queries[i, 2]]
        before, latest[split] = latest[split], i
        if before != NO_ROW and queries[before, 0] == slot:  # An identical row has just been answered.
            for place in range(k):
                answer[place] = neighbours[queries[before, 2], place]
            continue
        for j in range(n_columns):
            point[j] = tree.points[unsigned(slot // LEAF), j, unsigned(slot % LEAF)]
        for place in range(0, k, RUN):
            store(distances, place, full(np.inf, _RUN))
            store(numbers, place, full(NO_ROW, SIXTEEN))
        walk = Walk(point, categorical, split, k, distances, numbers, lanes)
        visits += _search(shape, tree, walk, slot // LEAF, waiting, waiting_distances)
        for place in range(k):
            answer[place] = numbers[place]
    return visits


@kernel
def _search(
    shape: TreeShape, tree: TreeContents, walk: Walk, leaf: int, waiting: Array, waiting_distances: Floats
) -> int:
    """`waiting` is a stack of the branches to nodes that are yet to be searched."""
    _search_leaf(tree, walk, leaf)
    firsts, box_distances = tree.first_trained[walk.split], walk.lanes[LEAF:]
    done = signed(shape.leaf_branches[unsigned(leaf)])  # Everything under this branch has been searched.
    node = top = done // FAN
    allowed, n_waiting, visits = ~(1 << done % FAN), 0, 1
    while True:
        to_boxes = _box_distances(tree, walk, node)
        near = allowed & _may_enter(walk, to_boxes, load(firsts, node * FAN, _FAN_WORDS))
        if near:
            store(box_distances, 0, to_boxes)
            leaves, bottom = near & signed(shape.leaf_bits[unsigned(node)]), n_waiting
            near ^= leaves
            visits += count_bits(leaves)
            while leaves:
                _search_leaf(tree, walk, signed(shape.children[unsigned(node * FAN + first_bit(leaves))]))
                leaves &= leaves - 1
            while near:
                child, place = first_bit(near), n_waiting
                near &= near - 1
                branch, distance = node * FAN + child, box_distances[unsigned(child)]
                # The most promising child stays on top, as its rows rule out the most.
                if place > bottom and _precedes(
                    waiting_distances[place - 1], firsts[waiting[place - 1]], distance, firsts[branch]
                ):
                    waiting[place], waiting_distances[place] = waiting[place - 1], waiting_distances[place - 1]
                    place -= 1
                waiting[place], waiting_distances[place] = branch, distance
                n_waiting += 1
        visits, node = visits + 1, -1
        while n_waiting and node < 0:
            n_waiting -= 1
            if _enters(walk, waiting_distances[unsigned(n_waiting)], firsts[waiting[unsigned(n_waiting)]]):
                node, allowed = signed(shape.children[waiting[unsigned(n_waiting)]]), -1
        if node < 0:
            if top == 0:
                return visits
            done = signed(shape.node_branches[unsigned(top)])
            node = top = done // FAN
            allowed = ~(1 << done % FAN)


@kernel
def _search_leaf(tree: TreeContents, walk: Walk, leaf: int) -> None:
    sums = full(0.0, _LEAF_FLOATS)
    for j in range(len(walk.point)):
        sums = sums + _terms(load(tree.points, (leaf * len(walk.point) + j) * LEAF, _LEAF_FLOATS), walk, j)
    trained = signed(tree.train_bits[walk.split, unsigned(leaf)])
    near = trained & _may_enter(walk, sums, load(tree.numbers, leaf * LEAF, _LEAF_WORDS))
    if not near:
        return
    store(walk.lanes, 0, sums)
    if count_bits(near) > walk.k:
        near &= bits(sums <= reached_by(sums, near, walk.k))
    while near:
        lane = first_bit(near)
        near &= near - 1
        distance, number = walk.lanes[unsigned(lane)], tree.numbers[unsigned(leaf * LEAF + lane)]
        at = 0
        while at + RUN < walk.k:  # What drops out of one run of places goes on to the next.
            last = walk.distances[unsigned(at + RUN - 1)], walk.numbers[unsigned(at + RUN - 1)]
            if _precedes(distance, number, last[0], last[1]):
                insert_in_order(walk.distances, walk.numbers, at, distance, number)
                distance, number = last
            at += RUN
        insert_in_order(walk.distances, walk.numbers, at, distance, number)


@kernel
def _box_distances(tree: TreeContents, walk: Walk, node: int) -> Any:
    sums = full(0.0, _FAN_FLOATS)
    for j in range(len(walk.point)):
        at = (node * len(walk.point) + j) * 2 * FAN
        lows, highs = load(tree.boxes, at, _FAN_FLOATS), load(tree.boxes, at + FAN, _FAN_FLOATS)
        sums = sums + _terms(minimum(maximum(walk.point[j], lows), highs), walk, j)
    return sums


@kernel
def _terms(values: Any, walk: Walk, column: int) -> Any:
    if walk.categorical[column]:
        return where(values != walk.point[column], 1.0, 0.0)
    differences = values - walk.point[column]
    return differences * differences


@kernel
def _may_enter(walk: Walk, distances: Any, numbers: Any) -> int:
    """A bit for each lane that precedes the k-th nearest row so far. A lane whose number is NO_ROW never does."""
    last = unsigned(walk.k - 1)
    lower = bits(numbers <= max(signed(walk.numbers[last]) - 1, 0))
    nearer = bits(distances < walk.distances[last]) & bits(numbers <= NO_ROW - 1)
    return nearer | bits(distances <= walk.distances[last]) & lower


@kernel
def _enters(walk: Walk, distance: float, number: int) -> bool:
    last = unsigned(walk.k - 1)
    return _precedes(distance, number, walk.distances[last], walk.numbers[last])


@kernel
def _precedes(distance: float, number: int, other_distance: float, other_number: int) -> bool:
    return (distance < other_distance) | (distance == other_distance) & (number < other_number)

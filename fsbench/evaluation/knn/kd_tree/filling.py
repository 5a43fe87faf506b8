"""Copy the rows into a tree's leaves, find its boxes, and put the queries in the order of the leaves."""

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.kd_tree.nodes import FAN, LEAF, TreeContents, TreeShape
from fsbench.evaluation.knn.knn_setup import NO_ROW


def fill_tree(
    points: Floats,
    trains: Bools,
    shape: TreeShape,
    tree: TreeContents,
    tested: Array,
    splits: Array,
    slot_of: Array,
    starts: Array,
) -> None:
    """Query i is row `tested[i]` of split `splits[i]`. `tree.first_trained` must hold NO_ROW, and `starts` zeros."""
    for leaf in range(len(tree.points)):
        _fill_leaf(points, trains, shape, tree, leaf, slot_of)
    for node in range(len(tree.boxes) - 1, 0, -1):
        _summarise_node(shape, tree, node)

    # A counting sort. Queries that follow one another then read the same leaves, which stay in the cache.
    for i in range(len(tested)):
        tested[i] = slot_of[tested[i]]
    for i in range(len(tested)):
        starts[tested[i]] += 1
    total = 0
    for slot in range(len(starts)):
        starts[slot], total = total, total + signed(starts[slot])
    for i in range(len(tested)):
        at = starts[tested[i]]
        tree.queries[at, 0], tree.queries[at, 1], tree.queries[at, 2] = tested[i], splits[i], i
        starts[tested[i]] += 1


@kernel
def _fill_leaf(points: Floats, trains: Bools, shape: TreeShape, tree: TreeContents, leaf: int, slot_of: Array) -> None:
    """Spare slots repeat the last row, which no split trains on there."""
    branch = signed(shape.leaf_branches[leaf])
    node, child = unsigned(branch // FAN), unsigned(branch % FAN)
    rows = shape.order[shape.edges[node, child] : shape.edges[node, child + unsigned(1)]]
    numbers = tree.numbers[leaf * LEAF :]
    for i in range(LEAF):
        numbers[i] = rows[unsigned(min(i, len(rows) - 1))]
        slot_of[numbers[i]] = leaf * LEAF + i
    for j in range(points.shape[1]):
        low = high = points[numbers[0], j]
        for i in range(LEAF):
            value = tree.points[leaf, j, i] = points[numbers[i], j]
            low, high = min(low, value), max(high, value)
        tree.boxes[node, j, 0, child], tree.boxes[node, j, 1, child] = low, high
    for split in range(len(trains)):
        bits, first = 0, NO_ROW
        for i in range(LEAF):
            trained = signed(trains[split, numbers[i]])
            bits, first = bits | trained << i, min(first, signed(numbers[i]) | trained - 1 & NO_ROW)
        tree.train_bits[split, leaf], tree.first_trained[split, branch] = bits & (1 << len(rows)) - 1, first


@kernel
def _summarise_node(shape: TreeShape, tree: TreeContents, node: int) -> None:
    """Write what a node's children have in common to the branch that leads to it."""
    branch, n_children = signed(shape.node_branches[node]), 0
    for child in range(FAN):
        n_children += shape.edges[node, child] < shape.edges[node, child + 1]
    for j in range(tree.boxes.shape[1]):
        low, high = tree.boxes[node, j, 0, 0], tree.boxes[node, j, 1, 0]
        for child in range(n_children):
            low, high = min(low, tree.boxes[node, j, 0, child]), max(high, tree.boxes[node, j, 1, child])
        tree.boxes[branch // FAN, j, 0, branch % FAN], tree.boxes[branch // FAN, j, 1, branch % FAN] = low, high
    for split in range(len(tree.first_trained)):
        firsts = tree.first_trained[split]
        for child in range(n_children):
            firsts[branch] = min(firsts[branch], firsts[node * FAN + child])

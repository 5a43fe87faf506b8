"""Divide the rows among nodes and leaves. Any division gives the right neighbours; a good one gives them sooner."""

from fsbench.basics.arrays import Array, Bools, Floats
from fsbench.compiled.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.kd_tree.nodes import FAN, LEAF, TreeShape

SMALL_SAMPLE, LARGE_SAMPLE = 9, 31
GROWTH = 10  # Cuts are uneven, so FAN parts of at most some size hold about this many times that size.
MANY_ROWS = 512  # From here on, a better cut is worth the larger sample.


def most_nodes(n_rows: int) -> int:
    """A node has FAN children, or else is one of a set of disjoint nodes with the same `_part_size`."""
    return n_rows // (FAN - 1) + 2 * n_rows // LEAF + 1


def divide_rows(points: Floats, categorical: Bools, shape: TreeShape, spare: Array, sample: Floats) -> tuple[int, int]:
    """Fill `shape`, whose `order` lists the rows, and return the numbers of nodes and of leaves.

    A node's largest part is cut in two until there are FAN parts, or each fits in a leaf.
    """
    shape.edges[0, 0], shape.edges[0, 1] = 0, len(shape.order)
    node, n_nodes, n_leaves = 0, 1, 0
    while node < n_nodes:
        edges, n_parts = shape.edges[node], 1
        enough = _part_size(signed(edges[1]) - signed(edges[0]))
        while n_parts < FAN:
            largest = size = 0
            for part in range(n_parts):
                length = signed(edges[part + 1]) - signed(edges[part])
                largest, size = part if length > size else largest, max(size, length)
            if size <= enough:
                break
            for part in range(n_parts, largest, -1):
                edges[part + 1] = edges[part]
            start = signed(edges[largest])
            edges[largest + 1] = start + _cut(points, categorical, shape.order[start : start + size], spare, sample)
            n_parts += 1
        shape.leaf_bits[node] = 0
        for part in range(n_parts):
            branch = node * FAN + part
            if edges[part + 1] - edges[part] <= LEAF:
                shape.children[branch], shape.leaf_branches[n_leaves] = n_leaves, branch
                shape.leaf_bits[node] |= 1 << part
                n_leaves += 1
            else:
                shape.children[branch], shape.node_branches[n_nodes] = n_nodes, branch
                shape.edges[n_nodes, 0], shape.edges[n_nodes, 1] = edges[part], edges[part + 1]
                n_nodes += 1
        for part in range(n_parts, FAN):
            edges[part + 1] = edges[part]
        node += 1
    return n_nodes, n_leaves


@kernel
def _part_size(n_rows: int) -> int:
    """How small a node's parts should be. Nodes near the root take few children, so that the many below are full."""
    size = LEAF
    while size * GROWTH < n_rows:
        size *= GROWTH
    return size


@kernel
def _cut(points: Floats, categorical: Bools, rows: Array, spare: Array, sample: Floats) -> int:
    """Reorder `rows` into two parts, and return the length of the first. Neither is empty.

    The cut is near the median of the most spread column of a sample. It never parts equal values, or the boxes of a
    discrete column would overlap.
    """
    size = LARGE_SAMPLE if len(rows) >= MANY_ROWS else SMALL_SAMPLE
    stride, random = len(rows) // size, signed(rows[0])
    for i in range(size):
        random = random * 1664525 + 1013904223 & 0xFFFFFFFF  # Evenly spaced rows could fall in step with the data.
        spare[i] = rows[unsigned(i * stride + (random * stride >> 32))]
    column, widest = unsigned(0), 0.0
    for j in range(points.shape[1]):
        spread = centre = 0.0
        for i in range(size):
            sample[i] = points[spare[i], j] - points[spare[0], j]  # So a constant column has exactly no spread.
            centre += sample[i] / size
        for i in range(size):
            spread += 1.0 * (sample[i] != sample[i // 2]) if categorical[j] else abs(sample[i] - centre)
        column, widest = unsigned(j) if spread > widest else column, max(widest, spread)

    for i in range(size):
        sample[i] = points[spare[i], column]
    limit, imbalance = sample[0], size
    for i in range(size):
        below = 0
        for other in range(size):
            below += sample[other] < sample[i]
        off = abs(2 * below - size)
        limit, imbalance = sample[i] if off < imbalance else limit, min(imbalance, off)

    n_low = n_high = 0
    for i in range(len(rows)):
        row = rows[unsigned(n_low)] = spare[unsigned(n_high)] = rows[i]
        low = points[row, column] < limit
        n_low, n_high = n_low + low, n_high + 1 - low
    for i in range(n_high):
        rows[unsigned(n_low + i)] = spare[i]
    return n_low or len(rows) // 2

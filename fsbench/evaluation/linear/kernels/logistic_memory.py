"""The settings and working memory of the logistic kernel.

In each split, the classes that it trains on are numbered from 0. Class 0 is the reference, whose logit is 0, and each
other class has a block of weights: an intercept, and one for each column.
"""

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.compiled.structs import FLOAT, FLOATS, INT, INTS, Filled, Struct
from fsbench.evaluation.linear.cohorts import Cohorts
from fsbench.evaluation.linear.kernels.lanes import CHUNK, LANES, VECTORS
from fsbench.evaluation.linear.needs import MAX_HESSIAN

HISTORY = 16  # The steps that L-BFGS remembers.

_PER_WEIGHT = ("weights", "trial", "gradient", "previous", "step", "reach", "penalties", "left", "right", "spare")

LOGISTIC = Struct(
    "logistic",
    penalty=FLOAT,
    trace=FLOAT,  # What stands in for a penalty of 0, times a column's variance if that is below 1.
    # For each split.
    n_classes=INT,
    n_present=INTS,
    classes=INTS,  # (splits, classes): the code of each class that is present,
    class_weights=FLOATS,  # the weight of each of its rows,
    totals=FLOATS,  # and their sum.
    capacity=INT,
    all_labels=FLOATS,  # (splits, capacity), for the rows of the split's train cohorts. Padding has no weight.
    all_row_weights=FLOATS,
    # The fit in hand.
    block=INT,
    n_blocks=INT,
    length=INT,
    n_chunks=INT,
    labels_at=INT,
    direction=INT,  # Of the latest pass over the chunks: 1 or -1.
    packed=FLOATS,  # (chunks, block, rows of a chunk): a column of ones, and the centred and scaled columns.
    shares=FLOATS,  # (chunks, blocks, rows of a chunk): the probabilities at the latest gradient.
    sums=VECTORS,
    **dict.fromkeys(_PER_WEIGHT, FLOATS),
    # The inverse of a Hessian, as Mᵀ diag(inverse_pivots) M with M lower triangular.
    hessian=FLOATS,
    triangle=FLOATS,
    inverse_pivots=FLOATS,
    # L-BFGS: the latest steps, the changes of the gradient along them, and the inverse of each pair's product.
    steps=FLOATS,
    changes=FLOATS,
    inverse_products=FLOATS,
    parts=FLOATS,
)
logistic_at = LOGISTIC.at


def memory(
    cohorts: Cohorts, max_width: int, y: Ints, class_weights: Floats, totals: Floats, penalty: float, trace: float
) -> Filled:
    """`class_weights` and `totals` are (splits, classes)."""
    n_splits, n_classes = totals.shape
    capacity = -(-len(cohorts.row_at) // CHUNK) * CHUNK
    present, labels, row_weights = totals > 0, *np.zeros((2, n_splits, capacity))
    numbers, codes = present.cumsum(axis=1) - 1, y[cohorts.row_at]
    counts = cohorts.in_train.T[:n_splits].repeat(np.diff(cohorts.starts), axis=1)
    for split, count in enumerate(counts):
        places = np.flatnonzero(count)
        labels[split, : len(places)] = numbers[split, codes[places]]
        row_weights[split, : len(places)] = (class_weights[split, codes] * count * cohorts.weight_at)[places]
    classes = np.argsort(~present, axis=1, kind="stable")
    block = max_width + 1
    length = block * max(n_classes - 1, 1) + 2 * LANES
    side = min(length, MAX_HESSIAN + 2 * LANES)
    return LOGISTIC.fill(
        penalty=penalty,
        trace=trace,
        n_classes=n_classes,
        n_present=present.sum(axis=1),
        classes=classes,
        class_weights=np.take_along_axis(class_weights, classes, axis=1),
        totals=np.take_along_axis(totals, classes, axis=1),
        capacity=capacity,
        all_labels=labels,
        all_row_weights=row_weights,
        **dict.fromkeys(["block", "n_blocks", "length", "n_chunks", "labels_at", "direction"], 0),
        packed=capacity * block,
        shares=capacity * n_classes,
        sums=max(length, block * (block + 1) // 2),
        **dict.fromkeys(_PER_WEIGHT, length),
        hessian=side * side,
        triangle=side * side,
        inverse_pivots=side,
        steps=HISTORY * length,
        changes=HISTORY * length,
        inverse_products=HISTORY,
        parts=HISTORY,
    )

"""What one fit reads, works in and writes."""

from numba import types

from fsbench.evaluation.gbdt.kernels.stopgap import Struct
from fsbench.evaluation.linear.kernels.structs import FLOAT, FLOATS, INT, INTS

BYTES, INT32S, FLOAT32S = map(types.CPointer, (types.uint8, types.int32, types.float32))
WORD = 64  # Rows are moved this many at a time, and every array of rows is padded to a multiple.
BLOCK = 8  # So many features share a histogram, and are scanned together.

FIT = Struct(
    "boosting",
    n_trees=INT,
    n_bins=INT,
    max_depth=INT,
    leaf_share=FLOAT,  # The least share of a tree's hessian in any leaf.
    learning_rate=FLOAT,
    l2=FLOAT,
    longest=FLOAT,  # Of the steps that a leaf may take.
    n_train=INT,
    n_rows=INT,  # Train rows, test rows and padding.
    width=INT,  # Scores for each row: 1, or the classes with padding.
    y=FLOATS,
    weights=FLOATS,  # 0 after the train rows.
    trained=INTS,  # A bit for each row, set for the train rows.
    features=BYTES,  # (features, rows): bins.
    n_offers=INT,
    offers=INTS,  # The features that one tree after another may cut.
    offer_starts=INTS,
    sides=FLOATS,  # (trees, width), for many classes: 1 for those that a tree is to tell from the rest.
    indicator=FLOATS,  # 2 width numbers, all 0 but the one at `width`.
    # Working memory.
    gradients=FLOATS,
    hessians=FLOATS,
    gradient_scale=FLOAT,
    hessian_scale=FLOAT,
    packed=INTS,  # A row's gradient and hessian as whole numbers, in the high and the low half.
    cells=INTS,  # (blocks, rows): the bins of a block's features, a byte for each.
    leaves=BYTES,  # Each row's leaf.
    everyone=INT32S,  # 0, 1, 2, ...
    listed=INT32S,
    histograms=INTS,  # (open leaves, blocks, bins, BLOCK): sums of `packed`.
    open=INTS,  # A stack of the leaves that may still be cut.
    depths=INTS,
    sizes=INTS,
    sums=INTS,  # Of `packed`, for each leaf.
    best_gains=FLOAT32S,
    best_places=INT32S,
    steps=FLOATS,  # (2, leaves, width).
    # Results, as `Trees` describes them.
    scores=FLOATS,  # (rows, width).
    cuts=INTS,
    gains=FLOATS,
    values=FLOATS,
)
fit_at = FIT.at

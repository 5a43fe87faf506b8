"""What one fit reads, works in and writes."""

import numpy as np

from fsbench.compiled.structs import FLOAT, FLOATS, INT, INTS, Struct, pointer
from fsbench.compiled.vectors import Vector

WORD = 64  # Rows are moved this many at a time, and every array of rows is padded to a multiple.
LANES = 8  # Numbers in a vector. So many features also make a block, whose histograms are filled and scanned together.
PAIRED_BINS = 32  # With more, a block's histograms of pairs would not fit in the processor's nearest cache.
DOUBLES, LONGS = Vector(np.float64, LANES), Vector(np.int64, LANES)

FIT = Struct(
    "boosting",
    n_trees=INT,
    n_bins=INT,
    max_depth=INT,
    leaf_share=FLOAT,  # The least share of a tree's hessian in any leaf.
    learning_rate=FLOAT,
    l2=FLOAT,
    longest_step=FLOAT,
    n_train=INT,
    n_rows=INT,  # Train rows, then test rows, then padding.
    width=INT,  # Scores for each row: one, or one for each class, with padding.
    y=FLOATS,
    weights=FLOATS,  # 0 after the train rows.
    trained=INTS,  # A bit for each row, set for the train rows.
    features=pointer(np.uint8),  # (features, rows): their bins.
    n_offers=INT,
    offers=INTS,  # The features that one tree after another may cut.
    offer_starts=INTS,
    sides=FLOATS,  # (trees, width): 1 for the classes that a tree is to tell from the rest.
    # Working memory.
    gradients=FLOATS,
    hessians=FLOATS,
    gradient_scale=FLOAT,
    hessian_scale=FLOAT,
    packed=INTS,  # A row's gradient and hessian as whole numbers, in the high and the low half.
    cells=pointer(np.uint16),  # (blocks, 3, rows, 4): a row's places for each half of a block, and for its pairs.
    sparse=INTS,  # For each block, whether most rows are in the lowest bin of all its features.
    leaves=pointer(np.uint8),  # Each row's leaf.
    everyone=pointer(np.int32),  # 0, 1, 2, ...
    listed=pointer(np.int32),  # The train rows of one leaf.
    busy=pointer(np.int32),  # Those of them that a sparse block has to add one by one.
    histograms=INTS,  # (open leaves, blocks, bins, LANES): sums of `packed`.
    paired=INTS,  # (bins, bins, LANES / 2): the same by pairs of features. All 0 between uses.
    open=INTS,  # A stack of the leaves that may still be cut.
    depths=INTS,  # Of each leaf, like the next two.
    sizes=INTS,
    sums=INTS,
    class_sums=FLOATS,  # (2, leaves, width).
    # Results, as `Trees` describes them.
    scores=FLOATS,  # (rows, width).
    cuts=INTS,
    gains=FLOATS,
    values=FLOATS,
)
fit_at = FIT.at

"""The records that the kernels pass around, and the constants that shape their arrays."""

from typing import NamedTuple

import numpy as np

from fsbench.basics.arrays import Array
from fsbench.compiled.lowering import Vector
from fsbench.evaluation.knn.instructions import LANES, WIDTH

GROUP = 4 * LANES  # The scan reads this many rows at a time, so arrays are padded to whole groups.
WHOLE_GROUP = Vector(np.uint32, GROUP)
SIDE = WIDTH  # Rows are packed in *blocks* of this many. The keys between two blocks, a *tile*, stay in registers.
BATCH = 16  # So many queries go through each step together.

MAX_DEPTH = 32  # The longest shortlist, so that a word has a bit for each of its places.
MOST_LISTED_ROWS = 2**19  # A shortlist entry holds a key and a row number. More rows would leave the key too few bits.

FINE_BITS = 28  # Each column is rounded once to *fine* levels, from 0 to 2**FINE_BITS.
COARSE_BITS = 14  # A mask's columns share a grid of *coarse* levels, on which the widest runs to 2**COARSE_BITS.
SHORT_DROP = FINE_BITS - COARSE_BITS - 1  # Rounding to coarse levels does not look at so many of the lowest bits.
SHORT_CENTRE = 2**COARSE_BITS  # Subtracting this makes what is left of a fine level fit in an int16.
CHUNK = 15  # The most pairs of centred coarse levels whose products fit in 32 bits: 15 · 2 · (2**13)² < 2**31.
BYTE_SIGNS = 0x80808080  # Flipping these bits turns four unsigned bytes into signed ones that are 128 lower.

# What `StoredRows.scales` says of each column:
MAGNITUDE = 0  # Its range is at most 2**this.
TOP = 1  # Its highest fine level.
STEP = 2  # Its values lie whole multiples of 2**this apart. If no grid holds them exactly, this is -BEYOND_FLOATS.
CATEGORICAL = 3  # 1 for a column of category codes.
VARIETY = 4  # Two rows have the same value in it about once in 2**(this / VARIETY_STEPS) times.
VARIETY_STEPS = 64
SAFE_MAGNITUDE = 400  # Beyond this either way, float64 distances may overflow or vanish, which keys cannot foresee.
BEYOND_FLOATS = 5000  # An exponent larger than any float's.

EXCLUDED = -1  # Flags a row that a split does not train on. All bits are set, so `key | EXCLUDED` is above every key.
MAX_KEY = 2**31 - 1
UNDECIDED = MAX_KEY  # The label of a query that no stage has answered yet.
UNUSED, VOTER, TESTED = range(3)  # A row is left out of the shortlists, may be on them, or also has one of its own.


class StoredRows(NamedTuple):
    """The table, with its rows in an order that suits the splits. Kernels name a row by its position in that order.

    A row's *number* is its rank in the order given, which decides between equally distant rows.
    """

    values: Array  # X itself, float64, in the order given.
    origins: Array  # (rows,) uint32: where each row is in X.
    levels: Array  # (columns, padded rows) int32: the fine levels.
    short_levels: Array  # The same as int16, which is half the memory to read: (level >> SHORT_DROP) - SHORT_CENTRE.
    float_rows: Array  # For a wide table, X shifted and scaled into [0, 1], as the bits of float32. Otherwise empty.
    scales: Array  # (columns, 5) int32: see MAGNITUDE.
    labels: Array  # (padded rows,) uint32
    numbers: Array  # (padded rows,) uint32, and EXCLUDED in the padding.
    by_number: Array  # (rows,) uint32: the row that has each number.
    n_classes: int


class Workload(NamedTuple):
    """The queries to answer. Arrays that start with "1 or masks" have one line for all masks, or one for each."""

    test_rows: Array  # (1 or masks, queries) uint32
    splits: Array  # (1 or masks, queries) uint32: which line of `excluded` says what the query trains on.
    folds: Array  # (1 or masks, rows or more) uint32: no test row trains on a row of its own fold.
    excluded: Array  # (splits, padded rows) int8: 0 for a train row, or else EXCLUDED.
    places: Array  # (queries,) uint32: where the answer goes in the output.
    weights: Array  # (places,) int64: the cost of a wrong label.
    depth: int  # So many of the nearest rows outside a fold nearly always hold k + 1 train rows. 0 bars shortlists.


class Pending(NamedTuple):
    """The queries that have no answer yet under one mask. A stage writes `labels` for those that it can answer."""

    test_rows: Array
    splits: Array
    labels: Array
    places: Array
    neighbours: Array  # (places, k) uint32: the output, if the caller wants row numbers. Empty if it wants labels.
    excluded: Array
    k: int


class MaskGrid(NamedTuple):
    """The columns of one mask, and their common grid of coarse levels."""

    columns: Array  # In order.
    numeric: Array
    categorical: Array
    step: int  # All values lie whole multiples of 2**step apart.
    unit: int  # One coarse level is 2**unit.
    shift: int  # Squared distances in coarse levels are below 2**(32 + shift).
    spare_bits: int  # If not 0, keys are exact and end in so many zeros, which leaves room for a row's number.
    rounding: float  # A bound on the squared length, in coarse levels, of the error in two rows' difference.


class Packing(NamedTuple):
    """How a mask's columns lie in `Scratch.packed`, and how far the keys from them can be trusted.

    If a row is no farther than one with the key K, its own key is at most
    K + fixed_margin + root_margin·√K + relative_margin·K.
    """

    float_keys: bool  # Whether the words are float32 values, and not integer levels.
    words: int  # How many 32-bit words each row has.
    first_pair: int  # The first word that holds two columns,
    first_code: int  # and the first that holds a categorical one.
    byte_shift: int  # Shifting a sum of byte products left by this puts it on the scale of the keys.
    mismatch: int  # What two different categories add to a key.
    shift: int  # As in MaskGrid.
    fixed_margin: int  # 0 where keys give the exact order.
    root_margin: float
    relative_margin: float


class Scratch(NamedTuple):
    """Working memory. All is uint32 but `distances`."""

    packed: Array  # (blocks, words, SIDE): the packed rows, and then as much room again for copies of them.
    columns: Array  # These three hold the arrays of MaskGrid.
    numeric: Array
    categorical: Array
    flags: Array  # The mask, with all bits set for a chosen column.
    bytes_first: Array  # The numeric columns, starting with those whose levels fit in a byte.
    pending: Array  # (4, queries): the first four arrays of Pending.
    roles: Array  # (rows,) UNUSED, VOTER or TESTED.
    work: Array  # Each stage divides this in its own way.
    batch: Array  # (4, BATCH): what is read from a batch of shortlists.
    rows: Array  # The rows that may be one query's neighbours,
    row_keys: Array  # and their keys.
    voters: Array  # The rows that surely are its neighbours.
    votes: Array  # (classes,) the votes of those,
    doubtful_votes: Array  # and of the doubtful rows. Both are all zero between uses.
    distances: Array  # The voters' float64 distances.

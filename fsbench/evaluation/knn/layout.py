"""The records that kernels pass around, and the shapes of their arrays."""

from typing import NamedTuple

from fsbench.arrays import Array
from fsbench.evaluation.knn.vectors import LANES, WIDTH

GROUP = 4 * LANES  # Rows are searched a group at a time, and padded to whole groups.

# Keys are made for a tile of queries × a block of rows, as large as stays in registers.
TILE, BLOCK = (8, 2 * LANES) if WIDTH == 16 else (4, LANES)

BATCH = 16  # Entries that are searched together.

FINE_BITS = 28  # A column's own levels run from 0 to 2**FINE_BITS.
COARSE_BITS = 14  # Those of a subset's widest column run from 0 to 2**COARSE_BITS.
CHUNK = 15  # The most pairs of centred coarse levels whose products fit in 32 bits: 15 · 2 · (2**13)² < 2**31.

# The fields of `Table.scales`. A column's span is at most 2**MAGNITUDE, its highest level is TOP, and its values lie
# whole multiples of 2**GRAIN apart.
MAGNITUDE, TOP, GRAIN, CATEGORICAL = range(4)
FAR = 5000  # Beyond the exponent of any float.

EXCLUDED = -1  # All bits set, so `key | EXCLUDED` is above every key.
MAX_KEY = 2**31 - 1
MAX_CELLS = 2**31 - 1  # Places in the panel are 32-bit numbers.


class Table(NamedTuple):
    values: Array  # (rows, columns) float64
    levels: Array  # (columns, padded rows) int32
    scales: Array  # (columns, 4) int32
    labels: Array  # (padded rows,) uint32
    n_classes: int


class Plan(NamedTuple):
    """What to classify. An entry is one test row of one split; entries in a run with the same row share its keys."""

    queries: Array  # (1 or masks, entries) uint32: the row.
    splits: Array  # (1 or masks, entries) uint32: which line of `excluded` holds its train rows.
    excluded: Array  # (splits, padded rows) int8: 0 for a train row, or else EXCLUDED.
    weights: Array  # (entries,) int64: the cost of a wrong label.


class Subset(NamedTuple):
    """The columns of one mask, and their common grid."""

    columns: Array  # In order.
    numeric: Array
    coded: Array
    unit: int  # One coarse level is 2**unit.
    shift: int  # Squared distances in coarse levels are at most 2**(31 + shift).
    exact: bool  # Whether coarse keys can give the exact order, ties included.
    rounding: float  # A bound on the squared length, in coarse levels, of the error in two rows' difference.


class Packing(NamedTuple):
    """How a subset lies in the panel, and how far its keys can be trusted.

    If a row is no farther than one with the key K, its own key is at most K + slack + blur·√K + drift·K.
    """

    fine: bool
    words: int  # For each row. The last ones hold a categorical column each.
    first_code: int
    mismatch: int  # What two different codes add.
    shift: int
    slack: int  # 0 where keys give the exact order.
    blur: float
    drift: float


class Scratch(NamedTuple):
    """Working memory. All is uint32 but `distances`."""

    panel: Array  # (blocks, words, BLOCK): the packed rows.
    keys: Array  # (TILE or all rows, padded rows)
    places: Array  # (TILE,) where each query of a tile starts in `panel`.
    columns: Array
    numeric: Array
    coded: Array
    lines: Array  # (BATCH,) where each entry's keys start.
    minima: Array  # (BATCH, 1 + groups, LANES)
    bounds: Array  # (BATCH,) a key that k train rows reach,
    limits: Array  # (BATCH,) and the highest that a neighbour can have.
    labels: Array  # (BATCH,)
    undecided: Array  # (BATCH,)
    groups: Array
    rows: Array  # The candidates for one entry,
    row_keys: Array  # and their keys.
    voters: Array
    votes: Array  # (classes,) sure votes,
    maybes: Array  # and doubtful ones. Both are all zero between uses.
    distances: Array  # The voters' float64 distances.

"""The records that kernels pass around, and the shapes of their arrays."""

from typing import NamedTuple

from fsbench.arrays import Array
from fsbench.evaluation.knn.vectors import LANES, WIDTH

GROUP = 4 * LANES  # Rows are searched a group at a time, and padded to whole groups.

# Keys are made for a tile of queries × a block of rows, as large as stays in registers.
TILE, BLOCK = (8, 2 * LANES) if WIDTH == 16 else (4, LANES)

FINE_BITS = 28  # A column's own levels run from 0 to 2**FINE_BITS.
COARSE_BITS = 14  # Those of a subset's widest column run from 0 to 2**COARSE_BITS.

# The fields of `Table.scales`. A column's span is at most 2**MAGNITUDE, its highest level is TOP, and its values lie
# whole multiples of 2**GRAIN apart.
MAGNITUDE, TOP, GRAIN, CATEGORICAL = range(4)
FAR = 5000  # Beyond the exponent of any float.

EXCLUDED = -1  # All bits set, so `key | EXCLUDED` is above every key.
MAX_KEY = 2**31 - 1


class Table(NamedTuple):
    values: Array  # (rows, columns) float64
    levels: Array  # (columns, padded rows) int32
    scales: Array  # (columns, 4) int32
    labels: Array  # (rows,) int32


class Plan(NamedTuple):
    """What to classify. An entry is one test row of one split; entries in a run with the same row share its keys."""

    queries: Array  # (1 or masks, entries) int32: the row.
    splits: Array  # (1 or masks, entries) int32: which line of `excluded` holds its train rows.
    excluded: Array  # (splits, padded rows) int8: 0 for a train row, or else EXCLUDED.
    weights: Array  # (entries,) int64: the cost of a wrong label.


class Subset(NamedTuple):
    """The columns of one mask, and how far their keys can be trusted."""

    columns: Array
    n_pairs: int  # Each row is packed as its norm, this many words of two numeric columns,
    n_codes: int  # and a word for each of this many categorical columns.
    shift: int  # A key is the squared distance in coarse levels, halved and shifted right by this.
    mismatch: int  # What two different codes add to a key.
    slack: int  # Shifting makes a key too high by at most this. It is 0 when keys give the exact order.
    blur: float  # Rounding to coarse levels moves the square root of a key by at most this.


class Scratch(NamedTuple):
    """Working memory. All is int32 but `distances`."""

    panel: Array  # (blocks, words, BLOCK): the packed rows.
    keys: Array  # (TILE, padded rows)
    places: Array  # (TILE,) where each query of the tile starts in `panel`.
    columns: Array
    numeric: Array
    minima: Array  # (groups, LANES): each lane's lowest key within a group.
    groups: Array
    rows: Array  # The candidates for one query,
    row_keys: Array  # and their keys.
    voters: Array
    votes: Array  # (classes,) all zero between uses.
    distances: Array

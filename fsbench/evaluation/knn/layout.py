"""The records that kernels pass around, and the shapes of their arrays."""

from typing import NamedTuple

from fsbench.arrays import Array
from fsbench.evaluation.knn.lowering import WIDTH
from fsbench.evaluation.knn.vectors import LANES

GROUP = 4 * LANES  # Rows are searched a group at a time, and padded to whole groups.

SIDE = WIDTH  # Rows are packed in blocks of this many. The keys between two blocks, a tile, stay in registers.

MAX_DEPTH = 32  # The longest shortlist. Each place gets a bit of a word.
MOST_LISTED_ROWS = 2**19  # The numbers of more rows would leave a mark too few bits for its key.

BATCH = 16  # Entries that are searched together.

FINE_BITS = 28  # A column's own levels run from 0 to 2**FINE_BITS.
COARSE_BITS = 14  # Those of a subset's widest column run from 0 to 2**COARSE_BITS.
SHORT_DROP = FINE_BITS - COARSE_BITS - 1
SHORT_CENTRE = 2**COARSE_BITS
CHUNK = 15  # The most pairs of centred coarse levels whose products fit in 32 bits: 15 · 2 · (2**13)² < 2**31.
BYTE_SIGNS = 0x80808080  # Flipping these bits turns four unsigned bytes into signed ones that are 128 lower.

# The fields of `Table.scales`. A column's span is at most 2**MAGNITUDE, its highest level is TOP, and its values lie
# whole multiples of 2**GRAIN apart. Two rows agree in it about once in 2**(VARIETY / VARIETY_STEPS) times.
MAGNITUDE, TOP, GRAIN, CATEGORICAL, VARIETY = range(5)
VARIETY_STEPS = 64
SAFE_MAGNITUDE = 400  # Beyond this either way, float64 distances may overflow or vanish, which keys cannot foresee.
FAR = 5000  # Beyond the exponent of any float.

EXCLUDED = -1  # All bits set, so `key | EXCLUDED` is above every key.
MAX_KEY = 2**31 - 1
UNUSED, VOTER, QUERY = range(3)  # The values of `Scratch.roles`. A query may vote too.
UNDECIDED = MAX_KEY  # In place of a label.
NO_ROW = 2**32 - 1  # In place of a row.
MAX_CELLS = 2**31 - 1  # So that rows and columns have 32-bit numbers.


class Table(NamedTuple):
    """The rows stand in the order that suits the splits. A row's `number` is its rank when distances tie."""

    values: Array  # X itself, float64.
    origins: Array  # (rows,) uint32: where each row is in X.
    levels: Array  # (columns, padded rows) int32
    short_levels: Array
    singles: Array
    scales: Array  # (columns, 5) int32
    labels: Array  # (padded rows,) uint32
    numbers: Array  # (padded rows,) uint32, and EXCLUDED in the padding.
    by_number: Array  # (rows,) uint32: the row that has each number.
    n_classes: int


class Plan(NamedTuple):
    """What to classify. An entry is one test row of one split."""

    queries: Array  # (1 or masks, entries) uint32: the row.
    splits: Array  # (1 or masks, entries) uint32: which line of `excluded` holds its train rows.
    folds: Array  # (1 or masks, rows or more) uint32: no query trains on a row of its own fold.
    excluded: Array  # (splits, padded rows) int8: 0 for a train row, or else EXCLUDED.
    places: Array  # (entries,) uint32: where the answer belongs.
    weights: Array  # (places,) int64: the cost of a wrong label.
    depth: int  # So many of the nearest rows outside a query's fold nearly always hold k + 1 train rows. 0 if unknown.


class Entries(NamedTuple):
    """Those of a plan that have no label yet under one mask. Each stage writes `labels`, where it can be sure."""

    queries: Array
    splits: Array
    labels: Array
    places: Array  # Where each stands in the plan.
    neighbours: Array  # (the plan's entries, k) uint32 row numbers, to be written. (0, 0) if only labels are wanted.
    excluded: Array
    k: int


class Subset(NamedTuple):
    """The columns of one mask, and their common grid."""

    columns: Array  # In order.
    numeric: Array
    coded: Array
    grain: int  # All values lie whole multiples of 2**grain apart.
    unit: int  # One coarse level is 2**unit.
    shift: int  # Squared distances in coarse levels are below 2**(32 + shift).
    spare_bits: int  # If not 0, coarse keys are exact, and end in so many zeros, among which a row's number fits.
    rounding: float  # A bound on the squared length, in coarse levels, of the error in two rows' difference.


class Packing(NamedTuple):
    """How a subset lies in the panel, and how far its keys can be trusted.

    If a row is no farther than one with the key K, its own key is at most K + slack + blur·√K + drift·K.
    """

    fine: bool
    words: int  # For each row.
    first_pair: int  # The first word that holds two columns,
    first_code: int  # and the first that holds a categorical one.
    lift: int  # From products of bytes to keys, as a shift to the left.
    mismatch: int  # What two different codes add.
    shift: int
    slack: int  # 0 where keys give the exact order.
    blur: float
    drift: float


class Scratch(NamedTuple):
    """Working memory. All is uint32 but `distances`."""

    panel: Array  # (blocks, words, SIDE): the packed rows, and then room for as many copies.
    columns: Array
    numeric: Array
    coded: Array
    flags: Array
    by_size: Array  # The numeric columns, those that fit in a byte first.
    pending: Array  # (4, entries): the queries, splits and labels of `Entries`, and their places in the plan.
    roles: Array  # (rows,) what the shortlists need of each row.
    work: Array  # Each stage divides this in its own way.
    batch: Array  # (4, BATCH): what is read from shortlists.
    rows: Array  # The candidates for one entry,
    row_keys: Array  # and their keys.
    voters: Array
    votes: Array  # (classes,) sure votes,
    maybes: Array  # and doubtful ones. Both are all zero between uses.
    distances: Array  # The voters' float64 distances.

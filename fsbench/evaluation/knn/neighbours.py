"""From one query's keys to its label, with no more work than it takes to be sure of the vote."""

from fsbench.arrays import Array
from fsbench.evaluation.knn.compiling import kernel
from fsbench.evaluation.knn.exact import seat_nearest
from fsbench.evaluation.knn.keys import margin
from fsbench.evaluation.knn.layout import EXCLUDED, GROUP, MAX_KEY, Scratch, Subset, Table
from fsbench.evaluation.knn.vectors import (
    LANES,
    at_most,
    count_bits,
    first_bit,
    fold,
    full,
    load,
    lowest,
    minimum,
    store,
    where_below,
)

SMALL_K = 10  # Up to here, the k-th lowest of LANES minima is close to the k-th lowest key.


@kernel
def classify(table: Table, subset: Subset, query: int, keys: Array, excluded: Array, k: int, scratch: Scratch) -> int:
    bound = _bound(keys, excluded, k, scratch)
    doubt = margin(bound, subset)
    limit = min(bound + doubt, MAX_KEY)
    if 0 < subset.slack >= bound:
        # Probably many copies of the query. None can be nearer than the first k.
        count = _collect(keys, excluded, limit, k, scratch)
        if seat_nearest(table, subset, query, count, 0, k, scratch) == 0:
            return _tally(table.labels, scratch.voters, k, scratch.votes)[0]

    count = _collect(keys, excluded, limit, len(excluded), scratch)
    label, votes = _tally(table.labels, scratch.rows, count, scratch.votes)
    if count <= k or 2 * (count - votes) < k:  # Its rivals lose even if they all vote.
        return label

    seated, count = _seat_sure(count, k, doubt, scratch)
    if seated + count > k:
        label, votes = _tally(table.labels, scratch.voters, seated, scratch.votes)
        if 2 * votes > k:
            return label
        seat_nearest(table, subset, query, count, seated, k, scratch)
    else:
        for i in range(count):
            scratch.voters[seated + i] = scratch.rows[i]
    return _tally(table.labels, scratch.voters, k, scratch.votes)[0]


@kernel
def _bound(keys: Array, excluded: Array, k: int, scratch: Scratch) -> int:
    """A key that k train rows reach, if there are so many. Also fills `scratch.minima`."""
    n_groups = len(excluded) // GROUP
    overall = full(EXCLUDED, LANES)
    for group in range(n_groups):
        minima = fold(load(keys, group * GROUP, GROUP) | load(excluded, group * GROUP, GROUP))
        store(scratch.minima, group * LANES, minima)
        overall = minimum(overall, minima)
    if k > SMALL_K:
        return _cut(scratch.minima, n_groups * LANES, k)
    store(scratch.row_keys, 0, overall)
    return _cut(scratch.row_keys, LANES, k)


@kernel
def _cut(keys: Array, length: int, k: int) -> int:
    """A number from the k-th lowest key up to the next, or MAX_KEY if there is none. `length` is whole vectors."""
    if length == LANES:
        vector, below = load(keys, 0, LANES), full(0, LANES)
        for i in range(LANES):
            below = where_below(vector, keys[i], below, below + 1)
        return min(lowest(where_below(below, k, EXCLUDED, vector)), MAX_KEY)
    low, high = 0, MAX_KEY
    while low < high:
        middle, reached = (low + high) >> 1, 0
        for at in range(0, length, LANES):
            reached += count_bits(at_most(load(keys, at, LANES), middle))
        if reached == k:
            return middle
        low, high = (middle + 1, high) if reached < k else (low, middle)
    return low


@kernel
def _collect(keys: Array, excluded: Array, limit: int, most: int, scratch: Scratch) -> int:
    """List the first `most` train rows whose keys are at most `limit` in `scratch.rows`, and return how many."""
    groups, rows = scratch.groups, scratch.rows
    n_groups = count = 0
    for group in range(len(excluded) // GROUP):
        groups[n_groups] = group * GROUP
        n_groups += at_most(load(scratch.minima, group * LANES, LANES), limit) != 0
    for i in range(min(n_groups, most)):
        start = groups[i]
        bits = at_most(load(keys, start, GROUP) | load(excluded, start, GROUP), limit)
        end = count + count_bits(bits)
        while bits:
            # Overshooting costs less than a branch that cannot be predicted.
            for j in range(4):
                rows[count + j] = start + first_bit(bits)
                bits &= bits - 1
            count += 4
        count = end
    count = min(count, most)
    for i in range(count):
        scratch.row_keys[i] = keys[rows[i]]
    return count


@kernel
def _seat_sure(count: int, k: int, doubt: int, scratch: Scratch) -> tuple[int, int]:
    """Move sure neighbours to `scratch.voters`, keep the doubtful in `scratch.rows`, and return how many of each."""
    rows, keys = scratch.rows, scratch.row_keys
    store(keys, count, full(EXCLUDED, LANES))
    cut = _cut(keys, (count + LANES - 1) & -LANES, k)
    seated = doubtful = 0
    for i in range(count):
        scratch.voters[seated] = rows[doubtful] = rows[i]
        seated += keys[i] < cut - doubt
        doubtful += abs(keys[i] - cut) <= doubt
    return seated, doubtful


@kernel
def _tally(labels: Array, rows: Array, count: int, votes: Array) -> tuple[int, int]:
    """The commonest label among the first `count` rows, the lowest if tied, and its votes."""
    best = 0
    for i in range(count):
        label = labels[rows[i]]
        votes[label] += 1
        best = max(best, votes[label] << 32 | MAX_KEY - label)
    for i in range(count):
        votes[labels[rows[i]]] = 0
    return MAX_KEY - (best & MAX_KEY), best >> 32

"""Find a query's *candidates*: the few train rows whose keys are low enough for them to be among its k nearest."""

from typing import NamedTuple

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, unsigned
from fsbench.compiled.vectors import bits, count_bits, first_bit, full, load, minimum, store, where
from fsbench.evaluation.knn.instructions import LANES, SIXTEEN, lane_minima, lowest
from fsbench.evaluation.knn.pairwise.structures import EXCLUDED, GROUP, MAX_KEY, WHOLE_GROUP

SMALL_K = 10  # Up to here, the k-th lowest of LANES minima is close to the k-th lowest key.
FEW_GROUPS = 6  # Up to here, nearly every group holds a candidate.


class QueryKeys(NamedTuple):
    """One query's keys to all rows, and which of those rows it trains on."""

    keys: Array
    excluded: Array
    minima: Array  # (1 + groups, LANES): each lane's lowest train key overall, and then within each group.
    groups: Array  # Room to list the groups that hold a candidate.


@kernel
def write_minima(line: QueryKeys) -> None:
    overall = full(EXCLUDED, SIXTEEN)
    for group in range(len(line.excluded) // GROUP):
        minima = lane_minima(
            load(line.keys, group * GROUP, WHOLE_GROUP) | load(line.excluded, group * GROUP, WHOLE_GROUP)
        )
        store(line.minima, (1 + group) * LANES, minima)
        overall = minimum(overall, minima)
    store(line.minima, 0, overall)


@kernel
def bound_of(line: QueryKeys, k: int) -> int:
    """A key that k train rows do not exceed, or MAX_KEY. It is one of the minima, which are of different rows."""
    if k <= SMALL_K:
        return cut_of(line.minima, LANES, k)
    return cut_of(line.minima[LANES:], len(line.excluded) // GROUP * LANES, k)


@kernel
def cut_of(keys: Array, length: int, k: int) -> int:
    """A number from the k-th lowest key up to the next, or MAX_KEY if there is none. `length` is whole vectors."""
    if length == LANES:
        vector, ranks = load(keys, 0, SIXTEEN), full(0, SIXTEEN)
        for i in range(LANES):
            ranks = where(vector < keys[i], ranks, ranks + 1)
        return min(lowest(where(ranks < k, EXCLUDED, vector)), MAX_KEY)
    low, high = 0, MAX_KEY
    while low < high:
        middle, reached = (low + high) >> 1, 0
        for at in range(0, length, LANES):
            reached += count_bits(bits(load(keys, at, SIXTEEN) <= middle))
        if reached == k:
            return middle
        low, high = (middle + 1, high) if reached < k else (low, middle)
    return low


@kernel
def count_candidates(line: QueryKeys, limit: int, labels: Array, label: int) -> tuple[int, int]:
    """How many train rows have keys up to `limit`, and how many of those have this label."""
    count = alike = 0
    for i in range(_list_groups(line, limit)):
        start = line.groups[i]
        found = _candidates(line, start, limit)
        count += count_bits(found)
        alike += count_bits(found & bits(load(labels, start, WHOLE_GROUP) == label))
    return count, alike


@kernel
def list_candidates(line: QueryKeys, limit: int, rows: Array) -> int:
    """List the train rows with keys up to `limit` in `rows`, and return how many."""
    count = 0
    for i in range(_list_groups(line, limit)):
        start = line.groups[i]
        found = _candidates(line, start, limit)
        end = count + count_bits(found)
        while True:
            # Writing up to three rows too many costs less than a branch that cannot be predicted.
            for j in range(4):
                rows[unsigned(count + j)] = start + first_bit(found)
                found &= found - 1
            count += 4
            if not found:
                break
        count = end
    return count


@kernel
def _list_groups(line: QueryKeys, limit: int) -> int:
    n_groups, count = len(line.excluded) // GROUP, 0
    for group in range(n_groups):
        line.groups[unsigned(count)] = group * GROUP
        count += n_groups <= FEW_GROUPS or bits(load(line.minima, (1 + group) * LANES, SIXTEEN) <= limit) != 0
    return count


@kernel
def _candidates(line: QueryKeys, start: int, limit: int) -> int:
    """A bit for each row of the group at `start` that is a train row with a key up to `limit`."""
    return bits(load(line.keys, start, WHOLE_GROUP) | load(line.excluded, start, WHOLE_GROUP) <= limit)

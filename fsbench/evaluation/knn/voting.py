"""From an entry's candidates to its label, with no more work than it takes to be sure of the vote."""

from fsbench.arrays import Array
from fsbench.evaluation.knn.compiling import kernel, signed, unsigned
from fsbench.evaluation.knn.exact import seat_nearest
from fsbench.evaluation.knn.layout import EXCLUDED, MAX_KEY, Packing, Scratch, Subset, Table
from fsbench.evaluation.knn.packing import margin
from fsbench.evaluation.knn.search import Line, count_candidates, cut_of, list_candidates
from fsbench.evaluation.knn.vectors import LANES, full, store

UNDECIDED = MAX_KEY


@kernel
def clear_winner(table: Table, line: Line, limit: int, guess: int, k: int, scratch: Scratch) -> int:
    """The label that has a majority whichever k candidates vote, if counting those with the label `guess` shows it."""
    count, alike = count_candidates(line, limit, table.labels, guess, scratch)
    voters = min(count, k)
    label = 1 - guess if (table.n_classes == 2) & (2 * alike < voters) else UNDECIDED
    return guess if 2 * (count - alike) < voters else label


@kernel
def vote(
    table: Table, subset: Subset, packing: Packing, query: int, line: Line, limit: int, k: int, scratch: Scratch
) -> tuple[int, int]:
    """The label, and the number of candidates."""
    # Where the query seems to have k copies, try the first k: if they are at distance zero, no later row can beat them.
    copies = packing.slack > 0 and limit <= packing.slack + margin(packing.slack, packing)
    while True:
        listed = count = list_candidates(line, limit, k if copies else len(table.values), scratch)
        seated = 0
        if count > k:
            seated, count = _seat_sure(line, count, k, packing, scratch)
        elif not copies:
            return _winner(table.labels, scratch.rows, count, scratch.votes), listed
        label = UNDECIDED if copies else _sure_winner(table.labels, seated, count, k, scratch)
        if label != UNDECIDED:
            return label, listed
        if seat_nearest(table, subset, query, count, seated, k, scratch) == 0 or not copies:
            return _winner(table.labels, scratch.voters, k, scratch.votes), listed
        copies = False


@kernel
def _seat_sure(line: Line, count: int, k: int, packing: Packing, scratch: Scratch) -> tuple[int, int]:
    """Move sure neighbours to `scratch.voters`, keep the doubtful in `scratch.rows`, and return how many of each."""
    rows, keys = scratch.rows, scratch.row_keys
    store(keys, 0, full(EXCLUDED, LANES))
    store(keys, count & -LANES, full(EXCLUDED, LANES))
    for i in range(count):
        keys[i] = line.keys[rows[i]]
    cut = cut_of(keys, (count + LANES - 1) & -LANES, k)
    doubt = margin(cut, packing)
    seated = doubtful = 0
    for i in range(count):
        scratch.voters[unsigned(seated)] = rows[unsigned(doubtful)] = rows[i]
        seated += keys[i] < cut - doubt
        doubtful += abs(keys[i] - cut) <= doubt
    return seated, doubtful


@kernel
def _sure_winner(labels: Array, seated: int, doubtful: int, k: int, scratch: Scratch) -> int:
    """The label that wins whichever of the doubtful take the free seats, if there plainly is one."""
    votes, maybes, free = scratch.votes, scratch.maybes, k - seated
    for i in range(doubtful):
        maybes[labels[scratch.rows[i]]] += 1
        scratch.voters[seated + i] = scratch.rows[i]
    for i in range(seated):
        votes[labels[scratch.voters[i]]] += 1
    floor = ceiling = second_ceiling = 0
    for i in range(seated + doubtful):
        label = labels[scratch.voters[i]]
        sure, maybe = signed(votes[label]), signed(maybes[label])
        votes[label] = maybes[label] = 0  # So a label is weighed once; after that it has no votes.
        floor = max(floor, _standing(sure + max(free - (doubtful - maybe), 0), label))
        most = _standing(sure + min(maybe, free), label)
        ceiling, second_ceiling = max(ceiling, most), max(second_ceiling, min(ceiling, most))
    return _label(floor) if floor > second_ceiling else UNDECIDED


@kernel
def _winner(labels: Array, rows: Array, count: int, votes: Array) -> int:
    best = 0
    for i in range(count):
        label = labels[rows[i]]
        votes[label] += 1
        best = max(best, _standing(votes[label], label))
    for i in range(count):
        votes[labels[rows[i]]] = 0
    return _label(best)


@kernel
def _standing(votes: int, label: int) -> int:
    """A number that orders labels as the vote does: the most votes win, and then the lowest label."""
    return signed(votes) << 32 | MAX_KEY - label


@kernel
def _label(standing: int) -> int:
    return MAX_KEY - (standing & MAX_KEY)

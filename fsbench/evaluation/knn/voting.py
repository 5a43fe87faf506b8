"""From an entry's candidates to its label, with no more work than it takes to be sure of the vote."""

from fsbench.arrays import Array
from fsbench.compiling import kernel, signed
from fsbench.evaluation.knn.exact import seat_nearest
from fsbench.evaluation.knn.layout import MAX_KEY, NO_ROW, UNDECIDED, Entries, Scratch, Subset, Table


@kernel
def majority(table: Table, guess: int, alike: int, unlike: int, voters: int) -> int:
    """The winner, if it shows from at least `alike` voters having the label `guess` and at least `unlike` another."""
    label = 1 - guess if (table.n_classes == 2) & (2 * unlike > voters) else UNDECIDED
    return guess if 2 * alike > voters else label


@kernel
def vote(table: Table, subset: Subset, entries: Entries, j: int, seated: int, doubtful: int, scratch: Scratch) -> int:
    """The winner, given the sure neighbours in `scratch.voters` and those who may join them in `scratch.rows`."""
    if not len(entries.neighbours):
        label = _sure_winner(table.labels, seated, doubtful, entries.k, scratch)
        if label != UNDECIDED:
            return label
    seat_nearest(table, subset, entries.queries[j], doubtful, seated, entries.k, scratch)
    return conclude(table, entries, j, scratch.voters, entries.k, scratch.votes)


@kernel
def conclude(table: Table, entries: Entries, j: int, rows: Array, count: int, votes: Array) -> int:
    """The label of entry j, whose neighbours are the first `count` of `rows`. Or record those, if they are wanted."""
    if not len(entries.neighbours):
        return winner(table.labels, rows, count, votes)
    for i in range(entries.k):
        entries.neighbours[entries.places[j], i] = table.numbers[rows[i]] if i < count else NO_ROW
    return 0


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
def winner(labels: Array, rows: Array, count: int, votes: Array) -> int:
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

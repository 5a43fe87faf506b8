"""From a query's possible neighbours to its answer, with no more work than it takes to be sure of the vote."""

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed
from fsbench.evaluation.knn.knn_setup import NO_ROW
from fsbench.evaluation.knn.majority import label_of_rank, vote_rank, winner
from fsbench.evaluation.knn.pairwise.exact_ranking import rank_doubtful
from fsbench.evaluation.knn.pairwise.structures import (
    UNDECIDED,
    MaskGrid,
    Pending,
    Scratch,
    StoredRows,
)


@kernel
def clear_winner(stored: StoredRows, guess: int, alike: int, unlike: int, voters: int) -> int:
    """The winner or UNDECIDED, given that at least `alike` voters have the label `guess`, and `unlike` another."""
    label = 1 - guess if (stored.n_classes == 2) & (2 * unlike > voters) else UNDECIDED
    return guess if 2 * alike > voters else label


@kernel
def vote(
    stored: StoredRows, grid: MaskGrid, pending: Pending, j: int, sure: int, doubtful: int, scratch: Scratch
) -> int:
    """Answer query j, given its sure neighbours in `scratch.voters` and the doubtful rows in `scratch.rows`."""
    if not len(pending.neighbours):
        label = _sure_winner(stored.labels, sure, doubtful, pending.k, scratch)
        if label != UNDECIDED:
            return label
    rank_doubtful(stored, grid, pending.test_rows[j], doubtful, sure, pending.k, scratch)
    return conclude(stored, pending, j, scratch.voters, pending.k, scratch.votes)


@kernel
def conclude(stored: StoredRows, pending: Pending, j: int, rows: Array, count: int, votes: Array) -> int:
    """Answer query j, whose neighbours are the first `count` of `rows`, and return its label.

    If the caller wants the neighbours themselves, they are recorded, and the label 0 only shows that the query is
    answered.
    """
    if not len(pending.neighbours):
        return winner(stored.labels, rows, count, votes)
    for i in range(pending.k):
        pending.neighbours[pending.places[j], i] = stored.numbers[rows[i]] if i < count else NO_ROW
    return 0


@kernel
def _sure_winner(labels: Array, sure: int, doubtful: int, k: int, scratch: Scratch) -> int:
    """The label whose fewest possible votes beat every other's most, whichever doubtful rows vote, or UNDECIDED."""
    votes, doubtful_votes, free = scratch.votes, scratch.doubtful_votes, k - sure
    for i in range(doubtful):
        doubtful_votes[labels[scratch.rows[i]]] += 1
        scratch.voters[sure + i] = scratch.rows[i]
    for i in range(sure):
        votes[labels[scratch.voters[i]]] += 1
    best_worst_case = best_hope = second_hope = 0
    for i in range(sure + doubtful):
        label = labels[scratch.voters[i]]
        certain, maybe = signed(votes[label]), signed(doubtful_votes[label])
        votes[label] = doubtful_votes[label] = 0  # So each label counts once, and the arrays end as zeros.
        best_worst_case = max(best_worst_case, vote_rank(certain + max(free - (doubtful - maybe), 0), label))
        most = vote_rank(certain + min(maybe, free), label)
        best_hope, second_hope = max(best_hope, most), max(second_hope, min(best_hope, most))
    return label_of_rank(best_worst_case) if best_worst_case > second_hope else UNDECIDED

"""The vote among a test row's neighbours: the most votes win, and of labels with equally many, the lowest."""

from fsbench.basics.arrays import Array
from fsbench.compiled.compiling import kernel, signed

_LABEL_BITS = 2**31 - 1


@kernel
def winner(labels: Array, rows: Array, count: int, votes: Array) -> int:
    """The winner among the first `count` of `rows`. `votes` has a zero for each class, and is left that way."""
    best = 0
    for i in range(count):
        label = labels[rows[i]]
        votes[label] += 1
        best = max(best, vote_rank(votes[label], label))
    for i in range(count):
        votes[labels[rows[i]]] = 0
    return label_of_rank(best)


@kernel
def vote_rank(votes: int, label: int) -> int:
    """A number that is higher for the label that would win."""
    return signed(votes) << 32 | _LABEL_BITS - label


@kernel
def label_of_rank(rank: int) -> int:
    return _LABEL_BITS - (rank & _LABEL_BITS)

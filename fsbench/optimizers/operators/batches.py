"""How many candidates to submit at once."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from fsbench.evaluation.problems.problem import Problem

_T = TypeVar("_T")
_BATCH = 256


def affordable(problem: Problem, wanted: int) -> int:
    """`wanted` evaluations, or as many as the budget has left."""
    return wanted if problem.budget is None else min(wanted, problem.budget - problem.evaluations)


def in_batches(items: Iterable[_T]) -> Iterator[list[_T]]:
    """Short lists, so that a candidate for each column of a wide table never fills a square array."""
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch

"""What `screen` is asked for, and what it proposes. The choice of a model may ask first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from fsbench.basics.arrays import Bools, Floats, Ints, Split
from fsbench.evaluation.models.evaluator import Evaluator, Rows


class Judge(NamedTuple):
    """A model that the list must suit: how much it counts, and its evaluator on any splits of the search's rows."""

    weight: float
    on: Callable[[list[Split]], Evaluator]


@dataclass(frozen=True, kw_only=True)
class Brief:
    """The search's rows with all their columns, and the user's demands. Sizes do not count the `forced` columns.

    Attributes:
        sequence: For a series, each row's place in it.
        longest: The most columns that may be chosen.
        exact: Their number, if it is demanded.
        tolerance: The score that may be given up for a shorter list.
        price: What each column costs besides, in units of error.
        fdr: If set, the columns wanted are those that matter at this false discovery rate.
        is_usual: Whether `tolerance` and `fdr` are left at their defaults.
        flexible: Whether any judge can use curves and interactions.
        gains: What boosted trees gain from each column on the train rows of each split, (splits, columns).
        affordable: How many lists of a size the judges can score in a moment. It may be 0.
    """

    rows: Rows
    splits: list[Split]
    sequence: Ints | None
    forced: Bools
    longest: int
    exact: int | None
    tolerance: float
    price: float
    fdr: float | None
    judges: Sequence[Judge]
    flexible: bool
    is_usual: bool
    gains: Callable[[list[Split]], Floats]
    affordable: Callable[[int], int]

    @property
    def shortest(self) -> int:
        return 0 if self.forced.any() else 1

    def on(self, which: Ints) -> Self:
        """For the screening of only these rows. The judges stay those of all rows."""
        rows, splits = taken(self.rows, self.splits, which)
        return replace(self, rows=rows, splits=splits, sequence=None if self.sequence is None else self.sequence[which])


def taken(rows: Rows, splits: list[Split], which: Ints) -> tuple[Rows, list[Split]]:
    """These rows, which may repeat, in the same parts of the same splits."""
    parts = [(np.flatnonzero(np.isin(which, train)), np.flatnonzero(np.isin(which, test))) for train, test in splits]
    return rows.take(which), [part for part in parts if min(map(len, part))]


@dataclass(frozen=True)
class Proposal:
    """Masks over all the columns, the forced ones included.

    Attributes:
        subset: Gives the list of any other size.
        extras: To be stored with the run.
    """

    chosen: Bools
    subset: Callable[[int], Bools]
    extras: dict[str, Any] = field(default_factory=dict)

"""The recommended columns: those of the search on all rows, made to agree with the repeats."""

from collections.abc import Sequence

import numpy as np

from fsbench.analysis.answer.near_copies import NEAR, likeness
from fsbench.basics.arrays import Bools
from fsbench.data.table import Table

RARELY = 1 / 3  # Of the repeats.
_FEWEST_REPEATS = 5  # Fewer say too little about how often a column is chosen.


def agreed(table: Table, last: Sequence[int], chosen: Bools, cap: int | None, exact: int | None) -> list[int]:
    """The columns to recommend, in the table's order. `chosen` has a mask for each repeat.

    Near-copies split the repeats' votes, so a column of `last` counts together with its own near-copies. If they were
    rarely chosen, it goes; if only the column itself was, the most chosen of them takes its place. A column that most
    repeats chose is added where there is room.
    """
    shares = chosen.mean(axis=0)
    by_share = np.lexsort((~np.isin(np.arange(len(shares)), last), -shares)).tolist()
    if len(chosen) < _FEWEST_REPEATS:
        return sorted(last)
    alike = likeness(table, last)
    nearest = np.where(alike.max(axis=0) >= NEAR, alike.argmax(axis=0), -1)
    nearest[list(last)] = np.arange(len(last))
    kept = []
    for place, column in enumerate(last):
        copies = np.flatnonzero(nearest == place)
        if shares[column] >= RARELY:
            kept.append(column)
        elif chosen[:, copies].any(axis=1).mean() >= RARELY:
            kept.append(min(copies.tolist(), key=by_share.index))
    others = [column for column in by_share if column not in kept]
    kept += [column for column in others if shares[column] > 0.5 and nearest[column] < 0]
    kept = kept[: exact or cap]
    # A near-copy of a kept column adds least, so it is the last resort for filling an exact size.
    spare = sorted((column for column in others if column not in kept), key=lambda j: nearest[j] >= 0 and j not in last)
    return sorted(kept + spare[: max((exact or 1) - len(kept), 0)])

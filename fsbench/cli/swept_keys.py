"""What tells the cells of a comparison apart, in the keys that the user wrote where those are enough."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from fsbench.analysis.runs import labels
from fsbench.planning.keys import TableKeys
from fsbench.store.cells import Cell, flatten

_SHOWN_ANYWAY = ("dataset", "data", "optimizer", "repeats")


def swept_values(cells: Sequence[Cell], asked: Mapping[str, Mapping[str, Any]]) -> list[dict[str, Any]]:
    """For each cell, its values of the swept keys. Its data set and its optimizer are not among them.

    `asked` holds the keys given for each cell, by the cell's key. Cells that differ in none, such as two instances of
    one optimizer class, are told apart by their settings.
    """
    rows = [asked.get(cell.key, {}) for cell in cells]
    names = dict.fromkeys(key for row in rows for key in row if key not in _SHOWN_ANYWAY)
    swept = [key for key in names if len({repr(row.get(key)) for row in rows if key in row or _anywhere(key)}) > 1]
    found = [{key: row[key] for key in swept if key in row} for row in rows]
    alike: dict[str, list[int]] = defaultdict(list)
    for position, cell in enumerate(cells):
        alike[repr([cell.dataset, cell.optimizer, found[position]])].append(position)
    for positions in alike.values():
        if len(positions) > 1:
            differences = labels.differences([flatten(cells[position].settings) for position in positions])
            for position, settings in zip(positions, differences, strict=True):
                found[position] |= settings
    return found


def value_text(value: Any) -> str:
    """A value as it would be typed."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(value_text, value))}]"
    return "null" if value is None else " ".join(labels.value_text(value).split())


def _anywhere(key: str) -> bool:
    """A named set lacks the keys of the user's tables, such as `target`, without their being swept."""
    return key not in TableKeys.names()

"""Missing values: the codes that stand for them, and what a blank tells."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Bools, Floats
from fsbench.basics.words import listing
from fsbench.data.frames import as_text
from fsbench.data.table import Table

BLANK = "(blank)"
_MOST_LISTED = 6
_FAR = 2  # A code lies this many times as far beyond the other values as they reach from their median.

_NINES = [10**digits - last for digits in range(2, 10) for last in (1, 2, 3, 4)]  # 99, 98, ..., 999, 998, ...
_REPEATED = [int(digit * count) for digit in "78" for count in range(2, 8)]
_DECIMAL = [10**digits - 10.0**-places for digits in range(2, 6) for places in (1, 2, 3)]  # 99.9, 999.99, ...
# In single precision, as some files store them.
_USUAL = np.array([-9, -9.9, -9.99, *(sign * code for code in _NINES + _REPEATED + _DECIMAL for sign in (1, -1))], "f")
# These are often real values too, so being far is not enough.
_POSSIBLE = np.array([9, -1, -7, -8, *(-digit * 10**zeros for digit in range(1, 10) for zeros in range(2, 7))], "f")


class Codes:
    """Finds the numbers that stand for a missing value in the `examined` columns of a matrix.

    A code is a round number that recurs at an end of a column, and that the other values make implausible: it is far
    from them all, or the only negative one. A zero, a detection limit or a top code adjoins them, and stays.

    Attributes
    ----------
    found : dict of int to tuple of float
        By column, its codes, and those of other columns that would be implausible for it too.
    doubts : dict of int to float
        By column, a value that might be a code.
    """

    def __init__(self, X: Floats, examined: Bools, known: Collection[float] = ()) -> None:
        self.found: dict[int, tuple[float, ...]] = {}
        self.doubts: dict[int, float] = {}
        low, high = np.fmin.reduce(X), np.fmax.reduce(X)
        examined = examined & ((low != -1) | (high > 1))  # Scaling to [-1, 1] turns a zero into -1.
        for sign, ends in ((-1, low), (1, high)):
            suspects = _is_round(ends) | ((np.abs(ends) > 1000) & (np.count_nonzero(ends == X, axis=0) > 1))
            for j in np.flatnonzero(examined & suspects).tolist():
                values = X[:, j]
                self._judge(j, sign * values[~np.isnan(values) & ~np.isin(values, self.found.get(j, ()))], sign)
        # A table keeps to its codes, so one that is certain elsewhere need not recur.
        if certain := sorted({*known, *(code for codes in self.found.values() for code in codes)}):
            others = np.where(np.isin(X, certain), np.nan, X)
            low, high = np.fmin.reduce(others), np.fmax.reduce(others)
            for code in certain:
                far = np.maximum(low - code, code - high) > _FAR * (high - low)
                for j in np.flatnonzero(examined & (high > low) & (far | ((code < 0) & (low >= 0)))).tolist():
                    self.found[j] = tuple(sorted({*self.found.get(j, ()), code}))
        self.doubts = {j: value for j, value in self.doubts.items() if value not in self.found.get(j, ())}

    def _judge(self, j: int, values: Floats, sign: int) -> None:
        """Examines the largest values. At a column's lower end, `sign` is -1 and the values are negated."""
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) > 10 and counts[-1] > 1 and distinct[-1] > 1000 * np.abs(distinct[:-1]).max():
            self.found[j] = (*self.found.get(j, ()), float(sign * distinct[-1]))  # A program's filler, such as 1e20.
            return
        # Surveys have several codes side by side, such as 97, 98 and 99.
        several = int(np.cumprod(_is_round(sign * distinct[:1:-1][:4])).sum())
        for first in range(len(distinct) - several, len(distinct)):
            codes, rest, times = sign * distinct[first:], distinct[:first], counts[first:].sum()
            if times < (3 if 0 < codes[0] < 100 else 2):
                continue
            gap = distinct[first] - rest[-1]
            reach = (rest[-1] - np.median(values[values <= rest[-1]])) or rest[-1] - rest[-2]
            usual = np.isin(codes.astype("f"), _USUAL).any() and gap > rest[-1] and not _end_in_nine(rest)
            only_negative = codes[0] < 0 <= sign * rest[-1] and sign < 0
            # As -1 is beside 0, 1 and 2.
            next_step = 1 / 3 <= gap / np.median(np.diff(rest[-6:])) <= 3 and not (usual and len(rest) > 3)
            if not next_step and (only_negative or (usual and gap > _FAR * reach)):
                self.found[j] = (*self.found.get(j, ()), *codes.tolist())
                return
            if times >= 5 and (gap > (0.5 if usual else 1.5) * reach or (only_negative and len(rest) > 10)):
                self.doubts[j] = float(codes[-1])

    def blank_out(self, X: Floats, names: Sequence[str]) -> list[str]:
        """Empties the cells that hold a code, and returns the notes on that."""
        columns: dict[float, dict[int, int]] = {}
        for j, codes in sorted(self.found.items()):
            for code in codes:
                if (cells := X[:, j] == code).any():
                    X[cells, j] = np.nan
                    columns.setdefault(code, {})[j] = int(cells.sum())
        notes = [
            f"read {_written(code)} as a missing value in {_counted(counts, names, len(X))}; missing=none keeps it"
            for code, counts in columns.items()
        ]
        if self.doubts:
            seen = listing((f"{_written(value)} in {names[j]!r}" for j, value in self.doubts.items()), _MOST_LISTED)
            notes.append(
                f"kept {seen}, which recurs apart from the other values; if it marks a missing value, "
                f"add missing={_written(next(iter(self.doubts.values())))}"
            )
        return notes


def _written(code: float) -> str:
    return f"{code:.7g}" if code % 1 else f"{code:.12g}"


def _is_round(values: Floats) -> Bools:
    return np.isin(values.clip(-1e30, 1e30).astype("f"), np.concatenate([_USUAL, _POSSIBLE]))


def _end_in_nine(values: Floats) -> bool:
    """Whether most do, as prices may. Then so does the highest."""
    return 2 * sum(f"{value:.6g}".endswith("9") for value in values[-10:]) > len(values[-10:])


def with_informative_blanks(table: Table) -> Table:
    """A blank becomes a level of its own in a column of text or of one value. In other columns, models may see it."""
    levels, categorical = dict(table.levels), table.categorical.copy()
    counts = _gap_counts(table)
    for j in counts:
        name, column = table.columns[j], table.X[:, j]
        blank = np.isnan(column)
        if not categorical[j] and (value := np.fmin.reduce(column)) == np.fmax.reduce(column):
            levels[name], categorical[j], column[:] = (as_text(value),), True, 0
        if categorical[j]:
            levels[name] += (BLANK,) * (BLANK not in levels[name])  # A pivot table writes that very word.
            column[blank] = levels[name].index(BLANK)
    notes = table.notes
    if own := {j: count for j, count in counts.items() if categorical[j]}:
        notes += (f"a blank is a category of its own in {_counted(own, table.columns, len(table.y))}",)
    return replace(table, levels=levels, categorical=categorical, shows_gaps=len(own) < len(counts), notes=notes)


def imputation_notes(table: Table) -> Iterator[str]:
    """Which columns have missing values, how many, and what will stand in for them."""
    counts = _gap_counts(table)
    for categorical, how in ((False, "median"), (True, "commonest category")):
        if own := {j: count for j, count in counts.items() if table.categorical[j] == categorical}:
            yield f"imputed missing values with the {how} in {_counted(own, table.columns, len(table.y))}"


def _gap_counts(table: Table) -> dict[int, int]:
    counts = np.isnan(table.X).sum(axis=0) if np.isnan(table.X.min()) else np.zeros(0)
    return {j: int(counts[j]) for j in np.flatnonzero(counts).tolist()}


def _counted(counts: Mapping[int, int], names: Sequence[str], rows: int) -> str:
    order = sorted(counts, key=lambda j: -counts[j])
    parts = [f"{names[j]!r} ({counts[j]:,} of {rows:,} rows)" for j in order[:_MOST_LISTED]]
    if rest := order[_MOST_LISTED:]:
        parts.append(f"and {len(rest):,} more (at most {counts[rest[0]]:,} each)")
    return ", ".join(parts)

"""How the target goes with each recommended column: as observed, and with the other columns held fixed.

The second is a partial residual plot (Larsen and McCleary, Technometrics 14, 1972): a linear model of all these columns
takes the others' part out of the target, and what is left is averaged over each stretch of the column's values.
"""

from dataclasses import dataclass

import numpy as np

from fsbench.basics.arrays import Floats, Ints
from fsbench.data.table import Table

_MOST_ROWS = 20_000
_BINS, _ROWS_IN_A_BIN, _MOST_LEVELS, _MOST_CLASSES = 10, 10, 12, 6
_TREND, _STEP = 2, 3.5  # Standard errors that make a trend clear, and a step between any two of the bins.
_TURN = 0.25  # A fall counts against a rise from this share of its size on.


@dataclass(frozen=True)
class Shape:
    """One column's bins. Its missing values, if it has any, are in the last.

    Attributes:
        places: Each bin's median value; NaN for the missing values. None for a text column.
        names: The bins' categories, for a text column.
        observed, adjusted: The mean of each of the target's lines in each bin, (lines, bins).
        errors: The standard errors of `adjusted`.
    """

    places: Floats | None
    names: list[str]
    observed: Floats
    adjusted: Floats
    errors: Floats

    def direction(self, lines: list[str]) -> str:
        """In a word or two. Of several `lines`, it is about the one that rises the most."""
        if self.places is None:
            line, top = np.unravel_index(self._above_the_mean().argmax(), self.adjusted.shape)
            clear = self._steps(np.arange(len(self.names)))[line].max() > min(_TREND + len(self.names) / 8, _STEP)
            text = f"highest for {self.names[top]}" if clear else ""
        else:
            known = np.flatnonzero(~np.isnan(self.places))
            trends, steps = self._trends(known), self._steps(known)
            line = trends.argmax() if trends.max() > _TREND else steps.max(axis=(1, 2), initial=0).argmax()
            text = self._of_numbers(int(line), known, trends[line], steps[line])
        return "unclear" if not text else text if len(lines) == 1 else f"{lines[line]}: {text}"

    def _of_numbers(self, line: int, known: Ints, trend: float, steps: Floats) -> str:
        means = self.adjusted[line]
        changes = np.where(np.abs(steps) > _STEP, means[known] - means[known, None], 0)
        rise, fall = _rise_and_fall(changes)
        seen = _rise_and_fall(self.observed[line, known] - self.observed[line, known, None])
        # Where a share nears 0 or 1, taking out the others' straight part leaves a turn that the rows do not show.
        if min(rise, fall) > _TURN * max(rise, fall) and (min(seen) > _TURN * max(seen) or abs(trend) <= _TREND):
            return "curved"
        if rise or fall or abs(trend) > _TREND:
            return "rises" if (rise - fall or trend) > 0 else "falls"
        gap = self._above_the_mean()[line, -1] if len(known) < len(means) else 0
        return "" if abs(gap) <= _TREND else f"{'higher' if gap > 0 else 'lower'} if blank"

    def _above_the_mean(self) -> Floats:
        mean = np.average(self.adjusted, 1, self.errors**-2, keepdims=True)
        return (self.adjusted - mean) / self.errors

    def _steps(self, bins: Ints) -> Floats:
        """(lines, from, to), in standard errors."""
        means, errors = self.adjusted[:, None, bins], self.errors[:, None, bins]
        return (means - means.swapaxes(1, 2)) / np.hypot(errors, errors.swapaxes(1, 2))

    def _trends(self, bins: Ints) -> Floats:
        """Each line's slope over the bins, in standard errors."""
        weights = self.errors[:, bins] ** -2
        centred = bins - (weights @ bins / np.maximum(weights.sum(axis=1), 1e-300))[:, None]
        spread = np.sqrt((weights * centred**2).sum(axis=1))
        return (weights * centred * self.adjusted[:, bins]).sum(axis=1) / np.maximum(spread, 1e-9)


def _rise_and_fall(changes: Floats) -> tuple[float, float]:
    """The largest of each, from one bin to a later one."""
    return np.triu(changes).max(initial=0), np.triu(-changes).max(initial=0)


def line_names(table: Table) -> list[str]:
    """The classes whose shares are followed, or else the target's name."""
    return [table.classes[code] for code in _followed(table)] or [table.target_name]


def shapes(table: Table, columns: list[int]) -> list[Shape]:
    rows = np.arange(len(table.y))
    if len(rows) > _MOST_ROWS:  # Not every k-th row, which could meet a cycle in the table.
        rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
    weights = np.ones(len(rows)) if table.weights is None else table.weights[rows] / table.weights[rows].mean()
    plain = table.target.tamed(straight=True) if table.target.measured else table.target.plain
    target = (plain[rows] == _followed(table)[:, None] if table.classes else plain[None, rows]).astype(float)
    values = [np.asarray(table.X)[rows, j] for j in columns]
    binned = [
        _levels(own, table.levels.get(table.columns[j], ())) if table.categorical[j] else _stretches(own)
        for j, own in zip(columns, values, strict=True)
    ]
    terms = [_terms(own, bins, places is None) for own, (bins, places, _) in zip(values, binned, strict=True)]
    terms = [own - np.average(own, 1, weights, keepdims=True) for own in terms]
    design = np.vstack(terms)
    coefficients = _ridge(design * weights**0.5, target * weights**0.5)
    rest = target - coefficients @ design
    owned = np.split(coefficients, np.cumsum([len(own) for own in terms])[:-1], axis=1)
    return [
        _shape(*bins, target, rest + part @ own, weights) for bins, part, own in zip(binned, owned, terms, strict=True)
    ]


def _followed(table: Table) -> Ints:
    if len(table.classes) <= 2:
        return np.arange(1, len(table.classes))
    return np.sort((-np.bincount(table.y)).argsort(kind="stable")[:_MOST_CLASSES])


def _stretches(values: Floats) -> tuple[Ints, Floats | None, list[str]]:
    """Each row's bin, and the bins' places. They are about equally full, unless there are only a few values."""
    known = np.sort(values[~np.isnan(values)])
    starts, count = np.unique(known), int(np.clip(len(known) // _ROWS_IN_A_BIN, 2, _BINS))
    if len(starts) > count:
        cuts = known[np.arange(count) * len(known) // count]
        common = cuts[1:][np.diff(cuts) == 0]  # Such a value gets a bin to itself.
        starts = np.union1d(cuts, starts.take(starts.searchsorted(common) + 1, mode="clip"))
    bins = np.where(np.isnan(values), len(starts), starts.searchsorted(values, side="right") - 1)
    return bins, np.array([np.median(values[bins == own]) for own in range(bins.max() + 1)]), []


def _levels(codes: Floats, names: tuple[str, ...]) -> tuple[Ints, Floats | None, list[str]]:
    """Each row's bin, and the bins' names: the commonest categories, and then all others."""
    levels, place, counts = np.unique(codes, return_inverse=True, return_counts=True)
    kept = np.sort((-counts).argsort(kind="stable")[:_MOST_LEVELS])
    bins = np.full(len(levels), len(kept))
    bins[kept] = np.arange(len(kept))
    labels = ["blank" if np.isnan(code) else names[int(code)] if names else f"{code:g}" for code in levels[kept]]
    return bins[place], None, labels + ["all others"] * (len(levels) > len(kept))


def _terms(values: Floats, bins: Ints, unordered: bool) -> Floats:
    """(terms, rows): an indicator for each category, or the standardised values and an indicator of the missing."""
    if unordered or (missing := np.isnan(values)).all():
        return (bins == np.arange(bins.max() + 1)[:, None]).astype(float)
    low, middle, high = np.quantile(values[~missing], [0.005, 0.5, 0.995], method="nearest")
    tamed = np.where(missing, middle, values.clip(low, high) if low < high else values)
    return np.array([tamed / (tamed.std() or 1), missing][: 1 + missing.any()], dtype=float)


def _ridge(design: Floats, target: Floats) -> Floats:
    """The coefficients, (lines, terms). The penalty matters only among near-copies, or with few rows to a term."""
    count, n = design.shape
    if count <= n:
        return np.linalg.solve(design @ design.T + count / 10 * np.eye(count), design @ target.T).T
    return (design @ np.linalg.solve(design.T @ design + count / 10 * np.eye(n), target.T)).T


def _shape(
    bins: Ints, places: Floats | None, names: list[str], target: Floats, partial: Floats, weights: Floats
) -> Shape:
    sizes = np.bincount(bins, weights)
    observed, adjusted = (np.array([np.bincount(bins, weights * own) for own in y]) / sizes for y in (target, partial))
    spread = np.sqrt(np.average(np.square(partial - adjusted[:, bins]), 1, weights))
    spread = np.maximum(spread, 1e-6 * target.std(axis=1) + 1e-100)
    return Shape(places, names, observed, adjusted, np.outer(spread, np.sqrt(np.bincount(bins, weights**2)) / sizes))

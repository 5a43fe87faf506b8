"""Finds the columns that alone nearly give the target away, as one recorded after the outcome does."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.data.cleaning.ranks import ranks
from fsbench.data.readers.sheet import cited
from fsbench.data.table import Table

_ACCURACY = 0.97
_R2 = 0.97
_FIRST_LOOK_ROWS = 400
_MOST_SUSPECTS = 20


def with_leak_warning(table: Table) -> Table:
    """Name first the columns that alone nearly give the target away."""
    if len(table.y) < 10 or not (leaks := _find_leaks(table)):
        return table
    least, one = min(leaks.values()), len(leaks) == 1
    percent = f"{'' if one else 'at least '}{np.floor(1000 * least) / 10:g}%"
    how = (
        "perfectly"
        if least > 1 - 1e-9
        else f"in {percent} of rows"
        if table.classes
        else f"to {percent} of its variance"
    )
    names = ",".join(leaks)
    typed = names if re.fullmatch(r"[-.,\w]+", names) else repr(names)
    warning = (
        f"likely leak: {cited('column', list(leaks))} alone predict{'s' * one} {table.target_name!r} {how}; "
        f"if that is known only after the outcome, leave it out with drop={typed}"
    )
    return replace(table, warnings=(warning, *table.warnings))


def _find_leaks(table: Table) -> dict[str, float]:
    """Each such column's name, with the share of the rows that it gets right or of the variance that it explains."""
    leaks = {}
    for j in _suspects(table):
        values, categorical = table.X[:, j], bool(table.categorical[j])
        if table.classes:
            score = _accuracy(values, table.target.plain, categorical, len(table.columns))
        else:
            score = _explained(values, table.target.plain, categorical)
        if score and table.columns[j] not in table.group_columns:
            leaks[table.columns[j]] = score
    return leaks


def _suspects(table: Table) -> list[int]:
    """The columns along which, in a sample, the target changes less than half as much as along a random order."""
    rng, y = np.random.default_rng(0), table.target.plain
    # Classes are sampled about equally, or a rare one would be missed.
    turns = rng.random(len(y)) * (np.bincount(y)[y] if table.classes else 1)
    rows = rng.permutation(np.argpartition(turns, min(len(y), _FIRST_LOOK_ROWS) - 1)[:_FIRST_LOOK_ROWS])
    target: Array = y[rows] if table.classes else ranks(y[rows])
    steps = np.diff(target[np.argsort(np.ascontiguousarray(table.X[rows].T), axis=1)], axis=1)
    if table.classes:
        roughness = (steps != 0).mean(axis=1) / (1 - np.mean(np.bincount(target)[target] / len(rows)) or 1)
    else:
        roughness = (steps**2).mean(axis=1) / 2
    smoothest = np.argsort(roughness, kind="stable")[:_MOST_SUSPECTS]
    return sorted(smoothest[roughness[smoothest] < 0.5].tolist())


def _accuracy(values: Floats, y: Ints, categorical: bool, tried: int) -> float:
    """The accuracy of the best rule by value, by being missing or by range; 0 if none is nearly perfect."""
    sizes, n = np.bincount(y), len(y)
    level = np.unique(values, return_inverse=True)[1]
    rules = [*_by_value(level, y), *_by_value(np.unique(np.isnan(values), return_inverse=True)[1], y)]
    if not categorical:  # By range: the classes follow each other along the column, each as long as it has rows.
        place = np.cumsum(np.bincount(level)) - np.bincount(level) / 2
        line = np.argsort(np.bincount(y, place[level]) / np.maximum(sizes, 1))
        rules.append(line[np.searchsorted(np.cumsum(sizes[line]), place)][level] == y)
    best_score = 0.0
    for right in rules:
        wrong = n - right.sum()
        plain = right.mean() >= _ACCURACY and 4 * wrong <= n - sizes.max()
        balanced = (np.bincount(y, right)[sizes > 0] / sizes[sizes > 0]).mean() >= _ACCURACY
        # Among many columns and few rows, one fits by luck: the labels must hold more information than that explains.
        if (plain or balanced) and _entropy(sizes) - _entropy(np.array([wrong, n - wrong])) > np.log(1000 * tried):
            best_score = max(best_score, float(right.mean()))
    return best_score


def _by_value(level: Ints, y: Ints) -> Iterator[Bools]:
    """The rows that are right if each level predicts its commonest class: in number, then for the class's size."""
    sizes = np.bincount(y)
    cells, cell, counts = np.unique(level * len(sizes) + y, return_inverse=True, return_counts=True)
    of_level, of_class = np.divmod(cells, len(sizes))
    if 4 * (level.max() + 1) > len(y):
        return
    for weights in (counts, counts / sizes[of_class]):
        best = np.lexsort((-weights, of_level))[np.flatnonzero(np.diff(of_level, prepend=-1))]
        yield (cell == best[level]) & (counts[cell] > 1)  # A row that is alone has only predicted itself.


def _explained(values: Floats, y: Floats, categorical: bool) -> float:
    """The adjusted R² of a line, of a line through the ranks, or of each category's mean; 0 if none is nearly 1."""
    known = ~np.isnan(values)
    if known.mean() < 0.5 or known.sum() < 10 or not np.ptp(y[known]) or not np.ptp(values[known]):
        return 0.0
    values, y = values[known], y[known]
    if categorical:
        level = np.unique(values, return_inverse=True)[1]
        residual = y - (np.bincount(level, y) / np.bincount(level))[level]
        free = len(y) - level.max() - 1
        score = 1 - (residual @ residual) / free / y.var(ddof=1) if 2 * free >= len(y) else 0.0
    else:
        by_rank = np.mean(ranks(values) * ranks(y)) ** 2
        # One extreme row can make a line fit, so the ranks must agree in the main.
        score = max(by_rank, np.corrcoef(values, y)[0, 1] ** 2 if by_rank > 0.5 else 0.0)
    return float(score) if score >= _R2 else 0.0


def _entropy(counts: Array) -> float:
    """The information, in nats, in a sequence with these counts of each symbol."""
    counts = counts[counts > 0]
    return float(-(counts * np.log(counts / counts.sum())).sum())

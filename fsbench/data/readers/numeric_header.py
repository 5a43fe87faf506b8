"""Tells a first row of numbers that name the columns, such as wavelengths or years, from a first row of data."""

import numpy as np

from fsbench.basics.arrays import Floats


def names_columns(rows: list[list[str]], *, unnamed_text: bool) -> bool:
    """Whether the first of these rows of numbers is too unlike the others to be data.

    `unnamed_text` says that the row is empty above a column of text, as a header often is above the labels,
    and that few other rows are.
    """
    numbers = np.array([[_number(cell) for cell in cells] for cells in rows])
    numbers = numbers[:, ~np.isnan(numbers[0]) & ~np.isnan(numbers[1:]).all(axis=0)]
    first, rest = numbers[0], numbers[1:]
    if len(rest) < 5 or len(first) < 3 - unnamed_text or len(set(first)) < len(first):
        return False
    low, high = np.nanmin(rest, axis=0), np.nanmax(rest, axis=0)
    far = np.maximum(first - high, low - first) > high - low
    whole = first % 1 == 0
    only_whole = whole & ((rest % 1 > 0).mean(axis=0) > 0.8)
    if not _monotone(first):  # Such as the numbers of genes.
        return bool(len(first) >= 8 - 4 * unnamed_text and (far & whole).all())
    if far.mean() >= 0.8:
        return True
    if unnamed_text and len(first) >= 3 and 4 * sum(map(_monotone, rest)) < len(rest):
        return True
    if not _even(first) or len(first) < 4:
        return False
    # Ratings run 1, 2, 3, 4, 5 by chance, but larger numbers and longer runs do not.
    unlikely = len(first) >= 8 or (len(first) >= 5 and whole.all() and first.min() > 100)
    return bool(only_whole.mean() >= 0.8 or (unlikely and not any(map(_even, rest))))


def _monotone(numbers: Floats) -> bool:
    steps = np.diff(numbers)
    return bool((steps > 0).all() or (steps < 0).all())


def _even(numbers: Floats) -> bool:
    steps = np.abs(np.diff(numbers))
    return _monotone(numbers) and bool(steps.max() <= 1.1 * steps.min())


def _number(cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return np.nan
    return number if np.isfinite(number) else np.nan

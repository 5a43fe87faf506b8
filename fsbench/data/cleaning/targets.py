"""Decides what kind of target a column holds: class labels, a quantity, or survival times. And row weights."""

import numpy as np
import pandas as pd

from fsbench.basics.arrays import Array, Bools, Floats, Ints
from fsbench.basics.errors import InputError
from fsbench.data.frames import as_text, encode_levels
from fsbench.data.readers.sheet import listed
from fsbench.data.target import SURVIVAL, Task

FEW_VALUES = 10
_MOST_CODES = 20
_MOST_ROWS, _MOST_COLUMNS = 5000, 500


def encode_target(name: str, values: Array, task: Task | None, X: Floats) -> tuple[Array, tuple[str, ...]]:
    """Class codes and the sorted classes, or float64 values and no classes. `task=None` lets the values decide."""
    if task == "survival":
        raise InputError(f"survival times need a second column, which says whether {name!r} ended in the event: event=")
    if task not in (None, "classification", "regression"):
        raise InputError(f"task must be 'classification' or 'regression', not {task!r}")
    numeric = values.dtype.kind in "iuf"
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise InputError(f"target {name!r} holds an infinite value; mend it or leave the cell empty")
    if task == "regression" or (task is None and numeric and is_quantity(values, X)):
        try:
            y = values.astype(float)
        except (TypeError, ValueError):
            raise InputError(
                f"target {name!r} holds labels ({listed(encode_levels(values)[1], 4)}), and regression needs numbers; "
                "use a classifier"
            ) from None
        if y.min() == y.max():
            raise InputError(f"target {name!r} is {y[0]:g} throughout its {len(y)} sample(s); it must vary")
        return y, ()
    codes, classes = encode_levels(values)
    if len(classes) < 2:
        raise InputError(f"target {name!r} has only the class {listed(classes)}; more than one class is needed")
    return codes, classes


def is_quantity(values: Floats, X: Floats) -> bool:
    """Whether numbers measure or count something, and are no codes of classes. `X` holds the rows' features."""
    distinct, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    whole, span = not (distinct % 1).any(), distinct[-1] - distinct[0] + 1
    if len(distinct) > 2 and 2 * len(distinct) > len(values):
        return not whole or len(values) >= FEW_VALUES
    if len(distinct) <= FEW_VALUES:
        return whole and _thins_out(distinct, counts) and not _differ_in_no_order(X, level)
    if not whole or np.gcd.reduce(np.diff(distinct).clip(max=2**53).astype(np.int64)) > 1:
        return True
    # Neighbouring values of a count or a score are about as frequent as each other. Those of a code need not be.
    centred = counts - counts.mean()
    smooth = counts.max() > 5 * counts.min() and centred[1:] @ centred[:-1] > 0.5 * (centred @ centred)
    if smooth or (_thins_out(distinct, counts) and not _differ_in_no_order(X, level)):
        return True
    # Classes are numbered from 0 or 1. If some numbers are unused, only classes of about one size show that.
    alike = counts.min() >= 5 and counts.max() <= 3 * counts.min() and span <= 2 * len(distinct)
    numbered = distinct[0] in (0, 1) and (alike or (span == len(distinct) and counts.min() > 1))
    return len(distinct) > _MOST_CODES and not numbered


def _thins_out(distinct: Floats, counts: Ints) -> bool:
    """Whether whole numbers have a count's frequencies: one peak, and then a tail that dwindles to a few rows."""
    if len(distinct) < (4 if distinct[0] == 0 else 6) or np.median(np.diff(distinct)) > 1:
        return False
    rises, peak = np.diff(counts) / np.sqrt(counts[1:] + counts[:-1]), counts.argmax()  # In standard errors.
    one_peak = (rises[:peak] > -2.5).all() and (rises[peak:] < 2.5).all()
    return bool(one_peak and counts[-1] <= min(max(3, counts.sum() / 50), counts[peak] / 5))


def _differ_in_no_order(X: Floats, level: Ints) -> bool:
    """Whether the features' means differ between levels, and a smooth trend along the levels fails to explain that.

    Classes that are numbered by their size have a count's frequencies, and only this tells them apart.
    """
    step, k = 1 + len(level) // _MOST_ROWS, level.max() + 1
    X, level = X[::step, :: 1 + X.shape[1] // _MOST_COLUMNS], level[::step]
    X = X[:, np.fmax.reduce(X) > np.fmin.reduce(X)]
    X = np.nan_to_num((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0)).clip(-3, 3)
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    sizes = np.bincount(level, minlength=k)
    # Each level's mean in standard errors, so that noise alone adds 1 for each degree of freedom.
    means = (level == np.arange(k)[:, None]) @ X / np.sqrt(np.maximum(sizes, 1))[:, None]
    means = means[:, (means**2).sum(axis=0) > 3 * k + 4 * np.log(10 * X.shape[1] + 1)]
    ranks = (np.cumsum(sizes) - sizes / 2) / len(level)
    bends = np.sum(sizes >= len(level) / 10) > 4  # Through three large classes a parabola could always be drawn.
    trend = np.linalg.qr(np.vander(ranks, 3 if bends else 2) * np.sqrt(sizes)[:, None])[0]
    unexplained = ((means - trend @ (trend.T @ means)) ** 2).sum() - (k - trend.shape[1]) * means.shape[1]
    return bool(unexplained > (means**2).sum() / 5)


def encode_survival(name: str, times: Array, events: Bools, rows: Ints) -> Array:
    """Records of `SURVIVAL`. `rows` are the numbers that a message cites."""
    if times.dtype != float:
        raise InputError(f"target {name!r} must hold the time to the event or to the end of follow-up, as a number")
    if (wrong := (times < 0) | np.isinf(times)).any():
        time = times[wrong.argmax()]
        raise InputError(
            f"column {name!r}, row {rows[wrong.argmax()]}: a survival time cannot be "
            f"{'negative' if time < 0 else 'infinite'}; mend it, or add missing={time:g} if it marks a missing value"
        )
    y = np.empty(len(times), SURVIVAL)
    y["event"], y["time"] = events, times
    return y


def encode_events(name: str, values: Array, named: str | None) -> tuple[Bools, dict[str, bool]]:
    """Which rows ended in the event, and which values say so. Those may be `named`, joined by +."""
    codes, levels = encode_levels(values)
    if named is None:
        # Of 1 and 2, R's survival package takes 2 for the event.
        codings = [pair for pair in (("0", "1"), ("false", "true"), ("1", "2")) if set(levels) <= set(pair)]
        if not codings:
            raise InputError(
                f"event column {name!r} holds {listed(levels)}, and not 0/1, true/false or 1/2; name the value that "
                f"marks the event, as in event={name}:{levels[-1]}, or several joined by +"
            )
        wanted = [codings[0][1]]
    else:
        by_lower = {level.casefold(): level for level in levels}
        parts = [named] if named.casefold() in by_lower else named.split("+")
        wanted = [part if part in levels else by_lower.get(part.casefold(), part) for part in parts]
    if absent := [value for value in wanted if value not in levels]:
        raise InputError(
            f"the table has no events: column {name!r} holds {listed(levels)}, and never {listed(absent)}; "
            f"name the value that marks the event, as in event={name}:VALUE"
        )
    meanings = {level: level in wanted for level in levels}
    return np.array([*meanings.values()])[codes], meanings


def encode_weights(name: str, values: Array, rows: Ints, needed: Bools) -> Floats:
    """The `needed` rows must each have a weight of at least 0."""
    weights = np.asarray(pd.to_numeric(values, errors="coerce"), float)
    if values.dtype.kind == "M" or (wrong := needed & ~((weights >= 0) & np.isfinite(weights))).any():
        row = 0 if values.dtype.kind == "M" else wrong.argmax()
        found = "no weight" if pd.isna(values[row]) else f"{as_text(values[row])!r} is no weight"
        raise InputError(f"column {name!r}, row {rows[row]}: {found}; give every row a number of at least 0")
    if needed.any() and not weights[needed].any():
        raise InputError(f"all weights in column {name!r} are zero")
    return weights
